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
        signs = np.sign(weights)  # the last fit's are a better first guess than its pulls give
        for taken in range(MAX_STEPS):
            changed = np.flatnonzero(used != (signs != 0))
            used = signs != 0
            gram += (columns[changed].T * np.where(used[changed], 1.0, -1.0)) @ columns[changed]
            wanted = l2 * b + l1 * (signs[used] @ columns[used])
            target = lapack.dposv(gram + l2 * np.eye(len(b)), wanted)[1]
            ahead = columns @ target
            weights = _soft(ahead, l1) / l2
            if np.array_equal(np.sign(weights), signs):
                break
            if not taken:
                residual, pull = target, ahead
            else:
                step, moved = target - residual, ahead - pull
                if not (length := _length(b, residual, step, pull, moved, l1, l2)):
                    break
                residual, pull = residual + length * step, pull + length * moved
            signs = np.sign(_soft(pull, l1))
        yield weights


def _soft(pull: Floats, l1: float) -> Floats:
    return pull - pull.clip(-l1, l1)


def _length(
    b: Floats, residual: Floats, step: Floats, pull: Floats, moved: Floats, l1: float, l2: float
) -> float:
    """Halve the step until the dual falls; 0 if rounding hides any gain."""

    def dual(length: float) -> float:
        r, kept = residual + length * step, _soft(pull + length * moved, l1)
        return float(r @ (r / 2 - b) + kept @ kept / (2 * l2))

    now = dual(0.0)
    return next((0.5**halvings for halvings in range(40) if dual(0.5**halvings) < now), 0.0)
