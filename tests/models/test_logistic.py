"""The estimator as its users meet it: published figures, scikit-learn's conventions, sweeps."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from genlab import sweep
from genlab.data import Dataset, generate, load
from genlab.data.gaussians import correlated_gaussians
from genlab.errors import InputError
from genlab.models.logistic import newton
from genlab.models.logistic.estimator import PolynomialLogistic

PENALTIES = [None, "l2", "l1", "elasticnet"]
SCORES = ["accuracy", "balanced_accuracy", "log_loss", "roc_auc"]


def two_gaussians():
    """The classic experiment's 5,000 rows a class, with its seed and single precision."""
    rng, root = np.random.RandomState(12), np.sqrt([[0.875], [0.125]]) * [[-1, -1], [-1, 1]]
    X = np.vstack([mean + rng.standard_normal((5000, 2)) @ root for mean in ((0, 0), (1, 4))])
    return Dataset(X.astype(np.float32).astype(float), np.repeat([0, 1], 5000), ("a", "b"), "class")


@pytest.mark.parametrize("penalty", ["l1", "l2"])
@pytest.mark.parametrize("intercept", ["penalised", "free"])
def test_figures_on_twenty_correlated_features(figures, penalty, intercept):
    data = correlated_gaussians()
    model = PolynomialLogistic(
        penalty=penalty, C=0.1, standardize=False, penalize_intercept=intercept == "penalised"
    ).fit(data.X, data.y)
    weights, offset, support = (
        figures[f"gaussians20.{penalty}.{intercept}_intercept.{part}"]
        for part in ("coefficients", "intercept", "support")
    )
    allowed = weights["rel_tol"] * np.abs(weights["expected"]).max()
    assert_allclose(model.coef_[0], weights["expected"], rtol=0, atol=allowed)
    assert_allclose(model.intercept_, offset["expected"], rtol=offset["rel_tol"])
    assert np.flatnonzero(model.coef_).tolist() == support["expected"]


def test_figures_of_the_grid_search_on_two_gaussians(figures):
    data = two_gaussians()
    model = PolynomialLogistic(standardize=False, penalize_intercept=True)
    grid = {"C": np.logspace(0, 4, 10), "penalty": ["l1", "l2"]}
    result = sweep(model, data.X, data.y, grid, cv=StratifiedKFold(5))
    score = figures["gaussians2.grid.score"]
    assert [result.best["penalty"], result.best["C"]] == figures["gaussians2.grid.best"]["expected"]
    assert_allclose(result.validation.max(), score["expected"], rtol=score["rel_tol"])
    assert result.tied.sum() == 3


def test_each_seed_draws_its_own_gaussians():
    draw = correlated_gaussians
    assert_array_equal(draw(1).X, draw(1).X)
    assert not np.allclose(draw(1).X, draw(0).X)
    assert len(draw().classes) == 2
    assert len(set(draw().columns)) == draw().X.shape[1]


@pytest.mark.parametrize("penalty", PENALTIES)
def test_estimator_checks(penalty):
    results = check_estimator(PolynomialLogistic(penalty=penalty), on_skip=None)
    # scikit-learn skips this one itself unless SciPy was started in its array-API mode.
    not_passed = {each["check_name"] for each in results if each["status"] != "passed"}
    assert not_passed <= {"check_array_api_input"}
    assert len(results) > 50


@pytest.mark.parametrize("name", ["moons", "iris"])
@pytest.mark.parametrize(("penalty", "ratio"), [("l2", 0.0), ("l1", 1.0), ("elasticnet", 0.3)])
def test_matches_converged_scikit_learn(name, penalty, ratio):
    data = load(name).select(*load(name).columns[:2]) if name == "iris" else generate(name)
    X, y = data.X, np.array(data.classes)[data.y]
    ours = PolynomialLogistic(2, penalty=penalty, C=0.2, l1_ratio=ratio).fit(X, y)
    solver = "saga" if ratio else "newton-cholesky"
    last = LogisticRegression(
        alpha=5, l1_ratio=ratio, solver=solver, tol=1e-11, max_iter=100_000, random_state=0
    )
    peer = make_pipeline(PolynomialFeatures(2, include_bias=False), StandardScaler(), last)
    peer.fit(X, y)
    assert np.abs(last.coef_).max() > 0.1
    assert_allclose(ours.standardized_coef_, last.coef_, atol=1e-6, strict=True)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-6, strict=True)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-5, strict=True)
    assert_array_equal(ours.predict(X), peer.predict(X))
    assert ours.intercept_.shape == last.intercept_.shape
    by_hand = peer[0].transform(X) @ ours.coef_.T + ours.intercept_
    assert_allclose(by_hand.squeeze(), ours.decision_function(X), atol=1e-10)


@pytest.mark.parametrize("standardize", [True, False])
def test_penalised_intercept_matches_a_weight_on_ones_beside_a_constant_column(standardize):
    data = generate("blobs")
    X = np.column_stack([data.X + 2, np.full(100, 3.0)])[:71]
    y = data.y[:71]
    ours = PolynomialLogistic(C=0.3, standardize=standardize, penalize_intercept=True).fit(X, y)
    seen = StandardScaler().fit_transform(X) if standardize else X
    seen = np.column_stack([np.ones(len(X)), seen])
    peer = LogisticRegression(
        alpha=1 / 0.3, fit_intercept=False, solver="newton-cholesky", tol=1e-12
    ).fit(seen, y)
    assert_allclose(ours.decision_function(X), peer.decision_function(seen), atol=1e-6)


