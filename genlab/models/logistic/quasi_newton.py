"""Steps that minimise a quadratic model of the loss, plus the penalty, on a dense Hessian.

With an L1 term, a step is a lasso over a working set: the non-zero weights, and the zeros that are
furthest from optimal. Without one, it is a linear system.

A small table gets the exact Hessian at each step. On a large one an estimate serves for many steps,
and BFGS updates it. If that is slow to converge, the exact Hessian takes over.
"""

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import Floats, Ints, Mask
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import back_substitute, dot, forward_substitute, solve_path
from genlab.models.logistic.hessian import DRIFT, TALL, cholesky, sampled_hessian
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.objective import ElasticNetPenalty, Iterate

CHEAP = 3e6  # rows x weights², below which a Hessian costs less than the steps that it saves


class QuasiNewton:
    """Steps on one loss. A position is an index into the flattened weights."""

    def __init__(self, loss: LogLoss, factor: Floats) -> None:
        self.loss = loss
        self.movable = (loss.norms > 0)[None].repeat(loss.outputs, axis=0)
        if loss.outputs > 1:
            # Adding the same to every class changes nothing, so the first holds its free weights.
            self.movable[0] &= factor > 0
        self.free = self.movable.ravel().nonzero()[0]
        self.may_estimate, self.estimated = True, False
        self.hessian: Floats  # of the loss alone
        self.positions = self.free[:0]  # that the Hessian covers, ascending
        self.lifetime, self.age = 1, 0  # in steps: the Hessian's allowance, and this fit's use
        self.loss_then = np.inf  # when the Hessian was made
        self.last: Iterate  # where the last step began

    def step(self, penalty: ElasticNetPenalty, fit: Iterate, taken: int) -> Floats:
        """The step from `fit`, when `taken` steps have been made under this penalty."""
        working = self._working_set(penalty, fit, 0.5, 0.0)
        self.age = self.age + 1 if taken else 1
        loss = fit.evaluation.loss
        worn = self.age >= self.lifetime
        if worn and self.estimated:
            self.may_estimate = False
        stale = worn or abs(loss - self.loss_then) > DRIFT * loss
        if stale or (at := _locate(self.positions, working))[-1] < 0:
            self._renew(penalty, fit, working, outgrown=not stale)
            at = _locate(self.positions, working)
        else:
            now, then = fit.evaluation.neg_gradient, self.last.evaluation.neg_gradient
            _bfgs(self.hessian, self.positions, fit.weights - self.last.weights, then - now)
        self.last = fit
        L = cholesky(self.hessian, at, working, penalty.l2 * penalty.factor)
        if penalty.l1:
            return _lasso_step(L, working, fit.weights, fit.descent, penalty.l1, penalty.factor)
        step = np.zeros(fit.weights.shape)
        step.put(working, lapack.dpotrs(L.T, fit.descent.take(working))[0])
        return self.loss.centred(step)

    def _working_set(
        self, penalty: ElasticNetPenalty, fit: Iterate, growth: float, margin: float
    ) -> Ints:
        """The non-zero weights, then the zeros within `margin` of moving, as a share of l1.

        It takes at most `growth` zeros for each other weight, or twenty.
        """
        if not penalty.l1:
            return self.free
        least = -margin * penalty.l1
        positions, kept = _candidates(
            fit.weights, penalty.factor, fit.violation, least, self.movable
        )
        size = kept + max(20, int(growth * kept))
        if len(positions) > size:
            zeros = positions[kept:]
            zeros[:] = zeros[np.argsort(-fit.violation.take(zeros), kind="stable")]
        return positions[:size]

    def _renew(
        self, penalty: ElasticNetPenalty, fit: Iterate, working: Ints, *, outgrown: bool
    ) -> None:
        """Make a new Hessian. The last one was `outgrown` if it lacked a working weight."""
        loss, count, rows = self.loss, len(working), len(self.loss.codes)
        cheap = rows <= TALL and rows * count**2 < CHEAP
        self.estimated = self.may_estimate and not cheap
        self.age, self.loss_then, self.lifetime = 0, fit.evaluation.loss, 1
        if not cheap:
            # So many steps cost about as much as the exact Hessian.
            self.lifetime = 15 + min(count // 10, 100) if self.estimated else 1 + count // 50
            # It also covers the zeros that may soon move. One that was outgrown triples, so that
            # all those before it cost less than it does.
            working = self._working_set(penalty, fit, *((2.0, 1.0) if outgrown else (0.5, 0.7)))
        self.positions = np.sort(working)
        terms = loss.proba(fit.evaluation), fit.evaluation.variance, self.positions
        if self.estimated:
            self.hessian = sampled_hessian(loss, *terms)
        else:
            self.hessian = loss.hessian(*terms, np.arange(rows))


@compiled
def _locate(covered: Ints, wanted: Ints) -> Ints:
    """Where each wanted position is among the covered ones; a single -1 if any is missing."""
    at = np.full(max(covered[-1], wanted.max()) + 1, -1)
    for i, position in enumerate(covered):
        at[position] = i
    found = at[wanted]
    return found if found.min() >= 0 else np.full(1, -1)


@compiled
def _bfgs(hessian: Floats, positions: Ints, step: Floats, change: Floats) -> None:
    """Update the Hessian, so that it takes the `step` to the gradient's `change`."""
    count = len(positions)
    s, y, Hs = np.empty(count), np.empty(count), np.empty(count)
    for i, position in enumerate(positions):
        s[i], y[i] = step.flat[position], change.flat[position]
    for i in range(count):
        Hs[i] = dot(hessian[i], s, count)
    sy, sHs = dot(s, y, count), dot(s, Hs, count)
    if sy > 0 and sHs > 0:
        for i in range(count):
            up, down = y[i] / sy, Hs[i] / sHs
            for j in range(count):
                hessian[i, j] += up * y[j] - down * Hs[j]


@compiled
def _candidates(
    weights: Floats, factor: Floats, violation: Floats, least: float, movable: Mask
) -> tuple[Ints, int]:
    """The positions that are non-zero or free, then the zeros whose violation passes `least`.

    It also counts the first kind.
    """
    positions, count, kept = np.empty(weights.size, np.intp), 0, 0
    for zeros in (False, True):
        kept = count
        for k in range(len(weights)):
            for j in range(len(factor)):
                zero = weights[k, j] == 0 and factor[j] != 0
                if zero == zeros and movable[k, j] and (violation[k, j] > least or not zero):
                    positions[count] = k * len(factor) + j
                    count += 1
    return positions[:count], kept


@compiled
def _lasso_step(
    L: Floats, positions: Ints, weights: Floats, descent: Floats, l1: float, factor: Floats
) -> Floats:
    """The step among `positions` that minimises the model with Hessian L·Lᵀ, plus the L1 term."""
    count, step = len(positions), np.zeros(weights.shape)
    start, factors, signs, b = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    for i, position in enumerate(positions):
        start[i], factors[i] = weights.flat[position], factor[position % len(factor)]
        signs[i] = factors[i] * np.sign(start[i] if start[i] else descent.flat[position])
        b[i] = descent.flat[position] - l1 * signs[i]
    # Most steps change no sign, and then the L1 term is linear.
    forward_substitute(L, b, b, count)
    back_substitute(L, b, count)
    linear = True
    for i, position in enumerate(positions):
        linear &= signs[i] * (start[i] + b[i]) >= 0
        step.flat[position], b[i] = b[i], descent.flat[position]
    if linear:
        return step
    # Otherwise the model is ½‖b - Lᵀw‖², where b = L⁻¹·descent + Lᵀ·start, and this is a lasso.
    forward_substitute(L, b, b, count)
    for i in range(count):
        for j in range(i + 1):
            b[j] += start[i] * L[i, j]
    found = np.zeros((1, 1, count))
    solve_path(L, b, factors, np.full(1, l1), np.zeros(1), np.full(1, count), start, found, count)
    for i, position in enumerate(positions):
        step.flat[position] = found[0, 0, i] - start[i]
    return step
