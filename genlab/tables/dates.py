"""Dates in their usual spellings."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from genlab.arrays import Labels, Mask
from genlab.tables.numbers import extract, matches

UNIT = "datetime64[us]"

_CLOCK = (
    r"(?:(?P<noon>[上下]午) ?)?(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:[.,]\d+)?)?)"
    r" ?(?P<half>[AaPp][Mm])?"
)
_ZONE = r"(?:Z|UTC|GMT|(?:UTC|GMT)[-+]\d(?::\d\d)?|(?:UTC|GMT)?[-+]\d\d(?::?\d\d)?)"
_TIME = rf"(?:(?:T|,? +){_CLOCK} ?(?P<zone>{_ZONE})?)?"
_MONTH = (
    r"(?P<m>(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?))\.?"
)
_MONTH_NUMBERS = {
    name: str(number)
    for number, name in enumerate(re.findall("...", "janfebmaraprmayjunjulaugsepoctnovdec"), 1)
} | {"q1": "1", "q2": "4", "q3": "7", "q4": "10"}
_WEEKDAY = r"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<y>[12]\d{3})"
_ANY_YEAR = r"(?P<y>\d{4}|\d\d)"
# The spellings that leave no doubt which number is the day.
_FORMS = (
    rf"(?P<y>\d{{4}})[-/.年] ?(?P<m>\d\d?)[-/.月] ?(?P<d>\d\d?)日?{_TIME}",
    rf"{_WEEKDAY}{_DAY}[-/ ]?{_MONTH},?[-/ ]?{_ANY_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ]){_ANY_YEAR}{_TIME}",
    rf"{_YEAR}[-/ ]{_MONTH}[-/ ]{_DAY}{_TIME}",
    rf"{_MONTH},?[-/ ]{_YEAR}",
    rf"{_YEAR}[-/](?P<m>\d\d)",
    rf"(?P<y>\d\d)年(?P<m>\d\d?)月(?P<d>\d\d?)日{_TIME}",
    rf"{_YEAR}年(?P<m>\d\d?)月",
    rf"(?P<m>\d\d?)/{_YEAR}",
    rf"{_YEAR}[- ]?(?P<m>Q[1-4])",
    _CLOCK,
)
# With dots and a short year every field is padded, or version numbers would be dates.
_YEAR_LAST = (
    rf"(?:\d\d?[-/]\d\d?[-/](?:\d{{4}}|\d\d)|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d){_TIME}"
)
_SHORT_YEAR_FIRST = rf"(?:\d\d[-/](?:\d\d?|{_MONTH})[-/]\d\d?|\d\d\.\d\d\.\d\d){_TIME}"
SHAPE = re.sub(r"\?P<\w+>", "?:", "|".join([*_FORMS, _YEAR_LAST, _SHORT_YEAR_FIRST]))


@dataclass(frozen=True)
class Dates:
    """A column's distinct cells as dates. Other cells are NaT in every order."""

    by_order: dict[bool, Labels]  # with the day first, and with the month first
    day_first: bool | None  # the order that the column itself shows
    zoned: Mask
    year_first: Labels  # with 24-01-31 as a day in 2024
    short_year: Mask  # the cells that can be read like that

    @property
    def found(self) -> Mask:
        return self.year_last | self.short_year

    @property
    def year_last(self) -> Mask:
        return ~(np.isnat(self.by_order[True]) & np.isnat(self.by_order[False]))

    @property
    def unsure(self) -> Mask:
        return self.year_last & (self.by_order[True] != self.by_order[False])


