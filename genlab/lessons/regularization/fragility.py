"""Two ways in which weights are fragile: to the sample drawn, and to noise in the inputs."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats
from genlab.experiments.fitting import NearbySettings, Penalty
from genlab.runtime.jobs import background

SAMPLES, ROWS, COPIES, OTHERS = 24, 60, 4, 4
NAMES = [*(f"a{i + 1}" for i in range(COPIES)), *(f"n{i + 1}" for i in range(OTHERS))]


def duplicate_weights(correlation: float, penalty: Penalty, seed: int) -> Floats:
    """Weights (samples, features), where the first features are near-copies of what drives y."""
    nearby, at = NearbySettings.around(1, penalty, len(NAMES))
    return _over_samples(correlation, nearby, seed)[:, at]


@background
def _over_samples(correlation: float, nearby: NearbySettings, seed: int) -> Floats:
    rng, weights = np.random.default_rng(seed), []
    for _ in range(SAMPLES):
        cause, X = rng.normal(size=ROWS), rng.normal(size=(ROWS, COPIES + OTHERS))
        X[:, :COPIES] = correlation**0.5 * cause[:, None] + (1 - correlation) ** 0.5 * X[:, :COPIES]
        weights.append(nearby.solve(X, 2 * cause + rng.normal(size=ROWS)).standardized())
    return np.array(weights)


@dataclass(frozen=True)
class Picks:
    """Which of the near-copies a penalty keeps, over the samples."""

    kept: float  # on average
    choices: int  # different sets of them

    @classmethod
    def of(cls, weights: Floats) -> Picks:
        kept = weights[:, :COPIES] != 0
        return cls(float(kept.sum(axis=1).mean()), len(np.unique(kept, axis=0)))


def shift(weights: Floats, rows: int, jitter: float, seed: int) -> Floats:
    """What noise of standard deviation `jitter` on each standardised term adds to predictions."""
    return jitter * weights @ np.random.default_rng(seed).normal(size=(weights.shape[-1], rows))
