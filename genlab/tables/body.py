"""Keep the rows and columns that are data: not empty ones, repeated headers, footers or totals."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.errors import InputError
from genlab.language import _
from genlab.tables.cells import matches
from genlab.tables.columns import cell_kind
from genlab.tables.frames import spell, unique_names
from genlab.tables.header import JUDGED, Layout, Rows, row_text
from genlab.tables.notes import ChangeLog, quote
from genlab.tables.numbers import ParsedNumbers
from genlab.tables.roles import ROW_NAME

TAIL = 30  # footers lie among this many last rows
SEARCHED = 50_000  # larger tables are searched for subtotals only if they end in a total
_TOTAL = r"(grand |sub-?)?(totals?|totale|totaal|summe|gesamt|итого|合计|总计|小计|合計)"
_TOTAL_PHRASE = r".* (sub-?)?total|(sub-?)?total .*"
_SUMMARY = r"sum|suma|all|overall|insgesamt|average|avg|mean|平均"  # also ordinary labels
_FOOTNOTE = re.compile(
    r"(?i)[*#†©]|```|\(?\[?\d+ (rows?|records?)\b|(sources?|notes?|generated|exported|end of)\b"
    r"|.*:( |$)|\x1a"
)


def table_body(columns: list[pd.Series], layout: Layout, notes: ChangeLog) -> pd.DataFrame:
    """Named columns of data, from all that lies below the header."""
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    names = layout.names + [""] * (len(columns) - len(layout.names))

    def without(rows: Ints, change: str, shown: int = 4) -> pd.DataFrame:
        if not len(rows):
            return frame
        notes.things(change, len(rows), map(row_text, _texts(frame.iloc[rows[:shown]])))
        return frame.drop(frame.index[rows])

    frame = without(_rows_where(frame, lambda j, cells: _spelt(cells, "")), _("Skipped empty rows"))
    if any(name and not name.isdecimal() for name in names):  # 0, 1, 2 may also be data
        repeats = _rows_where(frame, lambda j, cells: _spelt(cells, names[j]))
        frame = without(repeats, _("Skipped repeats of the header"), shown=0)
    if frame.empty:
        raise InputError(_("The table has a header but no rows."))
    frame = without(_footer(frame), _("Skipped rows below the table"))
    _refuse_other_tables(frame, names)
    for j in range(layout.width, len(columns)):
        if len(long := frame.index[~_spelt(frame[j], "")]):
            message = _(
                "Row {row:,} has more cells than the table's {width}: choose the header row or the "
                "separator, or put quotation marks around a cell that holds the separator."
            )
            raise InputError(message.format(row=layout.start + long[0] + 1, width=layout.width))
    frame = without(find_totals(frame), _("Skipped rows of totals")).reset_index(drop=True)

    kept = [j for j in frame if names[j] or not _spelt(frame[j], "").all()]
    notes.things(_("Skipped empty columns without a name"), len(names) - len(kept))
    if len(kept) > 1 and not names[corner := kept[0]] and names[kept[1]]:
        offsets = _loose_numbers(frame[corner]) - np.arange(len(frame))
        if (offsets == 0).all() or (offsets == 1).all():
            notes.say(_("Skipped the first column, which has no name and only numbers the rows."))
            kept.remove(corner)
        elif frame[corner].is_unique:
            notes.say(_("Named the first column {name}.", name=quote(ROW_NAME)))
            names[corner] = ROW_NAME
    unique = unique_names((names[j] for j in kept), notes)
    return frame[kept].set_axis(unique, axis=1)


def _texts(frame: pd.DataFrame) -> Rows:
    columns = (cells.tolist() for _name, cells in frame.iloc[:, :JUDGED].items())
    return [[spell(c).strip() if c == c else "" for c in row] for row in zip(*columns, strict=True)]


def _spelt(cells: pd.Series, text: str) -> Mask:
    if cells.dtype == "str":
        return (cells.fillna("").str.strip("\ufeff \t\u00a0") == text).to_numpy()
    return (cells == pd.to_numeric(text, errors="coerce") if text else cells.isna()).to_numpy()


def _rows_where(frame: pd.DataFrame, test: Callable[[int, pd.Series], Mask]) -> Ints:
    """The rows whose every cell passes. Few survive one column, and numbers are the quickest."""
    first, *others = np.argsort((frame.dtypes == "str").to_numpy(), kind="stable")
    rows = np.flatnonzero(test(first, frame[first]))
    for j in others:
        rows = rows[test(j, frame[j].iloc[rows])] if len(rows) else rows
    return rows


def _footer(frame: pd.DataFrame) -> Ints:
    """Last rows that hold only a remark. The index still counts the empty rows between."""
    if sum(map(bool, _texts(frame.iloc[-1:])[0])) > max(2, frame.shape[1] // 2):
        return np.empty(0, np.intp)
    tail = frame.iloc[-2 * TAIL :]
    rows = _texts(tail)
    width, start = max(sum(map(bool, row)) for row in rows), len(rows)
    for i in range(len(rows) - 1, max(len(rows) - TAIL, 0), -1):
        filled = [j for j, cell in enumerate(rows[i]) if cell] or [0]
        j, text = filled[0], rows[i][filled[0]]
        remark = _FOOTNOTE.match(text) and not any(
            _FOOTNOTE.match(r[j]) for r in rows[: i // 2 + 1]
        )
        if len(filled) > (max(2, width // 2) if remark and width > 2 else 1):
            break
        if cell_kind(text) not in (("word", "number") if remark else ("word",)):
            break
        apart = tail.index[i] > tail.index[i - 1] + 1
        if remark or (width > 1 and (apart or cell_kind(rows[0][j]) in ("number", "date"))):
            start = i
    return np.arange(start, len(rows)) + len(frame) - len(rows)


def _refuse_other_tables(frame: pd.DataFrame, names: list[str]) -> None:
    """Names where numbers were: after an empty row, or the header's own in another order."""
    if (frame.dtypes != "str").all():
        return
    gaps = np.flatnonzero(np.diff(frame.index if frame.index[-1] >= len(frame) else [0]) > 1) + 1
    all_text = (frame.dtypes == "str").all()  # names among numbers have kept them as text
    named = _rows_where(frame, lambda j, c: c.isin(names).to_numpy()) if all_text else gaps[:0]
    for start in [*named[named > 0][:TAIL], *gaps[:TAIL]]:
        before, *after = _texts(frame.iloc[start - 1 : start + 3])
        numeric = [j for j, cell in enumerate(before) if cell_kind(cell) == "number"]
        for row in after[:-1]:
            words = len({row[j] for j in numeric} - {""})
            if words > (start not in named) and all(cell_kind(c) == "word" for c in row if c):
                message = _(
                    "A second table, or the header in another order, starts at {row}: keep one "
                    "table in a file or sheet."
                )
                raise InputError(message.format(row=quote(row_text(row))))


