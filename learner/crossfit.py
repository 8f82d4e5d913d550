"""Cross-fitting: no text is scored by a model, or a calibration, that saw its label or a neighbour's."""

import hashlib
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from learner.calibration import Calibration, calibrate
from learner.evaluation.metrics import expected_shares
from learner.features.corpus import Corpus
from learner.machines import with_machines
from learner.model import Model
from learner.scorer import Scorer, train
from learner.task import Recipe, Target
from learner.threads import one_thread

FOLDS = 5
LONGEST_RUN = 20  # neighbouring texts that share a fold
UNSEEN = -1  # the fold of a text that has no label


def folds(
    texts: Sequence[str], seed: int, count: int = FOLDS, groups: Any = None, strata: Any = None
) -> np.ndarray:
    """A fold number for each text. Equal texts share a fold, and so do texts of one group.

    Folds are of about equal size, within each stratum if `strata` are given. With fewer than `count`
    distinct texts or groups the last folds are empty.
    """
    if not len(texts):
        return np.zeros(0, dtype=int)
    units = _units(texts, groups)
    classes = np.zeros(len(texts), dtype=int) if strata is None else _codes(strata)
    sizes = np.zeros((units.max() + 1, classes.max() + 1))
    np.add.at(sizes, (units, classes), 1)
    lots = np.full(len(sizes), np.iinfo(np.uint64).max, dtype=np.uint64)
    np.minimum.at(lots, units, np.array([lot(text, seed) for text in texts], dtype=np.uint64))
    filled = np.zeros((count, sizes.shape[1]))
    fold = np.empty(len(sizes), dtype=int)
    for unit in np.lexsort((lots, -sizes.sum(axis=1))):
        fold[unit] = np.lexsort((filled.sum(axis=1), filled @ sizes[unit]))[0]
        filled[fold[unit]] += sizes[unit]
    return fold[units]


def cross_fit(
    corpus: Corpus,
    target: Target,
    recipe: Recipe,
    seed: int,
    groups: Any = None,
    progress: Callable[[float, str], None] | None = None,
    rows: np.ndarray | None = None,
) -> np.ndarray:
    """Calibrated probabilities for every row, or for `rows`: out of fold for labelled texts and their twins.

    `groups` has a value for every row of the corpus; labelled rows of one group share a fold.
    """
    return Fits(corpus, target, recipe, seed, groups).probabilities(rows, progress)


