"""Settings on the plan's folds: their out-of-fold predictions, and the scores that they earn."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from joblib import cpu_count

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search import cluster
from genlab.analysis.search.candidates import (
    ModelSetting,
    max_train_rows,
    model_input,
    name_of,
    parameter_of,
    params_of,
    path_param_of,
    pipeline_of,
)
from genlab.analysis.text.wording import comma_list
from genlab.arrays import Floats, Labels, Mask
from genlab.evaluation.grid import Grid
from genlab.evaluation.problem import Problem, check_squarable
from genlab.evaluation.resample import Progress, Scores, jackknife_se, resample
from genlab.evaluation.scores import SCORES
from genlab.language import lazy_gettext
from genlab.numerals import amount

SLOW = ("neighbors", "boosting")
TRAIN_SAMPLE, NEIGHBORS_TRAIN_SAMPLE = 10_000, 1000  # rows that give a fold's training score
MAX_THREADS = 4  # each holds a copy of its training rows
THREADED_CELLS = 20_000  # on a smaller table, threads only take turns at Python
SHORT_NAMES = {"alpha": "alpha", "C": "C", "n_neighbors": "k", "p": "p"}


@dataclass(frozen=True, eq=False)
class ModelTrial:
    """One setting, cross-validated on the plan's folds."""

    setting: ModelSetting
    name: str
    params: dict[str, Any]
    predictions: Floats  # for `plan.folds.scored`: numbers, or each class's probability
    validation: float  # the plan's score, pooled over the folds
    train: float  # the mean over the folds
    scores: dict[str, float]  # every score that suits the task, pooled over the folds
    loss: float  # `validation`, signed so that lower is better
    jackknife: Floats  # `validation` without each fold in turn
    sample: int | None  # the training rows of each fold, where that is not all of them
    verified: bool  # every fit is a verified, finite optimum
    weights: Floats | None  # of a linear model, standardised: (folds, outputs, terms)
    seconds: float

    @property
    def se(self) -> float:
        return float(jackknife_se(self.jackknife))

    def paired_se(self, other: ModelTrial) -> float:
        """The standard error of the difference, in which an easy or hard fold cancels."""
        return float(jackknife_se(self.jackknife - other.jackknife))

    @property
    def tuning(self) -> str:
        """The parameters that the name leaves unsaid."""
        parts = [
            lazy_gettext("{parameter} {value}", parameter=SHORT_NAMES[name], value=amount(value))
            for name, value in self.params.items()
            if name in SHORT_NAMES
        ]
        if self.setting.kind == "boosting":
            return lazy_gettext("{count} leaves", count=self.setting.leaves)
        if self.setting.per_series:
            if self.setting.recent == 1:
                return lazy_gettext("its own latest row")
            if self.setting.recent:
                return lazy_gettext("its own latest {count} rows", count=self.setting.recent)
            return lazy_gettext("its own past")
        if self.setting.recent == 1:
            return lazy_gettext("the latest row")
        if self.setting.recent:
            return lazy_gettext("the latest {count} rows", count=self.setting.recent)
        return comma_list(parts) if parts else ""

    @property
    def label(self) -> str:
        """Like `name` and `tuning`, English until `translate` translates it."""
        if not self.tuning:
            return self.name
        return lazy_gettext("{name} ({detail})", name=self.name, detail=self.tuning)


def cross_validate(
    plan: Plan, setting: ModelSetting, grid: Mapping[str, Sequence[Any]], **options: Any
) -> Scores:
    """Every cross-validated score of a study comes from this call of the resampling loop.

    `grid` maps fields of `setting` to values. `options` go to `resample`.
    """
    if not plan.classes:
        check_squarable(plan.y)
    codes = np.arange(len(plan.classes)) if plan.classes else None
    problem = Problem(model_input(plan, setting), plan.y, plan.score, codes, plan.y)
    axes = {f"model__{parameter_of(plan, name)}": values for name, values in grid.items()}
    scores = resample(
        problem,
        Grid(pipeline_of(plan, setting), axes),
        plan.folds.splits(max_train_rows(plan, setting)),
        pool=True,
        train_sample=NEIGHBORS_TRAIN_SAMPLE if setting.kind == "neighbors" else TRAIN_SAMPLE,
        **options,
    )
    if plan.score.name == "roc_auc" and setting.is_constant:
        # A constant ranks no row above another. Pooling would rank the folds' constants instead.
        half = np.where(np.isnan(scores.validation), np.nan, 0.5)
        jackknife = np.full((len(half), plan.folds.count), 0.5)
        return replace(scores, validation=half, se=np.zeros_like(half), jackknife=jackknife)
    return scores


