"""The default classifier: ridge regression on words, characters and encodings, with the codebook as prior.

docs/methods/learner.md gives the formulas and the reason for each part.
"""

from typing import Self

import numpy as np
from scipy import sparse

from learner.classifiers import codebook, keywords, trust
from learner.classifiers.ridge import ridge
from learner.features.corpus import Corpus
from learner.features.space import STEP, Vectors
from learner.machines import centred, with_machines
from learner.task import Target

NOISE = 1.5
LIFT = 0.1
DAMPING = 0.5
KINSHIP = 0.3


class DefaultScorer:
    def fit_target(self, corpus: Corpus, target: Target) -> Self:
        """Fit to any labels, or none; the corpus's other texts tell how common each category is."""
        self.space_, self.multi_, self.ordered_ = corpus.space, target.multi, target.ordered
        self.parents_, self.labelled_ = np.array(target.parents, dtype=int), target.y.sum(axis=0) > 0
        self.imitations_ = {machine.name: machine.imitation for machine in target.machines}
        corpus = with_machines(corpus, target.machines)
        labelled, sample = corpus[target.rows], corpus[corpus.sample()]
        prior = codebook.prior(self.space_, sample, target)
        wanted, noise = centred(target.y, target.multi), NOISE / _balance(target)
        judged = np.random.default_rng(0).permutation(len(wanted))[: trust.JUDGED_ON]
        rest, answers = 1 + np.diag(noise[judged]), self._answers(labelled)

        def hints_of(vectors: Vectors, rows: np.ndarray | slice) -> np.ndarray:
            return np.concatenate([[vectors.meaning(self.space_) @ prior], answers[:, rows]])

        vectors, self.neighbours_ = labelled.vectors(), 0.0
        if (nearby := _nearby(labelled)) is not None:
            own, theirs = vectors[judged], nearby[judged]
            both = Vectors(
                sparse.vstack([own.ngrams, theirs.ngrams], "csr"), np.vstack([own.steps, theirs.steps])
            )
            self.neighbours_ = trust.neighbour_weight(
                both.kernel(), rest, wanted[judged], hints_of(own, judged), hints_of(theirs, judged)[0]
            )
            vectors = _mixed(vectors, nearby, *trust.mixture(self.neighbours_))
        hints = hints_of(vectors, slice(None))
        kernels = np.array([view.kernel() for view in self.space_.views(vectors[judged])])
        factors = trust.hint_factors(kernels.sum(axis=0) + rest, wanted[judged], hints[:, judged])
        self.codebook_, self.machines_ = factors[0], factors[1:]
        remainder = wanted - np.tensordot(factors, hints, 1)
        self.views_ = trust.view_weights(kernels, rest, remainder[judged])
        self._regress(vectors, target, remainder, noise)
        self.linear_.dense[self.space_.meaning] += self.codebook_ * prior
        if len(wanted) and len(sample):
            self.linear_.intercept += _lift(self._regressed(sample), target.multi)
        return self

    def _regress(self, labelled: Vectors, target: Target, wanted: np.ndarray, noise: np.ndarray) -> None:
        """Solve on features stretched by their weights, then move the stretch into the coefficients."""
        sparse_weights, dense_weights = self.space_.by_column(self.views_, labelled)
        ngrams = len(self.space_.buckets)
        sparse_weights[:ngrams] += keywords.weights(labelled.ngrams[:, :ngrams], target.y)
        sparse_factors, dense_factors = np.sqrt(sparse_weights), np.sqrt(dense_weights)
        labelled.ngrams.data *= sparse_factors[labelled.ngrams.indices]  # They are the fit's own copy.
        self.linear_ = ridge(Vectors(labelled.ngrams, labelled.steps, STEP * dense_factors), wanted, noise)
        places = np.asarray(self.linear_.places)
        self.linear_.ngrams[places[places > 0]] *= sparse_factors[places > 0, None]
        self.linear_.dense *= dense_factors[:, None]

    def _answers(self, corpus: Corpus) -> np.ndarray:
        """The machines' hints. For a corpus without a machine's answers, its imitation stands in."""
        hints = [np.empty((0, len(corpus), len(self.labelled_)))]
        for name, imitation in self.imitations_.items():
            if (found := corpus.answers(name)) is None:
                guessed = imitation(corpus) if imitation else np.zeros(hints[0].shape[1:])
                found = np.array([guessed, guessed])
            hints.append(found)
        return np.concatenate(hints)

    def _regressed(self, corpus: Corpus) -> np.ndarray:
        texts, places, links = corpus.with_neighbours()
        parts = map(self.linear_, texts.stretches(self.space_))
        alone = np.concatenate([np.empty((0, len(self.labelled_))), *parts]) - self.linear_.intercept
        own, theirs = trust.mixture(self.neighbours_)
        scores = own * alone[places] + theirs * (links @ alone) + self.linear_.intercept
        for factor, hint in zip(self.machines_, self._answers(corpus), strict=True):
            scores += factor * hint
        return scores

    def scores(self, corpus: Corpus) -> np.ndarray:
        """Texts x categories, on about the scale of log probabilities (log odds if multi-label)."""
        scores = self._regressed(corpus)
        if self.ordered_:
            scores = _smoothed(scores)
        if (self.parents_ >= 0).any() and not self.multi_:
            scores = _with_kin(scores, self.parents_, self.labelled_)
        return scores * (10 if self.multi_ else 3.5 * scores.shape[1] ** 0.4)