class Fits:
    """Models of one target that each leave out a fold, sharing the fits that calibrate them."""

    def __init__(self, corpus: Corpus, target: Target, recipe: Recipe, seed: int, groups: Any = None) -> None:
        # The sample's errors must stand for the corpus's, so a machine may not know more about one than the other.
        machines = target.machines if recipe.encoded else ()
        self.teachers = tuple(
            m.name for m in machines if not m.covers_evenly(target.rows, target.sample_weights)
        )
        machines = tuple(m.as_teacher() if m.name in self.teachers else m for m in machines)
        self.corpus, self.target = with_machines(corpus, machines), replace(target, machines=machines)
        self.recipe, self.seed = recipe, seed
        _, places, links = corpus[target.rows].with_neighbours()
        self._adjacent = links[:, places] + links[:, places].T  # among the labelled rows
        # Boilerplate would chain all laws into one fold, so groups fold alone and `_kept` drops the twins.
        units = self._runs() if groups is None else np.asarray(groups, dtype=object)[target.rows]
        self.fold = folds([str(unit) for unit in units], seed)
        self._numbers = np.unique(self.fold).tolist() or [0]
        self._scores: dict[frozenset[int], np.ndarray] = {}
        self._members: dict[int, tuple[Scorer, Calibration]] = {}

    def _runs(self) -> list[str]:
        """For each labelled row, the first text of the run of labelled neighbours that it shares a fold with."""
        order = np.argsort(self.target.rows)
        passage = pd.Series(connected_components(self._adjacent, directed=False)[1][order])
        rows = pd.Series(self.target.rows[order])
        run = passage.groupby(passage).cumcount() // min(LONGEST_RUN, 1 + len(order) // 10)
        first = rows.groupby([passage, run]).transform("first")
        return self.corpus[first.to_numpy()[np.argsort(order)]].texts

    @one_thread
    def probabilities(
        self, rows: np.ndarray | None = None, progress: Callable[[float, str], None] | None = None
    ) -> np.ndarray:
        """Each row's, from the model for its text's fold."""
        ids, labelled = self.corpus.text_ids, self.target.rows
        fold_of_text = np.full(ids.max(initial=0) + 1, UNSEEN)
        fold_of_text[ids[labelled]] = self.fold
        fold = fold_of_text[ids]
        fold[labelled] = self.fold
        scored, fold = (self.corpus, fold) if rows is None else (self.corpus[rows], fold[rows])
        probabilities = np.empty((len(scored), self.target.y.shape[1]))
        numbers = np.unique(fold)[::-1]  # UNSEEN last, as it needs all the others.
        for done, number in enumerate(numbers):
            if progress:
                progress(done / len(numbers), "Fitting the classifier")
            probabilities[fold == number] = self.model(number).probabilities(scored[fold == number])
        return probabilities

    @cached_property
    def shares(self) -> np.ndarray:
        """How common each category is in the corpus, for `metrics.decide`. They do not depend on which rows
        are scored, so a text has one predicted label wherever it is shown."""
        return expected_shares(self.probabilities(self.corpus.sample()))

    def model(self, fold: int = UNSEEN) -> Model:
        """The model that left out this fold; for a text of no fold, the mean of those models.

        One fit to all labels would err otherwise than they do, and the random sample's errors, which are
        theirs, would then not correct its shares (Zrnic and Candès 2024, doi:10.1073/pnas.2322083121).
        """
        return Model(tuple(map(self._member, self._numbers if fold == UNSEEN else [fold])))

    def _member(self, fold: int) -> tuple[Scorer, Calibration]:
        if fold not in self._members:
            scores = np.zeros(self.target.y.shape)
            for other in set(self._numbers) - {fold}:
                scores[self.fold == other] = self._held_out(frozenset({fold, other}))[self.fold == other]
            kept = self._kept({fold})
            seen = self.target.subset(kept)
            calibration = calibrate(scores[kept], seen.y, seen.multi, seen.sample_weights)
            self._members[fold] = train(self.corpus, seen, self.recipe, self.seed), calibration
        return self._members[fold]

    def _kept(self, without: Set[int]) -> np.ndarray:
        """The labelled rows outside these folds that are neither a twin nor a neighbour of a row in them."""
        ids, held = self.corpus.text_ids[self.target.rows], np.isin(self.fold, list(without))
        return ~np.isin(ids, ids[held]) & (self._adjacent @ held == 0)

    def _held_out(self, without: frozenset[int]) -> np.ndarray:
        """The scores that a fit without these folds gives their rows."""
        if without not in self._scores:
            scorer = train(self.corpus, self.target.subset(self._kept(without)), self.recipe, self.seed)
            held = np.isin(self.fold, list(without))
            self._scores[without] = np.zeros(self.target.y.shape)
            self._scores[without][held] = scorer.scores(self.corpus[self.target.rows[held]])
        return self._scores[without]


def _units(texts: Sequence[str], groups: Any) -> np.ndarray:
    """Sets of rows that must stay together: one text in two groups joins the groups."""
    ids = _codes(texts)
    if groups is None:
        return ids
    nodes = len(ids) + _codes(groups)
    links = sparse.coo_array((np.ones(len(ids)), (ids, nodes)), shape=(nodes.max() + 1,) * 2)
    return _codes(connected_components(links, directed=False)[1][ids])


def _codes(values: Any) -> np.ndarray:
    return pd.factorize(np.asarray(values, dtype=object), use_na_sentinel=False)[0]


def lot(text: str, seed: int) -> int:
    """A random number that depends on nothing else."""
    digest = hashlib.blake2b(f"{seed} {text}".encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest)
