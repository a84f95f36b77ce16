"""The shortcuts for scikit-learn's ensembles and SVMs give `GridSearchCV`'s scores."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import ensemble as en
from sklearn.base import is_classifier
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from genlab import learning_curve, sweep
from genlab.models.shared_work import svm

rng = np.random.default_rng(0)
X = rng.normal(size=(120, 4))
y = X[:, 0] ** 2 + X[:, 1] + rng.normal(size=120) / 2
TWO, THREE = (np.array(list("cab"))[y.argsort().argsort() * n // 120] for n in (2, 3))
FOLDS = KFold(2, shuffle=True, random_state=1)
TREES, ROUNDS = {"n_estimators": [4, 1, 9, 4]}, {"max_iter": [4, 1, 9]}
CS = {"C": [1, 1e4, 0.1, 100, 1e3], "gamma": [0.05, 3, "auto", "scale"]}
STOPS = {"n_iter_no_change": 1, "learning_rate": 1.0}


def assert_as_searched(model, X, y, grid):
    scorings = ["neg_mean_squared_error"]
    if is_classifier(model):
        scorings = ["accuracy"] + ["neg_log_loss"] * hasattr(model, "predict_proba")
        scorings += ["roc_auc", "average_precision"] * (y.dtype == bool)
    search = GridSearchCV(
        model, grid, cv=FOLDS, scoring=scorings, refit=False, return_train_score=True
    )
    theirs = search.fit(X, y).cv_results_
    for name in scorings:
        ours = sweep(model, X, y, grid, cv=FOLDS, scoring=name, train_scores=True)
        expected = np.transpose([theirs[f"split{i}_test_{name}"] for i in range(2)])
        np.testing.assert_allclose(ours.fold_scores, expected, rtol=1e-9, equal_nan=False)
        np.testing.assert_allclose(ours.table["train"], theirs[f"mean_train_{name}"], rtol=1e-9)
    assert np.ptp(ours.validation) > 0
    return ours


@pytest.mark.parametrize(
    ("model", "target", "grid"),
    [
        (en.GradientBoostingRegressor(subsample=0.5), y, {"max_depth": [1, 2]} | TREES),
        (en.GradientBoostingRegressor(**STOPS), y, TREES),
        (en.GradientBoostingClassifier(max_features=2), TWO == "a", TREES),
        (en.GradientBoostingClassifier(**STOPS), THREE, TREES),
        (en.HistGradientBoostingRegressor(loss="gamma"), np.exp(y), ROUNDS),
        (en.HistGradientBoostingRegressor(early_stopping=True, **STOPS), y, ROUNDS),
        (en.HistGradientBoostingClassifier(max_features=0.5), TWO == "a", ROUNDS),
        (en.HistGradientBoostingClassifier(class_weight="balanced"), THREE, ROUNDS),
        (en.AdaBoostClassifier(), TWO == "a", TREES),
        (en.AdaBoostClassifier(DecisionTreeClassifier(max_depth=4)), THREE, TREES),
        (en.AdaBoostRegressor(), y, TREES),
        (en.AdaBoostRegressor(DecisionTreeRegressor(max_depth=1), learning_rate=3), y, TREES),
        (en.RandomForestClassifier(min_samples_leaf=3), TWO == "a", TREES),
        (en.RandomForestClassifier(class_weight="balanced_subsample"), THREE, TREES),
        (en.RandomForestRegressor(oob_score=True), y, {"n_estimators": [25, 30]}),
        (en.ExtraTreesClassifier(), THREE, TREES),
        (en.ExtraTreesRegressor(bootstrap=True, max_samples=0.5), y, TREES),
        (en.BaggingClassifier(max_features=2), THREE, TREES),
        (en.BaggingClassifier(SVC()), TWO == "a", TREES),
        (en.BaggingRegressor(Ridge(), max_samples=0.5), y, TREES),
        (SVC(), TWO == "a", CS),
        (SVC(break_ties=True), THREE, CS),
        (SVC(class_weight={"a": 0.01, "b": 5}), THREE, CS),
        (SVC(class_weight="balanced"), y > 2, CS),
        (SVC(), TWO == "a", {"C": [0.1, 10], "kernel": ["linear", "poly", "rbf", "sigmoid"]}),
        (SVR(), y, CS),
    ],
)
def test_each_route(model, target, grid):
    if "random_state" in model.get_params():
        model.set_params(random_state=3)
    result = assert_as_searched(model, X, target, grid)
    assert len(result.grid.batches) < len(result.table)


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (SVR(), CS),
        (en.RandomForestRegressor(random_state=0), TREES),
        (en.GradientBoostingRegressor(random_state=0), TREES),
        (en.AdaBoostRegressor(random_state=0), TREES),
    ],
)
@pytest.mark.parametrize(
    "rows",
    [csr_array(X * (X > 0)), pd.DataFrame(X, columns=list("abcd")), X.astype("float32"), X + 1e5],
    ids=["sparse", "frame", "float32", "far from zero"],
)
def test_each_kind_of_table(model, grid, rows):
    assert_as_searched(model, rows, y, grid)


def test_gaps_and_categories_in_a_forest():
    frame = pd.DataFrame({"a": np.where(X[:, 2] > 1, np.nan, X[:, 0]), "b": X[:, 1]})
    assert_as_searched(en.RandomForestRegressor(random_state=0), frame, y, TREES)
    forest = en.RandomForestRegressor(categorical_features=[2], random_state=0)
    assert_as_searched(
        forest, frame.assign(kind=y.argsort().argsort() // 40 * 7).to_numpy(), y, TREES
    )


def test_a_step_that_is_swept_shares_work_too():
    model = Pipeline([("scale", StandardScaler()), ("fit", Ridge())])
    forests = [en.RandomForestRegressor(random_state=0), en.ExtraTreesRegressor(random_state=0)]
    grid = [
        {"fit": forests, "fit__n_estimators": [2, 5]},
        {"fit": [SVR()], "fit__C": [1, 10], "scale__with_std": [True, False]},
    ]
    assert len(assert_as_searched(model, X * [1, 9, 1, 1], y, grid).grid.batches) == 4


def test_probabilities_of_an_svm():
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        assert_as_searched(SVC(probability=True, random_state=0), X, TWO == "a", CS)


def test_a_subclass_is_fitted_at_each_setting():
    class Shifted(en.RandomForestRegressor):
        def predict(self, X):
            return super().predict(X) + self.n_estimators

    assert_as_searched(Shifted(random_state=0), X, y, TREES)


def test_the_largest_ensemble_is_the_only_fit():
    fitted = []

    class Counted(DecisionTreeRegressor):
        def fit(self, X, y, sample_weight=None):
            fitted.append(len(X))
            return super().fit(X, y, sample_weight)

    sweep(en.BaggingRegressor(Counted()), X, y, TREES, cv=2)
    assert len(fitted) == 2 * 9


def test_an_unseeded_forest_scores_as_seeded_ones_do():
    grid, forest = {"n_estimators": [1, 20]}, en.ExtraTreesRegressor()
    seeded = sweep(forest, X, y, {"random_state": range(10)} | grid, cv=FOLDS).validation
    seeded = seeded.reshape(10, 2)
    unseeded = np.mean([sweep(forest, X, y, grid, cv=FOLDS).validation for _ in range(10)], axis=0)
    assert (abs(unseeded - seeded.mean(axis=0)) < 3 * seeded.std(axis=0)).all()


@pytest.mark.parametrize("limits", [{"PILOT_ROWS": 10}, {"PILOT_ROWS": 10, "MAX_CELLS": 100}])
def test_many_rows_for_a_kernel_matrix(monkeypatch, limits):
    for name, value in limits.items():
        monkeypatch.setattr(svm, name, value)
    assert_as_searched(SVC(), X, THREE, CS)


def test_a_learning_curve_shares_work_at_each_size():
    model, options = en.GradientBoostingRegressor(random_state=0), {"sizes": [20, 50], "cv": FOLDS}
    both = learning_curve(model, X, y, grid={"n_estimators": [2, 6]}, **options)
    alone = learning_curve(model.set_params(n_estimators=2), X, y, **options)
    np.testing.assert_allclose(both.fold_scores[::2], alone.fold_scores)
