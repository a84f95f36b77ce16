"""`sweep`, against scikit-learn's own search and scores."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn import model_selection as sk
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    StandardScaler,
)
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeRegressor

from genlab import NeighborsClassifier, NeighborsRegressor, PolynomialRegression, sweep
from genlab.data import generate

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3))
y = X[:, 0] ** 2 + X[:, 1] + rng.normal(size=60)
LABELS = {n: np.array(list("cab"))[y.argsort().argsort() * n // 60] for n in (2, 3)}
FOLDS = sk.KFold(3, shuffle=True, random_state=1)
RIDGE = PolynomialRegression(penalty="l2")
THEIR_NAMES = {
    "mse": "neg_mean_squared_error",
    "rmse": "neg_root_mean_squared_error",
    "mae": "neg_mean_absolute_error",
    "log_loss": "neg_log_loss",
    "roc_auc": "roc_auc_ovr",
}


def assert_as_searched(model, X, y, grid, scoring="mse", peer=None, peer_grid=None):
    """The grids' keys must be in alphabetical order, which is how scikit-learn takes them."""
    ours = sweep(model, X, y, grid, cv=FOLDS, scoring=scoring, train_scores=True)
    name = THEIR_NAMES.get(scoring, scoring)
    options = {"cv": FOLDS, "scoring": name, "return_train_score": True, "refit": False}
    theirs = sk.GridSearchCV(model if peer is None else peer, peer_grid or grid, **options)
    results, sign = theirs.fit(X, y).cv_results_, -1 if name.startswith("neg") else 1
    for column, expected in [
        ("validation", sign * results["mean_test_score"]),
        ("train", sign * results["mean_train_score"]),
        ("se", results["std_test_score"] / np.sqrt(2)),
    ]:
        np.testing.assert_allclose(ours.table[column], expected, rtol=1e-8, atol=1e-12)
    assert ours.best_index == theirs.best_index_
    assert peer_grid or ours.best == theirs.best_params_
    assert not ours.pooled
    return ours


@pytest.mark.parametrize("scoring", ["mse", "rmse", "mae", "r2"])
def test_ridge_against_a_scikit_learn_pipeline(scoring):
    peer = make_pipeline(PolynomialFeatures(include_bias=False), StandardScaler(), Ridge())
    grid = {"degree": [3, 1, 2], "alpha": [1e-3, 10]}
    peer_grid = {"polynomialfeatures__degree": grid["degree"], "ridge__alpha": grid["alpha"]}
    result = assert_as_searched(RIDGE, X, y, grid, scoring, peer, peer_grid)
    assert list(result.table) == ["degree", "alpha", "validation", "se", "train"]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("scoring", ["accuracy", "balanced_accuracy", "log_loss", "roc_auc"])
def test_neighbours_against_scikit_learn(scoring, classes):
    grid = {"n_neighbors": [8, 3], "p": [1, 3], "weights": ["uniform", "distance"]}
    peer = KNeighborsClassifier(algorithm="kd_tree")
    assert_as_searched(NeighborsClassifier(), X, LABELS[classes], grid, scoring, peer)


@pytest.mark.parametrize("columns", [1, 3])
def test_a_list_of_grids_equals_single_fits(columns):
    grid = [
        {"degree": [2, 0, 4]},
        {"alpha": [0.01, 1], "degree": [3, 1], "penalty": ["l1", "l2"]},
        {"l1_ratio": [0, 0.5], "penalty": ["elasticnet"], "standardize": [False]},
    ]
    table = assert_as_searched(PolynomialRegression(), X[:, :columns], y, grid).table
    assert table["penalty"].tolist()[2:5] == [None, "l1", "l2"]
    assert table["degree"].tolist()[-2:] == [1, 1]


def test_a_pipeline_learns_its_steps_inside_each_fold():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "kind": ["once", *LABELS[3][1:]]})
    frame.loc[::7, "a"], frame.index = np.nan, frame.index[::-1]
    encode = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    prepare = make_column_transformer((SimpleImputer(), ["a", "b"]), (encode, ["kind"]))
    model = Pipeline([("prepare", prepare), ("cut", PCA()), ("fit", RIDGE)])
    grid = {"cut__n_components": [2, 4], "fit__alpha": [0.1, 10]}
    result = assert_as_searched(model, frame, pd.Series(y, frame.index), grid)
    assert set(result.simplest) == set(grid)


def test_a_pipeline_transforms_once_a_fold():
    sizes = []
    spy = FunctionTransformer(lambda Z: sizes.append(len(Z)) or Z)
    grid = {"fit__alpha": [1, 2], "fit__penalty": ["l1", "l2"]}
    sweep(Pipeline([("spy", spy), ("fit", RIDGE)]), X, y, grid, cv=3)
    assert sizes == [40, 20] * 3


