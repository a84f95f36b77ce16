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
    """The loss at some weights."""

    loss: float
    residual: Floats  # outcome - chance, shaped (outputs, rows)

    @property
    def variance(self) -> Floats:
        """chance·(1 - chance)."""
        miss = np.abs(self.residual)
        miss *= 1 - miss
        return miss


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
        """No chance is subtracted from 1: near separation, the remainder is all that counts."""
        logits = self.logits(weights)
        if self.classes == 2:
            margins = self._signs * logits
            odds = np.exp(-np.abs(margins))
            loss = (np.log1p(odds) - np.minimum(margins, 0)).sum()
            return Point(loss, self._signs * np.where(margins > 0, odds, 1.0) / (1 + odds))
        own = self.codes, np.arange(len(self.codes))
        logits -= logits.max(axis=0)
        behind = logits[own]
        odds = np.exp(logits, out=logits)
        odds[own] = 0.0
        rivals = odds.sum(axis=0)
        odds[own] = -rivals
        odds /= -(np.exp(behind) + rivals)
        return Point((np.log1p(np.expm1(behind) + rivals) - behind).sum(), odds)

    def chances(self, point: Point) -> Floats:
        return self.outcomes - point.residual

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

    def least_squares(self, point: Point, chosen: Mask) -> tuple[Floats, Floats]:
        """A and b, with a row for each residual, where ½‖b - A·step‖² is the quadratic model."""
        outputs, columns = np.nonzero(chosen)
        chances, block = self.chances(point), self._columns(slice(None), columns)
        curvature = point.variance if self.classes == 2 else chances
        root = np.sqrt(np.maximum(curvature, 1e-12 * np.abs(point.residual) + 1e-200))
        A = block[:, None] * root
        if self.classes > 2:
            A *= np.eye(self.classes)[outputs, :, None] - chances[outputs, None]
        return A.reshape(len(columns), -1).T, (point.residual / root).ravel()

    def bend(self, chances: Floats, step: Floats) -> Floats:
        """The Hessian times `step`, without forming the Hessian."""
        moved = self.logits(step)
        moved -= chances * moved if self.classes == 2 else np.einsum("ki,ki->i", chances, moved)
        moved *= chances
        return self.pull(moved)

    def rounding(self, point: Point, weights: Floats) -> Floats:
        """How far the gradient can move when each weight and each residual is rounded once."""
        total, variance = np.zeros_like(weights), point.variance
        for rows in row_blocks(*self.design.shape):
            block = np.abs(self._columns(rows, np.arange(len(self.sizes))))
            reach = (np.abs(weights) @ block).max(axis=0)
            total += (np.abs(point.residual[:, rows]) + variance[:, rows] * reach) @ block.T
        return EPS * total

    def _columns(self, rows: slice, columns: Ints) -> Floats:
        """A copy, shaped (columns, rows), where column 0 is the intercept's."""
        design = self.design[rows].T
        block = design[columns - 1] if len(design) else np.empty((len(columns), design.shape[1]))
        block[columns == 0] = 1.0
        return block
