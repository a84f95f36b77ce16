"""Error against training rows, over repeated draws, for every degree or every k at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from genlab.arrays import Floats
from genlab.data import Curve, Dataset
from genlab.data.generators import quadrature
from genlab.evaluation import verdicts
from genlab.evaluation.scores import mse
from genlab.lessons.samples import LINE, signal_variance
from genlab.models.family import Fits
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

MOST_ROWS, TEST_ROWS, DRAWS = 150, 1500, 15
TOP_DEGREE, TOP_K = 25, 60
SIZES = np.unique(np.geomspace(2, MOST_ROWS, 28).round().astype(int))


@dataclass(frozen=True)
class Experiment:
    """Many training sets and one test set, for polynomials or for neighbours."""

    curve: Curve
    neighbors: bool
    seed: int

    @property
    def variance(self) -> float:
        return signal_variance(self.curve) + self.curve.noise_floor

    @cached_property
    def sets(self) -> tuple[list[Dataset], Dataset]:
        pool = verdicts.MORE * MOST_ROWS
        rows = self.curve.sample(DRAWS * pool + TEST_ROWS, self.seed)
        *trains, test = np.split(np.arange(len(rows)), pool * np.arange(1, DRAWS + 1))
        return [rows.take(train) for train in trains], rows.take(test)

    def solve(self, train: Dataset) -> Fits:
        """A fit for each complexity, which is also its position. k is at most the rows."""
        if self.neighbors:
            ks = np.clip(np.arange(TOP_K + 1), 1, len(train))
            return NeighborsRegressor().solve(train.X, train.y, n_neighbors=ks.tolist())
        return PolynomialRegression().solve(train.X, train.y, degree=range(TOP_DEGREE + 1))


@cached
def experiment(curve: Curve, neighbors: bool, seed: int) -> Experiment:
    """One object for equal settings, so that its rows are drawn once."""
    return Experiment(curve, neighbors, seed)


@cached
def errors_at(setup: Experiment, rows: int) -> Floats:
    """MSE when fitted on the first `rows`, shaped (train or test, draws, complexities)."""
    trains, test = setup.sets
    errors = []
    for train in (train.take(np.arange(rows)) for train in trains):
        fits = setup.solve(train)
        errors.append([mse(side.y, fits.predict(side.X)) for side in (train, test)])
    return np.swapaxes(errors, 0, 1)


@background
def bands(setup: Experiment) -> Floats:
    """The 10th, 50th and 90th percentiles over draws, shaped (3, sizes, 2, complexities)."""
    errors = []
    for i, rows in enumerate(SIZES.tolist()):
        report(i / len(SIZES))
        errors.append(errors_at(setup, rows))
    return np.quantile(errors, [0.1, 0.5, 0.9], axis=2)


@cached
def first_fits(setup: Experiment, rows: int) -> tuple[Dataset, Floats]:
    """The first draw's first rows, and each complexity's curve over `LINE`."""
    train = setup.sets[0][0].take(np.arange(rows))
    return train, setup.solve(train).predict(LINE[:, None])


@cached
def limit(setup: Experiment, complexity: int) -> float:
    """The test error that endless training rows would leave."""
    curve, test = setup.curve, setup.sets[1]
    if setup.neighbors:  # they come as near as can be, but their noise stays
        return float(mse(test.y, curve.truth(test.X[:, 0]))) + curve.noise_floor / complexity
    x, weights = quadrature()
    closest = np.polynomial.Legendre.fit(x, curve.truth(x), complexity, w=np.sqrt(weights))
    return float(mse(test.y, closest(test.X[:, 0])))


@dataclass(frozen=True)
class Forecast:
    outlook: verdicts.Outlook | Literal["needs far more"]
    now: float
    later: float


@background
def _medians(setup: Experiment, rows: int) -> Floats:
    return np.median([errors_at(setup, m) for m in (rows, verdicts.MORE * rows)], axis=2)


def forecast(setup: Experiment, rows: int, complexity: int) -> Forecast:
    """The rule's outlook, unless it would give up on a model that enough rows would mend."""
    (train, now), (_, later) = _medians(setup, rows)[..., complexity]
    outlook = verdicts.outlook(train, now, later, setup.curve.noise_floor, setup.variance)
    if outlook in ("helps", "done"):
        return Forecast(outlook, now, later)
    if now - limit(setup, complexity) > verdicts.MARGIN * now:
        return Forecast("needs far more", now, later)
    # What endless rows leave is bias for a polynomial, and variance for neighbours.
    return Forecast("too flexible" if setup.neighbors else "too simple", now, later)
