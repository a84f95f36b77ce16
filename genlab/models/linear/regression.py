"""Polynomial regression with no penalty, ridge, lasso or elastic net."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin

from genlab.arrays import Floats, Ints
from genlab.models import incremental
from genlab.models.family import Fits
from genlab.models.linear import lasso, least_squares, leverage, minimum_norm, ridge
from genlab.models.linear.reduction import Reduced
from genlab.models.linear.summary import Summary
from genlab.models.polynomial import LinearFits, PolynomialFamily, warn_unless


class PolynomialRegression(RegressorMixin, PolynomialFamily):
    """Polynomial regression by least squares, ridge, lasso or elastic net.

    It minimises, over the weights w of the standardised terms and a free intercept:

    - `penalty=None`: RSS
    - `"l2"`: RSS + alpha·‖w‖²
    - `"l1"`: RSS/(2n) + alpha·‖w‖₁
    - `"elasticnet"`: RSS/(2n) + alpha·(l1_ratio·‖w‖₁ + ½·(1 - l1_ratio)·‖w‖²)

    These are scikit-learn's objectives, so an alpha carries over.

    Parameters
    ----------
    degree : int, default=1
        The highest total degree of the terms, from 0 to 500. They are those of scikit-learn's
        `PolynomialFeatures`, in its order, without the constant.
    penalty : {None, "l2", "l1", "elasticnet"}, default=None
        Least squares, ridge, lasso or elastic net.
    alpha : float, optional
        The penalty's strength, above 0. It is 1 when left out, and an error with no penalty.
    l1_ratio : float, default=0.5
        The L1 share of an elastic net, from 0 to 1. Other penalties ignore it.
    standardize : bool, default=True
        Whether the penalty acts on the standardised terms, rather than the unscaled ones.

    Attributes
    ----------
    coef_ : ndarray of shape (terms,)
        The coefficients of the unscaled terms.
    intercept_ : float
        The constant that goes with `coef_`.
    standardized_coef_ : ndarray of shape (terms,)
        The change in the prediction for one standard deviation of each term.
    converged_ : bool
        Whether the optimality conditions hold. If they do not, `fit` also warns.
    n_features_in_ : int
        The number of columns seen by `fit`.

    Notes
    -----
    Where least squares has no unique answer, the fit is the lowest-degree curve through the mean
    at each distinct x (one column), or has minimum norm on the standardised terms (several).

    Use `predict` rather than `coef_` to predict: beyond degree 20 or so, no float64 coefficients
    of plain powers can describe the curve.

    Examples
    --------
    >>> from genlab import PolynomialRegression
    >>> X, y = [[0], [1], [2], [3]], [1, 6, 17, 34]  # 1 + 2x + 3x²
    >>> model = PolynomialRegression(degree=2).fit(X, y)
    >>> model.coef_.round(6)
    array([2., 3.])
    >>> model.predict([[4]]).round(6)
    array([57.])

    A strong lasso penalty drops a term.

    >>> PolynomialRegression(2, penalty="l1", alpha=8).fit(X, y).coef_.round(2)
    array([0.  , 1.33])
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
        """Fit the polynomial.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Dense, finite numbers. Encode text and fill gaps in a `Pipeline`.
        y : array-like of shape (rows,)
            Finite numbers.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the data or a parameter is not valid. The message names the cause.
        """
        X, y = self._training_data(X, y)
        self.fits_ = self.solve(X, y)
        (self.coef_,), (self.intercept_,) = self.fits_.unscaled()
        self.standardized_coef_ = self.fits_.standardized()[0]
        self.converged_ = bool(self.fits_.converged[0])
        warn_unless(self.fits_.converged)
        return self

    def predict(self, X: Any) -> Floats:
        """Evaluate the fitted polynomial.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        ndarray of shape (rows,)
        """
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
        penalised = partial(incremental.reduced_together, solve, self.standardize)
        extend = leverage.updated if self.penalty is None else penalised
        return incremental.in_runs(self.solve, extend, X, y, sizes)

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
            weights = minimum_norm.min_norm_weights(problem, degrees.repeat(len(alphas)))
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
