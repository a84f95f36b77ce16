"""Cross-validate every setting of a grid, and choose among them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats, Ints, Mask
from genlab.evaluation.grid import Grid, GridSpec
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import Progress, Scores, resample
from genlab.evaluation.scores import Score
from genlab.evaluation.splits import split_rows
from genlab.models.family import Family
from genlab.models.polynomial import warn_unless

# Simpler means lower degree, then larger alpha, smaller C, larger k. The sign makes it ascend.
SIMPLER = {"degree": 1, "alpha": -1, "C": 1, "n_neighbors": -1}


@dataclass(frozen=True, eq=False)
class Sweep:
    """The result of `sweep`. Every array has an entry for each row of `table`."""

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
        """Whether the folds were too small for the score. Then "se" is the jackknife's."""
        return self.scores.folds is None

    @property
    def fold_scores(self) -> Floats | None:
        """A column for each split; None when pooled."""
        return None if self.scores.folds is None else self.scores.folds[self.positions]

    @property
    def converged(self) -> Mask:
        """Which settings met their optimality conditions in every fold."""
        return self.scores.converged[self.positions]

    def among(self, chosen: Mask) -> Sweep:
        """The result for only some rows of `table`, with its own best and simplest."""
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


def sweep(
    model: Any,
    X: Any,
    y: Any,
    grid: GridSpec,
    *,
    cv: Any = 5,
    groups: Any = None,
    scoring: str | None = None,
    train_scores: bool = False,
    random_state: int = 0,
    progress: Progress | None = None,
) -> Sweep:
    """Score `model` at every setting of `grid` on the same splits.

    `grid` maps parameter names to lists, or is a list of such maps. `cv` is a fold count
    (shuffled; stratified for classes; grouped when `groups` is given), "loo", a scikit-learn
    splitter or a list of index pairs. Errors are positive. `progress` is called with the share
    done. genlab's models, alone or ending a `Pipeline`, share work across settings; any other
    scikit-learn estimator is fitted once for each.
    """
    settings = Grid(model, grid)
    problem = Problem.of(model, X, y, scoring)
    stratify = problem.score.for_classes
    splits = split_rows(cv, problem.y, X=X, groups=groups, stratify=stratify, seed=random_state)
    scores = resample(problem, settings, splits, train_scores=train_scores, progress=progress)
    warn_unless(scores.converged)
    return Sweep(settings, problem.score, scores, np.arange(settings.size))


def tied_for_least(loss: Floats) -> Mask:
    """The least losses. Equal means of fold scores can differ in their last bits."""
    least = np.nanmin(loss)
    return loss <= least + 1e-14 * abs(least)


def _complexity(grid: Grid) -> Floats | None:
    """Sort keys, most important first, that put simple settings before complex ones."""
    keys = np.zeros((len(SIMPLER), grid.size))
    for batch in grid.batches:
        model = batch.model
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
