"""Lasso and elastic net, against optimality conditions that are worked out here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import hadamard
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNet
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab import PolynomialRegression
from genlab.data import CURVES, generate, load
from genlab.evaluation.splits import holdout
from genlab.models.linear import elastic_net_dual, lasso
from genlab.models.linear.active_set import solve_path

ALPHAS = np.logspace(-6, 6, 13)


def violations(X, y, degree, w, alphas, ratio, standardize=True):
    """Each fit's worst, in extended precision, and the least L1 strength that keeps no weight."""
    powers = PolynomialFeatures(degree).fit(X).powers_[1:]
    scaled = X.astype(np.longdouble) / (abs(X).max(axis=0) if standardize else 1)
    ladder = np.cumprod([np.ones_like(scaled), *[scaled] * degree], axis=0)
    Z = ladder[powers, :, np.arange(X.shape[1])].prod(axis=1).T
    Z = (Z - Z.mean(axis=0)) / (Z.std(axis=0) if standardize else 1)
    assert not w[:, len(powers) :].any()
    w, centred = w[:, : len(powers)], y - y.astype(np.longdouble).mean()
    l1, l2 = alphas[:, None] * ratio, alphas[:, None] * (1 - ratio)
    neg_gradient = (centred - w @ Z.T) @ Z / len(y) - l2 * w
    excess = np.where(w == 0, abs(neg_gradient) - l1, abs(neg_gradient - l1 * np.sign(w)))
    return excess.max(axis=1, initial=0), abs(centred @ Z).max(initial=0) / len(y)


def assert_optimal(X, y, degrees, alphas, ratio, standardize=True):
    """Check every fit, and that it is all zeros only where it should be. Returns the weights."""
    model = PolynomialRegression(penalty="elasticnet", l1_ratio=ratio, standardize=standardize)
    fits = model.solve(X, y, degree=degrees, alpha=alphas.tolist())
    assert fits.converged.all()
    weights = fits.standardized() if standardize else fits.unscaled()[0]
    weights = weights.reshape(len(degrees), len(alphas), -1)
    for degree, w in zip(degrees, weights, strict=True):
        worst, strongest = violations(X, y, degree, w, alphas, ratio, standardize)
        assert (worst <= 1e-4 * alphas * ratio).all()
        assert (w.any(axis=1) == (alphas * ratio < strongest)).all()
    return weights


@pytest.mark.parametrize("ratio", [0.01, 0.5, 0.99, 1])
@pytest.mark.parametrize(
    ("name", "rows"), [("line", 4), ("step", 20), ("sine", 75), ("cubic", 500)]
)
def test_the_corners_of_the_sliders(name, rows, ratio):
    data = generate(name, rows=rows)
    weights = assert_optimal(data.X, data.y, [0, 1, 2, 7, 20, 50, 100], ALPHAS, ratio)
    assert weights[1:, 0].any(axis=1).all()
    assert not weights[:, -1].any()


@given(
    name=st.sampled_from(list(CURVES)),
    rows=st.integers(4, 500),
    noise=st.sampled_from([0, 0.1, 1, 3]),
    seed=st.integers(0, 999),
    degree=st.integers(0, 100),
    exponent=st.floats(-6, 6),
    ratio=st.sampled_from([0.01, 0.3, 0.9, 1]),
    scale=st.sampled_from([1e-100, 1e-9, 1, 1e9, 1e100]),
)
def test_any_single_fit_with_y_at_any_scale(
    name, rows, noise, seed, degree, exponent, ratio, scale
):
    data = generate(name, rows=rows, noise=noise, outliers=0.05, seed=seed)
    # Scaling y scales the L1 strength with it, and leaves the L2 strength as it is.
    l1, l2 = 10**exponent * ratio * scale, 10**exponent * (1 - ratio)
    if l2 < 1e-12 * l1:
        l2 = 0
    assert_optimal(data.X, data.y * scale, [degree], np.array([l1 + l2]), l1 / (l1 + l2))


@pytest.mark.parametrize("ratio", [0.05, 1])
@pytest.mark.parametrize("name", ["diabetes", "mpg", "horsepower"])
def test_real_tables(name, ratio):
    data = load("mpg").select(name) if name == "horsepower" else load(name)
    degrees = [2, 30, 100] if name == "horsepower" else [1, 2, 3]
    assert_optimal(data.X, data.y, degrees[:2], ALPHAS[:1], ratio)
    alphas = ALPHAS[1:] if name == "diabetes" else ALPHAS  # the next test has that corner
    weights = assert_optimal(data.X, data.y, degrees, alphas, ratio)
    assert np.count_nonzero(weights[-1, 0]) > 10


@pytest.mark.parametrize("ratio", [0.01, 0.05, 1])
def test_huge_weights_are_optimal_to_their_own_rounding(ratio):
    """Here that is about 1e-4 of the L1 strength, on one side or the other by the processor."""
    data, alphas = load("diabetes"), ALPHAS[:1]
    model = PolynomialRegression(3, penalty="elasticnet", l1_ratio=ratio)
    w = model.solve(data.X, data.y, alpha=alphas.tolist()).standardized()
    worst, _ = violations(data.X, data.y, 3, w, alphas, ratio)
    assert worst[0] <= 10 * np.finfo(float).eps * np.linalg.norm(w) < 0.01 * alphas[0] * ratio


@pytest.mark.parametrize("name", ["diabetes", "mpg"])
def test_real_tables_unscaled(name):
    data = load(name)
    assert assert_optimal(data.X, data.y, [1], ALPHAS, 1, standardize=False)[0, 0].all()


