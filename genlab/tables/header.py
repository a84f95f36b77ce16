"""Find the row of names among a file's first rows, and make the names usable."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest
from statistics import mode
from typing import Literal

import numpy as np
import pandas as pd

from genlab.errors import InputError
from genlab.language import _
from genlab.tables.columns import cell_kind
from genlab.tables.notes import ChangeLog

Header = int | Literal["auto"] | None
Rows = list[list[str]]

HEAD_ROWS = 1_000  # the header lies among these
JUDGED = 60  # rows and columns enough to tell names from values
# What programs write under the names: the columns' types and uses, or a rule.
_TYPE_OR_RULE = re.compile(
    r"(?i)continuous|discrete|string|nominal|numeric|categorical|<?(int|float|dbl|chr|fct)\d*>?"
    r"|class|meta|ignore|[-=:+ ]*"
)


@dataclass(frozen=True)
class Layout:
    """Where the table lies in its file."""

    header: int | None  # the row of names, counted from 1
    names: list[str]  # as written; empty without a header
    start: int  # how many rows come before the data
    width: int = 0  # cells further right are too many


def find_layout(head: Rows, header: Header, notes: ChangeLog) -> Layout:
    rows = [list(map(str.strip, row)) for row in head]
    for row in filter(None, rows):
        row[0] = row[0].removeprefix("\ufeff")  # files joined end to end have one at each header
    if not any(map(any, rows)):
        raise InputError(_("The file holds no table: its first rows are all empty."))
    top = _first_table_row(rows)
    layout = _guess(rows, top)
    if header is None and layout.header is not None:
        layout = Layout(None, [], top)
    elif isinstance(header, int) and header != layout.header:
        if header > len(rows) or not any(rows[header - 1]):
            raise InputError(_("Row {row} is empty or too far down to be the header.", row=header))
        layout = Layout(header, rows[header - 1], header)

    above = layout.start if layout.header is None else layout.header - 1
    notes.things(_("Skipped rows above the table"), above, map(row_text, rows[:above]))
    if layout.header is None:
        notes.say(_("No row holds names, so the columns are numbered."))
    elif layout.names != rows[above]:
        notes.say(_("Joined rows {a} and {b} into the names.", a=above + 1, b=above + 2))
    else:
        under = [row_text(row) for row in rows[layout.header : layout.start]]
        notes.things(_("Skipped rows of units or descriptions under the names"), len(under), under)
        spaced = sum(a != b for a, b in zip(layout.names, head[above], strict=True))
        notes.things(_("Stripped outer spaces or invisible characters from names"), spaced)

    below = [row for row in rows[layout.start :] if any(row)]
    names, usual = layout.names, mode(map(len, below or [[]]))
    distinct = len({row[0] for row in below}) == len(below)
    longer = sum(any(row[len(names) :]) for row in below) > len(below) / 2
    if names and usual == len(names) + 1 and distinct and longer:
        names = ["", *names]  # R writes no name above its row names
    return replace(layout, names=names, width=len(names) or max(map(len, below)))


def row_text(row: list[str]) -> str:
    return " ".join(filter(None, row))


def _filled(row: list[str]) -> int:
    return len(row) - row.count("")


def _first_table_row(rows: Rows) -> int:
    """Titles, comments and export details come before it."""
    used = [i for i, row in enumerate(rows) if any(row)]
    plain = [i for i in used if not rows[i][0].startswith("#")] or used
    width = np.quantile([_filled(rows[i]) for i in plain], 0.8, method="higher")
    left = min(next(j for j, cell in enumerate(rows[i]) if cell) for i in plain[-JUDGED:])

    def belongs(row: list[str], following: list[str]) -> bool:
        first = next(filter(None, row))
        if re.match(r"sep=|```", first) or (first.endswith(":") and _filled(row) <= 2):
            return False
        if first.startswith("#") and (following[0].startswith("#") or _filled(row) < width):
            return False
        cornered = not any(row[: left + 1]) and any(row[left + 1 : left + 2])  # above row names
        return _filled(row) + cornered > width / 2

    top = next((i for i, j in pairwise(used) if belongs(rows[i], rows[j])), None)
    if top is None:
        return used[-1] if width > 1 and _filled(rows[used[0]]) < width else used[0]
    # A block of details as wide as the table ends at an empty row, with the names below it.
    for before, i in pairwise(used[:JUDGED]):
        below = [rows[j] for j in used if j > i][:JUDGED]
        if before >= top and i > before + 1 and len(below) > before - top and rows[i] != rows[top]:
            labels = (cell for row in rows[top:i] for cell in row[left : left + 1] if cell)
            if any(cell_kind(cell) != "word" for cell in labels):
                break
            if _filled(rows[i]) >= width and _word_share(rows[i], _column_kinds(below)) == 1:
                return i
    return top


def _guess(rows: Rows, top: int) -> Layout:
    first = rows[top]
    below = [row for row in rows[top + 1 :] if any(row) and row != first][:JUDGED]
    kinds = _column_kinds(below[min(len(below) // 3, 3) :])
    if not _holds_names(first, below, kinds):
        while top and _word_share(rows[top - 1], kinds) == 0 and rows[top - 1][0][-1:] != ":":
            top -= 1  # a first row with many gaps is no title
        over = [cell for cell in rows[top - 1] if cell] if top else []
        words = all(cell_kind(cell) == "word" and not re.search("^#|:$", cell) for cell in over)
        if len(over) > 1 and words:
            return Layout(top, rows[top - 1], top)  # names for only some of the columns
        return Layout(None, [], top)
    extra = 0
    while extra < min(3, len(below) - 1) and rows[top + 1 + extra] == below[extra]:
        if not _describes(below[extra], below[extra + 1 :], kinds, continued=extra > 0):
            break
        extra += 1
    complete, start = _names_all(first, below), top + 1 + extra
    if extra and _names_all(below[0], below) and (not complete or _word_share(first, kinds) < 1):
        return Layout(top + 2, below[0], start)
    if extra and not complete:
        return Layout(top + 1, _joined(first, below[0]), start)
    if top and not complete and _filled(groups := rows[top - 1]) > 1 and groups[0][:1] != "#":
        joined = _joined(groups, first)
        if len({*joined}) > len({*first}):
            return Layout(top, joined, start)
    return Layout(top + 1, first, start)


def _columns(rows: Rows) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row[:JUDGED] for row in rows), fillvalue=""))


def _column_kinds(rows: Rows) -> dict[int, str]:
    """The columns that hold numbers or dates."""
    kinds = {}
    for j, cells in enumerate(_columns(rows)):
        seen = Counter(kind for kind in map(cell_kind, cells) if kind != "missing")
        for kind in ("number", "date"):
            if seen[kind] > 0.7 * seen.total():
                kinds[j] = kind
    return kinds


def _word_share(row: list[str], kinds: dict[int, str]) -> float:
    """Of the row's cells above numbers or dates, the share that are something else."""
    found = [(cell_kind(row[j]), held) for j, held in kinds.items() if j < len(row)]
    differs = [own != held for own, held in found if own != "missing"]
    return sum(differs) / len(differs) if differs else np.nan


