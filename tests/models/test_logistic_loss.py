"""The compiled log loss and its derivatives, against SciPy's functions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, log_expit

from genlab.models.logistic.hessian import sampled_hessian
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.loss_kernels import TILE, exponentiate


def test_the_exponential_agrees_with_numpy_to_the_last_bits():
    x = -np.r_[np.geomspace(1e-20, 708, 5000), np.linspace(0, 708, 5000)]
    exponentiate(found := x.copy())
    assert_allclose(found, np.exp(x), rtol=5e-16)
    exponentiate(ends := np.array([0, -709, -1e300, -np.inf, np.nan]))
    assert_array_equal(ends, [1, 0, 0, 0, np.nan])


@pytest.mark.parametrize("rows", [*range(1, 7), TILE - 1, TILE, TILE + 1, 3 * TILE + 6])
@pytest.mark.parametrize("order", ["C", "F"])
def test_every_row_counts_once(rows, order):
    rng = np.random.default_rng(rows)
    X, y, weights = rng.normal(size=(rows, 9)), rng.integers(0, 2, rows), rng.normal(size=(1, 10))
    weights[0, 2 : 2 + rows % 7] = 0  # the pass skips these columns for the logits alone
    design = np.column_stack([np.ones(rows), X])
    logits = design @ weights[0]
    found = LogLoss(np.asarray(X, order=order), y, 2).at(weights)
    assert_allclose(found.loss, -log_expit(logits * (2 * y - 1)).sum(), rtol=1e-12)
    assert_allclose(found.neg_gradient[0], (y - expit(logits)) @ design, atol=1e-12)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_hessian_is_the_gradients_derivative_and_a_sample_estimates_it(classes):
    rng = np.random.default_rng(classes)
    loss = LogLoss(rng.normal(size=(20_000, 3)), rng.integers(0, classes, 20_000), classes)
    weights = rng.normal(size=(loss.outputs, 4))
    positions, found = np.arange(1, weights.size), loss.at(weights)
    shifts = 1e-5 * np.eye(weights.size)[positions].reshape(-1, *weights.shape)
    diffs = [loss.at(weights - h).neg_gradient - loss.at(weights + h).neg_gradient for h in shifts]
    expected = np.reshape(diffs, (len(positions), -1))[:, positions] / 2e-5
    terms = loss.proba(found), found.variance, positions
    assert_allclose(loss.hessian(*terms, np.arange(20_000)), expected, atol=1e-4)
    assert_allclose(sampled_hessian(loss, *terms), expected, atol=0.1 * expected.max())
