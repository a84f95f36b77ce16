"""From text to columns of cells. pandas does all the parsing."""

import codecs
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from genlab.errors import InputError
from genlab.language import _, translate
from genlab.tables import limits, numbers
from genlab.tables.body import table_body
from genlab.tables.columns import cell_kind
from genlab.tables.header import HEAD_ROWS, Header, Layout, find_layout
from genlab.tables.labels import MARKS
from genlab.tables.notes import ChangeLog
from genlab.tables.source import Content, blocks, detect_encoding, encoding_name, open_bytes

BLANKS = " "  # as a separator, any run of spaces and tabs
SEPARATORS = ("\t", ";", "|", ",")  # the rarer in ordinary text, the earlier
UNUSED = "\x1f"  # the separator of a single column, and of aligned cells once they are split
LONGEST_LINE = 2**23
MAPPED = 2**28  # given a path, pandas uses several threads but holds the whole file in memory
TEXT = pd.ArrowDtype(pa.large_string())
_TOKEN = re.compile(r'"(?:[^"]|"")*"(?!\S)|\d{4}-\d\d-\d\d \d\d:[\d:.+-]+|[^ \t\r\n]+')
_COMMA_NUMBER = re.compile(r"\W{0,2}(\d+(\.\d{3})*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)[^,\d]*(e.?\d+)?")
_SENTENCE = re.compile(r"(?:[^\W\d]\S* ){6}|[^\W\d]{2}[.!?]\s*$|[。！？]\s*$")


def read_text(
    content: Content,
    encoding: str | None,
    separator: str | None,
    header: Header,
    decimal: str | None,
    as_text: Callable[[str], bool],
    notes: ChangeLog,
) -> dict[str, Any]:
    """The fields of an untyped Reading."""
    codec = codecs.lookup(encoding or detect_encoding(content)).name
    found: dict[str, Any] = {"encoding": codec, "encoding_name": encoding_name(codec)}
    try:
        if codec not in ("utf-8", "utf-8-sig"):
            content = b"".join(blocks(content)).decode(codec).encode()
        head = _head(content)
        mark = separator or _guess_separator(head)
        standard = _standard_csv(content, head, mark)
        frame, layout, proven = _read_cells(*standard, header, decimal, as_text, notes)
    except UnicodeError:
        message = _("The file is not {encoding} text throughout: choose its encoding.")
        raise InputError(message.format(encoding=encoding_name(codec))) from None
    found["header"] = layout.header
    name, cells = next(frame.items())
    if separator is None and frame.shape[1] == 1 and cells.dtype == "str" and ", " not in name:
        for inner in filter(name.count, (*SEPARATORS, "，")):
            if (cells.str.count(re.escape(inner)) >= name.count(inner)).mean() > 0.9:
                notes.say(_("Each row was held in one cell, so the cells were split."))
                content = "\n".join([name, *cells]).encode()
                return read_text(content, "utf-8", inner, 1, decimal, as_text, notes) | found
    for name, values in frame.select_dtypes(float).items() if proven == "," else ():
        notes.cells(translate(numbers.DECIMAL_COMMA), name, (values % 1 > 0).sum())
    return found | {"frame": frame, "cells": frame, "separator": mark, "decimal": proven}


