"""`sweep`, against scikit-learn's own search and scores."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import metrics
from sklearn import model_selection as sk
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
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

from genlab import (
    NeighborsClassifier,
    NeighborsRegressor,
    PolynomialLogistic,
    PolynomialRegression,
    sweep,
)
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


def assert_as_searched(model, X, y, grid, scorings=("mse",), peer=None, peer_grid=None):
    """The grids' keys must be in alphabetical order, which is how scikit-learn takes them."""
    names = {scoring: THEIR_NAMES.get(scoring, scoring) for scoring in scorings}
    options = {"cv": FOLDS, "scoring": names, "return_train_score": True, "refit": False}
    theirs = sk.GridSearchCV(model if peer is None else peer, peer_grid or grid, **options)
    results = theirs.fit(X, y).cv_results_
    for scoring, name in names.items():
        ours = sweep(model, X, y, grid, cv=FOLDS, scoring=scoring, train_scores=True)
        sign = -1 if name.startswith("neg") else 1
        for column, expected in [
            ("validation", sign * results[f"mean_test_{scoring}"]),
            ("train", sign * results[f"mean_train_{scoring}"]),
            ("se", results[f"std_test_{scoring}"] / np.sqrt(2)),
        ]:
            np.testing.assert_allclose(ours.table[column], expected, rtol=1e-8, atol=1e-12)
        assert ours.best_index == results[f"rank_test_{scoring}"].argmin()
        assert peer_grid or ours.best == results["params"][ours.best_index]
        assert not ours.pooled
    return ours


def test_ridge_against_a_scikit_learn_pipeline():
    peer = make_pipeline(PolynomialFeatures(include_bias=False), StandardScaler(), Ridge())
    grid = {"degree": [3, 1, 2], "alpha": [1e-3, 10]}
    peer_grid = {"polynomialfeatures__degree": grid["degree"], "ridge__alpha": grid["alpha"]}
    result = assert_as_searched(RIDGE, X, y, grid, ["mse", "rmse", "mae", "r2"], peer, peer_grid)
    assert list(result.table) == ["degree", "alpha", "validation", "se", "train"]


@pytest.mark.parametrize(
    ("classes", "ks", "ps", "scorings"),
    [
        (3, [8, 3], [1, 3], ["log_loss"]),
        (3, [8], [1], ["accuracy", "balanced_accuracy", "roc_auc"]),
        (2, [3], [3], ["accuracy", "balanced_accuracy", "log_loss", "roc_auc"]),
    ],
)
def test_neighbours_against_scikit_learn(classes, ks, ps, scorings):
    grid = {"n_neighbors": ks, "p": ps, "weights": ["uniform", "distance"]}
    peer = KNeighborsClassifier(algorithm="kd_tree")
    assert_as_searched(NeighborsClassifier(), X, LABELS[classes], grid, scorings, peer)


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


@pytest.mark.parametrize("change", [{}, {"fit__degree": [2]}, {"fit__standardize": [False]}])
def test_a_scaler_is_skipped_only_where_it_changes_nothing(change):
    model, far = Pipeline([("scale", StandardScaler()), ("fit", RIDGE)]), X * [1, 10, 0.1] + 5
    assert assert_as_searched(model, far, y, change).grid.batches[0].direct == (not change)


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


@pytest.mark.parametrize("values", [[14.62], [0.3, 0.1 + 0.2]])
def test_a_target_constant_within_a_fold_is_pooled(values):
    flat = np.append(np.resize(values, 20), y[20:])
    result = sweep(RIDGE, X, flat, {}, cv=sk.KFold(3), scoring="r2")
    predicted = sk.cross_val_predict(RIDGE, X, flat, cv=sk.KFold(3))
    assert result.validation == pytest.approx([metrics.r2_score(flat, predicted)])


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        (NeighborsClassifier(9), KNeighborsClassifier(9)),
        (
            PolynomialLogistic(standardize=False),
            LogisticRegression(solver="newton-cholesky", tol=1e-10),
        ),
    ],
)
def test_log_loss_when_training_rows_lack_a_class(model, peer):
    labels = np.array(["aa", *LABELS[3][1:]])
    train, held = np.arange(20, 60), np.arange(20)
    known = peer.fit(X[train], labels[train]).predict_proba(X[held])
    expected = metrics.log_loss(labels[held], np.insert(known, 1, 0, axis=1))
    result = sweep(model, X, labels, {}, cv=[(train, held)], scoring="log_loss")
    assert result.validation == pytest.approx([expected])


