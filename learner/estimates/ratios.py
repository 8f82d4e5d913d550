"""Delegation ratios of laws (Anastasopoulos & Bertelli), for any category and any grouping.

Unlike corrected shares these rest on the model: their intervals hold only as far as its probabilities do.
"""

import numpy as np
import pandas as pd
from numpy.polynomial.hermite_e import hermegauss
from numpy.typing import NDArray
from scipy.special import betaincinv, expit

from learner.estimates.drift import drift, log_odds
from learner.estimates.evidence import Evidence
from learner.estimates.groups import Groups, divide
from learner.intervals import Floats, z_value


def ratios(evidence: Evidence, category: int, flagged: NDArray[np.bool_], laws: Groups) -> pd.DataFrame:
    """One row a law. `flagged` marks the provisions that the model classes as the category.

    provisions, coded, sampled: counts of all, labelled and randomly sampled labelled provisions.
    coded_ratio: the category's share of the labelled provisions; NaN without any.
    predicted_ratio: the share of provisions flagged.
    pdr: the flagged provisions' summed probability over all provisions, which is the expected share
        that is flagged rightly. pdr_low, pdr_high: 95% limits for that share.
    expected_ratio: labels where they exist and probabilities elsewhere, over all provisions.
        expected_low, expected_high: 95% limits for the ratio that coding the whole law would give.
    """
    p, y = evidence.probabilities[:, category], evidence.labels[:, category]
    coded, sampled = evidence.labelled, evidence.answered
    size, known = laws.sizes(), laws.sums(y)
    pdr, pdr_low, pdr_high = _count(p[flagged], laws[flagged], _spread(evidence, category, laws)) / size
    expected, expected_low, expected_high = expected_shares(evidence, category, laws)
    columns = {
        "provisions": size.astype(int),
        "coded": laws[coded].sizes().astype(int),
        "sampled": laws[sampled].sizes().astype(int),
        "coded_ratio": divide(known, laws[coded].sizes()),
        "predicted_ratio": laws.means(flagged),
        "pdr": pdr,
        "pdr_low": pdr_low,
        "pdr_high": pdr_high,
        "expected_ratio": expected,
        "expected_low": expected_low,
        "expected_high": expected_high,
    }
    return pd.DataFrame({name: column[:, 0] for name, column in columns.items()})


def expected_shares(evidence: Evidence, category: int, documents: Groups) -> Floats:
    """Each document's share from labels and probabilities, and its lower and upper 95% limit, stacked."""
    open = ~evidence.labelled
    rest = _count(
        evidence.probabilities[open, category], documents[open], _spread(evidence, category, documents)
    )
    return (documents.sums(evidence.labels[:, category]) + rest) / documents.sizes()


def _spread(evidence: Evidence, category: int, laws: Groups) -> float:
    """How far the log odds are off for a whole law at once."""
    p, y = evidence.probabilities[:, category], evidence.labels[:, category]
    coded, sampled = evidence.labelled, evidence.answered
    # Chosen items crowd round the decision boundary, so only random ones show an overall shift.
    overall, _ = drift(y[sampled], p[sampled], laws[sampled])
    _, between = drift(y[coded], p[coded], laws[coded])
    return float(np.sqrt(overall + between))


def correlation(first: Floats, second: Floats) -> tuple[float, float, float]:
    """Pearson's r with Fisher's limits; NaN with under four pairs or a constant side."""
    if len(first) < 4 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return np.nan, np.nan, np.nan
    r = float(np.corrcoef(first, second)[0, 1])
    centre, half = np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)), z_value() / np.sqrt(len(first) - 3)
    return r, float(np.tanh(centre - half)), float(np.tanh(centre + half))


def _count(p: Floats, laws: Groups, spread: float) -> Floats:
    """The expected number of positives in each law, and its lower and upper 95% limit, stacked.

    The count varies by chance and by a shift in log odds common to the law. Its limits are those of
    a beta distribution with the same mean and variance, cut into one step for each possible count.
    """
    nodes, mass = hermegauss(7)
    mass = mass[:, None] / mass.sum()
    shifted = expit(log_odds(p)[:, None] + spread * nodes)
    means = laws.sums(shifted)
    mean = means @ mass
    variance = (laws.sums(shifted * (1 - shifted)) + (means - mean) ** 2) @ mass
    steps = laws.sizes() + 1
    centre = (mean + 0.5) / steps
    concentration = centre * (1 - centre) * steps**2 / (variance + 1 / 12) - 1
    low, high = (
        np.minimum(
            np.floor(steps * betaincinv(centre * concentration, (1 - centre) * concentration, q)), steps - 1
        )
        for q in (0.025, 0.975)
    )
    expected = laws.sums(p)
    return np.stack([expected, np.minimum(low, expected), np.maximum(high, expected)])
