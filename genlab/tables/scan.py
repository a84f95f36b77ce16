"""Compiled loops over UTF-8 rows, which follow the `csv` module's strict rules for quotes.

pandas' and Arrow's parsers list every cell before they convert any, and cannot say how a number
was spelt. Converting numbers while looking for their ends takes under half their time.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from genlab.arrays import Floats, Ints, Mask
from genlab.tables.numbers import EXACT_DIGITS

Bytes = NDArray[np.uint8]

QUOTE, FEED, RETURN, SPACE, MINUS, POINT, ZERO = b'"\n\r -.0'
WORD = 8
TENS = np.array([float(10**power) for power in range(23)])  # those that float64 holds exactly
HELD_DIGITS = 18  # by int64

compiled = njit(cache=True, nogil=True, error_model="numpy")
# These allocate nothing, and counting references to `data` would take longer than their work.
inlined = njit(forceinline=True, error_model="numpy", _nrt=False)


@compiled
def count_rows(data: Bytes, separator: int, inside: bool) -> tuple[int, bool]:
    """The line ends outside quotes, and whether the last line ends `inside` them."""
    rows, closed = 0, -2
    for i, code in enumerate(data):
        if code == QUOTE:
            if inside:
                inside, closed = False, i
            else:
                inside = i in (0, closed + 1) or data[i - 1] in (separator, FEED)
        rows += (code == FEED) & (not inside)
    return rows, inside


@compiled
def scan(
    data: Bytes, separator: int, slots: Ints, whole: Mask, numbers: Floats, first: int, rows: int
) -> tuple[bool, Bytes, Ints, Ints]:
    """Split `rows` rows. `data` must end with a line feed, which stops every loop.

    Column j goes to `numbers[slots[j], first:]`, or is text if its slot is negative. Returns
    whether all rows were full or empty, the bytes and offsets of the cells left as text, and the
    column and row of the last of these. They come after the text columns, and are the cells among
    numbers that are neither empty nor plain.
    """
    width = len(slots)
    spans = np.empty((width * rows, 2), np.int32)
    places = np.empty((width * rows, 2), np.int64)
    texts = cells = (slots < 0).sum() * rows
    i, regular = 0, True
    for row in range(rows):
        if i == len(data):
            regular = False
            break
        text, start_of_row, ended = row, i, False
        for j in range(width):
            slot = slots[j]
            if slot >= 0:
                value, stop = _number(data, i, whole[j])
                numbers[np.uintp(slot), np.uintp(first + row)] = value
                if _at(data, stop) == separator:
                    i = stop + 1
                    continue
            regular &= not ended or i == start_of_row
            start, stop, i = _cell(data, i, separator)
            if slot < 0:
                spans[text, 0], spans[text, 1] = start, stop
                text += rows
            else:
                value, end = _number(data, start, whole[j])
                numbers[np.uintp(slot), np.uintp(first + row)] = value
                if end != stop:
                    spans[cells, 0], spans[cells, 1] = start, stop
                    places[cells - texts, 0], places[cells - texts, 1] = j, row
                    cells += 1
            ended = _at(data, i) != separator
            i += not ended
        i += _at(data, i) == RETURN
        if not (regular and ended and _at(data, i) == FEED):
            regular = False
            break
        i += 1
    if not regular or i < len(data):
        regular, cells, texts = False, 0, 0
    letters, offsets = _gathered(data, spans[:cells])
    return regular, letters, offsets, places[: cells - texts]


@inlined
def _at(data: Bytes, i: int) -> int:
    return data[np.uintp(i)]  # unsigned, which saves the test for a negative index


@inlined
def _ends_cell(code: int, separator: int) -> bool:
    return (code == separator) | (code == FEED) | (code == RETURN)


@inlined
def _digits(data: Bytes, i: int, value: int) -> tuple[int, int]:
    while ZERO <= _at(data, i) <= ZERO + 9:
        value = 10 * value + (_at(data, i) - ZERO)
        i += 1
    return value, i


@inlined
def _number(data: Bytes, start: int, whole: bool) -> tuple[float, int]:
    """A plain number and its end, or NaN and its start. Whole ones may not be padded, as 007 is."""
    negative = _at(data, start) == MINUS
    first = start + negative
    digits, i = _digits(data, first, 0)
    count, decimals, padded = i - first, 0, False
    if whole:
        padded = (count > 1) & (_at(data, first) == ZERO)
    elif _at(data, i) == POINT:
        digits, end = _digits(data, i + 1, digits)
        decimals, i = end - i - 1, end
    if padded or count + decimals == 0:
        return np.nan, start
    if count + decimals <= EXACT_DIGITS:  # both are exact, so the quotient is correctly rounded
        value = float(digits) if whole else digits / TENS[np.uintp(decimals)]
    else:
        surplus = count + decimals - HELD_DIGITS
        while surplus > 0 and (_at(data, first) == ZERO or _at(data, first) == POINT):
            surplus -= _at(data, first) == ZERO
            first += 1
        if whole or surplus > 0 or decimals >= len(TENS):
            return np.nan, start
        value = _quotient(digits, TENS[np.uintp(decimals)])
        if np.isnan(value):
            return value, start
    return value * (1 - 2 * negative), i


@inlined
def _quotient(digits: int, ten: float) -> float:
    """Corrected by its exact remainder (Dekker's product). NaN if too close to a tie to tell."""
    rounded = float(digits)
    rough = rounded / ten
    (a, b), (c, d), product = _halves(rough), _halves(ten), rough * ten
    error = a * c - product + a * d + b * c + b * d
    rest = (rounded - product - error + (digits - int(rounded))) / ten
    value = rough + rest * (1 - 1e-9)
    return value if value == rough + rest * (1 + 1e-9) else np.nan


@inlined
def _halves(x: float) -> tuple[float, float]:
    scaled = x * (2**27 + 1)
    high = scaled - (scaled - x)
    return high, x - high


@inlined
def _cell(data: Bytes, i: int, separator: int) -> tuple[int, int, int]:
    """Where a cell's text starts and stops, and the place after it."""
    while _at(data, i) == SPACE:
        i += 1
    start = i
    if _at(data, i) == QUOTE:
        i += 1
        while i < len(data) - 1:
            if _at(data, i) == QUOTE:
                if _at(data, i + 1) != QUOTE:
                    return start + 1, i, i + 1
                i += 1
            i += 1
        return start, start, start  # never closed, so the row gets no further
    while not _ends_cell(_at(data, i), separator):
        i += 1
    return start, i, i


@compiled
def _gathered(data: Bytes, spans: NDArray[np.int32]) -> tuple[Bytes, Ints]:
    """The cells end to end, with doubled quotation marks made single."""
    size = 0
    for cell in range(len(spans)):
        size += spans[cell, 1] - spans[cell, 0]
    letters, offsets = np.empty(size + WORD, np.uint8), np.empty(len(spans) + 1, np.int64)
    size = offsets[0] = 0
    for cell in range(len(spans)):
        i, stop = spans[cell, 0], spans[cell, 1]
        quoted = i > 0 and _at(data, i - 1) == QUOTE
        if not quoted and stop - i <= WORD < len(data) - i:
            # Copying too much is quicker than a loop whose length the processor cannot foresee.
            for k in range(WORD):
                letters[np.uintp(size + k)] = _at(data, i + k)
            size += stop - i
        else:
            while i < stop:
                letters[np.uintp(size)] = _at(data, i)
                size += 1
                i += 1 + (quoted and _at(data, i) == QUOTE)
        offsets[cell + 1] = size
    return letters[:size], offsets
