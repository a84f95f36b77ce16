"""Logistic sweeps over C on breast cancer, against LogisticRegressionCV on the same folds."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegressionCV
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import scale

from benchmarks.timing import Result, best_time, speedup
from genlab import sweep
from genlab.arrays import Floats, Labels
from genlab.data import load
from genlab.models.logistic import PolynomialLogistic

CS = np.logspace(-4, 4, 30)  # the range that LogisticRegressionCV searches by default


def run() -> Iterator[Result]:
    cancer = load("cancer")
    # The peer cannot scale inside each fold, so both get the same columns, scaled once.
    X, y = scale(cancer.X), cancer.y
    yield _compare(X, y, "l2", "newton-cholesky", target=2)
    yield _compare(X, y, "l1", "liblinear", target=5)


def _compare(X: Floats, y: Labels, penalty: str, solver: str, target: float) -> Result:
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
    liblinear, share = solver == "liblinear", float(penalty == "l1")
    model = PolynomialLogistic(penalty=penalty, standardize=False, penalize_intercept=liblinear)
    peer = LogisticRegressionCV(
        Cs=CS,
        l1_ratios=(share,),
        cv=folds,
        solver=solver,
        scoring="accuracy",
        refit=False,
        random_state=0,
        use_legacy_attributes=False,
    )
    ours, result = best_time(lambda: sweep(model, X, y, {"C": CS}, cv=folds))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs, _ = best_time(lambda: peer.fit(X, y), repeats=3)

    # The peer stops early, so its scores are only near ours. Its objective must never be lower.
    assert result.converged.all()
    np.testing.assert_allclose(result.validation, peer.scores_.mean(axis=(0, 1)), atol=0.015)
    for (train, _), (path,) in zip(folds, peer.coefs_paths_, strict=True):
        weights = np.column_stack(
            [part[:, 0] for part in model.solve(X[train], y[train], C=CS).unscaled()]
        )
        reached, rival = (
            _objective(X[train], y[train], each, share, liblinear) for each in (weights, path[:, 0])
        )
        np.testing.assert_array_less(reached, rival * (1 + 1e-10))
    what = f"{penalty.upper()} logistic sweep, 30 C x 5 folds, breast cancer"
    return speedup(what, f'`LogisticRegressionCV(solver="{solver}")`', ours, theirs, target)


def _objective(X: Floats, y: Labels, path: Floats, share: float, with_intercept: bool) -> Floats:
    """At each C. A row of `path` ends with its intercept."""
    margins = (path[:, :-1] @ X.T + path[:, -1:]) * (2 * y - 1)
    held = path if with_intercept else path[:, :-1]
    penalty = share * np.abs(held) + (1 - share) * held**2 / 2
    return CS * np.logaddexp(0, -margins).sum(axis=1) + penalty.sum(axis=1)
