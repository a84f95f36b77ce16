"""The rows to evaluate on, checked once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import is_classifier
from sklearn.utils import _safe_indexing, assert_all_finite, check_array, column_or_1d, indexable

from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.evaluation.scores import Score, Scoring, choose_score, mse
from genlab.models.family import checked_target

SQUARABLE = 1e140


@dataclass(frozen=True)
class Problem:
    """Rows, their checked target, and the score that judges predictions on them."""

    X: Any  # as given: a pipeline's may hold anything
    y: Labels
    score: Score
    classes: Labels | None
    truth: Labels  # y as the score wants it

    @classmethod
    def of(cls, model: Any, X: Any, y: Any, scoring: Scoring) -> Problem:
        score = choose_score(scoring, for_classes=is_classifier(model))
        if y is None or not (np.iterable(X) or hasattr(X, "shape")):
            raise InputError("X must be a table, and y must hold a value for each of its rows.")
        X, y = indexable(X)[0], checked_target(y, classes=score.for_classes)
        y = np.ascontiguousarray(y) if _is_plain(y, 1) else column_or_1d(y)
        if (rows := X.shape[0] if hasattr(X, "shape") else len(X)) != len(y):
            raise InputError(f"X has {rows} rows but y has {len(y)}.")
        if not score.for_classes:
            if not _is_plain(y, 1):
                y = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
            if score.mean is mse:
                check_squarable(y)
            return cls(X, y, score, None, y)
        classes, codes = np.unique(y, return_inverse=True)
        score = replace(score, ranks=score.name == "roc_auc" and len(classes) == 2)
        return cls(X, y, score, classes, codes if score.uses_proba else y)

    @cached_property
    def numbers(self) -> Floats:
        """X, for a family that takes it as it is."""
        return _finite(self.unchecked)

    @cached_property
    def unchecked(self) -> Floats:
        """`numbers`, less the pass that refuses NaN and infinity. Its reader must notice them."""
        return _floats(self.X)

    @property
    def is_square(self) -> bool:
        """Whether X could be a kernel or distances between the rows."""
        return getattr(self.X, "shape", None) == (len(self.y), len(self.y))

    def take(self, rows: Ints) -> Problem:
        """The same problem, on only these rows."""
        return replace(self, X=self.as_given(rows), y=self.y[rows], truth=self.truth[rows])

    def as_given(self, rows: Ints) -> Any:
        return self.X[rows] if type(self.X) is np.ndarray else _safe_indexing(self.X, rows)

    def rows(self, chosen: Ints) -> Floats:
        """Those of `numbers`. `take` is quicker, but would first copy a table in another layout."""
        X = self.numbers
        return X.take(chosen, axis=0) if X.flags.c_contiguous else X[chosen]


def check_squarable(y: Floats) -> None:
    if (size := np.abs(y).max()) and not 1 / SQUARABLE < size < SQUARABLE:
        raise InputError(
            f"y reaches {size:.3g}, so its squared errors do not fit in float64: rescale it."
        )


def numeric(X: Any) -> Floats:
    """X as finite float64, or a sentence that names what stands in the way."""
    return _finite(_floats(X))


def _finite(X: Floats) -> Floats:
    with np.errstate(over="ignore", invalid="ignore"):
        assert_all_finite(X, input_name="X")
    return X


def _is_plain(values: Any, ndim: int) -> bool:
    """Whether scikit-learn's conversions, at 0.1 ms each, would hand `values` back as they are."""
    plain = type(values) is np.ndarray and values.dtype == np.float64
    return plain and values.ndim == ndim and values.size > 0


def _floats(X: Any) -> Floats:
    if _is_plain(X, 2):
        return X
    if issparse(X):
        raise InputError(
            "X is sparse, but this model needs it dense: use `toarray()`, "
            "or an encoder with sparse_output=False."
        )
    if isinstance(X, pd.DataFrame):
        for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
            if (
                column.dtype.kind in "mM"
                or pd.to_numeric(column.dropna(), errors="coerce").isna().any()
            ):
                raise InputError(
                    f"Column {name!r} does not hold numbers: drop it, or encode it in a Pipeline."
                )
    elif getattr(X, "ndim", 2) == 1:
        raise InputError("X must have rows and columns: for one column, use `reshape(-1, 1)`.")
    return check_array(X, dtype=np.float64, ensure_all_finite=False, input_name="X")
