"""Logistic fits on the first m rows for many m, each started from the one before."""

from dataclasses import replace

import numpy as np
from scipy.special import xlogy

from genlab.arrays import Floats, Ints, Labels
from genlab.models.logistic.fits import LogisticFits
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.newton import Newton
from genlab.models.logistic.objective import ElasticNetPenalty, Iterate

FARTHEST = 1e4  # standard deviations; a row beyond that would cost the shared basis its digits


def warm_started(
    l1: float, l2: float, standardize: bool, fit: LogisticFits, X: Floats, y: Labels, sizes: Ints
) -> LogisticFits:
    """An `Extend` for penalised fits. Each size is centred and scaled on its own rows."""
    terms, classes = fit.basis, len(fit.classes)
    # A term that is constant on the first rows has no place in their basis.
    if classes < 2 or not terms.gain.all() or not 0 < len(terms.gain) <= sizes[0]:
        return fit
    with np.errstate(over="ignore", invalid="ignore"):
        columns = np.asfortranarray(terms(X))
        near = (np.abs(columns) < FARTHEST * terms.gain * terms.spread).all(axis=1)
    sizes = sizes[np.logical_and.accumulate(near & np.isin(y, fit.classes))[sizes - 1]]
    if len(sizes) < 2:
        return fit
    columns, codes = columns[: sizes[-1]], np.searchsorted(fit.classes, y[: sizes[-1]])

    def running(values: Floats) -> Floats:
        return values.cumsum(axis=0)[sizes - 1] / sizes[:, None]

    means, shares = running(columns), running(np.eye(classes)[codes])
    gains = (running(columns**2) - means**2) ** -0.5 if standardize else np.ones(means.shape)
    base_losses = -(1 - 1e-9) * sizes * xlogy(shares, shares).sum(axis=1)
    penalty = ElasticNetPenalty(l1, l2, np.append(0.0, np.ones(len(terms.gain))))
    weights = np.column_stack([fit.offset[0], fit.weights[0]])[None].repeat(len(sizes), axis=0)
    converged, moves = fit.converged.repeat(len(sizes)), np.diff(means, axis=0) * gains[:-1]
    for i, m in enumerate(sizes.tolist()[1:], 1):
        loss = LogLoss((columns[:m] - means[i]) * gains[i], codes[:m], classes)
        weights[i] = weights[i - 1]
        weights[i, :, 0] += weights[i, :, 1:].dot(moves[i - 1])
        start = Iterate.of(loss, penalty, weights[i])
        if not start.objective < base_losses[i]:  # where the base rate is best, its ties stay exact
            start = Iterate.of(loss, penalty, loss.base_rate())
        end, converged[i] = Newton(loss, penalty).minimise(penalty, start)
        weights[i] = end.weights
    slopes = weights[..., 1:] * gains[:, None]
    offset = weights[..., 0] - (slopes * means[:, None]).sum(axis=-1)
    separable = fit.separable.repeat(len(sizes))
    return replace(fit, weights=slopes, offset=offset, converged=converged, separable=separable)
