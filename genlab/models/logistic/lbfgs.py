"""L-BFGS steps, for many weights and no L1 term.

The initial Hessian is the true one's diagonal blocks: one for each class, or several if there are
very many columns. That takes most of the correlation between columns out of the problem.
"""

from collections import deque

import numpy as np

from genlab.arrays import Floats
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import back_substitute, forward_substitute
from genlab.models.logistic.hessian import DRIFT, cholesky, sampled_hessian
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.objective import ElasticNetPenalty, Iterate

MEMORY = 20  # steps
MAX_BLOCK = 512  # columns


class LBFGS:
    """Steps on one loss."""

    lifetime = 50  # steps for which the blocks serve

    def __init__(self, loss: LogLoss) -> None:
        self.loss, columns = loss, np.flatnonzero(loss.norms)
        self.blocks = np.array_split(columns, -(-len(columns) // MAX_BLOCK))
        self.hessians: list[list[Floats]] = []  # for each block, one for each output
        self.factors: list[Floats] = []
        self.loss_then = np.inf  # when the blocks were made
        self.history: deque[tuple[Floats, Floats, float]] = deque(maxlen=MEMORY)  # s, y and s·y
        self.last: Iterate  # where the last step began

    def step(self, penalty: ElasticNetPenalty, fit: Iterate, taken: int) -> Floats:
        """The step from `fit`, when `taken` steps have been made under this penalty."""
        loss, now = self.loss, fit.evaluation
        stale = (taken + 1) % self.lifetime == 0 or abs(
            now.loss - self.loss_then
        ) > DRIFT * now.loss
        if stale:
            outputs = list(zip(loss.proba(now)[:, None], now.variance[:, None], strict=True))
            self.hessians = [
                [sampled_hessian(loss, *output, block) for output in outputs]
                for block in self.blocks
            ]
            self.loss_then = now.loss
        if stale or not taken:
            self.history.clear()
            ridge = penalty.l2 * penalty.factor
            self.factors = [
                np.array([cholesky(each, np.arange(len(block)), block, ridge) for each in hessians])
                for block, hessians in zip(self.blocks, self.hessians, strict=True)
            ]
        else:
            s, y = fit.weights - self.last.weights, self.last.descent - fit.descent
            if (sy := float(np.vdot(s, y))) > 0:
                self.history.append((s, y, sy))
        self.last = fit
        return self._two_loops(fit.descent.copy())

    def _two_loops(self, q: Floats) -> Floats:
        """The two-loop recursion, which applies the inverse of the estimated Hessian to `q`."""
        alphas = []
        for s, y, sy in reversed(self.history):
            alphas.append(np.vdot(s, q) / sy)
            q -= alphas[-1] * y
        step = np.zeros(q.shape)
        for block, factors in zip(self.blocks, self.factors, strict=True):
            step[:, block] = _solve_each(factors, q.take(block, axis=1))
        step = self.loss.centred(step)
        for s, y, sy in self.history:
            step += (alphas.pop() - np.vdot(y, step) / sy) * s
        return step


@compiled
def _solve_each(factors: Floats, vectors: Floats) -> Floats:
    """Overwrite each vector b with the x that solves L·Lᵀ·x = b, for its own factor L."""
    for k in range(len(factors)):
        forward_substitute(factors[k], vectors[k], vectors[k], vectors.shape[1])
        back_substitute(factors[k], vectors[k], vectors.shape[1])
    return vectors
