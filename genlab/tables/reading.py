"""From a file, pasted cells or a DataFrame to typed columns."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from genlab.errors import InputError
from genlab.language import _
from genlab.tables import limits
from genlab.tables.body import table_body
from genlab.tables.columns import type_columns
from genlab.tables.distinct import Conventions
from genlab.tables.header import Header, unique_names
from genlab.tables.notes import Notes, listing, quote
from genlab.tables.objects import simplified
from genlab.tables.parquet import read_parquet
from genlab.tables.roles import ROLES, ROW_NAME, Role, role_of
from genlab.tables.source import Format, Source, Text, encoding_of, format_of, load
from genlab.tables.text import read_text, rows_within_cells
from genlab.tables.workbook import read_workbook


@dataclass(frozen=True)
class Reading:
    """A table and how it was read. An option is None where it played no part."""

    frame: pd.DataFrame  # float64, datetime64 and str columns, with rows numbered from 0
    roles: dict[str, Role]
    notes: tuple[str, ...] = ()
    format: Format = "frame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of blanks
    decimal: str | None = None
    header: int | None = None  # the row of names, counted from 1; None where there is none
    day_first: bool | None = None
    year_first: bool | None = None  # of dates whose year has two digits


def read_table(source: Source, **overrides: Any) -> pd.DataFrame:
    """The table in a CSV or other text file, a workbook or Parquet, with its values parsed.

    Takes the keywords of `read`, which also says how the table was read.
    """
    return read(source, **overrides).frame


def read(
    source: Source,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    day_first: bool | None = None,
    year_first: bool | None = None,
    roles: Mapping[str, Role] | None = None,
) -> Reading:
    """Read a path, bytes or an open file. Each keyword overrides a guess.

    `header` is the row of names, counted from 1, or None for a table without one. `roles` also
    decides how a column is parsed. Raises `AmbiguityError` where only a keyword can decide.
    """
    _check_options(encoding, separator, decimal, header)
    roles, given, notes = _checked(roles), Conventions(decimal, day_first, year_first), Notes()
    content, decoded = load(source)
    form = format_of(content)
    if form == "parquet":
        return replace(_tidied(read_parquet(content), roles, given), format=form)
    if form == "workbook":
        columns, layout, sheets, sheet = read_workbook(content, sheet, header, notes)
        table = _typed(table_body(columns, layout.names, notes), roles, given, notes)
        return replace(table, format=form, sheets=sheets, sheet=sheet, header=layout.header)

    def parsable(name: str) -> bool:
        return decimal != "," and roles.get(name) not in ("category", "text", "id")

    encoding = "utf-8" if decoded else codecs.lookup(encoding or encoding_of(content)).name
    cells = read_text(Text(content, encoding, separator), header, parsable, notes)
    body = table_body(cells.columns, cells.layout.names, notes)
    if separator is None and (rows := rows_within_cells(body)):
        notes.say(_("Each row was held in one cell, so the cells were split."))
        inner = read_text(rows, 1, parsable, notes)
        body = table_body(inner.columns, inner.layout.names, notes)
        cells = replace(inner, layout=cells.layout)
    return replace(
        _typed(body, roles, given, notes, cells.separator, cells.points),
        format=form,
        encoding=encoding,
        separator=cells.separator,
        header=cells.layout.header,
    )


def tidy(
    frame: pd.DataFrame,
    roles: Mapping[str, Role] | None = None,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    year_first: bool | None = None,
) -> Reading:
    """Treat a DataFrame's names and cells as a file's. Every row is kept, in its place."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            _("The table must be a pandas DataFrame, not {kind}.", kind=type(frame).__name__)
        )
    _check_options(decimal=decimal)
    return _tidied(frame, _checked(roles), Conventions(decimal, day_first, year_first))


def _tidied(frame: pd.DataFrame, roles: dict[str, Role], given: Conventions) -> Reading:
    if frame.empty:
        raise InputError(
            _("The table has no rows.") if frame.shape[1] else _("The table has no columns.")
        )
    limits.check_shape(*frame.shape)
    notes = Notes()
    written = [
        " ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
        for name in frame.columns
    ]
    cells = [column.reset_index(drop=True) for _name, column in frame.items()]
    for level in reversed(range(frame.index.nlevels)):
        index = frame.index.get_level_values(level)
        # Unnamed numbers are only what is left of the row numbers after a selection.
        if (index.name is not None or index.dtype.kind not in "iu") and index.name not in written:
            written.insert(0, ROW_NAME if index.name is None else str(index.name))
            cells.insert(0, pd.Series(index))
            notes.say(_("Made the index a column, {name}.", name=quote(written[0])))
    columns = dict(zip(unique_names(written, notes), cells, strict=True))
    declared: dict[str, Role] = {
        name: "category"
        for name, column in columns.items()
        if column.dtype == "category" and role_of(name, column, len(columns)) == "category"
    }
    simple = {name: simplified(name, column, notes) for name, column in columns.items()}
    return _typed(simple, declared | roles, given, notes)


def _typed(
    columns: dict[str, pd.Series],
    roles: dict[str, Role],
    given: Conventions,
    notes: Notes,
    separator: str | None = None,
    points: bool = False,
) -> Reading:
    limits.check_shape(len(next(iter(columns.values()))), len(columns))
    if absent := [name for name in roles if name not in columns]:
        notes.say(
            _(
                "A role was given for {names}, which the table lacks.",
                names=listing(map(quote, absent)),
            )
        )
    frame, used = type_columns(columns, roles, given, notes, separator, points)
    found = {name: roles.get(name) or role_of(name, frame[name], len(columns)) for name in columns}
    return Reading(
        frame,
        found,
        notes.sentences(),
        decimal=used.decimal,
        day_first=used.day_first,
        year_first=used.year_first,
    )


def _checked(roles: Mapping[str, Role] | None) -> dict[str, Role]:
    for name, role in (roles or {}).items():
        if role not in ROLES:
            raise InputError(
                _(
                    "The role of {name} must be one of {roles}, not {role!r}.",
                    name=quote(name),
                    roles=ROLES,
                    role=role,
                )
            )
    return {str(name): role for name, role in (roles or {}).items()}


def _check_options(
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(_("There is no text encoding called {name!r}.", name=encoding)) from None
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\\'):
        raise InputError(
            _("The separator must be one character such as ';', not {given!r}.", given=separator)
        )
    if decimal not in (None, ".", ","):
        raise InputError(_("The decimal mark must be '.' or ',', not {given!r}.", given=decimal))
    if header not in ("auto", None) and not (type(header) is int and header >= 1):
        raise InputError(
            _("header is a row counted from 1, or None for no header, not {given!r}.", given=header)
        )
