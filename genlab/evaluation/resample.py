"""The one resampling loop: score each split's fits, and combine the splits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.cells import Cells
from genlab.evaluation.fitting import HELD, TRAIN, Fitted, Predicted, Rows, predictions
from genlab.evaluation.grid import Batch, Grid
from genlab.evaluation.problem import Problem
from genlab.evaluation.splits import Partition, Split

Progress = Callable[[float], None]
# A split's number, the positions of some settings, and their fits on that split.
Part = tuple[int, Ints, Fitted | Predicted]


@dataclass(frozen=True)
class Scores:
    """How each setting of a grid did."""

    validation: Floats
    se: Floats
    train: Floats | None
    folds: Floats | None  # (settings, splits); None where predictions were pooled
    converged: Mask


def resample(
    problem: Problem,
    grid: Grid,
    splits: Sequence[Split],
    *,
    train_scores: bool = False,
    progress: Progress | None = None,
) -> Scores:
    """Score every setting on every split. `progress` hears the share done, and may raise."""
    held = held_rows(splits)
    one_by_one = isinstance(splits, Partition) and len(held) == len(problem.y)
    at_once = one_by_one and not train_scores
    known = [_left_out(problem, batch) if at_once else None for batch in grid.batches]
    cells = Cells(problem, splits)

    def parts() -> Iterator[Part]:
        for i, new in enumerate(held):
            rows = None
            for j, (batch, answer) in enumerate(zip(grid.batches, known, strict=True)):
                if answer and answer.sure[new[0]]:
                    found = problem.truth[new], answer.predicted[:, new], answer.converged
                    yield i, batch.positions, Predicted(problem, *found)
                else:
                    rows = rows or Rows(problem, splits[i])
                    yield i, batch.positions, Fitted(batch, rows, cells.sides(batch, i))
                if progress:
                    progress((i + (j + 1) / len(grid.batches)) / len(held))

    return tally(problem, parts(), grid.size, held, train_scores=train_scores)


def held_rows(splits: Sequence[Split]) -> list[Ints]:
    return splits.held if isinstance(splits, Partition) else [held for _, held in splits]


def tally(
    problem: Problem, parts: Iterable[Part], settings: int, held: list[Ints], *, train_scores: bool
) -> Scores:
    """Combine `parts`, which between them cover each setting on each split's `held` rows."""
    score, truth = problem.score, problem.truth
    count = 0 if problem.classes is None else len(problem.classes)
    pooled = not all(score.suits(truth[rows], count) for rows in held)
    folds, train = np.empty((2, settings, len(held)))
    converged = np.ones(settings, dtype=bool)
    ends = np.cumsum([0, *map(len, held)])
    shape = (settings, ends[-1] * pooled, *[count] * score.uses_chances)
    predicted = np.empty(shape, dtype=np.float64 if score.uses_chances else problem.y.dtype)
    for i, positions, fitted in parts:
        converged[positions] &= fitted.converged
        if pooled:
            predicted[positions, ends[i] : ends[i + 1]] = fitted.predict(HELD)
        else:
            folds[positions, i] = fitted.score(HELD)
        if train_scores:
            train[positions, i] = fitted.score(TRAIN)

    if pooled:
        validation, se = _pool(problem, held, predicted)
    else:
        validation, se = folds.mean(axis=1), _spread(folds) / np.sqrt(len(held))
    mean_train = _mean_where_defined(train) if train_scores else None
    return Scores(validation, se, mean_train, None if pooled else folds, converged)


@dataclass(frozen=True)
class _LeftOut:
    predicted: Labels  # for each setting and row, from all the other rows
    sure: Mask  # the rows where that holds; the others are fitted without them
    converged: Mask


def _left_out(problem: Problem, batch: Batch) -> _LeftOut | None:
    if not batch.direct:
        return None
    X = problem.numbers
    if not (fits := batch.model.solve_leaving_out(X, problem.y, **batch.axes)):
        return None
    return _LeftOut(predictions(fits, X, problem), fits.sure, fits.converged)


def _pool(problem: Problem, held: list[Ints], predicted: Labels) -> tuple[Floats, Floats]:
    """One score over all folds' predictions, with its leave-one-fold-out jackknife error."""
    score, count, truth = problem.score, len(held), problem.truth[np.concatenate(held)]
    whole = score.compute(truth, predicted)
    if np.isnan(whole).all():
        raise InputError(f"{score.name} has no value: y is the same in all validation rows.")
    if count == 1:
        return whole, np.full_like(whole, np.nan)
    if count == len(truth) and score.without_each:
        without = score.without_each(truth, predicted)
    else:
        fold = np.repeat(np.arange(count), [len(rows) for rows in held])
        others = (fold != i for i in range(count))
        without = np.transpose([score.compute(truth[kept], predicted[:, kept]) for kept in others])
    return whole, _spread(without) * (count - 1) / np.sqrt(count)


def _mean_where_defined(scores: Floats) -> Floats:
    """Training rows with one value of y have no R² or AUC, so their splits do not count."""
    with np.errstate(invalid="ignore"):
        return np.nansum(scores, axis=1) / np.count_nonzero(~np.isnan(scores), axis=1)


def _spread(scores: Floats) -> Floats:
    """Each row's sample standard deviation; NaN for a single split. Huge errors do not overflow."""
    if scores.shape[1] < 2:
        return np.full(len(scores), np.nan)
    with np.errstate(invalid="ignore"):  # an infinite error has no spread
        deviations = scores - scores.mean(axis=1, keepdims=True)
    return np.hypot.reduce(deviations, axis=1) / np.sqrt(scores.shape[1] - 1)
