"""Give each column its type: float64, datetime64 or text."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from genlab.arrays import Floats, Mask
from genlab.errors import InputError
from genlab.language import _, lazy_gettext
from genlab.tables import dates, day_numbers, labels, numbers
from genlab.tables.cells import NO_VALUE, kind
from genlab.tables.date_order import settled_dates
from genlab.tables.distinct import MISSING, Conventions, Distinct, distinct, stray_cells
from genlab.tables.notes import AmbiguityError, Notes, quote
from genlab.tables.objects import spell
from genlab.tables.plain import marked, plain_numbers
from genlab.tables.roles import Role

Typed = tuple[pd.Series, Conventions]  # a column, and the conventions that it shows

MARKED = {
    ".": lazy_gettext("Read numbers with thousands marks"),
    ",": lazy_gettext("Read numbers with a decimal comma or thousands marks"),
}
SAMPLE = 200  # distinct cells that are tried before a whole column is parsed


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
    used = Conventions(
        given.decimal or max(marks, key=marks.__getitem__, default=None),
        _agreed(given.day_first, {own.day_first for own in shown}),
        _agreed(given.year_first, {own.year_first for own in shown}),
    )
    for name in [name for name in columns if name not in typed]:
        if used.year_first is None and used.day_first is not None:
            used = replace(used, year_first=False)
        if used.decimal is None and _point_goes_without_saying(columns[name], separator):
            used = replace(used, decimal=".")
        typed[name] = _typed(name, columns[name], roles.get(name), used, notes)[0]
    return pd.DataFrame({name: typed[name] for name in columns}, copy=False), used


def _agreed(given: bool | None, shown: set[bool | None]) -> bool | None:
    known = shown - {None}
    return known.pop() if given is None and len(known) == 1 else given


def _point_goes_without_saying(cells: pd.Series, separator: str | None) -> bool:
    """Files with decimal commas use semicolons; elsewhere 1.234 and 2.345 are what they seem."""
    if separator in (",", ";"):
        return separator == ","
    return bool(cells[cells.str.contains(r"\d")].str.contains(".", regex=False).all())


def _typed(
    name: str, column: pd.Series, role: Role | None, given: Conventions, notes: Notes
) -> Typed:
    as_labels = role in ("category", "text") or (role == "id" and _lost_as_numbers(column))
    if column.dtype.kind == "M" and role == "numeric":
        raise InputError(
            _("The column {name} holds dates, so its role cannot be numeric.", name=quote(name))
        )
    if column.dtype.kind in "fM" and as_labels:
        column = column.replace([np.inf, -np.inf], np.nan).map(spell, na_action="ignore")
        column = column.astype("str")
    if column.dtype.kind == "M":
        notes.count(MISSING, name, column.isna().sum())
        return column, Conventions()
    if column.dtype.kind == "f":
        return _bare(name, column, role, given, notes)
    if not as_labels and (plain := plain_numbers(column, given.decimal)):
        notes.count(MARKED[","], name, plain.commas)
        column, own = _bare(name, pd.Series(plain.values, copy=False), role, given, notes)
        return column, replace(own, decimal=plain.mark)

    text = distinct(name, column.fillna(""))
    if not as_labels and (read := _values(text, role, given, notes)):
        return read
    return _labels(text, role, notes), Conventions()


def _lost_as_numbers(keys: pd.Series) -> bool:
    """Keys such as 12E3, +44 or 1.10 must match those of a file in which they stayed text."""
    return keys.dtype == "str" and keys.str.contains(r"\d[eE]|^\+|\.(?:[1-9]|\d\d|\d{4,})$").any()


def _values(text: Distinct, role: Role | None, given: Conventions, notes: Notes) -> Typed | None:
    """The column as dates or numbers, if that is what it holds or must hold."""
    taken = np.zeros(len(text.cells), bool)  # positions would make Arrow copy the whole column
    taken[:: len(taken) // SAMPLE + 1] = True
    sample = text.cells.array[taken]
    kinds = Counter(map(kind, sample.tolist()))
    dated = role != "numeric" and kinds["date"] > len(sample) / 10
    forced = role in ("numeric", "date")
    if not (forced or dated or kinds["number"] > (len(sample) / 3 if len(sample) > 50 else 0)):
        return None
    blank = np.asarray(marked(pa.array(text.cells))) | numbers.matches(text.cells, NO_VALUE)
    if dated:
        days = dates.parse_dates(text.cells)
        if days.found.any() and (role == "date" or _mostly(text, days.found, blank)):
            return settled_dates(text, days, blank, given, notes)
    parsed = numbers.parse_numbers(text.cells, text.counts)
    if role == "id" and (parsed.unit or not (parsed.found | blank).all()):
        return None
    if forced or (not parsed.codes and _mostly(text, parsed.found, blank)):
        values, own = _numbers(text, parsed, blank, given, notes)
        column = _finite(text.name, pd.Series(values[text.codes], copy=False), notes)
        column, order = _dated(text.name, column, role, given, notes)
        return column, replace(order, decimal=own.decimal)
    if text.count(parsed.found) > text.count(~blank) / 2 and not parsed.codes:
        others = ~parsed.found & ~blank
        change = _(
            "Kept numbers as text, because of cells such as {cells}", cells=text.examples(others)
        )
        notes.count(change, text.name, text.count(parsed.found))
    return None


def _mostly(text: Distinct, found: Mask, blank: Mask) -> bool:
    """Whether the other cells are strays among values, and not labels in their own right."""
    others = ~found & ~blank
    values, strays = text.count(found), text.count(others)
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
            _(
                "In {name}, the mark in {cell} could set off decimals or thousands.",
                name=quote(text.name),
                cell=quote(text.cells[parsed.unsure].iloc[0]),
            ),
            "decimal",
            (".", ","),
        )
    grouped = parsed.grouped | (parsed.unsure & (mark == ","))
    for change, among in (
        (MARKED[mark or "."], grouped),
        (_("Stripped the unit {unit}", unit=quote(parsed.unit)), parsed.with_unit),
        (_("Read numbers in brackets as negative"), parsed.bracketed),
    ):
        notes.count(change, text.name, text.count(among))
    strays = stray_cells(text, parsed.found, blank, notes)
    change = _("Read {cells} among numbers as missing", cells=text.examples(strays))
    notes.count(change, text.name, text.count(strays))
    return parsed.by_mark[mark or "."], Conventions(decimal=parsed.mark)


def _bare(
    name: str, column: pd.Series, role: Role | None, given: Conventions, notes: Notes
) -> Typed:
    if not np.isfinite(values := column.to_numpy()).all():
        notes.count(MISSING, name, np.isnan(values).sum())
        column = _finite(name, column, notes)
    return _dated(name, column, role, given, notes)


def _finite(name: str, column: pd.Series, notes: Notes) -> pd.Series:
    infinite = np.isinf(column.to_numpy())
    notes.count(_("Read infinities as missing"), name, infinite.sum())
    return column.mask(infinite) if infinite.any() else column


def _dated(
    name: str, column: pd.Series, role: Role | None, given: Conventions, notes: Notes
) -> Typed:
    """A column of floats, or the dates that it stands for."""
    values = column.to_numpy()
    if role == "date" or (role != "numeric" and day_numbers.stands_for_dates(name, values)):
        packed = day_numbers.packed(values)
        if packed == "perhaps" and role != "date":
            change = _("Kept numbers that may be spreadsheet days or dates without separators")
            notes.count(change, name, column.count())
            return column, Conventions()
        if packed == "yes":
            days, own = _typed(name, day_numbers.with_slashes(column), "date", given, notes)
        else:
            days, own = pd.Series(day_numbers.from_numbers(values)), Conventions()
            lost = column.count() - days.count()
            notes.count(_("Read numbers that are no dates as missing"), name, lost)
        notes.count(_("Read numbers as dates"), name, days.count())
        return days, own
    if role is None and day_numbers.may_be_dates(name, values):
        change = _("Kept numbers that may be spreadsheet dates (the role date converts them)")
        notes.count(change, name, column.count())
    return column, Conventions()


def _labels(text: Distinct, role: Role | None, notes: Notes) -> pd.Series:
    missing = labels.missing_labels(text.cells)
    notes.count(MISSING, text.name, text.count(missing))
    stripped = (text.cells != text.written).to_numpy() & ~missing
    notes.count(_("Stripped outer spaces or invisible characters"), text.name, text.count(stripped))
    cells = text.cells.mask(missing) if missing.any() else text.cells
    # Values that seldom repeat are no labels, and keys such as aB3 and Ab3 must stay apart.
    repeats = len(cells) <= max(len(text.column) / 2, 50)
    if role == "category" or (repeats and role != "text"):
        written = cells.to_numpy(object, copy=True)
        spelt = written.copy()
        spelt[~missing] = labels.merged(list(written[~missing]), lambda: text.counts[~missing])
        if (changed := (spelt != written) & ~missing).any():
            change = _(
                "Merged {cells} into the label's usual spelling", cells=text.examples(changed)
            )
            notes.count(change, text.name, text.count(changed))
            cells = pd.Series(spelt, dtype="str")
    return text.column if cells.equals(text.written) else pd.Series(cells.array.take(text.codes))
