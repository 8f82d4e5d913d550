"""The terms that tell one category from the rest."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from learner.classifiers.bayesian import BayesianClassifier
from learner.classifiers.presets import make_classifier
from learner.explanation.words import speller
from learner.features.corpus import Corpus
from learner.features.counts import words

LONG_CHAINS = {"chains": 4, "warmup": 500, "draws": 2000}
PROBED = 1500


@dataclass(frozen=True, eq=False)
class Terms:
    """`table` has `term` and `weight` in units of `measure`, largest in size first.

    The Bayesian models add `low, high, r_hat` and the R-hat of their global scale. XGBoost adds `rounds`
    (`round, train_error, test_error, test_loss, chosen`) and `trees`, as `tree_nodes` gives them.
    """

    measure: str
    table: pd.DataFrame
    global_r_hat: float | None = None
    rounds: pd.DataFrame | None = None
    trees: pd.DataFrame | None = None


def fitted_terms(
    corpus: Corpus, positive: np.ndarray, name: str, options: Mapping[str, Any], seed: int
) -> Terms:
    """Fit one of the papers' classifiers to one category against the rest, and read its terms."""
    model = make_classifier(name, options, seed)
    if isinstance(model, BayesianClassifier):
        model.set_params(**LONG_CHAINS)
    model.fit(corpus, positive)
    spell = speller(corpus.texts, model.counts_.preprocessing_)
    table = model.term_weights()
    terms = Terms(model.measure, _largest_first(table.assign(term=table["term"].map(spell))))
    if model.learned_ and isinstance(model, BayesianClassifier):
        return replace(terms, global_r_hat=model.global_r_hat())
    if model.learned_ and name == "xgboost":
        from learner.explanation.trees import tree_nodes

        rounds = pd.DataFrame(model.history_, columns=["train_error", "test_error", "test_loss"])
        rounds.insert(0, "round", rounds.index + 1)
        names = [spell(term) for term in model.counts_.terms_]
        trees = tree_nodes(model.booster_, names, counted=not model.counts_.preprocessing_.tfidf)
        return replace(terms, rounds=rounds.assign(chosen=rounds["round"] == model.rounds_), trees=trees)
    return terms


def probed_terms(texts: Sequence[str], log_odds: Callable[[list[str]], np.ndarray]) -> Terms:
    """For a model that has no term weights: its log odds for each common word alone, less their median."""
    documents = Counter(word for text in texts for word in dict.fromkeys(words(text)))
    common = [word for word, count in documents.most_common(PROBED) if count > 1]
    weights = pd.Series(log_odds(common) if common else [], dtype=float)
    table = pd.DataFrame({"term": common, "weight": weights - weights.median()})
    return Terms("log odds of the word alone", _largest_first(table))


def _largest_first(table: pd.DataFrame) -> pd.DataFrame:
    used = table[table["weight"] != 0]
    return used.sort_values("weight", key=abs, ascending=False, kind="stable", ignore_index=True)
