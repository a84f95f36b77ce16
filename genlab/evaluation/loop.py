"""Go through the batches and splits, here or on joblib's workers, and yield what each gave."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import batched
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from joblib import effective_n_jobs, parallel_config
from sklearn.utils.parallel import Parallel, delayed

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.fitting import BatchFit, Predictions, SplitRows, leave_one_out
from genlab.evaluation.grid import Batch
from genlab.evaluation.incremental import fit_on_few, fits_by_size
from genlab.evaluation.problem import Problem
from genlab.evaluation.splits import Partition, Split, held_rows
from genlab.evaluation.summaries import SharedSummaries

KEPT_SPLITS = 10  # whose transformed rows stay in memory, when each batch goes through all splits
TASKS_PER_WORKER = 4  # so that one slow task does not leave the other workers idle

type Task = tuple[Sequence[Batch], int]  # batches to fit, and the number of the split
type Order = Callable[[Ints], Ints] | None
type Fit = BatchFit | Predictions


class Outcome(NamedTuple):
    """What some settings gave on one split."""

    positions: Ints  # among all settings at all sizes
    split: int
    values: Labels | None = None  # the predictions, or else their `Score.statistic`
    train: Floats | None = None
    converged: Mask | None = None
    inspected: Any = None
    error: InputError | None = None  # why they gave nothing


@dataclass(frozen=True)
class Loop:
    """What to do with each fit. It holds no rows, so that it can travel to another machine."""

    settings: int  # in the grid
    train_scores: bool
    train_sample: int | None
    predict: bool
    inspect: Callable[[Any], Any] | None
    keep_going: bool
    failed: set[int] = field(default_factory=set)  # these positions are not tried again

    def can_leave_one_out(self, problem: Problem, splits: Sequence[Split], sizes: Any) -> bool:
        """Whether a model may answer for all the splits from a single fit."""
        one_by_one = isinstance(splits, Partition) and len(splits) == len(problem.y)
        needs_fits = self.train_scores or self.inspect or problem.score.scorer
        return one_by_one and sizes is None and not needs_fits

    def run(
        self,
        problem: Problem,
        splits: Sequence[Split],
        sizes: Ints | None,
        order: Order,
        tasks: Iterable[Task],
        kept_splits: int = 1,
    ) -> Iterator[Outcome]:
        """Do the tasks one after another."""
        held, shared = held_rows(splits), SharedSummaries(problem, splits)
        shortcut = self.can_leave_one_out(problem, splits, sizes)
        train_of = _train(splits, order, again=kept_splits > 1)
        left_out = cache(partial(leave_one_out, problem))
        kept: dict[int, SplitRows] = {}

        def rows_of(i: int) -> SplitRows:
            if i not in kept:
                if len(kept) == kept_splits:
                    kept.popitem()
                kept[i] = SplitRows(problem, train_of(i), held[i])
            return kept[i]

        def fit(i: int, batch: Batch) -> Fit:
            look_up = left_out(batch) if shortcut else None
            known = look_up(held[i]) if look_up else None
            return known or BatchFit(batch, rows_of(i), shared.sides(batch, i))

        for batches, i in tasks:
            if sizes is not None:
                yield from self._by_size(batches, i, rows_of(i), sizes[i])
                continue
            for batch in batches:
                yield from self._attempt(batch, i, partial(fit, i))

    def run_in_parallel(
        self,
        problem: Problem,
        splits: Sequence[Split],
        sizes: Ints | None,
        order: Order,
        tasks: Iterable[Task],
        config: dict[str, Any],
        in_rounds: bool,
    ) -> Iterator[Outcome]:
        """In rounds, results come as they finish, and cancelling leaves no work running."""
        train_of, held = _train(splits, order, again=True), held_rows(splits)

        def job(task: Task) -> Any:
            batches, i = task
            part, split = problem, (train_of(i), held[i])
            if not problem.is_square:  # no other rows need to travel, unless they are also columns
                part = problem.take(np.concatenate(split))
                split = np.arange(len(split[0])), np.arange(len(split[0]), len(part.y))
            own_sizes = None if sizes is None else sizes[[i]]
            return delayed(self._alone)(part, split, own_sizes, batches, i)

        for some in batched(tasks, workers(config), strict=False) if in_rounds else [tasks]:
            with parallel_config(**config):
                results = Parallel()(map(job, some))
            for outcomes in results:
                yield from outcomes

    def _alone(
        self, problem: Problem, split: Split, sizes: Ints | None, batches: Sequence[Batch], i: int
    ) -> list[Outcome]:
        outcomes = self.run(problem, [split], sizes, None, [(batches, 0)])
        return [outcome._replace(split=i) for outcome in outcomes]

    def _by_size(
        self, batches: Sequence[Batch], i: int, rows: SplitRows, sizes: Ints
    ) -> Iterator[Outcome]:
        starts, afresh = np.arange(len(sizes)) * self.settings, []
        for batch in batches:
            if not batch.direct:
                afresh.append(batch)
                continue
            positions, done = np.add.outer(starts, batch.positions).ravel(), 0
            try:
                for fit in fits_by_size(batch, rows, sizes):
                    yield self._outcome(
                        positions[done : (done := done + len(fit.converged))], i, fit
                    )
            except Exception:
                if not self.keep_going:
                    raise
                afresh.append(batch)  # to find the sizes and settings at fault
        for start, fewer in zip(starts.tolist(), map(rows.first, sizes), strict=True):
            for batch in afresh:
                yield from self._attempt(batch, i, partial(fit_on_few, rows=fewer), start)

    def _attempt(
        self, batch: Batch, i: int, fit: Callable[[Batch], Fit], start: int = 0
    ) -> list[Outcome]:
        """A batch that fails is halved again and again, until the settings at fault stand alone."""
        positions = batch.positions + start
        if self.failed and self.failed.issuperset(positions.tolist()):
            return [Outcome(positions, i)]
        try:
            return [self._outcome(positions, i, fit(batch))]
        except Exception as error:  # a user's estimator or scorer may raise anything
            if not self.keep_going:
                raise
            if len(positions) == 1:
                return [Outcome(positions, i, error=_explained(error))]
        return [each for half in batch.halves for each in self._attempt(half, i, fit, start)]

    def _outcome(self, positions: Ints, i: int, fit: Fit) -> Outcome:
        return Outcome(
            positions,
            i,
            fit.predict() if self.predict else fit.statistic(),
            fit.train_score(self.train_sample) if self.train_scores else None,
            fit.converged,
            self.inspect(fit.fits) if self.inspect else None,
        )


def workers(config: dict[str, Any]) -> int:
    """How many tasks joblib runs at a time, under these arguments of `parallel_config`."""
    with parallel_config(**config):
        return max(effective_n_jobs(None), 1)


def chunks(batches: list[Batch], splits: int, workers: int) -> list[Sequence[Batch]]:
    """As few runs of batches as keep the workers busy, since each run shares its transformers."""
    count = ceil(TASKS_PER_WORKER * workers / splits) if workers > 1 else 1
    return list(batched(batches, max(len(batches) // count, 1), strict=False))


def _train(splits: Sequence[Split], order: Order, *, again: bool) -> Callable[[int], Ints]:
    """Each split's training rows. An order may be random, so it is kept if asked for `again`."""

    def train(i: int) -> Ints:
        return order(splits[i][0]) if order else splits[i][0]

    return cache(train) if order and again else train


def _explained(error: Exception) -> InputError:
    """The reason, in an exception that can come back from any worker."""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    explained = InputError(f"{kind}{error}".strip())
    explained.__cause__ = error
    return explained