def find_totals(frame: pd.DataFrame) -> Ints:
    """Rows that are the sum of the others, and subtotals or means whose label says so."""
    end = len(frame) - 1
    frame = frame.iloc[:, :JUDGED]
    *above, last = _texts(frame.iloc[-10:])
    numeric = [j for j in range(len(last)) if any(cell_kind(r[j]) == "number" for r in above)]
    if end < 2:
        return np.empty(0, np.intp)
    searched = end < SEARCHED or _labelled(frame.iloc[-TAIL:]).any()
    labelled = np.flatnonzero(_labelled(frame) if searched else [])
    labelled = labelled[: len(labelled) * (len(labelled) <= len(frame) / 2)]
    gaps = any(not cell and all(row[j] for row in above) for j, cell in enumerate(last))
    columns = [_loose_numbers(frame.iloc[:, j]) for j in numeric[: 8 if end > SEARCHED else None]]

    found = []
    if len(labelled):
        values = np.column_stack(columns or [np.zeros(len(frame))])
        data = np.delete(values, labelled, axis=0)
        whole, mean = data.sum(axis=0), data.sum(axis=0) / np.maximum((data != 0).sum(axis=0), 1)
        # Labels left out, or a word where numbers or dates belong, give a last row away too.
        opening = next((j for j, cell in enumerate(last) if cell), 0)
        stands_out = gaps or cell_kind(above[0][opening]) != "word"
        for previous, row in pairwise([-1, *labelled]):
            sums = [whole, values[previous + 1 : row].sum(axis=0)]
            sums += [mean, data.mean(axis=0)] * int(row > end - 3)
            agreeing = _agree(values[row], np.array(sums), 5e-3).any(axis=0).sum()
            if agreeing >= max(np.count_nonzero(values[row]) / 2, 1) or (stands_out and row == end):
                found.append(row)
        columns = [np.where(np.isin(np.arange(end + 1), found), 0, each) for each in columns]
    return np.array(sorted({*found, *_sum_of_the_rest(columns, gaps)}), np.intp)


