"""Minimise log loss + penalty by (proximal) Newton steps, and check the optimality conditions."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import EPS, Floats
from genlab.models import lasso
from genlab.models.logistic_loss import LogLoss, Point
from genlab.models.logistic_steps import Penalty, Steps

MAX_STEPS = 1000  # ten is usual; nearly separable rows at a high degree can take hundreds
AIM = 1e-7  # stop at this violation, well inside the tolerance that decides `converged`
AIM_UNPENALISED = 1e-10  # no penalty bounds the error in flat directions
SEPARATED = 0.01  # a summed loss below this gives every row's own class a chance above 0.99


@dataclass(frozen=True)
class Trial:
    """Weights, and how they do."""

    weights: Floats
    point: Point
    objective: float

    @classmethod
    def of(cls, loss: LogLoss, penalty: Penalty, weights: Floats) -> "Trial":
        point = loss.at(weights)
        return cls(weights, point, point.loss + penalty(weights))


def minimise(steps: Steps, penalty: Penalty, fit: Trial) -> tuple[Trial, bool]:
    """Descend from `fit`, and say if the end is optimal. Rows that come apart end it early."""
    loss, least, stalls, flat = steps.loss, np.inf, 0, False
    l1s, l2s = penalty.l1 * penalty.factor, penalty.l2 * penalty.factor
    reach = np.maximum(loss.sizes, loss.sizes[0])  # or a column of rounding dust would rule
    for taken in range(MAX_STEPS + 1):
        weights, point = fit.weights, fit.point
        descent = loss.pull(point.residual) - l2s * weights
        violation = lasso.violation(descent, weights, l1s) if penalty.l1 else np.abs(descent)
        # A violation is a share of the penalty's strongest pull on a weight. A strong penalty
        # would excuse any intercept, so a hundredth of what the rows could pull caps that.
        misfit = np.sqrt(np.vdot(point.residual, point.residual))
        force = penalty.l1 + np.abs(l2s * weights).max()
        yardstick = np.minimum(0.01 * misfit * reach, force or np.inf) + 1e-200
        worst = (violation / yardstick).max()
        separated = not penalty and point.loss < SEPARATED
        if separated or worst <= (AIM if penalty else AIM_UNPENALISED):
            return fit, True
        # Once rounding hides the objective's gains, go on only while the violation shrinks.
        stalls = stalls + 1 if flat and worst > 0.9 * least else 0
        least = min(least, worst) if flat else worst
        if stalls == 3 or taken == MAX_STEPS:
            break

        if penalty.l1:
            step = steps.proximal(penalty, point, descent, weights, violation)
            relief = (l1s * (np.abs(weights) - np.abs(weights + step))).sum()
        else:
            step, relief = steps.smooth(penalty, point, descent), 0.0
        noise = EPS * (64 * fit.objective + min(misfit, 1) * (np.abs(weights) @ loss.sizes).sum())
        reached = _search(loss, penalty, fit, step, np.vdot(descent, step) + relief, noise)
        fit, flat = reached, reached.objective >= fit.objective - noise
    allowed = lasso.TOLERANCE * yardstick + loss.rounding(point, weights)
    return fit, bool((violation <= allowed).all())


def _search(
    loss: LogLoss, penalty: Penalty, fit: Trial, step: Floats, promised: float, noise: float
) -> Trial:
    """Halve the step until it gains a share of what it promised, give or take rounding `noise`."""
    for halvings in range(50):
        length = 0.5**halvings
        trial = Trial.of(loss, penalty, fit.weights + length * step)
        if trial.objective <= fit.objective - 1e-4 * length * promised + noise:
            return trial
    return fit
