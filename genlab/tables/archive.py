"""Refuse a zipped workbook that would unpack past the limits, before calamine holds it in memory.

Running out of memory there ends the process, and a file of a few hundred bytes can bring it about.
"""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.parsers import expat

import numpy as np

from genlab.arrays import Ints
from genlab.errors import InputError
from genlab.language import _, lazy_gettext
from genlab.tables import limits

UNPACKED = lazy_gettext("The unpacked workbook")
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)[^>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb' t="s"[^>]*>\s*<(?:\w+:)?v>(\d{1,9})<')


def check_archive(archive: zipfile.ZipFile) -> None:
    limits.check_bytes(sum(part.file_size for part in archive.infolist()), UNPACKED)
    names = archive.namelist()
    if "xl/workbook.bin" in names:
        raise InputError(_("The workbook is in the binary xlsb format: save it as xlsx."))
    if "content.xml" in names:
        extent, parser = _OpenSheet(), expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = extent.start, extent.text
        with archive.open("content.xml") as xml:
            parser.ParseFile(xml)
        return
    lengths, size = _shared_lengths(archive), 0
    for name in filter(re.compile(r"worksheets/[^/]*\.xml$").search, names):
        with archive.open(name) as xml:
            rows = columns = 0  # the size that a sheet declares may be wrong or absent
            for block in _whole_rows(xml):
                if found := _FILLED_CELL.findall(block):
                    letters, numbers = zip(*found, strict=True)
                    last = max(map(bytes.upper, set(letters)), key=lambda name: (len(name), name))
                    place = sum((code - 64) * 26**power for power, code in enumerate(last[::-1]))
                    rows, columns = max(rows, *map(int, set(numbers))), max(columns, place)
                    limits.check_sheet(rows, columns)
                used = np.array(_SHARED_TEXT.findall(block), "S9").astype(np.intp)
                size += int(lengths.take(used, mode="clip").sum())
                limits.check_bytes(size, UNPACKED)


def _shared_lengths(archive: zipfile.ZipFile) -> Ints:
    """A text is stored once, but copied into each cell that shows it."""
    name = next((n for n in archive.namelist() if n.lower() == "xl/sharedstrings.xml"), None)
    xml = archive.read(name) if name else b""
    starts = np.fromiter((m.start() for m in re.finditer(rb"<(?:\w+:)?si[ />]", xml)), np.intp)
    return np.append(np.diff(starts, append=len(xml)), 0)


def _whole_rows(xml: IO[bytes]) -> Iterator[bytes]:
    """Blocks that do not end within a cell."""
    rest = b""
    while block := xml.read(2**20):
        whole, end, rest = (rest + block).rpartition(b"row>")
        if not end:
            whole, rest = rest, rest[-200:]
        yield whole
    yield rest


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
                limits.check_sheet(self.rows, self.width)
                self.text(attributes.get("office:string-value", ""))
        elif tag == "text:s":
            self.text(" ", count("text:c"))

    def text(self, text: str, times: int = 1) -> None:
        if times > 1 or text.strip():
            self.size += len(text) * times * self.copies
            limits.check_bytes(self.size, UNPACKED)
