"""Errors against degree and against rows, and the verdict on one degree."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats, Ints
from genlab.evaluation import verdicts
from genlab.evaluation.grid import Grid, log_steps
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import Scores, resample
from genlab.evaluation.scores import mse
from genlab.evaluation.splits import make_splits
from genlab.experiments.fitting import NearbySettings, Penalty
from genlab.experiments.samples import Sample
from genlab.runtime.jobs import background, report, unawaited

DEGREES = range(101)
ALPHAS = log_steps(-6, 6, 25)  # those that the verdict tries
FOLDS = 5
SIZES = 16  # points on the learning curve


@dataclass(frozen=True)
class ByDegree:
    """MSE at each of `DEGREES`."""

    train: Floats
    test: Floats
    new: Floats  # the true error; without a known truth, cross-validation on the training rows
    converged: bool


@background
@np.errstate(over="ignore", invalid="ignore")
def by_degree(sample: Sample, penalty: Penalty) -> ByDegree:
    fits = penalty.model().solve(sample.train.X, sample.train.y, degree=DEGREES)
    converged = fits.converged
    if sample.curve:
        new = sample.curve.true_error(fits.predict)
    else:
        result = _cross_validated(sample, penalty, {"degree": DEGREES})
        new, converged = result.validation, converged & result.converged
    errors = [*(mse(side.y, fits.predict(side.X)) for side in (sample.train, sample.test)), new]
    on_train, on_test, new = _overflowed(errors)
    return ByDegree(on_train, on_test, new, bool(converged.all()))


def _cross_validated(sample: Sample, penalty: Penalty, grid: dict[str, Any]) -> Scores:
    """As `sweep` on the training rows, but leaving unverified fits for the caller to deal with."""
    train, model = sample.train, penalty.model()
    problem = Problem.of(model, train.X, train.y, None)
    splits = make_splits(min(FOLDS, len(train)), train.y)
    return resample(problem, Grid(model, grid), splits, progress=report)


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
    nearby, setting = NearbySettings.around(degree, penalty)
    sizes, scores = _growing(sample, nearby)
    train, test, converged = (
        np.reshape(np.asarray(each), (len(sizes), -1))[:, setting]
        for each in (scores.train, scores.validation, scores.converged)
    )
    return ByRows(sizes, _overflowed(train), _overflowed(test), bool(converged.all()))


@background
@np.errstate(over="ignore", invalid="ignore")
def _growing(sample: Sample, nearby: NearbySettings) -> tuple[Ints, Scores]:
    model = nearby.penalty.model()
    sizes = np.unique(np.linspace(2, len(sample.train), SIZES).round().astype(np.intp))
    problem = Problem.of(model, sample.data.X, sample.data.y, None)
    grid = Grid(
        model, {"degree": nearby.degrees} | ({"alpha": nearby.alphas} if model.penalty else {})
    )
    return sizes, resample(
        problem, grid, [sample.split], sizes=sizes, train_scores=True, progress=report
    )


@unawaited
@np.errstate(over="ignore", invalid="ignore")
def _by_alpha(sample: Sample, penalty: Penalty) -> dict[float, Floats]:
    """For each of `ALPHAS`, what `ByDegree.new` would be. An unverified fit is never advised."""
    grid = {"degree": DEGREES, "alpha": ALPHAS}
    if sample.curve:
        fits = penalty.model().solve(sample.train.X, sample.train.y, **grid)
        new, converged = sample.curve.true_error(fits.predict), fits.converged
    else:
        result = _cross_validated(sample, penalty, grid)
        new, converged = result.validation, result.converged
    new = np.where(converged, new, np.inf)
    return dict(zip(ALPHAS, _overflowed(new).reshape(len(DEGREES), -1).T, strict=True))


def judge(sample: Sample, degree: int, penalty: Penalty) -> verdicts.Judgement:
    """The verdict on one model, among those that the degree and alpha sliders reach."""
    own = by_degree(sample, penalty)
    errors = {penalty.alpha: own.new}
    if penalty.alpha is not None:
        tried = _by_alpha(sample, replace(penalty, alpha=None)) | {penalty.alpha: own.new}
        errors = {alpha: tried[alpha] for alpha in sorted(tried, reverse=True)}
    slack = verdicts.NEGLIGIBLE * sample.variance
    return verdicts.judge_sliders(errors, DEGREES, degree, penalty.alpha, own.train[degree], slack)


def out_of_reach(sample: Sample, error: float) -> bool:
    """Whether a true error is more than twice the noise floor, and not negligibly so."""
    return bool(sample.curve) and error > 2 * sample.floor + verdicts.NEGLIGIBLE * sample.variance
