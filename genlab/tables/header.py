"""Find the row of names among a file's first rows, and make the names usable."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from typing import Literal

import numpy as np
import pandas as pd

from genlab.errors import InputError
from genlab.language import _, ngettext
from genlab.tables.cells import Kind, kind
from genlab.tables.labels import visible
from genlab.tables.notes import Notes, listing, quote, quoted_row

Row = list[str]
Header = int | Literal["auto"] | None

BOM = "\ufeff"  # files joined end to end have one before each header
HEAD_ROWS = 1_000  # the header lies among these
JUDGED = 60  # rows and columns enough to tell names from values


@dataclass(frozen=True)
class Layout:
    header: int | None  # counted from 1
    names: Row  # as written; empty without a header
    start: int  # how many rows come before the data


def find_layout(head: Sequence[Row], header: Header, notes: Notes) -> Layout:
    rows = [[cell.removeprefix(BOM).strip() for cell in row] for row in head]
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
    if layout.header is None:
        notes.say(_("No row holds names, so the columns are numbered."))
    elif layout.names != rows[above]:
        notes.say(
            _(
                "Joined rows {first} and {second} into the names.",
                first=layout.header,
                second=layout.start,
            )
        )
    elif layout.start > layout.header:
        skipped = rows[layout.header : layout.start]
        notes.say(
            ngettext(
                "Skipped {count:,} row below the names, as units: {rows}.",
                "Skipped {count:,} rows below the names, as descriptions: {rows}.",
                len(skipped),
                rows=listing(map(quoted_row, skipped)),
            )
        )
    elif layout.names != list(head[above]):
        spaced = sum(a != b for a, b in zip(layout.names, head[above], strict=True))
        notes.say(
            ngettext(
                "Stripped outer spaces from {count:,} name.",
                "Stripped outer spaces from {count:,} names.",
                spaced,
            )
        )
    if above:
        texts = listing((quoted_row(row) for row in rows[:above] if any(row)), most=3)
        notes.say(
            ngettext(
                "Skipped {count:,} row above the table: {rows}.",
                "Skipped {count:,} rows above the table: {rows}.",
                above,
                rows=texts or _("empty"),
            )
        )
    return layout


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _first_table_row(rows: list[Row]) -> int:
    """Titles, comments and export details come before it."""
    used = [i for i, row in enumerate(rows) if any(row)]
    plain = [i for i in used if not rows[i][0].startswith("#")] or used
    width = np.quantile([_filled(rows[i]) for i in plain], 0.8, method="higher")
    left = min(next(j for j, cell in enumerate(rows[i]) if cell) for i in plain[-JUDGED:])

    def belongs(i: int, following: Row) -> bool:
        row = rows[i]
        first = next(filter(None, row))
        if re.match(r"sep=|```", first) or (first.endswith(":") and _filled(row) <= 2):
            return False
        if first.startswith("#") and (following[0].startswith("#") or _filled(row) < width):
            return False
        cornered = not any(row[: left + 1]) and any(row[left + 1 : left + 2])  # above row names
        return _filled(row) + cornered > width / 2

    top = next((i for i, j in pairwise(used) if belongs(i, rows[j])), None)
    if top is None:
        return used[-1] if width > 1 and _filled(rows[used[0]]) < width else used[0]
    # A block of details as wide as the table ends at an empty row, with the names below it.
    for before, i in pairwise(used[:JUDGED]):
        below = [rows[j] for j in used if j > i][:JUDGED]
        if before >= top and i > before + 1 and len(below) > before - top and rows[i] != rows[top]:
            if any(kind(row[left]) != "word" for row in rows[top:i] if any(row[left : left + 1])):
                break
            kinds = _column_kinds(below)
            if kinds and _filled(rows[i]) >= width and _word_share(rows[i], kinds) == 1:
                return i
    return top


def _guess(rows: list[Row], top: int) -> Layout:
    first = rows[top]
    for i, row in enumerate(rows[top + 1 : top + 3], top + 1):
        if row and row[0].startswith('{"ImportId"'):  # Qualtrics ends its header so
            return Layout(top + 1, first, i + 1)
    below = [row for row in rows[top + 1 :] if any(row) and row != first][:JUDGED]
    kinds = _column_kinds(below[1:] if len(below) > 2 else below)
    if not _holds_names(first, below, kinds):
        while top and any(rows[top - 1]) and _fits(rows[top - 1], kinds):
            top -= 1  # a first row with many gaps is no title
        over = [cell for cell in rows[top - 1] if cell] if top else []
        if len(over) > 1 and all(kind(c) == "word" and not re.search("^#|:$", c) for c in over):
            return Layout(top, rows[top - 1], top)  # names for only some of the columns
        return Layout(None, [], top)
    second = rows[top + 1] if top + 1 < len(rows) else []
    if len(below) > 1 and _continues_header(second, below[1:], kinds):
        complete = _names_all(first, below)
        if _names_all(second, below) and (not complete or _word_share(first, kinds) < 1):
            return Layout(top + 2, second, top + 2)
        if complete:
            return Layout(top + 1, first, top + 2)
        return Layout(top + 1, _joined(first, second), top + 2)
    if top and not _names_all(first, below):
        groups = rows[top - 1]
        spans = _filled(groups) > 1 and not groups[0].startswith("#")
        if spans and len(set(joined := _joined(groups, first))) > len(set(first)):
            return Layout(top, joined, top + 1)
    return Layout(top + 1, first, top + 1)


def _columns(rows: Sequence[Row]) -> list[tuple[str, ...]]:
    return list(zip_longest(*(row[:JUDGED] for row in rows), fillvalue=""))


def _column_kinds(rows: Sequence[Row]) -> dict[int, Kind]:
    """The columns that hold numbers or dates."""
    kinds: dict[int, Kind] = {}
    for j, column in enumerate(_columns(rows)):
        seen = Counter(found for found in map(kind, column) if found != "missing")
        for found, count in seen.most_common(1):
            if found != "word" and count > 0.7 * seen.total():
                kinds[j] = found
    return kinds


def _word_share(row: Row, kinds: dict[int, Kind]) -> float:
    """Of the row's cells above numbers or dates, the share that are something else."""
    found = [(kind(row[j]), held) for j, held in kinds.items() if j < len(row)]
    differs = [own != held for own, held in found if own != "missing"]
    return sum(differs) / len(differs) if differs else np.nan


