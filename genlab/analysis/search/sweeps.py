"""Grids of settings on the plan's folds, for tuning and for the sliders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import batched, groupby
from math import prod
from typing import Any

import numpy as np

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import (
    GAMMAS,
    KERNEL_ALPHAS,
    ModelSetting,
    estimator_of,
    max_train_rows,
    neighbor_counts,
    parameter_of,
    path_param_of,
    strengths,
    weight_count,
)
from genlab.analysis.search.trials import GAMMA, cross_validate, parallel_config_of, subprogress
from genlab.errors import InputError
from genlab.evaluation.grid import Grid
from genlab.evaluation.resample import Progress, Scores, check_defined
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext

MAX_SLIDER_WEIGHTS, MAX_DEGREE = 600, 10
MAX_PREDICTIONS = 200_000  # predictions, over all the values of a slider that are tried together
MAX_HELD = 4_000_000  # predictions at a time, for a score that needs them all, such as AUC
LEAF_ROWS, LEAVES = (1, 2, 3, 5, 10, 20, 50), (2, 4, 8, 16, 31)


@dataclass(frozen=True)
class Hyperparameter:
    """A field of a setting that a slider can move."""

    field: str  # of `ModelSetting`
    name: str  # the estimator's, which is also its column in a sweep
    label: str  # English until `translate` translates it
    values: tuple[float, ...]  # ascending; they include any that the comparison can choose
    log: bool  # whether they suit a logarithmic axis


def parameters_of(plan: Plan, setting: ModelSetting) -> list[Hyperparameter]:
    """The sliders of a setting. The baseline, a blend and a user's own model have none."""
    found: list[tuple[str, str, Sequence[float], bool]] = []
    if setting.kind == "linear":
        found = [("degree", lazy_gettext("Degree"), degrees(plan), False)]
        if setting.penalty:
            label = parameter_of(plan, "strength")
            found.append(("strength", label, strengths(plan, setting.penalty), True))
    elif setting.kind == "neighbors":
        found = [("k", "k", neighbor_counts(plan), True), ("p", "p", range(1, 6), False)]
    elif setting.kind == "kernel":
        found = [("gamma", GAMMA, GAMMAS, True), ("alpha", "alpha", KERNEL_ALPHAS, True)]
    elif setting.kind == "forest":
        found = [("leaf_rows", lazy_gettext("Fewest rows in a leaf"), LEAF_ROWS, True)]
    elif setting.kind == "boosting":
        found = [("leaves", lazy_gettext("Leaves in a tree"), LEAVES, True)]
    return [
        Hyperparameter(field, parameter_of(plan, field), label, tuple(values), log)
        for field, label, values, log in found
    ]


def parameter_sweep(
    plan: Plan, setting: ModelSetting, *, progress: Progress = no_progress
) -> Sweep:
    """Every combination of the values of `parameters_of`, with training scores."""
    if not (grid := {each.field: each.values for each in parameters_of(plan, setting)}):
        raise InputError(_("This model has no settings to sweep."))
    return sweep_setting(plan, setting, grid, train_scores=True, progress=progress)


def sweep_setting(
    plan: Plan,
    setting: ModelSetting,
    grid: Mapping[str, Sequence[Any]],
    *,
    train_scores: bool = False,
    progress: Progress = no_progress,
) -> Sweep:
    """Sweep fields of a setting. The result uses the estimator's names.

    Each setting gets the scores that its own trial would. So on a large table, where higher degrees
    afford fewer rows, those are swept apart. "degree" must be the grid's first key, if it is one.
    """
    each_degree = [replace(setting, degree=d) for d in grid.get("degree", [setting.degree])]
    largest = max(plan.folds.sizes)
    runs = [
        list(run)
        for _, run in groupby(each_degree, lambda each: min(max_train_rows(plan, each), largest))
    ]
    held = len(plan.folds.scored) * max(len(plan.classes), 1)
    most = None if plan.score.mean else max(MAX_HELD // held, 1)
    pieces = [
        (run[0], piece)
        for run in runs
        for piece in _pieces(
            {**grid, "degree": [each.degree for each in run]} if "degree" in grid else grid, most
        )
    ]
    trees = setting.kind in ("forest", "boosting")
    parts = [
        cross_validate(
            plan,
            first,
            piece,
            train_scores=train_scores,
            parallel=parallel_config_of(plan, setting) if trees else None,
            progress=subprogress(progress, at / len(pieces), (at + 1) / len(pieces)),
        )
        for at, (first, piece) in enumerate(pieces)
    ]

    def joined(name: str) -> Any:
        return np.concatenate([getattr(part, name) for part in parts])

    train = joined("train") if train_scores else None
    scores = Scores(joined("validation"), joined("se"), train, joined("converged"))
    check_defined(plan.score, scores)
    named = {parameter_of(plan, name): values for name, values in grid.items()}
    settings = Grid(estimator_of(plan, setting), named)
    return Sweep(settings, plan.score, scores, np.arange(settings.size))


def _pieces(
    grid: Mapping[str, Sequence[Any]], most: int | None
) -> Iterator[Mapping[str, Sequence[Any]]]:
    """The grid in order, as grids of at most so many settings."""
    size = prod(map(len, grid.values()))
    if most is None or size <= most:
        yield grid
        return
    name, values = next((name, values) for name, values in grid.items() if len(values) > 1)
    for part in batched(values, max(most * len(values) // size, 1), strict=False):
        yield from _pieces({**grid, name: part}, most)


def degrees(plan: Plan) -> list[int]:
    """The degrees that the table's width allows."""
    higher = range(2, MAX_DEGREE + 1)
    return [1, *(d for d in higher if weight_count(plan, d) <= MAX_SLIDER_WEIGHTS)]


def linear_sweep(
    plan: Plan, penalty: str | None, *, l1_ratio: float = 0.5, progress: Progress = no_progress
) -> Sweep:
    """`degrees(plan)` by `strengths(plan, penalty)`; with no penalty, the degrees alone."""
    setting = ModelSetting("linear", penalty=penalty, l1_ratio=l1_ratio)
    return parameter_sweep(plan, setting, progress=progress)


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
