"""From delimited text to columns of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import Any

import pandas as pd
import pyarrow as pa

from genlab.errors import InputError
from genlab.language import _, ngettext
from genlab.tables import limits
from genlab.tables.aligned import split_aligned
from genlab.tables.header import HEAD_ROWS, Header, Layout, Row, find_layout
from genlab.tables.notes import Notes
from genlab.tables.regular import TEXT, Survey, likely_type, read_regular, survey
from genlab.tables.separators import BLANKS, SEPARATORS, guess_separator
from genlab.tables.source import NO_SEPARATOR, Text, size

LARGE = 2**17  # bytes from which a regular file is worth handing to Arrow
HEAD_SIZE = 2**18
LONGEST_LINE = 2**23
# Standard quotes, quotes escaped by a backslash, and quotes that are only part of the text.
QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})
_RULE = re.compile(r"[-=]*(\+[-=]+)+\+?")  # as database clients draw them


@dataclass(frozen=True)
class Cells:
    """What lies below a file's header. Columns are text, or floats where that loses nothing."""

    columns: list[pd.Series]
    layout: Layout
    separator: str | None
    points: bool = False  # some of the floats had decimal points


def read_text(text: Text, header: Header, parsable: Callable[[str], bool], notes: Notes) -> Cells:
    """Guesses the separator if `text` has none. Only `parsable` columns may come as floats."""
    try:
        head = _head(text)
        text = replace(text, separator=text.separator or guess_separator(head))
        seen = survey(text)
        failures = []
        for quoting in QUOTINGS:
            attempt = Notes()
            try:
                cells = _read(text, head, seen, quoting, header, parsable, attempt)
            except csv.Error as error:
                failures.append(error)
            else:
                notes.said.extend(attempt.said)
                return cells
    except UnicodeError:
        raise InputError(
            _(
                "The file is not {encoding} text throughout: choose its encoding, or save it "
                "as UTF-8.",
                encoding=text.encoding,
            )
        ) from None
    raise InputError(str(failures[0]))


def rows_within_cells(columns: dict[str, pd.Series]) -> Text | None:
    """The table inside a single column, as a spreadsheet saves a file that it did not split."""
    (name, cells), *others = columns.items()
    if others or cells.dtype != "str" or ", " in name:
        return None
    for mark in (*SEPARATORS, "，"):
        if mark in name and (cells.str.count(re.escape(mark)) >= name.count(mark)).mean() > 0.9:
            return Text("\n".join([name, *cells.fillna("")]).encode(), "utf-8", mark)
    return None


def _head(text: Text) -> list[str]:
    lines: list[str] = []
    length = 0
    with text.open() as file:
        while len(lines) < HEAD_ROWS and (length < HEAD_SIZE or len(lines) < 8):
            if not (line := file.readline(LONGEST_LINE)):
                break
            if len(line) == LONGEST_LINE:
                raise InputError(
                    _(
                        "Line {line} is longer than any row within the limit of {limit:,} columns.",
                        line=len(lines) + 1,
                        limit=limits.MAX_COLUMNS,
                    )
                )
            lines.append(line)
            length += len(line)
    whole = "".join(lines)
    if not whole.strip():
        raise InputError(_("The file is empty."))
    if len(re.findall(r"[\x01-\x08\x0e-\x19]|\0(?=[^\0\s,;\"])", whole[:4096])) > 4 + length / 1e4:
        raise InputError(
            _(
                "The file is not {encoding} text, an Excel workbook or Parquet.",
                encoding=text.encoding,
            )
        )
    return lines


def _rows(
    lines: Iterable[str], head: list[str], separator: str | None, quoting: dict[str, Any]
) -> Iterator[Row]:
    if separator == BLANKS:
        yield from split_aligned(lines, head)
        return
    delimiter = separator or NO_SEPARATOR
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True, **quoting)
    line = 0
    try:
        for row in reader:
            line = reader.line_num
            if "quoting" in quoting:
                row = [re.sub(r'^"([^"]*)"\s*$', r"\1", cell) for cell in row]
            ruled = delimiter == "|" and len(row) == 1 and _RULE.fullmatch(row[0])
            yield [] if ruled else row
    except csv.Error as error:
        if "limit" in str(error):
            raise csv.Error(
                _(
                    "A cell at line {line} is longer than {limit:,} characters, "
                    "or its quotation mark is never closed.",
                    line=line + 1,
                    limit=csv.field_size_limit(),
                )
            ) from None
        raise csv.Error(
            _(
                "A quotation mark in the row at line {line} is not closed where its cell ends.",
                line=line + 1,
            )
        ) from None


