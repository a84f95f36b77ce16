"""Give each column its type: float64, datetime64 or text."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from genlab.arrays import Mask
from genlab.errors import InputError
from genlab.language import _
from genlab.tables import dates, labels, numbers
from genlab.tables.cells import MISSING, ColumnFormat, RawColumn, floats, matches
from genlab.tables.frames import as_text
from genlab.tables.notes import AmbiguityError, quote

Typed = tuple[pd.Series, ColumnFormat]
SAMPLE = 100  # distinct cells that are tried before a whole column is parsed
# Keys such as 12E3, +44 or 1.10 must match those of a file in which they stayed text.
_LOST_AS_NUMBER = r"\d[eE]|^\+|\.(?:[1-9]|\d\d|\d{4,})$"


@lru_cache(2**12)
def cell_kind(cell: str) -> Literal["missing", "number", "date", "word"]:
    cell = cell.strip()
    if re.fullmatch(numbers.PLAIN["."], cell):
        return "number"
    if cell in labels.MARKS or re.fullmatch(labels.NO_VALUE, cell):
        return "missing"
    if re.search(r"\d", cell) and (dates.is_date(cell) or re.fullmatch(numbers.DURATION, cell)):
        return "date"
    cell = re.sub(r"[.,]--?", "", cell.translate(numbers.PLAIN_SIGNS))
    return "number" if re.fullmatch(numbers.SHAPE, cell) else "word"


def type_columns(
    columns: Sequence[RawColumn], separator: str | None, mark: str | None
) -> tuple[dict[str, Typed], ColumnFormat]:
    """The columns, and the conventions that they share. `mark` is that of any that came parsed.

    What a column leaves open (1,234 or 01/02/2024) is settled by the other columns.
    """
    typed: dict[str, Typed] = {}

    def shared() -> ColumnFormat:
        formats = [written for _values, written in typed.values()]
        marks = Counter(filter(None, [mark, *(each.decimal for each in formats)]))
        days = {each.day_first for each in formats} - {None}
        years = {each.year_first for each in formats} - {None}
        day, year = (seen.pop() if len(seen) == 1 else None for seen in (days, years))
        decimal = max(marks, key=marks.__getitem__, default=None)
        return ColumnFormat(decimal=decimal, day_first=day, year_first=year)

    for raw in columns:
        with suppress(AmbiguityError):
            typed[raw.name] = _typed(raw)
    shown = shared()
    for raw in [raw for raw in columns if raw.name not in typed]:
        # Files with decimal commas use semicolons; elsewhere 1.234 and 2.345 are what they seem.
        text = as_text(raw.values)
        points = separator != ";" and text[text.str.contains(r"\d")].str.contains(r"\.").all()
        usual = "." if separator == "," or points else None
        decimal = shown.decimal or (raw.like and raw.like.decimal) or usual
        typed[raw.name] = _typed(replace(raw, assumed=replace(shown, decimal=decimal)))
    return {raw.name: typed[raw.name] for raw in columns}, shared()


def _typed(raw: RawColumn) -> Typed:
    values, kind = raw.values, raw.values.dtype.kind
    keys = raw.role == "id" and values.dtype == "str" and values.str.contains(_LOST_AS_NUMBER).any()
    as_labels = keys or raw.role in ("category", "text")
    if kind == "M" and raw.role == "numeric":
        raise InputError(_("The column {name} holds dates, and not numbers.", name=quote(raw.name)))
    if kind == "M" and not as_labels:
        raw.notes.cells(MISSING, raw.name, values.isna().sum())
        return values, ColumnFormat("date", "datetime")
    rescalable = raw.like and (raw.like.percent or raw.like.scale != 1)
    if kind == "f" and not (as_labels or rescalable):
        return _from_floats(raw, values, raw.given, counted=False)
    text = as_text(values.replace([np.inf, -np.inf], np.nan) if kind == "f" else values)
    raw = replace(raw, values=text.fillna("") if text.hasnans else text)
    if as_labels:
        return _as_labels(raw)

    taken = np.zeros(len(raw.cells), bool)  # positions would make Arrow copy the whole column
    taken[:: len(taken) // SAMPLE + 1] = True
    sample = raw.cells.array[taken].tolist()
    kinds = Counter(kind for kind in map(cell_kind, sample) if kind != "missing")
    dated = raw.role != "numeric" and kinds["date"] > kinds.total() / 10
    if dated and (days := dates.read_dates(raw)):
        return pd.Series(days[0][raw.codes], copy=False), days[1]
    if raw.role not in ("numeric", "date") and kinds["word"] >= 0.75 * kinds.total():
        return _as_labels(raw, numbers.in_several_units(raw))
    mark = None if rescalable else numbers.plain_mark(set(sample) - labels.MARKS)
    plain = mark and (matches(raw.cells, numbers.PLAIN[mark]) | raw.marks).all()
    if plain and raw.given.decimal in (None, mark):  # a short cut for bare numbers
        raw.note(numbers.DECIMAL_COMMA, raw.cells.str.contains(",", regex=False).to_numpy())
        raw.note(MISSING, raw.marks)
        read: Any = floats(raw.cells, ~raw.marks), replace(raw.given, decimal=mark)
    elif not isinstance(read := numbers.read_numbers(raw), tuple):
        return _as_labels(raw, read if read.any() else numbers.in_several_units(raw))
    return _from_floats(raw, pd.Series(read[0][raw.codes], copy=False), read[1], counted=True)


def _from_floats(raw: RawColumn, column: pd.Series, written: ColumnFormat, counted: bool) -> Typed:
    """Finite floats, or the dates that they stand for. Gaps may be `counted` already."""
    name, notes = raw.name, raw.notes
    if not np.isfinite(values := column.to_numpy()).all():
        notes.cells(MISSING, name, 0 if counted else np.isnan(values).sum())
        notes.cells(_("Read infinities as missing"), name, np.isinf(values).sum())
        column = column.mask(np.isinf(values)) if np.isinf(values).any() else column
    values = column.to_numpy()
    dated = raw.role == "date" or (raw.role != "numeric" and dates.numbers_are_dates(name, values))
    if dated:
        days = pd.Series(dates.from_numbers(name, values))
        lost = column.count() - days.count()
        if raw.like and (lost or (values < 1000).any()):
            raise InputError(_("The column {name} holds numbers, and not dates.", name=quote(name)))
        notes.cells(_("Read numbers as dates"), name, days.count())
        notes.cells(_("Read numbers that are no dates as missing"), name, lost)
        return days, ColumnFormat("date", "datetime")
    if dated is None:
        change = _("Kept numbers that may be dates (the role “date” converts them)")
        notes.cells(change, name, column.count())
    sizes = numbers.size_range(values)
    return column, replace(written, sizes=sizes, day_first=None, year_first=None)


def _as_labels(raw: RawColumn, unparsed: Mask | None = None) -> Typed:
    """`unparsed` marks the cells that kept a column of numbers as text."""
    cells, like, column = raw.cells, raw.like, raw.values
    missing = labels.missing_labels(cells, like.levels if like else None)
    stripped = (cells != raw.written).to_numpy() & ~missing
    raw.note(MISSING, missing)
    raw.note(_("Stripped outer spaces or invisible characters"), stripped)
    # Values that seldom repeat are no labels, and keys such as aB3 and Ab3 must stay apart.
    few = len(cells) <= max(len(column) / 2, 50)
    repeats = raw.role == "category" or (raw.role != "text" and few)
    changed = np.zeros(len(cells), bool)
    if like or repeats:
        spelt = cells.to_numpy(object, copy=True)
        known = list(spelt[~missing])
        if like:
            spelt[~missing] = labels.as_levels(known, like.levels, like.padding)
        else:
            spelt[~missing] = labels.merged(known, lambda: raw.counts[~missing])
        changed, cells = spelt != cells.to_numpy(object), pd.Series(spelt, dtype="str")
        raw.note(_("Merged {cells} into the label's usual spelling"), changed)
    if (missing | stripped | changed).any():
        column = pd.Series(cells.mask(missing).array.take(raw.codes))
    levels, first = tuple(sorted(set(cells[~missing]))) if repeats else (), cells.iloc[:1000]
    lengths = set(first[matches(first, r"\d+")].str.len()) if matches(first, r"0\d+").any() else ()
    written = ColumnFormat("label", "bool" if levels == ("False", "True") else "str", levels=levels)
    if unparsed is not None and unparsed.any():
        change = raw.sentence(_("Kept numbers as text, because of cells such as {cells}"), unparsed)
        raw.notes.cells(change, raw.name, raw.count(~missing))
        written = replace(written, unparsed=tuple(raw.cells[unparsed].unique()[:3]))
    return column, replace(written, padding=max(lengths) if len(lengths) == 1 else 0)
