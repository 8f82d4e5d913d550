"""Which codings a figure rests on. No headline mixes the random sample with items that were chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import coders as people
from annotator.core import codings, machines, sample
from annotator.core.codebook import Variable
from annotator.core.codebook.model import normalised_name
from annotator.core.coders import MODEL, is_person
from annotator.core.rounds import piloted
from annotator.core.study import Study, cached_per_revision
from learner.agreement.ratings import Ratings, encode, scores

Coders = str | tuple[str, ...]
"""One of `GROUPS`, or the names of chosen coders."""

COLUMNS = ["item", "coder", "role", "expert", "label"]
GROUPS = {"all": "All coders", "expert": "Experts", "crowd": "Non-experts"}
DRAWS = {
    "random": "Random sample",
    "all": "All codings",
    "active": "Chosen by the classifier",
    "picked": "Picked by a person",
    "imported": "Imported codings",
    "pilot": "Pilots",
    "piloted": "Seen before in a pilot",
}
PILOT_DRAWS = {"pilot", "piloted"}
NOTES = {
    "random": "These figures rest on the random sample, so they describe the corpus.",
    "all": "These codings are not a random sample, so the figures describe only the items coded so far.",
    "active": "The classifier chose these items for being hard, so agreement on the corpus is probably higher.",
    "picked": "A person picked these items, so the figures describe them and not the corpus.",
    "imported": "These codings were imported and how their items were drawn is unknown, so the figures "
    "describe those items and not the corpus.",
    "pilot": "These codings come from pilots, or from rounds that are kept out of the final data.",
    "piloted": "Coders had already seen these texts in a pilot, so they probably agree more than on new texts.",
}


@dataclass(frozen=True, eq=False)
class Scope:
    """Blind codings of one variable and one kind of draw. `rows` has `COLUMNS`, and in a sample `weight`."""

    variable: Variable
    draw: str
    rows: pd.DataFrame

    @property
    def note(self) -> str:
        return NOTES[self.draw]

    @cached_property
    def ratings(self) -> Ratings:
        names, rows = self.variable.names, self.rows
        if self.variable.kind == "text":
            rows = rows.assign(label=rows["label"].map(normalised_name))
        elif self.variable.kind == "number":
            rows = rows.astype({"label": float})
        elif self.variable.kind == "nominal":  # Imported numbers are sorted as text, which puts 10 before 2.
            names = [names[k] for k in np.argsort(scores(names))]
        return encode(rows, names, self.variable.multi)

    @cached_property
    def roles(self) -> pd.Series:
        """expert (leads too), crowd or model, by coder: experts first, then whoever has most codings."""
        coder, names = pd.factorize(self.rows["coder"], sort=True)
        first = np.unique(coder, return_index=True)[1]
        expert, role = self.rows["expert"].to_numpy()[first], self.rows["role"].to_numpy()[first]
        order = np.lexsort((-np.bincount(coder), ~expert))
        return pd.Series(np.where(expert, "expert", role)[order], names[order], dtype=object)

    def names(self, coders: Coders = "all") -> list[str]:
        """The coders of a group or of the role `model`; of chosen names, those who have a coding here."""
        if isinstance(coders, tuple):
            return [name for name in self.names() if name in coders]
        return self.roles.index[is_person(self.roles) if coders == "all" else self.roles == coders].tolist()

    def of(self, coders: Coders = "all") -> Ratings:
        if isinstance(coders, tuple):
            return self.ratings.by(self.names(coders))
        if coders == "all" and is_person(self.rows["role"]).all():
            return self.ratings
        return self._groups[coders]

    @cached_property
    def _groups(self) -> dict[str, Ratings]:
        return {group: self.ratings.by(self.names(group)) for group in GROUPS}


@cached_per_revision
def scopes_by_draw(study: Study, variable: Variable) -> dict[str, Scope]:
    """People's codings by draw. The first is the headline: the random sample if any of it is coded, else all codings.

    Items from a pilot have been discussed, so they are in no draw but `pilot` and `piloted`.
    """
    rows = codings.codings(study, variable)
    rows = rows.loc[rows["blind"] & ~in_pilot(rows), [*COLUMNS, "draw", "sampled"]]
    parts = split_by_draw(study, rows)
    again = parts.pop("piloted", None)
    if "random" not in parts and len(parts) > 1:
        parts = {"all": rows[~rows["item"].isin(piloted(study))]} | parts
    if in_pilot(codings.latest_answers(study, variable)).any():
        every = independent_codings(study, variable)
        if len(pilot := every[in_pilot(every)].drop_duplicates(["item", "coder_id"], keep="last")):
            parts["pilot"] = pilot
    if again is not None:
        parts["piloted"] = again
    return {draw: Scope(variable, draw, part) for draw, part in (parts or {"all": rows}).items()}


@cached_per_revision
def with_machines(study: Study, variable: Variable, draw: str) -> Scope:
    """The scope of one draw, with the machines' answers on its items. Texts that a prompt quotes are left out."""
    within, answers = scope(study, variable, draw), machines.answers(study, variable)
    answers = answers[answers["blind"] & answers["item"].isin(within.rows["item"])]
    if answers.empty:
        return within
    rows = pd.concat(
        [within.rows[COLUMNS], answers.assign(role=MODEL, expert=False)[COLUMNS]], ignore_index=True
    )
    if "weight" in within.rows:
        rows["weight"] = rows["item"].map(within.rows.groupby("item")["weight"].first())
    return Scope(variable, draw, rows)


