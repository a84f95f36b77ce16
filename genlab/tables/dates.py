"""Dates and times in their usual spellings, and numbers that stand for them."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Labels, Mask
from genlab.errors import InputError
from genlab.language import _
from genlab.tables.cells import MISSING, UNLIKE, ColumnFormat, RawColumn, extract, floats, matches
from genlab.tables.notes import quote
from genlab.tables.numbers import DURATION

UNIT = "datetime64[us]"
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_QUARTERS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
_MONTH = f"(?:{'|'.join(MONTHS)})"
_ENDINGS = "(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
CLOCK = r"(?:[01]?\d|2[0-3])\.[0-5]\d\.[0-5]\d"  # a time with dots, which may look like a date
# These bring every spelling, in lower case, to three fields and then perhaps a time.
_REWRITES = (
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +", ""),
    (r"(\d)(?:st|nd|rd|th)\b(?: of)?", r"\1"),
    (rf"[-/., ]*({_MONTH}){_ENDINGS}[-/., ]*", r"-\1-"),
    (rf"^-({_MONTH}-\d\d?) (\d\d:[\d:]+)(?: utc)? (\d{{4}})$", r"-\1-\3 \2"),  # as `date` prints
    (r"^([7-9]\d年)", r"19\1"),
    (r"^(\d\d年)", r"20\1"),
    (r"^(\d{4})[年년] ?(\d\d?)[月월] ?(?:(\d\d?)[日일])?", r"\1-\2-\3"),
    (r"^([12]\d{3})([01]\d)([0-3]\d)([-t _]\d\d:?\d\d)", r"\1-\2-\3\4"),
    (rf"^([12]\d{{3}})(?:[-/m](\d\d)|-(\d\d?|{_MONTH})-|[- ]?(q[1-4]))$", r"\1-\2\3\4-1"),
    (rf"^(?:(\d\d?)/|-({_MONTH})-|(q[1-4])[- ]?)([12]\d{{3}})$", r"\4-\1\2\3-1"),
    (r"^((?:[上下]午 ?)?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?)?)$", r"1900-1-1 \1"),
)
# With dots and a short year every field is padded, or version numbers would be dates.
_DAY = (
    r"\d{4}[-/._] ?\d\d?[-/._] ?\d\d?|\d\d?[-/]\d\d?[-/]\d{1,4}|\d\d?\. ?\d\d?\. ?\d{4}"
    rf"|\d\d\.\d\d\.\d\d|\d{{1,4}}-(?:{_MONTH}|q[1-4])-\d{{1,4}}|-{_MONTH}-\d\d?[-/, ]+\d{{2,4}}"
)
_TIME = (
    r"(?:(?:[-t_:,/ ]+|,? at )(?P<noon>[上下]午)? ?(?P<hour>\d\d?)(?:[-:.h_]?(?P<minute>[0-5]\d)"
    r"(?:[-:._]?(?P<second>[0-5]\d(?:[.,]\d+)?))?)? ?(?:(?P<half>[ap])\.?m\.?)? ?"
    r"(?P<zone>z|utc|gmt)?(?:(?P<east>[-+]\d\d?):?(?P<east_minutes>\d\d)?)?)?"
)
_ISO = r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?"
_SHAPE = re.compile(f"(?:{_DAY}){_TIME}|{CLOCK}")
_FIELDS = r"-?(?P<a>\d+|[a-z]{3})[-/._ ]+(?P<b>\d+|[a-z]{3}|q\d)[-/._, ]+(?P<c>\d+)"
_DATE_NAME = re.compile(r"(?i)(?<![a-z])(date|datum|fecha|dob)(?![a-z])|(?-i:[a-z]Date)|日期")
_HINTED_NAME = re.compile(r"(?i)(ed|day|week|start|end|born|birth|time|when|[ _]at|[ _]on)$")
_DURATION_NAME = re.compile(r"(?i)duration|elapsed|pace|dauer|时长|用时|(?<![a-z])(lap|run|split)")
_BIRTH = re.compile(r"(?i)birth|born|geburt|生日|出生|(?<![a-z])dob(?![a-z])")
_CONVERTED_AND_LEFT = (r"\d{4}-.*", r"\d\d?[-/.]\d.*")
_RECENT = (30_000, 50_000)  # spreadsheet days from 1982 to 2036


class ParsedDates:
    """Distinct, stripped `cells` under each order of their fields, with NaT where that fails.

    Zones become UTC, and a time alone falls on 1900-01-01.
    """

    def __init__(self, cells: pd.Series) -> None:
        cells = cells.str.lower().mask(_are_seasons(cells), "")
        for old, new in _REWRITES:
            cells = cells.str.replace(old, new, regex=True)
        parts = extract(cells.where(matches(cells, f"(?:{_DAY}){_TIME}"), ""), _FIELDS + _TIME)
        names = {name: i for i, name in enumerate(MONTHS, 1)} | _QUARTERS
        a, b, c = (
            np.fmax(floats(field, matches(field, r"\d+")), field.map(names).to_numpy(float))
            for field in (parts["a"], parts["b"], parts["c"])
        )
        a_named, b_named = (matches(parts[f], "[a-z].*") for f in "ab")
        a_digits, c_digits = (parts[f].str.len().to_numpy() for f in "ac")
        time = _time_of_day(parts)
        ymd = _days(a, a_digits, b, c) + time
        dmy, mdy = _days(c, c_digits, b, a) + time, _days(c, c_digits, a, b) + time
        either = (a_digits != 4) & ~a_named & ~b_named
        self.day_first = np.where(a_digits == 4, ymd, np.where(a_named, mdy, dmy))
        self.month_first = np.where(either, mdy, self.day_first)
        self.year_first = np.where((a_digits == 2) & (c_digits < 4), ymd, self.day_first)
        self.found = ~np.isnat([self.day_first, self.month_first, self.year_first]).all(axis=0)
        self.short_year = (a_digits != 4) & (c_digits <= 2)
        self.year_may_lead = lead = (a_digits == 2) & ~np.isnat(ymd)
        self.year_surely_last = not lead.any() or _year_is_last(a[lead], c[lead], b_named)
        self.dotted = bool(either.any() and matches(cells[either & (c > 0)], r"\d+\..*").all())
        self.zoned = (parts["zone"] + parts["east"] != "").to_numpy()


def _days(year: Floats, digits: Labels, month: Floats, day: Floats) -> Labels:
    year = year + np.select([digits == 4, digits == 2], [0, 2000 - 100 * (year > 68)], np.nan)
    first = (12 * (year - 1970) + month - 1).astype("timedelta64[M]") + np.datetime64("1970-01")
    days = first + (day - 1).astype("timedelta64[D]")
    real = (year > 0) & (month >= 1) & (month <= 12) & (days.astype(first.dtype) == first)
    return np.where(real, days, np.array("NaT", UNIT))


def is_date(cell: str) -> bool:
    cell = cell.lower()
    for old, new in _REWRITES:
        cell = re.sub(old, new, cell)
    return bool(_SHAPE.fullmatch(cell))


def read_dates(raw: RawColumn) -> tuple[Labels, ColumnFormat] | None:
    """Each distinct cell's date, or None if the column holds something else."""
    cells, filled = raw.cells[raw.filled], raw.filled
    if matches(cells, _ISO).all():  # a short cut for the commonest spelling
        values = _timestamps(raw.cells.where(filled), "ISO8601")
        if not np.isnat(values[filled]).any() and (filled | raw.marks).all():
            raw.note(MISSING, raw.marks)
            return values, ColumnFormat("date", "datetime")
    timed = bool(matches(cells, DURATION).all())
    clock = matches(cells, r"([01]?\d|2[0-3]):\d\d(:.*)?|24:00(:00)?").all()
    if timed and raw.role != "date" and (not clock or _DURATION_NAME.search(raw.name)):
        return None
    parsed = ParsedDates(raw.cells)
    dotted_times = raw.like.dtype == "time" if raw.like else not parsed.found[filled].all()
    if dotted_times and matches(cells, CLOCK).all():
        timed, parsed = True, ParsedDates(raw.cells.str.replace(".", ":"))
    strays = raw.count(filled & ~parsed.found)
    too_many = strays and strays > raw.count(parsed.found) / (3 if strays == 1 else 5)
    if not parsed.found.any() or (raw.role != "date" and too_many):
        return None
    year_first = _year_comes_first(raw, parsed) if parsed.year_may_lead.any() else None
    day_first = None if year_first else _day_comes_first(raw, parsed)
    values = parsed.day_first if day_first else parsed.month_first
    values = parsed.year_first if year_first else values
    _refuse_half_converted(raw, values)
    if raw.like and (lost := filled & np.isnat(values)).any():
        raise raw.refusal(UNLIKE, lost)
    late = _a_century_late(raw.name, values, parsed.short_year)
    values[late] = pd.DatetimeIndex(values[late]) - pd.DateOffset(years=100)
    raw.note(_("Read two-digit years as 1930-1968"), late)
    raw.note(_("Read dates with the year first"), parsed.year_may_lead & bool(year_first))
    raw.note(_("Converted times to UTC"), parsed.zoned)
    raw.note(MISSING, raw.marks)
    raw.note(_("Read {cells} among dates as missing"), np.isnat(values) & ~raw.marks)
    written = ColumnFormat("date", "time" if timed else "datetime")
    return values, replace(written, day_first=day_first, year_first=year_first)


