"""Numbers that stand for "no value", such as the -999 of a sensor that was down."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints

Codes = dict[str, tuple[float, ...]]  # for each column that has any

MAX_CODES = 3  # at one end of a column, as in 997, 998 and 999
MIN_OTHER_ROWS = 10
FAR = 3  # ranges of the other values, for a number that does not look like a code
CUSTOMARY = re.compile(r"-?(9+[6-9]|88+|77+|9{2,}\.9+|32767|32768|65535)|-9|-9\.9+")


def find_codes(frame: pd.DataFrame, names: Collection[str]) -> Codes:
    """The repeated values, other than 0, that lie far outside the rest of their column."""
    tallies = {}
    for name in names:
        values = frame[name].to_numpy(np.float64, na_value=np.nan)
        ends = np.fmin.reduce(values), np.fmax.reduce(values)
        if any(end and np.count_nonzero(values == end) > 1 for end in ends):
            tallies[name] = np.unique_counts(values[np.isfinite(values)])
    known: set[float] = set()
    for _pass in range(2):  # a value that is a code in one column needs less proof in another
        found = {name: _codes_of(*tally, known) for name, tally in tallies.items()}
        if not (known := {code for codes in found.values() for code in codes}):
            break
    return {name: codes for name, codes in found.items() if codes}


def without_codes(frame: pd.DataFrame, codes: Mapping[str, Collection[float]]) -> pd.DataFrame:
    """The table with gaps in place of the codes. The given one is left unchanged."""
    frame = frame.copy(deep=False)
    for name, values in codes.items():
        frame[name] = frame[name].mask(frame[name].isin(values))
    return frame


def is_customary(value: float) -> bool:
    """Whether people often write this number for "no value"."""
    return bool(CUSTOMARY.fullmatch(f"{value:.15g}"))


def _codes_of(values: Floats, counts: Ints, known: set[float]) -> tuple[float, ...]:
    order = np.argsort(values)
    values, counts = values[order], counts[order]
    ends = [(low, high) for low in range(MAX_CODES + 1) for high in range(MAX_CODES + 1)]
    for low, high in sorted(ends[1:], key=sum, reverse=True):
        stop = len(values) - high
        if stop - low < 3:
            continue
        outer = [*range(low), *range(stop, len(values))]
        if (counts[outer] < 2).any():
            continue
        rest, rows = values[low:stop], counts[low:stop].sum()
        if rows >= MIN_OTHER_ROWS and all(
            _is_code(values[i], counts[i], rest, known) for i in outer
        ):
            return tuple(values[outer].tolist())
    return ()


def _is_code(value: float, count: int, rest: Floats, known: set[float]) -> bool:
    """`rest` holds the column's other distinct values, in ascending order."""
    gap, span = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
    impossible = value <= -9 and rest[0] >= 0  # the only negative number among amounts
    if is_customary(value) or value in known:
        return bool(gap > span or impossible)
    if value == 0 or value % 1 or count < 3 or len(rest) < MIN_OTHER_ROWS:
        return False
    return bool(gap > FAR * span or (impossible and gap > span / 10))
