"""Logistic fits on one design: a path of penalties, or none. Each first reduces its problem."""

from dataclasses import replace
from math import prod

import numpy as np
from scipy.linalg import qr

from genlab.arrays import EPS, Floats, Mask
from genlab.models.logistic_loss import LogLoss, row_blocks
from genlab.models.logistic_newton import Trial, minimise
from genlab.models.logistic_separation import is_separable
from genlab.models.logistic_steps import Penalty, Steps


def penalised(
    loss: LogLoss, Cs: Floats, share: float, *, penalize_intercept: bool
) -> tuple[Floats, Mask]:
    """The weights at each C, and whether they are optimal. `share` is the penalty's L1 part."""
    rows, columns = loss.design.shape
    if share == 0 and columns > rows:
        # Weight outside the span of the rows adds penalty and changes no prediction.
        span, triangle = qr(loss.design.T, mode="economic", check_finite=False)
        reduced = replace(loss, design=triangle.T)
        weights, converged = penalised(reduced, Cs, 0.0, penalize_intercept=penalize_intercept)
        return _restored(weights, span.T * (loss.sizes[1:] > 0)), converged

    factor = np.concatenate([[float(penalize_intercept)], np.ones(columns)])
    ascending, position = np.unique(Cs, return_inverse=True)
    penalties = [Penalty(share / C, (1 - share) / C, factor) for C in ascending.tolist()]
    steps, logs = Steps(loss, penalties[0]), np.log(ascending)
    fit = Trial.of(loss, penalties[0], loss.base_rate() * (1 - factor))
    weights = np.empty((len(penalties), *fit.weights.shape))
    converged = np.empty(len(penalties), dtype=bool)
    for i, penalty in enumerate(penalties):
        fit = Trial(fit.weights, fit.point, fit.point.loss + penalty(fit.weights))
        if i > 1:
            recent = slice(max(0, i - (2 if share else 5)), i)  # an L1 path has corners
            ahead = _extrapolated(logs[recent].tolist(), weights[recent], logs[i])
            if share:
                ahead[(ahead * fit.weights <= 0) & (factor > 0)] = 0.0
            fit = min(fit, Trial.of(loss, penalty, ahead), key=lambda trial: trial.objective)
        fit, converged[i] = minimise(steps, penalty, fit)
        weights[i] = fit.weights
    if loss.classes > 2 and not penalize_intercept:
        weights[..., 0] -= weights[..., 0].mean(axis=1, keepdims=True)
    return weights[position], converged[position]


def unpenalised(loss: LogLoss) -> tuple[Floats, bool, bool]:
    """The weights, whether they are as good as can be, and whether the rows are separable.

    It overwrites the design, which must be centred, with orthogonal columns of the same span.
    Those keep Newton's systems well conditioned, and give the weights of least norm.
    """
    design = loss.design
    rows, columns = design.shape
    triangle = design[:0]
    for block in row_blocks(rows, columns):
        triangle = qr(np.vstack([triangle, design[block]]), mode="raw", check_finite=False)[1]
    _, sizes, axes = np.linalg.svd(triangle, full_matrices=False)
    rank = np.count_nonzero(sizes > 4 * EPS * np.sqrt(max(rows, columns)) * sizes.max(initial=0))
    axes = axes[:rank] * (np.sqrt(rows) / sizes[:rank, None]) * (loss.sizes[1:] > 0)
    for block in row_blocks(rows, columns):
        design[block, :rank] = design[block] @ axes.T
    loss = replace(loss, design=design[:, :rank])
    none = Penalty(0.0, 0.0, np.zeros(1 + rank))
    fit, converged = minimise(Steps(loss, none), none, Trial.of(loss, none, loss.base_rate()))
    separable = is_separable(loss, fit)
    return _restored(fit.weights, axes), converged or separable, separable


def _extrapolated(known: list[float], weights: Floats, at: float) -> Floats:
    """The polynomial through the last few solutions, which saves about half the Newton steps."""
    shares = [prod((at - b) / (a - b) for b in known if b != a) for a in known]
    return np.einsum("i,ijk->jk", shares, weights)


def _restored(weights: Floats, axes: Floats) -> Floats:
    """Weights on the original columns, from those on the combinations `axes`."""
    return np.concatenate([weights[..., :1], weights[..., 1:] @ axes], axis=-1)
