"""Newton steps: each minimises a quadratic model of the loss, plus the penalty.

On a small table the model's Hessian is exact and fresh at each step. On a large one an estimate
serves for many steps, and BFGS corrects it by what they show. If that is slow to converge, a
better estimate takes over.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas

from genlab.arrays import Floats, Ints
from genlab.models.logistic.curvature import Curvature, Form, Inverse, cholesky, plan
from genlab.models.logistic.kernels import candidates, correct, lasso_step, penalty_at, relax
from genlab.models.logistic.loss import LogLoss, Point
from genlab.models.logistic.secants import Secants

SWEEPS = 20  # with one more for every six weights, they cost about as much as an exact step
GROWTH = 0.5  # a step may add so many weights for each that is not zero
CLOSE = 0.7  # a zero weight that is within this share of l1 from moving may soon do so
DRIFT = 0.1  # once the loss has moved by this share, a Hessian is out of date


@dataclass(frozen=True)
class Penalty:
    """l1·‖w‖₁ + ½·l2·‖w‖²."""

    l1: float
    l2: float
    factor: Floats  # 1 for each column that is penalised, 0 for a free intercept

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    def __call__(self, weights: Floats) -> float:
        return penalty_at(weights, self.factor, self.l1, self.l2)


class Steps:
    """Steps on one loss. `descent` is minus the gradient of all but the L1 term."""

    def __init__(self, loss: LogLoss, penalty: Penalty) -> None:
        """Every later penalty must be of the same kind, and leave the same weights free."""
        self.loss, self.penalty, self.curvature = loss, penalty, Curvature(loss)
        self.movable = (loss.sizes > 0)[None].repeat(loss.outputs, axis=0)
        if len(self.movable) > 1:
            # Adding the same to every class changes no chance, so the first holds its free weights.
            self.movable[0] &= penalty.factor > 0
        self.free = self.movable.ravel().nonzero()[0]
        self.failed: frozenset[Form] = frozenset()
        self.secants = Secants(self.movable.size)
        self.inverter: Callable[[Floats], Inverse]
        self.inverse: Inverse  # with the present penalty's ridge
        self.hessian: Floats
        self.form, self.life = Form.EXACT, 1  # until the first step plans them
        self.relaxing = True  # until that fails, as a weaker penalty only makes it harder
        self.taken = 0  # steps that count against the form's life
        self.positions = np.empty(0, np.intp)  # of the weights that the model covers, ascending
        self.loss_then = np.inf  # when the model was made

    def begin(self, penalty: Penalty) -> None:
        """Go on to another penalty. What is known of the loss's curvature still holds."""
        if self.secants.count:
            self.secants.add_ridge((penalty.l2 - self.penalty.l2) * penalty.factor)
        self.penalty, self.age = penalty, 0
        self.last: tuple[Floats, Floats] | None = None  # the weights and descent of a step ago
        if self.form is Form.DIAGONAL:  # its steps add up along the path, as a Hessian would last
            self.loss_then = np.inf
        else:
            self.taken = 0

    def step(self, weights: Floats, point: Point, descent: Floats, violation: Floats) -> Floats:
        self.age, self.taken = self.age + 1, self.taken + 1
        stale = self.age >= self.life or abs(point.loss - self.loss_then) > DRIFT * point.loss
        if self.last is not None and self.life > 1:
            self.secants.learn(weights - self.last[0], self.last[1] - descent)
        begun, self.last = self.last is None, (weights, descent)
        if self.penalty.l1:
            return self._proximal(weights, point, descent, violation, stale)
        if stale:
            self._renew(point, *weights.shape)
            self.inverter = self.curvature.inverter(self.form, point, self.free)
        if stale or begun:
            self.inverse = self.inverter(self.penalty.l2 * self.penalty.factor)
        return self.secants.solve(self._guess, descent)

    def _renew(self, point: Point, outputs: int, width: int) -> None:
        """Plan a new model. A form has failed once a fit outlasts the steps allowed for it."""
        if self.taken > self.life and self.form is not Form.EXACT:
            self.failed, self.taken = self.failed | {self.form}, 1
        rows = len(self.loss.codes)
        self.form, self.life = plan(rows, outputs, width, not self.penalty.l1, self.failed)
        self.age, self.loss_then, self.secants.count = 0, point.loss, 0

    def _guess(self, descent: Floats) -> Floats:
        """With no L1 term, a step solves a linear system. This is its solution before BFGS."""
        step = self.inverse(descent)
        if self.secants.count and self.form is Form.DIAGONAL:
            moved, turned = self.secants.latest()
            step *= (moved @ turned) / np.vdot(turned, self.inverse(turned.reshape(step.shape)))
        if len(step) > 1:
            step -= step.sum(axis=0) / len(step)
        return step

    def _proximal(
        self, weights: Floats, point: Point, descent: Floats, violation: Floats, stale: bool
    ) -> Floats:
        """With one, it is a lasso over the non-zero weights and the zeros furthest from optimal."""
        penalty = self.penalty
        working = self._working_set(weights, violation, GROWTH)
        if stale or not self._covers(working):
            self._renew(point, 1, len(working))
            self._cover(working, weights, violation, outgrown=not stale)
            stale = True
        positions, step = self.positions, np.zeros(weights.shape)
        if penalty.l2 and len(positions) > point.residual.size:
            # An elastic net can keep many more weights than there are rows.
            (columns, gap), l2 = self.loss.least_squares(point, positions), penalty.l2
            self.form, self.life = Form.EXACT, 1
        else:
            factor = penalty.factor.take(positions, mode="wrap")
            ridge = penalty.l2 * factor
            if stale:
                self.hessian = self.curvature.dense(self.form, point, positions)
            elif self.secants.count:
                self._correct(ridge)
            if self.life > 1 and self.relaxing:
                moved, sweeps = weights.take(positions), SWEEPS + len(positions) // 6
                model = self.hessian, ridge, penalty.l1 * factor, descent.take(positions)
                self.relaxing = relax(*model, moved, sweeps)
                if self.relaxing:
                    step.put(positions, moved - weights.take(positions))
                    return step
            hessian = self.hessian
            if self.life > 1:  # the working set's zeros come last, where they are cheap to drop
                at = positions.searchsorted(working)
                hessian, ridge, positions = hessian.take(at, 0).take(at, 1), ridge[at], working
            columns, l2 = cholesky(hessian, ridge), 0.0
            gap = blas.dtrsv(columns.T, descent.take(positions), trans=1)
        lasso_step(columns, gap, penalty.factor, penalty.l1, l2, weights, positions, step)
        return step

    def _working_set(self, weights: Floats, violation: Floats, growth: float) -> Ints:
        """Its zeros come last. It takes at most `growth` for each other weight, or twenty."""
        positions, held = candidates(weights, self.penalty.factor, violation, self.movable)
        room, zeros = max(20, int(growth * held)), positions[held:]
        if len(zeros) > room:
            zeros[:] = zeros[np.argsort(-violation.take(zeros), kind="stable")]
        return positions[: held + room]

    def _covers(self, working: Ints) -> bool:
        """By bisection, since `np.isin` is several times slower."""
        found = self.positions.take(self.positions.searchsorted(working), mode="clip")
        return bool((found == working).all())

    def _cover(self, working: Ints, weights: Floats, violation: Floats, *, outgrown: bool) -> None:
        """A model that must last also covers the zeros that are close to moving.

        One that was outgrown triples, so that all those before it cost less than it does.
        """
        if self.life == 1:
            self.positions = np.sort(working)
        else:
            margin, growth = (1.0, 2.0) if outgrown else (CLOSE, GROWTH)
            wider = self._working_set(weights, violation + margin * self.penalty.l1, growth)
            self.positions = np.union1d(working, wider)

    def _correct(self, ridge: Floats) -> None:
        """The BFGS update, by the last step."""
        moved, turned = (each[self.positions] for each in self.secants.latest())
        self.secants.count -= 1
        correct(self.hessian, moved, turned, self.hessian @ moved + ridge * moved)
