"""Unpenalised and ridge fits, against high-precision arithmetic."""

from decimal import Decimal, localcontext
from itertools import combinations_with_replacement

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab import PolynomialRegression, sweep
from genlab.data import CURVES, generate, load

precise = np.vectorize(Decimal, otypes=[object])


def solved(gram, right):
    """Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix."""
    both = np.column_stack([gram, right])
    for i in range(len(both)):
        row = both[i, i:] / both[i, i]
        both[:, i:] -= np.outer(both[:, i], row)
        both[i, i:] = row
    return both[:, -1]


def exact_curve(x, y, degree, at):
    """Least squares by the three-term recurrence of the rows' orthogonal polynomials."""
    with localcontext(prec=250):
        n, points, y = len(x), precise(np.concatenate([x, at])), precise(y)
        before, now, total, last = 0, points * 0 + 1, 0, 1
        for _ in range(degree + 1):
            norm = now[:n] @ now[:n]
            total = now * (now[:n] @ y / norm) + total
            centre = (points * now)[:n] @ now[:n] / norm
            before, now, last = now, (points - centre) * now - before * (norm / last), norm
        return total[n:].astype(float)


def exact_ridge(X, y, degree, at, alpha=0, standardize=False):
    """Predictions and coefficients from the normal equations in 200 digits."""
    with localcontext(prec=200):
        rows, n = precise(np.vstack([X, at])), len(X)
        picks = [
            list(pick)
            for d in range(1, degree + 1)
            for pick in combinations_with_replacement(range(X.shape[1]), d)
        ]
        Z = np.column_stack([rows[:, pick].prod(axis=1) for pick in picks])
        Z, y = Z - Z[:n].sum(axis=0) / n, precise(y)
        scale = np.sqrt((Z[:n] ** 2).sum(axis=0) / n) if standardize else 1
        Z, mean = Z / scale, y.sum() / n
        A, wide = Z[:n], Z.shape[1] > n
        gram = A @ A.T if wide else A.T @ A
        right = y - mean if wide else A.T @ (y - mean)
        w = solved(gram + Decimal(alpha) * np.eye(len(gram), dtype=object), right)
        w = A.T @ w if wide else w
        return (Z[n:] @ w + mean).astype(float), (w / scale).astype(float)


