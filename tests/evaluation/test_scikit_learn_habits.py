"""Scorers, parallel fits, failures and partial results, for anyone's estimator."""

import os
import threading

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from scipy.sparse import csr_array
from sklearn import metrics
from sklearn import model_selection as sk
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA, KernelPCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import FitFailedWarning
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge, SGDClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder
from sklearn.svm import SVC

import genlab
from genlab import learning_curve, sweep

rng = np.random.default_rng(0)
X = rng.normal(size=(80, 3))
y = X[:, 0] + X[:, 1] + rng.normal(size=80)
LABELS = (y > 0.3).astype(int)
FOLDS = sk.KFold(3, shuffle=True, random_state=1)
FOREST = RandomForestClassifier(3, random_state=0)
RIDGE = genlab.PolynomialRegression(penalty="l2")


def assert_as_searched(model, X, y, grid, scoring, cv=FOLDS, groups=None, **options):
    search = sk.GridSearchCV(model, grid, cv=cv, scoring=scoring, return_train_score=True)
    theirs = search.fit(X, y, groups=groups).cv_results_
    ours = sweep(
        model, X, y, grid, cv=cv, groups=groups, scoring=scoring, train_scores=True, **options
    )
    for column, name in [("validation", "mean_test_score"), ("train", "mean_train_score")]:
        np.testing.assert_allclose(ours.table[column], theirs[name], rtol=1e-6, equal_nan=False)
    assert ours.best == search.best_params_
    return ours


@pytest.mark.parametrize(
    "scoring",
    [
        "f1",
        "neg_brier_score",
        "average_precision",
        "roc_auc",
        "roc_auc_ovo",
        metrics.make_scorer(metrics.fbeta_score, beta=2, pos_label=0),
        metrics.make_scorer(metrics.zero_one_loss, greater_is_better=False),
        lambda model, X, y: model.score(X, y),
    ],
)
@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (genlab.PolynomialLogistic(), {"C": [0.01, 1], "degree": [1, 3]}),
        (genlab.NeighborsClassifier(), {"n_neighbors": [3, 9]}),
        (FOREST, {"n_estimators": [2, 5]}),
        (SGDClassifier(loss="modified_huber", random_state=0), {"alpha": [1e-3, 1]}),
    ],
)
def test_scikit_learns_scorers(model, grid, scoring):
    assert_as_searched(model, X, LABELS, grid, scoring)


def test_their_errors_are_negative_and_ours_positive():
    theirs = assert_as_searched(RIDGE, X, y, {"alpha": [1, 99]}, "neg_mean_absolute_error")
    ours = sweep(RIDGE, X, y, {"alpha": [1, 99]}, cv=FOLDS, scoring="mae")
    np.testing.assert_allclose(ours.validation, -theirs.validation)
    assert (ours.best, ours.simplest) == (theirs.best, theirs.simplest)
    for cv in (3, "loo"):
        ours, theirs = (
            learning_curve(RIDGE, X[:20], y[:20], cv=cv, scoring=name).table
            for name in ("mae", "neg_mean_absolute_error")
        )
        np.testing.assert_allclose(ours[["train", "validation"]], -theirs[["train", "validation"]])


def test_a_callable_gets_the_whole_fitted_pipeline_and_the_rows_as_given():
    def scorer(model, rows, y):
        return model["fit"].coef_.sum() + model["scale"].mean_[0] + rows["a"].mean()

    model = Pipeline([("scale", StandardScaler()), ("fit", RIDGE)])
    frame = pd.DataFrame(X, columns=list("abc"))
    assert assert_as_searched(model, frame, y, {"fit__alpha": [1, 50]}, scorer).simplest


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"scoring": "f1_marco"}, "Did you mean 'f1_macro'"),
        ({"scoring": ["f1", "recall"]}, "must be one of"),
        ({"scoring": metrics.f1_score}, "wrap it in `make_scorer`"),
        ({"scoring": lambda model, X, y: np.nan}, "NaN at every setting"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"grid": {"n_estimators": [0, -1]}}, "'n_estimators' parameter of RandomForest"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        sweep(**{"model": FOREST, "X": X, "y": LABELS, "grid": {}} | change)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_pairwise_estimators(n_jobs):
    kernel, distances = X @ X.T, metrics.pairwise_distances(X)
    reduced = Pipeline([("cut", KernelPCA(2, kernel="precomputed")), ("fit", SVC())])
    with parallel_config("threading"):
        for model, square, grid in [
            (SVC(kernel="precomputed"), kernel, {"C": [0.01, 1]}),
            (SVC(), kernel, {"kernel": ["precomputed", "rbf"]}),
            (KNeighborsClassifier(metric="precomputed"), distances, {"n_neighbors": [3, 9]}),
            (reduced, kernel, {"fit__C": [0.01, 1]}),
        ]:
            assert_as_searched(model, square, LABELS, grid, "roc_auc", n_jobs=n_jobs)
        curves = [
            learning_curve(SVC(kernel=name), rows, LABELS, sizes=[20, 40], n_jobs=n_jobs)
            for name, rows in [("precomputed", kernel), ("linear", X)]
        ]
    np.testing.assert_allclose(curves[0].fold_scores, curves[1].fold_scores)


