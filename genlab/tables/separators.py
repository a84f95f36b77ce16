"""Tell from a file's first lines what separates its cells."""

import re
from collections import Counter
from collections.abc import Sequence

from genlab.tables.aligned import tokens
from genlab.tables.cells import kind

BLANKS = " "  # as a separator, any run of spaces and tabs
SEPARATORS = ("\t", ";", "|", ",")  # the rarer in ordinary text, the earlier
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*"(?![^\s,;|])')
_COMMA_NUMBER = re.compile(r"\W{0,2}(\d+(\.\d{3})*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)[^,\d]*(e.?\d+)?")


def guess_separator(head: Sequence[str]) -> str | None:
    """None for a file of one column."""
    if declared := re.fullmatch(r'"?sep=(.)"?[,;\t]*\s*', head[0]):
        return declared[1]
    lines = [line for line in re.split(r"[\r\n]+", _QUOTED.sub("q", "".join(head))) if line.strip()]
    lines = ([line for line in lines if not line.startswith(("#", "```"))] or lines)[:100]
    if not lines:
        return None
    found = {mark: [line.count(mark) for line in lines if mark in line] for mark in SEPARATORS}
    most = max(map(len, found.values()))
    common = [m for m in SEPARATORS if len(found[m]) >= max(0.6 * most, 0.4 * len(lines), 1)]
    if most == 1 and len(lines) > 1:
        common = [mark for mark in common if mark in lines[0]]
    if _one_column_of_values(lines):
        return None
    spaced = _spaced(lines)
    named_by_commas = len(found[","]) == len(lines) and not re.search(r"\d,\d", lines[0])
    if "," in common and not named_by_commas:
        others = [mark for mark in common if mark != ","] or [BLANKS] * spaced
        if any(_commas_are_in_numbers(lines, mark) for mark in others):
            common.remove(",")
    if not common:
        short_rows = [mark for mark in SEPARATORS if mark in lines[0] and len(found[mark]) > 1]
        return BLANKS if spaced else next(iter(short_rows), None)
    best = max(common, key=lambda m: len(found[m]) + Counter(found[m]).most_common(1)[0][1])
    return BLANKS if best == "\t" and spaced and _tabs_only_align(lines) else best


def _one_column_of_values(lines: list[str]) -> bool:
    """Such as 1,5 or "5 Jan, 2024" under a name without any separator."""
    if re.search(r"[\t;|,]", lines[0]) or kind(lines[0]) != "word":
        return False
    values = [
        kind(line) != "word" and not re.search(r"\t|\d[,.]\d+[,.]\d\d?\b", line)
        for line in lines[1:]
    ]
    headed = BLANKS not in lines[0].strip() or not any(re.search(r"\d \d", x) for x in lines[1:])
    return headed and sum(values) >= 0.9 * len(values) > 0 and "  " not in lines[0].strip()


def _commas_are_in_numbers(lines: list[str], separator: str) -> bool:
    rows = [line.split(separator) for line in lines if separator in line]
    cells = [cell.strip() for row in rows for cell in row if "," in cell]
    return bool(cells) and sum(bool(_COMMA_NUMBER.fullmatch(cell)) for cell in cells) >= 0.8 * len(
        cells
    )


def _spaced(lines: list[str]) -> bool:
    """Whether blanks separate cells, and not just the words of one cell."""
    rows = [tokens(line) for line in lines]
    width, count = Counter(map(len, rows)).most_common(1)[0]
    if sum(bool(re.search(r"\S(  |\t)\s*\S", line)) for line in lines) > 0.6 * len(lines):
        return True
    numeric = sum(any(kind(cell) == "number" for cell in row[:5]) for row in rows)
    if len(rows[0]) == 1 and not any(
        len(row) == width and kind(row[0]) == "word" for row in rows[1:3]
    ):
        numeric = sum(all(kind(cell) == "number" for cell in row[:5]) for row in rows)
    return width > 1 and count >= 0.6 * len(rows) and numeric >= len(rows) / 2


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether tabs come in runs of any length, or mixed with spaces between numbers."""
    if len({len(tokens(line)) for line in lines}) > 1:
        return False
    uneven = len({line.rstrip().count("\t") for line in lines}) > 1
    return uneven or all(re.search(r"\d\.? {2,}[-.\d]|\.\d+ -?\d+\.", x) for x in lines[1:])
