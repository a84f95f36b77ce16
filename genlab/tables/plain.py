"""A short cut for the commonest columns: bare numbers, perhaps with gaps."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Floats
from genlab.tables.cells import MARKS
from genlab.tables.numbers import EITHER_MARK, EXACT_DIGITS

_MARKS = pa.array(sorted(MARKS), pa.large_string())
_DECIMAL = {
    mark: re.compile(rf"[-+]?(\d+[{mark}]?\d*|[{mark}]\d+)([eE][-+]?\d+)?") for mark in ".,"
}
_UNPROVEN = re.compile(rf"[-+]?({EITHER_MARK}|\d+)([eE].*)?")


@dataclass(frozen=True)
class Plain:
    values: Floats
    mark: str | None = None  # None for whole numbers
    commas: int = 0


def proven_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark, if the cells are bare numbers and one cannot be read with the other."""
    filled = set(cells) - MARKS
    if all(map(_UNPROVEN.fullmatch, filled)):
        return None
    return next((mark for mark, form in _DECIMAL.items() if all(map(form.fullmatch, filled))), None)


def all_whole(cells: Iterable[str]) -> bool:
    filled = set(cells) - MARKS
    return bool(filled) and all(cell.removeprefix("-").isdecimal() for cell in filled)


def plain_numbers(column: pd.Series, decimal: str | None = None) -> Plain | None:
    """None for any column that needs a closer look."""
    text = pa.array(column)
    first = [cell or "" for cell in text[:40].to_pylist()]
    mark = proven_mark(first)
    if mark is None and not all_whole(first):
        return None
    commas = 0
    if mark == ",":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        commas = pc.sum(pc.match_substring(text, ",")).as_py()
        text = pc.replace_substring(text, ",", ".")
    if mark and decimal not in (None, mark):
        return None
    kind = pa.float64() if mark else pa.int64()
    values = None if MARKS.intersection(first) else _cast(text, kind)
    if values is None:
        values = _cast(pc.if_else(marked(text), None, text), kind)
    if values is None:
        return None
    if mark is None:
        zeros = pc.sum(pc.starts_with(text, "0")).as_py() or 0
        exact = np.fmax.reduce(np.abs(values)) < 10**EXACT_DIGITS
        if not exact or zeros > np.count_nonzero(values == 0):  # codes, such as 007
            return None
    return Plain(values, mark, commas)


def marked(text: pa.Array) -> pa.BooleanArray:
    return pc.is_in(text, _MARKS)


def _cast(text: pa.Array, kind: pa.DataType) -> Floats | None:
    """None unless every cell is a number of that kind."""
    try:
        return np.array(pc.cast(text, kind), np.float64)
    except pa.ArrowInvalid:
        return None
