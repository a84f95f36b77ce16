"""The elastic net when it keeps far more weights than there are rows, by Newton on the residual.

The weights follow from the residual r: w = soft(Aᵀr, l1) / l2. And r minimises the dual,
½‖r‖² - b·r + ½·l2·‖w‖², which is quadratic while no weight changes sign. So each step solves a
system with a side of the row count, however many columns come and go.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import Floats

MAX_STEPS = 200  # three is usual along a path


def path(columns: Floats, b: Floats, l1s: Floats, l2s: Floats, start: Floats) -> Iterator[Floats]:
    """Each penalty's weights, to be checked by the caller. `columns` holds A's columns as rows."""
    used = np.zeros(len(columns), dtype=bool)
    gram = np.zeros((len(b), len(b)))  # of the used columns
    weights = start
    for l1, l2 in zip(l1s.tolist(), l2s.tolist(), strict=True):
        signs = np.sign(weights)  # a better first guess than the last fit's correlations give
        for taken in range(MAX_STEPS):
            changed = np.flatnonzero(used != (signs != 0))
            used = signs != 0
            gram += (columns[changed].T * np.where(used[changed], 1.0, -1.0)) @ columns[changed]
            wanted = l2 * b + l1 * (signs[used] @ columns[used])
            target = lapack.dposv(gram + l2 * np.eye(len(b)), wanted)[1]
            reached = columns @ target
            weights = _soft_threshold(reached, l1) / l2
            if np.array_equal(np.sign(weights), signs):
                break
            if not taken:
                residual, correlation = target, reached
            else:
                step, moved = target - residual, reached - correlation
                if not (length := _line_search(b, residual, step, correlation, moved, l1, l2)):
                    break
                residual, correlation = residual + length * step, correlation + length * moved
            signs = np.sign(_soft_threshold(correlation, l1))
        yield weights


def _soft_threshold(correlation: Floats, l1: float) -> Floats:
    return correlation - correlation.clip(-l1, l1)


def _line_search(
    b: Floats,
    residual: Floats,
    step: Floats,
    correlation: Floats,
    moved: Floats,
    l1: float,
    l2: float,
) -> float:
    """Halve the step until the dual falls; 0 if rounding hides any gain."""

    def dual(length: float) -> float:
        r, kept = residual + length * step, _soft_threshold(correlation + length * moved, l1)
        return float(r @ (r / 2 - b) + kept @ kept / (2 * l2))

    now = dual(0.0)
    return next((0.5**halvings for halvings in range(40) if dual(0.5**halvings) < now), 0.0)
