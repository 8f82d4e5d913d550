"""How many more items a wanted margin takes, and the draw that queues them."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import WHOLE, Grouping, grouped
from annotator.common.errors import UserError
from annotator.common.plurals import counted
from annotator.core import codings, items, plan, rounds, sample
from annotator.core.study import Study, cached_per_revision
from db import demand
from learner.estimates import planner
from learner.estimates.allocation import Allocation, allocate_number
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups

FIRST_SAMPLE = 200
AIMED = "the classifier's uncertainty"  # what an aimed draw is stratified by
FEWEST_LABELS_TO_AIM = 30  # A classifier that has learned from fewer does not know where it is unsure.


@dataclass(frozen=True, eq=False)
class DrawPlan:
    """A further draw for the random sample. The rows of `evidence` and `allocation` are the `items`."""

    goal: str  # as in "to know each share to ±5 points"; empty for a draw of a given size
    items: pd.Index
    evidence: Evidence
    allocation: Allocation
    names: list[str]  # of the groups that `allocation.group` numbers
    grouping: Grouping = WHOLE

    @property
    def more(self) -> int:
        return self.allocation.total

    @property
    def rows(self) -> pd.DataFrame:
        """group, items, sampled (coded or waiting), more (to draw), to_code (those and the waiting ones)."""
        found, evidence = self.allocation, self.evidence
        groups = Groups(found.group[found.strata.codes], len(self.names))
        more = np.bincount(found.group, found.more, groups.count)
        counts = {
            "items": groups.sizes()[:, 0],
            "sampled": groups.sums(evidence.sampled)[:, 0],
            "more": more,
            "to_code": more + groups.sums(evidence.sampled & ~evidence.labelled)[:, 0],
        }
        return pd.DataFrame({"group": self.names} | {name: each.astype(int) for name, each in counts.items()})

    @property
    def sentence(self) -> str:
        waiting = int((self.evidence.sampled & ~self.evidence.labelled).sum())
        if not self.more:
            once = f", once its remaining {counted(waiting, 'item')} have labels" * bool(waiting)
            return (
                f"The random sample is large enough {self.goal}{once}."
                if self.goal
                else "Every item is sampled."
            )
        size = f"It takes about {counted(self.more, 'more item')} {self.goal}"
        size = size if self.goal else f"This draw adds {counted(self.more, 'item')} to the random sample"
        besides = f", besides the {waiting:,} sampled items that still have no label" * bool(waiting)
        aimed = (
            " The draw favours items that the classifier is unsure of, and every estimate allows for that."
        )
        most = (
            f" That is {self.more / len(self.items):.0%} of the items; a wider margin would take far fewer."
        )
        large = bool(self.goal) and self.more > len(self.items) / 2
        return f"{size}{besides}." + most * large + aimed * self.allocation.aimed


def catch_up_size(known: VariableEvidence) -> int:
    """How many items `catch_up` draws: later imports' part at the others' rate, or the rest of a first sample."""
    evidence, sampled = known.evidence, int(known.evidence.sampled.sum())
    if evidence.labelled.all():
        return 0
    if not has_unreached(known):
        return max(min(FIRST_SAMPLE, len(known.items)) - sampled, 0)
    unreached = evidence.inclusion == 0
    return int(min(np.ceil(sampled / (~unreached).sum() * unreached.sum()), max(sampled, FIRST_SAMPLE)))


def has_unreached(known: VariableEvidence) -> bool:
    """Whether there is a sample, and unlabelled items that had no chance of being in it."""
    evidence = known.evidence
    return bool(evidence.sampled.any() and ((evidence.inclusion == 0) & ~evidence.labelled).any())


def catch_up(study: Study, known: VariableEvidence) -> int:
    """Draw `catch_up_size` items. Returns how many joined the sample."""
    if not has_unreached(known):
        return sample.draw(study, catch_up_size(known))
    first = int(known.items[known.evidence.inclusion == 0].min())
    return sample.draw(study, catch_up_size(known), replace(items.imports(study)[-1], first_item=first))


def never_asked(study: Study, known: VariableEvidence) -> list[int]:
    """The sampled items that were coded before the variable existed and have not gone out again, by lot."""
    if known.sample.never_asked.empty:
        return []
    left = known.sample.never_asked.difference(codings.answers(study, known.variable)["item"])
    for each in rounds.every(study):
        if (
            each.kind == "recoding"
            and each.open
            and each.id not in rounds.recodings_of_others(study, known.variable.id)
        ):
            left = left.difference(demand.queued_items(study.db, each.id))
    return items.random_numbers(study).loc[left].sort_values().index.tolist()


def ask_again(study: Study, known: VariableEvidence) -> None:
    """Send the `never_asked` items out again, for this variable alone."""
    with study.write():
        recoding = plan.recode(study, f"Recoding of {known.variable.name}", never_asked(study, known))
        rounds.set_subject(study, recoding, known.variable.id)


@cached_per_revision
def for_margin(
    study: Study,
    known: VariableEvidence,
    margin: float,
    grouping: Grouping = WHOLE,
    category: str | None = None,
    pair: tuple[str, str] | None = None,
    even: bool = False,
) -> DrawPlan:
    """The draw that gives each group's shares, or the difference of a `pair` of groups, to ± `margin`."""
    if not 0 < margin < 0.5:
        raise UserError("A margin is a fraction between 0 and 0.5; for ±5 points give 0.05.")
    cut, column = grouped(study, grouping), known.column(category) if category else None
    aimed, to = _can_aim(known) and not even, f"to ±{100 * margin:g} points"
    shares = f"the share of “{category}”" if category else "every category's share"
    if pair:
        found = planner.for_difference(known.evidence, cut.groups, cut.pair(*pair), margin, column, aimed)
        goal = f"to know the difference in {shares} between {pair[0]} and {pair[1]} {to}"
    else:
        found = planner.for_shares(known.evidence, cut.groups, margin, column, aimed)
        goal = f"to know {shares}{f' in each {grouping}' * bool(grouping.column)} {to}"
    return DrawPlan(goal, known.items, known.evidence, found, cut.names, grouping)


