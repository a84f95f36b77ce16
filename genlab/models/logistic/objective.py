"""The log loss plus a penalty, and how far some weights are from its optimality conditions."""

from typing import NamedTuple

import numpy as np

from genlab.arrays import EPS, Floats
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import dot, violation
from genlab.models.logistic.loss import Evaluation, LogLoss


class ElasticNetPenalty(NamedTuple):
    """l1·‖w‖₁ + ½·l2·‖w‖². Either strength may be 0."""

    l1: float
    l2: float
    factor: Floats  # 1 for each column that is penalised, 0 for a free intercept


class Iterate(NamedTuple):
    """Weights, and all that Newton's method needs to know about them."""

    weights: Floats
    evaluation: Evaluation  # of the loss alone
    objective: float
    noise: float  # how far rounding can move the objective
    descent: Floats  # minus the gradient of all but the L1 term
    violation: Floats  # of each weight's optimality condition; below 0 if there is room to spare
    scale: Floats  # for each column, what its violations are measured against
    worst: float  # the largest violation, as a share of its scale

    @classmethod
    def of(
        cls,
        loss: LogLoss,
        penalty: ElasticNetPenalty,
        weights: Floats,
        evaluation: Evaluation | None = None,
    ) -> Iterate:
        """Pass `evaluation` where the loss at these weights is already known."""
        evaluation = evaluation or loss.at(weights)
        return cls(weights, evaluation, *_assess(weights, *evaluation, *penalty, loss.norms))


@compiled
def _assess(
    weights: Floats,
    loss: float,
    residual: Floats,
    neg_gradient: Floats,
    l1: float,
    l2: float,
    factor: Floats,
    norms: Floats,
) -> tuple[float, float, Floats, Floats, Floats, float]:
    """The fields of `Iterate` from `objective` on.

    A violation's scale is the penalty's largest gradient. A strong penalty would then excuse any
    intercept, so the scale is capped at a hundredth of the largest gradient that the loss can have.
    """
    descent, violations = np.empty(weights.shape), np.empty(weights.shape)
    squares, penalty, largest, logit_size, worst = 0.0, 0.0, 0.0, 0.0, 0.0
    for k in range(len(weights)):
        squares += dot(residual[k], residual[k], residual.shape[1])
        for j in range(len(factor)):
            size = abs(weights[k, j]) * factor[j]
            penalty += size * (l1 + l2 / 2 * size)
            largest = max(largest, size)
            logit_size += abs(weights[k, j]) * norms[j]
            descent[k, j] = neg_gradient[k, j] - l2 * factor[j] * weights[k, j]
            violations[k, j] = violation(descent[k, j], weights[k, j], l1 * factor[j])
    residual_norm, scale = np.sqrt(squares), np.empty(len(factor))
    penalty_gradient = l1 + l2 * largest if l1 + l2 * largest else np.inf
    for j in range(len(factor)):
        norm = max(norms[j], norms[0])  # or a column of rounding errors would decide
        scale[j] = min(0.01 * residual_norm * norm, penalty_gradient) + 1e-200
    for k in range(len(weights)):
        for j in range(len(factor)):
            if not violations[k, j] <= worst * scale[j]:
                worst = violations[k, j] / scale[j]
    noise = EPS * (64 * (loss + penalty) + min(residual_norm, 1.0) * logit_size)
    return loss + penalty, noise, descent, violations, scale, worst


@compiled
def first_order_gain(
    weights: Floats, descent: Floats, step: Floats, l1: float, factor: Floats
) -> float:
    """What a step takes off the objective. The two L1 norms can be all but equal, so go by term."""
    total = 0.0
    for k in range(len(weights)):
        for j in range(len(factor)):
            shrinkage = abs(weights[k, j]) - abs(weights[k, j] + step[k, j])
            total += descent[k, j] * step[k, j] + l1 * factor[j] * shrinkage
    return total
