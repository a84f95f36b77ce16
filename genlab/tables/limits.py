"""How large a table may be, and the checks that refuse a larger one before it fills the memory."""

import re
import zipfile
from dataclasses import dataclass
from xml.parsers import expat

import numpy as np

from genlab.errors import InputError
from genlab.language import _, lazy_gettext

MAX_BYTES = 500 * 2**20
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
# As many as the largest file can spell out. Short rows under a long header could ask for more.
MAX_CELLS = MAX_BYTES // 2
# A sheet is held as a full rectangle of 32-byte cells, however few of them are filled.
MAX_SHEET_CELLS = 50_000_000

# Titles, empty rows and footers are told from data only later, so early checks allow for them.
SPARE_ROWS = 1_000

FILE, UNPACKED = lazy_gettext("The file"), lazy_gettext("The unpacked workbook")
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')


def check_bytes(size: int, what: str = FILE) -> None:
    if size > MAX_BYTES:
        raise InputError(
            _("{what} is larger than the limit of {limit} MB.", what=what, limit=MAX_BYTES // 2**20)
        )


def check_shape(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError(_("The table has more than the limit of {limit:,} rows.", limit=MAX_ROWS))
    if columns > MAX_COLUMNS:
        raise InputError(
            _("The table has more than the limit of {limit:,} columns.", limit=MAX_COLUMNS)
        )
    if rows * columns > MAX_CELLS:
        raise InputError(
            _("The table has more than the limit of {limit:,} cells.", limit=MAX_CELLS)
        )


def check_sheet(rows: int, columns: int) -> None:
    check_shape(0, columns - 1)
    if rows * columns > MAX_SHEET_CELLS:
        message = _(
            "A sheet spans {rows:,} rows by {columns:,} columns, more than the limit of "
            "{limit:,} cells: delete any stray cells far from the table."
        )
        raise InputError(message.format(rows=rows, columns=columns, limit=MAX_SHEET_CELLS))


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((code - 64) * 26**power for power, code in enumerate(letters.upper()[::-1]))


def check_archive(archive: zipfile.ZipFile) -> None:
    """A few hundred bytes can make calamine run out of memory, which ends the process."""
    check_bytes(sum(part.file_size for part in archive.infolist()), UNPACKED)
    names = archive.namelist()
    if "xl/workbook.bin" in names:
        raise InputError(_("The workbook is in the binary xlsb format: save it as xlsx."))
    if "content.xml" in names:
        extent, parser = _OpenSheet(), expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = extent.start, extent.text
        with archive.open("content.xml") as xml:
            parser.ParseFile(xml)
        return
    # A text is stored once, but copied into each cell that shows it.
    texts = b"".join(archive.read(name) for name in names if name.lower() == "xl/sharedstrings.xml")
    starts = np.fromiter((m.start() for m in re.finditer(rb"<(?:\w+:)?si[ />]", texts)), np.intp)
    lengths, size = np.append(np.diff(starts, append=len(texts)), 0), 0
    for name in filter(re.compile(r"worksheets/[^/]*\.xml$").search, names):
        with archive.open(name) as xml:
            rows, columns, block = 0, 0, b""  # the size that a sheet declares may be wrong
            while more := xml.read(2**20):
                block = block[-200:] + more  # a cell may lie across two reads
                if found := _FILLED_CELL.findall(block):
                    letters, numbers = map(set, zip(*found, strict=True))
                    rows = max(rows, *map(int, numbers))
                    columns = max(columns, *map(column_number, letters))
                    check_sheet(rows, columns)
                used = np.array(_SHARED_TEXT.findall(block), "S9").astype(np.intp)
                size += int(lengths.take(used, mode="clip").sum())
                check_bytes(size, UNPACKED)


@dataclass
class _OpenSheet:
    """Follows the sheets of an ods file, where a row or a cell may stand for many."""

    rows: int = 0
    column: int = 0
    width: int = 0
    row_copies: int = 1
    copies: int = 1
    size: int = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return int(attributes[name]) if attributes.get(name, "").isdecimal() else 1

        if tag == "table:table":
            self.rows = self.width = 0
        elif tag == "table:table-row":
            self.row_copies, self.column = count("table:number-rows-repeated"), 0
            self.rows += self.row_copies
        elif tag.endswith("table-cell"):
            across = count("table:number-columns-repeated")
            self.column, self.copies = self.column + across, across * self.row_copies
            if any(name.startswith("office:") for name in attributes):
                self.width = max(self.width, self.column)
                check_sheet(self.rows, self.width)
                self.text(attributes.get("office:string-value", ""))
        elif tag == "text:s":
            self.text(" ", count("text:c"))

    def text(self, text: str, times: int = 1) -> None:
        if times > 1 or text.strip():
            self.size += len(text) * times * self.copies
            check_bytes(self.size, UNPACKED)
