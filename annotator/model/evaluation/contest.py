"""Classifiers against each other on the same folds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items
from annotator.core.codebook import Variable
from annotator.core.study import Study
from annotator.model import choice
from annotator.model.choice import Preprocessing
from annotator.model.evaluation.scored_items import ScoredItems, scored_items
from annotator.model.evaluation.scores import Evaluation, evaluation
from learner.evaluation.metrics import decide
from learner.evaluation.standings import Criterion, standings

PAPER_WEIGHTS = (1.0, 1.0, 1.0)


@dataclass(frozen=True, eq=False)
class Contest:
    variable: Variable
    basis: ScoredItems
    probabilities: dict[str, pd.DataFrame]  # by classifier; out of fold, for the basis's items
    shares: dict[str, np.ndarray]  # by classifier; for `metrics.decide`
    reading: Preprocessing
    group: str | None  # the column whose values the folds keep together
    no_encoder: str  # why the default classifier ran on words alone, if that was not chosen

    def evaluation(self, classifier: str) -> Evaluation:
        return evaluation(self.variable, self.basis, self.probabilities[classifier], self.shares[classifier])

    @property
    def labelled(self) -> list[str]:
        """The categories that can be scored against the rest."""
        counts = self.basis.truth.sum(axis=0)
        return [
            name for name, n in zip(self.variable.names, counts, strict=True) if 0 < n < len(self.basis.items)
        ]

    @property
    def usual_category(self) -> str | None:
        """Of two categories the one of interest, whose recall is the sensitivity. More categories are averaged."""
        if len(self.variable.names) != 2 or self.variable.multi:
            return None
        return self.variable.category_of_interest.name


def run(
    study: Study,
    variable: Variable,
    classifiers: Sequence[str] = choice.CONTESTANTS,
    reading: Preprocessing | None = None,
    group: str | None = None,
    progress: Progress = quiet,
) -> Contest:
    """Cross-fit each classifier on all labels. Items with the same value of `group` share a fold."""
    from annotator.model.evaluation.task import task
    from annotator.model.training.training_corpus import recipe
    from learner.evaluation.contest import run_contest

    if not classifiers:
        raise UserError("Choose at least one classifier for the contest.")
    values = None if group is None else items.column(study, group)
    reading = reading or choice.preprocessing(study)
    recipes = [
        recipe(study, classifier=name, options=choice.options(reading)) for name in dict.fromkeys(classifiers)
    ]
    held, target = task(study, variable, any(each.encoded for each in recipes), progress)
    on = scored_items(study, variable).among(
        held.items
    )  # A very large study holds a random part of its labels.
    labelled = held.items[target.rows]
    groups = None if values is None else _groups(values.reindex(held.items, fill_value=""), target.rows)
    entries = run_contest(held.corpus, target, recipes, study.seed, groups, progress)
    probabilities = {
        entry.recipe.classifier: pd.DataFrame(entry.probabilities, labelled, variable.names).loc[on.items]
        for entry in entries
    }
    shares = {entry.recipe.classifier: entry.shares for entry in entries}
    return Contest(variable, on, probabilities, shares, reading, group, held.problem)


def ranking(
    contest: Contest, weights: Sequence[float] | None = PAPER_WEIGHTS, category: str | None = None
) -> pd.DataFrame:
    """As `standings`. `weights` are those of accuracy, sensitivity and specificity; None ranks by F1.

    `category` is scored against the rest; by default it is the contest's `usual_category`.
    """
    check_weights(weights)
    if not contest.labelled:
        raise UserError("All scored items have the same label, so nothing can be ranked; code more items.")
    category = category or contest.usual_category
    if category is not None and category not in contest.labelled:
        raise UserError(
            f"No scored item is labelled {category}; choose one of {', '.join(contest.labelled)}."
        )
    column = None if category is None else contest.variable.names.index(category)
    mix = (0.0, 0.0, 0.0, 1.0) if weights is None else (*weights, 0.0)
    criterion = Criterion(mix[0], mix[1], mix[2], mix[3], column)
    guesses = {
        name: decide(table.to_numpy(), contest.variable.multi, contest.shares[name])
        for name, table in contest.probabilities.items()
    }
    return standings(contest.basis.truth, guesses, criterion, contest.basis.weights)


def check_weights(weights: Sequence[float] | None) -> None:
    if weights is not None and not (
        len(weights) == 3 and np.isfinite(weights).all() and min(weights) >= 0 and sum(weights) > 0
    ):
        raise UserError("The three weights must be 0 or more, and at least one of them above 0.")


def verdict(table: pd.DataFrame) -> str:
    """The winner of a `ranking`, and who is within noise of it."""
    winner, *close = map(choice.title, table["classifier"][~table["behind"]])
    if len(table) == 1:
        return f"{winner} was the only classifier, and scores {table['score'][0]:.3f}."
    lead = f"Its lead over {', '.join(close)} could be chance." if close else "It is clearly ahead."
    return f"{winner} wins with {table['score'][0]:.3f}. {lead}"


def _groups(values: pd.Series, labelled: np.ndarray) -> np.ndarray:
    """A number for each item's group. An item with an empty cell is a group of its own."""
    groups = np.where(values.str.strip() == "", -1 - np.arange(len(values)), pd.factorize(values)[0])
    if len(set(groups[labelled])) < 2:
        raise UserError(f"The labelled items form a single group by {values.name}; choose another column.")
    return groups
