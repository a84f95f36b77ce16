"""What all model families share: the many-settings interface and the parameter checks."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, ClassVar, Protocol

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError

NUMBERS = ("boolean", "integer", "floating")  # as objects, they are what dropping gaps leaves


class Fits(Protocol):
    """Fitted models, one for each combination of the shared parameters, first one outermost.

    Fitted classifiers also have `classes` and `predict_proba`, shaped (settings, rows, classes).
    """

    @property
    def converged(self) -> Mask:
        """Whether each fit meets its optimality conditions."""

    def predict(self, X: Floats) -> Labels:
        """Predictions shaped (settings, rows)."""


class LeftOutFits(Fits, Protocol):
    """Fits that predict only their own training rows, each one from all the others."""

    @property
    def sure(self) -> Mask:
        """The rows whose predictions hold. Any other needs a fit without it."""


class Family(BaseEstimator):
    """An estimator that can be fitted for many values of its `shared` parameters in one go."""

    shared: ClassVar[tuple[str, ...]]

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> Fits:
        """Fit every combination of `axes` on checked arrays. `fit` is this with no axes."""
        raise NotImplementedError

    def solve_growing(self, X: Floats, y: Labels, sizes: Ints) -> Iterator[Fits]:
        """The fits on the first m rows, for ascending `sizes`. Each yield covers one or more."""
        return (self.solve(X[:m], y[:m]) for m in sizes.tolist())

    def solve_leaving_out(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> LeftOutFits | None:
        """Leave-one-out from a single fit; None where the model has no such shortcut."""
        return None

    def ignores_scaling(self, **axes: Sequence[Any]) -> bool:
        """Whether shifting and stretching the columns leaves every prediction as it is."""
        return False

    def idle_parameters(self) -> dict[str, str]:
        """The parameters that have no effect as the model stands, each with the reason."""
        return {}

    def _axis(self, name: str, axes: dict[str, Sequence[Any]]) -> Sequence[Any]:
        return axes.get(name, [getattr(self, name)])

    def _training_data(self, X: Any, y: Any, *, copy: bool = False) -> tuple[Floats, Labels]:
        """What `fit` was given, checked. It also records the columns, as scikit-learn does."""
        classes = is_classifier(self)
        y = checked_target(y, classes=classes)
        with _refusals_as_input_errors():
            X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=not classes, copy=copy)
            return X, y if classes else y.astype(np.float64)

    def _checked(self, X: Any) -> Floats:
        check_is_fitted(self)
        with _refusals_as_input_errors():
            return validate_data(self, X, reset=False, dtype=np.float64)


class _InputTypeError(InputError, TypeError):
    """scikit-learn's callers expect a TypeError for data of the wrong type."""


@contextmanager
def _refusals_as_input_errors() -> Iterator[None]:
    """Around a library's check of users' data, whose messages already name the cause."""
    try:
        yield
    except TypeError as error:
        raise _InputTypeError(str(error)) from error
    except (ValueError, OverflowError) as error:
        raise InputError(str(error)) from error


def checked_target(y: Any, *, classes: bool) -> Any:
    """y, or a sentence on its values where scikit-learn would fail obscurely or not at all."""
    if y is None:
        return y  # scikit-learn has its own sentence for this
    # A list that mixes text with NaN or numbers would otherwise become all text.
    values = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    shape, values = values.shape, values.ravel()
    if missing := np.count_nonzero(pd.isna(values)):
        raise InputError(f"y is missing in {missing} of {len(values)} rows.")
    kind = pd.api.types.infer_dtype(values)
    if classes and kind in ("mixed", "mixed-integer"):
        raise InputError("y mixes text with other values, but labels must be of one kind.")
    if not classes and kind.startswith(("date", "time", "period")):
        raise InputError("y holds dates or times, but a regressor needs numbers.")
    if values.dtype.kind in "OUS" and (not classes or kind in NUMBERS):
        y = (values := pd.to_numeric(values, errors="coerce")).reshape(shape)
        if pd.isna(values).any():
            raise InputError("y holds text, but a regressor needs numbers.")
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise InputError("y contains infinity.")
    if classes:
        with _refusals_as_input_errors():
            check_classification_targets(y)
    return y


def whole_numbers(name: str, values: Sequence[Any], least: int) -> Any:
    """`values` as an integer array, or an error that names the first bad one."""
    wanted = f"a whole number from {least} up"
    _check(name, values, wanted, lambda v: isinstance(v, (int, Integral)) and int(v) >= least)
    _check(name, values, "below 2**63", lambda v: v < 2**63)
    return np.array(values, dtype=np.intp)


def numbers(name: str, values: Sequence[Any], wanted: str, valid: Callable[[Any], bool]) -> Floats:
    """`values` as a float array, or an error that names the first bad one."""
    if not (set(map(type, values)) <= {float} and all(map(valid, values))):  # thrice as quick
        _check(name, values, wanted, lambda v: isinstance(v, Real) and valid(v))
    return np.array(values, dtype=np.float64)


def one_of(name: str, values: Sequence[Any], options: Collection[Any]) -> None:
    """Raise unless every value is among `options`."""
    _check(name, values, f"one of {', '.join(map(repr, options))}", lambda v: v in list(options))


def _check(name: str, values: Sequence[Any], wanted: str, valid: Callable[[Any], bool]) -> None:
    for value in values:
        if not valid(value):
            shown = value.item() if isinstance(value, np.generic) else value
            raise InputError(f"{name} must be {wanted}, not {shown!r}.")
