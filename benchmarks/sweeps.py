"""`sweep` against scikit-learn's searches, on the same folds and with the same answers."""

import tracemalloc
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
TABLE_GRID = {"alpha": np.logspace(0, -3, 100)}


def run() -> Iterator[Result]:
    yield _degree_by_alpha("Ridge", "l2", lm.Ridge(), target=1000)
    yield _degree_by_alpha("Lasso", "l1", lm.Lasso())
    yield _degree_by_alpha("Elastic net", "elasticnet", lm.ElasticNet())
    yield _digits()
    yield from _tall()
    yield from _wide()


def _once(peer: Any, X: Floats, y: Floats) -> tuple[float, Any]:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return best_time(lambda: peer.fit(X, y), 1)


def _degree_by_alpha(name: str, penalty: str, peer: Any, target: float | None = None) -> Result:
    data, model = generate("parabola"), PolynomialRegression(penalty=penalty)
    grid = {"degree": range(1, 21), "alpha": np.logspace(-6, 6, 40)}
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
    assert result.converged.all()
    what = f"{name}, 20 degrees x 40 alphas x 5 folds"
    return speedup(what, "GridSearchCV", ours, theirs, target)


def _digits() -> Result:
    data, model = load("digits").take(holdout(1797, 0.4, 666)[0]), NeighborsClassifier()
    grid, folds = {"n_neighbors": range(2, 11), "p": range(1, 6)}, StratifiedKFold(5)
    ours, result = best_time(lambda: sweep(model, data.X, data.y, grid, cv=folds))
    search = GridSearchCV(KNeighborsClassifier(), grid, cv=folds, refit=False)
    theirs, search = _once(search, data.X, data.y)
    # scikit-learn orders equal distances as it likes, which can move a few images.
    assert_allclose(result.validation, search.cv_results_["mean_test_score"], atol=4 / len(data))
    return speedup("Digits, 9 k x 5 p x 5 folds", "GridSearchCV", ours, theirs, 50)


def _table(rows: int, columns: int) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return X, X[:, :10] @ rng.normal(size=10) + rng.normal(size=rows)


def _against_path(
    what: str, penalty: str, peer: Any, X: Floats, y: Floats, target: float | None = None
) -> Result:
    """Timed with scaling inside each fold. The peer cannot do that, so it checks unscaled fits."""
    model = PolynomialRegression(penalty=penalty)
    ours, result = best_time(lambda: sweep(model, X, y, TABLE_GRID))
    theirs, peer = _once(peer(alphas=TABLE_GRID["alpha"], cv=FOLDS), X, y)
    unscaled = sweep(PolynomialRegression(penalty=penalty, standardize=False), X, y, TABLE_GRID)
    # On a wide table the peer's default tolerance leaves its weaker penalties unconverged.
    least, rtol = (0.1, 1e-2) if len(X) < X.shape[1] else (0, 1e-4)
    strong = TABLE_GRID["alpha"] >= least
    assert unscaled.fold_scores is not None
    assert_allclose(unscaled.fold_scores[strong], peer.mse_path_[strong], rtol=rtol)

    (train, held), ratio = next(FOLDS.split(X)), 1.0 if penalty == "l1" else 0.5
    exact = lm.ElasticNet(result.best["alpha"], l1_ratio=ratio, tol=1e-10, max_iter=100_000)
    exact = Pipeline([("scale", StandardScaler()), ("fit", exact)]).fit(X[train], y[train])
    error = np.mean((exact.predict(X[held]) - y[held]) ** 2)
    assert result.fold_scores is not None
    assert_allclose(result.fold_scores[result.best_index, 0], error, rtol=1e-5)
    return speedup(f"{what}, 100 alphas x 5 folds", type(peer).__name__, ours, theirs, target)


def _tall() -> Iterator[Result]:
    X, y = _table(200_000, 100)
    yield _against_path("Lasso on 200,000 x 100", "l1", lm.LassoCV, X, y, target=10)
    yield _against_path("Elastic net on 200,000 x 100", "elasticnet", lm.ElasticNetCV, X, y)
    tracemalloc.start()
    sweep(PolynomialRegression(penalty="l1"), X, y, TABLE_GRID)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    figures = f"{peak / 1e6:.0f} MB against {X.nbytes / 1e6:.0f} MB"
    what = "Peak memory of the lasso sweep on 200,000 x 100"
    yield Result(what, "the table's size", figures, peak / X.nbytes, 1, at_most=True)

    # One-hot columns sum to 1, so the Gram matrix is singular and the rows go by QR.
    X[:, -4:] = np.eye(4)[np.arange(len(X)) % 4]
    yield _against_path("Lasso on the same with one-hot columns", "l1", lm.LassoCV, X, y)


def _wide() -> Iterator[Result]:
    X, y = _table(100, 5000)
    yield _against_path("Lasso on 100 x 5,000", "l1", lm.LassoCV, X, y)
    yield _against_path("Elastic net on 100 x 5,000", "elasticnet", lm.ElasticNetCV, X, y)
