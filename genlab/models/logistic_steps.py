"""Newton steps: each minimises the loss's quadratic model plus the penalty."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.sparse.linalg import LinearOperator, cg

from genlab.arrays import Floats, Mask
from genlab.models import lasso
from genlab.models.logistic_loss import LogLoss, Point

FEW = 200  # with fewer weights, factoring the Hessian is always cheapest
MANY = 3000  # with more, the Hessian is too large to hold
TALL = 5000  # with fewer rows, a fresh Hessian costs less than the steps that it saves


@dataclass(frozen=True)
class Penalty:
    """l1·‖w‖₁ + ½·l2·‖w‖²."""

    l1: float
    l2: float
    factor: Floats  # 1 for each column that is penalised, 0 for a free intercept

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def __call__(self, weights: Floats) -> float:
        held = (weights * self.factor).ravel()
        return self.l1 * np.abs(held).sum() + self.l2 / 2 * (held @ held)


class Steps:
    """Steps on one loss. `descent` is minus the gradient of all but the L1 term."""

    def __init__(self, loss: LogLoss, penalty: Penalty) -> None:
        """Every later penalty must leave the same weights free as this one."""
        self.loss = loss
        self.movable = np.tile(loss.sizes > 0, (len(loss.outcomes), 1))
        if len(self.movable) > 1:
            # Adding the same to every class changes no chance, so the first holds its free weights.
            self.movable[0] &= penalty.factor > 0
        self.columns = np.nonzero(self.movable)[1]
        self.kept: Floats | None = None  # the last Hessian's factor
        self.last: tuple[Mask, Floats, Floats] | None = None  # chosen, variance, Hessian

    def smooth(self, penalty: Penalty, point: Point, descent: Floats) -> Floats:
        """With no L1 term, a step solves a linear system."""
        ridge, wanted = penalty.l2 * penalty.factor[self.columns], descent[self.movable]
        solution = self._iterate(point, ridge, wanted) if len(wanted) >= FEW else None
        if solution is None:
            self.kept = self._factor(point, self.movable, ridge)
            solution = lapack.dpotrs(self.kept, wanted)[0]
        step = self._placed(solution, self.movable)
        return step - step.mean(axis=0) if len(step) > 1 else step

    def proximal(
        self, penalty: Penalty, point: Point, descent: Floats, weights: Floats, violation: Floats
    ) -> Floats:
        """With one, it is a lasso over the non-zero weights and the zeros furthest from optimal."""
        chosen = (weights != 0) | (penalty.factor == 0)
        waiting = np.flatnonzero(~chosen & (violation > 0))
        room = max(20, np.count_nonzero(chosen) // 2)
        chosen.flat[waiting[np.argsort(-violation.flat[waiting], kind="stable")[:room]]] = True
        chosen &= self.movable
        factor, start = penalty.factor[np.nonzero(chosen)[1]], weights[chosen]
        if penalty.l2 and len(start) > point.residual.size:
            # An elastic net can keep many more weights than there are rows.
            (A, gap), l2 = self.loss.least_squares(point, chosen), penalty.l2
        else:
            A, l2 = self._factor(point, chosen, penalty.l2 * factor), 0.0
            gap = lapack.dtrtrs(A, descent[chosen], trans=1)[0]
        problem = A, A @ start + gap, np.array([len(start)]), np.array([penalty.l1]), np.array([l2])
        return self._placed(lasso.solve(*problem, factor=factor, start=start)[0, 0] - start, chosen)

    def _iterate(self, point: Point, ridge: Floats, wanted: Floats) -> Floats | None:
        """Conjugate gradients, guided by the last factor. None once a new one would be cheaper."""
        count, kept, chances = len(wanted), self.kept, self.loss.chances(point)
        typical = np.outer(point.variance.mean(axis=1), self.loss.sizes**2)[self.movable]
        unit = np.sqrt(np.maximum(typical + ridge, 1e-200))  # so that every column counts alike

        def times(scaled: Floats) -> Floats:
            bent = self.loss.bend(chances, self._placed(scaled / unit, self.movable))
            return (bent[self.movable] + ridge * scaled / unit) / unit

        def guess(scaled: Floats) -> Floats:
            return scaled if kept is None else unit * lapack.dpotrs(kept, unit * scaled)[0]

        system, guide = (LinearOperator((count, count), f, dtype=float) for f in (times, guess))
        budget = count // (30 if kept is None else 50) + 2
        solution, unfinished = cg(system, wanted / unit, rtol=0.03, maxiter=budget, M=guide)
        return None if unfinished and count <= MANY else solution / unit

    def _factor(self, point: Point, chosen: Mask, ridge: Floats) -> Floats:
        """The upper Cholesky factor of Hessian + ridge, damped just enough to exist.

        Damping shortens steps along flat directions, and leaves the optimum where it is.
        """
        hessian = self._hessian(point, chosen)
        diagonal = np.maximum(hessian.diagonal() + ridge, 1e-200)
        for damping in (1e-15, 1e-14, 1e-12, 1e-9, 1e-6, 1.0):
            damped = hessian.copy()
            damped.flat[:: len(damped) + 1] = diagonal * (1 + damping)
            factor, failed = lapack.dpotrf(damped.T, overwrite_a=True)
            if not failed:
                break
        return factor

    def _hessian(self, point: Point, chosen: Mask) -> Floats:
        """On a tall table the last one serves again, until some row's curvature moves by 10%."""
        variance = point.variance
        if self.last is not None and len(self.loss.codes) >= TALL:
            were_chosen, was, hessian = self.last
            if np.array_equal(chosen, were_chosen) and np.allclose(variance, was, 0.1, 0.0):
                return hessian
        hessian = self.loss.hessian(self.loss.chances(point), variance, chosen)
        self.last = chosen, variance, hessian
        return hessian

    @staticmethod
    def _placed(values: Floats, chosen: Mask) -> Floats:
        step = np.zeros(chosen.shape)
        step[chosen] = values
        return step
