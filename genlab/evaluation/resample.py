"""The one resampling loop: fit each split, score its fits, and combine the splits.

Sweeps, learning curves and the study of a table all run on it.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from joblib import effective_n_jobs
from sklearn.exceptions import FitFailedWarning

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.grid import Batch, Grid
from genlab.evaluation.loop import KEPT_SPLITS, Loop, Outcome, chunks, workers
from genlab.evaluation.problem import Problem
from genlab.evaluation.scores import Score
from genlab.evaluation.splits import Split, held_rows

Progress = Callable[[float], None]
Near = Mapping[str, Any] | Callable[[], Mapping[str, Any]]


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
    failures: Mapping[int, str] = field(default_factory=dict)  # the reason, by position
    pending: Mask | None = None  # in a partial result, the settings still to come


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
    keep_going: bool = False,
    parallel: dict[str, Any] | None = None,
    progress: Progress | None = None,
    partial: Callable[[Scores], None] | None = None,
    near: Near | None = None,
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
    keep_going : bool
        Give a setting that fails on any split NaN scores and an entry in `failures`. It still
        raises if all of them fail.
    parallel : dict, optional
        Arguments for `joblib.parallel_config`, to do several fits at a time.
    progress : callable, optional
        Called with the share done. It may raise to cancel.
    partial : callable, optional
        Called with the scores so far, whenever more settings have been through all the splits.
    near : dict or callable, optional
        A setting, whose neighbours in the grid go first. A callable is asked before each batch.

    Returns
    -------
    Scores
    """
    score, truth, held = problem.score, problem.truth, held_rows(splits)
    classes = 0 if problem.classes is None else len(problem.classes)
    pool = pool or keep_predictions or not all(score.is_defined(truth[r], classes) for r in held)
    # Most scores pool from each split's mean, which spares the memory for all the predictions.
    predict = keep_predictions or (pool and (not score.mean or max(map(len, held)) == 1))
    if sizes is not None:
        sizes = np.broadcast_to(sizes, (len(held), sizes.shape[-1]))
    loop = Loop(grid.size, train_scores, train_sample, predict, inspect, keep_going)
    if loop.can_leave_one_out(problem, splits, sizes) and all(b.direct for b in grid.batches):
        parallel = None  # one fit answers for all the splits

    groups: Iterable[Sequence[Batch]] = [grid.batches]
    if by_batch := partial is not None or near is not None:
        groups = ([batch] for batch in _nearest_first(grid, near or {}))
    elif parallel is not None:
        groups = chunks(grid.batches, len(held), workers(parallel))
    work = problem, splits, sizes, train_order, ((g, i) for g in groups for i in range(len(held)))
    if parallel is None:
        outcomes = loop.run(*work, KEPT_SPLITS if by_batch else 1)
    else:
        outcomes = loop.run_in_parallel(*work, parallel, by_batch or progress is not None)

    count = grid.size * (1 if sizes is None else sizes.shape[1])
    tally = _Tally(problem, held, count, loop, pool, keep_predictions)
    for outcome in outcomes:
        tally.add(outcome)
        if progress:
            progress(tally.finished / tally.done.size)
        if partial and tally.done[outcome.positions].all() and tally.finished < tally.done.size:
            so_far = tally.scores()
            if not np.isnan(so_far.validation).all():
                partial(so_far)
    if len(tally.errors) == count:
        raise tally.errors[0]
    return tally.scores()


def parallel_of(n_jobs: int | None) -> dict[str, Any] | None:
    """`resample`'s `parallel` for scikit-learn's `n_jobs`, which defers to joblib's context."""
    if n_jobs is not None and (not isinstance(n_jobs, int | np.integer) or n_jobs == 0):
        raise InputError(f"n_jobs must be None or a whole number other than 0, not {n_jobs!r}.")
    if effective_n_jobs(n_jobs) == 1:
        return None
    return {} if n_jobs is None else {"n_jobs": n_jobs}


def jackknife_se(without: Floats) -> Floats:
    """The standard error of a score, from its values without each split in turn on the last axis.

    For a mean over splits of equal size, this is the usual standard error.
    """
    count = without.shape[-1]
    return _deviation(without) * (count - 1) / np.sqrt(count)