def _year_comes_first(raw: RawColumn, parsed: ParsedDates) -> bool:
    first = np.count_nonzero(~np.isnat(parsed.year_first))
    last = max(np.count_nonzero(~np.isnat(x)) for x in (parsed.day_first, parsed.month_first))
    # One impossible date may be a typing error.
    if abs(first - last) > max(1, first / 10) or not (last or raw.like):
        return bool(first > last)
    for known in (raw.given, raw.like, None if parsed.year_surely_last else raw.assumed):
        if known and (known.year_first, known.day_first) != (None, None):
            return bool(known.year_first)
    if parsed.year_surely_last:
        return False
    message = _("In {name}, dates such as {cells} could have the year first or last.")
    raise raw.question(message, parsed.year_may_lead, "year_first")


def _day_comes_first(raw: RawColumn, parsed: ParsedDates) -> bool | None:
    by_day, by_month = ~np.isnat(parsed.day_first), ~np.isnat(parsed.month_first)
    only_day, only_month = (by_day & ~by_month).sum(), (by_month & ~by_day).sum()
    unsure = by_day & by_month & (parsed.day_first != parsed.month_first)
    formats = (raw.given, raw.like, raw.assumed)
    given, before, assumed = (each.day_first if each else None for each in formats)
    mixed = min(only_day, only_month) > 1  # one may be a typing error
    shown = None if only_day == only_month or mixed else bool(only_day > only_month)
    if given is None and mixed:
        message = _(
            "{name} mixes dates with the day first and with the month first, as in {cells}."
        )
        raise raw.question(message, by_day ^ by_month, "day_first")
    if given is None and unsure.any() and {shown, before} == {True, False}:
        message = _(
            "In {name}, {cells} has its day and month in another order than the first table."
        )
        raise raw.question(message, by_day ^ by_month, "day_first")
    answers = (shown, given, before, parsed.dotted or None, assumed)
    order = next((answer for answer in answers if answer is not None), None)
    if order is None and unsure.any():
        message = _("In {name}, dates such as {cells} could have the day or the month first.")
        raise raw.question(message, unsure, "day_first")
    change = _("Read dates with the day first") if order else _("Read dates with the month first")
    raw.note(change, unsure)
    return order


