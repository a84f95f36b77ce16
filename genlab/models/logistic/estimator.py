"""Polynomial logistic regression with no penalty, L2, L1 or elastic net."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin

from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.models.family import one_of
from genlab.models.incremental import in_runs
from genlab.models.logistic.fits import LogisticFits
from genlab.models.polynomial import PolynomialFamily, warn_unless
from genlab.models.terms import Terms, expand, term_count


class PolynomialLogistic(ClassifierMixin, PolynomialFamily):
    """Logistic regression on polynomial terms, with no penalty, L2, L1 or elastic net.

    It minimises, over the weights w of the standardised terms and a free intercept:

    - `penalty=None`: the summed log loss, L
    - `"l2"`: C·L + ½·‖w‖²
    - `"l1"`: C·L + ‖w‖₁
    - `"elasticnet"`: C·L + l1_ratio·‖w‖₁ + ½·(1 - l1_ratio)·‖w‖²

    These are scikit-learn's objectives, whose `alpha` is 1/C. Three or more classes get one
    multinomial model.

    Parameters
    ----------
    degree : int, default=1
        The highest total degree of the terms, from 0 to 500. They are those of scikit-learn's
        `PolynomialFeatures`, in its order, without the constant.
    penalty : {"l2", "l1", "elasticnet", None}, default="l2"
        What is added to the log loss.
    C : float, optional
        The inverse of the penalty's strength, above 0. It is 1 when left out, and an error with
        no penalty.
    l1_ratio : float, default=0.5
        The L1 share of an elastic net, from 0 to 1. Other penalties ignore it.
    standardize : bool, default=True
        Whether the penalty acts on the standardised terms, rather than the unscaled ones.
    penalize_intercept : bool, default=False
        Whether the intercept counts as a weight, as it does in liblinear.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    coef_ : ndarray of shape (classes, terms)
        The coefficients of the unscaled terms. Two classes have a single row, for the log-odds of
        the second.
    intercept_ : ndarray of shape (classes,)
        The constant for each row of `coef_`.
    standardized_coef_ : ndarray, shaped like `coef_`
        The change in the logit for one standard deviation of each term.
    converged_ : bool
        Whether the optimality conditions hold. If they do not, `fit` also warns.
    separable_ : bool
        Whether there is no penalty and a boundary separates the rows, wholly or in part. Then no
        finite optimum exists. The fit gives each separated row's class a probability above 0.99,
        and the size of its weights means nothing.
    n_features_in_ : int
        The number of columns seen by `fit`.

    Examples
    --------
    No straight boundary parts the middle from both ends, but a quadratic one does.

    >>> from genlab import PolynomialLogistic
    >>> X, y = [[-3], [-2], [-1], [1], [2], [3]], ["out", "out", "in", "in", "out", "out"]
    >>> model = PolynomialLogistic(degree=2, C=10).fit(X, y)
    >>> model.predict([[0], [4]]).tolist()
    ['in', 'out']
    >>> model.predict_proba([[0]]).round(2)
    array([[0.93, 0.07]])
    >>> PolynomialLogistic(degree=2, penalty=None).fit(X, y).separable_
    True
    """

    shared = ("degree", "C")

    def __init__(
        self,
        degree: int = 1,
        *,
        penalty: str | None = "l2",
        C: float | None = None,
        l1_ratio: float = 0.5,
        standardize: bool = True,
        penalize_intercept: bool = False,
    ) -> None:
        self.degree = degree
        self.penalty = penalty
        self.C = C
        self.l1_ratio = l1_ratio
        self.standardize = standardize
        self.penalize_intercept = penalize_intercept

    def fit(self, X: Any, y: Any) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Dense, finite numbers. Encode text and fill gaps in a `Pipeline`.
        y : array-like of shape (rows,)
            Labels of two classes or more: all numbers or all text.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the data or a parameter is not valid. The message names the cause.
        """
        X, y = self._training_data(X, y)
        if (y == y[0]).all():
            raise InputError(f"y needs two classes or more, but has only one class: {y[0]}.")
        self.fits_ = self.solve(X, y)
        self.classes_ = self.fits_.classes
        (self.coef_,), (self.intercept_,) = self.fits_.unscaled()
        self.standardized_coef_ = self.fits_.standardized()[0]
        self.converged_ = bool(self.fits_.converged[0])
        self.separable_ = bool(self.fits_.separable[0])
        warn_unless(self.fits_.converged)
        return self

    def decision_function(self, X: Any) -> Floats:
        """Compute the logits.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        ndarray of shape (rows,) or (rows, classes)
            For two classes, the log-odds of the second. For more, each one's logit.
        """
        X = self._checked(X)
        return self.fits_.decision(X)[0]

    def predict(self, X: Any) -> Labels:
        """Predict the likeliest class; of equally likely ones, the first.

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

    def predict_proba(self, X: Any) -> Floats:
        """Predict the probability of each class.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes_`.
        """
        X = self._checked(X)
        return self.fits_.predict_proba(X)[0]

    def idle_parameters(self) -> dict[str, str]:
        idle = super().idle_parameters()
        return idle | {"penalize_intercept": idle["C"]} if self.penalty is None else idle

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> LogisticFits:
        """Unlike `fit`, this accepts a single class, as a small fold may hold, and predicts it."""
        from genlab.models.logistic import path  # Numba loads only once it is needed
        from genlab.models.logistic.loss import LogLoss

        degrees, Cs, share = self._settings(X, axes)
        one_of("penalize_intercept", [self.penalize_intercept], (True, False))
        classes, codes = np.unique(y, return_inverse=True)
        terms, design = self._terms(X, int(degrees.max()))
        outputs = 1 if len(classes) == 2 else len(classes)
        weights = np.zeros((len(degrees), len(Cs), outputs, 1 + design.shape[1]))
        converged = np.ones(weights.shape[:2], dtype=bool)
        separable = ~converged
        for degree in np.unique(degrees).tolist() if len(classes) > 1 else []:
            at, width = degrees == degree, term_count(X.shape[1], degree)
            columns = design[:, :width]
            if self.penalty is None:
                # It overwrites its columns, which only the last and highest degree can spare.
                columns = columns if degree == terms.degree else columns.copy("F")
                loss = LogLoss(columns, codes, len(classes))
                found, converged[at], separable[at] = path.unpenalised(loss)
            else:
                loss = LogLoss(columns, codes, len(classes))
                found, converged[at] = path.penalised(
                    loss, Cs, share, penalize_intercept=self.penalize_intercept
                )
            weights[at, ..., : 1 + width] = found
        weights = weights.reshape(converged.size, *weights.shape[2:])
        return LogisticFits(
            terms, weights[..., 1:], weights[..., 0], classes, converged.ravel(), separable.ravel()
        )

    def solve_growing(self, X: Floats, y: Labels, sizes: Ints) -> Iterator[LogisticFits]:
        """Only an L2 term makes the optimum unique, and so the same from any start."""
        from genlab.models.logistic.warm_start import (
            warm_started,  # Numba loads only once it is needed
        )

        _, (C,), share = self._settings(X, {})
        unique = self.penalty is not None and share < 1 and not self.penalize_intercept
        extend = partial(warm_started, share / float(C), (1 - share) / float(C), self.standardize)
        return in_runs(self.solve, extend if unique else lambda fit, *_: fit, X, y, sizes)

    def _terms(self, X: Floats, degree: int) -> tuple[Terms, Floats]:
        standardize = self.standardize or self.penalty is None
        terms, design = Terms.learn(X, degree, standardize=standardize)
        if self.penalize_intercept and not standardize:
            # Centring would change which intercept is penalised.
            units = expand(terms.unit[None], degree)[0]
            return replace(terms, mean=np.zeros_like(units), gain=units), expand(X, degree)
        return terms, design
