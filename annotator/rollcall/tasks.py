"""The roll-call page's background jobs."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator.common.progress import Progress
from annotator.core.study import Study
from annotator.laws import law_text
from annotator.model.training.settings import ClassifierSettings
from annotator.rollcall import store
from annotator.rollcall.choices import ComparisonOptions
from annotator.rollcall.comparison import Comparison, compare
from annotator.rollcall.reading import VoteColumns, read_votes
from annotator.rollcall.scoring import Scoring, score


@dataclass(frozen=True, eq=False)
class Imported:
    notes: tuple[str, ...]
    left_out: pd.DataFrame


def import_votes(
    study: Study, progress: Progress, paths: list[Path], columns: VoteColumns, all_votes: bool
) -> Imported:
    """With no vote to add it still succeeds, so that the page can list what is missing."""
    reading = read_votes(paths, columns, all_votes, progress)
    if reading.votes.empty:
        return Imported(("No vote has both an outcome and a text.", *reading.notes()), reading.left_out)
    return Imported((store.add_votes(study, reading.votes, paths), *reading.notes()), reading.left_out)


def compare_models(study: Study, progress: Progress, design: ComparisonOptions) -> Comparison:
    design = replace(design, seed=study.seed, encoder=study.load(ClassifierSettings).encoder)
    return compare(store.votes(study), design, progress)


def score_bill(study: Study, progress: Progress, bill: str | Path, model: str) -> Scoring:
    """`bill` is a pasted text or an uploaded file."""
    bills = {bill.name: law_text(bill)} if isinstance(bill, Path) else {"The pasted text": bill}
    return score(
        store.votes(study), bills, model, study.seed, study.load(ClassifierSettings).encoder, progress
    )
