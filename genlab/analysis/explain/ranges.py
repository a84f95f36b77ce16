"""A 90% range around a predicted number, from out-of-fold errors (conformal prediction)."""

import math
from dataclasses import dataclass, replace

import numpy as np

from genlab.analysis.planning.plan import Plan
from genlab.arrays import Floats

LEVEL = 0.9
BIN_ROWS, MAX_BINS = 80, 8  # for the size of the errors at each size of prediction


@dataclass(frozen=True, eq=False)
class Ranges:
    """A range is wider where errors were larger, and longer on the side to which they lean."""

    knots: Floats  # predictions, ascending
    scales: Floats  # the mean size of the errors at each
    below: float  # the range's ends, in scales from the prediction
    above: float
    never_negative: bool
    coverage: float = math.nan  # the share of held-out rows inside ranges that others' errors set
    checked: int = 0  # how many rows that is a share of

    def around(self, predictions: Floats) -> tuple[Floats, Floats]:
        """The low and the high end for each prediction."""
        scale = np.interp(predictions, self.knots, self.scales)
        low, high = predictions + self.below * scale, predictions + self.above * scale
        return np.maximum(low, np.minimum(predictions, 0)) if self.never_negative else low, high

    def coverage_on(self, y: Floats, predictions: Floats) -> float:
        """The share of these rows, such as an opened test set's, that lie inside their range."""
        low, high = self.around(predictions)
        slack = 1e-9 * np.abs(y).max()  # an exact fit misses only by rounding
        return float(np.mean((low - slack <= y) & (y <= high + slack)))


def ranges_of(plan: Plan, predictions: Floats) -> Ranges:
    """The ranges that a trial's out-of-fold predictions give.

    For `coverage`, each fold is checked against ranges from the other folds' errors, or forward
    in time from the earlier folds' alone.
    """
    y, fold = plan.y[plan.folds.scored], plan.folds.fold[plan.folds.scored]
    shares, sizes = [], []
    for k in np.unique(fold):
        own, others = fold == k, fold < k if plan.folds.forward else fold != k
        if others.any():
            shares.append(
                _learn(y[others], predictions[others]).coverage_on(y[own], predictions[own])
            )
            sizes.append(int(own.sum()))
    coverage = float(np.average(shares, weights=sizes)) if sizes else math.nan
    return replace(_learn(y, predictions), coverage=coverage, checked=sum(sizes))


def _learn(y: Floats, predictions: Floats) -> Ranges:
    errors, count = y - predictions, int(np.clip(len(y) // BIN_ROWS, 1, MAX_BINS))
    edges = np.quantile(predictions, np.arange(1, count) / count)
    bins = np.unique(np.searchsorted(edges, predictions), return_inverse=True)[1]
    sizes, overall = np.bincount(bins), np.abs(errors).mean() or 1.0
    knots = np.bincount(bins, predictions) / sizes
    scales = (np.bincount(bins, np.abs(errors)) + overall) / (sizes + 1)  # never 0
    scaled = errors / np.interp(predictions, knots, scales)
    # The k-th of n errors has k / (n + 1) of new errors below it, which is Weibull's rule.
    below, above = np.quantile(scaled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], method="weibull")
    return Ranges(knots, scales, min(float(below), 0.0), max(float(above), 0.0), bool(y.min() >= 0))
