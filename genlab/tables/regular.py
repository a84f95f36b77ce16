"""The quick way through a large text file whose rows all have the same length."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from genlab.tables import limits
from genlab.tables.body import empty_rows
from genlab.tables.cells import MARKS
from genlab.tables.numbers import EXACT_DIGITS
from genlab.tables.plain import all_whole, proven_mark
from genlab.tables.source import NO_SEPARATOR, Text, open_bytes

TEXT, DECIMAL, WHOLE = pa.large_string(), pa.float64(), pa.int64()
BLOCK = 2**18  # bytes that are looked at together


@dataclass(frozen=True)
class Survey:
    """What one pass over the bytes shows."""

    lines: int
    quoted: int  # blocks up to the last quotation mark, which is often in the header


def survey(text: Text) -> Survey:
    """Also refuses too many rows, before any is parsed."""
    lines, quoted, block = 0, 0, b""
    for number, block in enumerate(_blocks(text), 1):
        lines += _line_ends(block)
        quoted = number if b'"' in block else quoted
    if lines > limits.MAX_ROWS + limits.SPARE_ROWS:
        rows, inside = 0, False
        for block in _blocks(text):  # some line ends may lie within quotes
            parts = block.split(b'"')
            rows += _line_ends(b"".join(parts[inside::2]))
            inside ^= len(parts) % 2 == 0
            limits.check_shape(rows - limits.SPARE_ROWS, 1)
    return Survey(lines + (not block.endswith((b"\n", b"\r"))), quoted)


def _blocks(text: Text) -> Iterator[bytes]:
    """In an encoding that spells digits, quotes and line ends as ASCII does."""
    wide = text.encoding.startswith(("utf-16", "utf-32"))
    with text.open() if wide else open_bytes(text.content) as file:
        while block := file.read(BLOCK):
            yield (block.encode() if isinstance(block, str) else block).removeprefix(BOM_UTF8)


def _line_ends(block: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))) or block.count(b"\r")


def _has_padding(text: Text) -> bool:
    """Whether some cell starts with a zero that a number would not have."""
    separator, rest = ord(text.separator or ",") % 256, b"\n"
    for block in _blocks(text):
        codes, rest = np.frombuffer(rest + block, np.uint8), block[-2:]
        starts = (codes[:-2] == separator) | (codes[:-2] <= ord('"'))
        if (starts & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)).any():
            return True
    return False


def _has_loose_quotes(text: Text, blocks: int) -> bool:
    """Whether a quotation mark is never closed, or stands apart from the edge of its cell.

    Arrow lets the first pass, drops the marks of `"Big" Ben`, and keeps those after `, `.
    """
    edges = np.isin(np.arange(256), [ord(text.separator or NO_SEPARATOR), *b'"\r\n'])
    rest, count = b"\n\n", 0
    for block in chain(islice(_blocks(text), blocks + 1), [b"\n"]):
        codes = np.frombuffer(joined := rest + block, np.uint8)
        at, rest = 1 + np.flatnonzero(codes[1:-1] == ord('"')), joined[-2:]
        opening, closing = at[count % 2 :: 2], at[1 - count % 2 :: 2]
        if not (edges[codes[opening - 1]].all() and edges[codes[closing + 1]].all()):
            return True
        count += len(at)
    return count % 2 == 1


def likely_type(cells: Sequence[str]) -> pa.DataType:
    """Numbers are parsed at once only where their spelling can tell nothing more."""
    return WHOLE if all_whole(cells) else DECIMAL if proven_mark(cells) == "." else TEXT


def read_regular(
    text: Text, skip: int, types: list[pa.DataType], seen: Survey
) -> tuple[list[pd.Series], bool] | None:
    """The columns, and whether some were parsed with a decimal point. None if irregular."""
    if _has_loose_quotes(text, seen.quoted):
        return None
    if WHOLE in types and _has_padding(text):
        types = [TEXT if kind == WHOLE else kind for kind in types]
    for multiline in (False, True):  # allowing for line breaks within cells is slower
        try:
            arrays = _parse(text, skip, types, multiline)
        except pa.ArrowInvalid as error:
            if "conversion error" in str(error) and set(types) != {TEXT}:
                return read_regular(text, skip, [TEXT] * len(types), seen)
        else:
            if multiline or skip + len(arrays[0]) == seen.lines:
                break
    else:
        return None
    limits.check_shape(len(arrays[0]) - limits.SPARE_ROWS, len(arrays) - 1)
    columns = []
    for kind in types:
        array = arrays.pop(0)  # let go of each as soon as it is converted
        if kind == TEXT:
            columns.append(array.to_pandas())
            continue
        chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in array.chunks]
        values = np.concatenate(chunks, dtype=np.float64)
        if (
            kind == WHOLE
            and max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= 10**EXACT_DIGITS
        ):
            return read_regular(text, skip, [TEXT if t == WHOLE else t for t in types], seen)
        columns.append(pd.Series(values, copy=False))
    # Only as text can an empty row be told from a row of NA.
    if (
        set(types) != {TEXT}
        and empty_rows(pd.DataFrame(dict(enumerate(columns)), copy=False)).any()
    ):
        return read_regular(text, skip, [TEXT] * len(types), seen)
    # Arrow lets a stray quotation mark swallow the rows after it.
    row = rf"[\r\n](?:[^\r\n]*{re.escape(text.separator or '')}){{{min(len(types) - 1, 9)}}}"
    if multiline and any(c.dtype == "str" and c.str.contains(row).any() for c in columns):
        return None
    return columns, DECIMAL in types


def _parse(
    text: Text, skip: int, types: list[pa.DataType], multiline: bool
) -> list[pa.ChunkedArray]:
    names = [str(j) for j in range(len(types))]
    content = text.content
    source = pa.py_buffer(content) if isinstance(content, bytes) else str(content)
    with pa.input_stream(source, compression=None) as stream:
        return pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(
                column_names=names,
                skip_rows=skip,
                encoding=text.encoding.removesuffix("-sig"),
                block_size=max(2**20, 2**11 * len(names)),
            ),
            pyarrow.csv.ParseOptions(
                delimiter=text.separator or NO_SEPARATOR,
                newlines_in_values=multiline,
                ignore_empty_lines=False,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict(zip(names, types, strict=True)), null_values=sorted(MARKS)
            ),
        ).columns
