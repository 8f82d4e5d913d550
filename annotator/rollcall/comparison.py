"""Several models cross-validated on the same votes and folds."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.files import names
from annotator.model.training.encodings import EncodingCache
from annotator.model.training.settings import WORDS_ALONE
from annotator.model.training.training_corpus import encoded, encoder_for
from annotator.rollcall import choices
from annotator.rollcall.choices import ComparisonOptions
from annotator.rollcall.outcomes import PASS
from learner.features.corpus import Corpus, featurize
from learner.rollcall import evaluation
from learner.rollcall.evaluation import summarise
from learner.rollcall.giveaways import giveaways
from learner.rollcall.sampling import undersample
from learner.rollcall.splits import Split, later_splits, random_splits

FEWEST = 2  # of each outcome among a fold's training votes: one to learn from and one to stop early on
# Rough shares of the time, for the progress bar.
EFFORT = {"encoder": 6, "ptcn": 24, "ptcn-paper": 48, "majority": 0.1}
USUAL_EFFORT = 3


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

    @property
    def verdict(self) -> str:
        """The best model in a sentence; empty if no fold has both outcomes."""
        if (scored := self.summary.dropna(subset="balanced_accuracy")).empty:
            return ""
        best = scored.loc[scored["balanced_accuracy"].idxmax()]
        return (
            f"{choices.TITLES.get(best['model'], best['model'])} does best, with a balanced accuracy of "
            f"{best['balanced_accuracy']:.0%} on votes that it did not see. Guessing would score 50%."
        )


def compare(votes: pd.DataFrame, design: ComparisonOptions, progress: Progress = quiet) -> Comparison:
    """`votes` is as `Reading.votes`."""
    models = list(dict.fromkeys(design.models)) or choices.usual_models()
    choices.check_models(models)
    if design.balance:
        votes = votes.iloc[undersample(passes(votes), design.seed)]
    passed, splits, known = passes(votes), splits_of(votes, design), circumstances(votes)
    if not design.models and not known:
        models.remove("text")
    # For each row of the result: the classifier, and the columns that it reads.
    rows = {
        name: ("default", []) if name == "text" else (name, known * (name == "default")) for name in models
    }
    rows |= {"+".join(["text", *columns]): ("default", columns) for columns in _contexts(votes, design)}
    reads = any(classifier == "default" for classifier, _ in rows.values())
    efforts = [EFFORT["encoder"] * reads, *(EFFORT.get(name, USUAL_EFFORT) for name in rows)]

    def step(number: int) -> Progress:
        return lambda done, what: progress(
            (sum(efforts[:number]) + done * efforts[number]) / sum(efforts), what
        )

    encodings, no_encoder = encoder_for(corpus_of(votes, [], None), design.encoder if reads else WORDS_ALONE)
    corpus_of(votes, [], encodings).read(step(0))
    runs = [
        evaluation.cross_validate(
            classifier, corpus_of(votes, columns, encodings), passed, splits, design.seed, step(number)
        )
        for number, (classifier, columns) in enumerate(rows.values(), start=1)
    ]
    scores = pd.concat(
        [run.folds.assign(model=name) for name, run in zip(rows, runs, strict=True)], ignore_index=True
    )
    sample = "A balanced sample of " if design.balance else "All "
    scheme = (
        "each fold a Congress, tested after the earlier ones"
        if design.from_congress
        else f"in {len(splits)} folds"
    )
    notes = [f"{sample}{len(votes):,} votes ({passed.sum():,} passed, {(~passed).sum():,} failed), {scheme}."]
    if known and "default" in rows:
        notes.append(f"The default classifier reads each vote's {in_words(known)} as well as its text.")
    if scores["auc"].isna().any():
        notes.append("A fold whose votes all passed, or all failed, has no balanced accuracy or AUC.")
    if not design.models and not choices.has_torch():
        notes.append(choices.INSTALL)
    curves = pd.concat([run.curves for run in runs], ignore_index=True)
    return Comparison(scores, curves, tuple(notes), warnings(votes, no_encoder))


def circumstances(votes: pd.DataFrame) -> list[str]:
    """Those of `choices.CIRCUMSTANCES` in which the votes differ."""
    return [name for name in choices.CIRCUMSTANCES if name in votes and votes[name].nunique() > 1]


def in_words(columns: Iterable[str]) -> str:
    return " and ".join("required majority" if name == "requires" else name for name in columns)


def corpus_of(votes: pd.DataFrame, columns: list[str], encodings: EncodingCache | None) -> Corpus:
    return encoded(featurize(votes["text"].tolist(), None, votes[columns]), encodings)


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
    return [[name] for name in columns] + ([columns] if len(columns) > 1 else [])
