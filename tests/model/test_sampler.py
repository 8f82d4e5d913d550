import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from learner.classifiers.convergence import r_hat
from learner.classifiers.gibbs import INTERCEPT_SD, sample
from learner.classifiers.polya_gamma import polya_gamma
from learner.classifiers.shrinkage import SLAB


@pytest.mark.parametrize("c", [0, -1, 3, 3.3, 12, 2000])
def test_polya_gamma_draws_have_the_known_laplace_transform(c):
    """E exp(-tω) = cosh(c/2) / cosh(√(c²/4 + t/2)), from the upper tail to the lower."""
    draws = polya_gamma(np.full(200_000, c), np.random.default_rng(0))
    t = np.array([0.1, 1, 3, 10]) / draws.mean()
    seen, root = np.exp(-t * draws[:, None]), np.sqrt(c**2 / 4 + t / 2)
    known = np.exp(np.logaddexp(c / 2, -c / 2) - np.logaddexp(root, -root))
    assert (np.abs(seen.mean(axis=0) - known) < 3.5 * seen.std(axis=0) / np.sqrt(len(draws))).all()


def reference(x, y, prior, rng, size=1_500_000):
    """The posterior by importance sampling from the prior, which shares no step with the Gibbs sampler."""
    tau = np.abs(rng.standard_normal((size, 1)))
    if prior == "lasso":
        slopes = rng.laplace(size=(size, x.shape[1])) * tau
    else:
        variance = (tau * rng.standard_cauchy((size, x.shape[1]))) ** 2
        slopes = rng.standard_normal(variance.shape) * np.sqrt(SLAB**2 * variance / (SLAB**2 + variance))
    intercept = rng.normal(0, INTERCEPT_SD, (size, 1))
    patterns, row = np.unique(x, axis=0, return_inverse=True)
    logits = intercept + slopes @ patterns.T
    log_likelihood = logits @ np.bincount(row, y) - np.logaddexp(0, logits) @ np.bincount(row)
    weights = np.exp(log_likelihood - log_likelihood.max())
    return np.hstack([intercept, slopes, tau])[rng.choice(size, 20_000, p=weights / weights.sum())]


@pytest.mark.parametrize("prior", ["horseshoe", "lasso"])
def test_posterior_agrees_with_importance_sampling(prior):
    rng = np.random.default_rng(0)
    x = (rng.random((40, 3)) < 0.4).astype(float)
    y = rng.random(40) < expit(x @ [3, 0, -1] - 1)
    found = sample(sparse.csr_matrix(x), np.tile(y, (60, 1)), prior, warmup=100, draws=500, thin=1, seed=0)
    ours = np.c_[found.coefficients.reshape(-1, 4), found.tau.ravel()]
    theirs = reference(x, y, prior, rng)
    spread = theirs.std(axis=0)
    assert (np.abs(ours.mean(axis=0) - theirs.mean(axis=0)) < 0.06 * spread).all()
    assert ours.std(axis=0) == pytest.approx(spread, rel=0.06)
    limits = [np.quantile(draws, [0.025, 0.975], axis=0) for draws in (ours, theirs)]
    assert (np.abs(limits[0] - limits[1]) < 0.2 * spread).all()


@pytest.mark.parametrize(("prior", "noise"), [("horseshoe", 0.06), ("lasso", 0.25)])
def test_recovers_sparse_coefficients(prior, noise):
    rng = np.random.default_rng(1)
    x = sparse.csr_matrix((rng.random((1200, 100)) < 0.08).astype(float))
    truth = np.r_[2.5, -2.5, 2, -2, 3, np.zeros(95)]
    y = rng.random(1200) < expit(x @ truth - 0.5)
    found = sample(x, np.tile(y, (3, 1)), prior, warmup=100, draws=400, thin=1, seed=0)
    draws = found.coefficients[:, :, 1:]
    mean, (low, high) = draws.mean(axis=(0, 1)), np.quantile(draws, [0.025, 0.975], axis=(0, 1))
    assert set(np.argsort(-np.abs(mean))[:5]) == set(range(5))
    assert mean[:5] == pytest.approx(truth[:5], abs=0.8)
    assert np.sqrt(np.mean(mean[5:] ** 2)) < noise
    assert (low[:5] * high[:5] > 0).all() and (low[5:] * high[5:] > 0).sum() <= 3
    assert r_hat(draws).max() < 1.1


def test_r_hat_notices_chains_that_differ_in_place_spread_or_time():
    draws = np.random.default_rng(0).standard_normal((4, 500, 4))
    draws[0, :, 1] += 2
    draws[0, :, 2] *= 5
    draws[:, :, 3] += np.linspace(0, 4, 500)
    same, *different = r_hat(draws)
    assert same < 1.01 and min(different) > 1.1
