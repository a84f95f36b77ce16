"""Optimality and separation, judged from the fitted weights by code that shares nothing."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import brentq, linprog
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab.data import generate, load
from genlab.models.logistic.estimator import PolynomialLogistic

PENALTIES = ["l2", "l1", "elasticnet"]
SEEDS = st.integers(0, 2**31)


def worst_violation(model, X, y):
    """As a share of the L1 strength, or for L2 of the penalty's largest gradient."""
    terms = PolynomialFeatures(model.degree, include_bias=False).fit_transform(X)
    weights, intercept = model.coef_, model.intercept_
    if model.standardize:
        weights, intercept = model.standardized_coef_, model.fits_.offset[0]
        terms = StandardScaler().fit_transform(terms)
    design = np.column_stack([np.ones(len(X)), terms]).astype(np.longdouble)
    weights = np.column_stack([intercept, weights])
    logits = design @ weights.T
    if len(weights) == 1:
        logits = np.column_stack([np.zeros(len(X)), logits])
    errors = softmax(logits, axis=1) - (y[:, None] == model.classes_)
    held = np.r_[model.penalize_intercept, np.ones(terms.shape[1])]
    ratio = {"l2": 0, "l1": 1, "elasticnet": model.l1_ratio}[model.penalty]
    slope = model.C * errors.T[-len(weights) :] @ design + (1 - ratio) * held * weights
    l1 = ratio * held
    excess = np.where(weights == 0, np.abs(slope) - l1, np.abs(slope + l1 * np.sign(weights)))
    return excess.max() / (ratio or np.abs(held * weights).max())


def assert_optimal(X, y, **settings):
    model = PolynomialLogistic(**settings).fit(X, y)
    assert model.converged_
    assert not model.separable_
    assert worst_violation(model, X, y) <= 1e-4
    return model