def _refuse_half_converted(raw: RawColumn, values: Labels) -> None:
    """A spreadsheet set to the other order converts 11/01/2024 wrongly, and leaves 13/01/2024."""
    converted, left = (~np.isnat(values) & matches(raw.cells, p) for p in _CONVERTED_AND_LEFT)
    days, others = (pd.DatetimeIndex(values[among]).day for among in (converted, left))
    if min(len(days), len(others)) >= 3 and days.max() <= 12 < others.min():
        message = _(
            "In {name}, a spreadsheet seems to have swapped the day and month of only some dates, "
            "such as {cells}: import the column there again, or give it the role “text”."
        )
        raise raw.refusal(message, converted)


def _year_is_last(first: Floats, last: Floats, named_months: Mask) -> bool:
    """Days vary more than years, except that a series may keep to the months' first or last."""
    edges = [1, 28, 29, 30, 31]
    if np.isin(last, edges).all():
        return False
    if np.isin(first, edges).all() or (first.max() >= 30 > last.max() and np.ptp(last) < 20):
        return True
    spread, other = np.ptp(first), np.ptp(last)
    return bool(spread >= other / 3 if named_months.any() else spread > 2 * other)


def _time_of_day(parts: dict[str, pd.Series]) -> Labels:
    fields = ("hour", "minute", "second", "east", "east_minutes")
    hour, minute, second, east, east_minutes = (floats(parts[f], other=0) for f in fields)
    half = (parts["half"] + parts["noon"]).to_numpy()
    afternoon = np.isin(half, ["p", "下午"])
    hour = np.where((half != "") & (hour <= 12), hour % 12 + 12 * afternoon, hour)
    minutes = 60 * (hour - east) + minute - np.copysign(east_minutes, east)
    micros = 60e6 * minutes + np.floor(1e6 * second + 1e-3)
    return np.where(hour + minute / 60 <= 24, micros, np.nan).astype("timedelta64[us]")


