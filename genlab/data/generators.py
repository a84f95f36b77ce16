"""Made-up data with a known truth: curves for regression and shapes for classification."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real

import numpy as np
from numpy.random import RandomState

from genlab.arrays import Floats, Ints
from genlab.data.dataset import Dataset
from genlab.errors import InputError
from genlab.language import lazy_gettext

SPAN = (-3.0, 3.0)  # a curve's x is uniform on this
OUTLIER_SHIFT = (3.0, 6.0)  # an outlier moves up or down by an amount uniform on this


def random_state(seed: int, first_seed: int = 0) -> RandomState:
    """NumPy's generator for a user's seed, where seed 0 stands for `first_seed`."""
    if not (isinstance(seed, Integral) and 0 <= first_seed + int(seed) < 2**32):
        top = 2**32 - 1 - first_seed
        raise InputError(f"seed must be a whole number from 0 to {top}, not {seed!r}.")
    return RandomState(first_seed + int(seed))


@dataclass(frozen=True)
class Curve:
    """A regression generator: y = truth(x) + Gaussian noise, with x uniform from -3 to 3.

    Parameters
    ----------
    truth : callable
        From an array of x, the noiseless y.
    first_seed : int
        What seed 0 stands for in NumPy's `RandomState`.
    noise : float, default=1.0
        The noise's standard deviation.
    outliers : float, default=0.0
        The share of rows whose y is moved up or down by 3 to 6.

    Attributes
    ----------
    noise_floor : float
        The MSE of the truth itself, which no model beats on new rows.

    Examples
    --------
    >>> from genlab.data import Curve
    >>> curve = Curve(lambda x: x**2, first_seed=0, noise=0.5)
    >>> curve.sample(rows=20, seed=1).X.shape
    (20, 1)
    >>> curve.noise_floor
    0.25
    """

    truth: Callable[[Floats], Floats]
    first_seed: int
    noise: float = 1.0
    outliers: float = 0.0

    def sample(self, rows: int, seed: int) -> Dataset:
        """Draw a `Dataset` of so many rows. The same seed gives the same rows."""
        rng = random_state(seed, self.first_seed)
        x = rng.uniform(*SPAN, rows)
        return Dataset(x[:, None], self.observe(x, rng), ("x",), "y")

    def observe(self, x: Floats, rng: RandomState) -> Floats:
        """Noisy targets at x."""
        y = self.truth(x) + self.noise * rng.normal(0, 1, x.shape)
        is_outlier = rng.uniform(size=x.shape) < self.outliers
        return y + is_outlier * rng.choice([-1, 1], x.shape) * rng.uniform(*OUTLIER_SHIFT, x.shape)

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
    """A generator of two classes of equal size in the plane, blurred by Gaussian noise.

    Parameters
    ----------
    place : callable
        From the labels, 0 or 1, and a `RandomState`, the noiseless points, shaped (rows, 2).
    blur : float
        The standard deviation that a `noise` of 1 stands for.
    noise : float, default=1.0
        The amount of noise, as a multiple of `blur`.
    outliers : float, default=0.0
        The share of labels that are flipped.

    Examples
    --------
    >>> from genlab.data import SHAPES
    >>> data = SHAPES["moons"].sample(rows=50, seed=0)
    >>> data.X.shape, int(data.y.sum())
    ((50, 2), 25)
    """

    place: Callable[[Ints, RandomState], Floats]
    blur: float
    noise: float = 1.0
    outliers: float = 0.0

    def sample(self, rows: int, seed: int) -> Dataset:
        """Draw a `Dataset` of so many rows. The same seed gives the same rows."""
        rng = random_state(seed)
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
    if not (isinstance(noise, Real) and 0 <= float(noise) < np.inf):
        raise InputError(f"noise must be 0 or more, not {noise}.")
    if not (isinstance(outliers, Real) and 0 <= float(outliers) <= 1):
        raise InputError(f"outliers must be a share from 0 to 1, not {outliers}.")
    if name in CURVES:
        return Curve(CURVES[name].truth, CURVES[name].first_seed, noise, outliers)
    if name in SHAPES:
        return Shape(SHAPES[name].place, SHAPES[name].blur, noise, outliers)
    raise InputError(f"There is no generator {name!r}: choose from {', '.join(CURVES | SHAPES)}.")


def generate(
    name: str, *, rows: int = 100, noise: float = 1.0, outliers: float = 0.0, seed: int = 0
) -> Dataset:
    """Draw rows from a generator whose truth is known.

    Parameters
    ----------
    name : str
        For regression on one column: "line", "parabola", "cubic", "sine" or "step". For two
        classes on two columns: "moons", "circles", "blobs" or "xor".
    rows : int, default=100
        How many rows to draw.
    noise : float, default=1.0
        For a curve, the standard deviation of y around it. For a shape, a multiple of its usual
        blur.
    outliers : float, default=0.0
        The share of rows, from 0 to 1, whose y is moved by 3 to 6 or whose label is flipped.
    seed : int, default=0
        The same seed gives the same rows.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> from genlab.data import generate
    >>> data = generate("step", rows=5, noise=0)
    >>> data.X.round(1).ravel().tolist(), data.y.tolist()
    ([0.3, 1.3, 0.6, 0.3, -0.5], [2.0, 2.0, 2.0, 2.0, -2.0])
    """
    if not isinstance(rows, Integral) or rows < 1:
        raise InputError(f"rows must be 1 or more, and a whole number, not {rows!r}.")
    return generator(name, noise=noise, outliers=outliers).sample(rows, seed)
