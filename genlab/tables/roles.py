"""What each column is for, judged from its values and its name."""

import re
from functools import lru_cache
from typing import Literal, get_args

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Mask

Role = Literal["numeric", "category", "date", "id", "text", "constant"]
ROLES: tuple[Role, ...] = get_args(Role)

ROW_NAME = "row name"
SAMPLE = 20_000  # rows enough to tell labels from keys
_BEINGS = (
    "subject|subj|patient|participant|respondent|person|individual|customer|client|user|member"
    "|student|employee|household|animal|mouse|rat|speaker|player|donor"
)
_THINGS = (
    "account|order|invoice|ticket|case|record|row|serial|sample|specimen|device|session|policy"
    "|transaction|loan|claim|phone|store|site|school|batch|unit|item|product|s|sl|sr"
)
_SURE_NAME = re.compile(
    rf"id|no|nr|#|{ROW_NAME}|rownames?|unnamed 0|(.* )?(uuid|guid|identifier)|.*(编号|序号)"
    rf"|(.* )?({_BEINGS}|{_THINGS}) ?(id|no|nr|num|number|#)"
)


def infer_roles(frame: pd.DataFrame) -> dict[str, Role]:
    """The role of each column of a frame as `read` or `tidy` returns it."""
    return {str(name): role_of(str(name), column, frame.shape[1]) for name, column in frame.items()}


def role_of(name: str, column: pd.Series, width: int) -> Role:
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    if column.dtype.kind in "iuf":
        return _of_numbers(words, column.to_numpy(np.float64, na_value=np.nan), width)
    if column.dtype.kind == "M":
        return "date" if column.min() < column.max() else "constant"
    return _of_labels(words, column)


def _of_numbers(words: str, values: Floats, width: int) -> Role:
    if not (_varies(values[:100]) or _varies(values)):
        return "constant"
    if _has_fractions(values[:100]):
        return "numeric"
    # Beside a single other column, 1, 2, 3… is the x of a curve.
    if width > 2 and _counts_rows(values):
        return "id"
    if _names_an_id(words, distinct=len(values), rows=len(values)) and not _has_fractions(values):
        known = values[~np.isnan(values)]
        if _names_an_id(words, len(pd.unique(known)), len(known)):
            return "id"
    return "numeric"


def _varies(values: Floats) -> bool:
    return bool(len(values) and np.fmin.reduce(values) < np.fmax.reduce(values))


def _has_fractions(values: Floats) -> bool:
    return bool((np.floor(values) < values).any())


def _counts_rows(values: Floats) -> bool:
    if len(np.unique(values[:100])) < len(values[:100]):
        return False
    rows, first = len(values), values.min()
    if values.max() - first != rows - 1 or rows < 5:
        return False
    if first not in (0, 1) and (rows < 50 or first < 2100):  # years, ages or wavelengths
        return False
    return np.array_equal(values if rows < 50 else np.sort(values), first + np.arange(rows))


def _names_an_id(words: str, distinct: int, rows: int, coded: bool = True) -> bool:
    if _SURE_NAME.fullmatch(words):
        return words not in ("no", "nr") or distinct == rows  # NO is also a gas
    if re.fullmatch(_BEINGS, words):  # a subject may be algebra, and a member 0 or 1
        return distinct > (2 if coded else 20)
    # With few values, a type_id is a category.
    return bool(re.fullmatch(r".* id|id .*", words)) and (distinct >= 10 or distinct == rows)


@lru_cache(1)
def _drawn(rows: int) -> Mask:
    """A mask, since positions would make Arrow copy the whole column."""
    chosen = np.zeros(rows, bool)
    chosen[np.random.default_rng(0).choice(rows, SAMPLE, replace=False)] = True
    return chosen


def _of_labels(words: str, column: pd.Series) -> Role:
    if len(column) > SAMPLE:
        drawn = pd.Series(column.array[_drawn(len(column))])
        column = drawn if drawn.nunique() > 1 else column
    rows = int(column.count())
    seen = pd.Series(column.dropna().unique())
    distinct = len(seen)
    if distinct <= 1:  # a box that is ticked or left empty has two values
        return "category" if 1 < rows < 0.8 * len(column) else "constant"
    sample = seen.iloc[:: distinct // 500 + 1].astype("str")
    coded = bool(sample.str.fullmatch(r"[\w./:#-]*\d[\w./:#-]*").mean() > 0.9)
    if _names_an_id(words, distinct, rows, coded):
        return "id"
    unique = distinct >= 0.9 * rows and rows >= 8
    if coded and not re.search(r"zip|post", words):
        stems = sample.str.replace(r"\d+$", "", regex=True)
        numbered = distinct >= 20 and stems.nunique() == 1 and stems.iloc[0] != ""  # S01, S02…
        if unique or numbered or distinct > max(50, 0.3 * rows) or sample.str.len().min() > 15:
            return "id"
    long = sample.str.len().mean() > 20 and distinct > min(50, rows / 2)
    return "text" if unique or long or distinct > max(30, 0.3 * rows) else "category"
