"""The design-based estimator of Egami, Hinck, Stewart and Wei (2024), with the tuning of PPI++.

With m an item's score, D its data, D̂ the same with predictions and w = R/π, the coefficients solve

    Σ [ λ·(1 − w)·m(D̂) + w·m(D) ] = 0

and their variance is the sandwich, summed within clusters. docs/methods/regression.md has the details.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from learner.estimates.groups import Groups, divide
from learner.intervals import Floats
from learner.regression.bias import sampling_bias
from learner.regression.data import OUTCOME, RegressionData
from learner.regression.design import Design, Information
from learner.regression.few_clusters import FEW_CLUSTERS, FewClusters
from learner.regression.glm import Solution, mean_and_slope, solve

LEAST_TRUST = 0.05  # Above 0, which marks a fit that uses no predictions.


@dataclass(frozen=True, eq=False)
class Estimates:
    estimate: Floats
    se: Floats
    low: Floats
    high: Floats
    p: Floats


@dataclass(frozen=True, eq=False)
class Fit:
    """A solved equation. Its rows are items; in a corrected fit the labelled ones follow again.

    A `direction` is the inverse information times a gradient: it turns scores into influences on one figure.
    """

    data: RegressionData
    items: NDArray[np.intp]
    table: Floats
    weights: Floats
    design: Design
    solution: Solution
    trust: float = 0.0  # λ; 0 unless predictions are corrected

    @cached_property
    def directions(self) -> Floats:
        """A column for each term's coefficient."""
        return self.solution.information.solve(np.eye(self.design.width, self.design.terms))

    def degrees_of_freedom(self, directions: Floats) -> Floats:
        labels = len(self.data.answered) - self.design.terms if self.trust else np.inf
        most = min(self._units - 1, self._observations - self._parameters, labels)
        own = self._few.degrees_of_freedom(directions) if self._few else np.full(directions.shape[1], most)
        return np.maximum(np.minimum(own, most), 1)

    def coefficients(self) -> Estimates:
        values = self.solution.coefficients[: self.design.terms]
        if self.trust and self.data.logit:
            outcome = self.table[:, OUTCOME]
            values = values - sampling_bias(
                self.data, self.design, outcome, self.weights, self.solution, self.trust
            )
        return self.with_errors(values, self.directions)

    def with_errors(self, values: Floats, directions: Floats) -> Estimates:
        se, freedom = np.sqrt(self.variances(directions)), self.degrees_of_freedom(directions)
        half = stdtrit(freedom, 0.975) * se
        return Estimates(
            values, se, values - half, values + half, 2 * stdtr(freedom, -divide(abs(values), se))
        )

    def variances(self, directions: Floats) -> Floats:
        """The sandwich. Its part from sampling is raised to what the probabilities lead one to expect.

        Otherwise a sample that happens to miss the model's rare errors would claim too much.
        """
        influences = self.influences(directions)
        total = self._sandwich(self.weights[:, None] * influences, directions)
        if not self.trust:
            return total
        expected = (1 / self.data.chances - 1) @ self.doubts(directions)
        return total + np.maximum(expected - self.sampling_variances(influences), 0)

    def influences(self, directions: Floats) -> Floats:
        """Rows x directions, before weighting."""
        return self._influences(self.table, self.design, directions) * self.solution.used[:, None]

    def _influences(self, table: Floats, design: Design, directions: Floats) -> Floats:
        mean, _ = mean_and_slope(design @ self.solution.coefficients, self.data.logit)
        return (table[:, OUTCOME] - mean)[:, None] * (design @ directions)

    def _sandwich(self, weighted: Floats, directions: Floats) -> Floats:
        clusters = self.data.clusters
        units = self.items if clusters is None else clusters[self.items]
        sums = Groups(units, int(units.max()) + 1).sums(weighted)
        if self._few:
            return ((sums[np.unique(units)] + self._few.shortfalls(directions)) ** 2).sum(axis=0)
        total = (sums**2).sum(axis=0)
        if clusters is None:
            return total
        count, rows = self._units, self._observations
        return total * count / max(count - 1, 1) * (rows - 1) / max(rows - self._parameters, 1)

    def sampling_variances(self, influences: Floats) -> Floats:
        """The part of a corrected fit's variance that coding every item would remove."""
        answered, again = self.data.answered, slice(len(self.data.table), None)
        weights, own = self.data.weights[answered], self.weights[again, None] * influences[again]
        true = own.reshape(-1, len(answered), own.shape[1]).sum(axis=0) / weights[:, None]
        return weights * (weights - 1) @ (true - self.trust * influences[answered]) ** 2

    def swings(self, directions: Floats) -> Iterator[tuple[Floats, Floats]]:
        """For each coded column, its probabilities, and how each item's influence differs between 1 and 0."""
        table, count = self.data.table, len(self.data.table)
        for column in self.data.coded:
            if column == OUTCOME:  # It moves the residual by 1, and nothing else.
                swing = (self.design @ directions)[:count]
            else:
                tables = [np.where(np.arange(table.shape[1]) == column, value, table) for value in (1, 0)]
                one, zero = (self._influences(each, self.data.design(each), directions) for each in tables)
                swing = one - zero
            yield table[:, [column]], swing * self.solution.used[:count, None]

    def doubts(self, directions: Floats) -> Floats:
        """Items x directions: the variance of each influence, if labels follow the probabilities."""
        return reduce(np.add, (p * (1 - p) * swing**2 for p, swing in self.swings(directions)))

    def largest_move(self, unlabelled: NDArray[np.bool_], term: int) -> float:
        """How far a coefficient would move, to first order, if these sampled items all fell on its worst side."""
        weights, up, down = 1 / self.data.chances[unlabelled], 0.0, 0.0
        weights *= len(self.data.answered) / (len(self.data.answered) + unlabelled.sum())
        for p, swing in self.swings(self.directions[:, [term]]):
            moves = np.c_[swing * (1 - p), -swing * p][unlabelled]
            up, down = up + weights @ moves.max(axis=1), down - weights @ moves.min(axis=1)
        return max(up, down)

    @cached_property
    def _few(self) -> FewClusters | None:
        clusters, outcome = self.data.clusters, self.table[:, OUTCOME]
        if clusters is None or clusters.max() + 1 >= FEW_CLUSTERS:
            return None
        return FewClusters(
            self.design, outcome, self.weights, self.solution, self.data.logit, clusters[self.items]
        )

    @cached_property
    def _observations(self) -> int:
        return len(np.unique(self.items[self.solution.used > 0]))

    @cached_property
    def _units(self) -> int:
        clusters, used = self.data.clusters, self.items[self.solution.used > 0]
        return self._observations if clusters is None else len(np.unique(clusters[used]))

    @cached_property
    def _parameters(self) -> int:
        levels = int((self.design.fixed.T @ self.solution.used > 0).sum())
        return self.design.terms + levels - max(self.data.levels.shape[1] - 1, 0)


