"""The one resampling loop: fit each split, score its fits, and combine the splits.

Sweeps, learning curves and the study of a table all run on it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched, chain
from typing import Any

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs, parallel_config

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.fitting import BatchFit, Predictions, SplitRows, leave_one_out
from genlab.evaluation.grid import Grid
from genlab.evaluation.incremental import fits_by_size
from genlab.evaluation.problem import Problem
from genlab.evaluation.scores import Score
from genlab.evaluation.splits import Partition, Split
from genlab.evaluation.summaries import SharedSummaries

Progress = Callable[[float], None]
# For each setting and split: the predictions or else their `Score.statistic`, the training score,
# and whether the fit converged. Then what `inspect` returned.
_Results = tuple[Labels, Floats, Mask, list[Any]]


@dataclass(frozen=True)
class Scores:
    """How each setting of a grid did. With several sizes, all settings come once for each size."""

    validation: Floats
    se: Floats
    train: Floats | None  # the mean over the splits, whether or not `validation` is pooled
    converged: Mask
    folds: Floats | None = None  # (settings, splits); None where pooled
    train_folds: Floats | None = None
    jackknife: Floats | None = None  # where pooled, the score without each split in turn
    predictions: Labels | None = None  # (settings, validation rows), split after split
    inspected: tuple[Any, ...] = ()  # what `inspect` returned for each batch on each split


def resample(
    problem: Problem,
    grid: Grid,
    splits: Sequence[Split],
    *,
    sizes: Ints | None = None,
    train_order: Callable[[Ints], Ints] | None = None,
    pool: bool = False,
    train_scores: bool = False,
    train_sample: int | None = None,
    keep_predictions: bool = False,
    inspect: Callable[[Any], Any] | None = None,
    parallel: dict[str, Any] | None = None,
    progress: Progress | None = None,
) -> Scores:
    """Score every setting of a grid on every split.

    Parameters
    ----------
    problem, grid, splits
        The rows and their score, the settings, and each split's training and validation rows.
    sizes : array of shape (sizes,) or (splits, sizes), optional
        For a learning curve: fit on the first so many training rows, in ascending order.
    train_order : callable, optional
        From a split's training rows, the same in the order in which `sizes` take them.
    pool : bool
        Compute one score over the validation rows of all splits, rather than the splits' mean.
        That is also done unasked where a split is too small for the score.
    train_scores : bool
        Also score each fit on its training rows.
    train_sample : int, optional
        Take that score on at most so many of the rows, which are transformed as new rows are.
    keep_predictions : bool
        Return the predictions for the validation rows. It implies `pool`.
    inspect : callable, optional
        Called with each batch's fits on each split, to take more from them than scores.
    parallel : dict, optional
        Arguments for `joblib.parallel_config`, to fit several splits at a time.
    progress : callable, optional
        Called with the share done. It may raise to cancel.

    Returns
    -------
    Scores
    """
    score, truth, held = problem.score, problem.truth, _held_rows(splits)
    classes = 0 if problem.classes is None else len(problem.classes)
    pool = pool or keep_predictions or not all(score.is_defined(truth[r], classes) for r in held)
    # Most scores pool from each split's mean, which spares the memory for all the predictions.
    predict = keep_predictions or (pool and (not score.mean or max(map(len, held)) == 1))
    if sizes is not None:
        sizes = np.broadcast_to(sizes, (len(held), sizes.shape[-1]))
    loop = _Loop(grid, train_scores, train_sample, predict, inspect)
    run = partial(_in_parallel, loop, parallel) if parallel else loop.run
    values, train, converged, inspected = run(problem, splits, sizes, train_order, progress)

    jackknife = None
    if pool:
        validation, jackknife = _pooled(score, truth, held, values, predict)
        se = jackknife_se(jackknife)
    else:
        for i, rows in enumerate(held if score.from_mean else []):
            values[:, i] = score.finish(truth[rows], values[:, i])
        validation, se = values.mean(axis=1), _deviation(values) / np.sqrt(len(held))
    return Scores(
        validation=validation,
        se=se,
        train=_mean_where_defined(train) if train_scores else None,
        converged=converged.all(axis=1),
        folds=None if pool else values,
        train_folds=train if train_scores else None,
        jackknife=jackknife,
        predictions=values if keep_predictions else None,
        inspected=tuple(inspected),
    )


def jackknife_se(without: Floats) -> Floats:
    """The standard error of a score, from its values without each split in turn on the last axis.

    For a mean over splits of equal size, this is the usual standard error.
    """
    count = without.shape[-1]
    return _deviation(without) * (count - 1) / np.sqrt(count)


def check_defined(score: Score, scores: Scores) -> None:
    """Raise where not even the pooled validation rows give the score a value."""
    if scores.folds is None and np.isnan(scores.validation).all():
        raise InputError(f"{score.name} has no value: y is the same in all validation rows.")


@dataclass(frozen=True)
class _Loop:
    """What to do on each split. It holds no rows, so that it can travel to another machine."""

    grid: Grid
    train_scores: bool
    train_sample: int | None
    predict: bool
    inspect: Callable[[Any], Any] | None

    def run(
        self,
        problem: Problem,
        splits: Sequence[Split],
        sizes: Ints | None,
        order: Callable[[Ints], Ints] | None = None,
        progress: Progress | None = None,
    ) -> _Results:
        held, batches = _held_rows(splits), self.grid.batches
        one_by_one = isinstance(splits, Partition) and len(held) == len(problem.y)
        shortcut = one_by_one and sizes is None and not (self.train_scores or self.inspect)
        left_out = [leave_one_out(problem, batch) if shortcut else None for batch in batches]
        shared = SharedSummaries(problem, splits)

        def rows_of(i: int) -> SplitRows:
            train = order(splits[i][0]) if order else splits[i][0]
            return SplitRows(problem, train, held[i])

        def fits(i: int) -> Iterator[tuple[Ints, BatchFit | Predictions]]:
            rows = None
            for batch, look_up in zip(batches, left_out, strict=True):
                if known := look_up and look_up(held[i]):
                    yield batch.positions, known
                else:
                    rows = rows or rows_of(i)
                    yield batch.positions, BatchFit(batch, rows, shared.sides(batch, i))

        shape = self.grid.size * (1 if sizes is None else sizes.shape[1]), len(held)
        values, train, converged = np.empty(shape), np.empty(shape), np.empty(shape, dtype=bool)
        ends, inspected, done = np.cumsum([0, *map(len, held)]), [], 0
        if self.predict and problem.classes is not None and problem.score.uses_proba:
            values = np.empty((shape[0], ends[-1], len(problem.classes)))
        elif self.predict:
            values = np.empty((shape[0], ends[-1]), dtype=problem.y.dtype)
        for i in range(len(held)):
            each = fits(i) if sizes is None else fits_by_size(self.grid, rows_of(i), sizes[i])
            for at, fit in each:
                converged[at, i] = fit.converged
                if self.predict:
                    values[at, ends[i] : ends[i + 1]] = fit.predict()
                else:
                    values[at, i] = fit.statistic()
                if self.train_scores:
                    train[at, i] = fit.train_score(self.train_sample)
                if self.inspect:
                    inspected.append(self.inspect(fit.fits))
                if progress:
                    progress((done := done + len(at)) / converged.size)
        return values, train, converged, inspected


def _in_parallel(
    loop: _Loop,
    config: dict[str, Any],
    problem: Problem,
    splits: Sequence[Split],
    sizes: Ints | None,
    order: Callable[[Ints], Ints] | None,
    progress: Progress | None,
) -> _Results:
    """A round of splits at a time, so that cancelling leaves no work running."""

    def job(i: int) -> Any:
        train, held = splits[i]
        rows = np.concatenate([order(train) if order else train, held])  # no others need to travel
        split = np.arange(len(train)), np.arange(len(train), len(rows))
        return delayed(loop.run)(problem.take(rows), [split], None if sizes is None else sizes[[i]])

    results: list[_Results] = []
    with parallel_config(**config):
        for jobs in batched(range(len(splits)), max(effective_n_jobs(None), 1), strict=False):
            results += Parallel()(map(job, jobs))
            if progress:
                progress(len(results) / len(splits))
    values, train, converged, inspected = zip(*results, strict=True)
    return np.hstack(values), np.hstack(train), np.hstack(converged), list(chain(*inspected))


def _held_rows(splits: Sequence[Split]) -> list[Ints]:
    return splits.held if isinstance(splits, Partition) else [held for _, held in splits]


def _pooled(
    score: Score, truth: Labels, held: list[Ints], values: Labels, are_predictions: bool
) -> tuple[Floats, Floats]:
    """One score over all splits, and that without each, from predictions or the splits' means."""
    truth, counts = truth[np.concatenate(held)], np.array([len(rows) for rows in held])

    def over(splits: Mask) -> Floats:
        rows = splits.repeat(counts)
        if are_predictions:
            return score.compute(truth[rows], values[:, rows])
        return score.finish(truth[rows], values[:, splits] @ counts[splits] / counts[splits].sum())

    numbers = np.arange(len(held))
    whole = over(numbers >= 0)
    if len(held) == 1 or np.isnan(whole).all():
        return whole, np.full((len(whole), len(held)), np.nan)
    if len(held) == len(truth) and score.without_each:
        return whole, score.without_each(truth, values)
    return whole, np.transpose([over(numbers != i) for i in numbers])


def _mean_where_defined(scores: Floats) -> Floats:
    """Training rows with one value of y have no R² or AUC, so their splits do not count."""
    with np.errstate(invalid="ignore"):
        return np.nansum(scores, axis=1) / np.count_nonzero(~np.isnan(scores), axis=1)


def _deviation(scores: Floats) -> Floats:
    """The sample standard deviation on the last axis; NaN for one split. It does not overflow."""
    if (count := scores.shape[-1]) < 2:
        return np.full(scores.shape[:-1], np.nan)
    with np.errstate(invalid="ignore"):  # an infinite error has no spread
        deviations = scores - scores.mean(axis=-1, keepdims=True)
    return np.hypot.reduce(deviations, axis=-1) / np.sqrt(count - 1)
