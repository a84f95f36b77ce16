"""Learning curves, leave-one-out and bias-variance against loops over scikit-learn's models."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from sklearn import linear_model as lm
from sklearn.base import is_classifier
from sklearn.metrics import accuracy_score, mean_squared_error
from sklearn.model_selection import KFold, LeaveOneOut
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.timing import Result, best_time, speedup
from genlab import (
    NeighborsRegressor,
    PolynomialLogistic,
    PolynomialRegression,
    bias_variance,
    learning_curve,
    sweep,
)
from genlab.arrays import Floats
from genlab.data import CURVES, Dataset, generate, load
from genlab.data.generators import quadrature

LOOP = "a scikit-learn loop"
DEGREES, KS = {"degree": range(1, 11)}, {"n_neighbors": range(1, 11)}
Peer = Callable[[Any], Any]  # from the swept value to a scikit-learn model


def run() -> Iterator[Result]:
    plain, ridge = PolynomialRegression(), PolynomialRegression(penalty="l2")
    parabola, sine, diabetes = (
        generate("parabola"),
        generate("sine", rows=200, seed=7),
        load("diabetes"),
    )
    logistic = lm.LogisticRegression(solver="newton-cholesky", tol=1e-8)
    for what, model, peer, data in [
        ("degree 2, 100 rows", PolynomialRegression(2), _least_squares(2), parabola),
        ("degree 8, 200 rows", PolynomialRegression(8), _least_squares(8), sine),
        ("least squares, diabetes", plain, lm.LinearRegression(), diabetes),
        ("5 neighbours, 200 rows", NeighborsRegressor(), KNeighborsRegressor(), sine),
        ("ridge, 100 rows", PolynomialRegression(8, penalty="l2"), _ridge(8), parabola),
        ("logistic, 100 rows", PolynomialLogistic(3), _on_terms(3, logistic), generate("moons")),
    ]:
        yield _every_size(what, model, peer, data)

    cars = load("mpg").select("horsepower")
    yield _leave_one_out("10 degrees, Auto MPG", plain, DEGREES, _least_squares, cars)
    yield _leave_one_out("10 degrees, 100 rows", plain, DEGREES, _least_squares, parabola)
    yield _leave_one_out(
        "10 k, 200 rows", NeighborsRegressor(), KS, KNeighborsRegressor, sine, None
    )
    yield _leave_one_out("ridge, 10 degrees, 100 rows", ridge, DEGREES, _ridge, parabola, None)

    yield _bias_variance("10 degrees, 100 rows", plain, DEGREES, _least_squares, 100)
    yield _bias_variance("ridge, 10 degrees, 1,000 rows", ridge, DEGREES, _ridge, 1000)
    yield _bias_variance("10 k, 100 rows", NeighborsRegressor(), KS, KNeighborsRegressor, 100)


def _on_terms(degree: int, model: Any) -> Any:
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), StandardScaler(), model)


def _least_squares(degree: int) -> Any:
    return _on_terms(degree, lm.LinearRegression(tol=1e-15))  # its default would drop terms


def _ridge(degree: int) -> Any:
    return _on_terms(degree, lm.Ridge())


def _every_size(what: str, model: Any, peer: Any, data: Dataset) -> Result:
    X, y = data.X, data.y
    splits = list(KFold(5, shuffle=True, random_state=0).split(X))
    # From here on each fit is unique, so the two sides must agree.
    sizes = range(X.shape[1] + 12, min(len(train) for train, _ in splits) + 1)
    score = accuracy_score if is_classifier(model) else mean_squared_error

    def scores(train: Any, held: Any) -> list[float]:
        peer.fit(X[train], y[train])
        return [score(y[rows], peer.predict(X[rows])) for rows in (train, held)]

    ours, curve = best_time(lambda: learning_curve(model, X, y, sizes=sizes, cv=splits))
    theirs, expected = best_time(
        lambda: [[scores(train[:m], held) for train, held in splits] for m in sizes], 1
    )
    assert_allclose(curve.table[["train", "validation"]], np.mean(expected, axis=1), rtol=1e-6)
    return speedup(
        f"Learning curve at {len(sizes)} sizes x 5 folds, {what}", LOOP, ours, theirs, 30
    )


def _leave_one_out(
    what: str,
    model: Any,
    grid: dict[str, Sequence[int]],
    peer: Peer,
    data: Dataset,
    target: float | None = 200,
) -> Result:
    X, y, (values,) = data.X, data.y, grid.values()

    def predictions(model: Any) -> list[float]:
        return [
            model.fit(X[train], y[train]).predict(X[held])[0]
            for train, held in LeaveOneOut().split(X)
        ]

    ours, result = best_time(lambda: sweep(model, X, y, grid, cv="loo"))
    theirs, expected = best_time(lambda: [predictions(peer(value)) for value in values], 1)
    assert_allclose(result.validation, np.mean((expected - y) ** 2, axis=1), rtol=1e-6)
    return speedup(f"Leave-one-out, {what}", LOOP, ours, theirs, target)


def _bias_variance(
    what: str, model: Any, grid: dict[str, Sequence[int]], peer: Peer, rows: int
) -> Result:
    (nodes, weights), (values,), truth = quadrature(), grid.values(), CURVES["sine"].truth
    drawn = bias_variance(model, "sine", grid, rows=rows, at=nodes)
    X, new = drawn.x[:, None], nodes[:, None]

    def predictions(model: Any) -> Floats:
        return np.array([model.fit(X, y).predict(new) for y in drawn.targets])

    ours, result = best_time(lambda: bias_variance(model, "sine", grid, rows=rows))
    theirs, fits = best_time(lambda: np.array([predictions(peer(value)) for value in values]), 1)
    assert_allclose(drawn.predictions, fits, atol=1e-8)
    # The loop only samples the variance. The mean fit is the fit to the truth.
    assert_allclose(result.table["variance"], fits.var(axis=1, ddof=1) @ weights, rtol=0.25)
    means = np.array([peer(value).fit(X, truth(drawn.x)).predict(new) for value in values])
    assert_allclose(result.table["bias2"], (means - truth(nodes)) ** 2 @ weights, rtol=1e-6)
    return speedup(f"Bias and variance of 200 draws, {what}", LOOP, ours, theirs, 100)
