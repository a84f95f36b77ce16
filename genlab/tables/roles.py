"""What each column is for, judged from its values and its name."""

import re
from collections.abc import Sequence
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
_QUANTITY = re.compile(
    r"time|date|stamp|epoch|\bts\b|price|cost|amount|value|total|sales|revenue|income|paid|bid\b"
    r"|profit|gdp|cap\b|assets|population|bytes|size|count\b"
)
_SURE_NAME = re.compile(
    rf"id|no|nr|#|{ROW_NAME}|rownames?|unnamed 0|(.* )?(uuid|guid|identifier)|.*(编号|序号)"
    rf"|(.* )?({_BEINGS}|{_THINGS}) ?(id|no|nr|num|number|#)"
)


def role_of(
    name: str, column: pd.Series, width: int, unparsed: bool = False, levels: Sequence[str] = ()
) -> Role:
    """`width` counts the table's columns. The last two are as in the column's format."""
    words = " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    if column.dtype.kind in "iuf":
        return _of_numbers(words, column.to_numpy(np.float64, na_value=np.nan), width)
    if column.dtype.kind == "M":
        return "date" if column.min() < column.max() else "constant"
    if len(column) > SAMPLE and not 0 < len(levels) < 1_000:
        drawn = pd.Series(column.array[_drawn(len(column))])
        column, levels = drawn if drawn.nunique() > 1 else column, ()
    return _of_labels(words, column, pd.Series(levels or column.dropna().unique()), unparsed)


def _of_numbers(words: str, values: Floats, width: int) -> Role:
    if not (_varies(values[:100]) or _varies(values)):
        return "constant"
    if has_fractions(values[:100]):
        return "numeric"
    # Beside a single other column, 1, 2, 3… is the x of a curve.
    if width > 2 and _counts_rows(values):
        return "id"
    if _is_long_key(words, values):
        return "id"
    if _names_an_id(words, distinct=len(values), rows=len(values)) and not has_fractions(values):
        known = values[~np.isnan(values)]
        if _names_an_id(words, len(pd.unique(known)), len(known)):
            return "id"
    return "numeric"


def _is_long_key(words: str, values: Floats) -> bool:
    """Distinct whole numbers: long ones under a name such as PID, or of one length past eight."""
    if np.fmin.reduce(values[:100]) < 1e5 or _QUANTITY.search(words):
        return False
    known = values[~np.isnan(values)]
    if len(known) < 8 or known.min() < 1e5 or has_fractions(known):
        return False
    lengths = np.floor(np.log10([known.min(), known.max()])) + 1
    alike = lengths[0] == lengths[1] > 8 and len(known) >= 20 and (known % 10).any()
    return bool(words.endswith("id") or alike) and len(pd.unique(known)) >= 0.99 * len(known)


def _varies(values: Floats) -> bool:
    return bool(len(values) and np.fmin.reduce(values) < np.fmax.reduce(values))


def has_fractions(values: Floats) -> bool:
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


def _of_labels(words: str, column: pd.Series, seen: pd.Series, unparsed: bool) -> Role:
    rows, distinct = int(column.count()), len(seen)
    if distinct <= 1:  # a box that is ticked or left empty has two values
        return "category" if 1 < rows < 0.8 * len(column) else "constant"
    sample = seen.iloc[:: distinct // 500 + 1].astype("str")
    coded = bool(sample.str.fullmatch(r"[\w./:#-]*\d[\w./:#-]*").mean() > 0.9)
    if _names_an_id(words, distinct, rows, coded):
        return "id"
    unique = distinct >= 0.9 * rows and rows >= 8
    if coded and not unparsed and not re.search(r"zip|post", words):
        stems = sample.str.replace(r"\d+$", "", regex=True)
        numbered = distinct >= 20 and stems.nunique() == 1 and stems.iloc[0] != ""  # S01, S02…
        if unique or numbered or distinct > max(50, 0.3 * rows) or sample.str.len().min() > 15:
            return "id"
    long = sample.str.len().mean() > 20 and distinct > min(50, rows / 2)
    return "text" if unique or long or distinct > max(30, 0.3 * rows) else "category"
