"""Split lines whose cells are set apart by blanks."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from genlab.errors import InputError
from genlab.language import _
from genlab.tables.cells import kind

_TOKEN = re.compile(r'"(?:[^"]|"")*"(?!\S)|\d{4}-\d\d-\d\d \d\d:[\d:.+-]+|[^ \t\r\n]+')


def tokens(line: str) -> list[str]:
    return [_unquoted(token) for token in _TOKEN.findall(line)]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _phrases(line: str) -> list[str]:
    return [_unquoted(cell) for cell in re.split(r"\s{2,}|\t", line.strip())]


def split_aligned(lines: Iterable[str], head: Sequence[str]) -> Iterator[list[str]]:
    """At every blank, else at wide gaps, else at gaps that all lines share (for empty cells)."""
    used = [line.rstrip() for line in head if line.strip() and not line.startswith(("#", "```"))]
    used = used or list(head)
    width, even = _usual([len(tokens(line)) for line in used])
    wide, wide_even = _usual([len(_phrases(line)) for line in used])
    if wide > 1 and wide_even > even:
        width, even = wide, wide_even
    inner = [width in (len(tokens(line)), len(_phrases(line))) for line in used[1:]]
    cuts = [] if all(inner) else _gutters(used)
    nameless = all(kind(cell) != "word" for cell in tokens(used[0]))
    for number, line in enumerate(lines, 1):
        line = line.rstrip()
        if cuts and all(not line[cut : cut + 1].strip() for cut in cuts):
            yield [_unquoted(line[a:b].strip()) for a, b in pairwise([0, *cuts, len(line)])]
            continue
        row = tokens(line)
        if number == 1 and row[:1] == ["#"] and len(row) == width + 1 and nameless:
            row = row[1:]  # as numpy.savetxt writes a header
        if len(row) != width and len(phrases := _phrases(line)) in (width, width - 1):
            row = phrases if len(phrases) > 1 else row
        if len(row) != width and not any(re.fullmatch(r"[-+.,\d]+", cell) for cell in row[1:]):
            # Names above row names, or a remark.
            row = row if len(row) == width - 1 else [line.strip()]
        elif 1 < len(row) < width and number > 1 and line[0] not in "#[(":
            raise InputError(
                _(
                    "Line {line} has {cells} of {width} cells, and blanks do not show which "
                    "are missing: mark each gap with NA.",
                    line=number,
                    cells=len(row),
                    width=width,
                )
            )
        yield row


def _usual(widths: list[int]) -> tuple[int, int]:
    return max(Counter(widths).items(), key=lambda item: (item[1], item[0]))


def _gutters(lines: list[str]) -> list[int]:
    """A place in each gap that runs through all lines, if the first line has a name after it."""
    lines = [line for line in lines if len(_phrases(line)) > 1 or len(tokens(line)) > 1]
    while lines and len(_phrases(lines[0])) == 1 and len(_phrases(lines[-1])) > 2:
        lines = lines[1:]  # a title
    if len(lines) < 2:
        return []
    inked = np.zeros(max(map(len, lines)), bool)
    for line in lines:
        inked[: len(line)] |= np.array(list(line)) != " "
    starts = [int(i) + 1 for i in np.flatnonzero(~inked[:-1] & inked[1:]) if inked[:i].any()]
    spans = pairwise([*starts, len(inked)])
    cuts = [a - 1 for a, b in spans if lines[0][a:b].strip()]
    # Two numbers left in one cell mean that the columns were not aligned after all.
    cells = (line[a:b] for line in lines for a, b in pairwise([0, *cuts, len(line)]))
    return [] if any(re.fullmatch(r"\s*[-.\d]+(\s+[-.\d]+)+\s*", cell) for cell in cells) else cuts
