import numpy as np
import pytest
from sklearn import model_selection as sk
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genlab import (
    NeighborsClassifier,
    NeighborsRegressor,
    PolynomialLogistic,
    PolynomialRegression,
    learning_curve,
    sweep,
)
from genlab.data import generate, load

PEER = make_pipeline(StandardScaler(), Ridge())


@pytest.mark.parametrize("model", [PolynomialRegression(penalty="l2"), PEER])
def test_agrees_with_scikit_learn_on_listed_rows(model):
    data, sizes = load("diabetes"), [5, 40, 294]
    cv = list(sk.KFold(3).split(data.X))
    ours = learning_curve(model, data.X, data.y, sizes=sizes, cv=cv, scoring="r2")
    _, train, held = sk.learning_curve(PEER, data.X, data.y, train_sizes=sizes, cv=cv)
    assert ours.table["rows"].tolist() == sizes
    np.testing.assert_allclose(ours.fold_scores, held)
    np.testing.assert_allclose(ours.table["train"], train.mean(axis=1))
    np.testing.assert_allclose(ours.table["se"], held.std(axis=1, ddof=1) / np.sqrt(3))


@pytest.mark.parametrize("listed", [False, True])
def test_rows_sorted_by_class(listed):
    iris = load("iris")
    cv = list(sk.StratifiedKFold(5).split(iris.X, iris.y)) if listed else 5
    curve = learning_curve(NeighborsClassifier(1), iris.X, iris.y, sizes=[3, 12], cv=cv)
    # In the table's order both would see one species, and score a third.
    assert (curve.table["validation"] > [0.7, 0.85]).all()


@pytest.mark.parametrize("listed", [False, True])
def test_rows_sorted_by_the_target(listed):
    data = generate("line", rows=300)
    data, folds = data.take(np.argsort(-data.y)), sk.KFold(5, shuffle=True, random_state=0)
    cv = list(folds.split(data.X)) if listed else folds
    curve = learning_curve(PolynomialRegression(), data.X, data.y, sizes=[30], cv=cv)
    assert curve.table["validation"][0] < 1.25 * np.var(data.y - data.X[:, 0] / 2)


