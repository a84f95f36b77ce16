"""Minimise log loss + l1·‖w‖₁ + ½·l2·‖w‖² by Newton's method with a line search.

With an L1 term each step is a lasso on the loss's quadratic model (proximal Newton), over a
working set: the non-zero weights and the zeros that most want to move.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import EPS, Floats, Mask
from genlab.models import lasso
from genlab.models.logistic_loss import LogLoss, Point

MAX_STEPS = 300
AIM = 1e-7  # stop at this violation, well inside the tolerance that decides `converged`
AIM_UNPENALISED = 1e-10  # no penalty bounds the error in flat directions
SEPARATED = 0.01  # a summed loss below this gives every row's own class a chance above 0.99


@dataclass(frozen=True)
class Penalty:
    l1: float
    l2: float
    factor: Floats  # 1 for each column that is penalised, 0 for a free intercept

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def __call__(self, weights: Floats) -> float:
        held = (weights * self.factor).ravel()
        return self.l1 * np.abs(held).sum() + self.l2 / 2 * (held @ held)


@dataclass(frozen=True)
class Solution:
    weights: Floats
    point: Point
    converged: bool


class Newton:
    """A solver for one loss under one penalty after another."""

    def __init__(self, loss: LogLoss) -> None:
        self.loss = loss

    def minimise(self, penalty: Penalty, weights: Floats) -> Solution:
        """Descend from `weights`. With no penalty, stop early if the rows come apart."""
        loss, least, stalls, flat = self.loss, np.inf, 0, False
        logits = loss.logits(weights)
        point = loss.at(logits)
        for steps in range(MAX_STEPS + 1):
            descent = loss.pull(point.residual) - penalty.l2 * penalty.factor * weights
            violation = lasso.violation(descent, weights, penalty.l1 * penalty.factor)
            yardstick = self._yardstick(penalty, weights, point)
            worst = (violation / yardstick).max()
            if worst <= (AIM if penalty else AIM_UNPENALISED):
                return Solution(weights, point, True)
            if not penalty and point.loss < SEPARATED:
                return Solution(weights, point, True)
            stalls = stalls + 1 if flat and worst > 0.9 * least else 0
            least = min(least, worst) if flat else worst
            if stalls == 3 or steps == MAX_STEPS:
                break
            if penalty.l1:
                step = self._lasso_step(penalty, weights, point, descent, violation)
            else:
                step = self._smooth_step(penalty, point, descent)
            weights, point, flat = self._search(penalty, weights, point, descent, step)
        allowed = lasso.TOLERANCE * yardstick + loss.rounding(point, weights)
        return Solution(weights, point, bool((violation <= allowed).all()))

    def _yardstick(self, penalty: Penalty, weights: Floats, point: Point) -> Floats:
        """What a violation is a share of: the penalty's strongest pull on any weight.

        A strong penalty would excuse any intercept, so the pull of the rows caps it.
        """
        cap = 0.01 * np.sqrt(np.vdot(point.residual, point.residual)) * self.loss.sizes
        force = penalty.l1 + penalty.l2 * np.abs(weights * penalty.factor).max()
        return np.maximum(np.minimum(cap, force or np.inf), 1e-200)

    def _search(
        self, penalty: Penalty, weights: Floats, point: Point, descent: Floats, step: Floats
    ) -> tuple[Floats, Point, bool]:
        """Halve the step until it gains enough. Also say if the gain is lost in rounding."""
        before = point.loss + penalty(weights)
        shrinkage = ((np.abs(weights) - np.abs(weights + step)) * penalty.factor).sum()
        promised = np.vdot(descent, step) + penalty.l1 * shrinkage
        noise = 64 * EPS * before + EPS * np.abs(weights).sum(axis=0) @ self.loss.sizes
        for length in 0.5 ** np.arange(50):
            trial = weights + length * step
            reached = self.loss.at(self.loss.logits(trial))
            gain = before - reached.loss - penalty(trial)
            if gain >= 1e-4 * length * promised - noise:
                return trial, reached, gain <= noise
        return weights, point, True

    def _smooth_step(self, penalty: Penalty, point: Point, descent: Floats) -> Floats:
        chosen = self._movable(penalty)
        hessian = self.loss.hessian(point.chances, point.variance, chosen)
        ridge = np.broadcast_to(penalty.l2 * penalty.factor, chosen.shape)[chosen]
        step = np.zeros_like(descent)
        step[chosen] = lapack.dpotrs(_cholesky(hessian, ridge), descent[chosen])[0]
        return step - step.mean(axis=0) if len(step) > 1 else step

    def _lasso_step(
        self, penalty: Penalty, weights: Floats, point: Point, descent: Floats, violation: Floats
    ) -> Floats:
        chosen = (weights != 0) | (penalty.factor == 0)
        waiting = np.where(chosen, 0.0, violation).ravel()
        room = max(20, np.count_nonzero(chosen) // 2)
        entering = np.flatnonzero(waiting > 0)
        chosen.flat[entering[np.argsort(-waiting[entering], kind="stable")[:room]]] = True
        chosen &= self._movable(penalty)
        factor, start = penalty.factor[np.nonzero(chosen)[1]], weights[chosen]
        hessian = self.loss.hessian(point.chances, point.variance, chosen)
        R = _cholesky(hessian, penalty.l2 * factor)
        b = R @ start + lapack.dtrtrs(R, descent[chosen], trans=1)[0]
        problem = R, b, np.array([len(b)]), np.array([penalty.l1]), np.zeros(1)
        step = np.zeros_like(weights)
        step[chosen] = lasso.solve(*problem, factor=factor, start=start)[0, 0] - start
        return step

    def _movable(self, penalty: Penalty) -> Mask:
        """Adding the same to every class changes no chance, so the first holds its free weights."""
        movable = np.tile(self.loss.sizes > 0, (len(self.loss.outcomes), 1))
        if len(movable) > 1:
            movable[0] &= (penalty.factor > 0) & bool(penalty)
        return movable


def _cholesky(hessian: Floats, ridge: Floats) -> Floats:
    """The upper factor of hessian + ridge, damped just enough to exist. It overwrites `hessian`.

    Damping shortens steps along flat directions, and leaves the optimum where it is.
    """
    diagonal = np.maximum(hessian.diagonal() + ridge, 1e-200)
    for damping in (1e-15, 1e-14, 1e-12, 1e-9, 1e-6, 1.0):
        np.fill_diagonal(hessian, diagonal * (1 + damping))
        factor, failed = lapack.dpotrf(hessian.T)
        if not failed:
            break
    return factor
