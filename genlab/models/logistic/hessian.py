"""The Hessian of a sample of the rows, and its Cholesky factor.

A Hessian only steers the steps. The gradient always uses every row, so no estimate moves the
optimum. A position is an index into the flattened weights.
"""

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import Floats, Ints
from genlab.models.compiler import compiled
from genlab.models.logistic.loss import LogLoss

TALL = 2000  # rows; no sample is smaller
ROWS_EACH = 30  # a sample has at least so many rows for each column, and a sixth as many a weight
DRIFT = 0.25  # once the loss has moved by this share, a Hessian is out of date


def sampled_hessian(loss: LogLoss, proba: Floats, variance: Floats, positions: Ints) -> Floats:
    """As `LogLoss.hessian`, from rows drawn in proportion to their curvature."""
    count, rows, width = len(positions), len(loss.codes), len(loss.norms)
    size = max(ROWS_EACH * max(min(count, width), count / 6), TALL, rows / 16)
    if size >= rows:
        return loss.hessian(proba, variance, positions, np.arange(rows))
    curvature = variance.sum(axis=0)
    inclusion = curvature * (size / (curvature.sum() + 1e-200))
    drawn = np.flatnonzero(loss.uniform_draws < inclusion)
    weight = 1 / np.minimum(inclusion[drawn], 1)
    sample = proba.take(drawn, axis=1) * np.sqrt(weight), variance.take(drawn, axis=1) * weight
    hessian = loss.hessian(*sample, positions, drawn)
    # A sample can miss a rare category, which would then seem to have no curvature.
    floor = 0.1 * np.outer(variance.mean(axis=1), loss.norms**2).take(positions)
    np.fill_diagonal(hessian, np.maximum(hessian.diagonal(), floor))
    return hessian


def cholesky(hessian: Floats, at: Ints, positions: Ints, ridge: Floats) -> Floats:
    """The lower factor of Hessian + ridge, on the rows and columns `at` that hold `positions`.

    It is damped just enough to exist. That shortens steps along flat directions, and leaves the
    optimum where it is.
    """
    for damping in (1e-15, 1e-14, 1e-12, 1e-9, 1e-6, 1e-3, 1.0):
        damped = _damped(hessian, at, positions, ridge, damping)
        factor, failed = lapack.dpotrf(damped.T, overwrite_a=True)
        if not failed:
            break
    return factor.T


@compiled
def _damped(hessian: Floats, at: Ints, positions: Ints, ridge: Floats, damping: float) -> Floats:
    """Only the lower triangle is filled."""
    out = np.empty((len(at), len(at)))
    for i in range(len(at)):
        for j in range(i + 1):
            out[i, j] = hessian[at[i], np.uintp(at[j])]
        out[i, i] = max(out[i, i] + ridge[positions[i] % len(ridge)], 1e-200) * (1 + damping)
    return out