def parse_dates(cells: pd.Series) -> Dates:
    """`cells` are distinct and stripped. Times with a zone become UTC."""
    values = np.full(len(cells), "NaT", UNIT)
    iso = matches(cells, r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*)?")
    if iso.any():
        values[iso] = timestamps(cells[iso].str[:26], "ISO8601")  # nanoseconds end in 2262
    left = ~iso & cells.str.contains(r"\d").to_numpy()
    if not left.any():
        return Dates({True: values, False: values}, None, left, values, left)
    zoned = matches(cells, rf".*:\d\d(?:[.,]\d+)? ?(?:[AaPp][Mm])? ?{_ZONE}")
    either = left & matches(cells, _YEAR_LAST)
    left = left & ~either & ~_seasons(cells)
    for form in _FORMS:
        if left.any() and (matched := left & matches(cells, form)).any():
            values[matched] = _assembled(extract(cells[matched], form))
            left = left & ~matched
    by_order = {True: values, False: values.copy()}
    year_first = values.copy()
    if (short := matches(cells, _SHORT_YEAR_FIRST)).any():
        form = rf"(?P<y>\d+)\D(?P<m>\w+)\D+(?P<d>\d+){_TIME}"
        year_first[short] = _assembled(extract(cells[short], form))
    short = short & ~np.isnat(year_first)
    if not either.any():
        return Dates(by_order, None, zoned, year_first, short)

    parts = extract(cells[either], rf"(?P<d>\d+)\D+(?P<m>\d+)\D+(?P<y>\d+){_TIME}")
    by_order[True][either] = _assembled(parts)
    by_order[False][either] = _assembled(parts.rename(columns={"d": "m", "m": "d"}))
    day, month = (np.count_nonzero(~np.isnat(by_order[order])) for order in (True, False))
    dotted = cells[either].str.match(r"\d+\.").all()
    day_first = bool(day > month) if day != month else True if dotted else None
    return Dates(by_order, day_first, zoned, year_first, short)


def _seasons(cells: pd.Series) -> Mask:
    """2005/06 and 2006/07 are school years, not June and July."""
    shaped = matches(cells, r"\d{4}[-/]\d\d")
    if shaped.sum() < 2:
        return np.zeros_like(shaped)
    spans = cells[shaped]
    follows = (spans.str[:4].astype(int) + 1) % 100 == spans.str[5:].astype(int)
    return shaped & follows.all()


def _assembled(parts: pd.DataFrame) -> Labels:
    """From the groups of a form. As in spreadsheets, a time alone falls on 1 January 1900."""
    year, month, day = (
        parts[field].tolist() if field in parts else [absent] * len(parts)
        for field, absent in (("y", "1900"), ("m", "1"), ("d", "1"))
    )
    days = pd.Series(list(map(_iso, year, month, day, strict=True)), parts.index, "str")
    timed = "hour" in parts and (parts["hour"] != "").any()
    return timestamps(days + " " + _clock(parts) if timed else days, "ISO8601")


@lru_cache(2**15)  # times of day repeat their dates
def _iso(year: str, month: str, day: str) -> str:
    century = "" if len(year) > 2 else "19" if year >= "69" else "20"
    return f"{century}{year}-{_MONTH_NUMBERS.get(month[:3].lower(), month):0>2}-{day:0>2}"


def _clock(parts: pd.DataFrame) -> pd.Series:
    hour = parts["hour"].replace("", "0").astype(int)
    half = (parts["noon"] + parts["half"]).str.lower().replace({"上午": "am", "下午": "pm"})
    hour = hour.mask((half != "") & (hour <= 12), hour % 12 + 12 * (half == "pm"))
    clock = hour.astype("str").str.zfill(2) + parts["rest"].replace("", ":00").str.replace(",", ".")
    if "zone" not in parts:
        return clock
    zone = parts["zone"].str.replace("UTC|GMT", "", regex=True)
    zone = zone.str.replace(r"^([-+])(\d(:\d\d)?)$", r"\1 \2", regex=True).str.replace(" ", "0")
    return clock + zone


def timestamps(text: pd.Series, form: str) -> Labels:
    moments = pd.to_datetime(text.array, format=form, errors="coerce", utc=True, cache=False)
    return np.array(moments.tz_localize(None), UNIT)
