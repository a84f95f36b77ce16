"""The quick way through a large text file whose rows all have the same length."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Floats, Ints, Mask
from genlab.tables import limits
from genlab.tables.plain import all_whole, cast, marked, proven_mark
from genlab.tables.source import NO_SEPARATOR, Content, Text, open_bytes
from genlab.tables.threads import each

Type = Literal["text", "decimal", "whole"]

PIECE = 2**20  # bytes that one thread scans at a time


@dataclass(frozen=True)
class Piece:
    start: int
    stop: int
    first_row: int
    rows: int


def likely_type(cells: Sequence[str]) -> Type:
    """Numbers are parsed at once only where their spelling can tell nothing more."""
    return "whole" if all_whole(cells) else "decimal" if proven_mark(cells) == "." else "text"


def read_regular(text: Text, skip: int, types: list[Type]) -> tuple[list[pd.Series], bool] | None:
    """The columns below `skip` lines, and whether some had decimal points. None if irregular.

    A column in which any cell belies its likely type is read again as text.
    """
    content, separator = text.content, ord(text.separator or NO_SEPARATOR)
    with text.open() as file:
        start = len("".join(islice(file, skip)).encode())
        if text.encoding not in ("utf-8", "utf-8-sig"):
            content, start = file.read().encode(), 0
    pieces = _cut(content, start, separator, len(types))
    kinds = np.array(types)
    while True:
        numeric = kinds != "text"
        slots = np.where(numeric, np.cumsum(numeric) - 1, -1)
        numbers = np.empty((numeric.sum(), sum(piece.rows for piece in pieces)))
        read = partial(_read_piece, content, separator, slots, kinds == "whole", numbers)
        if len(scanned := [result for result in each(read, pieces) if result]) < len(pieces):
            return None
        if not len(belied := np.concatenate([columns for _chunks, columns in scanned])):
            break
        kinds[belied] = "text"
    texts = zip(*(chunks for chunks, _columns in scanned), strict=True)
    columns = [
        pa.chunked_array(next(texts)).to_pandas()
        if slot < 0
        else pd.Series(numbers[slot], copy=False)
        for slot in slots
    ]
    return columns, "decimal" in kinds


def _cut(content: Content, start: int, separator: int, width: int) -> list[Piece]:
    """Pieces that end where rows do. Too many rows are refused before any is parsed."""
    from genlab.tables.scan import count_rows  # small files need not wait for Numba

    pieces: list[Piece] = []
    done, rows, inside = 0, 0, False
    with open_bytes(content) as file:
        start = file.seek(start + len(codecs.BOM_UTF8) * (file.read(3) == codecs.BOM_UTF8))
        while block := file.read(PIECE) + file.readline():
            if inside or b'"' in block:
                ends, inside = count_rows(_codes(block), separator, inside)
            else:
                ends = int(np.count_nonzero(_codes(block) == ord("\n")))
            rows += ends
            limits.check_shape(rows - limits.SPARE_ROWS, width - 1)
            if not inside:
                pieces.append(Piece(start, file.tell(), done, rows - done))
                start, done = file.tell(), rows
        return [*pieces, Piece(start, file.tell(), done, rows - done)] if inside else pieces


def _codes(block: bytes) -> np.ndarray:
    return np.frombuffer(block if block.endswith(b"\n") else block + b"\n", np.uint8)


def _read_piece(
    content: Content, separator: int, slots: Ints, whole: Mask, numbers: Floats, piece: Piece
) -> tuple[list[pa.Array], Ints] | None:
    """Fills its rows of `numbers`. Returns its text columns, and the columns that must be text."""
    from genlab.tables.scan import scan

    with open_bytes(content) as file:
        file.seek(piece.start)
        block = file.read(piece.stop - piece.start)
    if not block.isascii():
        block.decode()  # raises unless it is UTF-8
    regular, letters, offsets, places = scan(
        _codes(block), separator, slots, whole, numbers, piece.first_row, piece.rows
    )
    if not regular:
        return None
    cells = pa.LargeStringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters)
    )
    odd = cells[len(cells) - len(places) :]
    texts = pa.concat_arrays([cells[: len(cells) - len(odd)]])  # a copy, to let go of the rest
    belied = np.empty(0, np.intp)
    if len(odd):
        own, (columns, rows) = numbers[:, piece.first_row :][:, : piece.rows], places.T
        gaps, failed = _fill(own, odd, slots[columns], rows)
        # As floats, a row of NA would pass for an empty one.
        wordless = ~np.diff(offsets[: len(texts) + 1]).reshape(-1, piece.rows).any(axis=0)
        void = (wordless & np.isnan(own).all(axis=0))[rows]
        belied = np.unique(columns[failed | np.where(gaps, void, whole[columns])])
    return [texts.slice(i, piece.rows) for i in range(0, len(texts), piece.rows)], belied


def _fill(numbers: Floats, odd: pa.Array, slots: Ints, rows: Ints) -> tuple[Mask, Mask]:
    """Put in very long numbers and those with exponents. Returns the gaps and the failures."""
    gaps = marked(odd).to_numpy(zero_copy_only=False)
    odd = pc.if_else(gaps, None, odd) if gaps.any() else odd
    failed = np.zeros_like(gaps)
    if (values := cast(odd, pa.float64())) is not None:
        numbers[slots, rows] = values
        return gaps, failed
    for slot in np.unique(slots):
        own = slots == slot
        if (values := cast(odd.filter(own), pa.float64())) is None:
            failed |= own
        else:
            numbers[slot, rows[own]] = values
    return gaps, failed
