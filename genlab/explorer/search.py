"""A model with its rows and its grid, and what is computed from them."""

import copy
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import config_context, get_config
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor

from genlab.arrays import Labels
from genlab.charts.results import is_number
from genlab.errors import InputError
from genlab.evaluation.grid import Grid, GridSpec
from genlab.evaluation.learning_curve import LearningCurve, learning_curve
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import resample
from genlab.evaluation.scores import Scoring
from genlab.evaluation.splits import (
    Split,
    is_listed,
    make_splits,
    shuffle_rows,
    warn_of_small_classes,
)
from genlab.evaluation.sweep import Sweep, sweep
from genlab.runtime.cache import Store, cached
from genlab.runtime.jobs import background, report, report_partial, unawaited

SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)  # of the training rows, for the learning curve


@dataclass(eq=False)
class Exploration:
    """The arguments of `explore`, as they travel to the server."""

    model: Any
    X: Any
    y: Labels
    maps: list[dict[str, list[Any]]]
    cv: Any
    groups: Any
    scoring: Scoring
    config: dict[str, Any]  # scikit-learn's, such as `transform_output`
    near: Mapping[str, Any] = field(default_factory=dict)  # where the controls were last

    @classmethod
    def of(
        cls, model: Any, X: Any, y: Any, grid: GridSpec, cv: Any, groups: Any, scoring: Scoring
    ) -> Exploration:
        """Check the arguments as `sweep` does, without fitting anything."""
        maps = [
            {name: _in_order(values) for name, values in each.items()}
            for each in Grid(model, grid).maps
        ]
        problem = Problem.of(model, X, y, scoring)
        stratify = problem.score.for_classes
        splits = make_splits(cv, problem.y, X=X, groups=groups, stratify=stratify)
        if stratify:
            warn_of_small_classes(cv, problem.y, len(splits))
        cv = splits if is_listed(cv) else cv  # a generator can be read only once
        return cls(model, X, problem.y, maps, cv, groups, scoring, get_config())

    @cached_property
    def store(self) -> Store:
        return Store()

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.model, self.maps)

    @cached_property
    def problem(self) -> Problem:
        """With the default score, whose predictions are labels or numbers."""
        return Problem.of(self.model, self.X, self.y, None)

    @property
    def folds(self) -> int | None:
        """The number of splits that was asked for, where another could be."""
        count = self.cv if isinstance(self.cv, Integral) else getattr(self.cv, "n_splits", None)
        return None if count is None else int(count)

    def model_at(self, position: int) -> Any:
        return clone(self.model).set_params(**clone(self.grid.setting(position), safe=False))


def _in_order(values: list[Any]) -> list[Any]:
    """Numbers ascend, and other values follow as they were given."""
    numbers = {(value, type(value)): value for value in values if is_number(value)}
    return [*sorted(numbers.values()), *(value for value in values if not is_number(value))]


@cached
def splits_of(search: Exploration, folds: int) -> Sequence[Split]:
    """Kept, so that every chart has the same ones even from a splitter without a seed."""
    cv = search.cv
    if isinstance(cv, Integral):
        cv = folds
    elif search.folds is not None:
        cv = copy.copy(cv)
        cv.n_splits = folds
    stratify = search.problem.classes is not None
    try:
        return make_splits(cv, search.y, X=search.X, groups=search.groups, stratify=stratify)
    except ValueError as refusal:
        raise InputError(str(refusal)) from refusal


@background
def swept(search: Exploration, folds: int) -> Sweep:
    with config_context(**search.config):
        return sweep(
            search.model,
            search.X,
            search.y,
            search.maps,
            cv=splits_of(search, folds),
            scoring=search.scoring,
            train_scores=True,
            progress=report,
            partial=report_partial,
            near=lambda: search.near,
        )


@cached
def guessing(search: Exploration, folds: int) -> Sweep | None:
    """The score of a model that ignores X, if the scorer can give it one."""
    model = DummyRegressor() if search.problem.classes is None else DummyClassifier()
    with suppress(InputError):
        cv = splits_of(search, folds)
        return sweep(model, search.X, search.y, {}, cv=cv, scoring=search.scoring)
    return None


@unawaited
def learned(search: Exploration, folds: int, position: int) -> LearningCurve:
    rng, strata = np.random.default_rng(0), None if search.problem.classes is None else search.y
    cv = [(shuffle_rows(train, strata, rng), held) for train, held in splits_of(search, folds)]
    with config_context(**search.config):
        return learning_curve(
            search.model_at(position),
            search.X,
            search.y,
            sizes=SHARES,
            cv=cv,
            scoring=search.scoring,
            progress=report,
        )


@unawaited
def held_out(search: Exploration, folds: int, position: int) -> tuple[Labels, Labels]:
    """The actual and the predicted values of every split's validation rows."""
    splits, grid = splits_of(search, folds), Grid(search.model_at(position), {})
    with config_context(**search.config):
        scores = resample(
            search.problem, grid, splits, keep_predictions=True, keep_going=True, progress=report
        )
    assert scores.predictions is not None
    return search.y[np.concatenate([held for _, held in splits])], scores.predictions[0]
