"""Errors from a handful of clusters: the CR2 variance, with Satterthwaite's degrees of freedom (Bell and McCaffrey).

A cluster pulls the fit towards itself, so its residuals are too small. Everything here is in the space of the
terms, with the fixed effects taken out, and scaled so that the clusters' informations sum to the identity.
"""

import numpy as np
from numpy.typing import NDArray

from learner.intervals import Floats
from learner.regression.design import Design
from learner.regression.glm import OneCluster, Solution, mean_and_slope

FEW_CLUSTERS = 10  # Fewer than this many get the treatment here.
MOST_LEVERAGE = 0.995


class FewClusters:
    """`clusters` numbers each row of the design."""

    def __init__(
        self,
        design: Design,
        outcome: Floats,
        weights: Floats,
        solution: Solution,
        logit: bool,
        clusters: NDArray[np.intp],
    ) -> None:
        mean, slope = mean_and_slope(design @ solution.coefficients, logit)
        self._root = np.linalg.cholesky(solution.information.within)
        scaled = np.linalg.solve(self._root, solution.information.without_fixed(design).T).T
        members = [(clusters == each) * weights * solution.used for each in np.unique(clusters)]
        self._scores = np.array([scaled.T @ (own * (outcome - mean)) for own in members])
        self._informations = np.array([scaled.T @ (scaled * (own * slope)[:, None]) for own in members])
        leverages, axes = np.linalg.eigh(self._informations)
        if leverages.max() > MOST_LEVERAGE:
            lonely = np.linalg.solve(self._root.T, axes[leverages[:, -1].argmax(), :, -1])
            raise OneCluster(int((np.abs(lonely) * np.ptp(design.dense, axis=0)).argmax()))
        self._stretches = axes * (1 - leverages.clip(0))[:, None] ** -0.5 @ axes.transpose(0, 2, 1)

    def _scaled(self, directions: Floats) -> Floats:
        return self._root.T @ directions[: len(self._root)]

    def shortfalls(self, directions: Floats) -> Floats:
        """Clusters x directions: what each cluster's total influence lacks."""
        own = self._scaled(directions)
        return np.einsum("gk,gkd->gd", self._scores, self._stretches @ own - own)

    def degrees_of_freedom(self, directions: Floats) -> Floats:
        stretched = self._stretches @ self._scaled(directions)
        pulled = self._informations @ stretched
        covariances = -np.einsum("gkd,hkd->dgh", pulled, pulled)
        covariances += np.einsum("gkd,gkd->dg", stretched, pulled)[:, None] * np.eye(len(pulled))
        return np.trace(covariances, axis1=1, axis2=2) ** 2 / (covariances**2).sum(axis=(1, 2))
