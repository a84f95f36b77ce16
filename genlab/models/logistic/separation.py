"""Decide whether the unpenalised log loss has a finite minimum.

It has none when some direction raises a row's margin over a wrong class and lowers no margin
(Albert and Anderson, 1984). A linear programme over all rows and weights would decide that, slowly.
But once Newton's method has levelled off, such a direction can move only margins that are already
large. That leaves few directions to search, and usually none.
"""

import numpy as np
from scipy.optimize import linprog

from genlab.arrays import Floats
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.newton import SEPARATED
from genlab.models.logistic.objective import Iterate

NEGLIGIBLE = 1e-4  # a wrong class with a smaller probability may be on its way to 0
SLACK = 1e-8  # a margin that falls by less, for a direction of about unit length, has not moved
BATCH = 300  # constraints added to the linear programme at a time


def is_separable(loss: LogLoss, fit: Iterate) -> bool:
    """The design's columns must be orthogonal, with a mean square of 1."""
    if fit.evaluation.loss < SEPARATED:
        return True
    basis = _free_directions(loss, fit)
    if not len(basis):
        return False
    # What the fit has already run along is nearly always such a direction.
    coordinates = np.tensordot(basis, fit.weights - _first_class(fit.weights), 2)
    margins = _margins(
        loss, np.tensordot(coordinates / (np.abs(coordinates).max() or 1.0), basis, 1)
    )
    if margins.min() >= -SLACK and margins.max() > 1e3 * SLACK:
        return True

    # Maximise the sum of all margins, adding the constraints that the last answer broke.
    counts = loss.classes * loss.outcomes - 1.0
    total = np.column_stack([counts.sum(axis=1), counts @ loss.design])
    constraints = np.empty((0, len(basis)))
    unused = np.ones(margins.shape, dtype=bool)
    while True:
        programme = linprog(
            -np.tensordot(basis, total, 2), -constraints, np.zeros(len(constraints)), bounds=(-1, 1)
        )
        if not programme.success:
            return False
        margins = _margins(loss, np.tensordot(programme.x, basis, 1))
        violated = np.flatnonzero(unused & (margins < -SLACK))
        if not len(violated):
            return bool(margins.max() > 1e3 * max(SLACK, -margins.min()))
        worst = violated[np.argsort(margins.flat[violated])[:BATCH]]
        unused.flat[worst] = False
        others, rows = np.unravel_index(worst, margins.shape)
        few = LogLoss(loss.design[rows], loss.codes[rows], loss.classes)
        added = np.array([_margins(few, each)[others, np.arange(len(rows))] for each in basis]).T
        constraints = np.vstack([constraints, added / np.linalg.norm(added, axis=1)[:, None]])


def _free_directions(loss: LogLoss, fit: Iterate) -> Floats:
    """An orthonormal basis of the changes of weights that move no margin of an uncertain row."""
    shape = fit.weights.shape
    uncertain = np.abs(fit.evaluation.residual) > NEGLIGIBLE
    if uncertain.all():
        return np.empty((0, *shape))
    if loss.classes == 2:
        proba = uncertain / 2
    else:
        uncertain |= loss.outcomes
        proba = uncertain / uncertain.sum(axis=0)
    chosen = np.ones(shape, dtype=bool)
    chosen[0] = loss.classes == 2
    among = np.flatnonzero(chosen), np.arange(len(loss.codes))
    values, vectors = np.linalg.eigh(loss.hessian(proba, proba * (1 - proba), *among))
    flat = vectors[:, values <= 1e-10 * len(loss.codes)].T
    basis = np.zeros((len(flat), *shape))
    basis[:, chosen] = flat
    return basis


def _first_class(weights: Floats) -> Floats:
    return weights[0] * (len(weights) > 1)


def _margins(loss: LogLoss, weights: Floats) -> Floats:
    """Each row's own logit minus each class's, shaped (classes, rows)."""
    logits = loss.logits(weights)
    if loss.classes == 2:
        logits = np.vstack([np.zeros_like(logits), logits])
    return logits[loss.codes, np.arange(len(loss.codes))] - logits