def test_whole_steps_can_be_swept():
    model = Pipeline([("scale", StandardScaler()), ("fit", RIDGE)])
    grid = [
        {"fit": [NeighborsRegressor()], "fit__p": [1, 2], "scale": ["passthrough", PCA(2)]},
        {"fit": [LinearRegression()]},
    ]
    assert assert_as_searched(model, X, y, grid).simplest is None


def test_other_estimators_go_by_the_plain_route():
    tree = DecisionTreeRegressor(random_state=0)
    assert assert_as_searched(tree, X, y, {"max_depth": [1, 3, None]}).simplest is None
    ours = sweep(LinearSVC(), X, LABELS[2], {}, cv=FOLDS, scoring="roc_auc")
    theirs = sk.cross_val_score(LinearSVC(), X, LABELS[2], cv=FOLDS, scoring="roc_auc")
    np.testing.assert_allclose(ours.fold_scores[0], theirs)


@pytest.mark.parametrize(
    ("scoring", "metric"),
    [
        ("r2", metrics.r2_score),
        ("rmse", metrics.root_mean_squared_error),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("roc_auc", metrics.roc_auc_score),
    ],
)
def test_leave_one_out_pools_with_a_jackknife_error(scoring, metric):
    numeric = scoring in ("r2", "rmse")
    model, truth = (RIDGE, y[:20]) if numeric else (NeighborsClassifier(), y[:20] > 1)
    method = "predict_proba" if scoring == "roc_auc" else "predict"
    predicted = sk.cross_val_predict(model, X[:20], truth, cv=sk.LeaveOneOut(), method=method)
    predicted = predicted.reshape(20, -1)[:, -1]
    without = [metric(np.delete(truth, i), np.delete(predicted, i)) for i in range(20)]
    result = sweep(model, X[:20], truth, {}, cv="loo", scoring=scoring)
    assert result.validation == pytest.approx([metric(truth, predicted)])
    assert result.se == pytest.approx([np.sqrt(19 * np.var(without))])
    assert result.pooled
    assert "pooled" in repr(result)


def test_twelve_rows_of_noise_choose_the_mean():
    noise = np.random.default_rng(0).normal(size=(12, 2))
    grid = {"degree": range(6)}
    result = sweep(PolynomialRegression(), noise[:, :1], noise[:, 1], grid, cv="loo", scoring="r2")
    assert result.validation[0] == pytest.approx(1 - (12 / 11) ** 2)
    assert result.simplest == {"degree": 0}


def test_a_target_constant_within_a_fold_is_pooled():
    flat = np.where(np.arange(60) < 20, 14.62, y)
    result = sweep(RIDGE, X, flat, {}, cv=sk.KFold(3), scoring="r2")
    predicted = sk.cross_val_predict(RIDGE, X, flat, cv=sk.KFold(3))
    assert result.validation == pytest.approx([metrics.r2_score(flat, predicted)])


def test_log_loss_when_training_rows_lack_a_class():
    labels = np.array(["aa", *LABELS[3][1:]])
    train, held = np.arange(20, 60), np.arange(20)
    known = KNeighborsClassifier(9).fit(X[train], labels[train]).predict_proba(X[held])
    expected = metrics.log_loss(labels[held], np.insert(known, 1, 0, axis=1))
    result = sweep(NeighborsClassifier(9), X, labels, {}, cv=[(train, held)], scoring="log_loss")
    assert result.validation == pytest.approx([expected])


def test_a_class_of_one_row_still_has_a_training_score():
    rare = np.arange(60) == 7
    result = sweep(NeighborsClassifier(1), X, rare, {}, scoring="roc_auc", train_scores=True)
    assert result.pooled
    assert result.table["train"].tolist() == [1]


def test_groups_keep_repeated_rows_from_flattering():
    copies, groups = np.repeat(X, 4, axis=0), np.arange(240) // 4
    leaky, honest = (
        sweep(NeighborsRegressor(1), copies, y.repeat(4), {}, groups=g).validation[0]
        for g in (None, groups)
    )
    assert leaky < 0.1 < 1 < honest


@given(seed=st.integers(0, 999), penalty=st.sampled_from(["l2", "l1", "elasticnet"]))
def test_the_one_standard_error_choice_is_never_less_penalised(seed, penalty):
    data, model = generate("sine", rows=30, seed=seed), PolynomialRegression(8, penalty=penalty)
    alphas = np.random.default_rng(seed).permutation(np.logspace(-4, 3, 15))
    result = sweep(model, data.X, data.y, {"alpha": alphas})
    best = result.validation.argmin()
    near = result.validation <= result.validation[best] + result.se[best]
    assert result.simplest["alpha"] == alphas[near].max() >= result.best["alpha"]


