"""What the polynomial models share: their penalty's parameters and their fitted weights."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from genlab.arrays import Floats, Ints, Mask
from genlab.errors import InputError
from genlab.models.family import Family, numbers, one_of, whole_numbers
from genlab.models.linear.least_squares import NewtonBasis
from genlab.models.linear.minimum_norm import ShiftedTerms
from genlab.models.terms import Terms, check_size

PENALTIES = (None, "l2", "l1", "elasticnet")


@dataclass(frozen=True)
class LinearFits:
    """Weights on a common basis, a row for each setting."""

    basis: Terms | ShiftedTerms | NewtonBasis
    weights: Floats
    offset: float | Floats
    converged: Mask

    @property
    def degree(self) -> int:
        """The highest among the settings."""
        return (self.basis.plain if isinstance(self.basis, ShiftedTerms) else self.basis).degree

    def predict(self, X: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            columns = self.basis(X)
            predicted = self.weights @ columns.T
            if not np.isfinite(columns.sum()):
                # A far row overflows the high terms. That must not spoil fits that lack them.
                lost = ~np.isfinite(columns)
                predicted = self.weights @ np.where(lost, 0.0, columns).T
                predicted[(self.weights != 0) @ lost.T] *= np.inf
        predicted += np.reshape(self.offset, (-1, 1))
        return predicted

    def standardized(self) -> Floats:
        """The coefficients of the standardised terms."""
        return self.basis.standardized(self.weights)

    def unscaled(self) -> tuple[Floats, Floats]:
        """The coefficients of the unscaled terms, and the intercepts."""
        coefficients, shift = self.basis.unscaled(self.weights)
        return coefficients, self.offset + shift


class PolynomialFamily(Family):
    """A family whose shared parameters are the degree and the penalty's strength."""

    degree: int
    penalty: str | None
    l1_ratio: float
    standardize: bool

    def idle_parameters(self) -> dict[str, str]:
        idle = {}
        if self.penalty != "elasticnet":
            idle["l1_ratio"] = "only penalty='elasticnet' uses it"
        if self.penalty is None:
            idle |= dict.fromkeys([self.shared[1], "standardize"], "there is no penalty")
        return idle

    def ignores_scaling(self, **axes: Sequence[Any]) -> bool:
        linear = all(degree == 1 for degree in self._axis("degree", axes))
        return linear and (self.standardize is True or self.penalty is None)

    def _settings(self, X: Floats, axes: dict[str, Sequence[Any]]) -> tuple[Ints, Floats, float]:
        """The checked degrees, the strengths (1 where left out) and the penalty's L1 share."""
        name = self.shared[1]
        one_of("penalty", [self.penalty], PENALTIES)
        one_of("standardize", [self.standardize], (True, False))
        numbers("l1_ratio", [self.l1_ratio], "from 0 to 1", lambda ratio: 0 <= ratio <= 1)
        degrees = whole_numbers("degree", self._axis("degree", axes), 0)
        check_size(X.shape[1], int(degrees.max()))
        given = self._axis(name, axes)
        if self.penalty is None and any(value is not None for value in given):
            raise InputError(
                f"{name} has no effect with penalty=None: leave it out, "
                "or choose penalty='l2', 'l1' or 'elasticnet'."
            )
        filled = [1.0 if value is None else value for value in given]
        wanted = "a finite number above 0 (for no penalty, use penalty=None)"
        strengths = numbers(name, filled, wanted, lambda value: 0.0 < value < inf)
        return degrees, strengths, l1_share(self.penalty, self.l1_ratio)


def l1_share(penalty: str | None, l1_ratio: float) -> float:
    """How much of a penalty is L1."""
    return {"l1": 1.0, "elasticnet": float(l1_ratio)}.get(penalty or "", 0.0)


def warn_unless(converged: Mask) -> None:
    """Tell the caller of a public function about fits that are not verified optima."""
    if not converged.all():
        which = "The fit" if converged.size == 1 else f"{(~converged).sum()} of the settings"
        warnings.warn(
            f"{which} could not be shown to meet the optimality conditions. "
            "A stronger penalty or standardised columns should mend that.",
            ConvergenceWarning,
            stacklevel=3,
        )
