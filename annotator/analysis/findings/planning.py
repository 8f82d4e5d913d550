"""How many more items a wanted margin takes, and the draw that queues them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from annotator.analysis.findings.evidence import VariableEvidence
from annotator.analysis.findings.grouping import Grouping, grouped
from annotator.common.errors import UserError
from annotator.core import items, sample
from annotator.core.study import Study, cached_per_revision
from learner.estimates.planner import items_to_draw, sample_sizes

FIRST_SAMPLE = 200


def catch_up_size(known: VariableEvidence) -> int:
    """How many items `catch_up` draws: a first sample, or the unreached items' part at the others' rate."""
    evidence = known.evidence
    if not evidence.sampled.any():
        return min(FIRST_SAMPLE, len(known.items))
    unreached = evidence.inclusion == 0
    if not (unreached & ~evidence.labelled).any():
        return 0
    rate = evidence.sampled.sum() / (~unreached).sum()
    return int(min(np.ceil(rate * unreached.sum()), max(evidence.sampled.sum(), FIRST_SAMPLE)))


def catch_up(study: Study, known: VariableEvidence) -> int:
    """Give every item a chance of being sampled. Returns how many items joined the sample."""
    unreached = known.items[known.evidence.inclusion == 0]
    span = replace(items.imports(study)[-1], first_item=int(unreached.min()))
    return sample.draw(study, catch_up_size(known), span)


def plan(
    study: Study, known: VariableEvidence, column: str | None, margin: float, category: str | None = None
) -> pd.DataFrame:
    """A row for each value of the column, or one for the corpus. With no category, all must reach the margin.

    Columns: group, items, sampled (coded or waiting), more (to draw), to_code (those and the waiting ones).
    """
    cut, evidence = grouped(study, Grouping(column)), known.evidence
    strata = _strata(study, known, column, margin, category)
    more = np.bincount(strata["group"], strata["more"], len(cut.names))
    counts = {
        "items": cut.groups.sizes()[:, 0],
        "sampled": cut.groups.sums(evidence.sampled)[:, 0],
        "more": more,
        "to_code": more + cut.groups.sums(evidence.sampled & ~evidence.labelled)[:, 0],
    }
    return pd.DataFrame({"group": cut.names} | {name: count.astype(int) for name, count in counts.items()})


def draw_plan(
    study: Study, known: VariableEvidence, column: str | None, margin: float, category: str | None = None
) -> int:
    """Draw what `plan` asks for and queue it. Returns how many items joined the sample."""
    more = _strata(study, known, column, margin, category)["more"]
    if column is None:
        return sample.draw(study, int(more.sum()))
    return sample.draw_stratified(study, column, more.to_dict())


@cached_per_revision
def _strata(
    study: Study, known: VariableEvidence, column: str | None, margin: float, category: str | None
) -> pd.DataFrame:
    """`group` and `more` by the column's values as stored, of which a group may have several spellings."""
    if not 0 < margin < 0.5:
        raise UserError("A margin is a fraction between 0 and 0.5; for ±5 points give 0.05.")
    groups = grouped(study, Grouping(column)).groups
    sizes = sample_sizes(known.evidence, groups, margin)
    wanted = sizes.max(axis=1) if category is None else sizes[:, known.column(category)]
    rows = pd.DataFrame({"group": groups.codes, "more": items_to_draw(known.evidence, groups, wanted)})
    values = groups.codes if column is None else items.column(study, column).loc[known.items].to_numpy()
    strata = rows.groupby(values).agg({"group": "first", "more": "sum"})
    return strata.assign(more=np.ceil(strata["more"] - 1e-6).astype(int))