def test_a_class_of_one_row_still_has_a_training_score():
    rare = np.arange(60) == 7
    with pytest.warns(UserWarning, match=r"5 folds in class True \(1 row\)"):
        result = sweep(NeighborsClassifier(1), X, rare, {}, scoring="roc_auc", train_scores=True)
    assert result.pooled
    assert result.table["train"].tolist() == [1]


@pytest.mark.parametrize("kind", [object, "category", "boolean", "Int64", "string"])
def test_labels_of_any_type_score_alike(kind):
    model, labels = NeighborsClassifier(p=1), pd.Series(y > 1)
    expected = sk.cross_val_score(KNeighborsClassifier(p=1), X, labels, cv=FOLDS)
    assert sweep(model, X, labels.astype(kind), {}, cv=FOLDS).fold_scores[0] == pytest.approx(
        expected
    )


def test_float32_is_scored_in_float64():
    narrow = X.astype(np.float32) + 1000, y.astype(np.float32) + 1000
    wide = [part.astype(float) for part in narrow]
    assert sweep(RIDGE, *narrow, {"degree": [3]}).table.equals(
        sweep(RIDGE, *wide, {"degree": [3]}).table
    )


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


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (RIDGE, {"degree": [1, 2, 4, 8], "alpha": [1e3, 10, 0.1, 1e-3]}),
        (PolynomialLogistic(2), {"C": [1e-3, 0.1, 1, 100]}),
        (NeighborsClassifier(), {"n_neighbors": [15, 9, 5, 3, 1]}),
    ],
)
def test_the_one_standard_error_choice_is_the_first_near_one_from_the_simple_end(model, grid):
    """Each grid runs from simple to complex, and is swept in a random order."""
    moved = 0
    for seed in range(6):
        data, rng = (
            generate("sine" if model is RIDGE else "moons", rows=40, seed=seed),
            np.random.default_rng(seed),
        )
        shuffled = {name: rng.permutation(values) for name, values in reversed(grid.items())}
        result = sweep(model, data.X, data.y, shuffled, cv=3)
        loss = result.validation if model is RIDGE else -result.validation
        near = result.table[loss <= loss.min() + result.se[result.best_index] + 1e-12]
        simplest, best, *others = (
            [values.index(setting[name]) for name, values in grid.items()]
            for setting in [result.simplest, result.best, *near.to_dict("records")]
        )
        assert simplest == min(others) <= best
        moved += simplest < best
    assert moved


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
        ({"grid": {1: [1]}}, "grid must map parameter names"),
        ({"grid": {"alpha": np.array(1)}}, "must be a list"),
        ({"model": PolynomialRegression}, "model must be an estimator"),
        ({"model": StandardScaler()}, "makes no predictions"),
        ({"model": NeighborsRegressor(60), "cv": "loo"}, "60, more than the rows"),
        ({"X": None}, "X must be a table"),
        ({"X": y}, "X must have rows and columns"),
        ({"X": csr_array(X)}, "X is sparse"),
        ({"X": pd.DataFrame({"x": y, "kind": LABELS[2]})}, "'kind' does not hold numbers"),
        ({"X": pd.DataFrame({"day": pd.date_range("2020", periods=60)})}, "'day' does not hold"),
        ({"y": pd.date_range("2020", periods=60)}, "y holds dates"),
        ({"y": y * 1e200}, "squared errors do not fit"),
        ({"y": y * 1e-200}, "squared errors do not fit"),
        ({"random_state": -1}, "random_state must be a whole number"),
        ({"cv": sk.KFold}, "cv must be a fold count"),
        ({"groups": "abc"}, "groups must be one list"),
        ({"groups": np.arange(60) % 6, "cv": list(FOLDS.split(X))}, "one group on both sides"),
        ({"grid": {"alpha": []}}, "is empty"),
        ({"grid": {"alpah": [1]}}, "no parameter 'alpah'. Did you mean 'alpha'"),
        ({"model": Pipeline([("fit", RIDGE)]), "grid": {"alpha": [1]}}, "mean 'fit__alpha'"),
        ({"grid": {"alpha": [0, -1]}}, "above 0"),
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
