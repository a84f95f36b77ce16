"""Numbers that stand for dates: spreadsheet days, dates without separators, and Unix times."""

import re
from typing import Literal

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Labels
from genlab.tables.dates import timestamps

_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|dob)(?![a-z])|(?-i:[a-z]Date)|日期")
_SERIAL_ZERO = "1899-12-30"  # the day from which spreadsheets count
_RECENT = (30_000, 50_000)  # the days from 1982 to 2036


def stands_for_dates(name: str, values: Floats) -> bool:
    """Whether both its name and its range make a column of numbers one of dates."""
    named = _DATE_NAME.search(name)
    if not (named or re.search(r"(?i)day|week", name)):
        return False
    known = values[~np.isnan(values)]
    if not len(known):
        return False
    serial = _within(known, 10_000, 60_000)
    if named:
        return bool(serial or (known.min() > 1e7 and not np.isnat(from_numbers(known)).any()))
    return serial and len(known) > 4 and set(np.diff(known)) in ({1}, {7})


def may_be_dates(name: str, values: Floats) -> bool:
    """Recent day numbers, under a name such as joined or paid_on."""
    hinted = re.search(r"(?i)(ed|day|start|end|born|birth|time|when|[ _]at|[ _]on)$", name)
    return bool(hinted) and _within(values, *_RECENT)


def _within(values: Floats, low: float, high: float) -> bool:
    return bool(np.fmin.reduce(values) >= low and np.fmax.reduce(values) <= high)


def packed(values: Floats) -> Literal["yes", "no", "perhaps"]:
    """Whether 13124 is 1/31/24 and not a day in 1935. The wrong reading scatters the dates."""
    known = pd.unique(values[~np.isnan(values)])
    if not (len(known) and _within(known, 10_000, 311_299)) or (known % 1).any():
        return "no"
    cells = with_slashes(pd.Series(known))
    readings = (pd.Series(timestamps(cells, form)) for form in ("%m/%d/%y", "%d/%m/%y"))
    spans = [(days.max() - days.min()).days for days in readings if days.notna().mean() > 0.9]
    if not spans or _within(known, 190_000, 210_000):  # the last are years with months
        return "no"
    if len(known) > 4 and min(spans) < np.ptp(known):
        return "yes"
    return "no" if min(spans) > 3 * np.ptp(known) and _within(known, *_RECENT) else "perhaps"


def with_slashes(column: pd.Series) -> pd.Series:
    digits = column.astype("Int64").astype("str").str.zfill(6)
    return digits.str.replace(r"(..)(..)(..)", r"\1/\2/\3", regex=True)


def from_numbers(values: Floats) -> Labels:
    """Years, spreadsheet day numbers, YYYYMMDD or Unix time, whichever fits their size."""
    known = pd.Series(values).dropna()
    low, high = known.min(), known.max()
    for first, last, form in ((1e3, 3e3, "%Y"), (19e4, 21e4, "%Y%m"), (1e7, 3e7, "%Y%m%d")):
        if first <= low and high < last:
            return timestamps(pd.Series(values).map("{:.10g}".format), form)
    if high < 1e5:
        zero, seconds = np.datetime64(_SERIAL_ZERO, "us"), np.round(values * 86_400)
    else:
        zero, seconds = np.datetime64(0, "us"), values / (1 if high < 1e11 else 1e3)
        seconds = np.where(seconds > 1e8, seconds, np.nan)
    seconds = np.where(np.abs(seconds) < 1e11, seconds, np.nan)
    return zero + np.round(seconds * 1e6).astype("timedelta64[us]")