@pytest.mark.parametrize("ratio", [0.5, 1])
def test_wide_table_with_repeated_columns(ratio):
    rng = np.random.default_rng(0)
    X = np.tile(rng.normal(size=(25, 100)), 2)
    assert_optimal(X, X[:, 0] - X[:, 1] + rng.normal(size=25), [1], ALPHAS, ratio)


@pytest.mark.parametrize(("seed", "rows", "ratio"), [(0, 12, 0.001), (1, 40, 0.003), (2, 25, 1e-5)])
def test_an_elastic_net_that_keeps_far_more_weights_than_rows(seed, rows, ratio):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, 24)) + rng.normal(size=(rows, 1))
    y = X[:, 0] * X[:, 1] + rng.normal(size=rows)
    for alphas in (np.logspace(3, -3, 9), np.array([0.01])):
        weights = assert_optimal(X, y, [0, 1, 2], alphas, ratio)
        assert np.count_nonzero(weights[2, -1]) > 150


def test_weights_that_the_dual_gets_wrong_are_solved_again(monkeypatch):
    monkeypatch.setattr(elastic_net_dual, "MAX_STEPS", 1)
    X, alphas = np.random.default_rng(0).normal(size=(10, 300)), np.array([1.0, 0.1])
    weights = assert_optimal(X, X[:, 0], [1], alphas, 0.001)
    assert np.count_nonzero(weights[0, 0]) > lasso.MAX_ACTIVE
    problem = X[:, 0], 0.01 * alphas, 9.99 * alphas
    cut_short = np.array([list(elastic_net_dual.path(X.T, *problem, np.zeros(300)))])
    assert lasso.worst_violation(X, problem[0], np.array([300]), *problem[1:], cut_short).min() > 1


@pytest.mark.parametrize("ratio", [0, 0.4, 1])
@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("repeats", [1, 300], ids=["short", "tall"])
def test_closed_form_on_orthogonal_columns_a_billion_apart_beside_a_constant(
    ratio, standardize, repeats
):
    """Each weight is then its own soft-thresholded slope, shrunk by the L2 part."""
    signs, scales = np.tile(hadamard(8)[:, 1:], (repeats, 1)), np.array([1e-4, 1, 1e5, 1])
    slopes, alpha = np.array([3, -2, 1.5, 0.1]), 0.5
    X = np.column_stack([(signs[:, :4] + 2) * scales, np.full(len(signs), 14.62)])
    y = 7 + signs[:, :4] @ slopes + signs[:, 6]
    model = PolynomialRegression(
        penalty="elasticnet", alpha=alpha, l1_ratio=ratio, standardize=standardize
    ).fit(X, y)
    seen = np.ones(4) if standardize else scales
    kept = np.sign(slopes) * np.maximum(abs(slopes) * seen - alpha * ratio, 0)
    expected = kept / (seen**2 + alpha * (1 - ratio)) * seen / scales
    np.testing.assert_allclose(model.coef_, [*expected, 0], rtol=1e-9)
    np.testing.assert_allclose(model.intercept_, 7 - 2 * scales @ expected, rtol=1e-9)


def test_eight_terms_where_coordinate_descent_stops_at_fifteen():
    train = generate("line").take(holdout(100, 0.25, 666)[0])
    model = PolynomialRegression(20, penalty="l1", alpha=1e-3).fit(train.X, train.y)
    assert np.count_nonzero(model.coef_) == 8


@pytest.mark.parametrize("ratio", [0.2, 1])
def test_alpha_means_what_it_means_in_scikit_learn(ratio):
    data = load("diabetes")
    ours = PolynomialRegression(penalty="elasticnet", l1_ratio=ratio).fit(data.X, data.y)
    Z = StandardScaler().fit_transform(data.X)
    theirs = ElasticNet(l1_ratio=ratio, tol=1e-14, max_iter=10**5).fit(Z, data.y)
    np.testing.assert_allclose(ours.standardized_coef_, theirs.coef_, atol=1e-8)
    np.testing.assert_allclose(ours.predict(data.X), theirs.predict(Z))


@pytest.mark.parametrize("alpha", [1e-6, 0.1, 1e6])
@pytest.mark.parametrize(("ratio", "penalty", "times"), [(0, "l2", 100), (1, "l1", 1)])
def test_the_ends_of_the_elastic_net_are_ridge_and_lasso(alpha, ratio, penalty, times):
    data = generate("sine")
    net = PolynomialRegression(30, penalty="elasticnet", alpha=alpha, l1_ratio=ratio)
    end = PolynomialRegression(30, penalty=penalty, alpha=times * alpha)
    np.testing.assert_allclose(net.fit(data.X, data.y).coef_, end.fit(data.X, data.y).coef_)


def test_a_fit_that_float64_cannot_verify_says_so():
    data = generate("sine")
    with pytest.warns(ConvergenceWarning, match="optimality conditions"):
        model = PolynomialRegression(20, penalty="l1", alpha=1e-6).fit(data.X, data.y * 1e15)
    assert not model.converged_


@pytest.mark.parametrize("start", [[0.0, 0, 0], [-4.0, -4, 4]])
def test_a_free_column_and_a_warm_start(start):
    b, factor, one = np.array([0.5, 3.0, -0.5]), np.array([0, 1, 1.0]), np.ones(1)
    found = np.zeros((1, 1, 3))
    solve_path(np.eye(3), b, factor, one, one, np.array([3]), np.array(start), found, 3)
    np.testing.assert_allclose(found[0, 0], [0.5, 1, 0])
