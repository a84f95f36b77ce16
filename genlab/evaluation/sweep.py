"""Cross-validate every setting of a grid, and choose among them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from genlab.arrays import Floats, Ints, Mask
from genlab.evaluation.display import as_html
from genlab.evaluation.grid import Grid, GridSpec
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import (
    Near,
    Progress,
    Scores,
    check_defined,
    parallel_of,
    resample,
    warn_of_failures,
)
from genlab.evaluation.scores import Score, Scoring, needs_estimator
from genlab.evaluation.splits import split_rows, warn_of_small_classes
from genlab.models.family import Family
from genlab.models.polynomial import warn_unless

# Simpler means lower degree, then larger alpha, smaller C, larger k. The sign makes it ascend.
SIMPLER = {"degree": 1, "alpha": -1, "C": 1, "n_neighbors": -1}


@dataclass(frozen=True, eq=False)
class Sweep:
    """The result of `sweep`. Every array has an entry for each row of `table`.

    Attributes
    ----------
    table : DataFrame
        A row for each setting: the grid's columns, "validation", "se" and, if asked for, "train".
    best : dict
        The first setting in grid order with the top score, ready for `set_params`.
    simplest : dict or None
        The simplest setting within one standard error of the best: lower degree, then larger
        alpha, smaller C, larger k. None for estimators that are not genlab's.
    validation, se : arrays
        The table's columns of those names.
    scoring : str
        The score's name.
    pooled : bool
        Whether "validation" is one score over all folds' predictions, and "se" the jackknife's.
    fold_scores : array of shape (settings, splits), or None
        Each split's validation score. None when pooled.
    best_index : int
        The row of `best`.
    tied, near_best : bool arrays
        The rows with the top score, and those within one standard error of it.
    converged : bool array
        The settings that met their optimality conditions in every fold.
    failures : dict
        For each row whose setting failed to fit or to score, the reason. Its scores are NaN.
    pending : bool array
        In a partial result, the settings that are still to come. Their scores are NaN.

    Examples
    --------
    >>> import genlab
    >>> data = genlab.data.generate("parabola")
    >>> result = genlab.sweep(genlab.PolynomialRegression(), data.X, data.y, {"degree": [1, 2]})
    >>> result.best, result.near_best.tolist(), result.fold_scores.shape
    ({'degree': 2}, [False, True], (2, 5))
    """

    grid: Grid
    score: Score
    scores: Scores
    positions: Ints  # the settings of the grid that this covers

    @cached_property
    def table(self) -> pd.DataFrame:
        """The grid's columns, "validation", "se" and, if asked for, "train"."""
        results = {"validation": self.scores.validation, "se": self.scores.se}
        if self.scores.train is not None:
            results["train"] = self.scores.train
        return self.grid.table(results).iloc[self.positions].reset_index(drop=True)

    @property
    def best(self) -> dict[str, Any]:
        """The first setting in grid order with the top score."""
        return self.grid.setting(int(self.positions[self.best_index]))

    @property
    def simplest(self) -> dict[str, Any] | None:
        """The simplest setting within one standard error of the best; None for other estimators.

        Among equally simple settings, it is the one that scores best.
        """
        if (keys := _complexity(self.grid)) is None:
            return None
        loss = np.where(self.tied, -np.inf, self._loss)
        order = np.lexsort([loss, *keys[::-1, self.positions], ~self.near_best])
        return self.grid.setting(int(self.positions[order[0]]))

    @property
    def best_index(self) -> int:
        return int(self.tied.argmax())

    @property
    def tied(self) -> Mask:
        """Which settings share the top score."""
        return tied_for_least(self._loss)

    @property
    def near_best(self) -> Mask:
        """Which settings are within one standard error of the top score."""
        best = self.best_index
        return self.tied | (self._loss <= self._loss[best] + self.se[best])

    @property
    def validation(self) -> Floats:
        return self.scores.validation[self.positions]

    @property
    def se(self) -> Floats:
        return self.scores.se[self.positions]

    @property
    def scoring(self) -> str:
        return self.score.name

    @property
    def pooled(self) -> bool:
        """Whether one score covers all folds' predictions. Then "se" is the jackknife's."""
        return self.scores.folds is None

    @property
    def fold_scores(self) -> Floats | None:
        """A column for each split; None when pooled."""
        return None if self.scores.folds is None else self.scores.folds[self.positions]

    @property
    def converged(self) -> Mask:
        """Which settings met their optimality conditions in every fold."""
        return self.scores.converged[self.positions]

    @property
    def failures(self) -> dict[int, str]:
        """For each row whose setting failed, the reason."""
        reasons = self.scores.failures
        return {row: reasons[at] for row, at in enumerate(self.positions.tolist()) if at in reasons}

    @property
    def pending(self) -> Mask:
        """In a partial result, the settings that are still to come."""
        if self.scores.pending is None:
            return np.zeros(len(self.positions), dtype=bool)
        return self.scores.pending[self.positions]

    def among(self, chosen: Mask) -> Sweep:
        """The result for only some rows of `table`.

        Parameters
        ----------
        chosen : bool array
            An entry for each row of `table`.

        Returns
        -------
        Sweep
            Those rows, with their own `best` and `simplest`.

        Examples
        --------
        >>> import genlab
        >>> data, grid = genlab.data.generate("parabola"), {"degree": [1, 2, 3]}
        >>> result = genlab.sweep(genlab.PolynomialRegression(), data.X, data.y, grid)
        >>> result.among(result.table["degree"] != 2).best
        {'degree': 3}
        """
        return replace(self, positions=self.positions[chosen])

    @property
    def _loss(self) -> Floats:
        return -self.validation if self.score.higher_is_better else self.validation

    def __repr__(self) -> str:
        how = "pooled over the folds' predictions" if self.pooled else "mean over folds"
        return (
            f"Sweep of {len(self.table)} settings by {self.scoring} ({how})\n"
            f"best: {self.best}\nsimplest: {self.simplest}"
        )

    def _repr_html_(self) -> str:
        return as_html(repr(self), self.table)