def path_grid(settings: Sequence[ModelSetting]) -> dict[str, list[Any]]:
    """The grid of settings that differ only in their `path_param_of`."""
    name = path_param_of(settings[0])
    return {name: [getattr(each, name) for each in settings]} if name else {}


def try_setting(
    plan: Plan, setting: ModelSetting, *, progress: Progress = no_progress
) -> ModelTrial:
    return try_settings(plan, [setting], progress=progress)[0]


def try_settings(
    plan: Plan, settings: Sequence[ModelSetting], *, progress: Progress = no_progress
) -> list[ModelTrial]:
    """Cross-validate settings that differ only in their `path_param_of`, with one fit a fold."""
    start, most = time.perf_counter(), max_train_rows(plan, first := settings[0])
    found = cross_validate(
        plan,
        first,
        path_grid(settings),
        train_scores=True,
        keep_predictions=True,
        inspect=partial(_separable_and_weights, len(plan.classes)),
        parallel=parallel_config_of(plan, first),
        progress=progress,
    )
    assert found.train is not None
    assert found.predictions is not None
    assert found.jackknife is not None
    scores = all_scores(plan, plan.y[plan.folds.scored], found.predictions)
    if plan.classes and first.is_constant:
        scores["roc_auc"] = np.where(np.isnan(scores["roc_auc"]), np.nan, 0.5)
    scores[plan.score.name] = found.validation
    separable, weights = zip(*found.inspected, strict=True)
    verified = found.converged & ~np.any(separable, axis=0)
    stacked = None if any(each is None for each in weights) else np.stack(weights, axis=1)
    return [
        ModelTrial(
            setting=setting,
            name=name_of(plan, setting),
            params=params_of(plan, setting),
            predictions=found.predictions[at],
            validation=float(found.validation[at]),
            train=float(found.train[at]),
            scores={name: float(values[at]) for name, values in scores.items()},
            loss=float(found.validation[at]) * (-1 if plan.score.higher_is_better else 1),
            jackknife=found.jackknife[at],
            sample=most if most < max(plan.folds.sizes) else None,
            verified=bool(verified[at]),
            weights=None if stacked is None else stacked[at],
            seconds=time.perf_counter() - start,
        )
        for at, setting in enumerate(settings)
    ]


def all_scores(plan: Plan, y: Labels, predictions: Floats) -> dict[str, Floats]:
    """Every score that suits the task. Each keeps any leading axis of settings."""
    suited = [score for score in SCORES.values() if score.for_classes == bool(plan.classes)]
    return {score.name: score.on_proba().compute(y, predictions) for score in suited}


def subprogress(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a part of the work, as a share of the whole."""
    return lambda share: progress(start + (end - start) * share)


def parallel_config_of(plan: Plan, setting: ModelSetting) -> dict[str, Any] | None:
    """Threads rather than processes, to which joblib would hand the rows through files."""
    if setting.kind in SLOW and (remote := cluster.backend()):
        return remote
    if setting.kind in SLOW and plan.X.size >= THREADED_CELLS:
        return {"backend": "threading", "n_jobs": min(cpu_count(), MAX_THREADS)}
    return None


def _separable_and_weights(classes: int, fits: Any) -> tuple[Mask, Floats | None]:
    """Which fits have no finite optimum, and a linear model's (settings, outputs, terms)."""
    separable = getattr(fits, "separable", np.zeros_like(fits.converged))
    if not hasattr(fits, "standardized") or (classes and len(fits.classes) < 2):
        return separable, None
    known = fits.standardized()
    if classes <= 2:
        return separable, known.reshape(len(known), 1, -1)
    weights = np.zeros((len(known), classes, known.shape[2]))
    weights[:, fits.classes] = known if known.shape[1] > 1 else known * [[-0.5], [0.5]]
    return separable, weights
