"""What the latest steps showed of the curvature, and the two loops of L-BFGS that use it."""

from collections.abc import Callable

import numpy as np

from genlab.arrays import Floats
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import dot

MEMORY = 20  # steps


class Secants:
    """For each step, how the weights moved and how the gradient turned. The oldest is first."""

    def __init__(self, size: int) -> None:
        self.moved, self.turned = np.empty((2, MEMORY, size))
        self.count = 0

    def learn(self, moved: Floats, turned: Floats) -> None:
        if np.vdot(moved, turned) > 0:
            if self.count == MEMORY:
                self.moved[:-1], self.turned[:-1] = self.moved[1:], self.turned[1:]
                self.count -= 1
            self.moved[self.count], self.turned[self.count] = moved.ravel(), turned.ravel()
            self.count += 1

    def latest(self) -> tuple[Floats, Floats]:
        return self.moved[self.count - 1], self.turned[self.count - 1]

    def add_ridge(self, ridge: Floats) -> None:
        """As if each column had had so much more ridge. Steps left flat are dropped."""
        self.count = _add_ridge(self.moved, self.turned, self.count, ridge)

    def solve(self, inverse: Callable[[Floats], Floats], b: Floats) -> Floats:
        """`inverse(b)`, corrected so that it takes each turn to its move."""
        wanted, shares = b.copy(), np.empty((2, self.count))
        _unwind(self.moved, self.turned, wanted.ravel(), shares)
        step = inverse(wanted)
        _rewind(self.moved, self.turned, step.ravel(), shares)
        return step


@compiled
def _add_ridge(moved: Floats, turned: Floats, count: int, ridge: Floats) -> int:
    kept, size = 0, moved.shape[1]
    for k in range(count):
        for first in range(0, size, len(ridge)):
            for j in range(len(ridge)):
                moved[kept, first + j] = moved[k, first + j]
                turned[kept, first + j] = turned[k, first + j] + ridge[j] * moved[k, first + j]
        kept += dot(moved[kept], turned[kept], size) > 0
    return kept


@compiled
def _unwind(moved: Floats, turned: Floats, wanted: Floats, shares: Floats) -> None:
    size = len(wanted)
    for k in range(shares.shape[1] - 1, -1, -1):
        bend = dot(moved[k], turned[k], size)
        share = dot(moved[k], wanted, size) / bend
        shares[0, k], shares[1, k] = share, bend
        for j in range(size):
            wanted[j] -= share * turned[k, j]


@compiled
def _rewind(moved: Floats, turned: Floats, step: Floats, shares: Floats) -> None:
    size = len(step)
    for k in range(shares.shape[1]):
        share = shares[0, k] - dot(turned[k], step, size) / shares[1, k]
        for j in range(size):
            step[j] += share * moved[k, j]