def _fits(row: Row, kinds: dict[int, Kind]) -> bool:
    return _word_share(row, kinds) == 0 and not row[0].endswith(":")


def _holds_names(row: Row, below: list[Row], kinds: dict[int, Kind]) -> bool:
    if not below:
        return any(kind(cell) == "word" for cell in row)
    columns = _columns(below)
    share = _word_share(row, kinds)
    if np.isnan(share):  # only labels to go by, and names do not recur among them
        recurs = [cell in column for cell, column in zip(row, columns, strict=False) if cell]
        return sum(recurs) < len(recurs) / 2
    if share >= 0.5:
        return True
    # Names may be numbers (years, wavelengths) or look like them (1st, 24h).
    numbered = [j for j in kinds if j < len(row) and kind(row[j]) == "number"]
    lettered = [j for j in numbered if re.search(r"[^\W\deE]", row[j])]
    unlike = [j for j in lettered if not any(re.search(r"[^\W\deE]", c) for c in columns[j])]
    if unlike and len(unlike) + share * len(kinds) >= len(kinds) / 2:
        return True
    return _is_series([row[j] for j in numbered], [columns[j] for j in numbered], share > 0)


def _is_series(cells: Row, columns: list[tuple[str, ...]], beside_word: bool) -> bool:
    """Whether the numbers run in order as names do, unlike the rows below."""
    table = pd.DataFrame([(cell, *column) for cell, column in zip(cells, columns, strict=True)])
    values = table.apply(pd.to_numeric, errors="coerce").to_numpy(np.float64).T
    if not values.size:
        return False
    with np.errstate(invalid="ignore", over="ignore"):
        steps = np.diff(values)
        ordered = (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
        even = ordered & np.isclose(steps, steps[:, :1]).all(axis=1)
    years = ((values >= 1900) & (values <= 2100) & (np.floor(values) == values)).all(axis=1)
    if years[0] and ordered[0] and years[1:].mean() < 0.2:
        return len(cells) > 1 or not (np.abs(values[1:] - values[0]) < 500).any()
    if beside_word and ordered[0] and ordered[1:].mean() < 0.5:
        return True
    fractions = (np.floor(values[1:]) < values[1:]).any()
    from_zero = cells == [str(j) for j in range(len(cells))]
    enough = 3 if from_zero and fractions else 4 if fractions else 6
    return bool(len(cells) >= enough and even[0] and not even[1:].any())


def _continues_header(row: Row, below: list[Row], kinds: dict[int, Kind]) -> bool:
    """Whether the row under the names holds units or more names."""
    if _filled(row) > 1 and all(re.fullmatch(r"[-=:+ ]*", cell) for cell in row):
        return row not in below
    if len(row) < 2 or _word_share(row, kinds) != 1:
        return False
    columns = _columns(below)
    words = [(row[j], columns[j]) for j in kinds if j < len(row) and kind(row[j]) != "missing"]
    if any(cell in column for cell, column in words):
        return False
    labels = [(row[j], column) for j, column in enumerate(columns[: len(row)]) if j not in kinds]
    if all(kind(cell) == "missing" or cell[0] in "([" for cell, _column in labels):
        return True
    return len({cell for cell, _column in words}) > 1 and not any(
        c and c in col for c, col in labels
    )


def _names_all(row: Row, below: list[Row]) -> bool:
    """Whether each column with data has a name of its own, but for one of row names."""
    held = [j for j, column in enumerate(zip_longest(*below, fillvalue="")) if any(column)]
    names = [row[j] if j < len(row) else "" for j in held]
    return all(names[1:]) and len(set(names)) == len(names)


def _joined(groups: Row, names: Row) -> Row:
    """A merged cell leaves its text in the first of the columns that it spans."""
    joined, current = [], ""
    for group, name in zip_longest(groups, names, fillvalue=""):
        current = group or (current if name else "")
        joined.append(current if name in (current, "-") else f"{current} {name}".strip())
    return joined


def unique_names(written: Iterable[str], notes: Notes) -> list[str]:
    given = pd.Series(list(written), dtype="str")
    cleaned = visible(given).tolist()
    if changed := int((given != cleaned).sum()):
        notes.say(
            ngettext(
                "Stripped outer spaces or invisible characters from {count:,} name.",
                "Stripped outer spaces or invisible characters from {count:,} names.",
                changed,
            )
        )
    taken, copies = set(cleaned), Counter[str]()
    names, renamed = [], []
    for place, own in enumerate(cleaned, 1):
        name = base = own or f"column {place}"
        copies[base] += 1
        if not own or copies[base] > 1:
            copy = max(copies[base], 2)
            while name in taken:
                name, copy = f"{base} ({copy})", copy + 1
            taken.add(name)
            renamed.append(name)
        names.append(name)
    if renamed and any(cleaned):
        notes.say(
            ngettext(
                "Named {count:,} column with an empty or repeated name: {names}.",
                "Named {count:,} columns with an empty or repeated name: {names}.",
                len(renamed),
                names=listing(map(quote, renamed)),
            )
        )
    return names
