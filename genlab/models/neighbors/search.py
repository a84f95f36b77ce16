"""Find the k nearest training rows in Minkowski distance. Equal distances go to the earlier row.

In float64, 5.1 - 5.0 and 5.0 - 4.9 differ, and scaling the columns adds more such noise. So two
distances count as equal when they agree to `TIE`, give or take the rounding of the data itself.
"""

import numpy as np
from scipy.spatial import KDTree

from genlab.arrays import EPS, Floats, Ints
from genlab.models.compiler import compiled_in_order

TIE = 1e-12  # relative
TILE = 256  # training rows measured at a time, so that they stay in the processor's cache
SMALL_POWERS = (1, 2, 3, 4, 5, 6, 7)  # raised by multiplication, which is far quicker


def nearest(train: Floats, queries: Floats, k: int, p: float) -> tuple[Ints, Floats]:
    """The neighbours' rows and distances, both shaped (queries, k), nearest first."""
    # Scaling by a power of two is exact, and keeps the powers of differences in range.
    sizes = np.abs(train), np.abs(queries)
    exponent = min(np.frexp(max(size.max() for size in sizes))[1], 1023)
    unit = np.ldexp(1.0, exponent)
    # Beside a far larger value, the powers of the smallest differences would underflow to a tie.
    least = min(size.min(initial=unit, where=size > 0) for size in sizes)
    safe_powers = p <= 7 and p * (np.frexp(least)[1] - exponent - 54) > -1022
    train, queries = np.ascontiguousarray(train), np.ascontiguousarray(queries)
    data_error = _rounding(train, queries) / unit
    train, queries = train / unit, queries / unit
    rows = np.empty((len(queries), k), dtype=np.intp)
    distances = np.empty((len(queries), k))
    pending = np.ones(len(queries), dtype=bool)
    if (
        train.shape[1] <= 8
        and len(train) > max(2000, 50 * k)
        and len(queries) > 100
        and safe_powers
    ):
        # A tree is far faster here but orders ties as it likes, so those queries stay open.
        found, where = KDTree(train).query(queries, k + 1, p=p)
        rows[:], distances[:] = where[:, :k], found[:, :k]
        pending = (np.diff(found, axis=1) <= 2 * (TIE * found[:, 1:] + data_error[:, None])).any(
            axis=1
        )
    rows[pending], distances[pending] = _by_scan(
        train, queries[pending], data_error[pending], k, p, safe_powers
    )
    return rows, distances * unit


@compiled_in_order
def _rounding(train: Floats, queries: Floats) -> Floats:
    """For each query, how far apart storing the data in binary can put two equal distances.

    Whole numbers are stored exactly, and a constant column moves all distances alike.
    """
    columns = train.shape[1]
    largest, varies = np.zeros(columns), np.zeros(columns)
    for i in range(len(train)):
        for c in range(columns):
            size = abs(train[i, c])
            largest[c] = max(largest[c], size if size != np.floor(size) else 0.0)
            varies[c] = 1.0 if train[i, c] != train[0, c] else varies[c]
    data_error = np.zeros(len(queries))
    for q in range(len(queries)):
        for c in range(columns):
            size = abs(queries[q, c])
            inexact = size if size != np.floor(size) else min(size, largest[c])
            data_error[q] += 2 * EPS * inexact * varies[c]
    return data_error


def _by_scan(
    train: Floats, queries: Floats, data_error: Floats, k: int, p: float, safe_powers: bool
) -> tuple[Ints, Floats]:
    count, columns = train.shape
    padded = np.zeros((-(-count // TILE) * TILE, columns))
    padded[:count] = train
    tiles = np.ascontiguousarray(padded.reshape(-1, TILE, columns).transpose(0, 2, 1))
    rows, found = np.zeros((len(queries), k), dtype=np.intp), np.full((len(queries), k), np.inf)
    power = int(p) if safe_powers and p in SMALL_POWERS else 0
    _scan(tiles, count, queries, data_error, float(p), power, rows, found)
    return rows, found ** (1 / power) if power else found


@compiled_in_order
def _scan(
    tiles: Floats,
    count: int,
    queries: Floats,
    data_error: Floats,
    p: float,
    power: int,
    rows: Ints,
    found: Floats,
) -> None:
    """Keep each query's best rows in order. With a small `power`, the root is left untaken."""
    k, columns = rows.shape[1], queries.shape[1]
    total = np.empty(TILE)
    for tile in range(len(tiles)):
        size = min(TILE, count - tile * TILE)
        for q in range(len(queries)):
            for i in range(TILE):
                total[i] = 0.0
            if power:
                for c in range(columns):
                    value, column = queries[q, c], tiles[tile, c]
                    for i in range(TILE):
                        gap = abs(column[i] - value)
                        square = gap * gap
                        term = gap if power & 1 else 1.0
                        term *= square if power & 2 else 1.0
                        term *= square * square if power & 4 else 1.0
                        total[i] += term
            else:
                for i in range(size):
                    largest_gap = 0.0  # dividing by it lets p be as large as it likes
                    for c in range(columns):
                        largest_gap = max(largest_gap, abs(tiles[tile, c, i] - queries[q, c]))
                    if 0 < largest_gap < found[q, k - 1]:
                        for c in range(columns):
                            total[i] += (abs(tiles[tile, c, i] - queries[q, c]) / largest_gap) ** p
                        largest_gap *= total[i] ** (1 / p)
                    total[i] = largest_gap
            for i in range(size):
                if total[i] * (1 + TIE) >= found[q, k - 1]:
                    continue
                tolerance = _tolerance(total[i], data_error[q], power)
                farther, at = total[i] + tolerance, k - 1
                if found[q, at] > farther:
                    while at > 0 and found[q, at - 1] > farther:
                        found[q, at], rows[q, at] = found[q, at - 1], rows[q, at - 1]
                        at -= 1
                    # Tied rows get the very same distance, and so the very same vote.
                    tied = at > 0 and found[q, at - 1] >= total[i] - tolerance
                    found[q, at] = found[q, at - 1] if tied else total[i]
                    rows[q, at] = tile * TILE + i


@compiled_in_order
def _tolerance(total: float, data_error: float, power: int) -> float:
    """How far another total may be from this one, if the two distances are equal."""
    if power < 2:
        return TIE * total + data_error
    if not (data_error and total):
        return power * TIE * total
    distance = np.sqrt(total) if power == 2 else total ** (1 / power)
    return power * (TIE + data_error / distance) * total