def _nearby(corpus: Corpus) -> Vectors | None:
    """For each text, the mean of its neighbours. None where the corpus has none."""
    if not corpus.has_neighbours:
        return None
    texts, _, links = corpus.with_neighbours()
    vectors = texts.vectors()
    return Vectors(links @ vectors.ngrams, links @ vectors.steps)


def _mixed(first: Vectors, second: Vectors, own: float, theirs: float) -> Vectors:
    steps = np.rint(np.float32(own) * first.steps + theirs * second.steps).astype(np.int16)
    return Vectors(own * first.ngrams + theirs * second.ngrams, steps)


def _with_kin(scores: np.ndarray, parents: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """In a tree, a code gains from the scores of its whole branch. A parent that no label stops at falls behind."""
    count = len(parents)
    branches, above = sparse.lil_array((count, count)), parents.copy()
    while (under := np.flatnonzero(above >= 0)).size:
        branches[under, above[under]] = 1
        above[under] = parents[above[under]]
    members = branches.tocsr() + sparse.diags_array(np.isin(np.arange(count), parents).astype(float))
    sizes = np.maximum(members.sum(axis=0), 1)
    heading = np.isin(np.arange(count), parents) & ~labelled
    return scores + KINSHIP * (scores @ members / np.sqrt(sizes)) @ members.T - 0.5 * heading


def _smoothed(scores: np.ndarray) -> np.ndarray:
    """Along a scale, each further bend in a text's scores is likelier to be noise, and is damped once more."""
    count = scores.shape[1]
    contrasts = np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, count), count - 1))[0]
    smoother = contrasts * DAMPING ** np.maximum(np.arange(count) - 1, 0) @ contrasts.T
    return (scores[:, None] @ smoother)[:, 0]  # A row at a time, so that its rounding is its own.


def _balance(target: Target) -> np.ndarray:
    """Weights of mean 1 that go half way to making the categories equally common."""
    if target.multi or not len(target.y):
        return np.ones(len(target.y))
    weights = (target.y @ target.y.sum(axis=0)) ** -0.5
    return weights / weights.mean()


def _lift(scores: np.ndarray, multi: bool) -> np.ndarray:
    """Offsets towards the categories that are seldom predicted, which shrinkage predicts too seldom."""
    if multi:
        shares = (scores > 0).mean(axis=0)
        return LIFT / 8**0.5 * np.log((1.005 - shares) / (shares + 0.005))
    count = scores.shape[1]
    shares = np.bincount(scores.argmax(axis=1), minlength=count) / len(scores)
    return -LIFT / count**0.5 * np.log(shares + 0.01 / count)