def _read(
    text: Text,
    head: list[str],
    seen: Survey,
    quoting: dict[str, Any],
    header: Header,
    parsable: Callable[[str], bool],
    notes: Notes,
) -> Cells:
    with text.open() as file:
        first = list(islice(_rows(file, head, text.separator, quoting), len(head)))
    limits.check_shape(0, max(map(len, first)) - 1)  # one may be row names, or empty
    layout = find_layout(first, header, notes)
    sample = [row for row in first[layout.start :] if any(row)]
    lengths = Counter(map(len, sample))
    usual = max(lengths, key=lambda n: (lengths[n], n), default=0)
    width = max(len(layout.names), usual) if layout.names else max(lengths)
    if layout.names and usual > len(layout.names):
        if quoting and len(lengths) > 1:
            raise csv.Error  # as in `_by_rows`, this disproves the quoting
        layout = _with_row_names(layout, sample, usual)

    limits.check_cells((seen.lines - limits.SPARE_ROWS) * width)
    regular = (
        size(text.content) >= LARGE
        and set(lengths) == {width}
        and not quoting
        and text.separator in (*SEPARATORS, None)
    )
    if regular:
        named = zip_longest(layout.names, zip(*sample[:100], strict=True), fillvalue="")
        types = [likely_type(cells) if parsable(name) else TEXT for name, cells in named]
        above = "".join(cell + " " for row in first[: layout.start] for cell in row)
        lines = layout.start + len(re.findall(r"\r\n?|\n", above))
        if found := read_regular(text, lines, types, seen):
            return Cells(found[0], layout, text.separator, points=found[1])
    with text.open() as file:
        rows = islice(_rows(file, head, text.separator, quoting), layout.start, None)
        columns = _by_rows(rows, width, layout.start, bool(quoting), notes)
    return Cells(columns, layout, text.separator)


def _with_row_names(layout: Layout, sample: list[Row], width: int) -> Layout:
    """R writes no name above its row names. Otherwise the cells left over must be empty."""
    longer = sum(any(map(str.strip, row[len(layout.names) :])) for row in sample)
    if not longer:
        return layout
    distinct = len({row[0] for row in sample}) == len(sample)
    if width == len(layout.names) + 1 and distinct and longer > len(sample) / 2:
        return replace(layout, names=["", *layout.names])
    raise InputError(
        ngettext(
            "Row {row} has {count:,} name but the rows below have {width} cells: "
            "choose the header row or the separator.",
            "Row {row} has {count:,} names but the rows below have {width} cells: "
            "choose the header row or the separator.",
            len(layout.names),
            row=layout.header,
            width=width,
        )
    )


def _by_rows(
    rows: Iterator[Row], width: int, start: int, exact: bool, notes: Notes
) -> list[pd.Series]:
    """With `exact`, the quoting is a guess, which a row of another length disproves."""
    chunks: list[list[pa.Array]] = [[] for _column in range(width)]
    done = short = 0
    while batch := list(islice(rows, max(200_000 // width, 300))):
        limits.check_shape(done + len(batch) - limits.SPARE_ROWS, width - 1)
        for number, row in enumerate(batch, start + done + 1):
            if len(row) == width:
                continue
            surplus = any(map(str.strip, row[width:]))
            lacking = len(row) < width and any(map(str.strip, row))
            if exact and (surplus or lacking):
                raise csv.Error
            if surplus:
                raise InputError(
                    _(
                        "Row {row:,} has {cells} cells where the table has {width}: put "
                        "quotation marks around a cell that holds the separator.",
                        row=number,
                        cells=len(row),
                        width=width,
                    )
                )
            short += lacking
            row[:] = row[:width] + [""] * (width - len(row))
        for chunk, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(pa.array(cells, TEXT))
        done += len(batch)
    if short:
        notes.say(
            ngettext(
                "Filled out {count:,} short row with empty cells.",
                "Filled out {count:,} short rows with empty cells.",
                short,
            )
        )
    return [pa.chunked_array(chunk, TEXT).to_pandas() for chunk in chunks]