def check_defined(score: Score, scores: Scores) -> None:
    """Raise where the score has no value at any setting."""
    if not np.isnan(scores.validation).all():
        return
    if scores.folds is None:
        raise InputError(f"{score.name} has no value: y is the same in all validation rows.")
    raise InputError(f"{score.name} is NaN at every setting, on at least one split.")


def warn_of_failures(grid: Grid, scores: Scores) -> None:
    """Tell the caller of a public function about the settings that failed."""
    if scores.failures:
        position, reason = next(iter(scores.failures.items()))
        warnings.warn(
            f"{len(scores.failures)} of {len(scores.validation)} rows of the table failed, and "
            f"have NaN scores. `failures` holds the reasons. At "
            f"{grid.setting(position % grid.size)}: {reason}",
            FitFailedWarning,
            stacklevel=3,
        )


class _Tally:
    """The outcomes so far, with a row for each setting and a column for each split."""

    def __init__(
        self, problem: Problem, held: list[Ints], count: int, loop: Loop, pool: bool, keep: bool
    ) -> None:
        self.problem, self.held, self.loop, self.pool, self.keep = problem, held, loop, pool, keep
        shape, self.ends = (count, len(held)), np.cumsum([0, *map(len, held)])
        self.values: Labels = np.zeros(shape)  # the predictions, or else their statistics
        if loop.predict and problem.classes is not None and problem.score.uses_proba:
            self.values = np.zeros((count, self.ends[-1], len(problem.classes)))
        elif loop.predict:
            self.values = np.zeros((count, self.ends[-1]), dtype=problem.y.dtype)
        self.train, self.converged = np.zeros(shape), np.ones(shape, dtype=bool)
        self.done, self.finished = np.zeros(shape, dtype=bool), 0
        self.inspected: list[list[Any]] = [[] for _ in held]
        self.errors: dict[int, InputError] = {}

    def add(self, outcome: Outcome) -> None:
        at, i = outcome.positions, outcome.split
        done = self.done[:, i]
        self.finished += len(at) - int(np.count_nonzero(done[at]))
        done[at] = True
        if outcome.error:
            self.errors.setdefault(int(at[0]), outcome.error)
            self.loop.failed.add(int(at[0]))
        if outcome.values is None:
            return
        columns = slice(self.ends[i], self.ends[i + 1]) if self.loop.predict else i
        self.values[at, columns], self.converged[at, i] = outcome.values, outcome.converged
        if self.loop.train_scores:
            self.train[at, i] = outcome.train
        if self.loop.inspect:
            self.inspected[i].append(outcome.inspected)

    def scores(self) -> Scores:
        """Combine the splits. Settings that failed or are not done yet get NaN."""
        score, truth, held = self.problem.score, self.problem.truth, self.held
        missing = ~self.done.all(axis=1)
        pending = missing.copy()
        missing[list(self.errors)], pending[list(self.errors)] = True, False
        folds = jackknife = train = None
        if self.pool:
            validation, jackknife = _pooled(score, truth, held, self.values, self.loop.predict)
            validation[missing] = jackknife[missing] = np.nan
            se = jackknife_se(jackknife)
        else:
            folds = np.where(missing[:, None], np.nan, self.values)
            for i, rows in enumerate(held if score.from_mean else []):
                folds[:, i] = score.finish(truth[rows], folds[:, i])
            validation, se = folds.mean(axis=1), _deviation(folds) / np.sqrt(len(held))
        if self.loop.train_scores:
            train = np.where(missing[:, None], np.nan, self.train)
        return Scores(
            validation=validation,
            se=se,
            train=None if train is None else _mean_where_defined(train),
            converged=self.converged.all(axis=1),
            folds=folds,
            train_folds=train,
            jackknife=jackknife,
            predictions=self.values if self.keep else None,
            inspected=tuple(chain(*self.inspected)),
            failures={at: str(self.errors[at]) for at in sorted(self.errors)},
            pending=pending,
        )


def _nearest_first(grid: Grid, near: Near) -> Iterator[Batch]:
    left, last = list(grid.batches), None
    while left:
        setting = dict(near() if callable(near) else near)
        if repr(setting) != last:
            distances, last = grid.distances(setting), repr(setting)
            left.sort(key=lambda batch: distances[batch.positions].min())
        yield left.pop(0)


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
