"""From a file, pasted cells or a DataFrame to typed columns."""

import codecs
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from genlab.errors import InputError
from genlab.language import _, translate
from genlab.tables import limits
from genlab.tables.body import find_totals, table_body
from genlab.tables.cells import ColumnFormat, RawColumn
from genlab.tables.columns import type_columns
from genlab.tables.delimited import SEPARATORS, read_delimited
from genlab.tables.frames import as_text, read_parquet, simplified
from genlab.tables.header import Header, unique_names
from genlab.tables.labels import MARKS
from genlab.tables.notes import ChangeLog, listing, quote
from genlab.tables.numbers import DECIMAL_COMMA, plain_mark
from genlab.tables.roles import ROLES, ROW_NAME, Role, has_fractions, role_of
from genlab.tables.source import (
    FileType,
    TableSource,
    as_utf8,
    detect_encoding,
    encoding_name,
    file_type,
    load,
)
from genlab.tables.workbook import as_percent, read_sheet

_SHARED = ("decimal", "day_first", "year_first")  # conventions of a whole table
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

    Examples
    --------
    >>> reading = read("town;rent\\nKöln;950,5\\nMünchen;1.200\\n".encode("cp1252"))
    >>> reading.separator, reading.decimal, reading.encoding_name
    (';', ',', 'Western European (Windows)')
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
        """Parse some columns again for other roles. The rest keep their values and formats.

        Parameters
        ----------
        roles : mapping

        Returns
        -------
        Reading

        Examples
        --------
        >>> read(b"n\\n007\\n012\\n").with_roles({"n": "numeric"}).frame["n"].tolist()
        [7.0, 12.0]
        """
        if absent := listing(quote(name) for name in roles if name not in self.roles):
            raise InputError(
                _("A role was given for {names}, which the table lacks.", names=absent)
            )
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
    AmbiguityError
        Where only an option can decide between two readings.
    ValueError
        For a file that holds no table, or is too large.

    Examples
    --------
    >>> read(b"Sales\\n\\ntown;price\\nRome;1.200,50\\nBern;?\\nRome;950\\n").roles
    {'town': 'category', 'price': 'numeric'}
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

    Examples
    --------
    >>> tidy(pd.DataFrame({"mass": ["5 kg", "?", "7 kg"]})).frame["mass"].tolist()
    [5.0, nan, 7.0]
    """
    job = _ReadJob(roles, decimal, day_first, year_first)
    return job.typed(job.from_frame(frame))


def infer_roles(frame: pd.DataFrame) -> dict[str, Role]:
    """Judge what each column is for, from its values and its name.

    Parameters
    ----------
    frame : DataFrame

    Returns
    -------
    dict
        One of `ROLES` for each column.

    Examples
    --------
    >>> infer_roles(pd.DataFrame({"patient_id": [7, 9, 4], "dose": [0.5, 1, 2]}))
    {'patient_id': 'id', 'dose': 'numeric'}
    """
    return {str(name): role_of(str(name), column, frame.shape[1]) for name, column in frame.items()}


def read_new_rows(
    rows: TableSource | pd.DataFrame | Mapping[str, object],
    formats: Mapping[str, ColumnFormat],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: Header = "auto",
    day_first: bool | None = None,
    year_first: bool | None = None,
) -> Reading:
    """Read more rows in the units, scales, date order and levels of a first table.

    Parameters
    ----------
    rows : path, bytes, open file, DataFrame or mapping
        A mapping is one row, such as values that a person typed.
    formats : mapping
        The first reading's `formats`, for the columns that are needed.
    sheet, encoding, separator, decimal, header, day_first, year_first
        As in `read`, for these rows alone.

    Returns
    -------
    Reading
        `frame` has those columns of `formats` that the rows have, and `cells` has all their
        columns as they were written.

    Raises
    ------
    ValueError
        Naming the column and the cells that cannot be reconciled with the first table.

    Examples
    --------
    >>> first = read(b"zip,share\\n02139,40%\\n10001,5%\\n02139,20%\\n")
    >>> read_new_rows({"zip": 2139, "share": "10"}, first.formats).frame.to_dict("list")
    {'zip': ['02139'], 'share': [10.0]}
    """
    job = _ReadJob(None, decimal, day_first, year_first, formats)
    if isinstance(rows, Mapping):
        rows = pd.DataFrame({name: [value] for name, value in rows.items()})
    if isinstance(rows, pd.DataFrame):
        return job.typed(job.from_frame(rows))
    return job.typed(job.from_file(rows, sheet, encoding, separator, header))


class _ReadJob:
    """The options and the notes of one reading. Its steps pass on a Reading of untyped columns."""

    def __init__(
        self,
        roles: Mapping[str, Role] | None,
        decimal: str | None,
        day_first: bool | None,
        year_first: bool | None,
        like: Mapping[str, ColumnFormat] | None = None,
    ) -> None:
        self.roles = {str(name): role for name, role in (roles or {}).items()}
        for name, role in self.roles.items():
            if role not in ROLES:
                message = _("The role of {name} must be one of {roles}, not {role!r}.")
                raise InputError(message.format(name=quote(name), roles=ROLES, role=role))
        if decimal not in (None, ".", ","):
            raise InputError(
                _("The decimal mark must be '.' or ',', not {given!r}.", given=decimal)
            )
        self.given = ColumnFormat(decimal=decimal, day_first=day_first, year_first=year_first)
        self.like, self.notes = like, ChangeLog()
        self.known: dict[str, ColumnFormat] = {}  # what the source tells about some columns

    def from_file(
        self,
        source: TableSource,
        sheet: str | None,
        encoding: str | None,
        separator: str | None,
        header: Header,
    ) -> Reading:
        _check_options(encoding, separator, header)
        content, decoded = load(source)
        kind = file_type(content)
        if kind == "parquet":
            return replace(self.from_frame(read_parquet(content)), format=kind)
        if kind == "workbook":
            return self._from_sheet(content, sheet, header)
        codec = "utf-8" if decoded else codecs.lookup(encoding or detect_encoding(content)).name
        try:
            table = self._from_text(as_utf8(content, codec), separator, header)
        except UnicodeError:
            message = _("The file is not {encoding} text throughout: choose its encoding.")
            raise InputError(message.format(encoding=encoding_name(codec))) from None
        return replace(table, encoding=codec, encoding_name=encoding_name(codec))

    def _from_text(self, content: Any, separator: str | None, header: Header) -> Reading:
        def as_written(name: str) -> bool:
            return self.like is not None or self.roles.get(name) in ("category", "text", "id")

        columns, layout = read_delimited(
            content, separator, header, self.given.decimal, as_written, self.notes
        )
        frame = table_body(columns, layout, self.notes)
        name, cells = next(frame.items())
        if separator is None and frame.shape[1] == 1 and cells.dtype == "str" and ", " not in name:
            for mark in (*SEPARATORS, "，"):  # as a spreadsheet saves a file that it did not split
                if (
                    mark in name
                    and (cells.str.count(re.escape(mark)) >= name.count(mark)).mean() > 0.9
                ):
                    self.notes.say(_("Each row was held in one cell, so the cells were split."))
                    inner = self._from_text("\n".join([name, *cells]).encode(), mark, 1)
                    return replace(inner, header=layout.header)
        for name, values in frame.select_dtypes(float).items() if layout.decimal == "," else ():
            self.notes.cells(translate(DECIMAL_COMMA), name, (values % 1 > 0).sum())
        return Reading(
            frame,
            format="text",
            separator=layout.separator,
            decimal=layout.decimal,
            header=layout.header,
            cells=frame,
        )

    def _from_sheet(self, content: Any, name: str | None, header: Header) -> Reading:
        sheet = read_sheet(content, name, header, self.notes)
        names = sheet.layout.names or [f"column {j + 1}" for j in sheet.cells]
        columns = []
        for j, cells in sheet.cells.items():
            if j in sheet.percent:
                self.known[names[j]] = replace(self.given, percent=True)
                cells = cells if self.like is None else cells.map(as_percent)
            columns.append(simplified(names[j], cells, self.notes))
        frame = table_body(columns, sheet.layout, self.notes)
        cells = None if self.like is None else frame.apply(as_text).fillna("")
        return Reading(
            frame,
            format="workbook",
            sheets=sheet.all_names,
            sheet=sheet.name,
            header=sheet.layout.header,
            cells=cells,
        )

    def from_frame(self, frame: pd.DataFrame) -> Reading:
        if not isinstance(frame, pd.DataFrame):
            kind = type(frame).__name__
            raise InputError(_("The table must be a pandas DataFrame, not {kind}.", kind=kind))
        if frame.empty:
            raise InputError(
                _("The table has no rows.") if frame.shape[1] else _("The table has no columns.")
            )
        limits.check_shape(*frame.shape)
        written = [
            " ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
            for name in frame.columns
        ]
        cells = [column.reset_index(drop=True) for _name, column in frame.items()]
        for index in map(frame.index.get_level_values, reversed(range(frame.index.nlevels))):
            # Unnamed numbers are only what is left of the row numbers after a selection.
            if (
                index.name is not None or index.dtype.kind not in "iu"
            ) and index.name not in written:
                written.insert(0, ROW_NAME if index.name is None else str(index.name))
                cells.insert(0, pd.Series(index))
                self.notes.say(_("Made the index a column, {name}.", name=quote(written[0])))
        columns = dict(zip(unique_names(written, self.notes), cells, strict=True))
        for name, column in columns.items():
            declared = column.dtype == "category"
            if declared and role_of(name, column, len(columns)) == "category":
                self.roles.setdefault(name, "category")
            if (column.cat.categories if declared else column).dtype.kind in "iu":
                self.known[name] = replace(self.given, dtype="int")
        needed = [name for name in columns if self.like is None or name in self.like]
        simple = pd.DataFrame(
            {n: simplified(n, columns[n], self.notes) for n in needed},
            range(len(frame)),
            copy=False,
        )
        totals = tuple(find_totals(simple).tolist()) if self.like is None else ()
        return Reading(simple, totals=totals, cells=pd.DataFrame(columns, copy=False))

    def typed(self, table: Reading) -> Reading:
        limits.check_shape(*table.frame.shape)
        like, mark, width = self.like, table.decimal, table.frame.shape[1]
        if absent := listing(quote(name) for name in self.roles if name not in table.frame):
            self.notes.say(_("A role was given for {names}, which the table lacks.", names=absent))
        columns = []
        for name, values in table.frame.items():
            given, first = self.known.get(name, self.given), (like or {}).get(name)
            if first or like is None:
                role = _ROLE_OF_KIND[first.kind] if first else self.roles.get(name)
                columns.append(RawColumn(name, values, role, given, self.notes, first))
            elif values.dtype == "str":  # a column that is not needed may still show the mark
                mark = mark or plain_mark(set(values.iloc[:100].dropna()) - MARKS) or None
        typed, shown = type_columns(columns, table.separator, mark)
        used = {
            o: v if (v := getattr(self.given, o)) is not None else getattr(shown, o)
            for o in _SHARED
        }
        roles, formats = {}, {}
        for name, (values, written) in typed.items():
            roles[name] = self.roles.get(name) or role_of(
                name, values, width, bool(written.unparsed), written.levels
            )
            whole = self.known.get(name, written).dtype == "int"
            if written.kind == "number" and table.format in ("text", "workbook"):
                whole = not has_fractions(values.to_numpy()[:: len(values) // 1000 + 1])
            dtype = "int" if whole and written.kind != "date" else written.dtype
            formats[name] = replace(
                written, decimal=written.decimal or used["decimal"], dtype=dtype
            )
        frame = pd.DataFrame(
            {name: typed[name][0] for name in typed}, table.frame.index, copy=False
        )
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