def random_table(seed, rows, columns, classes, strength=1.0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    scores = strength * X[:, :3] @ rng.normal(size=(min(3, columns), classes))
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def separable_by_programme(X, y):
    """Albert and Anderson's linear programme, with a constraint for each row and wrong class."""
    design, unit = np.column_stack([np.ones(len(X)), X]), np.eye(y.max() + 1)
    leads = np.vstack([np.kron(unit[own] - unit, row) for row, own in zip(design, y, strict=True)])
    return -linprog(-leads.sum(axis=0), -leads, np.zeros(len(leads)), bounds=(-1, 1)).fun > 1e-6


def test_the_judge_rejects_the_optimum_of_another_C():
    data = generate("moons")
    for penalty in PENALTIES:
        model = assert_optimal(data.X, data.y, degree=3, penalty=penalty, C=1.0)
        assert worst_violation(model.set_params(C=1.01), data.X, data.y) > 1e-3


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("shape", ["moons", "circles", "xor"])
@pytest.mark.parametrize(("rows", "noise"), [(5, 1), (60, 1), (200, 0), (500, 1)])
def test_shapes_at_every_strength(penalty, shape, rows, noise):
    data = generate(shape, rows=rows, noise=noise)
    for degree, C in [(10, 1e-7), (10, 1), (8, 1e3), (10 if rows < 500 else 6, 1e6)]:
        assert_optimal(data.X, data.y, degree=degree, penalty=penalty, C=C)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("C", [1e-7, 1e-2, 1e2, 1e4])
@pytest.mark.parametrize("held", [False, True])
def test_unscaled_columns(penalty, C, held):
    data = load("cancer")
    assert_optimal(data.X, data.y, penalty=penalty, C=C, standardize=False, penalize_intercept=held)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_ten_classes(penalty):
    data = load("digits")
    model = assert_optimal(data.X[:600], data.y[:600], penalty=penalty, C=0.3)
    assert model.score(data.X[600:], data.y[600:]) > 0.8


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(
    ("rows", "columns", "classes"), [(100, 5000, 2), (30, 400, 3), (6000, 8, 2), (6000, 5, 4)]
)
def test_wide_and_tall_tables(penalty, rows, columns, classes):
    X, y = random_table(0, rows, columns, classes)
    assert assert_optimal(X, y, penalty=penalty, C=10).coef_.any()


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize(("rows", "columns", "classes"), [(5000, 60, 2), (2500, 30, 6)])
def test_estimated_hessians_with_rare_categories_and_a_rare_class(penalty, rows, columns, classes):
    X, y = random_table(1, rows, columns, classes)
    X[:, -10:] = np.eye(rows, 10) + np.eye(rows, 10, -10)
    y[300:][y[300:] == 1] = 0
    assert_optimal(X, y, penalty=penalty, C=30)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize(("rows", "columns", "classes"), [(1500, 320, 2), (1500, 30, 6)])
def test_a_path_that_keeps_its_estimated_hessian_is_optimal_throughout(
    penalty, rows, columns, classes
):
    X, y = random_table(3, rows, columns, classes)
    X[:, -1], Cs = X[:, 0], np.logspace(-3, 1, 9)
    model = PolynomialLogistic(penalty=penalty, C=Cs[0]).fit(X, y)
    fits = model.solve(X, y, C=Cs)
    assert fits.converged.all()
    assert fits.weights[-1].any()
    for C, weights, offset in zip(Cs, fits.standardized(), fits.offset, strict=True):
        model.standardized_coef_, model.fits_.offset[0] = weights, offset
        assert worst_violation(model.set_params(C=C), X, y) <= 1e-4


@pytest.mark.parametrize(("penalty", "ratio"), [("l2", 0), ("l1", 1), ("elasticnet", 0.5)])
def test_a_path_on_a_wide_table_equals_single_fits(penalty, ratio):
    X, y = random_table(2, 60, 3500, 2)
    Cs = np.logspace(-2, 0.5, 6)
    fits = PolynomialLogistic(penalty=penalty).solve(X, y, C=Cs)
    for i in (2, 5):
        single = assert_optimal(X, y, penalty=penalty, C=Cs[i])
        assert_allclose(fits.standardized()[i], single.standardized_coef_, atol=1e-4)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("scale", [1e-4, 1e5])
@pytest.mark.parametrize("ratio", [0, 0.5, 1])
def test_one_equation_gives_the_weight_beside_a_constant_and_a_column_a_billion_apart(
    ratio, scale, standardize
):
    """x = ±1 tells the class of 64 rows in 80, so w solves C·(64 - 80·expit(w)) = penalty'(w)."""
    x, idle = np.tile([1.0, -1], 40), np.tile([1.0, 1, -1, -1], 20)
    y = (x > 0) ^ (np.arange(80) < 16)
    X = np.column_stack([x * scale, idle * 10 / scale, np.full(80, 14.62)])
    seen, C = 1 if standardize else scale, 2.0
    model = PolynomialLogistic(penalty="elasticnet", C=C, l1_ratio=ratio, standardize=standardize)

    def slope(w):
        return C * (64 - 80 * expit(w)) - ratio / seen - (1 - ratio) * w / seen**2

    expected = brentq(slope, 0, 2, xtol=1e-20) if slope(0) > 0 else 0
    assert_allclose(model.fit(X, y).coef_[0, 0] * scale, expected, rtol=1e-5)
    assert model.coef_[0, 2] == 0
    assert_allclose(model.decision_function(X), expected * x, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_table_in_very_uneven_units(seed):
    X, y = random_table(seed, 100, 200, 3)
    assert_optimal(X * np.logspace(-3, 3, 200), y, C=1e6, standardize=False)


@pytest.mark.parametrize(("rows", "columns", "classes"), [(400, 150, 24), (1200, 1100, 3)])
def test_too_many_weights_for_a_hessian(rows, columns, classes):
    X, y = random_table(0, rows, columns, classes)
    model = assert_optimal(X, y, C=0.1)
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * model.coef_.size**2


@pytest.mark.parametrize("penalty", ["l2", None])
@pytest.mark.parametrize("seed", range(3))
def test_many_ill_conditioned_weights(penalty, seed):
    X, y = random_table(seed, 400, 2, 4)
    if penalty:
        assert_optimal(X, y, degree=9, C=1e6)
    else:
        assert PolynomialLogistic(8, penalty=None).fit(X, y).converged_


@given(
    SEEDS,
    st.integers(5, 60),
    st.integers(1, 30),
    st.integers(2, 5),
    st.sampled_from(PENALTIES),
    st.floats(-7, 6),
    st.booleans(),
    st.booleans(),
)
def test_any_table_with_a_duplicate_and_a_constant_column(
    seed, rows, columns, classes, penalty, exponent, standardize, held
):
    X, y = random_table(seed, rows, columns, classes)
    X = np.column_stack([X, X[:, 0], np.full(rows, 2.0)])
    settings = {"standardize": standardize, "penalize_intercept": held}
    model = assert_optimal(X, y, penalty=penalty, C=10**exponent, **settings)
    if standardize or not held:
        assert not model.coef_[:, -1].any()


@pytest.mark.parametrize(
    ("name", "columns"), [("cancer", range(10)), ("cancer", range(10, 20)), ("penguins", [2, 3])]
)
def test_no_penalty_matches_an_independent_solver_on_unscaled_columns(name, columns):
    X, y = load(name).X[:, columns], load(name).y
    model = PolynomialLogistic(penalty=None).fit(X, y)
    scaler = StandardScaler().fit(X)
    peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-13)
    peer.fit(scaler.transform(X), y)
    coefficients = peer.coef_ / scaler.scale_
    assert not model.separable_
    assert_allclose(model.coef_, coefficients, rtol=1e-6)
    assert_allclose(model.intercept_, peer.intercept_ - coefficients @ scaler.mean_, rtol=1e-6)


def test_no_penalty_gives_a_two_by_two_table_its_log_odds_ratio():
    counts = [30, 10, 7, 21]
    X, y = np.repeat([0.0, 0, 1, 1], counts)[:, None], np.repeat([0, 1, 0, 1], counts)
    model = PolynomialLogistic(penalty=None).fit(X, y)
    assert_allclose([model.intercept_[0], model.coef_[0, 0]], np.log([1 / 3, 9]), rtol=1e-10)


@given(SEEDS, st.integers(2, 4))
def test_no_penalty_ignores_units_and_shares_weight_between_duplicates(seed, classes):
    X, y = random_table(seed, 150, 3, classes, strength=0.3)
    plain = PolynomialLogistic(penalty=None).fit(X, y)
    messy = np.column_stack([X * [1e-9, 1, 1e9], X[:, 1], np.ones(150)])
    model = PolynomialLogistic(penalty=None).fit(messy, y)
    expected = plain.standardized_coef_[:, [0, 1, 2, 1, 1]] * [1, 0.5, 1, 0.5, 0]
    assert_allclose(model.standardized_coef_, expected, atol=1e-7)


def test_separation_agrees_with_the_linear_programme():
    kinds = set()
    for seed in range(100):
        X, y = random_table(seed, 8 + seed, 1 + seed % 4, 2 + seed % 3, 1 + seed % 7)
        rare = np.random.default_rng(seed).random((len(X), 2)) < 0.05
        X = np.column_stack([X, rare]) if seed % 5 < 2 else X.round(seed % 2)
        model = PolynomialLogistic(penalty=None).fit(X, y)
        assert model.separable_ == separable_by_programme(X, y), seed
        assert model.converged_
        kinds.add((model.separable_, model.score(X, y) == 1))
    assert kinds == {(False, False), (True, False), (True, True)}


@pytest.mark.parametrize(
    ("data", "degree"),
    [(load("cancer"), 1), (load("digits"), 1), (generate("moons", rows=60), 10)],
    ids=["cancer", "digits", "moons"],
)
def test_separable_rows_get_a_finite_repeatable_fit_that_separates_them(data, degree):
    model, again = (PolynomialLogistic(degree, penalty=None).fit(data.X, data.y) for _ in range(2))
    assert model.separable_
    assert model.converged_
    assert model.predict_proba(data.X)[np.arange(len(data)), data.y].min() > 0.99
    assert np.isfinite(model.coef_).all()
    assert_array_equal(model.coef_, again.coef_)


def test_partly_separable_rows_leave_the_others_their_own_optimum():
    X, y = load("iris").X, load("iris").y
    model = PolynomialLogistic(penalty=None).fit(X, y)
    peer = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(X[50:], y[50:])
    assert model.separable_
    assert model.predict_proba(X[:50])[:, 0].min() > 0.99
    assert_allclose(model.predict_proba(X[50:])[:, 1:], peer.predict_proba(X[50:]), atol=1e-6)


@pytest.mark.parametrize(("marked", "separable"), [([0, 1], True), ([0, -1], False)])
def test_a_rare_category_separates_only_if_it_holds_one_class(marked, separable):
    x, rare = np.array([-60, -50, -1, -0.5, 0.5, 1, 50, 60]), np.zeros(8)
    rare[marked] = 1
    model = PolynomialLogistic(penalty=None).fit(np.c_[x, rare], [0, 0, 0, 1, 0, 1, 1, 1])
    assert model.separable_ == separable
