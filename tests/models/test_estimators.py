"""What the estimators promise whatever they fit: scikit-learn's contract, and awkward input."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

import genlab.data
from genlab import NeighborsClassifier, NeighborsRegressor, PolynomialLogistic, PolynomialRegression
from genlab.errors import InputError

PENALTIES = [None, "l2", "l1", "elasticnet"]
rng = np.random.default_rng(0)
X = rng.normal(size=(50, 3))
y = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=50) / 10


def polynomial(degree, penalty):
    return PolynomialRegression(degree, penalty=penalty, alpha=0.01 if penalty else None)


@pytest.mark.parametrize(
    "model",
    [
        PolynomialRegression(),
        PolynomialRegression(2),
        PolynomialRegression(2, penalty="l2"),
        PolynomialRegression(penalty="elasticnet"),
        NeighborsClassifier(),
        NeighborsRegressor(p=1, weights="distance"),
    ],
    ids=repr,
)
def test_scikit_learn_estimator_checks(model):
    results = check_estimator(model, on_skip=None, on_fail=None)
    others = {r["check_name"]: r["exception"] for r in results if r["status"] != "passed"}
    # scikit-learn skips this one itself unless SciPy was started in its array API mode.
    others.pop("check_array_api_input", None)
    if getattr(model, "penalty", "") is None:
        # This one sets alpha on any regressor that has it, which is an error with no penalty.
        assert "alpha has no effect" in str(others.pop("check_regressors_train"))
    assert len(results) > 40
    assert not others


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_constant_column_gets_no_weight(penalty):
    padded = np.column_stack([X, np.full(50, 14.62)])
    model = polynomial(1, penalty).fit(padded, y)
    assert model.coef_[-1] == 0
    np.testing.assert_allclose(model.coef_[:-1], polynomial(1, penalty).fit(X, y).coef_)
    alone = polynomial(5, penalty).fit(padded[:, -1:], y)
    np.testing.assert_allclose(alone.predict([[14.62], [99]]), y.mean())


@pytest.mark.parametrize("penalty", PENALTIES)
def test_a_constant_target_or_one_row_is_predicted_exactly(penalty):
    for rows, columns in [(50, 3), (50, 1), (1, 3), (1, 1)]:
        model = polynomial(3, penalty).fit(X[:rows, :columns], np.full(rows, 14.62))
        np.testing.assert_allclose(model.predict(X[:, :columns] * 5), 14.62, rtol=1e-14)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_units_do_not_matter(penalty):
    plain, scaled = polynomial(3, penalty).fit(X, y), X * [1e-9, 1, 1e9]
    np.testing.assert_allclose(
        polynomial(3, penalty).fit(scaled, y).predict(scaled), plain.predict(X), atol=1e-8
    )


@pytest.mark.parametrize("penalty", [None, "l2", "l1"])
@pytest.mark.parametrize("columns", [1, 3])
@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_fit_scales_with_y(penalty, columns, scale):
    plain, scaled = polynomial(3, penalty).fit(X[:, :columns], y), polynomial(3, penalty)
    if penalty == "l1":
        scaled.alpha *= scale
    np.testing.assert_allclose(scaled.fit(X[:, :columns], y * scale).coef_ / scale, plain.coef_)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_origin_does_not_matter_to_a_linear_model(penalty):
    far = X + 4e9
    plain = polynomial(1, penalty).fit(far - 4e9, y).predict(far - 4e9)
    np.testing.assert_allclose(polynomial(1, penalty).fit(far, y).predict(far), plain, atol=1e-5)


@pytest.mark.parametrize("model", [*(polynomial(4, p) for p in PENALTIES), NeighborsRegressor()])
def test_float32_is_worked_in_float64_and_input_is_left_alone(model):
    X32, y32 = X.astype(np.float32), y.astype(np.float32)
    X64, y64 = X32.astype(float), y32.astype(float)
    X64.flags.writeable = y64.flags.writeable = False
    np.testing.assert_array_equal(
        clone(model).fit(X32, y32).predict(X32), clone(model).fit(X64, y64).predict(X64)
    )


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PolynomialRegression(-1), "degree must be a whole number from 0 up, not -1"),
        (PolynomialRegression(2.5), "degree must be a whole number"),
        (PolynomialRegression(10**30), "degree must be below"),
        (PolynomialRegression(501), "at most 500"),
        (PolynomialRegression(60), "makes 39,710 terms"),
        (PolynomialRegression(penalty="ridge"), "penalty must be one of None, 'l2'"),
        (PolynomialRegression(alpha=1), "alpha has no effect with penalty=None"),
        (PolynomialRegression(penalty="l1", alpha=0), "alpha must be a finite number above 0"),
        (PolynomialRegression(penalty="l2", alpha=np.nan), "not nan"),
        (PolynomialRegression(penalty="elasticnet", l1_ratio=2), "l1_ratio must be from 0 to 1"),
        (PolynomialRegression(standardize="no"), "standardize must be one of True, False"),
        (NeighborsRegressor(51), "n_neighbors is 51, more than the rows"),
        (NeighborsRegressor(0), "n_neighbors must be a whole number from 1 up"),
        (NeighborsRegressor(p=0.5), "p must be a number from 1 up"),
        (NeighborsRegressor(weights="near"), "weights must be one of 'uniform', 'distance'"),
    ],
)
def test_bad_parameters(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, y)


@pytest.mark.parametrize(
    ("model", "first", "rest", "message"),
    [
        (NeighborsClassifier(), None, "a", "y is missing in 1 of 50 rows"),
        (NeighborsClassifier(), np.nan, "a", "y is missing in 1 of 50 rows"),
        (NeighborsClassifier(), 1, "a", "y mixes text with other values"),
        (NeighborsClassifier(), np.inf, 1.0, "y contains infinity"),
        (PolynomialLogistic(), None, "a", "y is missing in 1 of 50 rows"),
        (PolynomialLogistic(), np.nan, "a", "y is missing in 1 of 50 rows"),
        (PolynomialLogistic(), 0.5, 1.0, "Unknown label type"),
        (NeighborsRegressor(), "inf", "1", "y contains infinity"),
        (PolynomialRegression(), None, 1.0, "y is missing in 1 of 50 rows"),
        (PolynomialRegression(), "n/a", 1.0, "y holds text"),
    ],
)
def test_bad_targets(model, first, rest, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, [first] + [rest] * 49)


BAD_TABLES = {
    "NaN": np.where(X > 2, np.nan, X),
    "infinity": np.where(X > 2, np.inf, X),
    "Expected 2D array": X[:, 0],
    "dim 3": X[..., None],
    "0 feature": X[:, :0],
    "inhomogeneous": [[1, 2, 3]] * 49 + [[1]],
    "convert string": [[1, 2, "three"]] * 50,
    "not 'dict'": [[1, 2, {}]] * 50,
    "too large": [[1, 2, 10**400]] * 50,
    "Complex": X * 1j,
    "Sparse": csr_array(X),
    "DateTime": pd.DataFrame({0: X[:, 0], 1: X[:, 1], 2: pd.date_range("2020", periods=50)}),
}
MODELS = [PolynomialRegression(), PolynomialLogistic(), NeighborsClassifier(), NeighborsRegressor()]


@pytest.mark.parametrize("model", MODELS, ids=repr)
@pytest.mark.parametrize("cause", BAD_TABLES)
def test_bad_tables_are_input_errors_when_fitting_and_predicting(model, cause):
    with pytest.raises(InputError, match=cause):
        clone(model).fit(BAD_TABLES[cause], y > 0)
    with pytest.raises(InputError, match=cause):
        clone(model).fit(X, y > 0).predict(BAD_TABLES[cause])


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_shapes_that_disagree_are_input_errors(model):
    for target in (y[1:] > 0, X > 0, None, [[1]] * 49 + [[1, 2]], [{}] * 50):
        with pytest.raises(InputError):
            clone(model).fit(X, target)
    with pytest.raises(InputError, match="X has 2 features"):
        clone(model).fit(X, y > 0).predict(X[:, :2])


def test_unscaled_terms_that_would_overflow_are_refused():
    with pytest.raises(InputError, match="too large to use unscaled"):
        PolynomialRegression(100, penalty="l2", standardize=False).fit(X[:, :1] * 100, y)


def test_the_manual_gives_every_public_name_and_parameter():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
    assert not [name for name in genlab.data.__all__ if f"`{name}" not in manual]
    for name in genlab.__all__:
        call = manual.split(f"`{name}(", 1)[1].split("`")[0]
        for parameter in inspect.signature(getattr(genlab, name)).parameters:
            assert parameter in call or name in ("read_table", "analyze"), (name, parameter)


def test_importing_loads_no_interface_and_leaves_threads_alone():
    script = """
import gc, os, sys
gc.disable()  # a quarter of the imports' time
import sklearn.linear_model, threadpoolctl
threadpoolctl.threadpool_limits(2)
before = threadpoolctl.threadpool_info(), dict(os.environ)
from genlab import *
assert not {"streamlit", "plotly", "numba"} & set(sys.modules)
assert all(pool in threadpoolctl.threadpool_info() for pool in before[0])
assert dict(os.environ) == before[1]
os._exit(0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
