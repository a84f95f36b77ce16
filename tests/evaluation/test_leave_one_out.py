"""Leave-one-out from a single fit, against a fit for each row and scikit-learn's scores."""

import tracemalloc

import numpy as np
import pytest
from sklearn import metrics
from sklearn import model_selection as sk

from genlab import NeighborsClassifier, NeighborsRegressor, PolynomialRegression, sweep
from genlab.data import generate
from genlab.evaluation.scores import SCORES
from genlab.models.neighbors import estimators

ROWS = 20
rng = np.random.default_rng(0)
X = rng.normal(size=(ROWS, 3))
y = X[:, 0] ** 2 + X[:, 1] + rng.normal(size=ROWS)
ALONE = np.arange(ROWS) == 5
LISTED = list(sk.LeaveOneOut().split(X))  # listed splits are always fitted one by one
TABLES = {
    "up to interpolation": (X[:, :1], range(22)),
    "repeated x": (X[:, :1].round(), range(8)),
    "one far x": (np.where(ALONE, 1e6, X[:, 0])[:, None], range(5)),
    "constant": (np.full((ROWS, 1), 14.62), [0, 2]),
    "near 4e9": (X[:, :2] + 4e9, [2, 1]),
    "uneven": (X * [1e-9, 1, 1e9], [1]),
    "one-hot": (np.column_stack([X, np.eye(3)[np.arange(ROWS) % 3]]), [0, 1]),
    "a category of one row": (np.column_stack([X[:, 0], ALONE]), [1, 2]),
    "nearly equal columns": (np.column_stack([X, X[:, 0] + 1e-9 * y[::-1]]), [1]),
    "wide": (X, [1, 4]),
}


def assert_as_refitted(model, X, y, grid, scoring):
    fast, slow = (sweep(model, X, y, grid, cv=cv, scoring=scoring) for cv in ("loo", LISTED))
    np.testing.assert_allclose(fast.fold_scores, slow.fold_scores, rtol=1e-8, atol=1e-12)


@pytest.mark.parametrize("name", TABLES)
def test_least_squares(name):
    table, degrees = TABLES[name]
    assert_as_refitted(PolynomialRegression(), table, y, {"degree": degrees}, "mae")


@pytest.mark.parametrize(
    ("model", "target", "scoring"),
    [
        (NeighborsRegressor(), y, "mse"),
        (NeighborsClassifier(), np.where(ALONE, "a", np.where(y > 1, "b", "c")), "accuracy"),
        (NeighborsClassifier(), np.where(ALONE, 0, 1 + (y > 1)), "log_loss"),
    ],
)
def test_neighbours_among_duplicates(monkeypatch, model, target, scoring):
    monkeypatch.setattr(estimators, "CELLS", 400)  # several blocks of rows
    for ks in ([1, 2], [4, ROWS - 1]):
        grid = {"n_neighbors": ks, "weights": ["uniform", "distance"]}
        assert_as_refitted(model, X[:, :2] > 0, target, grid, scoring)


@pytest.mark.parametrize(
    ("scoring", "metric"),
    [
        ("r2", metrics.r2_score),
        ("rmse", metrics.root_mean_squared_error),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("roc_auc", metrics.roc_auc_score),
    ],
)
def test_small_folds_are_pooled_with_a_jackknife_error(scoring, metric):
    numeric = scoring in ("r2", "rmse")
    model, truth = (
        (PolynomialRegression(penalty="l2"), y) if numeric else (NeighborsClassifier(), y > 1)
    )
    method = "predict_proba" if scoring == "roc_auc" else "predict"
    predicted = sk.cross_val_predict(model, X, truth, cv=LISTED, method=method)
    predicted = predicted.reshape(ROWS, -1)[:, -1]
    without = [metric(np.delete(truth, i), np.delete(predicted, i)) for i in range(ROWS)]
    result = sweep(model, X, truth, {}, cv="loo", scoring=scoring)
    assert result.validation == pytest.approx([metric(truth, predicted)])
    assert result.se == pytest.approx([np.sqrt((ROWS - 1) * np.var(without))])
    assert result.pooled
    assert "pooled" in repr(result)


@pytest.mark.parametrize("name", [name for name, score in SCORES.items() if score.without_each])
@pytest.mark.parametrize("sizes", [(9, 5), (9, 1), (1, 9), (6, 4, 3), (6, 1, 3), (1, 1, 1)])
def test_the_jackknife_in_one_pass(name, sizes):
    score, rng = SCORES[name], np.random.default_rng(0)
    truth = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    shape = (2, len(truth), len(sizes)) if score.uses_proba else (2, len(truth))
    predicted = rng.integers(0, len(sizes), shape)
    if not score.for_classes:
        truth, predicted = truth + 4e9, predicted + 4e9
        predicted[1, 0] = 1e30
    expected = [
        score.compute(np.delete(truth, i), np.delete(predicted, i, 1)) for i in range(len(truth))
    ]
    np.testing.assert_allclose(
        score.without_each(truth, predicted).T, expected, rtol=1e-9, atol=1e-12
    )


def test_twelve_rows_of_noise_choose_the_mean():
    noise = np.random.default_rng(0).normal(size=(12, 2))
    grid = {"degree": range(6)}
    result = sweep(PolynomialRegression(), noise[:, :1], noise[:, 1], grid, cv="loo", scoring="r2")
    assert result.validation[0] == pytest.approx(1 - (12 / 11) ** 2)
    assert result.simplest == {"degree": 0}


@pytest.mark.parametrize("cv", ["loo", sk.LeaveOneOut(), 1500])
def test_many_rows_take_one_fit_and_little_memory(monkeypatch, cv):
    data, calls, solve = generate("line", rows=1500), [], PolynomialRegression.solve
    monkeypatch.setattr(
        PolynomialRegression, "solve", lambda *given: calls.append(1) or solve(*given)
    )
    tracemalloc.start()
    result = sweep(PolynomialRegression(0), data.X, data.y, {}, cv=cv, scoring="r2")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.validation == pytest.approx([1 - (1500 / 1499) ** 2])
    assert len(calls) == 1
    assert peak < 1500**2
