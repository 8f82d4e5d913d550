"""Several models cross-validated on the same votes and folds."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.files import names
from annotator.model.training.settings import WORDS_ALONE
from annotator.model.training.training_corpus import featurize_texts
from annotator.rollcall import choices
from annotator.rollcall.choices import ComparisonOptions
from annotator.rollcall.outcomes import PASS
from learner.rollcall import evaluation
from learner.rollcall.context import with_context
from learner.rollcall.evaluation import summarise
from learner.rollcall.giveaways import giveaways
from learner.rollcall.sampling import undersample
from learner.rollcall.splits import Split, later_splits, random_splits

FEWEST = 2  # of each outcome among a fold's training votes: one to learn from and one to stop early on
# Rough shares of the time, for the progress bar.
EFFORT = {"encoder": 6, "ptcn": 24, "ptcn-paper": 48, "default": 3, "xgboost": 3, "majority": 0.1}
MOST_WITH_CONTEXT = 6000  # votes; that model holds a few square matrices of this size


@dataclass(frozen=True, eq=False)
class Comparison:
    """`folds` and `curves` are as in `learner.rollcall.evaluation.Run`, for all the models."""

    folds: pd.DataFrame
    curves: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]

    @property
    def summary(self) -> pd.DataFrame:
        return summarise(self.folds)


def compare(votes: pd.DataFrame, design: ComparisonOptions, progress: Progress = quiet) -> Comparison:
    """`votes` is as `Reading.votes`."""
    models = list(dict.fromkeys(design.models)) or choices.usual_models()
    choices.check_models(models)
    if design.balance:
        votes = votes.iloc[undersample(passes(votes), design.seed)]
    passed, texts, splits = passes(votes), votes["text"].tolist(), splits_of(votes, design)
    contexts = _contexts(votes, design)
    setting = design.encoder if "default" in models or contexts else WORDS_ALONE
    efforts = [
        EFFORT["encoder"] * (setting != WORDS_ALONE),
        *(EFFORT[name] for name in models),
        bool(contexts),
    ]

    def step(number: int) -> Progress:
        return lambda done, what: progress(
            (sum(efforts[:number]) + done * efforts[number]) / sum(efforts), what
        )

    corpus, _, no_encoder = featurize_texts(texts, setting, step(0))
    runs = [
        evaluation.cross_validate(name, corpus, passed, splits, design.seed, step(number))
        for number, name in enumerate(models, start=1)
    ]
    folds = [run.folds for run in runs]
    for done, columns in enumerate(contexts):
        step(len(efforts) - 1)(done / len(contexts), name := "+".join(["text", *columns]))
        probabilities = with_context(corpus, votes[columns], passed, splits)
        folds.append(evaluation.fold_scores(name, passed, probabilities, splits))
    scores = pd.concat(folds, ignore_index=True)
    sample = "A balanced sample of " if design.balance else "All "
    scheme = (
        "each fold a Congress, tested after the earlier ones"
        if design.from_congress
        else f"in {len(splits)} folds"
    )
    notes = [f"{sample}{len(votes):,} votes ({passed.sum():,} passed, {(~passed).sum():,} failed), {scheme}."]
    if scores["auc"].isna().any():
        notes.append("A fold whose votes all passed, or all failed, has no balanced accuracy or AUC.")
    if not design.models and not choices.has_torch():
        notes.append(choices.INSTALL)
    curves = pd.concat([run.curves for run in runs], ignore_index=True)
    return Comparison(scores, curves, tuple(notes), warnings(votes, no_encoder))


def passes(votes: pd.DataFrame) -> np.ndarray:
    return (votes["outcome"] == PASS).to_numpy(dtype=bool)


def splits_of(votes: pd.DataFrame, design: ComparisonOptions) -> list[Split]:
    passed, texts = passes(votes), votes["text"].tolist()
    named = votes["bill_id"] if "bill_id" in votes else pd.Series("", index=votes.index)
    bills = [bill or f"row {row}" for row, bill in enumerate(named)]
    if design.from_congress is None:
        splits = random_splits(texts, bills, passed, design.folds, design.seed)
        way_out = "add more bills of the rarer outcome"
    else:
        splits = later_splits(texts, bills, congresses(votes), design.from_congress)
        way_out = "start testing at a later Congress"
        if not splits:
            raise UserError(
                f"No vote is from Congress {design.from_congress} or later; choose an earlier one."
            )
    if not splits or any(np.bincount(passed[s.training], minlength=2).min() < FEWEST for s in splits):
        raise UserError(
            f"Each fold needs {FEWEST} passed and {FEWEST} failed votes to learn from; {way_out}."
        )
    return splits


def congresses(votes: pd.DataFrame) -> np.ndarray:
    written = votes["congress"] if "congress" in votes else pd.Series("", index=votes.index)
    numbers = written.str.extract(r"^\s*([0-9]{1,4})(?:\.0|st|nd|rd|th)?\s*$")[0]
    if numbers.isna().any():
        raise UserError("Some votes have no Congress; add a column congress with numbers such as 118.")
    return numbers.astype(int).to_numpy()


def later_congresses(votes: pd.DataFrame) -> list[int]:
    """Those that testing can start at: all but the first. None if some vote has no Congress."""
    with suppress(UserError):
        return np.unique(congresses(votes))[1:].tolist()
    return []


def warnings(votes: pd.DataFrame, no_encoder: str) -> tuple[str, ...]:
    found = giveaways(votes["text"].tolist(), passes(votes)).head(3)
    phrases = [
        f"“{row.phrase}” ({row.passed:.0%} of passed, {row.failed:.0%} of failed)"
        for row in found.itertuples()
    ]
    suspicion = (
        f"Some phrases at the ends of the texts all but give the outcome away: {', '.join(phrases)}. If they "
        "were added after the vote, remove them from the file, or the scores are too high."
    )
    return tuple(filter(None, [no_encoder, suspicion if phrases else ""]))


def _contexts(votes: pd.DataFrame, design: ComparisonOptions) -> list[list[str]]:
    known_before = [name for name in votes if name not in ("id", "text", "outcome", "yeas", "nays")]
    columns = list(
        dict.fromkeys(names.named(known_before, name, "The votes' context") for name in design.context)
    )
    if columns and len(votes) > MOST_WITH_CONTEXT:
        raise UserError(
            f"Context can be added for up to {MOST_WITH_CONTEXT:,} votes; use the balanced sample."
        )
    return [[name] for name in columns] + ([columns] if len(columns) > 1 else [])
