"""Polynomial regression with no penalty, ridge, lasso or elastic net."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from genlab.arrays import Floats, Ints
from genlab.models import growing
from genlab.models.family import Fits, checked_target
from genlab.models.linear import lasso, least_squares, leverage, minimum_norm, ridge
from genlab.models.linear.reduction import Reduced
from genlab.models.linear.summary import Summary
from genlab.models.polynomial import LinearFits, PolynomialFamily, warn_unless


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
        y = checked_target(y, classes=False)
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
        if not self._needs_own_basis(X, degrees):
            problem = Reduced.of(X, y, int(degrees.max()), standardize=self._scales)
            return self._solve(problem, degrees, alphas, share)
        degrees = degrees.repeat(len(alphas))
        exact = np.ones(len(degrees), dtype=bool)
        if X.shape[1] == 1:
            return LinearFits(*least_squares.solve(X[:, 0], y, degrees), 0.0, exact)
        return LinearFits(*minimum_norm.solve(X, y, degrees), exact)

    def solve_growing(self, X: Floats, y: Floats, sizes: Ints) -> Iterator[Fits]:
        degrees, alphas, share = self._settings(X, {})
        solve = partial(self._solve, degrees=degrees, alphas=alphas, share=share)
        penalised = partial(growing.reduced_together, solve, self.standardize)
        extend = leverage.updated if self.penalty is None else penalised
        return growing.in_runs(self.solve, extend, X, y, sizes)

    def solve_leaving_out(
        self, X: Floats, y: Floats, **axes: Sequence[Any]
    ) -> leverage.LeftOut | None:
        """Ridge's closed form holds only with fixed scaling, so it is not the refitted answer."""
        degrees, alphas, _ = self._settings(X, axes)
        if self.penalty is not None:
            return None
        return leverage.left_out(
            lambda X, y: self.solve(X, y, **axes), X, y, degrees.repeat(len(alphas))
        )

    def summary_degree(self, X: Floats, **axes: Sequence[Any]) -> int | None:
        """The degree of the summary that `solve_summary` needs; None if no summary will do."""
        degrees = self._settings(X, axes)[0]
        return None if self._needs_own_basis(X, degrees) else int(degrees.max())

    def solve_summary(self, summary: Summary, **axes: Sequence[Any]) -> LinearFits:
        """`solve`, for rows that are known only by their summary."""
        problem = Reduced.of_summary(summary, standardize=self._scales)
        return self._solve(problem, *self._settings(summary.unit[None], axes))

    @property
    def _scales(self) -> bool:
        return self.standardize or self.penalty is None

    def _needs_own_basis(self, X: Floats, degrees: Ints) -> bool:
        """A penalty is tied to the plain terms. Without one, better-conditioned ones serve."""
        return self.penalty is None and (X.shape[1] == 1 or int(degrees.max()) > 1)

    def _solve(self, problem: Reduced, degrees: Ints, alphas: Floats, share: float) -> LinearFits:
        A, b, rows, widths = problem.A, problem.b, problem.rows, problem.widths(degrees)
        if self.penalty is None:
            weights = minimum_norm.least_norm(problem, degrees.repeat(len(alphas)))
            converged = np.ones(len(weights), dtype=bool)
        elif share == 0:
            times = 1 if self.penalty == "l2" else rows
            weights, converged = ridge.solve(A, b, widths, times * alphas, rows=rows)
        else:
            path = A, b, widths, rows * alphas * share, rows * alphas * (1 - share)
            weights = lasso.solve(*path)
            converged = lasso.worst_violation(*path, weights) <= lasso.TOLERANCE
        weights = weights.reshape(converged.size, A.shape[1])
        return LinearFits(problem.terms, weights, problem.mean, converged.ravel())
