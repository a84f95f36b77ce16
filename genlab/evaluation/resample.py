"""The one resampling loop: fit each split, score its fits, and combine the splits.

Sweeps, learning curves and the study of a table all run on it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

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
    train_sample: Callable[[Ints], Ints] | None = None,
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
    train_sample : callable, optional
        From a fit's training rows, those that stand for them in that score.
    keep_predictions : bool
        Return the predictions for the validation rows.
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
    score, truth = problem.score, problem.truth
    held = splits.held if isinstance(splits, Partition) else [split[1] for split in splits]
    classes = 0 if problem.classes is None else len(problem.classes)
    pool = pool or not all(score.is_defined(truth[rows], classes) for rows in held)
    single_rows = all(len(rows) == 1 for rows in held)
    # Most scores pool from each split's mean, which spares the memory for all the predictions.
    predict = keep_predictions or (pool and (score.mean is None or single_rows))
    task = _Task(grid, train_scores, predict, inspect)
    if sizes is not None:
        sizes = np.broadcast_to(sizes, (len(held), sizes.shape[-1]))
    count = grid.size * (1 if sizes is None else sizes.shape[1])

    def rows_of(i: int) -> SplitRows:
        train = train_order(splits[i][0]) if train_order else splits[i][0]
        return SplitRows(problem, train, held[i], train_sample)

    if parallel:
        results = _in_parallel(task, rows_of, len(held), sizes, parallel)
    elif sizes is not None:
        results = (task.run(rows_of(i), sizes[i]) for i in range(len(held)))
    else:
        shortcut = isinstance(splits, Partition) and single_rows and not (train_scores or inspect)
        results = _sharing_work(task, problem, splits, rows_of, held, shortcut)

    statistics, train = np.full((2, count, len(held)), np.nan)
    converged, inspected = np.ones(count, dtype=bool), []
    ends = np.cumsum([0, *map(len, held)])
    shape = (count, ends[-1] * predict, *[classes] * score.uses_proba)
    predicted = np.empty(shape, dtype=np.float64 if score.uses_proba else problem.y.dtype)
    done = 0
    for i, parts in enumerate(results):
        for part in parts:
            converged[part.positions] &= part.converged
            if predict:
                predicted[part.positions, ends[i] : ends[i + 1]] = part.validation
            else:
                statistics[part.positions, i] = part.validation
            if train_scores:
                train[part.positions, i] = part.train
            if inspect:
                inspected.append(part.inspected)
            if progress:
                progress((done := done + len(part.positions)) / statistics.size)

    folds = jackknife = None
    if pool:
        values = predicted if predict else statistics
        validation, jackknife = _pooled(score, truth, held, values, predict)
        se = jackknife_se(jackknife)
    else:
        folds = statistics
        for i, rows in enumerate(held if predict or score.from_mean else []):
            if predict:
                folds[:, i] = score.compute(truth[rows], predicted[:, ends[i] : ends[i + 1]])
            else:
                folds[:, i] = score.finish(truth[rows], folds[:, i])
        validation, se = folds.mean(axis=1), _deviation(folds) / np.sqrt(len(held))
    return Scores(
        validation=validation,
        se=se,
        train=_mean_where_defined(train) if train_scores else None,
        converged=converged,
        folds=folds,
        train_folds=train if train_scores else None,
        jackknife=jackknife,
        predictions=predicted if keep_predictions else None,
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


class _Part(NamedTuple):
    """What is kept of some settings' fits on one split."""

    positions: Ints
    converged: Mask
    validation: Labels  # the predictions, or else their `Score.statistic`
    train: Floats | None
    inspected: Any


@dataclass(frozen=True)
class _Task:
    """What to do on each split. It holds no rows, so that it can travel to another machine."""

    grid: Grid
    train_scores: bool
    predict: bool
    inspect: Callable[[Any], Any] | None

    def run(self, rows: SplitRows, sizes: Ints | None) -> Iterator[_Part]:
        if sizes is None:
            return (self.part(each.positions, BatchFit(each, rows)) for each in self.grid.batches)
        return (self.part(*each) for each in fits_by_size(self.grid, rows, sizes))

    def part(self, positions: Ints, fit: BatchFit | Predictions) -> _Part:
        return _Part(
            positions,
            fit.converged,
            fit.predict() if self.predict else fit.statistic(),
            fit.train_score() if self.train_scores else None,
            self.inspect(fit.fits) if self.inspect else None,
        )


def _sharing_work(
    task: _Task,
    problem: Problem,
    splits: Sequence[Split],
    rows_of: Callable[[int], SplitRows],
    held: list[Ints],
    leaving_one_out: bool,
) -> Iterator[Iterable[_Part]]:
    """Each split's parts, from one fit or one reading of the table where a model allows that."""
    batches, shared = task.grid.batches, SharedSummaries(problem, splits)
    left_out = [leave_one_out(problem, batch) if leaving_one_out else None for batch in batches]

    def parts(i: int) -> Iterator[_Part]:
        rows = None
        for batch, known in zip(batches, left_out, strict=True):
            fit: BatchFit | Predictions | None = known(held[i]) if known else None
            if fit is None:
                rows = rows or rows_of(i)
                fit = BatchFit(batch, rows, shared.sides(batch, i))
            yield task.part(batch.positions, fit)

    return map(parts, range(len(held)))


def _in_parallel(
    task: _Task,
    rows_of: Callable[[int], SplitRows],
    splits: int,
    sizes: Ints | None,
    config: dict[str, Any],
) -> Iterator[Iterable[_Part]]:
    """A round of splits at a time, so that cancelling leaves no work running."""
    with parallel_config(**config):
        jobs = max(effective_n_jobs(None), 1)
    for start in range(0, splits, jobs):
        with parallel_config(**config):
            results = Parallel()(
                delayed(_run_all)(task, rows_of(i).detached(), None if sizes is None else sizes[i])
                for i in range(start, min(start + jobs, splits))
            )
        yield from results


def _run_all(task: _Task, rows: SplitRows, sizes: Ints | None) -> list[_Part]:
    return list(task.run(rows, sizes))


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
