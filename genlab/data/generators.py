"""Made-up data with a known truth: curves for regression and shapes for classification."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import RandomState

from genlab.arrays import Floats, Ints
from genlab.data.dataset import Dataset
from genlab.errors import InputError
from genlab.language import lazy_gettext

SPAN = (-3.0, 3.0)  # a curve's x is uniform on this
OUTLIER_SHIFT = (3.0, 6.0)  # an outlier moves up or down by an amount uniform on this


@dataclass(frozen=True)
class Curve:
    """y = truth(x) + Gaussian noise, with a share of the rows thrown far off."""

    truth: Callable[[Floats], Floats]
    first_seed: int  # what seed 0 stands for
    noise: float = 1.0
    outliers: float = 0.0

    def sample(self, rows: int, seed: int) -> Dataset:
        rng = RandomState(self.first_seed + seed)
        x = rng.uniform(*SPAN, rows)
        return Dataset(x[:, None], self.observe(x, rng), ("x",), "y")

    def observe(self, x: Floats, rng: RandomState) -> Floats:
        """Noisy targets at x."""
        y = self.truth(x) + self.noise * rng.normal(0, 1, x.shape)
        thrown = rng.uniform(size=x.shape) < self.outliers
        return y + thrown * rng.choice([-1, 1], x.shape) * rng.uniform(*OUTLIER_SHIFT, x.shape)

    @property
    def noise_floor(self) -> float:
        """The MSE of the truth itself, which no model beats on new rows."""
        low, high = OUTLIER_SHIFT
        return self.noise**2 + self.outliers * (low**2 + low * high + high**2) / 3

    def true_error(self, predict: Callable[[Floats], Floats]) -> Floats:
        """The MSE on endless new rows, for each model behind `predict`."""
        x, weights = quadrature()
        return (predict(x[:, None]) - self.truth(x)) ** 2 @ weights + self.noise_floor


@cache
def quadrature() -> tuple[Floats, Floats]:
    """Points and weights that average over x, exactly for a squared polynomial of degree 100.

    Each half of the span has its own Gauss-Legendre rule, because the step jumps at zero.
    """
    nodes, weights = np.polynomial.legendre.leggauss(101)
    halves = [(nodes + 1) / 2 * SPAN[1] + shift for shift in (SPAN[0], 0.0)]
    return np.concatenate(halves), np.tile(weights, 2) / 4


@dataclass(frozen=True)
class Shape:
    """Two classes in the plane, blurred by Gaussian noise, with a share of the labels flipped."""

    place: Callable[[Ints, RandomState], Floats]  # where each class's points truly lie
    blur: float  # the standard deviation that a noise of 1 stands for
    noise: float = 1.0
    outliers: float = 0.0

    def sample(self, rows: int, seed: int) -> Dataset:
        rng = RandomState(seed)
        y = rng.permutation(rows) % 2
        X = self.place(y, rng) + self.noise * self.blur * rng.normal(0, 1, (rows, 2))
        flipped = rng.uniform(size=rows) < self.outliers
        return Dataset(
            X,
            y ^ flipped,
            ("x₁", "x₂"),
            lazy_gettext("class"),
            (lazy_gettext("class 0"), lazy_gettext("class 1")),
        )


def _on_circle(angle: Floats) -> Floats:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _moons(y: Ints, rng: RandomState) -> Floats:
    return (_on_circle(rng.uniform(0, np.pi, len(y))) - [0.5, 0.25]) * (1 - 2 * y[:, None])


def _circles(y: Ints, rng: RandomState) -> Floats:
    return _on_circle(rng.uniform(0, 2 * np.pi, len(y))) * (1.4 - 0.8 * y[:, None])


def _blobs(y: Ints, rng: RandomState) -> Floats:
    return np.outer(2 * y - 1, [0.7, 0.5])


def _xor(y: Ints, rng: RandomState) -> Floats:
    side = rng.choice([-1, 1], len(y))
    return np.column_stack([side, side * (1 - 2 * y)]) * rng.uniform(0.1, 1.5, (len(y), 2))


CURVES = {
    "line": Curve(lambda x: 0.5 * x + 3, 42),
    "parabola": Curve(lambda x: 0.5 * x**2 + x + 2, 666),
    "cubic": Curve(lambda x: 0.5 * x**3 - 3 * x + 1, 0),
    "sine": Curve(lambda x: 3 * np.sin(2 * x), 0),
    "step": Curve(lambda x: np.where(x < 0, -2.0, 2.0), 0),
}
SHAPES = {
    "moons": Shape(_moons, 0.3),
    "circles": Shape(_circles, 0.3),
    "blobs": Shape(_blobs, 0.65),
    "xor": Shape(_xor, 0.3),
}


def generator(name: str, *, noise: float = 1.0, outliers: float = 0.0) -> Curve | Shape:
    """The named generator with this much noise and this share of outliers."""
    if not 0 <= noise < np.inf:
        raise InputError(f"noise must be 0 or more, not {noise}.")
    if not 0 <= outliers <= 1:
        raise InputError(f"outliers must be a share from 0 to 1, not {outliers}.")
    if name in CURVES:
        return Curve(CURVES[name].truth, CURVES[name].first_seed, noise, outliers)
    if name in SHAPES:
        return Shape(SHAPES[name].place, SHAPES[name].blur, noise, outliers)
    raise InputError(f"There is no generator {name!r}: choose from {', '.join(CURVES | SHAPES)}.")


def generate(
    name: str, *, rows: int = 100, noise: float = 1.0, outliers: float = 0.0, seed: int = 0
) -> Dataset:
    """A sample from the named generator."""
    if rows < 1:
        raise InputError(f"rows must be 1 or more, not {rows}.")
    return generator(name, noise=noise, outliers=outliers).sample(rows, seed)