def _holds_names(row: list[str], below: Rows, kinds: dict[int, str]) -> bool:
    if not below:
        return "word" in map(cell_kind, row)
    columns, share = _columns(below), _word_share(row, kinds)
    if np.isnan(share):  # only labels to go by, and names do not recur among them
        recurs = [cell in column for cell, column in zip(row, columns, strict=False) if cell]
        return sum(recurs) < len(recurs) / 2
    # Names may look like numbers (1st, 24h) or be numbers (years, wavelengths).
    numbered = [j for j in kinds if j < len(row) and cell_kind(row[j]) == "number"]
    letter = re.compile(r"[^\W\deE]").search
    unlike = sum(bool(letter(row[j])) and not any(map(letter, columns[j])) for j in numbered)
    if share + unlike / len(kinds) >= 0.5 or not numbered:
        return share + unlike / len(kinds) >= 0.5
    table = np.array([[row[j], *columns[j]] for j in numbered], object).T
    values = pd.to_numeric(table.ravel(), errors="coerce").astype(float).reshape(table.shape)
    with np.errstate(invalid="ignore", over="ignore"):
        steps, whole = np.diff(values), np.floor(values) == values
        ordered = (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
        even = ordered & np.isclose(steps, steps[:, :1]).all(axis=1)
    years = ((values >= 1900) & (values <= 2100) & whole).all(axis=1)
    if years[0] and ordered[0] and years[1:].mean() < 0.2:
        return len(numbered) > 1 or not (np.abs(values[1:] - values[0]) < 500).any()
    if share > 0 and ordered[0] and ordered[1:].mean() < 0.5:
        return True
    enough = 6 if whole[1:].all() else 3 if list(table[0, :2]) == ["0", "1"] else 4
    return bool(len(numbered) >= enough and even[0] and not even[1:].any())


def _describes(row: list[str], below: Rows, kinds: dict[int, str], continued: bool) -> bool:
    """Whether a row under the names holds units, types or more names."""
    if _filled(row) + continued > 1 and all(map(_TYPE_OR_RULE.fullmatch, row)):
        return row not in below
    columns = _columns(below)
    cells = {j: cell for j, cell in enumerate(row[: len(columns)]) if cell_kind(cell) != "missing"}
    words = [cell for j, cell in cells.items() if j in kinds]
    if len(row) < 2 or not words or any(cell in columns[j] for j, cell in cells.items()):
        return False
    units = all(j in kinds or cell[0] in "([{" for j, cell in cells.items())
    return _word_share(row, kinds) == 1 and (units or len(words) > 1 or set(row) <= set("cdst"))


def _names_all(row: list[str], below: Rows) -> bool:
    """Whether each column with data has a name of its own, but for one of row names."""
    held = [j for j, column in enumerate(zip_longest(*below, fillvalue="")) if any(column)]
    names = [row[j] if j < len(row) else "" for j in held]
    return all(names[1 : len(row)]) and len(set(names)) == len(names)


def _joined(groups: list[str], names: list[str]) -> list[str]:
    """A merged cell leaves its text in the first of the columns that it spans."""
    joined, current = [], ""
    for group, name in zip_longest(groups, names, fillvalue=""):
        current = group or (current if name else "")
        joined.append(current if name in (current, "-") else f"{current} {name}".strip())
    return joined
