"""Polynomial logistic regression with no penalty, L2, L1 or elastic net."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import validate_data

from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.models.family import checked_target, one_of
from genlab.models.growing import in_runs
from genlab.models.logistic.fits import LogisticFits
from genlab.models.polynomial import PolynomialFamily, warn_unless
from genlab.models.terms import Terms, expand, term_count


class PolynomialLogistic(ClassifierMixin, PolynomialFamily):
    """Minimise, over the weights w of the standardised terms and a free intercept:

    - `penalty=None`: the summed log loss, L
    - `"l2"`: C·L + ½·‖w‖²
    - `"l1"`: C·L + ‖w‖₁
    - `"elasticnet"`: C·L + l1_ratio·‖w‖₁ + ½·(1 - l1_ratio)·‖w‖²

    These are scikit-learn's objectives, so a C carries over. It is 1 when left out. Three or more
    classes get one multinomial model. With `standardize=False` the penalty acts on the unscaled
    terms. With `penalize_intercept=True` the intercept counts as a weight, as in liblinear.

    With no penalty, rows that a boundary separates, wholly or in part, leave no finite optimum.
    Then `separable_` is true, and the fit is a finite one that gives each separated row's class a
    chance above 0.99. The size of its weights means nothing.

    After `fit`: `coef_` and `intercept_` are in the units of the unscaled terms, and
    `standardized_coef_` is per standard deviation of each term. They have a row for each class,
    or a single row for two classes. `converged_` says whether the optimality conditions hold.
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
        y = checked_target(y, classes=True)
        X, y = validate_data(self, X, y, dtype=np.float64)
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
        X = self._checked(X)
        return self.fits_.decision(X)[0]

    def predict(self, X: Any) -> Labels:
        X = self._checked(X)
        return self.fits_.predict(X)[0]

    def predict_proba(self, X: Any) -> Floats:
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
        from genlab.models.logistic.growing import (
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