def _read_cells(
    content: Content,
    mark: str,
    header: Header,
    decimal: str | None,
    as_text: Callable[[str], bool],
    notes: ChangeLog,
) -> tuple[pd.DataFrame, Layout, str | None]:
    """Text, or numbers where their spelling says nothing more, and those numbers' decimal mark."""
    top = _unquoted_lines(_head(content).removesuffix("\n").removesuffix("\r"), mark)
    spaced = any(f"{mark} " in line for line in top)  # skipping spaces is slow
    widths = [line.count(mark) + 1 for line in top]
    limits.check_shape(0, max(widths) - 1)  # one may hold row names, or be empty
    options: dict[str, Any] = {"nrows": len(widths), "skipinitialspace": spaced}
    cells = _parse(content, mark, max(widths), dtype=object, **options).to_numpy().tolist()
    rows = [row if any(row[n:]) else row[:n] for row, n in zip(cells, widths, strict=False)]
    layout = find_layout(rows, header, notes)
    sample = [row for row in rows[layout.start :] if any(row)]
    width = max(map(len, [layout.names, *sample]))

    first = list(zip_longest(*sample[:50], fillvalue=""))
    shown = {j: numbers.plain_mark(set(column) - MARKS) for j, column in enumerate(first)}
    point = decimal or ("," if "," in shown.values() and mark != "," else ".")
    names = dict(enumerate(layout.names))
    lines, padded, spaced_quote = _survey(content, mark if "" in shown.values() else None)
    limits.check_shape(min(lines - limits.SPARE_ROWS, limits.MAX_ROWS), width - 1)
    parsable = (point,) if padded else (point, "")
    numeric = (j for j in shown if shown[j] in parsable and not as_text(names.get(j, "")))
    # The marks of a gap in each column of numbers. In the first column they stay text, which
    # tells a row of NA from an empty row.
    gaps = {j: {"", *(MARKS & set(first[j]) if j else ())} for j in numeric}
    most = limits.MAX_ROWS + limits.SPARE_ROWS
    options = {"skiprows": layout.start, "skipinitialspace": spaced or spaced_quote}
    options["nrows"] = most + 1 if lines > most else None
    if (layout.start, len(rows[0])) == (1, width):  # much quicker than skipping the row
        options |= {"header": 0, "skiprows": 0}
    # Allowing for gaps takes time. As floats, whole numbers beside one could hide a 4.000.
    gapped = {"na_filter": True, "dtype_backend": "numpy_nullable"}
    options |= {"na_filter": False} if all(map(MARKS.isdisjoint, sample)) else gapped
    while True:  # numbers that later cells belie are read again: with gaps, and then as text
        options["dtype"] = dict.fromkeys(set(range(width)) - set(gaps), TEXT)
        frame = _parse(content, mark, width, na_values=gaps, decimal=point, **options)
        limits.check_shape(len(frame) - limits.SPARE_ROWS, 1)
        rows_read = layout.start + len(frame)
        columns = [_trusted(frame.pop(j), shown[j] if j in gaps else None) for j in list(frame)]
        if (trusted := [j for j in gaps if columns[j] is not None]) == list(gaps):
            break
        gaps = {j: gaps[j] for j in trusted} if options["na_filter"] else gaps
        options |= gapped
    if rows_read < lines:
        _check_quotes(content, mark)
    proven = point if any(shown[j] for j in gaps) else None
    return table_body(columns, layout, notes), layout, proven


def _parse(content: Content, mark: str, width: int, **options: Any) -> pd.DataFrame:
    """Short rows are filled out with empty cells, and a long row widens the table."""
    try:
        quiet = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
        with quiet, open_bytes(content) as file:
            mappable = not isinstance(content, bytes) and content.stat().st_size < MAPPED
            frame = pd.read_csv(
                content if mappable else file,
                sep=mark,
                names=range(width),
                skip_blank_lines=False,
                keep_default_na=False,
                compression=None,
                **{"header": None} | options,
            )
    except pd.errors.ParserError as error:
        if not (longer := re.search(r"fields in line \d+, saw (\d+)", str(error))):
            _check_quotes(content, mark)
            raise InputError(_("The file cannot be split into rows and columns.")) from None
        wider = int(longer[1])
    else:
        if isinstance(frame.index, pd.RangeIndex):
            return frame
        wider = width + frame.index.nlevels  # pandas made an index of the cells left over
    limits.check_shape(_survey(content, None)[0] - limits.SPARE_ROWS, wider - 1)
    if options.pop("header", None) == 0:
        options["skiprows"] = 1
    return _parse(content, mark, wider, **options | {"dtype": TEXT, "na_values": None})


def _trusted(column: pd.Series, mark: str | None) -> pd.Series | None:
    """Text, or numbers whose first cells showed `mark`. None where later cells are unlike them."""
    if mark is None:
        return pd.Series(pa.array(column), dtype="str")
    if column.dtype.kind not in ("if" if mark else "i"):
        return None
    values = column.to_numpy(np.float64, na_value=np.nan)
    exact = mark or max(np.fmax.reduce(values), -np.fmin.reduce(values)) < numbers.INEXACT
    return pd.Series(values, copy=False) if exact else None


