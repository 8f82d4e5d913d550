"""Does the classifier hold on a later import? Checked on a random sample of it, beside the earlier items."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items, labels, sample
from annotator.core.codebook import Variable
from annotator.core.items import ItemImport
from annotator.core.study import Study
from annotator.model.evaluation import scores
from annotator.model.evaluation.scored_items import ScoredItems, scored_items
from annotator.model.training import training_corpus
from learner.crossfit import Fits
from learner.intervals import newcombe

EARLIER = "Earlier items"
NEW = "New items, by the classifier of the earlier ones"
FED_BACK = "New items, with their labels fed back"


@dataclass(frozen=True)
class Validation:
    table: pd.DataFrame  # columns: scored, items, accuracy, low, high, macro_f1
    verdict: str


def _within(numbers: pd.Index, batch: ItemImport) -> pd.Index:
    return numbers[(numbers >= batch.first_item) & (numbers <= batch.last_item)]


def sampled(study: Study, variable: Variable, batch: ItemImport) -> tuple[int, int]:
    """How many of an import's items are in the random sample, and how many of those have a label."""
    members = _within(sample.members(study), batch).difference(labels.ruled_out(study, variable))
    return len(members), int(members.isin(labels.settled(study, variable).index).sum())


def validate(study: Study, variable: Variable, batch: ItemImport, progress: Progress = quiet) -> Validation:
    """Fits models: call it in a job."""
    on, known = scored_items(study, variable), labels.settled(study, variable)
    new, before = on.among(_within(on.items, batch)), known[known.index < batch.first_item]
    if not on.random or not len(new.items):
        raise UserError("No randomly drawn item of this import has a label yet; draw a sample and code it.")
    if before.empty:
        raise UserError(
            "No item from before this import has a label, so there is no earlier classifier to check."
        )
    old = on.among(before.index)
    notes = []
    if not len(old.items):
        old = ScoredItems(
            before.index, labels.indicators(variable, before), np.ones(len(before)), random=False
        )
        notes.append("The earlier items have no random sample, so their score describes only those coded.")
    held = training_corpus.training_corpus(study, progress)

    def fitted_to(given: pd.Series) -> Fits:
        target = training_corpus.labelled_target(study, variable, held, given)
        return Fits(held.corpus, target, training_corpus.recipe(study), study.seed)

    earlier, rows = fitted_to(before), []
    for name, part, fits in ((EARLIER, old, earlier), (NEW, new, earlier), (FED_BACK, new, fitted_to(known))):
        part = part.among(held.items)  # A very large study holds a random part of its labels.
        found = fits.probabilities(held.items.get_indexer(part.items), progress)
        scored = scores.evaluation(
            variable, part, pd.DataFrame(found, part.items, variable.names), fits.shares
        )
        right = scored.overall("accuracy")
        rows.append(
            [
                name,
                len(part.items),
                right["value"],
                right["low"],
                right["high"],
                scored.overall("macro_f1")["value"],
            ]
        )
    table = pd.DataFrame(rows, columns=["scored", "items", "accuracy", "low", "high", "macro_f1"])
    drawn, done = sampled(study, variable, batch)
    if drawn > done:
        lowest = table.at[1, "accuracy"] * done / drawn
        notes.append(
            f"{drawn - done:,} sampled new items have no label yet, which could move their accuracy to "
            f"anywhere from {lowest:.0%} to {lowest + 1 - done / drawn:.0%}."
        )
    return Validation(table, " ".join([_verdict(table.iloc[0], table.iloc[1]), *notes]))


def _verdict(old: pd.Series, new: pd.Series) -> str:
    gap, low, high = newcombe(*(row[["accuracy", "low", "high"]] for row in (new, old)))
    reading = (
        "It does worse on the new items: code more of them before relying on it."
        if high < 0
        else "It does better on the new items."
        if low > 0
        else "No difference shows; more coded items would narrow the interval."
    )
    return (
        f"The earlier classifier gets {new['accuracy']:.0%} of the new items right, against {old['accuracy']:.0%} of "
        f"the earlier ones: {100 * gap:+.0f} points (95% interval {100 * low:+.0f} to {100 * high:+.0f}). {reading}"
    )


def later_imports(study: Study) -> list[ItemImport]:
    """The newest first."""
    return items.imports(study)[:0:-1]
