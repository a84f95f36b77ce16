"""Keep the rows and columns that are data: not empty ones, repeated headers, footers or totals."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.tables.cells import kind
from genlab.tables.header import JUDGED, Row, unique_names
from genlab.tables.notes import Notes, amount, listing, quote
from genlab.tables.numbers import parse_numbers
from genlab.tables.objects import spell
from genlab.tables.plain import plain_numbers
from genlab.tables.roles import ROW_NAME

TAIL = 30  # footers lie among this many last rows
SEARCHED = 50_000  # larger tables are searched for subtotals only if they end in a total
_TOTAL = (
    r"(?i)\s*((.* )?(sub-?)?totals?( .*)?|sum|summe|gesamt|insgesamt|totale|totaal|suma|итого"
    r"|合计|总计|小计|合計|all|overall|average|avg|mean|平均):?\s*"
)
_FOOTNOTE = re.compile(
    r"(?i)[*#†©]|```|\(?\[?\d+ (rows?|records?)\b|(sources?|notes?|generated|exported|end of)\b"
    r"|.*:( |$)|\x1a"
)


def table_body(columns: list[pd.Series], names: Row, notes: Notes) -> dict[str, pd.Series]:
    """Named columns of data, from all that lies below the header."""
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    names = names + [""] * (len(columns) - len(names))
    empty = _rows_where(frame, lambda _, column: _blank(column))
    if (spaces := int(empty.sum())) and spaces < len(frame):
        notes.say(f"Skipped {amount(spaces, 'empty row')}.")
        frame = frame[~empty]
    if any(names):
        repeats = _rows_where(frame, lambda j, column: _spelt(column, names[j]))
        if repeats.any():
            notes.say(f"Skipped {amount(int(repeats.sum()), 'repeat')} of the header.")
            frame = frame[~repeats]
    if frame.empty or empty.all():
        raise ValueError("The table has a header but no rows.")
    frame = _without(frame, _footer(frame), "below the table", notes)
    frame = _without(frame, _totals(frame), "of totals", notes).reset_index(drop=True)

    kept = [j for j in frame if names[j] or not _blank(frame[j]).all()]
    if len(kept) < len(names):
        notes.say(f"Skipped {amount(len(names) - len(kept), 'empty column')} without a name.")
    corner = kept[0]
    if len(kept) > 1 and not names[corner] and names[kept[1]]:
        if _numbers_rows(frame[corner]):
            notes.say("Skipped the first column, which has no name and only numbers the rows.")
            kept.remove(corner)
        elif frame[corner].is_unique:
            notes.say(f"Named the first column {quote(ROW_NAME)}.")
            names[corner] = ROW_NAME
    unique = unique_names((names[j] for j in kept), notes)
    return {name: frame[j] for name, j in zip(unique, kept, strict=True)}


def _blank(column: pd.Series) -> Mask:
    return column.isna().to_numpy() | _spelt(column, "")


def _spelt(column: pd.Series, text: str) -> Mask:
    if column.dtype != "str":
        return column.isna().to_numpy() & (not text)
    return (column.fillna("").str.strip() == text).to_numpy()


def _rows_where(frame: pd.DataFrame, test: Callable[[int, pd.Series], Mask]) -> Mask:
    """The rows whose every cell passes. Few survive the first column, so this is quick."""
    rows = np.flatnonzero(test(0, frame[0]))
    for j in range(1, frame.shape[1]):
        if not len(rows):
            break
        rows = rows[test(j, frame[j].iloc[rows])]
    passed = np.zeros(len(frame), bool)
    passed[rows] = True
    return passed


def _texts(frame: pd.DataFrame) -> list[Row]:
    cells = frame.iloc[:, :JUDGED].to_numpy(object)
    return [["" if pd.isna(cell) else spell(cell).strip() for cell in row] for row in cells]


def _without(frame: pd.DataFrame, rows: Ints, what: str, notes: Notes) -> pd.DataFrame:
    if not len(rows):
        return frame
    texts = (quote(" ".join(filter(None, row))) for row in _texts(frame.iloc[rows]))
    notes.say(f"Skipped {amount(len(rows), 'row')} {what}: {listing(texts, most=3)}.")
    return frame.drop(frame.index[rows])


def _footer(frame: pd.DataFrame) -> Ints:
    """Last rows that hold only a remark. The index still counts the empty rows between."""
    tail = frame.iloc[-2 * TAIL :]
    rows = _texts(tail)
    width = max(sum(map(bool, row)) for row in rows)
    start = len(rows)
    for i in range(len(rows) - 1, max(len(rows) - TAIL, 0), -1):
        filled = [j for j, cell in enumerate(rows[i]) if cell]
        if not filled:
            break
        j, text = filled[0], rows[i][filled[0]]
        remark = _FOOTNOTE.match(text) and not any(
            _FOOTNOTE.match(r[j]) for r in rows[: i // 2 + 1]
        )
        if len(filled) > (max(2, width // 2) if remark and width > 2 else 1):
            break
        if kind(text) != "word" and not (remark and kind(text) == "number"):
            break
        apart = tail.index[i] > tail.index[i - 1] + 1
        among_values = kind(rows[0][j]) in ("number", "date")
        if remark or (width > 1 and (apart or among_values)):
            start = i
    return np.arange(start, len(rows)) + len(frame) - len(rows)


def _totals(frame: pd.DataFrame) -> Ints:
    """Rows that look like totals and whose numbers bear it out, since Total may be a name."""
    suspects = _labelled_totals(frame.iloc[-TAIL:]) + max(len(frame) - TAIL, 0)
    if len(suspects) or len(frame) <= SEARCHED:
        suspects = _labelled_totals(frame)
    labelled = set(suspects)
    *above, last = _texts(frame.iloc[-TAIL:])
    gaps = [j for j, cell in enumerate(last) if not cell and all(row[j] for row in above)]
    if gaps and len(frame) > 3:
        suspects = np.union1d(suspects, [len(frame) - 1])
    if not 0 < len(suspects) <= len(frame) / 2 or len(frame) < 3:
        return suspects[:0]

    values = np.column_stack([_loose_numbers(frame[j]) for j in frame.columns[:JUDGED]])
    data = np.delete(values, suspects, axis=0)
    whole = np.nansum(data, axis=0)
    mean = whole / np.maximum((~np.isnan(data)).sum(axis=0), 1)
    totals = []
    for previous, row in zip([-1, *suspects], suspects, strict=False):
        own = values[row]
        if row in labelled:
            since = np.nansum(values[previous + 1 : row], axis=0)
            agrees = _agree(own, whole, 5e-3) | _agree(own, since, 5e-3)
            if row >= len(frame) - 3:
                agrees |= _agree(own, mean, 5e-3)
            # A word where numbers or dates belong, or other labels left out, also gives it away.
            stands_out = row == len(frame) - 1 and bool(
                gaps or (kind(above[-1][0]) in ("number", "date") and kind(last[0]) == "word")
            )
            found = stands_out or agrees.sum() >= max((np.abs(own) > 0).sum() / 2, 1)
        else:
            found = _agree(own, whole, 1e-6).sum() >= max((np.abs(own) > 0).sum(), 1)
        if found:
            totals.append(row)
    return np.array(totals, np.intp)


def _agree(own: Floats, expected: Floats, tolerance: float) -> Mask:
    return (own != 0) & np.isclose(own, expected, rtol=tolerance, atol=0)


def _labelled_totals(frame: pd.DataFrame) -> Ints:
    found = np.zeros(len(frame), bool)
    for _, column in frame.iloc[:, :4].items():
        if column.dtype == "str":
            found |= column.str.fullmatch(_TOTAL).to_numpy()
    return np.flatnonzero(found)


def _loose_numbers(column: pd.Series) -> Floats:
    if column.dtype.kind == "M":
        return np.full(len(column), np.nan)
    if column.dtype.kind == "f":
        values = column.to_numpy()
    else:
        codes, cells = column.fillna("").str.strip().factorize()
        parsed = parse_numbers(pd.Series(cells), np.bincount(codes))
        values = parsed.by_mark[parsed.mark or "."][codes]
    return np.where(np.abs(values) < 1e300, values, np.nan)


def _numbers_rows(column: pd.Series) -> bool:
    plain = plain_numbers(column.str.strip()) if column.dtype == "str" else None
    values = plain.values if plain else column.to_numpy()
    return any(np.array_equal(values, first + np.arange(len(column))) for first in (0, 1))
