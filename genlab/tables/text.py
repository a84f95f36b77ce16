"""From delimited text to columns of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from genlab.tables import limits
from genlab.tables.aligned import split_aligned
from genlab.tables.cells import MARKS
from genlab.tables.header import HEAD_ROWS, Header, Layout, Row, find_layout
from genlab.tables.notes import Notes, amount
from genlab.tables.plain import proven_mark
from genlab.tables.separators import BLANKS, guess_separator
from genlab.tables.source import Content, blocks, open_bytes, size

LARGE = 2**17  # bytes from which a regular file is worth handing to Arrow
HEAD_SIZE = 2**18
LONGEST_LINE = 2**23
# Standard quotes, quotes escaped by a backslash, and quotes that are only part of the text.
QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})


@dataclass(frozen=True)
class Text:
    content: Content
    encoding: str
    separator: str | None

    def open(self) -> IO[str]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        return io.TextIOWrapper(open_bytes(self.content), encoding, newline="")


def read_text(
    text: Text, header: Header, floats: bool, as_text: Collection[str], notes: Notes
) -> tuple[list[pd.Series], Layout, str | None]:
    """The columns below the header, and the separator, which is guessed if `text` has none.

    With `floats`, columns of plain decimals may come parsed, unless named in `as_text`.
    """
    _check_lines(text)
    try:
        head = _head(text)
        text = replace(text, separator=text.separator or guess_separator(head))
        failures = []
        for quoting in QUOTINGS:
            attempt = Notes()
            try:
                columns, layout = _read(text, head, quoting, header, floats, as_text, attempt)
            except csv.Error as error:
                failures.append(error)
            else:
                notes.said.extend(attempt.said)
                return columns, layout, text.separator
    except UnicodeError:
        raise ValueError(
            f"The file is not {text.encoding} text throughout: choose its encoding, or save it "
            "as UTF-8."
        ) from None
    raise ValueError(str(failures[0]))


def _check_lines(text: Text) -> None:
    """Refuse too many rows before any is parsed."""
    most = limits.MAX_ROWS + limits.SPARE_ROWS
    if size(text.content) <= most or text.encoding.startswith(("utf-16", "utf-32")):
        return
    ends = (np.frombuffer(block, np.uint8) == ord("\n") for block in blocks(text.content))
    if sum(map(np.count_nonzero, ends)) <= most:
        return
    rows, quoted = 0, False
    for block in blocks(text.content):  # some of those line ends may lie within quotes
        parts = block.split(b'"')
        rows += b"".join(parts[quoted::2]).count(b"\n")
        quoted ^= len(parts) % 2 == 0
        limits.check_shape(rows - limits.SPARE_ROWS, 1)


def _head(text: Text) -> list[str]:
    lines: list[str] = []
    length = 0
    with text.open() as file:
        while len(lines) < HEAD_ROWS and (length < HEAD_SIZE or len(lines) < 8):
            if not (line := file.readline(LONGEST_LINE)):
                break
            if len(line) == LONGEST_LINE:
                raise ValueError(
                    f"Line {len(lines) + 1} is longer than any row within the limit of "
                    f"{limits.MAX_COLUMNS:,} columns."
                )
            lines.append(line)
            length += len(line)
    whole = "".join(lines)
    if not whole.strip():
        raise ValueError("The file is empty.")
    if len(re.findall(r"[\x01-\x08\x0e-\x19]|\0(?=[^\0\s,;\"])", whole[:4096])) > 4 + length / 1e4:
        raise ValueError(f"The file is not {text.encoding} text, an Excel workbook or Parquet.")
    return lines


def _rows(
    lines: Iterable[str], head: list[str], separator: str | None, quoting: dict[str, Any]
) -> Iterator[Row]:
    if separator == BLANKS:
        yield from split_aligned(lines, head)
        return
    delimiter = separator or "\x1f"
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True, **quoting)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            if "quoting" in quoting:
                row = [re.sub(r'^"([^"]*)"\s*$', r"\1", cell) for cell in row]
            yield row
    except csv.Error:
        raise csv.Error(
            f"A quotation mark in the row at line {line + 1} is not closed where its cell ends."
        ) from None


def _read(
    text: Text,
    head: list[str],
    quoting: dict[str, Any],
    header: Header,
    floats: bool,
    as_text: Collection[str],
    notes: Notes,
) -> tuple[list[pd.Series], Layout]:
    with text.open() as file:
        first = list(islice(_rows(file, head, text.separator, quoting), len(head)))
    limits.check_shape(0, max(map(len, first)) - 1)  # one may be row names, or empty
    layout = find_layout(first, header, notes)
    sample = [row for row in first[layout.start :] if any(row)]
    lengths = Counter(map(len, sample))
    usual = max(lengths, key=lambda n: (lengths[n], n), default=0)
    width = max(len(layout.names), usual) if layout.names else max(lengths)
    if layout.names and usual > len(layout.names):
        layout = _with_row_names(layout, sample, usual)

    columns = None
    regular = set(lengths) == {width} and not quoting and text.separator not in (None, BLANKS)
    if regular and size(text.content) >= LARGE and f'{text.separator} "' not in "".join(head):
        names = zip_longest(layout.names, zip(*sample[:100], strict=True), fillvalue="")
        # The first column stays text, to tell an empty row from a row of NA.
        parsed = [
            floats and j > 0 and name not in as_text and proven_mark(cells) == "."
            for j, (name, cells) in enumerate(names)
        ]
        columns = _by_arrow(text, layout.start, parsed)
        if columns is None and any(parsed):
            columns = _by_arrow(text, layout.start, [False] * width)
    if columns is None:
        with text.open() as file:
            rows = islice(_rows(file, head, text.separator, quoting), layout.start, None)
            columns = _by_rows(rows, width, layout.start, bool(quoting), notes)
    return columns, layout


def _with_row_names(layout: Layout, sample: list[Row], width: int) -> Layout:
    """R writes no name above its row names. Otherwise the cells left over must be empty."""
    if not any(any(map(str.strip, row[len(layout.names) :])) for row in sample):
        return layout
    if width == len(layout.names) + 1 and len({row[0] for row in sample}) == len(sample):
        return replace(layout, names=["", *layout.names])
    raise ValueError(
        f"Row {layout.header} has {amount(len(layout.names), 'name')} but the rows below have "
        f"{width} cells: choose the header row or the separator."
    )


def _by_arrow(text: Text, skip: int, parsed: list[bool]) -> list[pd.Series] | None:
    """None for anything irregular, which `_by_rows` then reads or explains."""
    names = [str(j) for j in range(len(parsed))]
    content = text.content
    source = pa.py_buffer(content) if isinstance(content, bytes) else str(content)
    try:
        with pa.input_stream(source, compression=None) as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=names,
                    skip_rows_after_names=skip,
                    encoding=text.encoding.removesuffix("-sig"),
                    block_size=max(2**20, 2**11 * len(names)),
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=text.separator, newlines_in_values=True, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types={
                        name: pa.float64() if is_float else pa.large_string()
                        for name, is_float in zip(names, parsed, strict=True)
                    },
                    null_values=sorted(MARKS),
                ),
            )
    except pa.ArrowInvalid:
        return None
    limits.check_shape(table.num_rows - limits.SPARE_ROWS, table.num_columns - 1)
    arrays = table.columns
    del table
    columns = []
    while arrays:  # each is let go once it is converted
        columns.append(arrays.pop(0).to_pandas())
    # Arrow lets a stray quotation mark swallow the rows after it.
    swallowed = rf"[\r\n](?:[^\r\n]*{re.escape(text.separator or '')}){{{min(len(names) - 1, 9)}}}"
    if any(b'"' in block for block in blocks(content)) and any(
        column.dtype == "str" and column.str.contains(swallowed).any() for column in columns
    ):
        return None
    return columns


def _by_rows(
    rows: Iterator[Row], width: int, start: int, exact: bool, notes: Notes
) -> list[pd.Series]:
    """With `exact`, the quoting is a guess, which a row of another length disproves."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    done = short = 0
    while batch := list(islice(rows, 200_000 // width + 1)):
        limits.check_shape(done + len(batch) - limits.SPARE_ROWS, width - 1)
        for number, row in enumerate(batch, start + done + 1):
            if len(row) == width:
                continue
            surplus = any(map(str.strip, row[width:]))
            lacking = len(row) < width and any(map(str.strip, row))
            if exact and (surplus or lacking):
                raise csv.Error
            if surplus:
                raise ValueError(
                    f"Row {number:,} has {len(row)} cells where the table has {width}: put "
                    "quotation marks around a cell that holds the separator."
                )
            short += lacking
            row[:] = row[:width] + [""] * (width - len(row))
        for chunk, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(pa.array(cells, pa.large_string()))
        done += len(batch)
    if short:
        notes.say(f"Filled out {amount(short, 'short row')} with empty cells.")
    return [pa.chunked_array(chunk, pa.large_string()).to_pandas() for chunk in chunks]
