"""The reputation paper's experiment: one classifier for each source of labels, on the same folds."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from learner.classifiers.presets import PAPERS, make_classifier
from learner.crossfit import FOLDS, folds
from learner.evaluation import metrics
from learner.features.corpus import Corpus
from learner.intervals import weighted_share
from learner.scorer import train
from learner.task import Recipe, Target

STATISTICS = ("f1", "accuracy", "precision", "recall", "auc")
TERMS = 15


def train_on_each(
    corpus: Corpus,
    sources: Mapping[str, np.ndarray],
    weight: np.ndarray,
    recipe: Recipe,
    repeats: int,
    seed: int,
    progress: Callable[[float, str], None],
) -> pd.DataFrame:
    """Repeated cross-validation of a yes/no category. The first source is the experts.

    A source gives each text 1, 0, NaN for no answer or, on a tie, the chance of a yes; ties are drawn anew in
    each repeat. It learns from the training texts that it answered.
    Columns: source, against (own or experts), statistic, value, low, high, items (that the source answered)
    and, against the experts, gap, gap_low and gap_high: the paired difference from a classifier that learnt
    the same texts from the experts, so that coding fewer items does not count against a source.
    """
    answered = ~np.isnan(list(sources.values()))
    splits = []
    for repeat in range(repeats):
        labels = _drawn(sources, seed + repeat)
        fold = folds(corpus.texts, seed + repeat, strata=labels[0])
        splits += [(labels, fold == number) for number in np.unique(fold)]

    def log_odds(labels: np.ndarray, learnt: np.ndarray, test: np.ndarray) -> np.ndarray:
        target = Target(np.flatnonzero(learnt), np.c_[~labels, labels][learnt])
        return np.diff(train(corpus, target, recipe, seed).scores(corpus[test])).ravel()

    # The second axis: against its own labels, against the experts, and the experts' classifier beside it.
    scores = np.full((len(sources), 3, len(STATISTICS), len(splits)), np.nan)
    for split, (labels, test) in enumerate(splits):
        from_experts: dict[bytes, np.ndarray] = {}
        for source, (own, has) in enumerate(zip(labels, answered, strict=True)):
            progress((split + source / len(labels)) / len(splits), "Training a classifier for each source")
            if not (learnt := has & ~test).any():
                continue
            if (key := has.tobytes()) not in from_experts:
                from_experts[key] = log_odds(labels[0], learnt, test)
            odds = log_odds(own, learnt, test) if source else from_experts[key]
            if (both := has & test).any():
                scores[source, 0, :, split] = _scores(own[both], odds[has[test]], weight[both])
            scores[source, 1:, :, split] = [
                _scores(labels[0][test], each, weight[test]) for each in (odds, from_experts[key])
            ]
    rows = []
    for source, name in enumerate(sources):
        for side, against in enumerate(("own", "experts")):
            truth = list(sources.values())[0 if side else source]
            yes, size = np.nansum(truth), np.isfinite(truth).sum()
            for place, statistic in enumerate(STATISTICS):
                values = scores[source, side, place]
                items = size if statistic == "accuracy" else min(yes, size - yes)
                gaps = values - scores[source, 2, place] if source and side else np.zeros(0)
                rows.append(
                    [
                        name,
                        against,
                        statistic,
                        *mean_over_splits(values, 0, items),
                        answered[source].sum(),
                        *mean_over_splits(gaps, -1, items),
                    ]
                )
    figures = ["value", "low", "high", "items", "gap", "gap_low", "gap_high"]
    return pd.DataFrame(rows, columns=["source", "against", "statistic", *figures])


def mean_over_splits(values: np.ndarray, floor: float, items: float) -> tuple[float, float, float]:
    """The mean and Nadeau and Bengio's (2003) t limits, which allow for the splits sharing their items.

    Splits of a few `items` can all score alike, so a limit is never nearer than the rule of three allows.
    """
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return np.nan, np.nan, np.nan
    variance = (1 / len(values) + 1 / (FOLDS - 1)) * values.var(ddof=1)
    mean, half = values.mean(), max(stdtrit(len(values) - 1, 0.975) * np.sqrt(variance), 3 / max(items, 1))
    return mean, max(mean - half, floor), min(mean + half, 1)


def terms_classifier(recipe: Recipe) -> str:
    """The classifier whose terms are shown: a lasso stands in for those that have no weights for words."""
    return recipe.classifier if recipe.classifier in PAPERS else "lasso"


def top_terms(corpus: Corpus, sources: Mapping[str, np.ndarray], recipe: Recipe, seed: int) -> pd.DataFrame:
    """Columns source, rank, term and weight, from each source's classifier fitted to all its items."""
    tables = []
    for name, labels in zip(sources, _drawn(sources, seed), strict=True):
        has = ~np.isnan(sources[name])
        classifier = make_classifier(terms_classifier(recipe), seed=seed)
        terms = classifier.fit(corpus[has], labels[has]).term_weights()
        terms = terms[terms["weight"] != 0].sort_values("weight", key=abs, ascending=False, kind="stable")[
            :TERMS
        ]
        tables.append(terms.assign(source=name, rank=np.arange(1, len(terms) + 1)))
    return pd.concat(tables, ignore_index=True)[["source", "rank", "term", "weight"]]


def _drawn(sources: Mapping[str, np.ndarray], seed: int) -> np.ndarray:
    chances = np.array(list(sources.values()))
    return np.random.default_rng(seed).random(chances.shape) < chances


def _scores(truth: np.ndarray, odds: np.ndarray, weight: np.ndarray) -> list[float]:
    guess = odds > 0
    return [
        metrics.macro_f1(truth[:, None], guess[:, None], weight),
        metrics.accuracy(truth, guess, weight),
        weighted_share(truth[guess], weight[guess])[0],
        weighted_share(guess[truth], weight[truth])[0],
        metrics.auc(truth, odds, weight),
    ]
