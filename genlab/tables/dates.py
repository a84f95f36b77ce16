"""Dates in their usual spellings, and the numbers that stand for them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Labels, Mask
from genlab.tables.numbers import extract

UNIT = "datetime64[us]"

_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?"
_ZONE = r"(?: ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?))"
_TIME = rf"(?:(?:T|,? +){_CLOCK}{_ZONE}?)?"
_MONTH = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"[12]\d{3}"
_YEAR_FIRST = rf"(?P<y>\d{{4}})[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)日?(?P<time>{_TIME})"
# With dots and a short year every field is padded, or version numbers would be dates.
_YEAR_LAST = r"\d\d?[-/]\d\d?[-/](?:\d{4}|\d\d)|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d"
_NAMED = (
    rf"{_WEEKDAY}(?:{_DAY}[-/ ]?{_MONTH},?[-/ ]?|{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]))(?:\d{{4}}|\d\d)"
    rf"{_TIME}|{_YEAR}[-/ ]{_MONTH}[-/ ]\d\d?{_TIME}|{_MONTH},?[-/ ]{_YEAR}"
)
_MONTHS = rf"{_YEAR}[-/]\d\d|{_YEAR}年\d\d?月|\d\d?/{_YEAR}|{_YEAR}[- ]?Q[1-4]"
SHAPE = rf"{_YEAR_FIRST}|(?:{_YEAR_LAST}){_TIME}|{_NAMED}|{_MONTHS}|{_CLOCK}"

_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|dob)(?![a-z])|(?-i:[a-z]Date)|日期")
_SERIAL_ZERO = "1899-12-30"  # the day from which spreadsheets count


@dataclass(frozen=True)
class Dates:
    """A column's distinct cells as dates. Other cells are NaT in both orders."""

    by_order: dict[bool, Labels]  # with the day first, and with the month first
    day_first: bool | None  # the order that the column itself shows
    zoned: Mask

    @property
    def found(self) -> Mask:
        return ~(np.isnat(self.by_order[True]) & np.isnat(self.by_order[False]))

    @property
    def unsure(self) -> Mask:
        return self.found & (self.by_order[True] != self.by_order[False])


def parse_dates(cells: pd.Series) -> Dates:
    """`cells` are distinct and stripped. Times with a zone become UTC."""
    zoned = cells.str.contains(rf":\d\d(?:\.\d+)?(?: ?[AaPp][Mm])?{_ZONE}$").to_numpy()
    values = np.full(len(cells), "NaT", UNIT)
    iso = cells.str.fullmatch(rf"\d{{4}}-\d\d-\d\d{_TIME}").to_numpy()
    values[iso] = _timestamps(cells[iso], "ISO8601")
    rest = np.isnat(values)
    if not cells[rest].str.contains(r"\d").any():
        return Dates({True: values, False: values}, None, zoned)
    values[rest] = _in_one_order(cells[rest])

    either = cells.str.fullmatch(rf"(?:{_YEAR_LAST}){_TIME}").to_numpy()
    parts = extract(cells[either], r"(?P<a>\d+)\D+(?P<b>\d+)\D+(?P<y>\d+)(?P<time>.*)")
    century = np.where(parts["y"].str.len() == 4, "", np.where(parts["y"] < "69", "20", "19"))
    parts["y"] = pd.array(century, dtype="str") + parts["y"]
    by_order = {True: values, False: values.copy()}
    by_order[True][either] = _assembled(parts.rename(columns={"a": "d", "b": "m"}))
    by_order[False][either] = _assembled(parts.rename(columns={"a": "m", "b": "d"}))

    day, month = (np.count_nonzero(~np.isnat(by_order[order])) for order in (True, False))
    dotted = either.any() and cells[either].str.match(r"\d+\.").all()
    day_first = bool(day > month) if day != month else True if dotted else None
    return Dates(by_order, day_first, zoned)