def _are_seasons(cells: pd.Series) -> Mask:
    """2005/06 and 2006/07 are school years, not June and July."""
    start, end = map(floats, extract(cells, r"(?P<start>\d{4})[-/](?P<end>\d\d)").values())
    shaped = ~np.isnan(start)
    return shaped & (shaped.sum() > 1 and ((start + 1) % 100 == end)[shaped].all())


def _a_century_late(name: str, moments: Labels, short_year: Mask) -> Mask:
    """Dates taken for 2030-2068 that are births, or that lead up to the column's 1969 or later."""
    years = moments.astype("datetime64[Y]").astype(int) + 1970
    late = short_year & (years >= 2030)
    if not late.any() or _BIRTH.search(name):
        return late
    # On a dial of a hundred years, the column ends where the widest gap begins.
    seen = np.unique(years[(years >= 1969) & (years <= 2068)])
    return late & (years > seen[np.diff(seen, append=seen[0] + 100).argmax()]) & (seen[0] < 2000)


def _timestamps(text: pd.Series, form: str) -> Labels:
    return np.array(pd.to_datetime(text.array, format=form, errors="coerce", cache=False), UNIT)


def numbers_are_dates(name: str, values: Floats) -> bool | None:
    """Whether a column's name and range make its numbers dates. None if they only may be."""
    named = _DATE_NAME.search(name)
    if not (named or _HINTED_NAME.search(name)) or not len(known := values[~np.isnan(values)]):
        return False
    low, high = known.min(), known.max()
    if not named:
        return None if _RECENT[0] <= low and high <= _RECENT[1] else False
    if low > 1e7:
        return not np.isnat(from_numbers(name, known)).any()
    return None if may_lack_separators(known) else bool(low >= 10_000 and high <= 60_000)


def may_lack_separators(values: Floats) -> bool:
    """Whether each number could be a date like 13124 for 1/31/24, in either order."""
    if not len(values) or not 10_000 <= values.min() <= values.max() <= 311_299:
        return False
    digits = pd.Series(np.unique(values)).map("{:06.15g}".format)
    return any(not np.isnat(_timestamps(digits, form)).any() for form in ("%m%d%y", "%d%m%y"))


def from_numbers(name: str, values: Floats) -> Labels:
    """Years, YYYYMMDD and its kin, spreadsheet days or Unix time, whichever fits their size."""
    low, high = pd.Series(values).agg(["min", "max"])
    for digits in (4, 6, 8, 12, 14):
        first, last = (1, 3) if digits in (4, 8) else (1.9, 2.1)
        if first <= low / 10 ** (digits - 1) and high / 10 ** (digits - 1) < last:
            form = "%Y%m%d%H%M%S"[: digits - 2]
            return _timestamps(pd.Series(values).map("{:.15g}".format), form)
    if not _RECENT[0] <= low <= high <= _RECENT[1] and may_lack_separators(values[values > 0]):
        message = _("In {name}, the numbers could be dates without separators: write them with /.")
        raise InputError(message.format(name=quote(name)))
    if high < 1e5:
        zero, seconds = np.datetime64("1899-12-30", "us"), np.round(values * 86_400)
    else:
        zero, seconds = np.datetime64(0, "us"), values / (1 if high < 1e11 else 1e3)
        seconds = np.where(seconds > 1e8, seconds, np.nan)
    seconds = np.where(np.abs(seconds) < 1e11, seconds, np.nan)
    return zero + np.round(seconds * 1e6).astype("timedelta64[us]")
