"""Tick boxes, or a 0/1 column for each category, as one column of answers."""

import json

import numpy as np
import pandas as pd

from annotator.files.readers.source_file import Scale
from annotator.transfer.importing import vocabulary

NO_TICK = "has something other than 0 or 1 for a category"


def tick_lists(ticks: pd.DataFrame) -> tuple[pd.Series, Scale]:
    """0/1 columns as one column of JSON lists, and their scale. A row with nothing in any of them has no answer.

    A row with another mark gets NO_TICK in place of a list.
    """
    marks = ticks.apply(
        vocabulary.each,
        function=lambda cell: "" if cell.strip() in vocabulary.MISSING_NUMBER else vocabulary.key(cell),
    )
    slips = ~marks.isin([*vocabulary.YES, *vocabulary.NO, ""]).all(axis=1)
    answered, chosen = (marks != "").any(axis=1), marks.isin(vocabulary.YES).to_numpy()
    patterns, codes = np.unique(chosen, axis=0, return_inverse=True)
    lists = pd.Series([json.dumps(ticks.columns[row].tolist()) for row in patterns], dtype="str")
    several = (chosen.sum(axis=1)[(answered & ~slips).to_numpy()] != 1).any()
    cells = lists.take(codes).set_axis(ticks.index).where(answered, "").mask(slips, NO_TICK)
    return cells, Scale(tuple(ticks.columns), "multi-label" if several else "")
