"""Two ways in which weights are fragile: to the sample drawn, and to noise in the inputs."""

import numpy as np

from genlab.arrays import Floats
from genlab.lessons.cache import cached
from genlab.lessons.fitting import Penalty

SAMPLES, ROWS, TWINS, OTHERS = 24, 60, 4, 4
NAMES = [*(f"a{i + 1}" for i in range(TWINS)), *(f"n{i + 1}" for i in range(OTHERS))]


@cached(256)
def twin_weights(correlation: float, penalty: Penalty, seed: int) -> Floats:
    """Weights (samples, features), where the first features are near-copies of what drives y."""
    rng, weights = np.random.default_rng(seed), []
    for _ in range(SAMPLES):
        cause, X = rng.normal(size=ROWS), rng.normal(size=(ROWS, TWINS + OTHERS))
        X[:, :TWINS] = correlation**0.5 * cause[:, None] + (1 - correlation) ** 0.5 * X[:, :TWINS]
        y = 2 * cause + rng.normal(size=ROWS)
        weights.append(penalty.model().solve(X, y).standardized()[0])
    return np.array(weights)


def shift(weights: Floats, rows: int, jitter: float, seed: int) -> Floats:
    """What noise of standard deviation `jitter` on each standardised term adds to predictions."""
    return jitter * weights @ np.random.default_rng(seed).normal(size=(weights.shape[-1], rows))
