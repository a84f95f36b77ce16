"""What kind of thing is predicted, and its values as numbers or positions among the classes."""

import re

import numpy as np
import pandas as pd

from genlab.analysis.planning.columns import as_labels, as_numbers
from genlab.analysis.planning.options import Task
from genlab.analysis.text.wording import quoted
from genlab.arrays import Labels, Mask
from genlab.errors import InputError
from genlab.language import _
from genlab.tables import Role

MAX_CLASSES = 50
MAX_CODES = 20
CLASS_NAME = re.compile(r"(?i)(.*[\W_])?(class|label|target|type|category|species|digit|cluster)s?")


def infer_task(column: pd.Series, role: Role) -> Task:
    """Labels are classes, and so are numbers that take two values, or that are called so."""
    if role == "date":
        raise InputError(
            _(
                "{column} holds dates: the target must be numbers or labels.",
                column=quoted(column.name),
            )
        )
    if column.dtype.kind not in "iuf" or column.nunique() == 2:
        return "classification"
    values = column.dropna().unique()
    named = CLASS_NAME.fullmatch(str(column.name)) and len(values) <= MAX_CODES
    counted = (
        named and set(values) <= set(range(-1, len(values) + 2)) and len(values) < len(column) / 3
    )
    codes = counted or (role == "category" and len(values) <= MAX_CLASSES)
    return "classification" if codes else "regression"


def has_value(column: pd.Series) -> Mask:
    return ~np.isnan(as_numbers(column)) if column.dtype.kind == "f" else column.notna().to_numpy()


def target_values(column: pd.Series, task: Task) -> tuple[Labels, tuple[str, ...]]:
    """The values of a column with none missing, and its classes in sorted order."""
    if (distinct := column.nunique()) < 2:
        raise InputError(
            _("{column} never varies, so there is nothing to predict.", column=quoted(column.name))
        )
    if task == "regression":
        return as_numbers(column), ()
    if distinct > MAX_CLASSES:
        raise InputError(
            _(
                "{column} has {count:,} different values, too many for classes: "
                "the limit is {limit}.",
                column=quoted(column.name),
                count=distinct,
                limit=MAX_CLASSES,
            )
        )
    codes, names = as_labels(column)
    present = np.unique(codes).tolist()
    numeric = column.dtype.kind in "iuf"
    present.sort(key=lambda code: float(names[code]) if numeric else names[code])
    place = np.zeros(len(names), dtype=np.intp)
    place[present] = np.arange(len(present))
    return place[codes], tuple(names[code] for code in present)
