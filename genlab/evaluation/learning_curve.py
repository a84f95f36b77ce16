"""How the training and validation scores change with the number of training rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.errors import InputError
from genlab.evaluation.display import as_html
from genlab.evaluation.grid import Grid, GridSpec
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import (
    Progress,
    check_defined,
    parallel_of,
    resample,
    warn_of_failures,
)
from genlab.evaluation.scores import Scoring, needs_estimator
from genlab.evaluation.splits import (
    is_listed,
    is_sorted,
    shuffle_rows,
    split_rows,
    warn_of_small_classes,
)
from genlab.models.family import whole_numbers
from genlab.models.polynomial import warn_unless


@dataclass(frozen=True)
class LearningCurve:
    """The result of `learning_curve`.

    Attributes
    ----------
    table : DataFrame
        A row for each size, with "rows", "train", "validation" and "se". With a grid, each size
        has a row for each setting in grid order, and the grid's columns come first.
    scoring : str
        The score's name.
    pooled : bool
        Whether "validation" is one score over all splits' predictions, rather than their mean.
    fold_scores : array of shape (rows of `table`, splits), or None
        Each split's validation score. None when pooled.
    train_fold_scores : array of shape (rows of `table`, splits)
        Each split's training score.
    verified : bool array of shape (rows of `table`,)
        Which rows' fits met their optimality conditions in every split.
    converged : bool
        Whether all of them did.
    failures : dict
        For each row of `table` that failed to fit or to score, the reason. Its scores are NaN.

    Examples
    --------
    >>> import genlab
    >>> data = genlab.data.generate("line", rows=50)
    >>> curve = genlab.learning_curve(genlab.PolynomialRegression(), data.X, data.y, sizes=[5, 40])
    >>> curve.scoring, curve.fold_scores.shape, curve.converged
    ('mse', (2, 5), True)
    """

    table: pd.DataFrame
    scoring: str
    pooled: bool
    fold_scores: Floats | None
    train_fold_scores: Floats
    verified: Mask
    failures: dict[int, str] = field(default_factory=dict)

    @property
    def converged(self) -> bool:
        return bool(self.verified.all())

    def _repr_html_(self) -> str:
        return as_html(f"Learning curve by {self.scoring}", self.table)


def learning_curve(
    model: Any,
    X: Any,
    y: Any,
    *,
    grid: GridSpec | None = None,
    sizes: Iterable[float] | None = None,
    cv: Any = 5,
    groups: Any = None,
    scoring: Scoring = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
) -> LearningCurve:
    """Fit on the first m training rows of each split, and score on all its validation rows.

    The training rows are first shuffled, with the classes in proportion, so a sorted table does no
    harm. Index pairs given as `cv` keep their order, unless that is sorted by y.

    Parameters
    ----------
    model, X, y
        As in `sweep`.
    grid : dict or list of dicts, optional
        Settings to draw a curve for, as in `sweep`. Where it lists `n_neighbors` for one of
        genlab's models, a value beyond a size uses all of that size's rows.
    sizes : list of numbers, optional
        Row counts, or shares of the smallest training set. By default, ten even steps.
    cv, groups, scoring, random_state, n_jobs, progress
        As in `sweep`.

    Returns
    -------
    LearningCurve
        Its `table` holds the training and validation scores at each size.

    Examples
    --------
    >>> import genlab
    >>> iris = genlab.data.load("iris")
    >>> curve = genlab.learning_curve(genlab.PolynomialLogistic(), iris.X, iris.y, sizes=[6, 120])
    >>> few, many = curve.table["validation"]
    >>> few < 0.9 < many
    True
    """
    settings = Grid(model, {} if grid is None else grid, share=not needs_estimator(scoring))
    problem = Problem.of(model, X, y, scoring)
    stratify = problem.score.for_classes
    splits = split_rows(cv, problem.y, X=X, groups=groups, stratify=stratify, seed=random_state)
    if stratify:
        warn_of_small_classes(cv, problem.y, len(splits))
    most = min(len(train) for train, _ in splits)
    if sizes is None:
        classes = 0 if problem.classes is None else len(problem.classes)
        ks = [getattr(batch.model, "n_neighbors", 1) for batch in settings.batches]
        least = max(most // 10, 2, classes, *whole_numbers("n_neighbors", ks, 1))
        counts = np.unique(np.linspace(min(least, most), most, 10).round().astype(int)).tolist()
    elif isinstance(sizes, str) or not np.iterable(sizes):
        raise InputError(f"sizes must be a list of row counts or shares, not {sizes!r}.")
    elif not (counts := [_count(size, most) for size in sizes]):
        raise InputError("sizes is empty.")

    ascending, place = np.unique(counts, return_inverse=True)
    rng, strata = np.random.default_rng(random_state), problem.y if stratify else None

    def order(train: Ints) -> Ints:
        if is_listed(cv) and not is_sorted(problem.y[train], classes=stratify):
            return train
        return shuffle_rows(train, strata, rng)

    scores = resample(
        problem,
        settings,
        splits,
        sizes=ascending,
        train_order=order,
        train_scores=True,
        keep_going=True,
        parallel=parallel_of(n_jobs),
        progress=progress,
    )
    check_defined(problem.score, scores)
    warn_of_failures(settings, scores)
    warn_unless(scores.converged)
    assert scores.train_folds is not None
    at = np.add.outer(place * settings.size, np.arange(settings.size)).ravel()
    columns = {name: getattr(scores, name)[at] for name in ("train", "validation", "se")}
    return LearningCurve(
        table=settings.table({"rows": np.repeat(counts, settings.size), **columns}, len(counts)),
        scoring=problem.score.name,
        pooled=scores.folds is None,
        fold_scores=None if scores.folds is None else scores.folds[at],
        train_fold_scores=scores.train_folds[at],
        verified=scores.converged[at],
        failures={row: scores.failures[i] for row, i in enumerate(at) if i in scores.failures},
    )


def _count(size: Any, most: int) -> int:
    if isinstance(size, float | np.floating) and 0 < size <= 1:
        return max(1, round(float(size) * most))
    if isinstance(size, Real) and 1 <= float(size) <= most and float(size) % 1 == 0:
        return int(float(size))
    raise InputError(
        f"Each size must be a share up to 1.0 or a row count from 1 to {most}, "
        f"the smallest training set; not {size}."
    )
