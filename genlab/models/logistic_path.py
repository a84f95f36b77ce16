"""Logistic fits on one design: a path of penalties, or none. Each first reduces its problem."""

from dataclasses import replace

import numpy as np
from scipy.linalg import qr

from genlab.arrays import EPS, Floats, Mask
from genlab.models.logistic_loss import LogLoss, row_blocks
from genlab.models.logistic_newton import Newton, Penalty
from genlab.models.logistic_separation import is_separable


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
    newton, start = Newton(loss), loss.base_rate() * (1 - factor)
    weights, converged = np.empty((len(Cs), *start.shape)), np.empty(len(Cs), dtype=bool)
    for i in np.argsort(Cs, kind="stable"):
        solution = newton.minimise(Penalty(share / Cs[i], (1 - share) / Cs[i], factor), start)
        start = weights[i] = solution.weights
        converged[i] = solution.converged
    if len(start) > 1 and not penalize_intercept:
        weights[..., 0] -= weights[..., 0].mean(axis=1, keepdims=True)
    return weights, converged


def unpenalised(loss: LogLoss) -> tuple[Floats, bool, bool]:
    """The weights, whether they are as good as can be, and whether the rows are separable.

    It overwrites the design, which must be centred, with orthogonal columns of the same span.
    Those keep Newton's systems well conditioned, and give the weights of least norm.
    """
    design = loss.design
    rows, columns = design.shape
    triangle = design[:0]
    for block in row_blocks(rows, columns // 4):
        triangle = np.linalg.qr(np.vstack([triangle, design[block]]), mode="r")
    _, sizes, axes = np.linalg.svd(triangle, full_matrices=False)
    rank = np.count_nonzero(sizes > 4 * EPS * np.sqrt(max(rows, columns)) * sizes.max(initial=0))
    axes = axes[:rank] * (np.sqrt(rows) / sizes[:rank, None]) * (loss.sizes[1:] > 0)
    for block in row_blocks(rows, columns):
        design[block, :rank] = design[block] @ axes.T
    loss = replace(loss, design=design[:, :rank])
    solution = Newton(loss).minimise(Penalty(0.0, 0.0, np.zeros(1 + rank)), loss.base_rate())
    separable = is_separable(loss, solution)
    return _restored(solution.weights, axes), solution.converged or separable, separable


def _restored(weights: Floats, axes: Floats) -> Floats:
    """Weights on the original columns, from those on the combinations `axes`."""
    return np.concatenate([weights[..., :1], weights[..., 1:] @ axes], axis=-1)
