"""Why the classifier predicts what it does."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.special import logit

from annotator.common.errors import UserError
from annotator.common.progress import Progress, quiet
from annotator.core import items, labels
from annotator.core.codebook import Variable
from annotator.core.study import Study, cached_per_revision
from annotator.model import choice
from annotator.model.choice import Preprocessing
from annotator.model.evaluation.scored_items import readable_labels
from learner.explanation import words

if TYPE_CHECKING:
    from annotator.model.training.training_corpus import TrainingCorpus
    from learner.explanation.terms import Terms
    from learner.model import Model

EXPLAINED = ("default", *choice.PAPERS)
MOST_EXPLAINED = 20  # categories of one item
CONVERGED = 1.05


@dataclass(frozen=True, eq=False)
class TopTerms:
    category: str
    classifier: str
    terms: "Terms"
    labels: int

    @property
    def convergence(self) -> tuple[bool, str] | None:
        """For a Bayesian model, whether its chains agree, and a sentence that says so."""
        if self.terms.global_r_hat is None:
            return None
        values = self.terms.table["r_hat"]
        above = int((values > CONVERGED).sum())
        figures = (
            f"R-hat is {self.terms.global_r_hat:.3f} for the global scale and at most {values.max():.3f} "
            f"over {len(values):,} terms."
        )
        if not above and self.terms.global_r_hat <= CONVERGED:
            return True, f"The four chains agree: {figures}"
        return False, f"{figures} Where it is above {CONVERGED} ({above:,} terms), the limits are rough."


@dataclass(frozen=True, eq=False)
class WordEffects:
    id: str
    text: str
    probabilities: pd.Series  # by category
    words: dict[str, pd.DataFrame]  # for the likeliest categories, as `occlusion.drivers` gives them
    labelled: bool  # if so, the classifier is the one that did not see this text

    def strongest(self, category: str, most: int = 12) -> pd.DataFrame:
        """Rows `term, weight`, largest in size first."""
        parts = self.words[category].drop_duplicates("part").rename(columns={"part": "term"})
        parts = parts[parts["weight"].abs() > 1e-6].sort_values("weight", key=abs, ascending=False)
        return parts[["term", "weight"]].head(most)


def column_of(variable: Variable, category: str) -> int:
    if category not in variable.names:
        raise UserError(f"{variable.name} has no category {category}; it has: {', '.join(variable.names)}.")
    return variable.names.index(category)


@cached_per_revision
def word_counts(study: Study, variable: Variable, reading: Preprocessing | None = None) -> pd.DataFrame:
    """As `words.word_counts`, over all labelled items."""
    known = readable_labels(study, variable)
    texts, y = items.texts(study, known.index), labels.indicators(variable, known)
    return words.word_counts(texts, y, variable.names, reading or choice.preprocessing(study))


def top_terms(
    study: Study,
    variable: Variable,
    category: str,
    classifier: str,
    reading: Preprocessing | None = None,
    progress: Progress = quiet,
) -> TopTerms:
    """Fit a classifier to all labels and read the terms that tell one category from the rest."""
    from annotator.model.evaluation.task import task
    from learner import cycle
    from learner.explanation import terms

    if classifier not in EXPLAINED:
        raise UserError(f"The classifier {classifier} has no terms; choose one of {', '.join(EXPLAINED)}.")
    choice.check_classifier(classifier)
    column = column_of(variable, category)
    held, target = task(study, variable, classifier == "default", progress)
    corpus, positive = held.corpus[target.rows], target.y[:, column]
    if positive.all() or not positive.any():
        raise UserError(f"This needs labelled items both in and out of {category}; code more items first.")
    progress(0.3, f"Fitting: {choice.title(classifier)}")
    if classifier == "default":
        model = cycle.fit(held.corpus, target, cycle.Recipe(), study.seed)
        found = terms.probed_terms(corpus.texts, lambda texts: _log_odds(model, held, texts)[:, column])
    else:
        options = choice.options(reading or choice.preprocessing(study))
        found = terms.fitted_terms(corpus, positive, classifier, options, study.seed)
    return TopTerms(category, classifier, found, len(corpus))


def drivers(study: Study, variable: Variable, id: str, progress: Progress = quiet) -> WordEffects:
    """The words behind the prediction of the study's classifier for one item."""
    from annotator.model.evaluation.task import task
    from annotator.model.training import training_corpus
    from learner.crossfit import Fits
    from learner.explanation import occlusion

    if (item := items.numbers(study, [id]).get(id)) is None:
        raise UserError(f"No item has the id {id}; the Items page lists them.")
    if not (text := items.texts(study, [item])[0]).strip():
        raise UserError(f"The item {id} has no text to explain; choose another.")
    recipe = training_corpus.recipe(study)
    held, target = task(study, variable, recipe.encoded, progress)
    progress(0.3, f"Fitting: {choice.title(recipe.classifier)}")
    fits = Fits(held.corpus, target, recipe, study.seed)
    its_fold = fits.fold[[each == text for each in held.corpus[target.rows].texts]].tolist()
    model = fits.model(*its_fold[:1])
    log_odds = functools.cache(lambda texts: _log_odds(model, held, list(texts)))

    def pushes(column: int) -> pd.DataFrame:
        return occlusion.drivers(text, lambda texts: log_odds(tuple(texts))[:, column])

    progress(0.7, "Leaving out one word at a time")
    row = held.items.get_indexer([item])
    probabilities = (fits.probabilities(row) if row[0] >= 0 else _probabilities(model, held, [text]))[0]
    likeliest = np.argsort(-probabilities, kind="stable")[:MOST_EXPLAINED]
    by_category = {variable.names[column]: pushes(column) for column in likeliest}
    return WordEffects(id, text, pd.Series(probabilities, variable.names), by_category, bool(its_fold))


def _probabilities(model: "Model", held: "TrainingCorpus", texts: list[str]) -> np.ndarray:
    """Of any texts: in a large study the learner holds only a pool of the items."""
    from learner.features.corpus import read_with

    return model.probabilities(read_with(held.encoder, texts))


def _log_odds(model: "Model", held: "TrainingCorpus", texts: list[str]) -> np.ndarray:
    return logit(np.clip(_probabilities(model, held, texts), 1e-12, 1 - 1e-12))
