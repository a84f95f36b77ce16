"""Minimise log loss + penalty by (proximal) Newton steps, and check the optimality conditions."""

from typing import NamedTuple

import numpy as np

from genlab.arrays import EPS, Floats
from genlab.models.linear import lasso
from genlab.models.logistic.kernels import promise, review
from genlab.models.logistic.loss import LogLoss, Point
from genlab.models.logistic.steps import Penalty, Steps

MAX_STEPS = 1000  # ten is usual; nearly separable rows at a high degree can take hundreds
AIM = 1e-6  # stop at this violation, well inside the tolerance that decides `converged`
AIM_ESTIMATED = 5e-5  # without exact Hessians, each further digit costs as much as the first
AIM_UNPENALISED = 1e-10  # no penalty bounds the error in flat directions
SEPARATED = 0.01  # a summed loss below this gives every row's own class a chance above 0.99


class Trial(NamedTuple):
    """Weights, and how they do."""

    weights: Floats
    point: Point
    objective: float

    @classmethod
    def of(cls, loss: LogLoss, penalty: Penalty, weights: Floats) -> Trial:
        point = loss.at(weights)
        return cls(weights, point, point.loss + penalty(weights))


def minimise(steps: Steps, penalty: Penalty, fit: Trial) -> tuple[Trial, bool]:
    """Descend from `fit`, and say if the end is optimal. Rows that come apart end it early."""
    loss, least, stalls, flat = steps.loss, np.inf, 0, False
    # An elastic net's yardstick can be far above its L1 strength, which decides the zeros.
    penalised, care = bool(penalty), 0.1 if penalty.l1 and penalty.l2 else 1.0
    steps.begin(penalty)
    terms, yardstick = (penalty.factor, penalty.l1, penalty.l2), np.empty(len(penalty.factor))
    violation = np.empty(fit.weights.shape)
    for taken in range(MAX_STEPS + 1):
        weights, point, descent = fit.weights, fit.point, np.empty(violation.shape)
        worst, bulk = review(
            point.pull, weights, *terms, loss.sizes, point.residual, descent, violation, yardstick
        )
        aim = (AIM if steps.life == 1 else AIM_ESTIMATED) if penalised else AIM_UNPENALISED
        if worst <= aim * care or (not penalised and point.loss < SEPARATED):
            return fit, True
        # Once rounding hides the objective's gains, go on only while the violation shrinks.
        stalls = stalls + 1 if flat and worst > 0.9 * least else 0
        least = min(least, worst) if flat else worst
        if stalls >= 3 * steps.life or taken == MAX_STEPS:
            break

        step = steps.step(weights, point, descent, violation)
        promised = promise(descent, weights, step, penalty.factor, penalty.l1)
        noise = float(EPS) * (64 * fit.objective + bulk)
        reached = _search(loss, penalty, fit, step, promised, noise)
        fit, flat = reached, reached.objective >= fit.objective - noise
    allowed = lasso.TOLERANCE * yardstick + loss.rounding(point, weights)
    return fit, bool((violation <= allowed).all())


def _search(
    loss: LogLoss, penalty: Penalty, fit: Trial, step: Floats, promised: float, noise: float
) -> Trial:
    """Halve the step until it gains a share of what it promised, give or take rounding `noise`."""
    for halvings in range(50):
        length = 0.5**halvings
        trial = Trial.of(loss, penalty, fit.weights + (length * step if halvings else step))
        if trial.objective <= fit.objective - 1e-4 * length * promised + noise:
            return trial
    return fit
