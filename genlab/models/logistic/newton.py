"""Minimise log loss + penalty by Newton steps with a line search, and check the result."""

import numpy as np

from genlab.arrays import Floats
from genlab.models.linear import lasso
from genlab.models.logistic.hessian import TALL
from genlab.models.logistic.lbfgs import LBFGS
from genlab.models.logistic.loss import LogLoss
from genlab.models.logistic.objective import ElasticNetPenalty, Iterate, first_order_gain
from genlab.models.logistic.quasi_newton import QuasiNewton

MAX_STEPS = 1000  # ten is usual; nearly separable rows at a high degree can take hundreds
FEW = 150  # weights; with more and no L1 term, L-BFGS is tried first
MANY = 3000  # weights; with more, a dense Hessian is too large to take over from it
TOLERANCE = 1e-6  # stop at this violation, well inside the one that decides `converged`
LOOSE_TOLERANCE = 5e-5  # still inside it
COSTLY = 1000  # weights; with more, L-BFGS takes too many steps for each further digit
UNPENALISED_TOLERANCE = 1e-10  # no penalty bounds the error in flat directions
SEPARATED = 0.01  # a summed loss below this gives every row's own class a probability above 0.99


class Newton:
    """The solver for one loss. It keeps what it learns of the Hessian from one fit to the next."""

    def __init__(self, loss: LogLoss, penalty: ElasticNetPenalty) -> None:
        """Every later penalty must be of the same kind, and leave the same weights free."""
        self.loss, self.size = loss, loss.outputs * len(penalty.factor)
        self.penalised = bool(penalty.l1 or penalty.l2)
        dense = penalty.l1 or self.size < FEW
        self.method = QuasiNewton(loss, penalty.factor) if dense else LBFGS(loss)
        # With many rows for each weight, the same violation is a far smaller error.
        tall = len(loss.codes) > max(TALL, 10 * self.size)
        costly = not dense and self.size > COSTLY
        self.tolerance = LOOSE_TOLERANCE if tall or costly else TOLERANCE
        if not self.penalised:
            self.tolerance = UNPENALISED_TOLERANCE
        elif penalty.l1 and penalty.l2:
            self.tolerance /= 10  # the scale can be far above l1, which decides the zeros

    def minimise(self, penalty: ElasticNetPenalty, fit: Iterate) -> tuple[Iterate, bool]:
        """Descend from `fit`, and say if the end is optimal. Separated rows end it early."""
        least, stalls, flat = np.inf, 0, False
        patience = 100 + self.size // 5  # steps of L-BFGS, before a dense Hessian takes over
        for taken in range(MAX_STEPS + 1):
            separated = not self.penalised and fit.evaluation.loss < SEPARATED
            if fit.worst <= self.tolerance or separated:
                return fit, True
            # Once rounding hides the objective's gains, go on only while the violation shrinks.
            stalls = stalls + 1 if flat and fit.worst > 0.9 * least else 0
            least = min(least, fit.worst) if flat else fit.worst
            if stalls >= 3 * self.method.lifetime or taken == MAX_STEPS:
                break
            if taken == patience and isinstance(self.method, LBFGS) and self.size <= MANY:
                self.method, stalls = QuasiNewton(self.loss, penalty.factor), 0
            reached = self._line_search(penalty, fit, self.method.step(penalty, fit, taken))
            fit, flat = reached, reached.objective >= fit.objective - fit.noise
        allowed = lasso.TOLERANCE * fit.scale + self.loss.rounding(fit.evaluation, fit.weights)
        return fit, bool((fit.violation <= allowed).all())

    def _line_search(self, penalty: ElasticNetPenalty, fit: Iterate, step: Floats) -> Iterate:
        """Halve the step until it meets Armijo's condition, give or take rounding."""
        gain = first_order_gain(fit.weights, fit.descent, step, penalty.l1, penalty.factor)
        for _ in range(50):
            reached = Iterate.of(self.loss, penalty, fit.weights + step)
            if reached.objective <= fit.objective - 1e-4 * gain + fit.noise:
                return reached
            step, gain = step / 2, gain / 2
        return fit
