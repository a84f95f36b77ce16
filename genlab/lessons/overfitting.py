"""Errors against degree and against rows, and the verdict on one degree."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats
from genlab.evaluation import verdicts
from genlab.evaluation.learning_curve import LearningCurve, learning_curve
from genlab.evaluation.scores import mse
from genlab.evaluation.sweep import sweep
from genlab.lessons.cache import cached
from genlab.lessons.fitting import Penalty
from genlab.lessons.samples import Sample

DEGREES = range(101)
FOLDS = 5


@dataclass(frozen=True)
class ByDegree:
    """MSE at each of `DEGREES`."""

    train: Floats
    test: Floats
    new: Floats  # the true error; without a known truth, cross-validation on the training rows
    converged: bool

    def at(self, degree: int) -> verdicts.Errors:
        return verdicts.Errors(degree, self.train[degree], self.new[degree])


@cached(256)
def by_degree(sample: Sample, penalty: Penalty) -> ByDegree:
    train, test, model = sample.train, sample.test, penalty.model()
    fits = model.solve(train.X, train.y, degree=DEGREES)
    converged = fits.converged
    if sample.curve:
        new = sample.curve.true_error(fits.predict)
    else:
        result = sweep(model, train.X, train.y, {"degree": DEGREES}, cv=min(FOLDS, len(train)))
        new, converged = result.table["validation"].to_numpy(), converged & result.converged
    errors = (mse(side.y, fits.predict(side.X)) for side in (train, test))
    return ByDegree(next(errors), next(errors), new, bool(converged.all()))


@cached(512)
def by_rows(sample: Sample, degree: int, penalty: Penalty) -> LearningCurve:
    """Fit on the first m training rows, and score on the whole test set."""
    sizes = np.unique(np.linspace(2, len(sample.train), 16).round().astype(int))
    data = sample.data
    return learning_curve(penalty.model(degree), data.X, data.y, sizes=sizes, cv=[sample.split])


def judge(
    sample: Sample, degree: int, penalty: Penalty
) -> tuple[verdicts.Fitness, verdicts.Errors, verdicts.Errors]:
    """The verdict, the model's errors, and those of the best unpenalised degree."""
    plain = by_degree(sample, Penalty())
    reference = plain.at(verdicts.best_degree(plain.new))
    model = by_degree(sample, penalty).at(degree)
    return verdicts.fitness(model, reference, sample.variance), model, reference
