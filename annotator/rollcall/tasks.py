"""What can be done with a study's votes, for the page, the commands and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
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
    problem: str = ""  # why no vote was added, if none was


def import_votes(
    study: Study, paths: Sequence[Path], columns: VoteColumns, all_votes: bool, progress: Progress = quiet
) -> Imported:
    """With no vote to add it still succeeds, so that the page can list what is missing."""
    reading = read_votes(paths, columns, all_votes, progress)
    if reading.votes.empty:
        return Imported(tuple(reading.notes()), reading.left_out, reading.why_empty())
    return Imported((store.add_votes(study, reading.votes, paths), *reading.notes()), reading.left_out)


def compare_models(study: Study, options: ComparisonOptions, progress: Progress = quiet) -> Comparison:
    return compare(_votes(study), replace(options, encoder=study.load(ClassifierSettings).encoder), progress)


def score_bills(
    study: Study,
    bills: Mapping[str, str | Path],
    model: str,
    seed: int,
    given: Mapping[str, str | None],
    progress: Progress = quiet,
) -> Scoring:
    """`bills` holds texts or files by name."""
    texts = {name: law_text(bill) if isinstance(bill, Path) else bill for name, bill in bills.items()}
    return score(_votes(study), texts, model, seed, study.load(ClassifierSettings).encoder, given, progress)


def _votes(study: Study) -> pd.DataFrame:
    if (votes := store.votes(study)).empty:
        raise UserError(f"{study.name} holds no votes; import some first.")
    return votes