def _sum_of_the_rest(columns: list[Floats], gaps: bool) -> list[int]:
    """Whatever its label, if chance is no explanation. With `gaps`, the last row lacks cells."""
    sums = np.array([column.sum() for column in columns])
    suspects: set[int] = set()
    for column, half in zip(columns[:8], sums / 2, strict=False):
        if half and abs(half) <= 1.01 * max(column.max(), -column.min()):
            suspects.add(int(np.abs(column - half).argmin()))
    for row in sorted(suspects):
        own = np.array([column[row] for column in columns])
        if not _agree(own, sums - own, 5e-3).any():
            continue
        terms = np.array([np.count_nonzero(column) - 1 for column in columns])
        exact = _agree(own, sums - own, 1e-6) & (terms >= 3)
        numbers, lone = np.count_nonzero(own), gaps and row == len(columns[0]) - 1
        # In a column of one sign, few rows dwarf the others so exactly by chance.
        terms *= np.array([c.min() * c.max() >= 0 and not _doubles(c) for c in columns])
        if (
            exact.sum() == numbers >= 2 - lone
            or (_agree(own, sums - own, 5e-3) & (terms >= 5)).sum() >= max(2, numbers / 3)
            or (_agree(own, sums - own, 1e-4) & (terms >= 10)).sum() >= max(1, numbers / 6)
        ):
            return [row]
    return []


def _doubles(column: Floats) -> bool:
    """In 1, 2, 4, 8…, each term is about the sum of those before it."""
    top = np.unique(np.abs(column))[-4:]
    return len(top) == 4 and np.allclose(top[1:], 2 * top[:-1], rtol=0.15, atol=0)


def _agree(own: Floats, expected: Floats, tolerance: float) -> Mask:
    return (own != 0) & np.isclose(own, expected, rtol=tolerance, atol=0)


def _labelled(frame: pd.DataFrame) -> Mask:
    """Rows with the word Total, or that open with a phrase or a word of that kind."""
    found, opening = np.zeros(len(frame), bool), np.ones(len(frame), bool)
    for _name, cells in frame.iloc[:, :4].items():
        if cells.dtype == "str":
            total, phrase, summary = (
                matches(cells.fillna(""), rf"(?i)\s*({words}):?\s*")
                for words in (_TOTAL, _TOTAL_PHRASE, _SUMMARY)
            )
            closing = not summary[:-3].any() and cells[summary].is_unique
            found |= total | (opening & (phrase | (summary & closing)))
        opening &= _spelt(cells, "")
    return found


def _loose_numbers(cells: pd.Series) -> Floats:
    """With zero for any cell that is no number."""
    if cells.dtype == "str":
        codes, distinct = cells.fillna("").str.strip().factorize()
        parsed = ParsedNumbers(pd.Series(distinct), np.bincount(codes))
        values = (parsed.by_mark[parsed.mark or "."] * parsed.factor)[codes]
    else:
        values = cells.to_numpy() if cells.dtype.kind == "f" else np.zeros(len(cells))
    if values.min() > -1e150 and values.max() < 1e150:  # which a gap makes false
        return values
    return np.where(np.abs(values) < 1e150, values, 0)
