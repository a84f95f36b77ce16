"""From a file, pasted cells or a DataFrame to typed columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from genlab.errors import InputError
from genlab.language import _
from genlab.tables import limits
from genlab.tables.body import find_totals
from genlab.tables.cells import ColumnFormat, RawColumn
from genlab.tables.columns import type_columns
from genlab.tables.delimited import read_text
from genlab.tables.frames import named_columns, read_parquet, simplified
from genlab.tables.header import Header
from genlab.tables.labels import MARKS
from genlab.tables.notes import ChangeLog, listing, quote
from genlab.tables.numbers import plain_mark
from genlab.tables.roles import ROLES, Role, has_fractions, role_of
from genlab.tables.source import FileType, TableSource, file_type, load
from genlab.tables.workbook import read_sheet

_ROLE_OF_KIND: dict[str, Role] = {"number": "numeric", "date": "date", "label": "text"}


@dataclass(frozen=True)
class Reading:
    """A table and how it was read.

    Attributes
    ----------
    frame : DataFrame
        float64, datetime64 and str columns, with rows numbered from 0.
    roles : dict
        Each column's role.
    notes : tuple of str
        What was skipped, merged, renamed, converted or read as missing, with counts.
    formats : dict
        Each column's `ColumnFormat`, which `read_new_rows` applies to other rows.
    format : {"text", "workbook", "parquet", "frame"}
    sheets : tuple of str
    sheet, encoding, separator, decimal, header, day_first, year_first
        The options of `read` as they were used, or None where one played no part.
    encoding_name : str or None
        The encoding in words.
    totals : tuple of int
        Rows of a DataFrame or Parquet file that are totals of the others, and were kept.
    cells : DataFrame or None
        From `read_new_rows`, all columns as they were written.
    """

    frame: pd.DataFrame
    roles: dict[str, Role] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    formats: dict[str, ColumnFormat] = field(default_factory=dict)
    format: FileType = "frame"
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    encoding_name: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: int | None = None
    day_first: bool | None = None
    year_first: bool | None = None
    totals: tuple[int, ...] = ()
    cells: pd.DataFrame | None = None

    def with_roles(self, roles: Mapping[str, Role]) -> Reading:
        """Give the reading with the columns in `roles` parsed again for those roles."""
        if absent := listing(quote(name) for name in roles if name not in self.roles):
            message = _("A role was given for {names}, which the table lacks.")
            raise InputError(message.format(names=absent))
        roles = {name: role for name, role in roles.items() if role != self.roles[name]}
        if not roles:
            return self
        orders = {"day_first": self.day_first, "year_first": self.year_first}
        again = tidy(self.frame[list(roles)], roles, decimal=self.decimal, **orders)
        frame, formats = self.frame.copy(deep=False), dict(self.formats)
        for name, written in again.formats.items():
            frame[name] = again.frame[name]
            if written.kind == "label" or written.kind != formats[name].kind:
                formats[name] = written
        notes = tuple(dict.fromkeys(self.notes + again.notes))
        return replace(self, frame=frame, roles=self.roles | roles, notes=notes, formats=formats)


def read(
    source: TableSource,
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
    """Read a table from delimited or aligned text, a workbook or Parquet.

    Parameters
    ----------
    source : path, bytes or open file
    sheet, encoding : str, optional
        Like each option below, it overrides a guess.
    separator : str, optional
        One character. " " stands for any run of blanks.
    decimal : {".", ","}, optional
    header : int, None or "auto"
        The row of names, counted from 1, or None for a table without one.
    day_first, year_first : bool, optional
        The order in 01/02/2024, and in 24/01/15.
    roles : mapping, optional
        Roles for some columns, which also decide how they are parsed.

    Returns
    -------
    Reading

    Raises
    ------
    ValueError
        For a file that holds no table or is too large. `AmbiguityError` asks for an option.
    """
    job = _ReadJob(roles, decimal, day_first, year_first)
    return job.typed(job.from_file(source, sheet, encoding, separator, header))


def read_table(source: TableSource, **overrides: Any) -> pd.DataFrame:
    """Read a table as `read` does, and give its frame alone.

    Parameters
    ----------
    source : path, bytes or open file
    **overrides
        The options of `read`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> read_table(b"town,people\\nRome,2.8M\\nBern,135K\\n")["people"].tolist()
    [2800000.0, 135000.0]
    """
    return read(source, **overrides).frame


def tidy(
    frame: pd.DataFrame,
    roles: Mapping[str, Role] | None = None,
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    year_first: bool | None = None,
) -> Reading:
    """Treat a DataFrame's names and cells as a file's. Every row is kept, in its place.

    Parameters
    ----------
    frame : DataFrame
        It is left unchanged. A named or non-integer index becomes a column.
    roles, decimal, day_first, year_first
        As in `read`.

    Returns
    -------
    Reading
    """
    job = _ReadJob(roles, decimal, day_first, year_first)
    return job.typed(job.from_frame(frame))


def infer_roles(frame: pd.DataFrame) -> dict[str, Role]:
    """Give each column of a DataFrame one of `ROLES`, judged by its values and its name."""
    return {str(name): role_of(str(name), column, frame.shape[1]) for name, column in frame.items()}


def read_new_rows(
    rows: TableSource | pd.DataFrame | Mapping[str, object],
    formats: Mapping[str, ColumnFormat],
    *,
    decimal: str | None = None,
    day_first: bool | None = None,
    year_first: bool | None = None,
    **layout: Any,
) -> Reading:
    """Read more rows in the units, scales, date order and levels of a first table.

    Parameters
    ----------
    rows : path, bytes, open file, DataFrame or mapping
        A mapping is one row, such as values that a person typed.
    formats : mapping
        The first reading's `formats`, for the columns that are needed.
    decimal, day_first, year_first, **layout
        The options of `read` except `roles`, for these rows alone.

    Returns
    -------
    Reading
        `frame` has the columns of `formats`, and `cells` has all columns as they were written.
        Cells that cannot be reconciled with the first table raise a ValueError that names them.
    """
    job = _ReadJob(None, decimal, day_first, year_first, formats)
    if isinstance(rows, Mapping):
        rows = pd.DataFrame({name: [value] for name, value in rows.items()})
    if isinstance(rows, pd.DataFrame):
        return job.typed(job.from_frame(rows))
    return job.typed(job.from_file(rows, **layout))


@dataclass
class _ReadJob:
    """The options and the notes of one reading. Its steps pass on a Reading of untyped columns."""

    roles: Mapping[str, Role] | None
    decimal: str | None
    day_first: bool | None
    year_first: bool | None
    like: Mapping[str, ColumnFormat] | None = None  # for new rows, the first table's formats
    notes: ChangeLog = field(default_factory=ChangeLog)

    def __post_init__(self) -> None:
        self.chosen = {str(name): role for name, role in (self.roles or {}).items()}
        for name, role in self.chosen.items():
            if role not in ROLES:
                message = _("The role of {name} must be one of {roles}, not {role!r}.")
                raise InputError(message.format(name=quote(name), roles=ROLES, role=role))
        if self.decimal not in (None, ".", ","):
            message = _("The decimal mark must be '.' or ',', not {given!r}.")
            raise InputError(message.format(given=self.decimal))

    def as_written(self, name: str) -> bool:
        return self.like is not None or self.chosen.get(name) in ("category", "text", "id")

    def from_file(
        self,
        source: TableSource,
        sheet: str | None = None,
        encoding: str | None = None,
        separator: str | None = None,
        header: Header = "auto",
    ) -> Reading:
        _check_options(encoding, separator, header)
        content, decoded = load(source)
        kind = file_type(content)
        if kind == "parquet":
            return replace(self.from_frame(read_parquet(content)), format=kind)
        if kind == "workbook":
            found = read_sheet(content, sheet, header, self.like is not None, self.notes)
        else:
            options = ("utf-8" if decoded else encoding), separator, header, self.decimal
            found = read_text(content, *options, self.as_written, self.notes)
        return Reading(format=kind, **found)

    def from_frame(self, frame: pd.DataFrame) -> Reading:
        cells, formats = named_columns(frame, self.notes), {}
        for name, column in cells.items():
            declared = column.dtype == "category"
            if declared and role_of(name, column, cells.shape[1]) == "category":
                self.chosen.setdefault(name, "category")
            if (column.cat.categories if declared else column).dtype.kind in "iu":
                formats[name] = ColumnFormat(dtype="int")
        needed = [name for name in cells if self.like is None or name in self.like]
        columns = {name: simplified(name, cells[name], self.notes) for name in needed}
        simple = pd.DataFrame(columns, cells.index, copy=False)
        totals = tuple(find_totals(simple).tolist()) if self.like is None else ()
        return Reading(simple, formats=formats, totals=totals, cells=cells)

    def typed(self, table: Reading) -> Reading:
        """`table.formats` holds what the source tells about some columns."""
        limits.check_shape(*table.frame.shape)
        like, mark, width = self.like, table.decimal, table.frame.shape[1]
        if absent := listing(quote(name) for name in self.chosen if name not in table.frame):
            self.notes.say(_("A role was given for {names}, which the table lacks.", names=absent))
        options = {name: getattr(self, name) for name in ("decimal", "day_first", "year_first")}
        columns = []
        for name, values in table.frame.items():
            if (first := (like or {}).get(name)) or like is None:
                role = _ROLE_OF_KIND[first.kind] if first else self.chosen.get(name)
                given = replace(table.formats.get(name, ColumnFormat()), **options)
                columns.append(RawColumn(name, values, role, given, self.notes, first))
            elif values.dtype == "str":  # a column that is not needed may still show the mark
                mark = mark or plain_mark(set(values.iloc[:100].dropna()) - MARKS) or None
        typed, shown = type_columns(columns, table.separator, mark)
        used = {name: getattr(shown, name) if v is None else v for name, v in options.items()}
        roles, formats = {}, {}
        for name, (values, written) in typed.items():
            evidence = bool(written.unparsed), written.levels
            roles[name] = self.chosen.get(name) or role_of(name, values, width, *evidence)
            whole = table.formats.get(name, written).dtype == "int"
            if written.kind == "number" and table.format in ("text", "workbook"):
                whole = not has_fractions(values.to_numpy()[:: len(values) // 1000 + 1])
            dtype = "int" if whole and written.kind != "date" else written.dtype
            decimal = written.decimal or used["decimal"]
            formats[name] = replace(written, decimal=decimal, dtype=dtype)
        frame = pd.DataFrame({n: typed[n][0] for n in typed}, table.frame.index, copy=False)
        table = replace(table, frame=frame, cells=None if like is None else table.cells, **used)
        return replace(table, roles=roles, notes=self.notes.sentences(), formats=formats)


def _check_options(encoding: str | None, separator: str | None, header: Header) -> None:
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise InputError(_("There is no text encoding called {name!r}.", name=encoding)) from None
    if separator is not None and (len(separator) != 1 or separator in '"\r\n\\'):
        message = _("The separator must be one character such as ';', not {given!r}.")
        raise InputError(message.format(given=separator))
    if header not in ("auto", None) and not (type(header) is int and header >= 1):
        raise InputError(_("The header must be a row counted from 1, not {given!r}.", given=header))
