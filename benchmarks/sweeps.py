"""`sweep` against scikit-learn's searches, on the same folds and with the same answers."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from sklearn import linear_model as lm
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, KFold, StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.timing import Result, best_time, speedup
from genlab import NeighborsClassifier, PolynomialRegression, sweep
from genlab.arrays import Floats
from genlab.data import generate, load
from genlab.evaluation.splits import holdout

FOLDS = KFold(5, shuffle=True, random_state=0)  # what cv=5 stands for
DEGREES, ALPHAS = range(1, 21), np.logspace(-6, 6, 40)


def run() -> Iterator[Result]:
    yield _degree_by_alpha("Ridge", "l2", lm.Ridge(), 1500)
    yield _degree_by_alpha("Lasso", "l1", lm.Lasso(), 50)
    yield _degree_by_alpha("Elastic net", "elasticnet", lm.ElasticNet(), 50)
    yield _digits()


def _once(peer: Any, X: Floats, y: Floats) -> tuple[float, Any]:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return best_time(lambda: peer.fit(X, y), 1)


def _degree_by_alpha(name: str, penalty: str, peer: Any, target: float) -> Result:
    data, model = generate("parabola"), PolynomialRegression(penalty=penalty)
    grid = {"degree": DEGREES, "alpha": ALPHAS}
    ours, result = best_time(lambda: sweep(model, data.X, data.y, grid), 30)
    steps = [("a", PolynomialFeatures(include_bias=False)), ("b", StandardScaler()), ("c", peer)]
    search = GridSearchCV(
        Pipeline(steps),
        {"a__degree": grid["degree"], "c__alpha": grid["alpha"]},
        cv=FOLDS,
        scoring="neg_mean_squared_error",
        refit=False,
    )
    theirs, search = _once(search, data.X, data.y)
    expected = -search.cv_results_["mean_test_score"]
    if penalty == "l2":
        assert_allclose(result.validation, expected, rtol=1e-6)
    else:  # at weaker penalties, coordinate descent stops short of the optimum
        strong = result.table["alpha"] >= 0.1
        assert_allclose(result.validation[strong], expected[strong], rtol=1e-2)
        _check_optimal(model, data.X, data.y, result.fold_scores)
        name += " (exact)"
    what = f"{name}, 20 degrees x 40 alphas x 5 folds"
    return speedup(what, "GridSearchCV", ours, theirs, target)


def _check_optimal(model: PolynomialRegression, X: Floats, y: Floats, errors: Any) -> None:
    """Every fit behind `errors` meets the optimality conditions on scikit-learn's own terms."""
    share, alphas = 1.0 if model.penalty == "l1" else model.l1_ratio, np.tile(ALPHAS, len(DEGREES))
    l1, l2 = alphas[:, None] * share, alphas[:, None] * (1 - share)
    used = np.arange(DEGREES[-1]) < np.repeat(DEGREES, len(ALPHAS))[:, None]
    terms = PolynomialFeatures(DEGREES[-1], include_bias=False).fit_transform(X)
    for (train, held), found in zip(FOLDS.split(X), errors.T, strict=True):
        Z = StandardScaler().fit(terms[train]).transform(terms)
        w = model.solve(X[train], y[train], degree=DEGREES, alpha=ALPHAS).standardized()
        residuals = y - y[train].mean() - w @ Z.T
        pull = residuals[:, train] @ Z[train] / len(train) - l2 * w
        excess = np.where(w == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(w)))
        assert (excess <= 1e-4 * l1)[used].all()
        assert not w[~used].any()
        assert_allclose(found, np.mean(residuals[:, held] ** 2, axis=1), rtol=1e-8)


def _digits() -> Result:
    data, model = load("digits").take(holdout(1797, 0.4, 666)[0]), NeighborsClassifier()
    grid, folds = {"n_neighbors": range(2, 11), "p": range(1, 6)}, StratifiedKFold(5)
    ours, result = best_time(lambda: sweep(model, data.X, data.y, grid, cv=folds))
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=folds, refit=False)
    theirs, search = _once(search, data.X, data.y)
    # scikit-learn orders equal distances as it likes, which can move a few images.
    assert_allclose(result.validation, search.cv_results_["mean_test_score"], atol=4 / len(data))
    return speedup("Digits, 9 k x 5 p x 5 folds", "GridSearchCV", ours, theirs, 150)
