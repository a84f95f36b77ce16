"""The rows that a page works on: drawn or loaded, split, and edited by clicks."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.data import CURVES, DATASETS, Curve, Dataset, load
from genlab.data.generators import SPAN, generator, quadrature
from genlab.evaluation.scores import mse
from genlab.evaluation.splits import Split, holdout
from genlab.language import _
from genlab.lessons.cache import cached
from genlab.models.regression import PolynomialRegression

SPLIT_SEED = 666  # with seed 0, this gives the split of the classic experiments
LINE = np.linspace(*SPAN, 121)  # where a fit to a generator's rows is drawn


def curve(name: str, noise: float) -> Curve:
    return replace(CURVES[name], noise=noise)


def signal_variance(curve: Curve) -> float:
    """How much the truth itself varies."""
    x, weights = quadrature()
    return float(np.cov(curve.truth(x), aweights=weights, ddof=0))


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows and their split. Later caches know a sample by its identity."""

    data: Dataset
    split: Split
    drawn: int  # rows from here on were added by hand
    seed: int
    curve: Curve | None = None  # the truth, where it is known

    @cached_property
    def train(self) -> Dataset:
        return self.data.take(self.split[0])

    @cached_property
    def test(self) -> Dataset:
        return self.data.take(self.split[1])

    @cached_property
    def span(self) -> tuple[float, float]:
        """The range of the first column."""
        x = np.append(self.data.X[:, 0], SPAN if self.curve else ())
        return float(x.min()), float(x.max())

    @cached_property
    def line(self) -> Floats:
        """Where to draw a curve. It includes training points, so a wild fit hits its marks."""
        return np.union1d(np.linspace(*self.span, 240), self.train.X[:100, 0])

    @cached_property
    def floor(self) -> float:
        """The noise floor, or in its place what a cubic in the first column leaves."""
        if self.curve:
            return self.curve.noise_floor
        X, y = self.data.X[: self.drawn, :1], self.data.y[: self.drawn]
        return float(mse(y, PolynomialRegression(3).solve(X, y).predict(X))[0])

    @cached_property
    def variance(self) -> float:
        """The scale of errors: what predicting the mean scores."""
        return float(self.data.y[: self.drawn].var()) or 1.0


@cached(64)
def draw(
    name: str | Dataset,
    *,
    columns: tuple[str, ...] = (),
    rows: int | None = None,
    noise: float = 1.0,
    outliers: float = 0.0,
    test: float = 0.25,
    seed: int = 0,
) -> Sample:
    """A generator's sample, a built-in data set or a given one, with its split."""
    curve = None
    if isinstance(name, Dataset) or name in DATASETS:
        data = name if isinstance(name, Dataset) else load(name)
        data = data.select(*columns) if columns else data
        if rows is not None and rows < len(data):
            data = data.take(np.random.RandomState(seed).permutation(len(data))[:rows])
    else:
        source = generator(name, noise=noise, outliers=outliers)
        data = source.sample(rows or 100, seed)
        curve = source if isinstance(source, Curve) else None
    return Sample(data, holdout(len(data), test, SPLIT_SEED + seed), len(data), seed, curve)


@cached(64)
def edit(
    sample: Sample, added: tuple[tuple[float, ...], ...], removed: tuple[tuple[float, ...], ...]
) -> Sample:
    """`sample` with training points added, and without the numbered rows."""
    if not added and not removed:
        return sample
    points = np.reshape(added, (-1, 2))
    X, y = np.vstack([sample.data.X, points[:, :1]]), np.append(sample.data.y, points[:, 1])
    train, test = (_without(rows, np.ravel(removed)) for rows in sample.split)
    train = np.append(train, np.arange(sample.drawn, len(y)))
    if len(train) < 2 or len(test) < 1:
        raise ValueError(_("At least two training points and one test point must stay."))
    return replace(sample, data=replace(sample.data, X=X, y=y), split=(train, test))


def row_at(sample: Sample, place: tuple[float, float], reach: tuple[float, float]) -> int | None:
    """The nearest row within the ellipse of half-widths `reach` around `place`."""
    rows = np.concatenate(sample.split)
    points = np.column_stack([sample.data.X[rows, 0], sample.data.y[rows]])
    distances = np.linalg.norm((points - place) / reach, axis=1)
    return int(rows[distances.argmin()]) if distances.min() <= 1 else None


def _without(rows: Ints, unwanted: Floats) -> Ints:
    return rows[~np.isin(rows, unwanted)]
