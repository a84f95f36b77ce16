"""Two weights: a quadratic loss, the penalty as a shape, and the solution where they touch."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats
from genlab.models.linear.regression import PolynomialRegression
from genlab.runtime.cache import cached

ALPHAS = np.logspace(-2, 1, 91)
ANGLES = np.linspace(0, 2 * np.pi, 241)
AROUND = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
START, STEPS = np.array([-1.5, -2.2]), 60


@dataclass(frozen=True)
class QuadraticLoss:
    """RSS/(2n) above its least value, for two standardised features."""

    w1: float  # the unpenalised optimum
    w2: float
    correlation: float

    @property
    def optimum(self) -> Floats:
        return np.array([self.w1, self.w2])

    @property
    def curvature(self) -> Floats:
        return np.array([[1, self.correlation], [self.correlation, 1]])

    def gradient(self, w: Floats) -> Floats:
        return (w - self.optimum) @ self.curvature

    def loss(self, w: Floats) -> Floats:
        return (self.gradient(w) * (w - self.optimum)).sum(axis=-1) / 2

    def contour(self, level: float) -> Floats:
        circle = np.sqrt(2 * level) * AROUND
        return self.optimum + circle @ np.linalg.inv(np.linalg.cholesky(self.curvature))

    def rows(self) -> tuple[Floats, Floats]:
        """Four that have exactly this loss."""
        X = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) @ np.linalg.cholesky(self.curvature).T
        return X, X @ self.optimum

    def solve(self, ratio: float, alphas: list[float]) -> Floats:
        model = PolynomialRegression(penalty="elasticnet", l1_ratio=ratio)
        return model.solve(*self.rows(), alpha=alphas).standardized()


def penalty(w: Floats, ratio: float) -> Floats:
    return (ratio * np.abs(w) + (1 - ratio) * w**2 / 2).sum(axis=-1)


def outline(ratio: float, budget: float, directions: Floats = AROUND) -> Floats:
    """The weights in each direction whose penalty is `budget`."""
    if budget == 0:
        return np.zeros_like(directions)
    slope = ratio * np.abs(directions).sum(axis=1)
    radius = 2 * budget / (slope + np.sqrt(slope**2 + 2 * (1 - ratio) * budget))
    return directions * radius[:, None]


@dataclass(frozen=True)
class PenalisedFit:
    """The penalised solution, and the constrained problem that has the same one."""

    solution: Floats
    budget: float
    path: Floats  # over `ALPHAS`


@cached
def penalised_fit(quadratic: QuadraticLoss, ratio: float, alpha: float) -> PenalisedFit:
    weights = quadratic.solve(ratio, [alpha, *ALPHAS.tolist()])
    return PenalisedFit(weights[0], float(penalty(weights[0], ratio)), weights[1:])


def zero_regions(quadratic: QuadraticLoss, ratio: float, alpha: float) -> Floats:
    """Two outlines: the unpenalised optima for which the second weight is zero, and the first.

    A solution w comes from the optimum w + Σ⁻¹(l2·w + l1·s), where s holds the weights' signs, and
    anything from -1 to 1 for a zero weight. The outlines follow the ends of that range.
    """
    along = np.array([20, 0, 0, -20, -20, 0, 0, 20])
    w = np.column_stack([along, np.zeros(8)])
    signs = np.column_stack([[1, 1, -1, -1, -1, -1, 1, 1], [1, 1, 1, 1, -1, -1, -1, -1]])
    corners = w + alpha * ((1 - ratio) * w + ratio * signs) @ np.linalg.inv(quadratic.curvature)
    return np.array([corners, corners[:, ::-1]])


@cached
def walk(
    quadratic: QuadraticLoss, ratio: float, alpha: float, rate: float, proximal: bool
) -> Floats:
    from genlab.models.descent import descend  # Numba loads only once it is needed

    (X, y), strength = quadratic.rows(), np.full(2, float(alpha))
    l1, l2 = ratio * strength, (1 - ratio) * strength
    return descend(X.T.copy(), y, False, START, float(rate), STEPS, l1, l2, proximal)


def excess(quadratic: QuadraticLoss, ratio: float, alpha: float, weights: Floats) -> Floats:
    """How far each of `weights` is above the least value of loss plus penalty."""
    both = np.vstack([penalised_fit(quadratic, ratio, alpha).solution, weights])
    objective = quadratic.loss(both) + alpha * penalty(both, ratio)
    return objective[1:] - objective[0]


def diverges(quadratic: QuadraticLoss, ratio: float, alpha: float, rate: float) -> bool:
    """Whether gradient steps overshoot by as much as they began with, or more."""
    return rate * (1 + abs(quadratic.correlation) + alpha * (1 - ratio)) >= 2