def sweep(
    model: Any,
    X: Any,
    y: Any,
    grid: GridSpec,
    *,
    cv: Any = 5,
    groups: Any = None,
    scoring: Scoring = None,
    train_scores: bool = False,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    partial: Callable[[Sweep], None] | None = None,
    near: Near | None = None,
) -> Sweep:
    """Score `model` at every setting of `grid` on the same splits.

    genlab's models share work across settings. So do scikit-learn's boosting, forests and bagging
    across their size, and `SVC` and `SVR` across C. They may stand alone or end a `Pipeline`. Any
    other estimator is fitted once for each setting.

    Parameters
    ----------
    model : estimator
        One of genlab's models, any other scikit-learn estimator, or a `Pipeline`.
    X : array or DataFrame of shape (rows, columns)
        The features.
    y : array of shape (rows,)
        The target: numbers for a regressor, labels for a classifier.
    grid : dict or list of dicts
        Maps parameter names to lists of values. For a `Pipeline`, name them `step__parameter`.
    cv : int, "loo", splitter or list of index pairs, default 5
        A fold count gives shuffled folds: stratified for classes, and grouped with `groups`.
    groups : array of shape (rows,), optional
        Rows of one group stay on one side of every split.
    scoring : str or callable, optional
        "mse" (the default), "rmse", "mae" or "r2" for a regressor. "accuracy" (the default),
        "balanced_accuracy", "log_loss" or "roc_auc" for a classifier. Errors are positive.
        Any other scorer of scikit-learn's, by name or as a callable, gives the numbers that it
        gives in `GridSearchCV`, where higher is always better.
    train_scores : bool, default False
        Also score each fit on its training rows.
    random_state : int, default 0
        Seeds the folds.
    n_jobs : int, optional
        How many fits to run at a time; -1 for one on each core. As in scikit-learn, None means
        one, unless `joblib.parallel_config` says otherwise.
    progress : callable, optional
        Called with the share done. It may raise to cancel.
    partial : callable, optional
        Called with the `Sweep` so far, whenever more settings have been through all the folds.
    near : dict or callable, optional
        A setting, whose neighbours in the grid go first. A callable is asked for one as the
        sweep goes on.

    Returns
    -------
    Sweep
        Its `table` holds each setting's mean score over the folds. Where a fold is too small for
        the score, the folds' predictions are pooled instead. A setting that fails gets NaN and a
        warning; if all of them fail, a `ValueError` is raised.

    Examples
    --------
    >>> import genlab
    >>> data = genlab.data.generate("parabola")
    >>> result = genlab.sweep(genlab.PolynomialRegression(), data.X, data.y, {"degree": range(9)})
    >>> result.simplest
    {'degree': 2}
    """
    settings = Grid(model, grid, share=not needs_estimator(scoring))
    problem = Problem.of(model, X, y, scoring)
    stratify = problem.score.for_classes
    splits = split_rows(cv, problem.y, X=X, groups=groups, stratify=stratify, seed=random_state)
    if stratify:
        warn_of_small_classes(cv, problem.y, len(splits))

    def result(scores: Scores) -> Sweep:
        return Sweep(settings, problem.score, scores, np.arange(settings.size))

    scores = resample(
        problem,
        settings,
        splits,
        train_scores=train_scores,
        keep_going=True,
        parallel=parallel_of(n_jobs),
        progress=progress,
        partial=(lambda scores: partial(result(scores))) if partial else None,
        near=near,
    )
    check_defined(problem.score, scores)
    warn_of_failures(settings, scores)
    warn_unless(scores.converged)
    return result(scores)


def tied_for_least(loss: Floats) -> Mask:
    """The least losses. Equal means of fold scores can differ in their last bits."""
    least = np.fmin.reduce(loss)  # NaN is never least
    return loss <= least + 1e-14 * abs(least)


def _complexity(grid: Grid) -> Floats | None:
    """Sort keys, most important first, that put simple settings before complex ones."""
    keys = np.zeros((len(SIMPLER), grid.size))
    for batch in grid.batches:
        model = batch.model[-1] if isinstance(batch.model, Pipeline) else batch.model
        if not isinstance(model, Family):
            return None
        shape = [len(values) for values in batch.axes.values()]
        picks = dict(zip(batch.axes, np.indices(shape), strict=True))
        for key, (name, sign) in zip(keys, SIMPLER.items(), strict=True):
            if name not in model.shared:
                continue
            if name in model.idle_parameters():
                key[batch.positions] = np.inf  # no penalty at all is the least simple
                continue
            given = batch.axes.get(name, [getattr(model, name)])
            values = np.array([1 if value is None else value for value in given])
            key[batch.positions] = sign * values[np.ravel(picks.get(name, 0))]
    return keys
