"""Which codings a figure rests on. The random sample is never mixed with items that were chosen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.core import coders as people
from annotator.core import codings, sample
from annotator.core.codebook import Variable
from annotator.core.coders import is_person
from annotator.core.rounds import piloted
from annotator.core.study import Study, cached_per_revision
from learner.agreement.alpha import scores
from learner.agreement.ratings import Ratings, encode

Coders = str | tuple[str, ...]
"""One of `GROUPS`, or the names of chosen coders."""

GROUPS = {"all": "All coders", "expert": "Experts", "crowd": "Crowd"}
DRAWS = {
    "random": "Random sample",
    "all": "All codings",
    "active": "Active items",
    "picked": "Picked items",
    "imported": "Imported codings",
    "pilot": "Pilot",
    "piloted": "Seen before in a pilot",
}
NOTES = {
    "random": "These figures rest on the random sample, so they describe the corpus.",
    "all": "No random sample has been coded, so these figures describe only the items coded so far.",
    "active": "The model chose these items for being hard, so agreement on the corpus is probably higher.",
    "picked": "A person picked these items, so the figures describe them and not the corpus.",
    "imported": "These codings were imported and how their items were drawn is unknown, so the figures "
    "describe those items and not the corpus.",
    "pilot": "These codings come from pilots, or from rounds that are kept out of the final data.",
    "piloted": "Coders had already seen these texts in a pilot, so they probably agree more than on new texts.",
}


@dataclass(frozen=True, eq=False)
class Scope:
    """Blind codings of one variable and one kind of draw; `rows` are those of `codings`, with `weight`."""

    variable: Variable
    draw: str
    rows: pd.DataFrame

    @property
    def note(self) -> str:
        return NOTES[self.draw]

    @cached_property
    def ratings(self) -> Ratings:
        """Of everyone, `model` coders too."""
        names = self.variable.names
        if self.variable.kind == "nominal":  # Imported numbers are sorted as text, which puts 10 before 2.
            names = [names[k] for k in np.argsort(scores(names))]
        return encode(self.rows, names, self.variable.multi)

    @cached_property
    def roles(self) -> pd.Series:
        """expert (leads too), crowd or model, by coder: experts first, then whoever has most codings."""
        table = self.rows.groupby("coder").agg(
            role=("role", "first"), expert=("expert", "first"), n=("item", "size")
        )
        table = table.sort_values(["expert", "n"], ascending=False, kind="stable")
        return table["role"].mask(table["expert"], "expert")

    def names(self, coders: Coders = "all") -> list[str]:
        """The coders of a group or of the role `model`; of chosen names, those who have a coding here."""
        if isinstance(coders, tuple):
            return [name for name in self.names() if name in coders]
        return self.roles.index[is_person(self.roles) if coders == "all" else self.roles == coders].tolist()

    def of(self, coders: Coders = "all") -> Ratings:
        if isinstance(coders, tuple):
            return self.ratings.by(self.names(coders))
        return self._groups[coders]

    @cached_property
    def _groups(self) -> dict[str, Ratings]:
        return {group: self.ratings.by(self.names(group)) for group in GROUPS}


@cached_per_revision
def scopes_by_draw(study: Study, variable: Variable) -> dict[str, Scope]:
    """By draw. The first is the headline: the random sample if any of it is coded, else all codings.

    Items from a pilot have been discussed, so they are in no draw but `pilot` and `piloted`.
    """
    rows = codings.codings(study, variable, models=True)
    rows = rows[rows["blind"]]
    every = independent_codings(study, variable)
    pilot = every[in_pilot(every)].drop_duplicates(["item", "coder_id"], keep="last")
    answered = rows[~is_person(rows["role"]) & rows["item"].isin(pilot["item"])]
    rows = rows[~is_person(rows["role"]) | ~in_pilot(rows)]
    parts = split_by_draw(study, rows)
    again, rows = parts.pop("piloted", rows[:0]), rows[~rows["item"].isin(piloted(study))]
    if "random" not in parts and len(parts) > 1:
        parts = {"all": rows} | parts
    for draw, part in (("pilot", pd.concat([pilot, answered])), ("piloted", again)):
        if len(part):
            parts[draw] = part
    return {draw: Scope(variable, draw, part) for draw, part in (parts or {"all": rows}).items()}


def in_pilot(rows: pd.DataFrame) -> pd.Series:
    return (rows["round_kind"] == "pilot") | ~rows["round_counts"]


def scope(study: Study, variable: Variable, draw: str | None = None) -> Scope:
    """The scope of one draw, by default the headline."""
    found = scopes_by_draw(study, variable)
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
    first = rows[is_person(rows["role"])].drop_duplicates("item")
    random = first["sampled"] & ~first["item"].isin(sample.early(study))
    draws = first["draw"].replace("random", "picked").mask(random, "random")
    draws = draws.mask(first["item"].isin(piloted(study)), "piloted")
    parts = {
        draw: rows[rows["item"].isin(first["item"][draws == draw])] for draw in DRAWS if (draws == draw).any()
    }
    if "random" in parts:
        chances = sample.inclusion_probabilities(study)
        parts["random"] = parts["random"].assign(weight=1 / parts["random"]["item"].map(chances))
    return parts
