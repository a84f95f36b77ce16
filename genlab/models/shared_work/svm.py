"""Support vector machines for many values of C, from one kernel matrix and fewer fits."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.utils import check_array

from genlab.arrays import Floats, Labels
from genlab.models.family import numbers
from genlab.models.shared_work.fits import EstimatorFits

MAX_CELLS = 25_000_000  # of a kernel matrix: 200 MB, which is also libsvm's own cache
PILOT_ROWS = 250
MAX_EXPONENT = 1e6  # of gamma |x|²; beyond it, the order of the sums would show in the kernel


def svm(model: Any, X: Any, y: Labels, name: str, values: Sequence[Any]) -> EstimatorFits:
    """With a Gaussian kernel, compute it once in BLAS, where libsvm does so anew for each fit."""
    Cs = numbers(name, values, "above 0", lambda C: C > 0).tolist()
    if getattr(model, "probability", None) not in (None, False, "deprecated"):
        # Probabilities come from further fits on parts of the rows, where C may still bind.
        return EstimatorFits.of(*(clone(model).set_params(C=C).fit(X, y) for C in Cs))
    if model.kernel != "rbf" or issparse(X):
        return _path(model, X, y, Cs)
    rows = check_array(X, dtype=np.float64, order="C", estimator=model, input_name="X")
    gamma = _gamma(model.gamma, rows)
    if gamma is None or not _pays(clone(model).set_params(gamma=gamma), rows, y, Cs):
        return _path(model, X, y, Cs)
    if is_classifier(model):  # libsvm groups them so anyway, and then reads memory in order
        order = np.argsort(y, kind="stable")
        rows, y = rows[order], y[order]
    kernel = _gaussian(rows, rows, gamma)
    np.fill_diagonal(kernel, 1)
    with config_context(assume_finite=True):
        fits = _path(clone(model).set_params(kernel="precomputed"), kernel, y, Cs)

    def respond(method: str, X: Any) -> Labels:
        new = check_array(X, dtype=np.float64, estimator=model, input_name="X")
        blocks = np.array_split(new, 1 + len(new) * len(rows) // MAX_CELLS)
        with config_context(assume_finite=True):
            return np.hstack([fits.respond(method, _gaussian(b, rows, gamma)) for b in blocks])

    return replace(fits, respond=respond)


def _path(model: Any, X: Any, y: Labels, Cs: list[float]) -> EstimatorFits:
    """C only bounds the multipliers, so one fit serves every C that they stay well below.

    Well below, because the solver's steps may overshoot their final values.
    """
    fits, fitted, least = {}, None, np.inf
    for C in sorted(set(Cs), reverse=True):
        if least >= C:
            fitted = clone(model).set_params(C=C).fit(X, y)
            weight = min(getattr(fitted, "class_weight_", [1]), default=1)
            multipliers = fitted.dual_coef_.data if issparse(X) else fitted.dual_coef_
            least = 2 * np.abs(multipliers).max(initial=0) / weight if weight > 0 else np.inf
        fits[C] = fitted
    return EstimatorFits.of(*(fits[C] for C in Cs))


def _gamma(gamma: Any, X: Floats) -> float | None:
    """As a number. None where it is invalid, or where the kernel would lose too many digits."""
    with np.errstate(over="ignore", invalid="ignore"):
        if gamma == "scale":
            gamma = 1 / (X.shape[1] * variance) if (variance := X.var()) else 1.0
        elif gamma == "auto":
            gamma = 1 / X.shape[1]
        exponent = float(gamma) * (X * X).sum(axis=1).max() if isinstance(gamma, Real) else np.inf
    return float(gamma) if 0 < exponent < MAX_EXPONENT else None


def _pays(model: Any, X: Floats, y: Labels, Cs: list[float]) -> bool:
    """libsvm computes little more than the support vectors' rows of the kernel.

    Where a fit on a sample shows that they are few, the whole matrix would cost more.
    """
    if len(X) <= 5 * PILOT_ROWS:
        return True
    if len(X) ** 2 > MAX_CELLS:
        return False
    sample = np.random.default_rng(0).choice(len(X), PILOT_ROWS, replace=False)
    try:
        model.set_params(C=float(np.median(Cs))).fit(X[sample], y[sample])
    except ValueError:  # the sample lacks a class
        return False
    return len(model.support_) * len(Cs) > PILOT_ROWS


def _gaussian(A: Floats, B: Floats, gamma: float) -> Floats:
    """By libsvm's formula, in one array."""
    kernel = (-2 * A) @ B.T
    kernel += (A * A).sum(axis=1)[:, None]
    kernel += (B * B).sum(axis=1)
    kernel *= -gamma
    with np.errstate(under="ignore"):
        return np.exp(kernel, out=kernel)
