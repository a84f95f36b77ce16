"""The summed log loss of a linear classifier, with its slope and curvature.

Weights are shaped (outputs, 1 + columns), intercept first. Two classes have one output, the
log-odds of the second; more classes have one each. The design holds no column of ones, and is
weighted a block of rows at a time, so that a large table is never copied.
"""

from dataclasses import dataclass
from functools import cached_property, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from genlab.arrays import EPS, Floats, Ints, Mask
from genlab.models.blocks import row_blocks
from genlab.models.logistic.kernels import variances, weighted
from genlab.models.logistic.residuals import residuals, two_class_pass


class Point(NamedTuple):
    """The loss at some weights."""

    loss: float
    residual: Floats  # outcome - chance, shaped (outputs, rows)
    pull: Floats  # minus the gradient

    @property
    def variance(self) -> Floats:
        """chance·(1 - chance)."""
        variance = np.empty(self.residual.shape)
        variances(self.residual, variance)
        return variance


@dataclass(frozen=True)
class LogLoss:
    """The loss on these rows. `codes` number the classes from 0, and every class occurs."""

    design: Floats  # best stored by columns, or `columns` is a copy
    codes: Ints
    classes: int

    @property
    def outputs(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @cached_property
    def columns(self) -> Floats:
        return np.ascontiguousarray(self.design.T)

    @cached_property
    def outcomes(self) -> Mask:
        return self.codes == np.arange(self.classes == 2, self.classes)[:, None]

    @cached_property
    def sizes(self) -> Floats:
        """The length of each column, the intercept's first."""
        squares = np.einsum("ij,ij->j", self.design, self.design)
        return np.sqrt(np.concatenate([[len(self.codes)], squares]))

    def base_rate(self) -> Floats:
        """The best weights that use no column."""
        logs = np.log(np.bincount(self.codes))
        weights = np.zeros((self.outputs, len(self.sizes)))
        weights[:, 0] = logs[1] - logs[0] if self.classes == 2 else logs - logs.mean()
        return weights

    def logits(self, weights: Floats) -> Floats:
        return weights[:, 1:] @ self.design.T + weights[:, :1]

    def at(self, weights: Floats) -> Point:
        """Each block of rows serves both products while it is in the processor's cache."""
        residual, pull = np.empty((len(weights), len(self.codes))), np.zeros(weights.shape)
        if self.classes == 2:
            loss = two_class_pass(self.columns, weights, self.codes, residual, pull)
            return Point(loss, residual, pull)
        loss = 0.0
        for rows in row_blocks(*self.design.shape):
            block = self.design[rows]
            logits = weights[:, 1:] @ block.T
            loss += residuals(logits, weights, self.codes, rows.start, residual, pull)
            pull[:, 1:] += residual[:, rows] @ block
        return Point(loss, residual, pull)

    def chances(self, point: Point) -> Floats:
        return self.outcomes - point.residual

    def hessian(self, chances: Floats, variance: Floats, positions: Ints, rows: Ints) -> Floats:
        """The curvature among ascending positions in the flattened weights, from these rows.

        `chances` and `variance` have a column for each of `rows`.
        """
        if len(variance) == 1:
            return self.gram(np.sqrt(variance), positions, rows)
        hessian = -self.gram(chances, positions, rows)
        edges = np.searchsorted(positions, len(self.sizes) * np.arange(len(variance) + 1))
        roots = np.sqrt(variance)
        for own in map(slice, edges[:-1], edges[1:], strict=True):
            hessian[own, own] = self.gram(roots, positions[own], rows)
        return hessian

    def gram(self, scale: Floats, positions: Ints, rows: Ints) -> Floats:
        """The cross-products of the positions' columns, each times its output's `scale`."""
        parts = row_blocks(len(rows), len(positions))
        if len(parts) == 1:
            block = np.empty((len(positions), len(rows)))
            weighted(self.columns, rows, positions, np.ascontiguousarray(scale), block)
            return block.dot(block.T)
        return reduce(iadd, (self.gram(scale[:, part], positions, rows[part]) for part in parts))

    def least_squares(self, point: Point, positions: Ints) -> tuple[Floats, Floats]:
        """Aᵀ and b, an entry for each residual, where ½‖b - A·step‖² is the quadratic model."""
        chances, outputs = self.chances(point), positions // len(self.sizes)
        curvature = point.variance if self.classes == 2 else chances
        root = np.sqrt(np.maximum(curvature, 1e-12 * np.abs(point.residual) + 1e-200))
        block = np.empty((len(positions), len(self.codes)))
        weighted(self.columns, np.arange(len(self.codes)), positions, np.ones(root.shape), block)
        A = block[:, None] * root
        if self.classes > 2:
            A *= np.eye(self.classes)[outputs, :, None] - chances[outputs, None]
        return A.reshape(len(positions), -1), (point.residual / root).ravel()

    def rounding(self, point: Point, weights: Floats) -> Floats:
        """How far the gradient can move when each weight and each residual is rounded once."""
        total, variance = np.zeros_like(weights), point.variance
        for rows in row_blocks(*self.design.shape):
            block = np.abs(np.insert(self.design[rows].T, 0, 1.0, axis=0))
            reach = (np.abs(weights) @ block).max(axis=0)
            total += (np.abs(point.residual[:, rows]) + variance[:, rows] * reach) @ block.T
        return EPS * total
