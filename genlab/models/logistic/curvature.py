"""The log loss's Hessian, or a cheaper estimate where the table is large."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import Floats, Ints
from genlab.models.logistic.kernels import damp
from genlab.models.logistic.loss import LogLoss, Point

CHEAP = 3e6  # rows x weights², below which a Hessian costs less than the steps that it saves
FEW = 150  # with fewer weights, the classes are not worth taking apart
BROAD = 300  # with more columns, even a sample's Hessian costs tens of steps
MANY = 3000  # with more weights, a Hessian is too large to hold
ROWS_EACH = 30  # a sample has at least so many rows for each column, and a sixth as many a weight

Inverse = Callable[[Floats], Floats]


class Form(Enum):
    DIAGONAL = auto()
    BY_CLASS = auto()  # a block for each output, from a sample of the rows
    SAMPLED = auto()  # all of it, from a sample of the rows
    EXACT = auto()


@lru_cache(1024)
def plan(
    rows: int, outputs: int, width: int, smooth: bool, failed: frozenset[Form]
) -> tuple[Form, int]:
    """The cheapest form that has not failed, and for how many steps each such Hessian serves.

    Those steps cost about as much as a Hessian of the next form. Only smooth steps can use the
    forms that leave entries out.
    """
    count = outputs * width
    if rows * count**2 < CHEAP:
        return Form.EXACT, 1
    fitting = {Form.SAMPLED: True, Form.EXACT: True}
    if smooth and count >= FEW:
        fitting = {
            Form.DIAGONAL: width > BROAD,
            Form.BY_CLASS: width <= BROAD or (width <= MANY and count * width <= 3 * MANY**2),
            Form.EXACT: count <= MANY,
        }
    *cheaper, best = (form for form, fits in fitting.items() if fits)
    form = next((form for form in cheaper if form not in failed), best)
    return form, 1 + count // 50 if form is Form.EXACT else 15 + min(count // 10, 100)


class Curvature:
    """Hessians of one loss, among ascending positions in its flattened weights."""

    def __init__(self, loss: LogLoss) -> None:
        self.loss, self.rows = loss, np.arange(len(loss.codes))

    def dense(self, form: Form, point: Point, positions: Ints) -> Floats:
        loss, variance = self.loss, point.variance
        chances = loss.chances(point) if len(variance) > 1 else variance  # two classes need none
        if form is Form.EXACT:
            return loss.hessian(chances, variance, positions, self.rows)
        rows, stands_for = self._sample(variance.sum(axis=0), len(positions))
        sampled = chances[:, rows] * np.sqrt(stands_for), variance[:, rows] * stands_for
        hessian = loss.hessian(*sampled, positions, rows)
        return self._floored(hessian, rows, self._typical(variance).take(positions))

    def inverter(self, form: Form, point: Point, movable: Ints) -> Callable[[Floats], Inverse]:
        """Given a ridge for each column, it makes the map from b to (Hessian + ridge)⁻¹·b."""
        if form is Form.DIAGONAL:
            diagonal = self._typical(point.variance)
            return lambda ridge: partial(np.multiply, 1 / np.maximum(diagonal + ridge, 1e-200))
        if form is not Form.BY_CLASS:
            return partial(_inverse, [(movable, self.dense(form, point, movable))])
        columns, variance, blocks = np.flatnonzero(self.loss.sizes), point.variance, []
        for output, typical in enumerate(self._typical(variance)):
            rows, stands_for = self._sample(variance[output], len(columns))
            root = np.sqrt(variance[None, output, rows] * stands_for)
            hessian = self._floored(self.loss.gram(root, columns, rows), rows, typical[columns])
            blocks.append((output * len(typical) + columns, hessian))
        return partial(_inverse, blocks)

    def _sample(self, variance: Floats, count: int) -> tuple[Ints, Floats]:
        """Rows drawn in proportion to their curvature, and how many rows each stands for."""
        least = ROWS_EACH * max(min(count, len(self.loss.sizes)), count / 6)
        size = max(least, len(variance) / 16)  # so many cost less than a gradient
        if size >= len(variance):
            return self.rows, np.ones(len(variance))
        chance = variance * (size / (variance.sum() + 1e-200))
        rows = np.flatnonzero(self._draws < chance)
        return rows, 1 / np.minimum(chance[rows], 1)

    @cached_property
    def _draws(self) -> Floats:
        """These steer the path to the optimum, and do not move it."""
        return np.random.default_rng(0).random(len(self.rows))

    def _typical(self, variance: Floats) -> Floats:
        """The diagonal, if all rows had the same curvature."""
        return np.outer(variance.mean(axis=1), self.loss.sizes**2)

    def _floored(self, hessian: Floats, rows: Ints, typical: Floats) -> Floats:
        """A sample can miss a rare category, which would then seem to have no curvature."""
        if len(rows) < len(self.rows):
            np.fill_diagonal(hessian, np.maximum(hessian.diagonal(), 0.1 * typical))
        return hessian


def _inverse(blocks: list[tuple[Ints, Floats]], ridge: Floats) -> Inverse:
    factors = [(at, cholesky(hessian, ridge.take(at, mode="wrap"))) for at, hessian in blocks]

    def solve(b: Floats) -> Floats:
        solution = np.zeros(b.shape)
        for positions, factor in factors:
            solution.put(positions, lapack.dpotrs(factor.T, b.take(positions))[0])
        return solution

    return solve


def cholesky(hessian: Floats, ridge: Floats) -> Floats:
    """The lower factor of Hessian + ridge, damped just enough to exist.

    Damping shortens steps along flat directions, and leaves the optimum where it is.
    """
    for damping in (1e-15, 1e-14, 1e-12, 1e-9, 1e-6, 1e-3, 1.0):
        damp(damped := hessian.copy(), ridge, damping)
        factor, failed = lapack.dpotrf(damped.T, overwrite_a=True)
        if not failed:
            break
    return factor.T
