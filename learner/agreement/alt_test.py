"""The alternative annotator test (Calderon, Reichart and Dror 2025): can a machine stand in for a coder?

Each person in turn is left out, and both they and the machine are scored on each item against the remaining people.
With F = 1 where the machine scores at least as high, and H = 1 where the person does, a one-sided t-test asks whether
mean(H − F) < ε. The tests are corrected over people by Benjamini-Yekutieli.
"""

import numpy as np
import pandas as pd
from scipy.special import stdtr

from learner.agreement.distances import Level, between_values
from learner.agreement.ratings import Ratings

FEWEST_ITEMS = 30
FALSE_DISCOVERY_RATE = 0.05
PASS = 0.5  # the winning rate at which a machine passes


def alt_test(people: Ratings, machine: Ratings, level: Level, epsilon: float) -> pd.DataFrame:
    """A row for each person with enough items: coder, items, advantage (the mean of F), p and won (by the machine).

    The winning rate is the mean of `won`, and the advantage probability that of `advantage`. Under unequal sampling
    weights the means are weighted, and the test has Kish's effective size.
    """
    answer = np.full(len(people.items), -1)
    answer[machine.item] = machine.value
    people = people.where((people.per_item()[people.item] > 1) & (answer[people.item] >= 0))
    counts = people.counts().tocoo()
    given = pd.DataFrame({"item": counts.row, "other": counts.col, "times": counts.data})
    pairs = pd.DataFrame({"item": people.item, "coding": np.arange(len(people))}).merge(given)
    coding, other = pairs["coding"].to_numpy(), pairs["other"].to_numpy()
    times = pairs["times"].to_numpy() - (other == people.value[coding])
    # Summed distances order two answers as the share of agreement, or the root mean squared difference, does.
    human, model = (
        np.bincount(coding, times * between_values(people, level, values[coding], other), len(people))
        for values in (people.value, answer[people.item])
    )
    tied = np.isclose(human, model, rtol=1e-9, atol=0)
    machine_wins = tied | (model < human)
    gaps = (tied | (human < model)).astype(float) - machine_wins
    rows = []
    for coder in np.flatnonzero(np.bincount(people.coder) >= FEWEST_ITEMS):
        own = people.coder == coder
        weight = people.weight[people.item[own]]
        advantage = np.average(machine_wins[own], weights=weight)
        rows.append((people.coders[coder], own.sum(), advantage, _p_value(gaps[own], weight, epsilon)))
    table = pd.DataFrame(rows, columns=["coder", "items", "advantage", "p"])
    return table.assign(won=_rejected(table["p"].to_numpy(dtype=float)))


def _p_value(gaps: np.ndarray, weight: np.ndarray, epsilon: float) -> float:
    mean, size = np.average(gaps, weights=weight), weight.sum() ** 2 / (weight**2).sum()
    variance = ((weight * (gaps - mean)) ** 2).sum() / weight.sum() ** 2 * len(gaps) / (len(gaps) - 1)
    if variance < 1e-18:
        return float(mean >= epsilon)
    return float(stdtr(max(size - 1, 1), (mean - epsilon) / np.sqrt(variance)))


def _rejected(p: np.ndarray) -> np.ndarray:
    from scipy.stats import false_discovery_control

    return (
        false_discovery_control(p, method="by") <= FALSE_DISCOVERY_RATE if len(p) else np.zeros(0, dtype=bool)
    )
