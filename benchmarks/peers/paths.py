"""Each peer's warm-started path on one fold, and the validation scores along it.

All minimise the mean loss + strength·(ratio·‖w‖₁ + ½·(1 - ratio)·‖w‖²), with a free intercept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import adelie
import glum
import numpy as np
from scipy.special import log_softmax
from sklearn import linear_model

ORDERS = {"newton-cd": "F"}  # scikit-learn's other logistic solvers want the table by rows


@dataclass(frozen=True)
class Fold:
    X: np.ndarray
    y: np.ndarray
    train: np.ndarray
    held: np.ndarray
    strengths: np.ndarray  # descending
    ratio: float
    classes: int  # 0 for regression

    def scaled(self) -> tuple[np.ndarray, np.ndarray]:
        """Both sides, standardised on the training rows. Those keep the table's layout."""
        X, train = self.X, self.train
        Z = X.take(train, axis=0) if X.flags.c_contiguous else X.T.take(train, axis=1).T
        mean = Z.mean(axis=0)
        Z -= mean
        spread = np.sqrt(np.einsum("ij,ij->j", Z, Z) / len(Z))
        spread[spread == 0] = 1.0
        Z /= spread
        return Z, (X[self.held] - mean) / spread

    def score(self, fitted: np.ndarray) -> np.ndarray:
        """The MSE or log loss of predictions or logits, shaped (strengths, [classes,] rows)."""
        y = self.y[self.held]
        if not self.classes:
            return ((fitted - y) ** 2).mean(axis=1)
        if self.classes == 2:
            return np.logaddexp(0, fitted * (1 - 2 * y)).mean(axis=1)
        return -log_softmax(fitted, axis=1)[:, y, np.arange(len(y))].mean(axis=1)


@dataclass(frozen=True)
class Peer:
    name: str
    path: Callable[[Fold, float], np.ndarray]  # from a tolerance to the scores
    order: str  # the layout that it wants the table in


def peers(fold: Fold) -> list[Peer]:
    """Those that can solve this problem. The likely winner is first, to cut the rest off early."""
    tall = len(fold.train) > fold.X.shape[1]
    naive, by_glum = Peer("adelie", _adelie, "F"), Peer("glum", _glum, "F")
    if not fold.classes:
        descent = Peer("`LassoCV`" if fold.ratio == 1 else "`ElasticNetCV`", _descent, "F")
        found = [Peer("adelie, covariance", _covariance, "C"), descent] if tall else [descent]
        ridge = [Peer("`RidgeCV`", _ridge, "C")] * (fold.ratio == 0)
        return [*found, naive, *ridge, by_glum] if tall else [*ridge, naive, *found, by_glum]
    if fold.ratio == 0:
        solvers = ["newton-cg", "lbfgs", *["newton-cholesky"] * tall, "newton-cd"]
    else:
        solvers = [*["newton-cd-gram"] * tall, "newton-cd", "saga"]
    found = [
        Peer(f"`LogisticRegressionCV`, {name}", partial(_logistic, name), ORDERS.get(name, "C"))
        for name in solvers
    ]
    if fold.classes > 2:  # glum has no multinomial model, and adelie's L1 is a group penalty
        return found + [naive] * (fold.ratio == 0)
    return [naive, *found, by_glum] if tall or fold.ratio else [*found, naive, by_glum]


def _descent(fold: Fold, tol: float) -> np.ndarray:
    """What `LassoCV` and `ElasticNetCV` run on each fold. They cannot scale it themselves."""
    (Z, new), y = fold.scaled(), fold.y[fold.train]
    weights = linear_model.enet_path(
        Z, y - y.mean(), l1_ratio=fold.ratio, alphas=fold.strengths, tol=tol, max_iter=10**5,
        copy_X=False,
    )[1]  # fmt: skip
    return fold.score(weights.T @ new.T + y.mean())


def _ridge(fold: Fold, tol: float) -> np.ndarray:
    """On given folds `RidgeCV` fits each alpha apart. Here they share their Gram matrix."""
    (Z, new), y = fold.scaled(), fold.y[fold.train]
    targets = np.tile(y - y.mean(), (len(fold.strengths), 1)).T
    weights = linear_model.ridge_regression(Z, targets, len(y) * fold.strengths, solver="cholesky")
    return fold.score(weights @ new.T + y.mean())


def _logistic(solver: str, fold: Fold, tol: float) -> np.ndarray:
    """What `LogisticRegressionCV` runs on each fold."""
    Z, new = fold.scaled()
    weights = linear_model._logistic._logistic_regression_path(
        Z,
        fold.y[fold.train].astype(float),
        classes=np.arange(fold.classes),
        alphas=len(Z) * fold.strengths,
        solver=solver,
        l1_ratio=fold.ratio,
        tol=tol,
        max_iter=10**5,
        random_state=0,
        check_input=False,
    )[0]
    return fold.score(weights[..., :-1] @ new.T + weights[..., -1:])


def _adelie(fold: Fold, tol: float) -> np.ndarray:
    (Z, new), y = fold.scaled(), fold.y[fold.train]
    outputs = fold.classes if fold.classes > 2 else 1
    if outputs > 1:
        loss = adelie.glm.multinomial(np.eye(outputs)[y])  # which is divided by the classes
    else:
        loss = (adelie.glm.binomial if fold.classes else adelie.glm.gaussian)(y.astype(float))
    state = adelie.grpnet(
        Z,
        loss,
        alpha=fold.ratio,
        penalty=np.ones(Z.shape[1]),
        lmda_path=fold.strengths / outputs,
        tol=tol,
        irls_tol=tol,
        adev_tol=1.0,
        early_exit=False,
        progress_bar=False,
    )
    if outputs == 1:
        return fold.score(state.betas @ new.T + state.intercepts[:, None])
    weights = state.betas.toarray().reshape(-1, Z.shape[1], outputs).transpose(0, 2, 1)
    return fold.score(weights @ new.T + state.intercepts[..., None])


def _covariance(fold: Fold, tol: float) -> np.ndarray:
    (Z, new), y = fold.scaled(), fold.y[fold.train]
    state = adelie.gaussian_cov(
        (Z.T @ Z / len(Z)).T,
        y @ Z / len(Z),
        alpha=max(fold.ratio, 1e-9),  # it raises a TypeError at 0
        lmda_path=fold.strengths,
        tol=tol,
        rdev_tol=0.0,
        early_exit=False,
        progress_bar=False,
    )
    return fold.score(state.betas.toarray() @ new.T + y.mean())


def _glum(fold: Fold, tol: float) -> np.ndarray:
    Z, new = fold.scaled()
    model = glum.GeneralizedLinearRegressor(
        family="binomial" if fold.classes else "normal",
        alpha=fold.strengths.tolist(),
        alpha_search=True,
        l1_ratio=fold.ratio,
        gradient_tol=tol,
    ).fit(Z, fold.y[fold.train])
    return fold.score(model.coef_path_ @ new.T + model.intercept_path_[:, None])