def test_text_sparse_rows_and_groups_reach_the_pipeline():
    words = [f"{'up' if a > 0 else 'down'} w{i % 7}" for i, a in enumerate(X[:, 0])]
    frame = pd.DataFrame({"note": words, "kind": list("abcd") * 20, "x": X[:, 1]})
    prepare = make_column_transformer(
        (TfidfVectorizer(), "note"),
        (OneHotEncoder(), ["kind"]),
        (TargetEncoder(cv=FOLDS), ["kind"]),
        (StandardScaler(), ["x"]),
    )
    options = {"cv": sk.GroupKFold(3), "groups": np.arange(80) // 5}
    for first, rows in [(prepare, frame), (TfidfVectorizer(), words), (None, csr_array(X))]:
        model = Pipeline([("prepare", first), ("fit", LogisticRegression())])
        assert_as_searched(model, rows, LABELS, {"fit__alpha": [0.1, 9]}, "neg_log_loss", **options)


def test_a_model_that_overwrites_its_rows_spoils_no_other_setting():
    expected = sweep(Ridge(), X + 5, y, {"alpha": [1, 9]}).validation
    assert sweep(Ridge(copy_X=False), X + 5, y, {"alpha": [1, 9]}).validation == pytest.approx(
        expected
    )


@pytest.mark.parametrize("backend", ["threading", "loky", "dask"])
def test_joblibs_backends_spread_the_fits(backend, request):
    if backend == "dask":
        client = pytest.importorskip("distributed").Client(
            processes=False,
            n_workers=1,
            threads_per_worker=2,
            protocol="tcp://",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            host="127.0.0.1",
        )
        request.addfinalizer(client.close)

    def is_elsewhere(model, X, y):
        return float((os.getpid(), threading.get_ident()) != here)

    here = os.getpid(), threading.get_ident()
    grid = {"max_depth": [1, -1, 3], "n_estimators": [2, 4]}
    with pytest.warns(FitFailedWarning):
        expected = sweep(FOREST, X, LABELS, grid, scoring="f1")
    curve = learning_curve(RIDGE, X, y, grid={"standardize": [True, False]})
    with parallel_config(backend, n_jobs=2):
        with pytest.warns(FitFailedWarning):
            found = sweep(FOREST, X, LABELS, grid, scoring="f1")
        assert sweep(FOREST, X, LABELS, {}, scoring=is_elsewhere).validation == [1]
        spread = learning_curve(RIDGE, X, y, grid={"standardize": [True, False]})
    pd.testing.assert_frame_equal(found.table, expected.table)
    pd.testing.assert_frame_equal(spread.table, curve.table)
    assert found.failures == expected.failures


@pytest.mark.parametrize(
    ("model", "name", "good", "bad", "cv"),
    [
        (FOREST, "n_estimators", [2, 5], 0, 3),
        (FOREST, "max_depth", [2, 5], "deep", 3),
        (SVC(), "C", [0.1, 5], -1, 3),
        (genlab.NeighborsClassifier(), "n_neighbors", [2, 5], 54, 3),  # too many for one fold
        (genlab.NeighborsClassifier(), "n_neighbors", [2, 5], 80, "loo"),
        (Pipeline([("cut", PCA()), ("fit", SVC())]), "cut__n_components", [1, 2], 9, 3),
    ],
)
def test_a_failure_spoils_no_other_setting(model, name, good, bad, cv):
    options = {"cv": cv, "scoring": "roc_auc"}
    with pytest.warns(FitFailedWarning, match="1 of 3"):
        result = sweep(model, X, LABELS, {name: [good[0], bad, good[1]]}, **options)
    expected = sweep(model, X, LABELS, {name: good}, **options)
    np.testing.assert_allclose(result.validation, np.insert(expected.validation, 1, np.nan))
    assert list(result.failures) == [1]
    assert name.split("__")[-1] in result.failures[1]
    assert (result.best, result.simplest) == (expected.best, expected.simplest)
    assert not result.pending.any()
    assert list(result.among(np.array([False, True, True])).failures) == [0]


@pytest.mark.parametrize("model", [genlab.NeighborsClassifier(9), KNeighborsClassifier(9)])
def test_a_size_that_fails_spoils_no_other(model):
    with pytest.warns(FitFailedWarning):
        curve = learning_curve(model, X, LABELS, sizes=[30, 5])
    assert list(curve.failures) == [1]
    expected = learning_curve(model, X, LABELS, sizes=[30]).table["validation"][0]
    np.testing.assert_allclose(curve.table["validation"], [expected, np.nan])


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_partial_results_come_nearest_first(n_jobs):
    grid, seen = {"max_depth": [1, 2, 4, None], "n_estimators": [2, 4]}, []
    with parallel_config("threading"):
        result = sweep(
            FOREST, X, LABELS, grid, partial=seen.append, near={"max_depth": 5}, n_jobs=n_jobs
        )
    assert result.table.equals(sweep(FOREST, X, LABELS, grid).table)
    done = [np.flatnonzero(~each.pending[::2]).tolist() for each in seen]
    assert done == [[2], [1, 2], [1, 2, 3]]
    for each in seen:
        expected = np.where(each.pending, np.nan, result.validation)
        np.testing.assert_array_equal(each.validation, expected)
        assert not each.pending[each.best_index]


def test_the_order_follows_a_setting_that_moves():
    seen = []
    grid, near = {"max_depth": [1, 2, 4, None]}, lambda: {"max_depth": None if seen else 1}
    sweep(FOREST, X, LABELS, grid, partial=seen.append, near=near)
    assert np.flatnonzero(~seen[1].pending).tolist() == [0, 3]
