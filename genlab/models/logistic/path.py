"""Logistic fits on one design: a path of penalties, or none. Each first reduces its problem."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.linalg import qr

from genlab.arrays import Floats, Mask
from genlab.models.blocks import row_blocks
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.newton import Newton
from genlab.models.logistic.objective import ElasticNetPenalty, Iterate
from genlab.models.logistic.separation import is_separable
from genlab.models.svd import ThinSVD, noise_level


def penalised(
    loss: LogLoss, Cs: Floats, share: float, *, penalize_intercept: bool
) -> tuple[Floats, Mask]:
    """The weights at each C, and whether they are optimal. `share` is the penalty's L1 part."""
    rows, columns = loss.design.shape
    if share == 0 and columns > rows:
        design, restore = _in_row_space(loss.design)
        reduced = replace(loss, design=design)
        weights, converged = penalised(reduced, Cs, 0.0, penalize_intercept=penalize_intercept)
        return _restored(weights, lambda w: restore(w) * (loss.norms[1:] > 0)), converged

    factor = np.concatenate([[float(penalize_intercept)], np.ones(columns)])
    ascending, position = np.unique(Cs.clip(1e-300), return_inverse=True)  # keeps 1/C finite
    penalties = [ElasticNetPenalty(share / C, (1 - share) / C, factor) for C in ascending.tolist()]
    start = loss.base_rate() * (1 - factor)
    weights = np.zeros((len(penalties), *start.shape))
    converged = np.empty(len(penalties), dtype=bool)
    newton, fit = Newton(loss, penalties[0]), Iterate.of(loss, penalties[0], start)
    for i, penalty in enumerate(penalties):
        fit = Iterate.of(loss, penalty, fit.weights, fit.evaluation)
        fit, converged[i] = newton.minimise(penalty, fit)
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
    _, singular_values, axes = np.linalg.svd(triangle, full_matrices=False)
    noise = noise_level(max(rows, columns)) * singular_values.max(initial=0)
    rank = np.count_nonzero(singular_values > noise)
    axes = axes[:rank] * (np.sqrt(rows) / singular_values[:rank, None]) * (loss.norms[1:] > 0)
    for block in row_blocks(rows, columns):
        design[block, :rank] = design[block] @ axes.T
    loss = replace(loss, design=design[:, :rank])
    none = ElasticNetPenalty(0.0, 0.0, np.zeros(1 + rank))
    fit, converged = Newton(loss, none).minimise(none, Iterate.of(loss, none, loss.base_rate()))
    separable = is_separable(loss, fit)
    return _restored(fit.weights, lambda w: w @ axes), converged or separable, separable


def _in_row_space(design: Floats) -> tuple[Floats, Callable[[Floats], Floats]]:
    """A design of fewer columns, and the map back from its weights.

    Weight outside the span of the rows adds L2 penalty and changes no prediction.
    """
    if svd := ThinSVD.by_gram(design):
        return svd.U * svd.s, svd.weights
    span, triangle = qr(design.T, mode="economic", check_finite=False)
    return triangle.T, lambda weights: weights @ span.T


def _restored(weights: Floats, restore: Callable[[Floats], Floats]) -> Floats:
    """Weights on the original columns, from those on combinations of them."""
    slopes = restore(np.vstack(list(weights[..., 1:])))
    return np.concatenate([weights[..., :1], slopes.reshape(*weights.shape[:-1], -1)], axis=-1)
