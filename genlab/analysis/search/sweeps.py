"""Grids of settings on the plan's folds, for tuning and for the sliders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import (
    ModelSetting,
    estimator_of,
    max_train_rows,
    neighbor_counts,
    parameter_of,
    path_param_of,
    strengths,
    weight_count,
)
from genlab.analysis.search.trials import cross_validate, subprogress
from genlab.evaluation.grid import Grid
from genlab.evaluation.resample import Progress, Scores, check_defined
from genlab.evaluation.sweep import Sweep

MAX_SLIDER_WEIGHTS, MAX_DEGREE = 600, 10
MAX_PREDICTIONS = 200_000  # predictions, over all the values of a slider that are tried together


def sweep_setting(
    plan: Plan,
    setting: ModelSetting,
    grid: Mapping[str, Sequence[Any]],
    *,
    train_scores: bool = False,
    progress: Progress = no_progress,
) -> Sweep:
    """Sweep fields of a linear or neighbours setting. The result uses the estimator's names.

    Each setting gets the scores that its own trial would. So on a large table, where higher degrees
    afford fewer rows, those are swept apart. "degree" must be the grid's first key, if it is one.
    """
    each_degree = [replace(setting, degree=d) for d in grid.get("degree", [setting.degree])]
    largest = max(plan.folds.sizes)
    runs = [
        list(run)
        for _, run in groupby(each_degree, lambda each: min(max_train_rows(plan, each), largest))
    ]
    parts = [
        cross_validate(
            plan,
            run[0],
            {**grid, "degree": [each.degree for each in run]} if "degree" in grid else grid,
            train_scores=train_scores,
            progress=subprogress(progress, at / len(runs), (at + 1) / len(runs)),
        )
        for at, run in enumerate(runs)
    ]

    def joined(name: str) -> Any:
        return np.concatenate([getattr(part, name) for part in parts])

    train = joined("train") if train_scores else None
    scores = Scores(joined("validation"), joined("se"), train, joined("converged"))
    check_defined(plan.score, scores)
    named = {parameter_of(plan, name): values for name, values in grid.items()}
    settings = Grid(estimator_of(plan, setting), named)
    return Sweep(settings, plan.score, scores, np.arange(settings.size))


def degrees(plan: Plan) -> list[int]:
    """The degrees that the table's width allows."""
    higher = range(2, MAX_DEGREE + 1)
    return [1, *(d for d in higher if weight_count(plan, d) <= MAX_SLIDER_WEIGHTS)]


def linear_sweep(
    plan: Plan, penalty: str | None, *, l1_ratio: float = 0.5, progress: Progress = no_progress
) -> Sweep:
    """`degrees(plan)` by `strengths(plan, penalty)`; with no penalty, the degrees alone."""
    grid: dict[str, Sequence[Any]] = {"degree": degrees(plan)}
    if penalty is not None:
        grid["strength"] = strengths(plan, penalty)
    setting = ModelSetting("linear", penalty=penalty, l1_ratio=l1_ratio)
    return sweep_setting(plan, setting, grid, train_scores=True, progress=progress)


def neighbor_sweep(
    plan: Plan, *, ps: Sequence[float] = (1, 2, 3, 4, 5), progress: Progress = no_progress
) -> Sweep:
    """`neighbor_counts(plan)` by `ps`."""
    grid: dict[str, Sequence[Any]] = {"k": neighbor_counts(plan), "p": ps}
    return sweep_setting(
        plan, ModelSetting("neighbors"), grid, train_scores=True, progress=progress
    )


def path_settings(
    plan: Plan, setting: ModelSetting, values: Sequence[Any]
) -> tuple[ModelSetting, ...]:
    """The setting, and those at nearby `values` of its path parameter that cost little more.

    Ridge and neighbours do their work once for all values. The other models follow a path, on
    which each value costs a little, and the weak end the most.
    """
    path_param = path_param_of(setting)
    if path_param is None or getattr(setting, path_param) not in values:
        return (setting,)
    weights = weight_count(plan, setting.degree)
    size = MAX_PREDICTIONS // (len(plan.rows) * max(len(plan.classes), 1))
    if setting.kind == "linear":
        size = min(size, MAX_PREDICTIONS // max(weights * plan.folds.count, 1))
        if plan.classes or setting.penalty != "l2":
            size = min(size, 5 if weights <= 30 else 1)
    at, size = values.index(getattr(setting, path_param)), max(size, 1)
    return tuple(replace(setting, **{path_param: v}) for v in values[at - at % size :][:size])
