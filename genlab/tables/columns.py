"""Give each column its type: float64, datetime64 or text."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.tables import dates, labels, numbers
from genlab.tables.cells import MARKS, NO_VALUE, kind
from genlab.tables.notes import AmbiguityError, Notes, listing, quote
from genlab.tables.objects import spell
from genlab.tables.plain import plain_numbers
from genlab.tables.roles import Role

MISSING = "Read as missing (empty, or a mark such as NA or ?)"
MARKED = {
    ".": "Read numbers with thousands marks",
    ",": "Read numbers with a decimal comma or thousands marks",
}
SAMPLE = 200  # distinct cells that are tried before a whole column is parsed


@dataclass(frozen=True)
class Conventions:
    """How numbers and dates are written. None is not known."""

    decimal: str | None = None
    day_first: bool | None = None


@dataclass(frozen=True)
class Distinct:
    """A column of text, with each spelling held once."""

    name: str
    column: pd.Series
    written: pd.Series
    cells: pd.Series  # without outer spaces and invisible characters
    counts: Ints
    codes: Ints

    def examples(self, among: Mask) -> str:
        return listing(map(quote, self.cells[among].drop_duplicates()), most=3)


def type_columns(
    columns: Mapping[str, pd.Series],
    roles: Mapping[str, Role],
    given: Conventions,
    notes: Notes,
    separator: str | None,
    points: bool,
) -> tuple[pd.DataFrame, Conventions]:
    """Columns of floats, dates or text, each as its values or its role ask.

    What a column leaves open (1,234 or 01/02/2024) is settled by the other columns. `points`
    says that some came parsed from text with decimal points.
    """
    typed: dict[str, pd.Series] = {}
    shown = [Conventions(".")] * points
    for name, column in columns.items():
        try:
            typed[name], own = _typed(name, column, roles.get(name), given, notes)
        except AmbiguityError:
            continue
        shown.append(own)
    marks = Counter(own.decimal for own in shown if own.decimal)
    orders = {own.day_first for own in shown} - {None}
    used = Conventions(
        given.decimal or max(marks, key=marks.__getitem__, default=None),
        orders.pop() if given.day_first is None and len(orders) == 1 else given.day_first,
    )
    for name in [name for name in columns if name not in typed]:
        if used.decimal is None and _point_goes_without_saying(columns[name], separator):
            used = replace(used, decimal=".")
        typed[name], _ = _typed(name, columns[name], roles.get(name), used, notes)
    return pd.DataFrame({name: typed[name] for name in columns}, copy=False), used


def _point_goes_without_saying(cells: pd.Series, separator: str | None) -> bool:
    """Files with decimal commas use semicolons; elsewhere 1.234 and 2.345 are what they seem."""
    if separator in (",", ";"):
        return separator == ","
    return bool(cells[cells.str.contains(r"\d")].str.contains(".", regex=False).all())


def _typed(
    name: str, column: pd.Series, role: Role | None, given: Conventions, notes: Notes
) -> tuple[pd.Series, Conventions]:
    as_labels = role in ("category", "text")
    if column.dtype.kind == "M" and role == "numeric":
        raise ValueError(f"The column {quote(name)} holds dates, so its role cannot be numeric.")
    if column.dtype.kind in "fM" and as_labels:
        column = column.replace([np.inf, -np.inf], np.nan).map(spell, na_action="ignore")
        column = column.astype("str")
    if column.dtype.kind == "M":
        notes.count(MISSING, name, column.isna().sum())
        return column, Conventions()
    if column.dtype.kind == "f":
        return _bare(name, column, role, notes), Conventions()
    if not as_labels and (plain := plain_numbers(column, given.decimal)):
        notes.count(MARKED[","], name, plain.commas)
        return _bare(name, pd.Series(plain.values, copy=False), role, notes), Conventions(
            plain.mark
        )

    text = _distinct(name, column.fillna(""))
    if not as_labels and (read := _values(text, role, given, notes)):
        return read
    return _labels(text, role, notes), Conventions()


def _distinct(name: str, column: pd.Series) -> Distinct:
    start = column.iloc[:20_000]
    if len(start) < len(column) and start.is_unique:
        # Keys or free text, where looking for repeats would take long and save nothing.
        each = np.arange(len(column))
        return Distinct(name, column, column, labels.visible(column), np.ones_like(each), each)
    codes, spellings = column.factorize()
    written = pd.Series(spellings)
    return Distinct(name, column, written, labels.visible(written), np.bincount(codes), codes)


def _values(
    text: Distinct, role: Role | None, given: Conventions, notes: Notes
) -> tuple[pd.Series, Conventions] | None:
    """The column as dates or numbers, if that is what it holds or must hold."""
    sample = text.cells.iloc[:: len(text.cells) // SAMPLE + 1]
    kinds = Counter(map(kind, sample.tolist()))
    dated = role != "numeric" and kinds["date"] > len(sample) / 10
    forced = role in ("numeric", "date")
    if not (forced or dated or kinds["number"] > (len(sample) / 3 if len(sample) > 50 else 0)):
        return None
    blank = (text.cells.isin(MARKS) | text.cells.str.fullmatch(NO_VALUE)).to_numpy()
    if dated:
        days = dates.parse_dates(text.cells)
        if days.found.any() and (role == "date" or _mostly(text, days.found, blank)):
            return _dates(text, days, blank, given, notes)
    parsed = numbers.parse_numbers(text.cells, text.counts)
    if role == "id" and (parsed.unit or not (parsed.found | blank).all()):
        return None
    if forced or (not parsed.codes and _mostly(text, parsed.found, blank)):
        values, own = _numbers(text, parsed, blank, given, notes)
        return _finished(text.name, pd.Series(values[text.codes], copy=False), role, notes), own
    if text.counts[parsed.found].sum() > text.counts[~blank].sum() / 2 and not parsed.codes:
        others = ~parsed.found & ~blank
        change = f"Kept numbers as text, because of cells such as {text.examples(others)}"
        notes.count(change, text.name, text.counts[parsed.found].sum())
    return None


def _mostly(text: Distinct, found: Mask, blank: Mask) -> bool:
    """Whether the other cells are strays among values, and not labels in their own right."""
    others = ~found & ~blank
    values, strays = text.counts[found].sum(), text.counts[others].sum()
    if not strays:
        return bool(values)
    words = not text.cells[others].str.contains(r"\d").any()
    if found.sum() <= 12 and strays > 1:  # a scale such as 1, 2, 3, "4 or more"
        return bool(strays <= values / 100 and words)
    return bool(strays <= values / (3 if strays == 1 or (words and others.sum() <= 5) else 5))


def _numbers(
    text: Distinct, parsed: numbers.Numbers, blank: Mask, given: Conventions, notes: Notes
) -> tuple[Floats, Conventions]:
    mark = given.decimal or parsed.mark
    if mark is None and parsed.unsure.any():
        raise AmbiguityError(
            f"In {quote(text.name)}, the mark in {quote(text.cells[parsed.unsure].iloc[0])} could "
            "set off decimals or thousands: choose the decimal mark (decimal='.' or ',').",
            "decimal",
        )
    grouped = parsed.grouped | (parsed.unsure & (mark == ","))
    for change, among in (
        (MARKED[mark or "."], grouped),
        (f"Stripped the unit {quote(parsed.unit)}", parsed.with_unit),
        ("Read numbers in brackets as negative", parsed.bracketed),
    ):
        notes.count(change, text.name, text.counts[among].sum())
    _note_missing(text, parsed.found, blank, "numbers", notes)
    return parsed.by_mark[mark or "."], Conventions(decimal=parsed.mark)


def _dates(
    text: Distinct, days: dates.Dates, blank: Mask, given: Conventions, notes: Notes
) -> tuple[pd.Series, Conventions]:
    order = days.day_first if given.day_first is None else given.day_first
    if order is None and days.unsure.any():
        raise AmbiguityError(
            f"In {quote(text.name)}, dates such as {quote(text.cells[days.unsure].iloc[0])} could "
            "have the day or the month first: choose which (day_first=True or False).",
            "day_first",
        )
    if days.day_first is not None and np.isnat(days.by_order[bool(order)][days.found]).any():
        order = days.day_first  # the column proves its order, whatever holds for the others
    values: Labels = days.by_order[bool(order)]
    change = f"Read dates with the {'day' if order else 'month'} first"
    notes.count(change, text.name, text.counts[days.unsure].sum())
    notes.count("Converted times to UTC", text.name, text.counts[days.zoned].sum())
    _note_missing(text, ~np.isnat(values), blank, "dates", notes)
    return pd.Series(values[text.codes], copy=False), Conventions(day_first=days.day_first)


def _note_missing(text: Distinct, found: Mask, blank: Mask, what: str, notes: Notes) -> None:
    marks = blank & text.cells.isin(MARKS).to_numpy()
    notes.count(MISSING, text.name, text.counts[marks].sum())
    strays = ~found & ~marks
    change = f"Read {text.examples(strays)} among {what} as missing"
    notes.count(change, text.name, text.counts[strays].sum())


def _bare(name: str, column: pd.Series, role: Role | None, notes: Notes) -> pd.Series:
    notes.count(MISSING, name, int(np.count_nonzero(np.isnan(column.to_numpy()))))
    return _finished(name, column, role, notes)


def _finished(name: str, column: pd.Series, role: Role | None, notes: Notes) -> pd.Series:
    """A column of floats without infinities, or the dates that it stands for."""
    infinite = np.isinf(column.to_numpy())
    if infinite.any():
        notes.count("Read infinities as missing", name, infinite.sum())
        column = column.mask(infinite)
    values = column.to_numpy()
    if role == "date" or (role != "numeric" and dates.stands_for_dates(name, values)):
        days = pd.Series(dates.from_numbers(values))
        notes.count("Read numbers as dates", name, days.count())
        notes.count(
            "Read numbers that are no dates as missing", name, column.count() - days.count()
        )
        return days
    if role is None and dates.may_be_dates(name, values):
        change = "Kept numbers that may be spreadsheet dates (the role date converts them)"
        notes.count(change, name, column.count())
    return column


def _labels(text: Distinct, role: Role | None, notes: Notes) -> pd.Series:
    missing = labels.missing_labels(text.cells)
    notes.count(MISSING, text.name, text.counts[missing].sum())
    stripped = (text.cells != text.written).to_numpy() & ~missing
    notes.count(
        "Stripped outer spaces or invisible characters", text.name, text.counts[stripped].sum()
    )
    cells = text.cells.mask(missing)
    # Values that seldom repeat are no labels, and keys such as aB3 and Ab3 must stay apart.
    repeats = len(cells) <= max(len(text.codes) / 2, 50)
    if role == "category" or (repeats and role != "text"):
        written = cells.to_numpy(object, copy=True)
        spelt = written.copy()
        spelt[~missing] = labels.merged(list(written[~missing]), text.counts[~missing])
        if (changed := (spelt != written) & ~missing).any():
            change = f"Merged {text.examples(changed)} into the label's usual spelling"
            notes.count(change, text.name, text.counts[changed].sum())
            cells = pd.Series(spelt, dtype="str")
    return text.column if cells.equals(text.written) else pd.Series(cells.array.take(text.codes))
