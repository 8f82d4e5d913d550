"""How far to trust the codebook, each machine, the neighbours and each view, for one variable.

All are judged by the marginal likelihood of the labels. A *hint* is a table of scores, texts x categories, that
is known before any label: the codebook's first, then two for each machine.
"""

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve
from scipy.special import expit, softmax

JUDGED_ON = 400  # labels
PRECISION = 2.0  # of the normal prior on the logarithm of a view's weight
STEPS = 2
NEIGHBOUR_WEIGHTS = np.array([0, 0.4, 0.8, 1.2])
# The factors of a machine that is of any use: on its answer, and on its imitation's.
MACHINE_MEAN = np.array([0.4, 0.4])
MACHINE_COVARIANCE = np.array([[0.04, 0.03], [0.03, 0.09]])
USEFUL = 0.5  # the chance, before any label, that a machine is of any use


def hint_factors(covariance: np.ndarray, wanted: np.ndarray, hints: np.ndarray) -> np.ndarray:
    """Generalised least squares. The codebook's factor has a Normal(1, 1) prior and is never negative."""
    tables = np.concatenate([wanted[None], hints])
    solved = (
        cho_solve(cho_factor(covariance), np.hstack(list(tables)))
        if len(wanted)
        else tables[0].repeat(len(tables), 1)
    )
    products = np.einsum("ank,nbk->ab", tables, solved.reshape(len(wanted), len(tables), wanted.shape[1]))
    freedom = len(wanted) * max(wanted.shape[1] - 1, 1)

    def posterior(used: list[int], mean: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, float]:
        """The factors of these hints, and the log likelihood of the labels under this prior."""
        among, toward, factors = products[1:, 1:][np.ix_(used, used)], products[0, 1:][used], mean
        for _ in range(3):
            variance = (products[0, 0] - 2 * factors @ toward + factors @ among @ factors + 0.1) / (
                freedom + 1
            )
            spread = np.eye(len(used)) + prior @ among / variance
            pull = np.linalg.solve(spread.T, (toward - among @ mean) / variance)
            factors = mean + prior @ pull
        return factors, -(freedom * np.log(variance) + pull @ prior @ pull + np.linalg.slogdet(spread)[1]) / 2

    # A machine that guesses must end at 0, so each prior shrinks by the chance that its machine is of use.
    one, machines = np.ones(1), range(1, len(hints), 2)
    without = posterior([0], one, np.eye(1))[1]
    with_each = [
        posterior([0, at, at + 1], np.r_[1, MACHINE_MEAN], block_diag(1, MACHINE_COVARIANCE))[1]
        for at in machines
    ]
    useful = expit(np.array(with_each) - without + np.log(USEFUL / (1 - USEFUL)))
    mean = np.r_[1, np.outer(useful, MACHINE_MEAN).ravel() / max(useful.sum(), 1) ** 0.7]
    prior = block_diag(1, *(chance**2 * MACHINE_COVARIANCE for chance in useful))
    factors = posterior(list(range(len(hints))), mean, prior)[0]
    return np.r_[max(factors[0], 0), factors[1:]]


def neighbour_weight(
    kernel: np.ndarray, rest: np.ndarray, wanted: np.ndarray, hints: np.ndarray, nearby: np.ndarray
) -> float:
    """The posterior mean. `kernel` covers the texts and then their neighbourhoods, whose codebook hint is `nearby`."""
    size, logs = len(wanted), []
    for weight in NEIGHBOUR_WEIGHTS if size else ():
        own, theirs = mixture(weight)
        half = own * kernel[:size] + theirs * kernel[size:]
        covariance = own * half[:, :size] + theirs * half[:, size:] + rest
        mixed = np.concatenate([[own * hints[0] + theirs * nearby], hints[1:]])
        residual = wanted - np.tensordot(hint_factors(covariance, wanted, mixed), mixed, 1)
        root = cho_factor(covariance)
        misfit = size * np.log((residual * cho_solve(root, residual)).sum() + 0.1) / 2
        logs.append(-_outputs(wanted) * (misfit + np.log(np.diag(root[0])).sum()))
    return float(softmax(logs) @ NEIGHBOUR_WEIGHTS) if logs else float(NEIGHBOUR_WEIGHTS[1])


def mixture(weight: float) -> tuple[float, float]:
    """The factors on a text and on the mean of its neighbours that keep the sum about as long as one text."""
    own = (1 + weight**2 / 2) ** -0.5
    return float(own), float(own * weight)


def view_weights(kernels: np.ndarray, rest: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """A few Newton steps from weights of 1."""
    logs, outputs = np.zeros(len(kernels)), _outputs(wanted)
    for _ in range(STEPS if wanted.any() else 0):
        inverse = np.linalg.inv(np.tensordot(np.exp(logs), kernels, 1) + rest)
        dual = inverse @ wanted
        fit = np.exp(logs) * ((kernels @ dual) * dual).sum(axis=(1, 2)) * len(wanted) / (dual * wanted).sum()
        freedom = np.exp(logs) * np.tensordot(kernels, inverse, 2)
        slope = outputs * (fit - freedom) / 2 - PRECISION * logs
        logs += np.clip(slope / (PRECISION + outputs * freedom**2 / len(wanted)), -1, 1)
    return np.exp(logs).astype(np.float32)


def _outputs(wanted: np.ndarray) -> float:
    """The categories' scores are far from independent, so each further one counts for less."""
    return float(max(wanted.shape[1] - 1, 1) ** 0.5)
