"""Where disagreement comes from: which coders, which categories, which codebook version."""

import numpy as np
import pandas as pd

from annotator.analysis.agreement import reliability
from annotator.analysis.agreement.scope import (
    Coders,
    Scope,
    in_pilot,
    independent_codings,
    scope,
    split_by_draw,
)
from annotator.core import codings, items, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.rounds import piloted
from annotator.core.study import Study, cached_per_revision
from learner.agreement.confusion import confused
from learner.agreement.influence import alpha_if_answered, alpha_without_each
from learner.agreement.pairs import coder_pairs

MOST_IN_HEAT_MAP = 20
MOST_ITEMS_SHOWN = 200


@cached_per_revision
def pairs(study: Study, variable: Variable, coders: Coders, draw: str | None = None) -> pd.DataFrame:
    """`coder_pairs` for the experts and the most active others, `MOST_IN_HEAT_MAP` at most."""
    within = scope(study, variable, draw)
    return coder_pairs(within.ratings.by(within.names(coders)[:MOST_IN_HEAT_MAP]))


@cached_per_revision
def without_each(
    study: Study, variable: Variable, coders: Coders, draw: str | None = None, level: str | None = None
) -> pd.DataFrame:
    """Columns coder, role, codings, alpha, change, items and reason. Alpha itself must be defined."""
    within = scope(study, variable, draw)
    table = alpha_without_each(within.of(coders), reliability.level_of(variable, level))
    table.insert(1, "role", table["coder"].map(within.roles))
    undefined = np.where(
        table["items"] < 2, "The others share too few items.", "The others used one category."
    )
    return table.assign(reason=np.where(table["alpha"].isna(), undefined, ""))


@cached_per_revision
def _confused(study: Study, variable: Variable, coders: Coders, draw: str | None) -> pd.DataFrame:
    return confused(scope(study, variable, draw).of(coders))


def confusions(study: Study, variable: Variable, coders: Coders, draw: str | None = None) -> pd.DataFrame:
    """Columns first, second, items and share (of a typical item's pairs of codings); most confused first."""
    ratings = scope(study, variable, draw).of(coders)
    pairs = _confused(study, variable, coders, draw).groupby(["first", "second"], as_index=False)
    table = pairs.agg(items=("item", "size"), share=("share", "sum"))
    names = np.array(ratings.categories, dtype=object)
    return table.assign(
        first=names[table["first"]],
        second=names[table["second"]],
        share=table["share"] / (ratings.per_item() > 1).sum(),
    ).sort_values("share", ascending=False, kind="stable", ignore_index=True)


@cached_per_revision
def confused_items(
    study: Study, variable: Variable, coders: Coders, draw: str | None, first: str, second: str
) -> pd.DataFrame:
    """Columns id, text and codings of up to `MOST_ITEMS_SHOWN` such items, most evenly split first."""
    within = scope(study, variable, draw)
    ratings, found = within.of(coders), _confused(study, variable, coders, draw)
    pair = sorted(map(ratings.categories.index, (first, second)))
    found = found[(found["first"] == pair[0]) & (found["second"] == pair[1])]
    numbers = found.sort_values("share", ascending=False, kind="stable")["item"][:MOST_ITEMS_SHOWN].tolist()
    rows = within.rows[within.rows["item"].isin(numbers) & within.rows["coder"].isin(within.names(coders))]
    said: dict[int, dict[str, list[str]]] = {number: {} for number in numbers}
    for number, coder, label in zip(
        *(rows[name].tolist() for name in ("item", "coder", "label")), strict=True
    ):
        said[number].setdefault(label_text(label) or "(none)", []).append(coder)
    summary = [
        "; ".join(
            f"{label}: {', '.join(who) if len(who) <= 3 else f'{len(who)} coders'}"
            for label, who in sorted(each.items())
        )
        for each in said.values()
    ]
    return (
        items.table(study, numbers)
        .loc[numbers, ["id", "text"]]
        .assign(codings=summary)
        .reset_index(drop=True)
    )


@cached_per_revision
def by_version(study: Study, variable: Variable, coders: Coders, level: str | None = None) -> pd.DataFrame:
    """Rows of alpha with a `version` column, among codings made under one version and draw, pilots too."""
    tables = [
        reliability.rows(Scope(variable, draw, part), coders, ["alpha"], study.seed, level).assign(
            version=version
        )
        for version, rows in independent_codings(study, variable).groupby("version")
        for draw, part in _pilot_and_draws(study, rows).items()
    ]
    columns = ["version", *reliability.COLUMNS]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def _pilot_and_draws(study: Study, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    pilot, main = (
        rows[chosen].drop_duplicates(["item", "coder_id"], keep="last")
        for chosen in (in_pilot(rows), ~in_pilot(rows))
    )
    return ({"pilot": pilot} if len(pilot) else {}) | split_by_draw(study, main)


@cached_per_revision
def left_out(
    study: Study,
    variable: Variable,
    coders: Coders = "all",
    draw: str | None = None,
    level: str | None = None,
) -> str:
    """What the figures lack: sampled items still short of two codings, and answers that were withheld."""
    within = scope(study, variable, draw)
    ratings, notes = within.of(coders), []
    [found] = reliability.alpha(study, variable, coders, draw, level).itertuples()
    if within.draw == "random":
        if (drawn := len(sample.members(study))) > found.items:
            notes.append(f"{found.items:,} of the {drawn:,} sampled items have two codings by these coders.")
        if seen := int(sample.members(study).isin(piloted(study)).sum()):
            notes.append(f"Sampled items that coders had seen in a pilot are left out ({seen:,}).")
        if later := int((sample.inclusion_probabilities(study) == 0).sum()):
            notes.append(f"The sample does not cover {later:,} items that had no chance of being drawn.")
    answers = codings.answers(study, variable)
    withheld = answers[
        answers["state"].isin(["unsure", "skipped"]) & answers["coder"].isin(within.names(coders))
    ]
    places = ratings.items.get_indexer(withheld["item"])
    if (places >= 0).any() and not found.reason and within.draw != "pilot":
        low, high = alpha_if_answered(ratings, reliability.level_of(variable, level), places[places >= 0])
        notes.append(
            f"Unsure and skipped answers are left out ({(places >= 0).sum():,}): alpha would be {low:.3f} had "
            f"they all gone against the other coders, and {high:.3f} had they all agreed."
        )
    return " ".join(notes)
