"""Find the k nearest training rows in Minkowski distance. Equal distances go to the earlier row."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from genlab.arrays import EPS, Floats, Ints

TILE = 256  # training rows measured at a time, so that they stay in the processor's cache
SMALL_POWERS = (1, 2, 3, 4, 5, 6, 7)  # raised by multiplication, which is exact on whole numbers


def nearest(train: Floats, queries: Floats, k: int, p: float) -> tuple[Ints, Floats]:
    """The neighbours' rows and distances, both shaped (queries, k), nearest first."""
    # Scaling by a power of two is exact, and keeps the powers of differences in range.
    sizes = np.abs(train), np.abs(queries)
    exponent = min(np.frexp(max(size.max() for size in sizes))[1], 1023)
    unit = np.ldexp(1.0, exponent)
    # Beside a far larger value, the powers of the smallest differences would underflow to a tie.
    least = min(size.min(initial=unit, where=size > 0) for size in sizes)
    plain = p <= 7 and p * (np.frexp(least)[1] - exponent - 54) > -1022
    train, queries = train / unit, queries / unit
    rows = np.empty((len(queries), k), dtype=np.intp)
    distances = np.empty((len(queries), k))
    open_ = np.ones(len(queries), dtype=bool)
    if train.shape[1] <= 8 and len(train) > max(2000, 50 * k) and len(queries) > 100 and plain:
        # A tree is far faster here but orders ties as it likes, so those queries stay open.
        found, where = KDTree(train).query(queries, k + 1, p=p)
        rows[:], distances[:] = where[:, :k], found[:, :k]
        open_ = (np.diff(found, axis=1) <= 1e-12 * found[:, 1:]).any(axis=1)
    rows[open_], distances[open_] = _by_scan(train, queries[open_], k, p, plain)
    return rows, distances * unit


def _by_scan(train: Floats, queries: Floats, k: int, p: float, plain: bool) -> tuple[Ints, Floats]:
    count, columns = train.shape
    padded = np.zeros((-(-count // TILE) * TILE, columns))
    padded[:count] = train
    tiles = np.ascontiguousarray(padded.reshape(-1, TILE, columns).transpose(0, 2, 1))
    rows, found = np.zeros((len(queries), k), dtype=np.intp), np.full((len(queries), k), np.inf)
    power = int(p) if plain and p in SMALL_POWERS else 0
    _scan(tiles, count, np.ascontiguousarray(queries), float(p), power, rows, found)
    return rows, found ** (1 / power) if power else found


@njit(cache=True, nogil=True, error_model="numpy")
def _scan(
    tiles: Floats, count: int, queries: Floats, p: float, power: int, rows: Ints, found: Floats
) -> None:
    """Keep each query's best rows in order. With a small `power`, the root is left untaken."""
    k, columns = rows.shape[1], queries.shape[1]
    total = np.empty(TILE)
    # Other powers round, so equal distances can differ in their last bits.
    margin = 1.0 if power or p == np.inf else 1 + 16 * EPS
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
                    widest = 0.0  # dividing by it lets p be as large as it likes
                    for c in range(columns):
                        widest = max(widest, abs(tiles[tile, c, i] - queries[q, c]))
                    if 0 < widest < found[q, k - 1]:
                        for c in range(columns):
                            total[i] += (abs(tiles[tile, c, i] - queries[q, c]) / widest) ** p
                        widest *= total[i] ** (1 / p)
                    total[i] = widest
            for i in range(size):
                if total[i] * margin < found[q, k - 1]:
                    at = k - 1
                    while at > 0 and found[q, at - 1] > total[i] * margin:
                        found[q, at], rows[q, at] = found[q, at - 1], rows[q, at - 1]
                        at -= 1
                    found[q, at], rows[q, at] = total[i], tile * TILE + i
