"""The rows that a page works on: drawn or loaded, split, and edited by clicks."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import floor, log10

import numpy as np

from genlab.arrays import EPS, Floats, Ints
from genlab.data import CURVES, DATASETS, Curve, Dataset, load
from genlab.data.generators import SPAN, generator, quadrature
from genlab.errors import InputError
from genlab.evaluation.scores import mse
from genlab.evaluation.splits import Split, holdout
from genlab.language import _
from genlab.models.linear.regression import PolynomialRegression
from genlab.runtime.cache import cached

SPLIT_SEED = 666  # with seed 0, this gives the split of the classic experiments
LINE = np.linspace(*SPAN, 121)  # where a fit to a generator's rows is drawn
REACH = 8  # pixels within which a click hits a point

Point = tuple[float, float]
Listed = tuple[tuple[float, ...], ...]  # added points, or the numbers of removed rows


def curve(name: str, noise: float) -> Curve:
    return replace(CURVES[name], noise=noise)


@lru_cache(64)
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
    spared: tuple[int, ...] = ()  # rows that stay though removed, because too few would be left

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
    def distinct(self) -> int:
        """How many values the first column takes on the training rows."""
        return len(np.unique(self.train.X[:, 0]))

    @cached_property
    def places(self) -> Floats:
        """Everywhere that a fit is asked about: the training rows, the test rows and `line`."""
        line = [self.line[:, None]] if self.data.X.shape[1] == 1 else []
        return np.vstack([self.train.X, self.test.X, *line])

    @cached_property
    def truth(self) -> tuple[Floats, Floats]:
        """The true curve's x and y, which are empty where it is not known."""
        x = np.linspace(*self.span, len(LINE) if self.curve else 0)
        return x, self.curve.truth(x) if self.curve else x

    @cached_property
    def heights(self) -> tuple[float, float]:
        """The range of the truth and of y as drawn."""
        y = np.append(self.data.y[: self.drawn], self.truth[1])
        return float(y.min()), float(y.max())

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
    if isinstance(name, Dataset) or name in DATASETS:
        data = name if isinstance(name, Dataset) else load(name)
        return _from_table(data, columns, min(rows or len(data), len(data)), test, seed)
    return _from_generator(name, noise, outliers, rows or 100, test, seed)


@cached
def _from_table(
    data: Dataset, columns: tuple[str, ...], rows: int, test: float, seed: int
) -> Sample:
    data = data.select(*columns) if columns else data
    if rows < len(data):
        data = data.take(np.random.RandomState(seed).permutation(len(data))[:rows])
    return Sample(data, holdout(rows, test, SPLIT_SEED + seed), rows, seed)


@cached
def _from_generator(
    name: str, noise: float, outliers: float, rows: int, test: float, seed: int
) -> Sample:
    source = generator(name, noise=noise, outliers=outliers)
    curve = source if isinstance(source, Curve) else None
    return Sample(
        source.sample(rows, seed), holdout(rows, test, SPLIT_SEED + seed), rows, seed, curve
    )


@cached
def edit(sample: Sample, added: Listed, removed: Listed) -> Sample:
    """`sample` with training points added, and without the numbered rows.

    Two training rows and one test row always stay: the last to be removed are spared.
    """
    if not added and not removed:
        return sample
    points = np.reshape(added, (-1, 2)).astype(np.float64)
    # Only near zero can two numbers be so close that dividing by their gap overflows.
    points[np.abs(points[:, 0]) < EPS * np.ptp(sample.span), 0] = 0.0
    X, y = np.vstack([sample.data.X, points[:, :1]]), np.append(sample.data.y, points[:, 1])
    train, test = np.append(sample.split[0], np.arange(sample.drawn, len(y))), sample.split[1]
    gone = [row for (row,) in dict.fromkeys(removed) if row < sample.drawn]
    spared = [*_spared(train, gone, 2), *_spared(test, gone, 1)]
    train, test = (rows[~np.isin(rows, np.setdiff1d(gone, spared))] for rows in (train, test))
    data = replace(sample.data, X=X, y=y)
    return replace(sample, data=data, split=(train, test), spared=tuple(spared))


def _spared(rows: Ints, gone: list[float], least: int) -> list[int]:
    """Those of `gone` that must stay for `least` of `rows` to be left."""
    return [int(row) for row in gone if row in rows][max(len(rows) - least, 0) :]


def row_at(sample: Sample, place: Point, reach: Point) -> int | None:
    """The nearest row within the ellipse of half-widths `reach` around `place`."""
    rows = np.concatenate(sample.split)
    points = np.column_stack([sample.data.X[rows, 0], sample.data.y[rows]])
    distances = np.linalg.norm((points - place) / reach, axis=1)
    return int(rows[distances.argmin()]) if distances.min() <= 1 else None


def clicked(
    sample: Sample,
    added: Listed,
    removed: Listed,
    place: Point,
    to: Point | None,
    pixel: Point,
) -> tuple[Listed, Listed]:
    """The edits after a click, which adds or removes a point, or a drag `to` somewhere.

    A dragged point becomes an added training point.
    """
    before = edit(sample, added, removed)
    row = row_at(before, place, (REACH * pixel[0], REACH * pixel[1]))
    if row is not None and row >= sample.drawn:
        added = added[: row - sample.drawn] + added[row - sample.drawn + 1 :]
    elif row is not None and (row,) not in removed:
        removed += ((row,),)
    if new := (to if row is not None else None if to else place):
        # With no more digits than a pixel can mean.
        added += (tuple(round(v, -floor(log10(step))) for v, step in zip(new, pixel, strict=True)),)
    spared = edit(sample, added, removed).spared
    if row in spared or len(spared) > len(before.spared):
        raise InputError(_("At least two training points and one test point must stay."))
    return added, removed
