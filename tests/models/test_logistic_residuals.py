import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, log_expit

from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.residuals import TILE, exponentiate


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
    design = np.column_stack([np.ones(rows), X])
    logits = design @ weights[0]
    point = LogLoss(np.asarray(X, order=order), y, 2).at(weights)
    assert_allclose(point.loss, -log_expit(logits * (2 * y - 1)).sum(), rtol=1e-12)
    assert_allclose(point.pull[0], (y - expit(logits)) @ design, atol=1e-12)
