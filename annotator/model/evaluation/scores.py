"""The classifier's cross-fitted scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.codebook.model import label_text
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.evaluation import wording
from annotator.model.evaluation.scored_items import ScoredItems, scored_items
from annotator.model.training import predictions
from annotator.model.training.predictions import Predictions
from annotator.model.training.settings import ClassifierSettings
from annotator.model.training.sources import sources_of
from learner.evaluation import metrics
from learner.evaluation.metrics import OVERALL

LIKELIEST = ""  # in place of a category: whichever the classifier finds likeliest for each item


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Out-of-fold probabilities for the basis's items, and `metrics.scores` of them."""

    variable: Variable
    basis: ScoredItems
    probabilities: np.ndarray
    shares: np.ndarray  # for `metrics.decide`
    scores: pd.DataFrame

    def overall(self, statistic: str) -> pd.Series:
        """The `value, low, high` of accuracy, no_information_rate, p_value, macro_f1 or calibration_error."""
        return self.scores[self.scores["category"] == OVERALL].set_index("statistic").loc[statistic]

    @property
    def by_category(self) -> pd.DataFrame:
        return self.scores[self.scores["category"] != OVERALL]

    def wide(self) -> pd.DataFrame:
        """A row for each category and a column for each statistic, as text such as "0.79 (0.72–0.84)"."""
        rows = self.by_category
        cells = [
            "" if row.reason else f"{row.value:.2f} ({row.low:.2f}–{row.high:.2f})"
            for row in rows.itertuples()
        ]
        table = pd.DataFrame({"Category": self.variable.names, "Items": self.basis.truth.sum(axis=0)})
        statistics = [wording.NAMES[name] for name in rows["statistic"].unique()]
        return table.join(pd.DataFrame(np.reshape(cells, (len(table), -1)), columns=statistics))

    @property
    def verdict(self) -> str:
        """Accuracy against the no-information rate, in a sentence."""
        right, rate = self.overall("accuracy"), self.overall("no_information_rate")["value"]
        beats = "more than" if self.overall("p_value")["value"] < 0.05 else "not clearly more than"
        wholly = "wholly " if self.variable.multi else ""
        return (
            f"The classifier gets {right['value']:.0%} of the items {wholly}right ({right['low']:.0%} to "
            f"{right['high']:.0%}), {beats} the {rate:.0%} of always giving the commonest label."
        )

    @property
    def caveat(self) -> str:
        """What the scores rest on, and how far the sample's open items could move accuracy."""
        count, share = self.basis.open, self.basis.open_share
        if not count:
            return self.basis.description
        lowest = self.overall("accuracy")["value"] * (1 - share)
        return (
            f"{self.basis.description} The sample has {count:,} more without a label or not yet reached, "
            f"which could move accuracy to anywhere from {lowest:.0%} to {lowest + share:.0%}."
        )

    def confusion(self) -> pd.DataFrame:
        """As `metrics.confusion`."""
        names, multi = self.variable.names, self.variable.multi
        return metrics.confusion(
            self.basis.truth, self.probabilities, names, multi, self.basis.weights, self.shares
        )

    def commonest_confusions(self) -> pd.DataFrame:
        """Rows `label, predicted, items, share` of the wrong cells of `confusion`, the largest first."""
        cells = self.confusion().query("label != predicted and items > 0")
        return cells.sort_values("items", ascending=False, kind="stable")[
            ["label", "predicted", "items", "share"]
        ]

    @property
    def has_many_categories(self) -> bool:
        return len(self.variable.names) > metrics.MOST_IN_FULL

    def calibration(self, category: str = LIKELIEST) -> pd.DataFrame:
        """As `metrics.calibration`. For a multi-label variable, LIKELIEST pools all the categories."""
        if category != LIKELIEST:
            chosen = np.broadcast_to(np.array(self.variable.names) == category, self.probabilities.shape)
        else:
            chosen = metrics.decide(self.probabilities) | self.variable.multi
        weights = np.broadcast_to(self.basis.weights[:, None], chosen.shape)[chosen]
        bins = 10 if chosen.sum() >= 300 else 5
        return metrics.calibration(self.basis.truth[chosen], self.probabilities[chosen], weights, bins)


def evaluation(
    variable: Variable, on: ScoredItems, probabilities: pd.DataFrame, shares: np.ndarray
) -> Evaluation:
    """Score probabilities that are indexed by `item` and out of fold. `shares` are those of their `Fits`."""
    values = probabilities.loc[on.items, variable.names].to_numpy()
    table = metrics.scores(on.truth, values, variable.names, variable.multi, on.weights, shares)
    return Evaluation(variable, on, values, shares, table)


def headline(study: Study, variable: Variable) -> Evaluation | None:
    """The scores of the newest predictions, at once; None until there are predictions and labels."""
    found, on = predictions.latest(study, variable), scored_items(study, variable)
    if found is None or not len(on.items):
        return None
    mark = (study.revision, found.basis, found.no_encoder, found.zero_shot)
    return study.cached(
        ("scores", variable.id, variable.depth),
        mark,
        lambda: evaluation(variable, on, found.probabilities, found.shares),
    )


def evidence(study: Study, found: Predictions) -> list[str]:
    """Sentences on what the predictions rest on besides the texts and the labels."""
    sentences = []
    if found.zero_shot:
        sentences.append(
            "A zero-shot language model on this computer has compared the texts with each category's name and "
            "definition. The classifier uses its judgement as far as that has matched people's labels."
        )
    if found.machines:
        sentences.append(
            f"It also uses the answers of {', '.join(found.machines)}, as far as they have matched people's labels."
        )
    if found.machines_left_out:
        sentences.append(
            f"It has learnt from the answers of {', '.join(found.machines_left_out)}, but does not use them item by "
            "item. They cover the random sample and the other items unevenly, which would bias scores and shares."
        )
    if choice.is_encoded(study.load(ClassifierSettings).classifier) and (
        read := sources_of(study).description
    ):
        sentences.append(f"Besides each text, it reads {' and '.join(read)}.")
    return sentences


def mistakes(study: Study, scored: Evaluation, most: int = 50) -> pd.DataFrame:
    """Rows `id, text, label, prediction, probability` of the most confident wrong predictions.

    For a multi-label variable the probability is that of the most confident wrong decision.
    """
    truth, p, multi = scored.basis.truth, scored.probabilities, scored.variable.multi
    guess, names = metrics.decide(p, multi, scored.shares), np.array(scored.variable.names)
    sure = (np.where(guess, p, (1 - p) * multi) * (guess != truth)).max(axis=1)
    rows = np.argsort(-sure, kind="stable")[: min(most, np.count_nonzero(sure))]
    table = items.table(study, scored.basis.items[rows].tolist()).loc[
        scored.basis.items[rows], ["id", "text"]
    ]
    return table.assign(
        label=[label_text(tuple(names[row])) for row in truth[rows]],
        prediction=[label_text(tuple(names[row])) for row in guess[rows]],
        probability=sure[rows],
    )
