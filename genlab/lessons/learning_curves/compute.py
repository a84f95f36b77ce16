"""Error against training rows, over repeated draws, for every degree or every k at once."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.data import Curve, Dataset
from genlab.data.generators import quadrature
from genlab.evaluation import verdicts
from genlab.evaluation.grid import Grid
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import resample
from genlab.evaluation.splits import Split
from genlab.experiments.samples import signal_variance
from genlab.experiments.sources import Source, line
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

MOST_ROWS, TEST_ROWS, DRAWS = 150, 1500, 15
POOL = verdicts.MORE * MOST_ROWS  # training rows in each draw
TOP_DEGREE, TOP_K = 25, 60


def training_rows(table_rows: int) -> int:
    """How many of a table's rows are left when a quarter is held out."""
    return table_rows - table_rows // 4


@dataclass(frozen=True)
class Experiment:
    """Many training sets with their test rows, for polynomials or for neighbours."""

    source: Source
    neighbors: bool
    seed: int

    @property
    def variance(self) -> float:
        if isinstance(self.source, Curve):
            return signal_variance(self.source) + self.source.noise_floor
        return self.source.variance

    @cached_property
    def data(self) -> Dataset:
        if isinstance(self.source, Curve):
            return self.source.sample(DRAWS * POOL + TEST_ROWS, self.seed)
        return self.source.data

    @property
    def pool(self) -> int:
        """The training rows in each draw."""
        return POOL if isinstance(self.source, Curve) else training_rows(len(self.data))

    @property
    def sizes(self) -> Ints:
        """The numbers of rows at which the curves are measured."""
        most = MOST_ROWS if isinstance(self.source, Curve) else min(self.pool, POOL)
        return np.unique(np.geomspace(2, most, 28).round().astype(int))

    def more_than(self, rows: int) -> int:
        """What "more data" means here."""
        return min(verdicts.MORE * rows, self.pool)

    @property
    def splits(self) -> list[Split]:
        """A curve's draws have their own training rows. A table is shuffled anew for each."""
        if isinstance(self.source, Curve):
            *trains, test = np.split(np.arange(len(self.data)), POOL * np.arange(1, DRAWS + 1))
            return [(train, test) for train in trains]
        random = np.random.RandomState(self.seed)
        orders = (random.permutation(len(self.data)) for _ in range(DRAWS))
        return [(order[: self.pool], order[self.pool :]) for order in orders]

    @property
    def model(self) -> tuple[Any, dict[str, list[int]]]:
        """The model, and a grid in which each complexity is at its own position."""
        if self.neighbors:
            return NeighborsRegressor(), {"n_neighbors": [1, *range(1, TOP_K + 1)]}
        return PolynomialRegression(), {"degree": list(range(TOP_DEGREE + 1))}


@cached
def experiment(source: Source, neighbors: bool, seed: int) -> Experiment:
    """One object for equal settings, so that its rows are drawn once."""
    return Experiment(source, neighbors, seed)


def errors(setup: Experiment, sizes: Ints) -> Floats:
    """MSE after fitting on so many rows, shaped (sizes, train or test, complexities, draws)."""
    (model, grid), data = setup.model, setup.data
    problem = Problem.of(model, data.X, data.y, None)
    scores = resample(
        problem, Grid(model, grid), setup.splits, sizes=sizes, train_scores=True, progress=report
    )
    return np.reshape([scores.train_folds, scores.folds], (2, len(sizes), -1, DRAWS)).swapaxes(0, 1)


@background
def bands(setup: Experiment) -> Floats:
    """The 10th, 50th and 90th percentiles over draws, shaped (3, sizes, 2, complexities)."""
    return np.quantile(errors(setup, setup.sizes), [0.1, 0.5, 0.9], axis=-1)


@cached
def first_fits(setup: Experiment, rows: int) -> tuple[Dataset, Floats]:
    """The first draw's first rows, and each complexity's curve over the source's line."""
    (model, grid), train = setup.model, setup.data.take(setup.splits[0][0][:rows])
    if setup.neighbors:  # k is at most the rows
        grid = {name: np.minimum(ks, rows).tolist() for name, ks in grid.items()}
    return train, model.solve(train.X, train.y, **grid).predict(line(setup.source)[:, None])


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
def medians(setup: Experiment, rows: int) -> Floats:
    """Over draws, shaped (these rows or more, train or test, complexities)."""
    return np.median(errors(setup, np.array([rows, setup.more_than(rows)])), axis=-1)


def forecast(setup: Experiment, rows: int, complexity: int) -> Forecast:
    """The verdict on the model with this degree or k, fitted on `rows` of a curve."""
    assert isinstance(setup.source, Curve)
    here, more = medians(setup, rows)[:, 1]
    now, later, slack = here[complexity], more[complexity], verdicts.NEGLIGIBLE * setup.variance
    endless = limit(setup.source, setup.neighbors, complexity)
    outlook = verdicts.outlook(now, later, endless, setup.source.noise_floor, slack)
    if outlook not in ("not enough", "no help"):
        return Forecast(outlook, now, later, None)
    return Forecast(outlook, now, later, better_complexity(setup, here, complexity))


def better_complexity(setup: Experiment, errors: Floats, complexity: int) -> int | None:
    """A degree or k whose test error is clearly lower, if there is one."""
    levels = range(TOP_K, 0, -1) if setup.neighbors else range(TOP_DEGREE + 1)  # simplest first
    slack = verdicts.NEGLIGIBLE * setup.variance
    fitness, (to, _) = verdicts.judge(errors[levels, None], (levels.index(complexity), 0), slack)
    return None if fitness == "good" else levels[to]
