"""A tree at every depth, a forest at every size and boosting at every round, from one fit each."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor

from genlab.arrays import Floats, Ints
from genlab.data import Dataset
from genlab.data.generators import SPAN
from genlab.evaluation import verdicts
from genlab.evaluation.scores import mse
from genlab.experiments.samples import Sample
from genlab.models.shared_work.depths import cut_values
from genlab.models.shared_work.routes import fit_estimator
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

TOP_DEPTH, MOST_TREES, MOST_ROUNDS = 12, 100, 300
DEPTHS, TREES, ROUNDS = (np.arange(1, top + 1) for top in (TOP_DEPTH, MOST_TREES, MOST_ROUNDS))
HELD = 1 / 3  # the share of validation rows
OTHER_SAMPLES = 10
# The middles of equal strips of x. Fits are drawn here, and their true error is the mean here.
GRID = np.linspace(*SPAN, 1201)[1::2]


@dataclass(frozen=True)
class Errors:
    """MSEs, with an entry for each model."""

    train: Floats
    validation: Floats
    true: Floats

    def __getitem__(self, at: int) -> Errors:
        return Errors(self.train[at], self.validation[at], self.true[at])


@dataclass(frozen=True)
class Tree:
    """Each array has an entry for each of `DEPTHS`."""

    curves: Floats  # over `GRID`
    errors: Errors
    leaves: Ints


@dataclass(frozen=True)
class ForestRun:
    """Each array is shaped (depths, trees, …)."""

    members: NDArray[np.float32]  # each tree over `GRID`; single precision halves the memory
    errors: Errors  # of the average of the first so many trees
    alone: Floats  # each tree's own true MSE

    def curve(self, depth: int, trees: int) -> Floats:
        return self.members[depth - 1, :trees].mean(axis=0, dtype=np.float64)


@dataclass(frozen=True)
class BoostingRun:
    """Each array has an entry for each of `ROUNDS`."""

    curves: Floats  # over `GRID`
    errors: Errors
    travel: Floats  # each curve's rises and falls, added up
    targets: Floats  # the residuals to which that round's tree was fitted
    added: Floats  # that tree over `GRID`, before the learning rate shrinks it

    @property
    def stop(self) -> int:
        """The round with the least validation error."""
        return int(ROUNDS[self.errors.validation.argmin()])


@dataclass(frozen=True)
class AdvisedMove:
    """A verdict, and the value of one slider that bears it out: for a good fit, its best."""

    fitness: verdicts.Fitness
    slider: str
    value: int
    error: float  # the true MSE there


def truth(sample: Sample) -> Floats:
    """The true curve over `GRID`."""
    assert sample.curve
    return sample.curve.truth(GRID)


def travel(curves: Floats) -> Floats:
    """The total variation along the last axis."""
    return np.asarray(np.abs(np.diff(curves)).sum(axis=-1))


def _places(sample: Sample) -> Floats:
    return np.vstack([sample.train.X, sample.test.X, GRID[:, None]])


def _true_mse(sample: Sample, predicted: Floats) -> Floats:
    return np.square(predicted[..., -len(GRID) :] - truth(sample)).mean(axis=-1) + sample.floor


def _errors(sample: Sample, predicted: Floats) -> Errors:
    """From predictions at `_places`, on the last axis."""
    train, held, _ = np.split(predicted, [len(sample.train), len(sample.data)], axis=-1)
    return Errors(
        mse(sample.train.y, train), mse(sample.test.y, held), _true_mse(sample, predicted)
    )


def _grown(rows: Dataset) -> DecisionTreeRegressor:
    return DecisionTreeRegressor(max_depth=TOP_DEPTH, random_state=0).fit(rows.X, rows.y)


def _cut(trees: Iterable[DecisionTreeRegressor], X: Floats) -> Floats:
    """Predictions shaped (depths, trees, rows)."""
    return np.stack(list(cut_values(trees, X, DEPTHS)), axis=1)[..., 0]


@cached
def tree(sample: Sample) -> Tree:
    grown = _grown(sample.train)
    predicted = _cut([grown], _places(sample))[:, 0]
    # Each question above the cut turns one leaf into two. scikit-learn puts the root at depth 1.
    questions = grown.tree_.compute_node_depths()[grown.tree_.children_left >= 0]
    leaves = 1 + np.count_nonzero(questions <= DEPTHS[:, None], axis=1)
    return Tree(predicted[:, -len(GRID) :], _errors(sample, predicted), leaves)


@cached
def other_trees(sample: Sample) -> Floats:
    """Trees on other training sets of the same size, shaped (depths, sets, `GRID`)."""
    assert sample.curve
    seeds = sample.seed + 1 + np.arange(OTHER_SAMPLES)
    trees = (_grown(sample.curve.sample(len(sample.train), seed)) for seed in seeds.tolist())
    return _cut(trees, GRID[:, None])


@background
def forest(sample: Sample) -> ForestRun:
    model = RandomForestRegressor(MOST_TREES, max_depth=TOP_DEPTH, random_state=sample.seed)
    trees, places = model.fit(sample.train.X, sample.train.y).estimators_, _places(sample)
    report(0.7)
    members = _cut(trees, places)
    errors = _errors(sample, members.cumsum(axis=1) / TREES[:, None])
    curves = members[..., -len(GRID) :].astype(np.float32)
    return ForestRun(curves, errors, _true_mse(sample, members))


@background
def boosting(sample: Sample, depth: int, rate: float) -> BoostingRun:
    model = GradientBoostingRegressor(learning_rate=rate, max_depth=depth, random_state=0)
    X, y = sample.train.X, sample.train.y
    fits = fit_estimator(model, X, y, {"n_estimators": ROUNDS.tolist()})
    report(0.9)
    predicted = fits.predict(_places(sample))
    before = np.vstack([np.full(predicted.shape[1], y.mean()), predicted[:-1]])
    curves, added = predicted[:, -len(GRID) :].copy(), (predicted - before)[:, -len(GRID) :] / rate
    errors = _errors(sample, predicted)
    return BoostingRun(curves, errors, travel(curves), y - before[:, : len(y)], added)


def judge(sample: Sample, errors: Floats, slider: str, value: int) -> AdvisedMove:
    """The shared rule along one slider. `errors` are true MSEs at its values, from 1 up."""
    slack = verdicts.NEGLIGIBLE * sample.variance
    fitness, (to, _) = verdicts.judge(errors[:, None], (value - 1, 0), slack)
    return AdvisedMove(fitness, slider, to + 1, float(errors[to]))


def judge_forest(sample: Sample, depth: int, trees: int) -> AdvisedMove:
    """Unless the trees are too shallow, more of them is the first remedy. Fewer never is."""
    errors = forest(sample).errors.true
    by_depth = judge(sample, errors[:, trees - 1], "depth", depth)
    # The whole forest varies least, so it stands as the simpler model.
    whole = judge(sample, errors[depth - 1, [-1, trees - 1]], "trees", 2)
    if whole.fitness == "overfit" and by_depth.fitness != "underfit":
        return AdvisedMove("overfit", "trees", MOST_TREES, whole.error)
    return by_depth


def far_from_floor(sample: Sample, error: float) -> bool:
    """Whether a true MSE is too far above the noise floor to call good, though it is the best."""
    return error > 2 * sample.floor + verdicts.MARGIN * sample.variance
