"""Errors against degree and against rows, and the verdict on one degree."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats, Ints, Mask
from genlab.evaluation import verdicts
from genlab.evaluation.scores import mse
from genlab.evaluation.sweep import sweep
from genlab.lessons import samples
from genlab.lessons.fitting import Penalty, Tile
from genlab.lessons.samples import Sample
from genlab.runtime.jobs import background, report
from genlab.settings import OWN, Values

DEGREES = range(101)
FOLDS = 5
SIZES = 16  # points on the learning curve


def drawn(s: Values) -> Sample:
    """The rows before any click."""
    column = samples.table(s, OWN).columns[int(s.x)] if s.data == OWN else "horsepower"
    return samples.chosen(s, columns=(column,), rows=s.rows, test=s.test)


def sample(s: Values) -> Sample:
    return samples.edit(drawn(s), s.added, s.removed)


@dataclass(frozen=True)
class ByDegree:
    """MSE at each of `DEGREES`."""

    train: Floats
    test: Floats
    new: Floats  # the true error; without a known truth, cross-validation on the training rows
    converged: bool

    def at(self, degree: int) -> verdicts.Errors:
        return verdicts.Errors(degree, self.train[degree], self.new[degree])


@background
@np.errstate(over="ignore", invalid="ignore")
def by_degree(sample: Sample, penalty: Penalty) -> ByDegree:
    train, test, model = sample.train, sample.test, penalty.model()
    fits = model.solve(train.X, train.y, degree=DEGREES)
    converged = fits.converged
    if sample.curve:
        new = sample.curve.true_error(fits.predict)
    else:
        result = sweep(model, train.X, train.y, {"degree": DEGREES}, cv=min(FOLDS, len(train)))
        new, converged = result.validation, converged & result.converged
    errors = [*(mse(side.y, fits.predict(side.X)) for side in (train, test)), new]
    on_train, on_test, new = _overflowed(errors)
    return ByDegree(on_train, on_test, new, bool(converged.all()))


def _overflowed(errors: ArrayLike) -> Floats:
    """A prediction that overflows can come out as inf − inf. Its error is beyond measure too."""
    return np.where(np.isnan(errors), np.inf, errors)


@dataclass(frozen=True)
class ByRows:
    """MSE when fitted on the first so many training rows, and scored on the whole test set."""

    rows: Ints
    train: Floats
    test: Floats
    converged: bool


def by_rows(sample: Sample, degree: int, penalty: Penalty) -> ByRows:
    tile, setting = Tile.around(degree, penalty)
    sizes, errors, converged = _growing(sample, tile)
    train, test = errors[..., setting].T
    return ByRows(sizes, train, test, bool(converged[setting]))


@background
@np.errstate(over="ignore", invalid="ignore")
def _growing(sample: Sample, tile: Tile) -> tuple[Ints, Floats, Mask]:
    """The sizes, errors shaped (sizes, train or test, settings), and which ones converged."""
    train, test = sample.train, sample.test
    sizes = np.unique(np.linspace(2, len(train), SIZES).round().astype(np.intp))
    X, errors, converged = np.vstack([test.X, train.X]), [], []
    for done, rows in enumerate(sizes):
        report(done / len(sizes))
        fits = tile.solve(train.X[:rows], train.y[:rows])
        predicted = fits.predict(X[: len(test) + rows])
        errors.append(
            [mse(train.y[:rows], predicted[:, len(test) :]), mse(test.y, predicted[:, : len(test)])]
        )
        converged.append(fits.converged)
    return sizes, _overflowed(errors), np.all(converged, axis=0)


def judge(
    sample: Sample, degree: int, penalty: Penalty
) -> tuple[verdicts.Fitness, verdicts.Errors, verdicts.Errors]:
    """The verdict, the model's errors, and those of the best unpenalised degree."""
    plain = by_degree(sample, Penalty())
    reference = plain.at(verdicts.best_degree(plain.new))
    model = by_degree(sample, penalty).at(degree)
    return verdicts.fitness(model, reference, sample.variance), model, reference


def out_of_reach(sample: Sample, error: float) -> bool:
    """Whether a true error is more than twice the noise floor, and not negligibly so."""
    return bool(sample.curve) and error > 2 * sample.floor + verdicts.NEGLIGIBLE * sample.variance
