"""Error against training rows, over repeated draws, for every degree or every k at once."""

from dataclasses import dataclass
from functools import cached_property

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
def limit(curve: Curve, neighbors: bool, complexity: int) -> float:
    """The true error that endless training rows would leave."""
    if neighbors:  # they come as near as can be, but their noise stays
        return curve.noise_floor * (1 + 1 / complexity)
    x, weights = quadrature()
    closest = np.polynomial.Legendre.fit(x, curve.truth(x), complexity, w=np.sqrt(weights))
    return float(curve.true_error(lambda X: closest(X[:, 0])))


@dataclass(frozen=True)
class Forecast:
    """What more rows would do for a model, and what another degree or k would do on these."""

    outlook: verdicts.Outlook
    now: float
    later: float
    advised: int | None  # a clearly better degree or k, where more rows are not the answer


@background
def _medians(setup: Experiment, rows: int) -> Floats:
    return np.median([errors_at(setup, m) for m in (rows, verdicts.MORE * rows)], axis=2)


def forecast(setup: Experiment, rows: int, complexity: int) -> Forecast:
    """The verdict on the model with this degree or k, fitted on `rows`."""
    errors, more = _medians(setup, rows)[:, 1]
    now, later, slack = errors[complexity], more[complexity], verdicts.NEGLIGIBLE * setup.variance
    endless = limit(setup.curve, setup.neighbors, complexity)
    outlook = verdicts.outlook(now, later, endless, setup.curve.noise_floor, slack)
    if outlook not in ("not enough", "no help"):
        return Forecast(outlook, now, later, None)
    levels = range(TOP_K, 0, -1) if setup.neighbors else range(TOP_DEGREE + 1)  # simplest first
    fitness, (to, _) = verdicts.judge(errors[levels, None], (levels.index(complexity), 0), slack)
    return Forecast(outlook, now, later, None if fitness == "good" else levels[to])