def _in_one_order(cells: pd.Series) -> Labels:
    """The spellings that leave no doubt which number is the day."""
    for quarter in range(4):
        cells = cells.str.replace(rf"[- ]?Q{quarter + 1}$", f"-{3 * quarter + 1}", regex=True)
    cells = (
        cells.str.replace(rf"^({_YEAR})[-/年](\d\d?)月?$", r"\1-\2-01", regex=True)
        .str.replace(rf"^(\d\d?)/({_YEAR})$", r"\2-\1-01", regex=True)
        .str.replace(rf"^({_CLOCK})$", r"1900-01-01 \1", regex=True)
    )
    values = _assembled(extract(cells, _YEAR_FIRST))
    named = cells.str.fullmatch(_NAMED).to_numpy()
    if not named.any():
        return values
    # The parser would choose the century of a short year by today's date.
    spelt = cells[named]
    for decades, century in ((r"69|[7-9]\d", "19"), (r"\d\d", "20")):
        short = rf"^(.*(?:[A-Za-z]|[-/ ]))({decades})((?:(?:T|,? +)\d\d?:.*)?)$"
        lacks_year = ~spelt.str.contains(r"^[^:]*\d{4}")
        spelt = spelt.mask(lacks_year, spelt.str.replace(short, rf"\1 {century}\2\3", regex=True))
    values[named] = _timestamps(spelt.str.replace(r"[-/] ", " ", regex=True), "mixed")
    return values


def _assembled(parts: pd.DataFrame) -> Labels:
    if (parts["y"] == "").all():
        return np.full(len(parts), "NaT", UNIT)
    day = parts["y"] + "-" + parts["m"].str.zfill(2) + "-" + parts["d"].str.zfill(2)
    text = day + parts["time"].str.replace(r"^,? +", " ", regex=True)
    values = _timestamps(text, "ISO8601")
    # Only real days go on to the lenient parser, which would swap a 13th month for the day.
    again = np.isnat(values) & ~np.isnat(_timestamps(day, "%Y-%m-%d"))
    values[again] = _timestamps(text[again], "mixed")
    return values


def _timestamps(text: pd.Series, form: str) -> Labels:
    moments = pd.to_datetime(text, format=form, errors="coerce", utc=True, cache=False)
    return np.array(moments.dt.tz_localize(None), UNIT)


def stands_for_dates(name: str, values: Floats) -> bool:
    """Whether both its name and its range make a column of numbers one of dates."""
    named = _DATE_NAME.search(name)
    if not (named or re.search(r"(?i)day|week", name)):
        return False
    known = values[~np.isnan(values)]
    if not len(known):
        return False
    serial = known.min() >= 10_000 and known.max() <= 60_000
    if named:
        return bool(serial or (known.min() > 1e7 and not np.isnat(from_numbers(known)).any()))
    return bool(serial and len(known) > 4 and set(np.diff(known)) in ({1}, {7}))


def may_be_dates(name: str, values: Floats) -> bool:
    """Day numbers from 1982 to 2036, under a name such as joined or paid_on."""
    hinted = re.search(r"(?i)(ed|day|start|end|born|birth|time|when|[ _]at|[ _]on)$", name)
    return bool(hinted and np.fmin.reduce(values) >= 30_000 and np.fmax.reduce(values) <= 50_000)


def from_numbers(values: Floats) -> Labels:
    """Years, spreadsheet day numbers, YYYYMMDD or Unix time, whichever fits their size."""
    known = pd.Series(values).dropna()
    low, high = known.min(), known.max()
    for first, last, form in ((1e3, 3e3, "%Y"), (19e4, 21e4, "%Y%m"), (1e7, 3e7, "%Y%m%d")):
        if first <= low and high < last:
            return _timestamps(pd.Series(values).map("{:.10g}".format), form)
    if high < 1e5:
        zero, seconds = np.datetime64(_SERIAL_ZERO, "us"), np.round(values * 86_400)
    else:
        zero, seconds = np.datetime64(0, "us"), values / (1 if high < 1e11 else 1e3)
        seconds = np.where(seconds > 1e8, seconds, np.nan)
    seconds = np.where(np.abs(seconds) < 1e11, seconds, np.nan)
    return zero + np.round(seconds * 1e6).astype("timedelta64[us]")
