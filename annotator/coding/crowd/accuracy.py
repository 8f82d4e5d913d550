"""How well coders do on test questions."""

import pandas as pd

from annotator.core.study import Study
from db import marks


def test_accuracy(study: Study) -> pd.DataFrame:
    """A row for each coder who has answered a test question: coder_id, tests and correct.

    It counts their last attempt at the qualifying test and the questions mixed into their work.
    """
    return marks.by_coder(study.db).astype(int)
