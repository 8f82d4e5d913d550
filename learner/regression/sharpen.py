"""Better probabilities for a regression's coded columns, from the regression's own columns.

A classifier reads only the text. If a column tells more about the label than the text does, predictions
without it would leave the corrected coefficients less precise than the labels alone.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit, log_expit

from learner.estimates.drift import log_odds
from learner.estimates.evidence import Evidence
from learner.intervals import Floats
from learner.regression.data import OUTCOME, RegressionData
from learner.regression.design import Design, dummies, products
from learner.regression.glm import solve_ridge

FOLDS = 10
RIDGES = (300.0, 30.0, 3.0)
MOST_LABELS = 3000
LOOSE = 5.0  # A feature that is stretched by this much is shrunk less.


def sharpened(data: RegressionData, seed: int) -> RegressionData:
    """The same data with new probabilities, cross-fitted on the sample's labels.

    Each is a ridge logit that starts from the old probability.
    """
    if data.complete:
        return data
    known = [term for term in [(OUTCOME,), *data.terms] if term and not set(term) & set(data.coded)]
    odds = log_odds(data.table[:, data.coded])
    features = [np.full((len(odds), 1), LOOSE), _standard(np.c_[products(data.table, known), odds])]
    design = Design(np.hstack(features), dummies(data.levels))
    rows = np.random.default_rng(seed).permutation(data.answered)[:MOST_LABELS]
    found = [_cross_fitted(design, *each, rows) for each in zip(data.labels.T, odds.T, strict=True)]
    return replace(data, table=data.filled(np.column_stack(found)))


def from_machines(evidence: Evidence, answers: Floats, seed: int) -> Floats:
    """Cross-fitted probabilities where there is no classifier. `answers` is items x categories x machines."""
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(evidence.answered))[:MOST_LABELS]
    count, found = len(answers), []
    for labels, votes in zip(evidence.labels.T, answers.transpose(1, 0, 2), strict=True):
        design = Design(LOOSE * np.c_[np.ones(count), _standard(votes)], dummies(np.zeros((count, 0), int)))
        found.append(_cross_fitted(design, labels.astype(float), np.zeros(count), rows))
    p = np.column_stack(found)
    return p / p.sum(axis=1, keepdims=True) if evidence.exclusive else p


def _standard(columns: Floats) -> Floats:
    spread = columns.std(axis=0)
    varying = columns[:, spread > 1e-12]
    return (varying - varying.mean(axis=0)) / spread[spread > 1e-12]


def _cross_fitted(design: Design, labels: Floats, offset: Floats, rows: np.ndarray) -> Floats:
    """`rows` are scored by the fits that left them out, and other items by the mean of those fits."""
    fold, own, y, start = np.arange(len(rows)) % FOLDS, design[rows], labels[rows], offset[rows]
    trials = []
    for ridge in RIDGES:
        fits = np.column_stack(
            [solve_ridge(own[fold != f], y[fold != f], start[fold != f], ridge) for f in range(FOLDS)]
        )
        held_out = start + (own @ fits)[np.arange(len(rows)), fold]
        trials.append((log_expit((2 * y - 1) * held_out).sum(), held_out, fits.mean(axis=1)))
    _, held_out, mean_fit = max(trials, key=lambda trial: trial[0])
    linear = offset + design @ mean_fit
    linear[rows] = held_out
    return expit(linear)
