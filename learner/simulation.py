"""Replaying labelled texts through the learning cycle, with a coder who is never wrong."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from learner.classifiers.presets import PRESETS
from learner.crossfit import Fits, folds
from learner.cycle import Recipe, Target, rank
from learner.evaluation.metrics import accuracy, decide, macro_f1
from learner.features.corpus import Corpus
from learner.scorer import predicted
from learner.selection.strategies import STRATEGIES

BATCH = 20
PAPER = Recipe("xgboost", "random")


def recipe_named(name: str) -> Recipe:
    """`default`, `paper`, a classifier, or `classifier:strategy`; ValueError for any other name."""
    if name == "paper":
        return PAPER
    classifier, _, strategy = name.partition(":")
    if classifier not in PRESETS or (strategy or "default") not in STRATEGIES:
        raise ValueError(
            f"There is no learner “{name}”: give paper, or a classifier ({', '.join(PRESETS)}) "
            f"with a strategy ({', '.join(STRATEGIES)}) after a colon if you like."
        )
    return Recipe(classifier, strategy or "default")


def held_out(texts: list[str], seed: int) -> np.ndarray:
    """A mask of 30% of the texts to test on; equal texts fall on one side."""
    return folds(texts, seed, count=10) % 3 == 1


def replay(
    corpus: Corpus, truth: Target, recipe: Recipe, seed: int, budget: int, random_share: float = 0
) -> Iterator[Target]:
    """The labels known after each batch. `truth` is the pool with the answers that its coder would give.

    As in a live study, the random sample is the start of one shuffled order of the whole pool, so a text
    that was picked before the sample reached it joins the sample without being coded again.
    """
    rng = np.random.default_rng(seed)
    shuffled = rng.permutation(len(truth.rows))
    position = np.empty(len(corpus), dtype=int)
    position[truth.rows] = np.arange(len(truth.rows))
    known: list[int] = []
    drawn = reached = 0
    target = truth.subset(slice(0))
    while len(known) < budget:
        before, size = len(known), min(len(known) + BATCH, budget)
        while drawn < round(size * random_share) and reached < len(shuffled) and len(known) < size:
            if shuffled[reached] not in known:
                known.append(shuffled[reached])
                drawn += 1
            reached += 1
        if len(known) < size:
            taken = np.isin(corpus.text_ids[truth.rows], corpus.text_ids[truth.rows[known]])
            best = rank(corpus, [target], truth.rows[~taken], recipe, int(rng.integers(2**31)))
            known.extend(position[best[: size - len(known)]])
        if len(known) == before:
            return
        random = np.isin(known, shuffled[:reached]) | (recipe.strategy == "random")
        target = replace(truth.subset(np.array(known)), random=random)
        yield target


def tested(corpus: Corpus, target: Target, test: Target, recipe: Recipe, seed: int) -> dict[str, float]:
    """`labels, macro_f1, accuracy` of the predictions that a study with these labels would export.

    The paper's recipe is no study's, and is scored as the paper did: by one fit's own answers.
    """
    if recipe is PAPER:
        guess = predicted(corpus, target, test.rows, recipe, seed)
    else:
        fits = Fits(corpus, target, recipe, seed)
        guess = decide(fits.probabilities(test.rows), target.multi, fits.shares)
    return {
        "labels": len(target.rows),
        "macro_f1": macro_f1(test.y, guess),
        "accuracy": accuracy(test.y, guess),
    }
