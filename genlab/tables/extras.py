"""Rows that people add below and among their data: footers, totals and further tables."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.errors import InputError
from genlab.language import _
from genlab.tables.cells import kind
from genlab.tables.header import JUDGED, Row
from genlab.tables.notes import quoted_row
from genlab.tables.numbers import parse_numbers
from genlab.tables.objects import spell

TAIL = 30  # footers lie among this many last rows
SEARCHED = 50_000  # larger tables are searched for subtotals only if they end in a total
_LABEL = re.compile(
    r"(?i)\s*(?:(?P<total>(grand |sub-?)?(totals?|totale|totaal|summe|gesamt"
    r"|итого|合计|总计|小计|合計))"
    r"|(?P<phrase>.* (sub-?)?total|(sub-?)?total .*)"
    # Also ordinary labels, as in a rating of "average".
    r"|(?P<summary>sum|suma|all|overall|insgesamt|average|avg|mean|平均)):?\s*"
)
_FOOTNOTE = re.compile(
    r"(?i)[*#†©]|```|\(?\[?\d+ (rows?|records?)\b|(sources?|notes?|generated|exported|end of)\b"
    r"|.*:( |$)|\x1a"
)


def texts(frame: pd.DataFrame) -> list[Row]:
    cells = frame.iloc[:, :JUDGED].to_numpy(object)
    return [[spell(cell).strip() for cell in row] for row in np.where(pd.isna(cells), "", cells)]


def footer(frame: pd.DataFrame) -> Ints:
    """Last rows that hold only a remark. The index still counts the empty rows between."""
    tail = frame.iloc[-2 * TAIL :]
    rows = texts(tail)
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


def totals(frame: pd.DataFrame) -> Ints:
    """Rows that look like totals and whose numbers bear it out, since Total may be a name."""
    end = len(frame) - 1
    searched = len(frame) <= SEARCHED or _labelled(frame.iloc[-TAIL:]).any()
    labelled = _labelled(frame) if searched else np.zeros(len(frame), bool)
    if end < 2:
        return np.empty(0, np.intp)
    *above, last = texts(frame.iloc[-TAIL:])
    gaps = any(not cell and all(row[j] for row in above) for j, cell in enumerate(last))
    suspects = np.flatnonzero(labelled)
    if gaps and end > 2:
        suspects = np.union1d(suspects, [end])
    if not 0 < len(suspects) <= len(frame) / 2:
        return suspects[:0]

    # Labels left out, or a word where numbers or dates belong, give a last row away too.
    opening = next((j for j, cell in enumerate(last) if cell), 0)
    stands_out = kind(last[opening]) == "word" and (gaps or kind(above[0][opening]) != "word")
    values = np.column_stack([_loose_numbers(frame[j]) for j in frame.columns[:JUDGED]])
    data = np.delete(values, suspects, axis=0)
    whole = np.nansum(data, axis=0)
    mean = whole / np.maximum((~np.isnan(data)).sum(axis=0), 1)
    found = []
    for previous, row in pairwise([-1, *suspects]):
        own = values[row]
        numbers = np.count_nonzero(np.abs(own) > 0)
        if labelled[row]:
            since = np.nansum(values[previous + 1 : row], axis=0)
            agrees = _agree(own, whole) | _agree(own, since) | (_agree(own, mean) & (row > end - 3))
            if (stands_out and row == end) or agrees.sum() >= max(numbers / 2, 1):
                found.append(row)
        elif (
            _agree(own, whole, 1e-6).sum() >= max(int(numbers), 1) and kind(last[opening]) != "word"
        ):
            found.append(row)
    return np.array(found, np.intp)


def _agree(own: Floats, expected: Floats, tolerance: float = 5e-3) -> Mask:
    return (own != 0) & np.isclose(own, expected, rtol=tolerance, atol=0)


def _labelled(frame: pd.DataFrame) -> Mask:
    """Rows with the word Total, or that open with a phrase or a word of that kind."""
    found, opening = np.zeros(len(frame), bool), np.ones(len(frame), bool)
    for j in frame.columns[:4]:
        column = frame[j]
        spellings = column.dropna().unique().tolist() if column.dtype == "str" else []
        if labels := list(filter(None, map(_LABEL.fullmatch, spellings))):
            total, phrase, summary = (
                column.isin([label.string for label in labels if label[group]]).to_numpy()
                for group in ("total", "phrase", "summary")
            )
            found |= total | (phrase & opening)
            if not summary[:-3].any() and column[summary].is_unique:
                found |= summary & opening
        if opening.any():
            opening &= (column.isna() | (column == "")).to_numpy()
    return found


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


def refuse_second_table(frame: pd.DataFrame) -> None:
    """One starts after an empty row, with names where numbers were."""
    if frame.index[-1] == len(frame) - 1:
        return
    for gap in (np.flatnonzero(np.diff(frame.index) > 1) + 1)[:TAIL]:
        before, *after = texts(frame.iloc[gap - 1 : gap + 3])
        numeric = [j for j, cell in enumerate(before) if kind(cell) == "number"]
        for row in after[:-1]:
            named = {row[j] for j in numeric if kind(row[j]) == "word"}
            if len(named) > 1 and all(kind(cell) == "word" for cell in row if cell):
                raise InputError(
                    _(
                        "A second table starts at {row}: keep one table in a file or sheet.",
                        row=quoted_row(row),
                    )
                )
