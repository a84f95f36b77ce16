"""Polynomial regression with no penalty, ridge, lasso or elastic net."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from genlab.arrays import Floats
from genlab.models import lasso, least_squares, ridge
from genlab.models.polynomial import LinearFits, PolynomialFamily, warn_unless
from genlab.models.terms import Terms, term_count
from genlab.models.triangular import reduce


class PolynomialRegression(RegressorMixin, PolynomialFamily):
    """Minimise, over the weights w of the standardised terms and a free intercept:

    - `penalty=None`: RSS
    - `"l2"`: RSS + alpha·‖w‖²
    - `"l1"`: RSS/(2n) + alpha·‖w‖₁
    - `"elasticnet"`: RSS/(2n) + alpha·(l1_ratio·‖w‖₁ + ½·(1 - l1_ratio)·‖w‖²)

    These are scikit-learn's objectives, so an alpha carries over. It is 1 when left out. With
    `standardize=False` the penalty acts on the unscaled terms.

    Where least squares has no unique answer, the fit is the lowest-degree curve through the mean
    at each distinct x (one column), or has minimum norm on the standardised terms (several).

    After `fit`: `coef_` and `intercept_` are in the units of the unscaled terms,
    `standardized_coef_` is per standard deviation of each term, and `converged_` says whether the
    optimality conditions hold. Use `predict` rather than `coef_` to predict: beyond degree 20 or
    so, no float64 coefficients of plain powers can describe the curve.
    """

    shared = ("degree", "alpha")

    def __init__(
        self,
        degree: int = 1,
        *,
        penalty: str | None = None,
        alpha: float | None = None,
        l1_ratio: float = 0.5,
        standardize: bool = True,
    ) -> None:
        self.degree = degree
        self.penalty = penalty
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.standardize = standardize

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.fits_ = self.solve(X, y.astype(np.float64))
        (self.coef_,), (self.intercept_,) = self.fits_.unscaled()
        self.standardized_coef_ = self.fits_.standardized()[0]
        self.converged_ = bool(self.fits_.converged[0])
        warn_unless(self.fits_.converged)
        return self

    def predict(self, X: Any) -> Floats:
        X = self._checked(X)
        return self.fits_.predict(X)[0]

    def solve(self, X: Floats, y: Floats, **axes: Sequence[Any]) -> LinearFits:
        degrees, alphas, share = self._settings(X, axes)
        rows, columns = X.shape
        converged = np.ones(len(degrees) * len(alphas), dtype=bool)
        if self.penalty is None and columns == 1:
            basis, weights = least_squares.solve(X[:, 0], y, degrees.repeat(len(alphas)))
            return LinearFits(basis, weights, 0.0, converged)

        standardize = self.standardize or self.penalty is None
        terms, design = Terms.learn(X, int(degrees.max()), standardize=standardize)
        mean = y[0] + (y - y[0]).mean()
        A, b = reduce(design, y - mean)
        widths = np.array([term_count(columns, degree) for degree in degrees.tolist()])
        if share == 0:
            times = {None: 0, "l2": 1, "elasticnet": rows}[self.penalty]
            weights = ridge.solve(A, b, widths, times * alphas, rows=rows)
        else:
            problem = A, b, widths, rows * alphas * share, rows * alphas * (1 - share)
            weights = lasso.solve(*problem)
            converged = lasso.worst_violation(*problem, weights).ravel() <= lasso.TOLERANCE
        return LinearFits(terms, weights.reshape(len(converged), A.shape[1]), mean, converged)