def test_simpler_means_lower_degree_then_larger_alpha_or_larger_k():
    for model, grid, signs in [
        (RIDGE, {"degree": [4, 3, 2, 1], "alpha": [0.1, 10, 1, 100]}, [True, False]),
        (NeighborsRegressor(), {"n_neighbors": range(1, 30)}, [False]),
    ]:
        result = sweep(model, X, y, grid)
        top = result.table.loc[result.validation.argmin()]
        near = result.table[result.validation <= top["validation"] + top["se"]]
        first = near.sort_values(list(grid), ascending=signs).iloc[0]
        assert result.simplest == first[list(grid)].to_dict() != result.best


def test_the_first_top_score_wins_and_a_part_has_its_own_choices():
    result = sweep(PolynomialRegression(penalty="l1"), X, y, {"alpha": [1e3, 1e4, 1e2]})
    assert (result.best, result.simplest) == ({"alpha": 1e3}, {"alpha": 1e4})
    assert result.among(np.array([False, False, True])).best == {"alpha": 1e2}


def test_progress_rises_to_one():
    heard = []
    sweep(RIDGE, X, y, {"penalty": ["l1", "l2"]}, cv=2, progress=heard.append)
    assert heard == [0.25, 0.5, 0.75, 1]


def spoilt(values, value):
    values = values.astype(object if value is None else float)
    values[3] = value
    return values


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"grid": []}, "grid holds no settings"),
        ({"grid": [1, 2]}, "grid must map parameter names"),
        ({"grid": None}, "grid must map parameter names"),
        ({"grid": {"alpha": 1}}, r"grid\['alpha'\] must be a list"),
        ({"grid": {"alpha": []}}, "is empty"),
        ({"grid": {"alpah": [1]}}, "no parameter 'alpah'. Did you mean 'alpha'"),
        ({"model": Pipeline([("fit", RIDGE)]), "grid": {"alpha": [1]}}, "mean 'fit__alpha'"),
        ({"grid": {"alpha": [1, -1]}}, "above 0"),
        ({"grid": {"l1_ratio": [0.1, 0.9]}}, "Sweeping l1_ratio has no effect"),
        ({"model": PolynomialRegression(), "grid": {"alpha": [1, 2]}}, "there is no penalty"),
        ({"model": NeighborsRegressor(), "grid": {"n_neighbors": [49]}}, "49, more than the rows"),
        ({"scoring": "accuracy"}, "for a regressor must be one of 'mse'"),
        ({"model": LinearSVC(), "y": y > 0, "scoring": "log_loss"}, "LinearSVC gives none"),
        ({"model": NeighborsClassifier()}, "continuous"),
        ({"model": NeighborsClassifier(), "y": spoilt(LABELS[2], None)}, "missing in 1 of 60"),
        ({"y": LABELS[2]}, "y holds text, but a regressor needs numbers"),
        ({"X": X[:1], "y": y[:1]}, "needs at least 2 rows"),
        ({"y": y[1:]}, "X has 60 rows but y has 59"),
        ({"y": spoilt(y, np.inf)}, "y contains infinity"),
        ({"X": spoilt(X, -np.inf)}, "X contains infinity"),
        ({"X": spoilt(X, np.nan)}, "X contains NaN"),
        ({"y": np.ones(60), "scoring": "r2"}, "y is the same in all validation rows"),
        ({"cv": 61}, "60 rows cannot make 61 folds"),
        ({"cv": 1}, "cv must be from 2 to 60"),
        ({"cv": "all"}, "cv must be a fold count, 'loo'"),
        ({"cv": []}, "cv holds no splits"),
        ({"cv": [1, 2]}, "must be a pair"),
        ({"cv": [([0, 1], [])]}, "non-empty list of row numbers"),
        ({"cv": [([0, 1], [60])]}, "outside 0 to 59"),
        ({"groups": [1, 2]}, "groups has 2 entries for 60 rows"),
        ({"groups": np.arange(60) % 3}, "3 groups cannot make 5 folds"),
        ({"groups": spoilt(LABELS[3], None)}, "groups is missing in 1 of 60"),
        ({"groups": np.zeros(60), "cv": "loo"}, "at least 2 groups"),
    ],
)
def test_bad_input(change, message):
    with pytest.raises(ValueError, match=message):
        sweep(**{"model": RIDGE, "X": X, "y": y, "grid": {}} | change)
