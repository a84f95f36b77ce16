"""A tall table's triangle, against the cross-products of its rows in extended precision."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from genlab import PolynomialRegression
from genlab.models.linear import summary
from genlab.models.linear.reduction import summaries


def one_hot_table(seed, gap=0.0):
    """Two full sets of categories, and a third column that is `gap` away from a mix of two."""
    rng = np.random.default_rng(seed)
    numbers = rng.normal(size=(3000, 3))
    numbers[:, 2] = numbers[:, 0] - 2 * numbers[:, 1] + gap * numbers[:, 2]
    hot = [rng.multinomial(1, rng.dirichlet(np.ones(count)), 3000) for count in (3, 40)]
    X = np.hstack([hot[0], numbers, hot[1]])
    return X, X @ rng.normal(size=X.shape[1]) + rng.normal(size=3000)


@pytest.mark.parametrize("seed", range(3))
def test_exactly_dependent_columns_need_no_qr_and_get_the_least_norm(seed):
    X, y = one_hot_table(seed)
    X = X[:, X.std(axis=0) > 0]
    (whole,) = summaries(X, y, [np.arange(3000)], 1)
    assert np.count_nonzero(whole.R.diagonal() == 0) == 3  # QR would leave rounding errors there
    expected = np.linalg.lstsq((X - X.mean(axis=0)) / X.std(axis=0), y - y.mean(), rcond=1e-10)[0]
    assert_allclose(PolynomialRegression().fit(X, y).standardized_coef_, expected, atol=1e-9)


@pytest.mark.parametrize("gap", [1e-4, 1e-8, 1e-11])
def test_a_nearly_dependent_column_keeps_what_is_its_own(gap):
    X, y = one_hot_table(0, gap)
    joined = summary.Summary.joined(summaries(X, y, np.array_split(np.arange(3000), 2), 1))
    mix = np.zeros(X.shape[1])
    mix[3:6] = 1, -2, -1
    expected = (X.astype(np.longdouble) @ mix).std() * np.sqrt(3000)
    assert_allclose(np.linalg.norm(joined.R[1:, 1:-1] @ mix), float(expected), rtol=1e-3)