@pytest.mark.parametrize(("name", "rows", "degree"), [
    ("line", 75, 30), ("parabola", 75, 74), ("sine", 120, 100), ("mpg", 392, 60),
])  # fmt: skip
def test_high_degrees(name, rows, degree):
    data = load(name).select("horsepower") if name == "mpg" else generate(name, rows=rows)
    x = data.X[:, 0]
    at = np.concatenate([x[:30], np.linspace(x.min() - 0.1, x.max() + 0.1, 30)])
    found = PolynomialRegression(degree).fit(data.X, data.y).predict(at[:, None])
    np.testing.assert_allclose(found, exact_curve(x, data.y, degree, at), rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("name", [*CURVES, "mpg"])
def test_training_error_never_rises_with_degree(name):
    data = load(name).select("horsepower") if name == "mpg" else generate(name, outliers=0.05)
    fits = (PolynomialRegression(degree).solve(data.X, data.y) for degree in range(101))
    errors = np.array([np.mean((fit.predict(data.X) - data.y) ** 2) for fit in fits])
    top = PolynomialRegression(100).fit(data.X, data.y)
    assert errors[-1] == np.mean((top.predict(data.X) - data.y) ** 2)
    assert np.diff(errors).max() <= 1e-12 * errors[0]
    # By degree 100 the curve passes through the mean at each distinct x.
    _, place, count = np.unique(data.X[:, 0], return_inverse=True, return_counts=True)
    means = np.bincount(place, data.y) / count
    assert errors[-1] == pytest.approx(np.mean((means[place] - data.y) ** 2), abs=1e-12)


def test_too_few_distinct_x_give_the_lowest_degree_curve_through_the_means():
    model = PolynomialRegression(9).fit([[0], [0], [1], [2], [2]], [0, 2, 2, 4, 6])
    np.testing.assert_allclose([model.intercept_, *model.coef_], [1, 0, 1] + [0] * 7, atol=1e-13)


def test_a_noiseless_curve_is_recovered_at_any_degree():
    data, at = generate("cubic", noise=0), np.linspace(-3, 3, 50)
    found = PolynomialRegression(80).fit(data.X, data.y).predict(at[:, None])
    np.testing.assert_allclose(found, CURVES["cubic"].truth(at), atol=1e-11)


@pytest.mark.parametrize("penalty", [None, "l2"])
def test_overflow_at_high_degrees_leaves_low_degrees_alone(penalty):
    data = generate("line", rows=150)
    X, model = np.vstack([data.X[1:], [1e6]]), PolynomialRegression(penalty=penalty)
    both, alone = (sweep(model, X, data.y, {"degree": degrees}) for degrees in ([1, 100], [1]))
    assert both.validation.tolist() == pytest.approx([alone.validation[0], np.inf])
    assert both.best == both.simplest == {"degree": 1}


@pytest.mark.parametrize(("offsets", "degree"), [
    ([4e9], 5), ([4e9, -2e7], 2), ([4e9, 0, 1e5], 3), ([2000, 50], 6),
])  # fmt: skip
def test_columns_far_from_zero(offsets, degree):
    rng = np.random.default_rng(0)
    near = rng.normal(size=(70, len(offsets)))
    X, y = near + offsets, near[:, 0] * near[:, -1] + rng.normal(size=70) / 10
    model = PolynomialRegression(degree).fit(X[:60], y[:60])
    predicted, coefficients = exact_ridge(X[:60], y[:60], degree, X[60:])
    np.testing.assert_allclose(model.predict(X[60:]), predicted, rtol=1e-8)
    np.testing.assert_allclose(model.coef_, coefficients, rtol=1e-7)


def test_ridge_on_powers_of_a_column_near_4e9():
    x = np.random.default_rng(0).normal(size=(40, 1))
    X, y = x + 4e9, x[:, 0] + x[:, 0] ** 2
    found = PolynomialRegression(3, penalty="l2").fit(X, y).predict(X)
    np.testing.assert_allclose(found, exact_ridge(X, y, 3, X, 1, standardize=True)[0], atol=1e-5)


def test_leave_one_out_at_high_degree_with_repeated_x():
    data = generate("sine", rows=36, seed=3)
    x, y, degree = np.append(data.X[:30], data.X[:2].repeat(3)), data.y, 22
    exact = [
        exact_curve(np.delete(x, i), np.delete(y, i), degree, x[[i]])[0] for i in range(len(x))
    ]
    result = sweep(
        PolynomialRegression(), x[:, None], y, {"degree": [degree]}, cv="loo", scoring="mae"
    )
    np.testing.assert_allclose(result.fold_scores[0], np.abs(exact - y), rtol=1e-9)


def test_a_far_column_beside_dependent_terms():
    rng = np.random.default_rng(0)
    x, flag = rng.integers(-50, 50, 80) / 8, rng.integers(0, 2, 80)
    X, y = np.column_stack([x + 4e9, flag, np.full(80, 14.62)]), x**3 - flag * x**2
    found = PolynomialRegression(3).fit(X[:60], y[:60]).predict(X[60:])
    np.testing.assert_allclose(found, y[60:], atol=1e-8)


@pytest.mark.parametrize(("rows", "degree"), [(6, 1), (30, 2), (400, 2), (100, 3)])
def test_several_columns_take_the_minimum_norm_on_standardised_terms(rows, degree):
    data = load("diabetes")  # sex has two values, so its square adds nothing
    terms = PolynomialFeatures(degree, include_bias=False).fit_transform(data.X)
    Z, y = StandardScaler().fit(terms[:rows]).transform(terms), data.y[:rows]
    weights = np.linalg.pinv(Z[:rows], rcond=1e-11) @ (y - y.mean())
    model = PolynomialRegression(degree).fit(data.X[:rows], y)
    np.testing.assert_allclose(model.standardized_coef_, weights, atol=1e-7 * abs(weights).max())
    np.testing.assert_allclose(model.predict(data.X), Z @ weights + y.mean(), atol=1e-5)
    np.testing.assert_allclose(
        model.predict(data.X), terms @ model.coef_ + model.intercept_, atol=1e-5
    )


@pytest.mark.parametrize("alpha", [1e-6, 1, 1e6])
@pytest.mark.parametrize(("rows", "degree"), [(60, 20), (12, 100)])
def test_ridge_on_high_powers(alpha, rows, degree):
    data = generate("sine", rows=rows)
    model = PolynomialRegression(degree, penalty="l2", alpha=alpha).fit(data.X, data.y)
    predicted, _ = exact_ridge(data.X, data.y, degree, data.X * 0.99, alpha, standardize=True)
    np.testing.assert_allclose(model.predict(data.X * 0.99), predicted, rtol=1e-8)


@pytest.mark.parametrize("decades", [3, 9, 30])
@pytest.mark.parametrize("shape", [(30, 6), (8, 14), (8, 520)])
def test_ridge_on_columns_of_very_different_scales(decades, shape):
    rng, (rows, columns) = np.random.default_rng(1), shape
    X = rng.normal(size=(rows + 4, columns))
    y = X[:rows, :4].sum(axis=1) + rng.normal(size=rows)
    X[:, 1:4] *= 10.0 ** (decades * np.array([0.5, -0.2, 1]))
    alphas = [1e-6, 1.0, 1e6]
    model = PolynomialRegression(penalty="l2", standardize=False)
    fits = model.solve(X[:rows], y, alpha=alphas)
    assert fits.converged.all()
    for alpha, found in zip(alphas, fits.predict(X[rows:]), strict=True):
        predicted, _ = exact_ridge(X[:rows], y, 1, X[rows:], alpha)
        np.testing.assert_allclose(found, predicted, rtol=1e-8)


def test_ridge_on_unscaled_powers_is_right_or_says_otherwise():
    cars = load("mpg").select("horsepower").take(np.arange(0, 392, 4))
    model = PolynomialRegression(10, penalty="l2", standardize=False).fit(cars.X, cars.y)
    predicted, _ = exact_ridge(cars.X, cars.y, 10, cars.X, 1)
    np.testing.assert_allclose(model.predict(cars.X), predicted, rtol=1e-7)
    with pytest.warns(ConvergenceWarning, match="standardised columns"):
        assert not model.set_params(degree=30).fit(cars.X, cars.y).converged_


@pytest.mark.parametrize("offset", [1e2, 1e4, 1e6])
def test_the_minimum_norm_never_costs_accuracy(offset):
    rng = np.random.default_rng(0)
    x, code = rng.integers(-50, 50, 80) / 16, rng.integers(1, 3, 80)
    X, y = np.column_stack([x + offset, code]), x**4 - code * x**3
    found = PolynomialRegression(4).fit(X[:60], y[:60]).predict(X[60:])
    np.testing.assert_allclose(found, y[60:], atol=1e-6)
