"""How closely one column, or a sum of a few, pins down the target."""

from collections.abc import Sequence

import numpy as np

from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.encoder import unit_columns
from genlab.arrays import Floats, Ints, Labels, Mask

MIN_ROWS = 15  # fewer can line up by accident
MIN_OTHERS = 8  # rows outside the commonest class, for the same reason
SAME_ORDER = 50  # steps, before rising together means more than a shared trend
MAX_TERMS = 5
WEAK_FIT = 0.5  # a column that leaves more of the variance is not worth a closer look
OUTLIER_SHARE = 0.02  # the share of rows that may break a relation, as typing errors do


def unexplained(x: Floats, y: Labels, units: Ints, each: Input, *, classes: bool) -> float:
    """The share of the target's variation that one column leaves: 0 is exact, and 1 is unrelated.

    It compares the targets of rows that are next to each other in the column, so any smooth curve
    or lookup table counts. The rows must be in random order. Two rows of one unit are alike in
    everything, and prove nothing.
    """
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    different_units = np.diff(units[order]) != 0
    known = np.count_nonzero(x == x)
    if each.levels:
        return _neighbour_variation(y, different_units & (x[1:] == x[:-1]), classes, 0)
    if known < MIN_ROWS and not classes:
        return 1.0
    steps = len(np.unique(y)) if classes else 0
    left = _neighbour_variation(y[:known], different_units[: max(known - 1, 0)], classes, steps - 1)
    if not classes:
        x, y = x[:known, None], y[:known]
        against, along = sorted(map(np.count_nonzero, (y[1:] > y[:-1], y[1:] < y[:-1])))
        if along >= SAME_ORDER and against <= OUTLIER_SHARE * along:
            return 0.0  # such as the target's logarithm, whose sparse tail neighbours misjudge
        return min(left, _residual_share(x, y)) if _is_near_a_line(x[:, 0], y) else left
    # Merely being filled in can give a class away.
    return min(
        left,
        _neighbour_variation(
            y, different_units & (np.arange(1, len(y)) != known), classes, steps - 2
        ),
    )


def _is_near_a_line(x: Floats, y: Floats) -> bool:
    x, y = x - x.mean(), y - y.mean()
    return bool((x @ y) ** 2 >= (1 - WEAK_FIT) * (x @ x) * (y @ y))


def _neighbour_variation(y: Labels, pairs: Mask, classes: bool, free: int) -> float:
    """`free` changes of class are those that even a perfect column needs."""
    if len(y) < MIN_ROWS or pairs.sum() < len(y) / 2:
        return 1.0
    if not classes:
        steps = np.diff(y)[pairs]
        if (share := np.mean(steps**2) / (2 * y.var() or np.nan)) > WEAK_FIT:
            return min(float(share), 1.0)
        # One huge value must not make all other errors look small.
        typical = (np.abs(steps).mean() / (_deviation(y) or np.nan)) ** 2 / 2
        return float(np.fmin(np.max([share, typical]), 1))
    counts = np.bincount(y)
    if len(y) - counts.max() < MIN_OTHERS:
        return 1.0
    changes = int(np.count_nonzero((y[1:] != y[:-1]) & pairs)) - max(free, 0)
    return max(changes, 0) / (pairs.sum() * (1 - np.sum((counts / len(y)) ** 2)))


def exact_sum(X: Floats, y: Floats, limit: float) -> list[int]:
    """At most `FEW` columns whose weighted sum leaves under `limit` of y's variance, or none."""
    columns, rows = _mostly_complete(X)
    if len(rows) < MIN_ROWS or not len(columns) or not np.ptp(y[rows]):
        return []
    X, y = X[np.ix_(rows, columns)], y[rows]
    kept = np.arange(len(y))
    for _ in range(2):
        chosen, residuals = _forward(X[kept], y[kept], limit)
        if residuals @ residuals <= limit:
            break
        kept = kept[np.argsort(np.abs(residuals))[: len(kept) - int(OUTLIER_SHARE * len(kept))]]
    else:
        chosen, residuals = _forward(X[kept], y[kept], limit)
    if residuals @ residuals > limit or len(y) - np.unique_counts(y[kept])[1].max() < MIN_OTHERS:
        return []
    chosen = _backward(X[kept], y[kept], chosen, limit)
    exact = 0 < len(chosen) <= min(MAX_TERMS, len(y) // 10)
    if exact and _residual_share(X[kept][:, chosen], y[kept]) <= limit:
        return sorted(columns[chosen].tolist())
    return []


def _mostly_complete(X: Floats) -> tuple[Ints, Ints]:
    """As many columns as leave a quarter of the rows complete, and those rows."""
    gaps = np.isnan(X)
    order = np.argsort(gaps.sum(axis=0), kind="stable")
    complete = ~np.logical_or.accumulate(gaps[:, order], axis=1)
    count = np.count_nonzero(complete.sum(axis=0) >= max(len(X) / 4, MIN_ROWS))
    return np.sort(order[:count]), np.flatnonzero(complete[:, count - 1]) if count else order[:0]


def _forward(X: Floats, y: Floats, limit: float) -> tuple[list[int], Floats]:
    """Add the column that helps most, until the fit is exact. It goes far beyond `FEW`, because
    the two sides of a difference may each say little alone."""
    columns, residuals = unit_columns(X), unit_columns(y[:, None])[:, 0]
    along, room = columns.T @ residuals, np.einsum("ij,ij->j", columns, columns)
    basis, chosen = np.empty((0, len(y))), list[int]()
    while residuals @ residuals > limit and len(chosen) < min(len(y) // 3, 60):
        gains = np.divide(along**2, room, out=np.zeros_like(room), where=room > 1e-12)
        if gains[best := int(gains.argmax())] == 0:
            break
        new = columns[:, best] - (basis @ columns[:, best]) @ basis
        new /= np.linalg.norm(new)
        overlap, step = new @ columns, new @ residuals
        residuals, along, room = residuals - step * new, along - step * overlap, room - overlap**2
        basis, room[best] = np.vstack([basis, new]), 0.0
        chosen.append(best)
    return chosen, residuals


def _backward(X: Floats, y: Floats, chosen: Sequence[int], limit: float) -> list[int]:
    """Remove the columns that the exact fit can do without."""
    chosen = list(chosen)
    columns, target = unit_columns(X[:, chosen]), unit_columns(y[:, None])[:, 0]
    while len(chosen) > 1:
        inverse = np.linalg.pinv(columns)
        weights = inverse @ target
        costs = weights**2 / np.einsum("ij,ij->i", inverse, inverse)
        if np.sum((target - columns @ weights) ** 2) + costs.min() > limit:
            break
        del chosen[costs.argmin()]
        columns = np.delete(columns, costs.argmin(), axis=1)
    return chosen


def _residual_share(X: Floats, y: Floats) -> float:
    """What least squares leaves, by variance and by the typical row, whichever is more."""
    columns, target = unit_columns(X), unit_columns(y[:, None])[:, 0]
    if not target.any():
        return 1.0
    residuals = target - columns @ np.linalg.lstsq(columns, target)[0]
    return max(float(residuals @ residuals), (_deviation(residuals) / _deviation(target)) ** 2 / 4)


def _deviation(values: Floats) -> float:
    """The median distance from the median; where that is 0, the mean."""
    distances = np.abs(values - np.median(values))
    return float(np.median(distances) or distances.mean())
