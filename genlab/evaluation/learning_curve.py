"""How the training and validation scores change with the number of training rows."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints
from genlab.errors import InputError
from genlab.evaluation.cells import summary_degree
from genlab.evaluation.fitting import Fitted, Predicted, Rows, predictions
from genlab.evaluation.grid import Batch, Grid
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import Part, held_rows, tally
from genlab.evaluation.splits import Split, is_listed, is_sorted, mixed, split_rows
from genlab.models.family import whole_numbers
from genlab.models.linear.reduction import summaries
from genlab.models.linear.summary import Summary
from genlab.models.polynomial import warn_unless


@dataclass(frozen=True)
class LearningCurve:
    """The result of `learning_curve`. `table` has "rows", "train", "validation" and "se"."""

    table: pd.DataFrame
    scoring: str
    pooled: bool
    fold_scores: Floats | None  # validation scores shaped (sizes, splits); None when pooled
    converged: bool


def learning_curve(
    model: Any,
    X: Any,
    y: Any,
    *,
    sizes: Iterable[float] | None = None,
    cv: Any = 5,
    groups: Any = None,
    scoring: str | None = None,
    random_state: int = 0,
) -> LearningCurve:
    """Fit on the first m training rows of each split, and score on all its validation rows.

    `sizes` are row counts, or shares of the smallest training set; by default, ten even steps.
    The training rows are first shuffled, with the classes in proportion, so a sorted table does no
    harm. Index pairs given as `cv` keep their order, unless that is sorted by y. The other
    arguments are as in `sweep`.
    """
    (batch,) = Grid(model, {}).batches
    problem = Problem.of(model, X, y, scoring)
    stratify = problem.score.for_classes
    splits = split_rows(cv, problem.y, X=X, groups=groups, stratify=stratify, seed=random_state)
    most = min(len(train) for train, _ in splits)
    if sizes is None:
        classes = 0 if problem.classes is None else len(problem.classes)
        k = whole_numbers("n_neighbors", [getattr(batch.model, "n_neighbors", 1)], 1)
        least = max(most // 10, 2, classes, *k)
        counts = np.unique(np.linspace(min(least, most), most, 10).round().astype(int)).tolist()
    elif isinstance(sizes, str) or not np.iterable(sizes):
        raise InputError(f"sizes must be a list of row counts or shares, not {sizes!r}.")
    elif not (counts := [_count(size, most) for size in sizes]):
        raise InputError("sizes is empty.")

    ascending, place = np.unique(counts, return_inverse=True)
    rng, strata = np.random.default_rng(random_state), problem.y if stratify else None

    def parts() -> Iterator[Part]:
        for i, (train, held) in enumerate(splits):
            if not is_listed(cv) or is_sorted(problem.y[train], classes=stratify):
                train = mixed(train, strata, rng)
            done = 0
            for fitted in _fits(problem, batch, (train, held), ascending):
                yield i, np.arange(done, done := done + len(fitted.converged)), fitted

    scores = tally(problem, parts(), len(ascending), held_rows(splits), train_scores=True)
    warn_unless(scores.converged)
    columns = {name: getattr(scores, name)[place] for name in ("train", "validation", "se")}
    return LearningCurve(
        table=pd.DataFrame({"rows": counts, **columns}),
        scoring=problem.score.name,
        pooled=scores.folds is None,
        fold_scores=None if scores.folds is None else scores.folds[place],
        converged=bool(scores.converged.all()),
    )


def _fits(
    problem: Problem, batch: Batch, split: Split, sizes: Ints
) -> Iterator[Fitted | Predicted]:
    """One split's fits at ascending sizes, some of them several sizes at a time."""
    train, held = split
    if not batch.direct:
        yield from (Fitted(batch, Rows(problem, (train[:m], held))) for m in sizes)
        return
    degree = partial(summary_degree, batch, problem.numbers)
    tall = bisect_left(sizes, True, key=lambda rows: degree(rows) is not None)
    if tall:
        yield from _from_rows(problem, batch, split, sizes[:tall])
    if (top := degree(sizes[-1])) is not None:
        yield from _from_summaries(problem, batch, split, sizes[tall:], top)


def _from_rows(problem: Problem, batch: Batch, split: Split, sizes: Ints) -> Iterator[Predicted]:
    """With the validation rows put first, one call predicts them and the rows fitted on."""
    train, held = split
    rows, start = np.concatenate([held, train[: sizes[-1]]]), len(held)
    X, truth, compute = problem.rows(rows), problem.truth[rows], problem.score.compute
    ends = iter((start + sizes).tolist())
    for fits in batch.model.solve_growing(X[start:], problem.y[rows[start:]], sizes):
        run = [next(ends) for _ in range(len(fits.converged))]
        found = predictions(fits, X[: run[-1]], problem)
        own = np.array(
            [compute(truth[start:end], found[i, start:end]) for i, end in enumerate(run)]
        )
        yield Predicted(problem, truth[:start], found[:, :start], fits.converged, own)


def _from_summaries(
    problem: Problem, batch: Batch, split: Split, sizes: Ints, degree: int
) -> Iterator[Fitted]:
    """Each size reads only the rows that it adds."""
    (train, held), X, y = split, problem.numbers, problem.y
    (validation,), so_far = summaries(X, y, [held], degree), list[Summary]()
    for start, end in zip([0, *sizes], sizes, strict=False):
        added = Summary.of(X, y, train[start:end], degree, validation.unit)
        so_far = [Summary.joined([*so_far, added])]
        yield Fitted(batch, Rows(problem, (train[:end], held)), [*so_far, validation])


def _count(size: Any, most: int) -> int:
    if isinstance(size, float | np.floating) and 0 < size <= 1:
        return max(1, round(float(size) * most))
    if isinstance(size, Real) and 1 <= float(size) <= most and float(size) % 1 == 0:
        return int(float(size))
    raise InputError(
        f"Each size must be a share up to 1.0 or a row count from 1 to {most}, "
        f"the smallest training set; not {size}."
    )