@pytest.mark.parametrize("counts", [(197, 3), (190, 8, 2)])
@pytest.mark.parametrize(
    "settings",
    [{"degree": 0, "penalty": penalty} for penalty in PENALTIES]
    + [{"degree": 3, "penalty": penalty, "C": 1e-7} for penalty in PENALTIES[1:]],
)
def test_no_terms_or_a_crushing_penalty_leave_the_base_rate(counts, settings):
    X, y = generate("moons", rows=200).X, np.repeat(np.arange(len(counts)), counts)
    proba = PolynomialLogistic(**settings).fit(X, y).predict_proba(X)
    assert_allclose(proba, np.tile(counts, (200, 1)) / 200, rtol=1e-4)


@pytest.mark.parametrize("ratio", [0, 0.5, 1])
@pytest.mark.parametrize(("rows", "columns"), [(200, 3), (5000, 50), (100, 2100)])
def test_imbalanced_classes_at_a_tiny_C_keep_their_base_rate(ratio, rows, columns):
    """To first order the L2 weights are C times the gradient at the base rate."""
    X, y = np.random.default_rng(0).normal(size=(rows, columns)), np.arange(rows) < rows // 50
    X[y, 0] += 3
    model = PolynomialLogistic(penalty="elasticnet", l1_ratio=ratio, C=1e-7).fit(X, y)
    expected = 1e-7 * (y - 0.02) @ StandardScaler().fit_transform(X) * (ratio == 0)
    assert_allclose(model.standardized_coef_[0], expected, atol=1e-4 * abs(expected).max())
    assert_allclose(model.predict_proba(X)[:, 1].mean(), 0.02, rtol=1e-5)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_many_settings_equal_single_fits_in_the_order_given(penalty):
    data = generate("moons")
    degrees, Cs = [3, 0, 7, 1, 3], [10, 0.01, 1e3, 10, 1, 0.1] if penalty else [None]
    fits = PolynomialLogistic(penalty=penalty).solve(data.X, data.y, degree=degrees, C=Cs)
    singles = [
        PolynomialLogistic(degree, penalty=penalty, C=C).fit(data.X, data.y)
        for degree in degrees
        for C in Cs
    ]
    proba = [single.predict_proba(data.X) for single in singles]
    assert_allclose(fits.predict_proba(data.X), proba, atol=1e-6)
    assert fits.separable.tolist() == [single.separable_ for single in singles]


@pytest.mark.parametrize("scoring", SCORES)
def test_sweep_equals_refitting_scikit_learn(scoring):
    data = load("iris")
    grid = {"C": [0.01, 1, 100]}
    ours = sweep(PolynomialLogistic(), data.X, data.y, grid, scoring=scoring)
    peer = make_pipeline(StandardScaler(), LogisticRegression(solver="newton-cholesky", tol=1e-10))
    alphas = {"logisticregression__alpha": [1 / C for C in grid["C"]]}
    theirs = sweep(peer, data.X, data.y, alphas, scoring=scoring)
    assert_allclose(ours.fold_scores, theirs.fold_scores, rtol=1e-5)


@pytest.mark.parametrize("scoring", SCORES)
@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("labels", ["aaaaab", "aaabbc"])
def test_sweep_survives_a_training_fold_that_lacks_a_class(scoring, penalty, labels):
    X, y = np.arange(6.0)[:, None], np.array(list(labels))
    model = PolynomialLogistic(penalty=penalty)
    result = sweep(model, X, y, {"degree": [0, 1, 3]}, cv="loo", scoring=scoring)
    assert np.isfinite(result.validation).all()
    if scoring == "accuracy":
        assert not result.fold_scores[:, -1].any()  # the last row's class was never seen


def test_one_class_is_certain_in_a_fold_but_refused_by_fit():
    X, y = np.arange(4.0)[:, None], np.full(4, "a")
    fits = PolynomialLogistic().solve(X, y, C=[1, 2])
    assert_array_equal(fits.predict_proba(X), np.ones((2, 4, 1)), strict=True)
    assert_array_equal(fits.predict(X), [y, y])
    with pytest.raises(InputError, match="only one class: a"):
        PolynomialLogistic().fit(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"penalty": None, "C": 1}, "C has no effect"),
        ({"C": 0}, "C must be a finite number above 0"),
        ({"C": np.inf}, "use penalty=None"),
        ({"penalty": "ridge"}, "penalty must be one of"),
        ({"penalize_intercept": "yes"}, "penalize_intercept must be one of"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        PolynomialLogistic(**settings).fit([[0], [1]], [0, 1])


def test_sweeping_the_intercept_penalty_with_no_penalty_raises():
    data, grid = generate("blobs"), {"penalize_intercept": [False, True]}
    with pytest.raises(InputError, match="there is no penalty"):
        sweep(PolynomialLogistic(penalty=None), data.X, data.y, grid)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_fit_that_is_cut_short_says_so(monkeypatch, penalty):
    monkeypatch.setattr(newton, "MAX_STEPS", 1)
    data = generate("moons")
    with pytest.warns(ConvergenceWarning):
        model = PolynomialLogistic(2, penalty=penalty).fit(data.X, data.y)
    assert not model.converged_


@pytest.mark.parametrize("penalty", [None, "l2", "l1"])
def test_a_tall_table_is_copied_once_and_left_unchanged(penalty):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60_000, 60))
    y, before = X[:, 0] + rng.logistic(size=len(X)) > 0, X.copy()
    model = PolynomialLogistic(penalty=penalty).fit(X[:500], y[:500])  # loads the kernels
    tracemalloc.start()
    model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.8 * X.nbytes
    assert_array_equal(X, before)
    assert_allclose(model.coef_[0], np.eye(60)[0], atol=0.05)