@cached_per_revision
def for_number(
    study: Study, known: VariableEvidence, number: int, category: str | None = None, even: bool = False
) -> DrawPlan:
    """The draw of so many items that does most for the corpus's shares."""
    if number < 1:
        raise UserError("A draw needs at least one item.")
    cut, column = grouped(study, WHOLE), known.column(category) if category else None
    aim = planner.item_aims(known.evidence, cut.groups, column) if _can_aim(known) and not even else None
    return DrawPlan("", known.items, known.evidence, allocate_number(known.evidence, number, aim), cut.names)


def _can_aim(known: VariableEvidence) -> bool:
    return known.predicted is not None and known.evidence.labelled.sum() >= FEWEST_LABELS_TO_AIM


def carry_out(study: Study, planned: DrawPlan, wanted: bool) -> str:
    """Draw if that is `wanted`, and say what was or would be done."""
    return f"Drew and queued {counted(draw(study, planned), 'item')}." if wanted else planned.sentence


def draw(study: Study, planned: DrawPlan) -> int:
    """Draw what a plan asks for and queue it. Returns how many items joined the sample."""
    found = planned.allocation
    if not planned.more:
        return 0
    if found.strata.count == 1 and len(planned.items) == len(items.corpus(study)):
        return sample.draw(study, planned.more)
    strata = planned.items.to_series().groupby(found.strata.codes).agg(list)[found.considered]
    by = [str(planned.grouping)] * bool(planned.grouping.column) + [AIMED] * found.aimed
    more = found.more[found.considered].tolist()
    return sample.draw_from_strata(
        study, strata.tolist(), more, " and ".join(by) or "having the regression's columns"
    )
