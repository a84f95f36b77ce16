"""A prior on one slope, and the penalty that gives the same estimate."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genlab.arrays import Floats
from genlab.models.linear.regression import PolynomialRegression
from genlab.runtime.cache import cached

MOST_ROWS = 300


@dataclass(frozen=True)
class Prior:
    """Centred on zero. `scale` is a Gaussian's standard deviation τ, or a Laplace's b."""

    laplace: bool
    scale: float

    def cost(self, w: Floats) -> Floats:
        """Minus its log density, up to a constant."""
        return np.abs(w) / self.scale if self.laplace else (w / self.scale) ** 2 / 2


@dataclass(frozen=True)
class Evidence:
    """Rows of y = w·x + noise. The noise is known, and the intercept has a flat prior."""

    x: Floats
    y: Floats
    noise: float

    @cached_property
    def precision(self) -> float:
        """The curvature of minus the log likelihood."""
        return len(self.x) * float(self.x.var()) / self.noise**2

    @cached_property
    def mle(self) -> float:
        return float(np.mean((self.x - self.x.mean()) * self.y) / self.x.var())

    def cost(self, w: Floats) -> Floats:
        """Minus the log likelihood, up to a constant."""
        return self.precision * (w - self.mle) ** 2 / 2

    def mode(self, prior: Prior) -> float:
        """The MAP, from where the log posterior's slope changes sign."""
        if prior.laplace:
            threshold = 1 / (prior.scale * self.precision)
            return float(np.sign(self.mle)) * max(abs(self.mle) - threshold, 0.0) + 0.0
        return self.mle * self.precision / (self.precision + prior.scale**-2)

    def alpha(self, prior: Prior) -> float:
        """The alpha of the lasso or ridge that minimises the same thing."""
        return self.noise**2 / (len(self.x) * prior.scale if prior.laplace else prior.scale**2)

    def solved(self, prior: Prior) -> float:
        """The core's estimate at that alpha."""
        penalty = "l1" if prior.laplace else "l2"
        model = PolynomialRegression(penalty=penalty, alpha=self.alpha(prior), standardize=False)
        return float(model.solve(self.x[:, None], self.y).unscaled()[0][0, 0])


@cached
def _pool(slope: float, noise: float, seed: int) -> tuple[Floats, Floats]:
    x, errors = np.random.default_rng(seed).normal(size=(2, MOST_ROWS))
    return x, slope * x + noise * errors


def evidence(slope: float, noise: float, seed: int, rows: int) -> Evidence:
    """The first rows of one long sample."""
    x, y = _pool(slope, noise, seed)
    return Evidence(x[:rows], y[:rows], noise)


SIZES = np.unique(np.geomspace(2, MOST_ROWS, 70).round().astype(int))


@cached
def estimates(slope: float, noise: float, seed: int, prior: Prior) -> Floats:
    """The MLE and the MAP at each of `SIZES`."""
    growing = (evidence(slope, noise, seed, rows) for rows in SIZES)
    return np.array([(each.mle, each.mode(prior)) for each in growing])
