"""The machines' answers that the classifier may learn from."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annotator.core import cache, codebook, items, labels, machines
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from db import training

if TYPE_CHECKING:
    from learner.machines import Answers


@cached_per_revision
def fingerprint(study: Study) -> str:
    """Changes whenever they do. Empty if no machine takes part."""
    if not (state := training.machines_state(study.db)):
        return ""
    return cache.fingerprint(state, codebook.current(study).categorical, list(items.exclusions(study)))


def by_machine(study: Study, variable: Variable) -> dict[str, pd.Series]:
    """Each machine's labels by `item`, without those on texts that its prompt quotes with the right answer."""

    def read() -> dict[str, pd.Series]:
        rows = machines.answers(study, variable)
        groups = rows[rows["blind"]].set_index("item").sort_index().groupby("coder")["label"]
        return {str(name): given for name, given in groups}

    mark = fingerprint(study)
    return study.cached(("machine answers", variable.id), (mark, variable), read) if mark else {}


def among(study: Study, variable: Variable, held: pd.Index, has_text: np.ndarray) -> list["Answers"]:
    """The answers on these items, as rows of a corpus that holds them in this order."""
    from learner.machines import Answers

    found = []
    for name, given in by_machine(study, variable).items():
        rows = np.flatnonzero(held.isin(given.index) & has_text)
        # A variable that depends on another is asked of some items only, and so is the machine.
        asked = _asked(study, variable, name)
        coverage = given.index.isin(asked).sum() / max(len(asked), 1)
        found.append(
            Answers(name, rows, labels.indicators(variable, given[held[rows]]), variable.multi, coverage)
        )
    return found


def _asked(study: Study, variable: Variable, machine: str) -> pd.Index:
    """The corpus, less the items on which the machine's own answer to an earlier variable ruled this one out."""
    if not (condition := codebook.current(study).condition(variable)):
        return items.corpus(study)
    earlier = by_machine(study, condition.parent).get(machine, pd.Series([], dtype=object))
    ruled_out = earlier.index[~condition.met(labels.indicators(condition.parent, earlier))]
    return _asked(study, condition.parent, machine).difference(ruled_out)
