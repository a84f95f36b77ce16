"""Gradient descent with a penalty of l1·‖w‖₁ + ½·l2·‖w‖², kept step by step to be watched."""

from collections.abc import Callable

import numpy as np

from genlab.arrays import Floats
from genlab.lessons.background import report


def descend(
    gradient: Callable[[Floats], Floats],
    start: Floats,
    rate: float,
    steps: int,
    *,
    l1: float | Floats = 0.0,
    l2: float | Floats = 0.0,
    proximal: bool = True,
) -> Floats:
    """The weights after 0, 1, … steps. `gradient` is that of the loss alone.

    A subgradient step treats the penalty as more loss. A proximal step follows the loss, then
    shrinks each weight, stopping at zero.
    """
    path = np.empty((steps + 1, len(start)))
    w = path[0] = start
    threshold, shrink = rate * l1, 1 + rate * l2
    for step in range(1, steps + 1):
        if step % 1000 == 0:
            report(step / steps)
        if proximal:
            w = w - rate * gradient(w)
            w = np.copysign(np.maximum(np.abs(w) - threshold, 0), w) / shrink
        else:
            w = w - rate * (gradient(w) + l2 * w + l1 * np.sign(w))
        path[step] = w
    return path
