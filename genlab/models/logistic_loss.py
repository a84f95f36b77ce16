"""The summed log loss of a linear classifier, with its slope and curvature.

Weights are shaped (outputs, 1 + columns), intercept first. Two classes have one output, the
log-odds of the second; more classes have one each. The design holds no column of ones, and is
weighted a block of rows at a time, so that a large table is never copied.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genlab.arrays import EPS, Floats, Ints, Mask

CELLS = 500_000  # of a block of rows


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Slices that cover the rows, small enough to copy and tall enough for fast products."""
    height = max(256, CELLS // max(width, 1))
    return (slice(start, start + height) for start in range(0, rows, height))


@dataclass(frozen=True)
class Point:
    """The loss at some weights. The arrays are shaped (outputs, rows)."""

    loss: float
    chances: Floats
    variance: Floats  # chance·(1 - chance)
    residual: Floats  # outcome - chance


@dataclass(frozen=True)
class LogLoss:
    """The loss on these rows. `codes` number the classes from 0, and every class occurs."""

    design: Floats
    codes: Ints
    classes: int

    @cached_property
    def outcomes(self) -> Mask:
        return self.codes == np.arange(self.classes == 2, self.classes)[:, None]

    @cached_property
    def sizes(self) -> Floats:
        """The length of each column, the intercept's first."""
        squares = np.einsum("ij,ij->j", self.design, self.design)
        return np.sqrt(np.concatenate([[len(self.codes)], squares]))

    @cached_property
    def _signs(self) -> Floats:
        return 2.0 * self.outcomes - 1

    def base_rate(self) -> Floats:
        """The best weights that use no column."""
        logs = np.log(np.bincount(self.codes))
        weights = np.zeros((len(self.outcomes), len(self.sizes)))
        weights[:, 0] = logs[1] - logs[0] if self.classes == 2 else logs - logs.mean()
        return weights

    def logits(self, weights: Floats) -> Floats:
        return weights[:, 1:] @ self.design.T + weights[:, :1]

    def pull(self, residual: Floats) -> Floats:
        """The transpose of `logits`. Of a point's residual, it is minus the gradient."""
        return np.concatenate([residual.sum(axis=1, keepdims=True), residual @ self.design], axis=1)

    def at(self, weights: Floats) -> Point:
        """A chance is never subtracted from 1: near separation, the remainder is all there is."""
        logits = self.logits(weights)
        if self.classes == 2:
            margins = self._signs * logits
            odds = np.exp(-np.abs(margins))
            likely = 1 / (1 + odds)
            unlikely = odds * likely
            loss = (np.log1p(odds) - np.minimum(margins, 0)).sum()
            residual = self._signs * np.where(margins > 0, unlikely, likely)
            return Point(loss, np.where(logits > 0, likely, unlikely), likely * unlikely, residual)
        top = logits.argmax(axis=0), np.arange(len(self.codes))
        gaps = logits - logits[top]
        odds = np.exp(gaps)
        odds[top] = 0.0
        others = odds.sum(axis=0)
        odds[top] = 1.0
        chances = odds / (1 + others)
        rest = 1 - chances
        rest[top] = others / (1 + others)
        loss = (np.log1p(others) - gaps[self.codes, top[1]]).sum()
        return Point(loss, chances, chances * rest, np.where(self.outcomes, rest, -chances))

    def hessian(self, chances: Floats, variance: Floats, chosen: Mask) -> Floats:
        """The curvature among the `chosen` weights, in the order of `weights[chosen]`."""
        outputs, columns = np.nonzero(chosen)
        edges = np.searchsorted(outputs, np.arange(len(chosen) + 1))
        hessian = np.zeros((len(columns), len(columns)))
        for rows in row_blocks(len(self.codes), len(columns)):
            block = self._columns(rows, columns)
            if len(chosen) == 1:
                block *= np.sqrt(variance[:, rows])
                hessian += block @ block.T
                continue
            own = []
            for output in range(len(chosen)):
                part = slice(edges[output], edges[output + 1])
                weighted = block[part] * np.sqrt(variance[output, rows])
                own.append((part, hessian[part, part] + weighted @ weighted.T))
                block[part] *= chances[output, rows]
            hessian -= block @ block.T
            for part, square in own:
                hessian[part, part] = square
        return hessian

    def bend(self, point: Point, step: Floats) -> Floats:
        """The Hessian times `step`, without forming the Hessian."""
        moved = self.logits(step)
        if self.classes == 2:
            return self.pull(point.variance * moved)
        return self.pull(point.chances * (moved - (point.chances * moved).sum(axis=0)))

    def rounding(self, point: Point, weights: Floats) -> Floats:
        """How far the gradient can move when each weight and each residual is rounded once."""
        total = np.zeros_like(weights)
        for rows in row_blocks(*self.design.shape):
            block = np.abs(self._columns(rows, np.arange(len(self.sizes))))
            reach = (np.abs(weights) @ block).max(axis=0)
            total += (np.abs(point.residual[:, rows]) + point.variance[:, rows] * reach) @ block.T
        return EPS * total

    def _columns(self, rows: slice, columns: Ints) -> Floats:
        """A copy, shaped (columns, rows), where column 0 is the intercept's."""
        design = self.design[rows].T
        block = design[columns - 1] if len(design) else np.empty((len(columns), design.shape[1]))
        block[columns == 0] = 1.0
        return block
