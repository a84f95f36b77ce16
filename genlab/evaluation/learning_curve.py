"""How the training and validation scores change with the number of training rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats
from genlab.evaluation.grid import Grid
from genlab.evaluation.resample import Problem, resample
from genlab.evaluation.splits import is_listed, is_sorted, make_splits, mixed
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
    grid = Grid(model, {})
    problem = Problem.of(model, X, y, scoring)
    stratify = problem.score.for_classes
    splits = make_splits(cv, problem.y, X=X, groups=groups, stratify=stratify, seed=random_state)
    rng, strata = np.random.default_rng(random_state), problem.y if stratify else None
    for i, (train, held) in enumerate(splits):
        if not is_listed(cv) or is_sorted(problem.y[train], classes=stratify):
            splits[i] = mixed(train, strata, rng), held

    most = min(len(train) for train, _ in splits)
    if sizes is None:
        classes = 0 if problem.classes is None else len(problem.classes)
        least = max(most // 10, 2, classes, getattr(grid.batches[0].model, "n_neighbors", 0))
        counts = np.unique(np.linspace(min(least, most), most, 10).round().astype(int)).tolist()
    elif not isinstance(sizes, Iterable):
        raise ValueError(f"sizes must be a list of row counts or shares, not {sizes!r}.")
    elif not (counts := [_count(size, most) for size in sizes]):
        raise ValueError("sizes is empty.")

    scores = [
        resample(problem, grid, [(train[:m], held) for train, held in splits], train_scores=True)
        for m in counts
    ]
    converged = np.concatenate([each.converged for each in scores])
    warn_unless(converged)
    columns = {
        name: np.concatenate([getattr(each, name) for each in scores])
        for name in ("train", "validation", "se")
    }
    folds = [each.folds for each in scores if each.folds is not None]
    return LearningCurve(
        table=pd.DataFrame({"rows": counts, **columns}),
        scoring=problem.score.name,
        pooled=not folds,
        fold_scores=np.concatenate(folds) if folds else None,
        converged=bool(converged.all()),
    )


def _count(size: Any, most: int) -> int:
    if isinstance(size, float | np.floating) and 0 < size <= 1:
        return max(1, round(float(size) * most))
    if isinstance(size, Integral | float) and 1 <= float(size) <= most and size == int(size):
        return int(size)
    raise ValueError(
        f"Each size must be a share up to 1.0 or a row count from 1 to {most}, "
        f"the smallest training set; not {size}."
    )
