"""The summed log loss of a linear classifier, with its gradient and Hessian.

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
from genlab.models.logistic.loss_kernels import residuals, two_class_pass, variances, weighted


class Evaluation(NamedTuple):
    """The loss at some weights."""

    loss: float
    residual: Floats  # outcome - probability, shaped (outputs, rows)
    neg_gradient: Floats

    @property
    def variance(self) -> Floats:
        """p·(1 - p), for each probability p."""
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
    def norms(self) -> Floats:
        """The length of each column, the intercept's first."""
        squares = np.einsum("ij,ij->j", self.design, self.design)
        return np.sqrt(np.concatenate([[len(self.codes)], squares]))

    @cached_property
    def uniform_draws(self) -> Floats:
        """A seeded random number for each row, to sample them by."""
        return np.random.default_rng(0).random(len(self.codes))

    def base_rate(self) -> Floats:
        """The best weights that use no column."""
        logs = np.log(np.bincount(self.codes))
        weights = np.zeros((self.outputs, len(self.norms)))
        weights[:, 0] = logs[1] - logs[0] if self.classes == 2 else logs - logs.mean()
        return weights

    def logits(self, weights: Floats) -> Floats:
        return weights[:, 1:] @ self.design.T + weights[:, :1]

    def at(self, weights: Floats) -> Evaluation:
        """Each block of rows serves both products while it is in the processor's cache."""
        residual, neg_gradient = np.empty((len(weights), len(self.codes))), np.zeros(weights.shape)
        if self.classes == 2:
            loss = two_class_pass(self.columns, weights, self.codes, residual, neg_gradient)
            return Evaluation(loss, residual, neg_gradient)
        loss = 0.0
        for rows in row_blocks(*self.design.shape):
            block = self.design[rows]
            logits = weights[:, 1:] @ block.T
            loss += residuals(logits, weights, self.codes, rows.start, residual, neg_gradient)
            neg_gradient[:, 1:] += residual[:, rows] @ block
        return Evaluation(loss, residual, neg_gradient)

    def proba(self, evaluation: Evaluation) -> Floats:
        return self.outcomes - evaluation.residual

    def hessian(self, proba: Floats, variance: Floats, positions: Ints, rows: Ints) -> Floats:
        """The Hessian among ascending positions in the flattened weights, from these rows.

        `proba` and `variance` have a column for each of `rows`.
        """
        if len(variance) == 1:
            return self.gram(np.sqrt(variance), positions, rows)
        outputs, columns = np.divmod(positions, len(self.norms))
        hessian = -self.gram(proba, positions, rows)
        for output in np.unique(outputs):
            own = slice(*outputs.searchsorted([output, output + 1]))
            hessian[own, own] = self.gram(np.sqrt(variance[None, output]), columns[own], rows)
        return hessian

    def gram(self, scale: Floats, positions: Ints, rows: Ints) -> Floats:
        """The cross-products of the positions' columns, each times its output's `scale`."""
        parts = row_blocks(len(rows), len(positions))
        if len(parts) == 1:
            block = np.empty((len(positions), len(rows)))
            weighted(self.columns, rows, positions, np.ascontiguousarray(scale), block)
            return block.dot(block.T)
        return reduce(iadd, (self.gram(scale[:, part], positions, rows[part]) for part in parts))

    def centred(self, weights: Floats) -> Floats:
        """The least weights with the same probabilities: each column's sum to 0 over classes."""
        return weights if self.classes == 2 else weights - weights.sum(axis=0) / self.classes

    def rounding(self, evaluation: Evaluation, weights: Floats) -> Floats:
        """How far the gradient can move when each weight and each residual is rounded once."""
        total, variance = np.zeros_like(weights), evaluation.variance
        for rows in row_blocks(*self.design.shape):
            block = np.abs(np.insert(self.design[rows].T, 0, 1.0, axis=0))
            reach = (np.abs(weights) @ block).max(axis=0)
            total += (np.abs(evaluation.residual[:, rows]) + variance[:, rows] * reach) @ block.T
        return EPS * total
