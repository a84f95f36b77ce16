"""What all model families share: the many-settings interface and the parameter checks."""

from collections.abc import Callable, Collection, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Protocol

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from genlab.arrays import Floats, Labels, Mask


class Fits(Protocol):
    """Fitted models, one for each combination of the shared parameters, first one outermost.

    Fitted classifiers also have `classes` and `predict_proba`, shaped (settings, rows, classes).
    """

    @property
    def converged(self) -> Mask:
        """Whether each fit meets its optimality conditions."""

    def predict(self, X: Floats) -> Labels:
        """Predictions shaped (settings, rows)."""


class Family(BaseEstimator):
    """An estimator that can be fitted for many values of its `shared` parameters in one go."""

    shared: ClassVar[tuple[str, ...]]

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> Fits:
        """Fit every combination of `axes` on checked arrays. `fit` is this with no axes."""
        raise NotImplementedError

    def idle_parameters(self) -> dict[str, str]:
        """The parameters that have no effect as the model stands, each with the reason."""
        return {}

    def _axis(self, name: str, axes: dict[str, Sequence[Any]]) -> Sequence[Any]:
        return axes.get(name, [getattr(self, name)])

    def _checked(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64)


def whole_numbers(name: str, values: Sequence[Any], least: int) -> Any:
    """`values` as an integer array, or an error that names the first bad one."""
    wanted = f"a whole number from {least} up"
    _check(name, values, wanted, lambda v: isinstance(v, int | Integral) and int(v) >= least)
    return np.array(values, dtype=np.intp)


def numbers(name: str, values: Sequence[Any], wanted: str, valid: Callable[[Any], bool]) -> Floats:
    """`values` as a float array, or an error that names the first bad one."""
    _check(name, values, wanted, lambda v: isinstance(v, float | Real) and valid(v))
    return np.array(values, dtype=np.float64)


def one_of(name: str, values: Sequence[Any], options: Collection[Any]) -> None:
    """Raise unless every value is among `options`."""
    _check(name, values, f"one of {', '.join(map(repr, options))}", lambda v: v in list(options))


def _check(name: str, values: Sequence[Any], wanted: str, valid: Callable[[Any], bool]) -> None:
    for value in values:
        if not valid(value):
            shown = value.item() if isinstance(value, np.generic) else value
            raise ValueError(f"{name} must be {wanted}, not {shown!r}.")