def in_pilot(rows: pd.DataFrame) -> pd.Series:
    return (rows["round_kind"] == "pilot") | ~rows["round_counts"]


def draws_on_offer(study: Study, variable: Variable) -> list[str]:
    """Those of `scopes_by_draw`, and on request the random sample together with the other items."""
    draws = list(scopes_by_draw(study, variable))
    return [*draws, *["all"] * ("random" in draws and len(set(draws) - PILOT_DRAWS) > 1)]


def scope(study: Study, variable: Variable, draw: str | None = None) -> Scope:
    """The scope of one draw, by default the headline."""
    found = scopes_by_draw(study, variable)
    if draw == "all" and draw not in found and draw in draws_on_offer(study, variable):
        rows = pd.concat(part.rows for name, part in found.items() if name not in PILOT_DRAWS)
        return Scope(variable, draw, rows.drop(columns="weight"))
    if draw is not None and draw not in found:
        raise UserError(
            f"{variable.name} has no codings of the draw {draw}; choose among: {', '.join(found)}."
        )
    return found[draw or next(iter(found))]


def chosen_people(study: Study, names: Sequence[str]) -> tuple[str, ...]:
    """The coders of these names, as the study spells them."""
    found = []
    for name in names:
        if (coder := people.named(study, name)) is None:
            raise UserError(f"The study has no coder {name}; check the spelling.")
        if not coder.person:
            raise UserError(f"{name} is a model, and reliability is among people; compare it instead.")
        found.append(coder.name)
    return tuple(dict.fromkeys(found))


def independent_codings(study: Study, variable: Variable) -> pd.DataFrame:
    """People's blind codings in every pilot, main and recoding round, including those since replaced."""
    rows = codings.latest_answers(study, variable)
    return rows[
        (rows["state"] == "coded")
        & rows["blind"]
        & ~(rows["set_aside"] | rows["excluded"] | rows["round_kind"].isin(["practice", "adjudication"]))
        & is_person(rows["role"])
        & (rows["draw"] != "test")
    ]


def split_by_draw(study: Study, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """An item goes whole to the random sample, or else to the draw that first brought it to a person.

    An item that was seen in a pilot goes to neither, but to `piloted`.
    """
    item, first = pd.factorize(rows["item"])[0], rows[["item", "draw", "sampled"]].drop_duplicates("item")
    numbers, draws = first["item"].to_numpy(), first["draw"].to_numpy(dtype=object, copy=True)
    draws[draws == "random"] = "picked"
    draws[first["sampled"].to_numpy() & ~np.isin(numbers, sample.early(study))] = "random"
    draws[np.isin(numbers, piloted(study))] = "piloted"
    parts = {draw: rows[(draws == draw)[item]] for draw in DRAWS if draw in draws}
    if "random" in parts:
        chances = sample.inclusion_probabilities(study).reindex(parts["random"]["item"]).to_numpy()
        parts["random"] = parts["random"].assign(weight=1 / chances)
    return parts
