"""What the lessons' sliders and charts need, on the plan's folds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from genlab.analysis.candidates import (
    Setting,
    dial_of,
    encoder_of,
    estimator_of,
    most_rows,
    neighbor_counts,
    parameter_of,
    strengths,
    weight_count,
)
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.trials import Trial
from genlab.arrays import Floats
from genlab.evaluation.grid import Grid
from genlab.evaluation.problem import Problem
from genlab.evaluation.resample import Progress, resample
from genlab.evaluation.sweep import Sweep
from genlab.numerals import raised

MOST_SLIDER_WEIGHTS, MOST_DEGREE = 600, 10
SHARED_CELLS = 200_000  # predictions, over all the values of a slider that are tried together


def sweep_setting(
    plan: Plan,
    setting: Setting,
    grid: Mapping[str, Sequence[Any]],
    *,
    train_scores: bool = False,
    progress: Progress = quiet,
) -> Sweep:
    """Sweep fields of a linear or neighbours setting. The result uses the estimator's names."""
    model = estimator_of(plan, setting)
    spec = {parameter_of(plan, name): values for name, values in grid.items()}
    pipeline = Pipeline([("encoder", encoder_of(plan, setting)), ("model", model)])
    largest = replace(setting, degree=max(grid.get("degree", [setting.degree])))
    problem = Problem.of(pipeline, plan.with_units(slice(None)), plan.y, plan.score.name)
    scores = resample(
        problem,
        Grid(pipeline, {f"model__{name}": values for name, values in spec.items()}),
        plan.folds.splits(most_rows(plan, largest)),
        train_scores=train_scores,
        progress=progress,
    )
    return Sweep(Grid(model, spec), problem.score, scores, np.arange(len(scores.validation)))


def degrees(plan: Plan) -> list[int]:
    """The degrees that the table's width allows."""
    higher = range(2, MOST_DEGREE + 1)
    return [1, *(d for d in higher if weight_count(plan, d) <= MOST_SLIDER_WEIGHTS)]


def linear_sweep(
    plan: Plan, penalty: str | None, *, l1_ratio: float = 0.5, progress: Progress = quiet
) -> Sweep:
    """`degrees(plan)` by `strengths(plan, penalty)`; with no penalty, the degrees alone."""
    grid: dict[str, Sequence[Any]] = {"degree": degrees(plan)}
    if penalty is not None:
        grid["strength"] = strengths(plan, penalty)
    setting = Setting("linear", penalty=penalty, l1_ratio=l1_ratio)
    return sweep_setting(plan, setting, grid, train_scores=True, progress=progress)


def neighbor_sweep(
    plan: Plan, *, ps: Sequence[float] = (1, 2, 3, 4, 5), progress: Progress = quiet
) -> Sweep:
    """`neighbor_counts(plan)` by `ps`."""
    grid: dict[str, Sequence[Any]] = {"k": neighbor_counts(plan), "p": ps}
    return sweep_setting(plan, Setting("neighbors"), grid, train_scores=True, progress=progress)


def companions(plan: Plan, setting: Setting, values: Sequence[Any]) -> tuple[Setting, ...]:
    """The setting, among those at nearby `values` of its dial that cost little more to try with it.

    Ridge and neighbours do their work once for all values. The other models follow a path, on
    which each value costs a little, and the weak end the most.
    """
    dial = dial_of(setting)
    if dial is None or getattr(setting, dial) not in values:
        return (setting,)
    weights = weight_count(plan, setting.degree)
    size = SHARED_CELLS // (len(plan.rows) * max(len(plan.classes), 1))
    if setting.kind == "linear":
        size = min(size, SHARED_CELLS // max(weights * plan.folds.count, 1))
        if plan.classes or setting.penalty != "l2":
            size = min(size, 5 if weights <= 30 else 1)
    at, size = values.index(getattr(setting, dial)), max(size, 1)
    return tuple(replace(setting, **{dial: v}) for v in values[at - at % size :][:size])


@dataclass(frozen=True)
class Coefficients:
    """The change in the prediction, or in the log-odds, for one standard deviation of each term."""

    names: tuple[str, ...]
    folds: Floats  # (folds, terms)


def coefficients(plan: Plan, trial: Trial) -> Coefficients | None:
    """A linear model's coefficients in each fold; None for any other model."""
    if trial.weights is None or trial.setting.most_columns or not trial.weights.size:
        return None
    names = encoder_of(plan, trial.setting).names()
    names = [
        " × ".join(names[at] + raised(n) * (n > 1) for at, n in Counter(term).items())
        for degree in range(1, trial.setting.degree + 1)
        for term in combinations_with_replacement(range(len(names)), degree)
    ]
    if len(plan.classes) > 2:
        names = [f"{name} → {label}" for label in plan.classes for name in names]
    return Coefficients(tuple(names), trial.weights.reshape(len(trial.weights), -1))
