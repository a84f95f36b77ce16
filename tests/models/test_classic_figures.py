"""The classic experiments, against 300-digit arithmetic, verified optima and NIST."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, StratifiedKFold

from genlab import NeighborsClassifier, PolynomialRegression, learning_curve, sweep
from genlab.data import generate, load
from genlab.evaluation import scores
from genlab.evaluation.splits import holdout, make_splits

SPLIT = holdout(100, 0.25, 666)
DIGITS_GRID = {"n_neighbors": range(2, 11), "p": range(1, 6)}
VOTER = NeighborsClassifier(weights="distance")


def measured(model, X, y, split):
    model.fit(X[split[0]], y[split[0]])
    found = {
        "coefficients": model.coef_,
        "intercept": model.intercept_,
        "support": np.flatnonzero(model.coef_) + 1,
    }
    for side, rows in zip(("train", "test"), split, strict=True):
        found[f"{side}_mse"] = scores.mse(y[rows], model.predict(X[rows]))
        found[f"{side}_r2"] = scores.r2(y[rows], model.predict(X[rows]))
    return found


def curve_figure(name, kind, setting, quantity):
    data = generate(name)
    if kind in ("ridge", "lasso"):
        penalty, alpha = "l2" if kind == "ridge" else "l1", float(setting.removeprefix("alpha"))
        model = PolynomialRegression(20, penalty=penalty, alpha=alpha)
    else:
        model = PolynomialRegression(int(setting.removeprefix("degree")))
    if kind != "learning_curve":
        return measured(model, data.X, data.y, SPLIT)[quantity]
    sizes = [m for m in (5, 10, 25, 50, 75) if m > model.degree]
    table = learning_curve(model, data.X, data.y, sizes=sizes, cv=[SPLIT], scoring="rmse").table
    return table["train" if quantity == "train_rmse" else "validation"]


def check(figures, prefix, count, compute):
    chosen = [f for f in figures.values() if f["id"].startswith(prefix)]
    chosen = [f for f in chosen if f["expected"] is not None]
    assert len(chosen) == count
    for figure in chosen:
        np.testing.assert_allclose(
            compute(figure["id"]), figure["expected"], rtol=figure["rel_tol"], err_msg=figure["id"]
        )


@pytest.mark.parametrize(("name", "count"), [("line", 29), ("parabola", 18)])
def test_curves(figures, name, count):
    def compute(id_):
        _, kind, rest = id_.split(".", 2)
        return curve_figure(name, kind, *rest.rsplit(".", 1))

    check(figures, name, count, compute)


def test_one_extrapolated_point_makes_the_famous_error():
    data = generate("line")
    train, test = map(data.take, SPLIT)
    errors = (PolynomialRegression(20).fit(train.X, train.y).predict(test.X) - test.y) ** 2
    assert errors.mean() == pytest.approx(167.94010871, rel=1e-9)
    assert errors.max() / errors.sum() == pytest.approx(0.99, abs=0.005)
    assert not train.X.min() <= test.X[errors.argmax(), 0] <= train.X.max()


def test_boston(figures, shared):
    table = pd.read_csv(shared / "reference" / "boston_house.csv", index_col=0).to_numpy()
    models = {
        "ols": PolynomialRegression(),
        "ridge": PolynomialRegression(penalty="l2", alpha=10, standardize=False),
        "elastic_net": PolynomialRegression(penalty="elasticnet", alpha=0.1, standardize=False),
    }

    def compute(id_):
        _, kind, quantity = id_.split(".")
        return measured(models[kind], table[:, :-1], table[:, -1], holdout(506, 0.3, 0))[quantity]

    check(figures, "boston", 18, compute)


def test_kfold(figures):
    splits = make_splits(KFold(5), np.zeros(10))
    check(figures, "kfold", 1, lambda _: [held for _, held in splits])


def blocks_per_class(y, count):
    fold = np.empty(len(y), dtype=int)
    for label in np.unique(y):
        for i, block in enumerate(np.array_split(np.flatnonzero(y == label), count)):
            fold[block] = i
    return [(fold != i, fold == i) for i in range(count)]


@cache
def digits_search(protocol):
    digits, split = load("digits"), holdout(1797, 0.4, 666)
    if protocol == "holdout":
        return sweep(VOTER, digits.X, digits.y, DIGITS_GRID, cv=[split])
    train = digits.take(split[0])
    cv = blocks_per_class(train.y, 3) if "class" in protocol else StratifiedKFold(int(protocol[2]))
    return sweep(VOTER, train.X, train.y, DIGITS_GRID, cv=cv)


def test_digits(figures):
    train, test = map(load("digits").take, holdout(1797, 0.4, 666))

    def compute(id_):
        _, protocol, quantity = id_.split(".")
        if protocol == "grid":
            return digits_search("cv3").fold_scores.size
        if protocol == "refit":
            model = NeighborsClassifier(weights="distance", **digits_search("cv3").best)
            return model.fit(train.X, train.y).score(test.X, test.y)
        result = digits_search(protocol)
        return list(result.best.values()) if quantity == "best" else result.validation.max()

    check(figures, "digits", 10, compute)


def test_digits_settings_that_share_the_top_score():
    def tied(result):
        return result.table.loc[result.tied, ["n_neighbors", "p"]].to_numpy().tolist()

    nine = [[3, 2], [3, 4], [4, 3], [5, 2], [5, 3], [6, 2], [6, 3], [7, 2], [9, 4]]
    assert tied(digits_search("holdout")) == nine
    assert tied(digits_search("cv5")) == [[2, 2], [4, 3]]


def test_equal_distances_decide_the_digits_holdout():
    """One test image has its third and fourth Euclidean neighbours equally far, with different
    labels. The earlier row makes k=3, p=2 win; the later gives the published k=3, p=4."""
    digits, (train, test) = load("digits"), holdout(1797, 0.4, 666)
    forward, backward = (
        NeighborsClassifier(3, weights="distance").fit(digits.X[rows], digits.y[rows])
        for rows in (train, train[::-1])
    )
    (image,) = test[forward.predict(digits.X[test]) != backward.predict(digits.X[test])]
    (distances,), (rows,) = (
        forward.set_params(n_neighbors=4)
        .fit(digits.X[train], digits.y[train])
        .kneighbors(digits.X[[image]])
    )
    assert distances[2] == distances[3]
    assert digits.y[train[rows[2]]] != digits.y[train[rows[3]]]
    later = sweep(VOTER, digits.X, digits.y, DIGITS_GRID, cv=[(train[::-1], test)])
    assert later.best == {"n_neighbors": 3, "p": 4}


@pytest.mark.parametrize(("name", "degree", "digits"), [("Filip", 10, 12), ("Longley", 1, 11)])
def test_nist(shared, name, degree, digits):
    lines = (shared / "reference" / f"{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[30:42] if line.strip().startswith("B")]
    table = np.loadtxt(lines[60:])
    model = PolynomialRegression(degree).fit(table[:, 1:], table[:, 0])
    np.testing.assert_allclose([model.intercept_, *model.coef_], certified, rtol=10.0**-digits)


def test_auto_mpg_leave_one_out():
    cars = load("mpg").select("horsepower")
    result = sweep(PolynomialRegression(), cars.X, cars.y, {"degree": range(1, 11)}, cv="loo")
    # An Introduction to Statistical Learning, section 5.3.2.
    published = [24.23151, 19.24821, 19.33498, 19.42443, 19.03321]
    published += [18.97864, 18.83305, 18.96115, 19.06863, 19.49093]
    np.testing.assert_allclose(result.validation, published, atol=5e-6, rtol=0)
    assert (result.best, result.simplest) == ({"degree": 7}, {"degree": 2})