def _head(content: Content) -> str:
    lines: list[str] = []
    with io.TextIOWrapper(open_bytes(content), "utf-8-sig", newline="") as file:
        size = 0
        while len(lines) < HEAD_ROWS and (size < 2**16 or len(lines) < 8):
            lines.append(file.readline(LONGEST_LINE))
            size += len(lines[-1])
            limits.check_shape(0, len(lines[-1]) // LONGEST_LINE * LONGEST_LINE)
    head = "".join(lines)
    if not head.strip():
        raise InputError(_("The file is empty."))
    if len(re.findall(r"[\x01-\x08\x0e-\x19]|\0(?=[^\0\s,;\"])", head[:4096])) > 4 + size / 1e4:
        raise InputError(_("The file is not text, an Excel workbook or Parquet."))
    return head


def _survey(content: Content, mark: str | None) -> tuple[int, bool, bool]:
    """The number of lines, and whether a cell starts like 007 (given a `mark`) or like ` "a"`."""
    lines, padded, spaced, block = 0, False, False, b""
    for block in blocks(content):
        codes = np.frombuffer(block, np.uint8)
        lines += int(np.count_nonzero(codes == ord("\n")))
        spaced = spaced or (b'"' in block and b' "' in block)
        if mark and not padded:
            edge = codes[:-2]
            starts = edge <= ord(",") if mark == "," else (edge <= ord('"')) | (edge == ord(mark))
            starts &= (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)
            padded = bool(starts.any() or re.match(rb"(\xef\xbb\xbf)?0\d", block))
    return lines + (not block.endswith(b"\n")), padded, spaced


def _unquoted_lines(text: str, marks: str) -> list[str]:
    """The rows of the text, with a letter in place of each quoted cell."""
    edge = rf"[^\s{re.escape(marks)}]"
    return re.split(r"\r\n?|\n", re.sub(rf'(?<!{edge})"(?:[^"]|"")*+"(?!{edge})', "q", text))


def _check_quotes(content: Content, mark: str) -> None:
    """A quotation mark that opens a cell and is never closed would swallow the rows after it."""
    unclosed = re.compile(rf'(^|{re.escape(mark)}) *"[^"]*$')
    text = b"".join(blocks(content)).decode("utf-8-sig")
    for row, line in enumerate(_unquoted_lines(text, mark), 1):
        if unclosed.search(line):
            raise InputError(_("A quotation mark in row {row:,} is never closed.", row=row))


def _standard_csv(content: Content, head: str, separator: str | None) -> tuple[Content, str]:
    """The content as the parser needs it, and its separator there."""
    mark = separator or UNUSED
    rewrites = [
        (r"\r(?!\n)", "\n", "\r" in head and "\n" not in head),
        (r'\\"', '""', re.search(rf'\\"[^"\r\n{re.escape(mark)}]', head)),
        (r"(?m)^[-=]*(\+[-=]+)+\+?\r?$", "", mark == "|"),  # rules, as database clients draw them
        (re.escape(mark), UNUSED, not mark.isascii()),
    ]
    needed = [(old, new) for old, new, holds in rewrites if holds and re.search(old, head)]
    if not needed and mark != BLANKS:
        return content, mark if mark.isascii() else UNUSED
    text = b"".join(blocks(content)).decode("utf-8-sig")
    for old, new in needed:
        text = re.sub(old, new, text)
    if mark == BLANKS:
        text = "\n".join(map(UNUSED.join, _split_aligned(text.splitlines())))
    return text.encode(), mark if mark.isascii() and mark != BLANKS else UNUSED


def _guess_separator(head: str) -> str | None:
    """None for a file of one column."""
    if declared := re.match(r'"?sep=(.)"?[,;\t]*\s*[\r\n]', head):
        return declared[1]
    lines = [line for line in _unquoted_lines(head, ",;|") if line.strip()]
    lines = ([line for line in lines if not line.startswith(("#", "```"))] or lines)[:100]
    if _is_prose(lines):
        raise InputError(_("This does not look like a table: it has sentences, and no columns."))
    if _is_one_column(lines):
        return None
    counts = {mark: [line.count(mark) for line in lines if mark in line] for mark in SEPARATORS}
    enough = max(0.6 * max(map(len, counts.values())), 0.4 * len(lines), min(len(lines), 2))
    common = [mark for mark in SEPARATORS if len(counts[mark]) >= enough]
    spaced = _is_spaced(lines)
    named_by_commas = len(counts[","]) == len(lines) and not re.search(r"\d,\d", lines[0])
    if "," in common and not named_by_commas:
        for other in common[:-1] or [BLANKS] * spaced:
            cells = [c.strip() for x in lines if other in x for c in x.split(other) if "," in c]
            if cells and np.mean([bool(_COMMA_NUMBER.fullmatch(c)) for c in cells]) >= 0.8:
                common = [mark for mark in common if mark != ","]
    if not common:
        return BLANKS if spaced else next((mark for mark in SEPARATORS if mark in lines[0]), None)
    best = max(common, key=lambda m: len(counts[m]) + Counter(counts[m]).most_common(1)[0][1])
    if best == "\t" and spaced and len({len(_TOKEN.findall(line)) for line in lines}) == 1:
        uneven = len({line.rstrip().count("\t") for line in lines}) > 1
        if uneven or all(re.search(r"\d\.? {2,}[-.\d]|\.\d+ -?\d+\.", x) for x in lines[1:]):
            return BLANKS  # the tabs only align
    return best


def _is_prose(lines: list[str]) -> bool:
    def share(pattern: str | re.Pattern[str]) -> float:
        return sum(bool(re.search(pattern, line)) for line in lines) / len(lines)

    cells = share(r"[\t|]|[,;][^\s,;]|\S   +\S|^\W*\d[\d.]* +\W*\d")
    even = any(len({x.count(mark) for x in lines}) == 1 and mark in lines[0] for mark in ",;")
    return share(_SENTENCE) >= 0.3 and cells < 0.3 and not (even and len(lines) > 2)


def _is_one_column(lines: list[str]) -> bool:
    """Values such as 1,5 or `5 Jan, 2024` under a name without any separator."""
    name, *rest = lines
    if re.search(r"[\t;|,]|\S  +\S", name) or cell_kind(name) in ("number", "date"):
        return False
    values = sum(
        cell_kind(x) != "word" and not re.search(r"\t|\d[,.]\d+[,.]\d\d?\b", x) for x in rest
    )
    two_names = BLANKS in name.strip() and any(re.search(r"\d \d", line) for line in rest)
    return values >= 0.9 * len(rest) > 0 and not two_names


def _is_spaced(lines: list[str]) -> bool:
    """Whether blanks separate cells, and not just the words of one cell."""
    if sum(bool(re.search(r"\S(  |\t)\s*\S", line)) for line in lines) > 0.6 * len(lines):
        return True
    rows = [_TOKEN.findall(line) for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    some = all if len(rows[0]) == 1 else any
    numeric = sum(some(cell_kind(cell) == "number" for cell in row[:5]) for row in rows)
    return width > 1 and count >= 0.6 * len(rows) and numeric >= len(rows) / 2


def _split_aligned(lines: list[str]) -> Iterator[list[str]]:
    """At every blank, or at wide gaps if that gives as many lines the same number of cells."""
    splitters = (_TOKEN.findall, lambda line: re.split(r"\s{2,}|\t", line.strip()))
    used = list(islice((x for x in lines if x.strip() and x[0] not in "#`"), HEAD_ROWS)) or lines
    usual = [Counter(len(split(x)) for x in used[::-1]).most_common(1)[0] for split in splitters]
    by_phrase = max((1, 0), key=lambda i: (usual[i][0] > 1, usual[i][1]))
    width = usual[by_phrase][0]
    if lines[0].startswith("# ") and all(cell_kind(cell) != "word" for cell in used[0].split()):
        lines[0] = lines[0][2:] if len(lines[0].split()) == width + 1 else lines[0]  # numpy.savetxt
    for number, line in enumerate(lines, 1):
        row, phrases = (split(line) for split in splitters)
        # A phrase beside an empty cell could pass for two cells, so wide gaps decide if they can.
        if len(phrases) in (width, max(width - 1, 2)) and (by_phrase or len(row) != width):
            row = phrases
        if len(row) != width and not any(re.fullmatch(r"[-+.,\d]+", cell) for cell in row[1:]):
            row = row if len(row) == width - 1 else [line.strip()]  # names, or a remark
        elif 1 < len(row) < width and number > 1 and line[0] not in "#[(":
            message = _(
                "Line {line} has {cells} of {width} cells, and blanks do not show which are "
                "missing: mark each gap with NA."
            )
            raise InputError(message.format(line=number, cells=len(row), width=width))
        yield row