@pytest.mark.parametrize(("cv", "scoring"), [(5, "mse"), ("loo", "r2")])
def test_the_last_point_is_the_cross_validated_score(cv, scoring):
    data, model = generate("cubic", rows=30), PolynomialRegression(3)
    options = {"cv": cv, "scoring": scoring, "groups": np.arange(30) // (3 if cv == 5 else 1)}
    curve = learning_curve(model, data.X, data.y, sizes=[0.5, 1.0], **options)
    whole = sweep(model, data.X, data.y, {}, **options)
    assert curve.table["validation"][1] == pytest.approx(whole.validation[0])
    assert curve.pooled == whole.pooled == (cv == "loo")


def every_size_cases():
    sine, cars, rng = generate("sine", rows=70, seed=5), load("mpg"), np.random.default_rng(0)
    X, y = rng.normal(size=(70, 2)), sine.y
    late = np.column_stack([X, np.where(np.arange(70) == 45, 9, 14.62)])
    tied = rng.integers(0, 3, (70, 2)) * 1.0
    return {
        "cubic": (PolynomialRegression(3), sine.X, y),
        "degree 25": (PolynomialRegression(25), sine.X, y),
        "the mean": (PolynomialRegression(0), X, y),
        "noiseless": (PolynomialRegression(20), sine.X, sine.X[:, 0] ** 3),
        "repeated x": (PolynomialRegression(6), cars.select("horsepower").X[:70], cars.y[:70]),
        "far and uneven": (PolynomialRegression(2), X * [1, 1e9] + [4e9, 0], y),
        "varies late": (PolynomialRegression(), late, y),
        "ridge": (PolynomialRegression(15, penalty="l2", alpha=1e-4), sine.X, y),
        "unscaled lasso": (
            PolynomialRegression(2, penalty="l1", alpha=0.1, standardize=False),
            X + 9,
            y,
        ),
        "ridge, varies late": (PolynomialRegression(penalty="l2"), late, y),
        "ridge, far row": (
            PolynomialRegression(9, penalty="l2"),
            np.where(late[:, 2:] == 9, 1e30, sine.X),
            y,
        ),
        "tied votes": (NeighborsClassifier(2), tied, np.arange(70) % 7 // 3),
        "duplicates": (NeighborsRegressor(2, p=1, weights="distance"), tied, y),
    }


@pytest.mark.parametrize(("model", "X", "y"), (cases := every_size_cases()).values(), ids=cases)
def test_every_size_equals_a_fit_of_its_own(model, X, y):
    train, held, sizes = np.arange(60), np.arange(60, 70), [60, *range(2, 61)]
    curve = learning_curve(model, X, y, sizes=sizes, cv=[(train, held)])
    assert curve.table["rows"].tolist() == sizes
    for m, *found in curve.table[["rows", "train", "validation"]][::2].itertuples(index=False):
        rows = np.append(train[:m], held)
        (predicted,) = model.solve(X[:m], y[:m]).predict(X[rows])
        each = predicted == y[rows] if curve.scoring == "accuracy" else (predicted - y[rows]) ** 2
        assert found == pytest.approx([each[:m].mean(), each[m:].mean()], rel=1e-8, abs=1e-18)


@pytest.mark.parametrize(
    "settings",
    [{"degree": 3}, {"standardize": False}, {"penalty": "elasticnet"}, {"penalty": "l1"}],
)
@pytest.mark.parametrize("odd", [None, "late class", "far row"])
def test_logistic_fits_that_follow_each_other_equal_fresh_ones(settings, odd):
    data, sizes = generate("moons", rows=40), np.arange(1, 41)
    X, y = data.X * [1, 30] + 5, np.array(["a", "b", "c"])[data.y]
    if odd == "late class":
        y[25::5] = "c"
    elif odd == "far row":
        X[25, 0] = 1e5
    model = PolynomialLogistic(**settings)
    runs = list(model.solve_growing(X, y, sizes))
    assert (len(runs) == 40) == (model.penalty == "l1")
    assert all(run.converged.all() for run in runs)
    proba = [each for run in runs for each in run.predict_proba(X[:25])]
    for m, found in list(zip(sizes, proba, strict=True))[::3]:
        (fresh,) = model.solve(X[:m], y[:m]).predict_proba(X[:25])
        np.testing.assert_allclose(found, fresh, atol=1e-5)


def test_a_logistic_fit_with_no_weights_gives_even_classes_to_the_first():
    X, y = generate("moons", rows=40).X, np.arange(40) % 2
    runs = PolynomialLogistic(penalty="elasticnet", C=1e-3).solve_growing(X, y, np.arange(5, 41))
    assert not np.concatenate([run.predict(X) for run in runs]).any()


def test_sizes_share_their_fits(monkeypatch):
    data, calls, solve = generate("sine", rows=200), [], PolynomialRegression.solve
    monkeypatch.setattr(
        PolynomialRegression, "solve", lambda *given: calls.append(1) or solve(*given)
    )
    learning_curve(PolynomialRegression(3), data.X, data.y, sizes=range(10, 161))
    assert 5 <= len(calls) <= 30


def test_default_sizes_leave_room_for_k():
    iris = load("iris")
    rows = learning_curve(NeighborsClassifier(30), iris.X, iris.y).table["rows"]
    assert rows.tolist() == list(range(30, 121, 10))


@pytest.mark.parametrize("sizes", [[], [0], [81], [2.5], ["all"], 10, "10"])
def test_bad_sizes(sizes):
    data = generate("line")
    with pytest.raises(ValueError, match=r"sizes is empty|from 1 to 80|sizes must be a list"):
        learning_curve(PolynomialRegression(), data.X, data.y, sizes=sizes)


@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (PolynomialRegression(), {"degree": [0, 3, 1]}),
        (PolynomialRegression(penalty="l2"), {"standardize": [True, False], "alpha": [0.1, 9]}),
        (NeighborsRegressor(), {"n_neighbors": [1, 4, 20]}),
    ],
)
def test_a_grid_gives_each_setting_s_own_curve(model, grid, rows):
    data, sizes = generate("sine", rows=rows), [rows // 2, 8]
    curve = learning_curve(model, data.X, data.y, grid=grid, sizes=sizes, cv=3)
    assert curve.table["rows"].tolist() == np.repeat(sizes, len(curve.table) // 2).tolist()
    for at, row in enumerate(curve.table.to_dict("records")):
        setting = {
            name: min(row[name], row["rows"]) if "n_" in name else row[name] for name in grid
        }
        alone = clone(model).set_params(**setting)
        expected = learning_curve(alone, data.X, data.y, sizes=[row["rows"]], cv=3)
        np.testing.assert_allclose(curve.fold_scores[at], expected.fold_scores[0], rtol=1e-7)
        np.testing.assert_allclose(curve.train_fold_scores[at], expected.train_fold_scores[0])
        assert row["train"] == pytest.approx(curve.train_fold_scores[at].mean())


def test_a_class_too_small_for_the_folds_is_named():
    labels = np.repeat(["common", "usual", "rare"], [20, 20, 3])
    with pytest.warns(UserWarning, match=r"5 folds in class 'rare' \(3 rows\)\."):
        learning_curve(NeighborsClassifier(1), np.arange(43.0)[:, None], labels, sizes=[9])
