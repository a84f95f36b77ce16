"""From one sheet of a workbook to its rows of values."""

import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError

import pandas as pd
import python_calamine as calamine

from genlab.errors import InputError
from genlab.language import _
from genlab.tables import limits
from genlab.tables.body import table_body
from genlab.tables.cells import ColumnFormat
from genlab.tables.frames import as_text, simplified, spell
from genlab.tables.header import HEAD_ROWS, Header, find_layout
from genlab.tables.notes import ChangeLog, listing, quote
from genlab.tables.source import Content, TableSource, file_type, load, open_bytes

_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ExpatError, SyntaxError)


def sheet_names(source: TableSource) -> tuple[str, ...]:
    """List the sheets of a path, bytes or open file. A file that is no workbook has none."""
    content = load(source)[0]
    if file_type(content) != "workbook":
        return ()
    with _opened(content) as (_book, names, _parts):
        return names


@contextmanager
def _opened(content: Content) -> Iterator[tuple[Any, tuple[str, ...], list[str]]]:
    """The workbook, the names of its worksheets, and those of the files zipped in it."""
    try:
        with open_bytes(content) as file:
            parts = []
            if file.read(2) == b"PK":
                with zipfile.ZipFile(file) as archive:
                    if any(part.flag_bits & 1 for part in archive.infolist()):
                        raise calamine.PasswordError
                    limits.check_archive(archive)
                    parts = archive.namelist()
            file.seek(0)
            book = calamine.load_workbook(file)
        with book:
            sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
            yield book, tuple(sheet.name for sheet in sheets), parts
    except calamine.PasswordError:
        raise InputError(_("The workbook is protected by a password: save it without.")) from None
    except (calamine.CalamineError, *_DAMAGED):
        message = _("The file is a damaged workbook, or an archive or document of another kind.")
        raise InputError(message) from None
    except OverflowError:
        message = _(
            "A number in the sheet is too large for its format as a time: clear the format."
        )
        raise InputError(message) from None


def read_sheet(
    content: Content, name: str | None, header: Header, as_shown: bool, notes: ChangeLog
) -> dict[str, Any]:
    """The fields of an untyped Reading. Percent cells are fractions, unless wanted `as_shown`.

    Without a name: the first visible sheet, unless a later one is four times its size.
    """
    with _opened(content) as (book, names, parts):
        if name is not None and name not in names:
            message = _("There is no sheet {name}: the workbook has {sheets}.")
            raise InputError(message.format(name=quote(name), sheets=listing(map(quote, names))))
        shown = calamine.SheetVisibleEnum.Visible
        seen = [s.name for s in book.sheets_metadata if s.visible == shown and s.name in names]
        sheet, largest, mergeable = None, 0.0, "content.xml" not in parts
        for each in [name] if name else seen or names:
            other = book.get_sheet_by_name(each, load_merged_cells=mergeable)
            if (size := other.height * (other.width - 0.9)) > 4 * largest:
                sheet, largest = other, size
        if sheet is None:
            raise InputError(_("The sheet is empty.") if name else _("The workbook is empty."))
        limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
        values = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        percent = _percent_columns(content, sheet.name) if "xl/styles.xml" in parts else set()
    if others := listing(quote(each) for each in names if each != sheet.name):
        message = _("Read the sheet {name}, and not {others}.")
        notes.say(message.format(name=quote(sheet.name), others=others))
    rows = [[c.value if isinstance(c, calamine.CellError) else c for c in row] for row in values]
    layout = find_layout([list(map(spell, row)) for row in rows[:HEAD_ROWS]], header, notes)
    filled = 0
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges if mergeable else ():
        if layout.start <= top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left], filled = rows[top][left], filled + 1
    notes.things(_("Repeated the values of merged cells in the cells below them"), filled)
    cells = pd.DataFrame(rows[layout.start :], columns=range(len(rows[0])), dtype=object)
    labels = layout.names or [f"column {j + 1}" for j in cells]
    for j in percent & set(cells) if as_shown else ():
        cells[j] = cells[j].map(_as_percent)
    frame = table_body([simplified(labels[j], cells[j], notes) for j in cells], layout, notes)
    return {
        "frame": frame,
        "formats": {labels[j]: ColumnFormat(percent=True) for j in percent & set(cells)},
        "cells": frame.apply(as_text).fillna("") if as_shown else None,
        "sheets": names,
        "sheet": sheet.name,
        "header": layout.header,
    }


def _as_percent(value: object) -> object:
    """A number as a cell with a percent format shows it."""
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return f"{spell(Decimal(str(value)) * 100)}%" if is_number else value


def _percent_columns(content: Content, sheet: str) -> set[int]:
    """calamine gives no number formats, so they are looked up in the xlsx file's own XML."""
    with open_bytes(content) as file, zipfile.ZipFile(file) as archive:

        def elements(part: str, path: str) -> list[dict[str, str]]:
            root = ElementTree.fromstring(archive.read(f"xl/{part}"))
            return [{k.split("}")[-1]: v for k, v in e.items()} for e in root.iterfind(path)]

        try:
            custom = elements("styles.xml", "{*}numFmts/*")
            # A sign in quotes or after a backslash is only text, and scales nothing.
            scaling = re.compile(r'([^"\\%]|"[^"]*"|\\.)*%').match
            formats = {"9", "10", *(f["numFmtId"] for f in custom if scaling(f["formatCode"]))}
            styles = [s.get("numFmtId") in formats for s in elements("styles.xml", "{*}cellXfs/*")]
            link = {s["name"]: s["id"] for s in elements("workbook.xml", "{*}sheets/*")}[sheet]
            path = {r["Id"]: r["Target"] for r in elements("_rels/workbook.xml.rels", "*")}[link]
            with archive.open(path[1:] if path[0] == "/" else f"xl/{path}") as xml:
                start = xml.read(2**20) if any(styles) else b""
        except KeyError:  # the parts lie where Excel does not put them
            return set()
    votes = Counter[bytes]()
    for letters, rest in re.findall(rb'<c r="([A-Z]+)\d+"((?: s="\d{1,6}")?)(?: t="n")?>', start):
        style = int(rest[4:-1] or 0)
        votes[letters] += 1 if any(styles[style : style + 1]) else -1
    return {limits.column_number(letters) - 1 for letters, lead in votes.items() if lead > 0}
