"""One split's fits on more and more of its training rows, sharing work between the sizes."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from genlab.arrays import Ints
from genlab.evaluation.fitting import BatchFit, Predictions, SplitRows, predict
from genlab.evaluation.grid import Batch
from genlab.evaluation.summaries import summary_degree
from genlab.models.linear.reduction import summaries
from genlab.models.linear.summary import Summary


def fit_on_few(batch: Batch, rows: SplitRows) -> BatchFit:
    """In a grid of k, a k beyond the rows uses them all."""
    if ks := batch.axes.get("n_neighbors"):
        capped = [min(k, len(rows.train)) for k in ks]
        batch = replace(batch, axes=batch.axes | {"n_neighbors": capped})
    return BatchFit(batch, rows)


def fits_by_size(batch: Batch, rows: SplitRows, sizes: Ints) -> Iterator[BatchFit | Predictions]:
    """A `direct` batch's fits at ascending sizes. Each yield covers one size or more."""
    degree = partial(summary_degree, batch, rows.problem.numbers)
    tall = bisect_left(sizes, True, key=lambda size: degree(size) is not None)
    if batch.axes or rows.problem.score.scorer:  # work is shared across settings or sizes, not both
        yield from (fit_on_few(batch, rows.first(size)) for size in sizes[:tall])
    elif tall:
        yield from _from_rows(batch, rows, sizes[:tall])
    if (top := degree(sizes[-1])) is not None:
        yield from _from_summaries(batch, rows, sizes[tall:], top)


def _from_rows(batch: Batch, rows: SplitRows, sizes: Ints) -> Iterator[Predictions]:
    """With the validation rows put first, one call predicts them and the rows fitted on."""
    problem, score = rows.problem, rows.problem.score
    both, start = np.concatenate([rows.held, rows.train[: sizes[-1]]]), len(rows.held)
    X, truth, ends = problem.rows(both), problem.truth[both], iter((start + sizes).tolist())
    for fits in batch.model.solve_growing(X[start:], problem.y[both[start:]], sizes):
        run = [next(ends) for _ in range(len(fits.converged))]
        found = predict(fits, X[: run[-1]], score, problem.classes)
        train = [score.compute(truth[start:end], found[i, start:end]) for i, end in enumerate(run)]
        yield Predictions(score, truth[:start], found[:, :start], fits.converged, np.array(train))


def _from_summaries(batch: Batch, rows: SplitRows, sizes: Ints, degree: int) -> Iterator[BatchFit]:
    """Each size reads only the rows that it adds."""
    X, y = rows.problem.numbers, rows.problem.y
    (validation,), so_far = summaries(X, y, [rows.held], degree), list[Summary]()
    for start, end in zip([0, *sizes], sizes, strict=False):
        added = Summary.of(X, y, rows.train[start:end], degree, validation.unit)
        so_far = [Summary.joined([*so_far, added])]
        yield BatchFit(batch, rows.first(end), [*so_far, validation])