def corrected(data: RegressionData) -> Fit:
    if data.complete:
        return labels_only(data)
    if data.levels.size:
        # Any other λ would give the items of a level random weights, and bias what is compared within it.
        return _corrected(data, 1.0) if data.logit else _corrected_within_levels(data)
    first = _corrected(data, 1.0)
    trust = _best_trust(first)
    return first if trust > 0.9 else _corrected(data, trust)


def labels_only(data: RegressionData) -> Fit:
    """The weighted regression on the labelled items of the sample."""
    items = data.answered
    return _fit(data, items, data.filled(data.labels)[items], data.weights[items])


def naive(data: RegressionData, guesses: Floats) -> Fit:
    """The regression that takes `guesses` of the coded columns for the truth."""
    return _fit(data, np.arange(len(guesses)), data.filled(guesses), np.ones(len(guesses)))


def _corrected(data: RegressionData, trust: float) -> Fit:
    return _fit(data, *_predicted_and_labelled(data, trust), trust)


def _predicted_and_labelled(data: RegressionData, trust: float) -> tuple[NDArray[np.intp], Floats, Floats]:
    """The items, table and weights of the corrected equation's rows."""
    answered = data.answered
    items = np.r_[np.arange(len(data.table)), answered]
    table = np.vstack([data.table, data.filled(data.labels)[answered]])
    return items, table, np.r_[trust * (1 - data.weights), data.weights[answered]]


def _corrected_within_levels(data: RegressionData) -> Fit:
    """A linear fit with fixed effects, which stays centred however few labels a level has.

    A labelled item's error enters its level's mean with weight w, and is then compared with that mean. For a
    coded predictor this takes w·(w − 1)·leverage·error² from the variation within levels. A third row for each
    labelled item, which holds its errors, gives that back.
    """
    items, table, weights = _predicted_and_labelled(data, 1.0)
    design, answered, again = data.design(table, items), data.answered, slice(len(data.table), None)
    leverages = Information(design, weights).fixed_leverages(design.fixed[again])
    design = design.with_rows(design.dense[again] - design.dense[answered])
    table = np.vstack([table, table[again] - table[answered]])
    weights = np.r_[weights, weights[again] * (weights[again] - 1) * leverages]
    solution = solve(design, table[:, OUTCOME], weights, logit=False)
    return Fit(data, np.r_[items, answered], table, weights, design, solution, 1.0)


def _fit(
    data: RegressionData, items: NDArray[np.intp], table: Floats, weights: Floats, trust: float = 0
) -> Fit:
    design = data.design(table, items)
    return Fit(
        data, items, table, weights, design, solve(design, table[:, OUTCOME], weights, data.logit), trust
    )


def _best_trust(fit: Fit) -> float:
    """The λ that makes the coefficients' variances smallest, each relative to its size with labels alone."""
    influences, answered = fit.influences(fit.directions), fit.data.answered
    true, predicted = influences[len(fit.data.table) :], influences[answered]
    weights = fit.data.weights[answered] * (fit.data.weights[answered] - 1)
    alone = weights @ true**2
    together, spread = (np.nansum(divide(weights @ (predicted * side), alone)) for side in (true, predicted))
    return float(np.clip(together / spread, LEAST_TRUST, 1)) if spread > 0 else 1.0
