"""Gradient descent on a linear model with a penalty, kept step by step to be watched."""

import numpy as np

from genlab.arrays import Floats
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import dot
from genlab.models.logistic.loss_kernels import exponentiate


@compiled
def descend(
    columns: Floats,
    y: Floats,
    logistic: bool,
    start: Floats,
    rate: float,
    steps: int,
    l1: Floats,
    l2: Floats,
    proximal: bool,
) -> Floats:
    """The weights after 0, 1, … steps on the mean loss + Σ l1·|w| + ½·l2·w².

    The loss is the log loss, or else half the squared error. A subgradient step treats the penalty
    as more loss. A proximal step follows the loss, then shrinks each weight, stopping at zero.
    """
    count, rows = columns.shape
    path, w = np.empty((steps + 1, count)), start.copy()
    fitted, error = np.empty(rows), np.empty(rows)
    for step in range(steps + 1):
        fitted.fill(0.0)
        for j in range(count):
            path[step, j] = w[j]
            for i in range(rows):
                fitted[i] += w[j] * columns[j, i]
        if logistic:
            _sigmoid(fitted, error)
        for i in range(rows):
            error[i] = fitted[i] - y[i]
        for j in range(count):
            moved = w[j] - rate * dot(columns[j], error, rows) / rows
            if proximal:
                w[j] = np.copysign(max(abs(moved) - rate * l1[j], 0.0), moved) / (1 + rate * l2[j])
            else:
                w[j] = moved - rate * (l2[j] * w[j] + l1[j] * np.sign(w[j]))
    return path


@compiled
def _sigmoid(logits: Floats, odds: Floats) -> None:
    for i in range(len(logits)):
        odds[i] = -abs(logits[i])
    exponentiate(odds)
    for i in range(len(logits)):
        logits[i] = (1.0 if logits[i] > 0 else odds[i]) / (1 + odds[i])
