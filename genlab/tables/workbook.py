"""From one sheet of a workbook to columns of cells."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any
from xml.parsers.expat import ExpatError

import pandas as pd
import python_calamine as calamine

from genlab.errors import InputError
from genlab.language import _, ngettext
from genlab.tables import limits
from genlab.tables.archive import check_archive
from genlab.tables.header import HEAD_ROWS, Header, Layout, find_layout
from genlab.tables.notes import Notes, listing, quote
from genlab.tables.objects import simplified, spell
from genlab.tables.source import Content, Source, format_of, load, open_bytes

_DAMAGED_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ExpatError)


def sheet_names(source: Source) -> tuple[str, ...]:
    """A workbook's sheets, to choose from when reading the likeliest fails. Else none."""
    content = load(source)[0]
    if format_of(content) != "workbook":
        return ()
    with _opened(content) as (_book, names, _mergeable):
        return names


@contextmanager
def _opened(content: Content) -> Iterator[tuple[calamine.CalamineWorkbook, tuple[str, ...], bool]]:
    """The workbook, the names of its worksheets, and whether it can report merged cells."""
    try:
        with open_bytes(content) as file:
            mergeable = _checked(file)
            file.seek(0)
            book = calamine.load_workbook(file)
        with book:
            sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
            yield book, tuple(sheet.name for sheet in sheets), mergeable
    except calamine.PasswordError:
        raise InputError(_("The workbook is protected by a password: save it without.")) from None
    except (calamine.CalamineError, *_DAMAGED_ARCHIVE):
        raise InputError(
            _("The file is a damaged workbook, or an archive or document of another kind.")
        ) from None


def read_workbook(
    content: Content, sheet: str | None, header: Header, notes: Notes
) -> tuple[list[pd.Series], Layout, tuple[str, ...], str]:
    """The columns below the header, the names of all sheets, and the name of the one read."""
    with _opened(content) as (book, names, mergeable):
        if sheet is None:
            cells = _likeliest(book, names, mergeable)
        elif sheet in names:
            cells = book.get_sheet_by_name(sheet, load_merged_cells=mergeable)
        else:
            choices = listing(map(quote, names))
            raise InputError(
                _(
                    "There is no sheet {name}: the workbook has {sheets}.",
                    name=quote(sheet),
                    sheets=choices,
                )
            )
    if others := [name for name in names if name != cells.name]:
        notes.say(
            _(
                "Read the sheet {name}, and not {others}.",
                name=quote(cells.name),
                others=listing(map(quote, others)),
            )
        )
    return *_columns(cells, header, mergeable, notes), names, cells.name


def _checked(file: IO[bytes]) -> bool:
    """Refuse what would unpack past the limits. Returns whether merged cells can be asked for."""
    if file.read(2) != b"PK":
        return True
    with zipfile.ZipFile(file) as archive:
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise calamine.PasswordError
        check_archive(archive)
        return "content.xml" not in archive.namelist()


def _likeliest(
    book: calamine.CalamineWorkbook, names: tuple[str, ...], mergeable: bool
) -> calamine.CalamineSheet:
    """The first visible sheet, unless it is a cover or notes beside a much larger table."""
    hidden = {
        s.name for s in book.sheets_metadata if s.visible != calamine.SheetVisibleEnum.Visible
    }
    best, best_size = None, 0.0
    for name in [name for name in names if name not in hidden] or names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=mergeable)
        size = sheet.height * (sheet.width - 0.9) if sheet.width else 0
        if size > 4 * best_size:
            best, best_size = sheet, size
    if best is None:
        raise InputError(_("The workbook is empty."))
    return best


def _columns(
    sheet: calamine.CalamineSheet, header: Header, mergeable: bool, notes: Notes
) -> tuple[list[pd.Series], Layout]:
    if sheet.end is None:
        raise InputError(_("The sheet {name} is empty.", name=quote(sheet.name)))
    limits.check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    try:
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    except OverflowError:
        raise InputError(
            _("A number in the sheet is too large for its format as a time: clear the format.")
        ) from None
    rows: list[list[Any]] = [
        [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
        for row in cells
    ]
    layout = find_layout([list(map(spell, row)) for row in islice(rows, HEAD_ROWS)], header, notes)
    filled = 0
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges if mergeable else ():
        if layout.start <= top < len(rows) and left < len(rows[top]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
                filled += 1
    if filled:
        notes.say(
            ngettext(
                "Repeated the value of merged cells in {count:,} cell below them.",
                "Repeated the value of merged cells in {count:,} cells below them.",
                filled,
            )
        )
    frame = pd.DataFrame(rows[layout.start :], columns=range(len(rows[0])), dtype=object)
    names = layout.names or [f"column {j + 1}" for j in frame]
    return [simplified(names[j], frame[j], notes) for j in frame], layout
