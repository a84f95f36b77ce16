"""The rows to evaluate on, checked once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.base import is_classifier
from sklearn.utils import check_array, column_or_1d, indexable

from genlab.arrays import Floats, Labels
from genlab.evaluation.scores import Score, choose_score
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
    def of(cls, model: Any, X: Any, y: Any, scoring: str | None) -> "Problem":
        score = choose_score(scoring, for_classes=is_classifier(model))
        if y is None or not (np.iterable(X) or hasattr(X, "shape")):
            raise ValueError("X must be a table, and y must hold a value for each of its rows.")
        X, y = indexable(X)[0], column_or_1d(checked_target(y, classes=score.for_classes))
        if (rows := X.shape[0] if hasattr(X, "shape") else len(X)) != len(y):
            raise ValueError(f"X has {rows} rows but y has {len(y)}.")
        if not score.for_classes:
            y = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
            if (
                score.from_mse
                and (size := np.abs(y).max())
                and not 1 / SQUARABLE < size < SQUARABLE
            ):
                raise ValueError(
                    f"y reaches {size:.3g}, so its squared errors do not fit in float64: "
                    "rescale it."
                )
            return cls(X, y, score, None, y)
        classes, codes = np.unique(y, return_inverse=True)
        return cls(X, y, score, classes, codes if score.uses_chances else y)

    @cached_property
    def numbers(self) -> Floats:
        """X, for a family that takes it as it is."""
        return numeric(self.X)


def numeric(X: Any) -> Floats:
    """X as float64, or a sentence that names what stands in the way."""
    if issparse(X):
        raise ValueError(
            "X is sparse, but this model needs it dense: use `toarray()`, "
            "or an encoder with sparse_output=False."
        )
    if isinstance(X, pd.DataFrame):
        for name, column in X.select_dtypes(exclude=["number", "bool"]).items():
            if (
                column.dtype.kind in "mM"
                or pd.to_numeric(column.dropna(), errors="coerce").isna().any()
            ):
                raise ValueError(
                    f"Column {name!r} does not hold numbers: drop it, or encode it in a Pipeline."
                )
    elif getattr(X, "ndim", 2) == 1:
        raise ValueError("X must have rows and columns: for one column, use `reshape(-1, 1)`.")
    return check_array(X, dtype=np.float64, input_name="X")
