"""Settings on the plan's folds: their out-of-fold predictions, and the scores that they earn."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search import cluster
from genlab.analysis.search.candidates import (
    ModelSetting,
    floor_of,
    max_train_rows,
    model_input,
    name_of,
    params_of,
    path_param_of,
    pipeline_of,
    pipeline_parameter_of,
)
from genlab.analysis.search.estimators.blend import blend_weights
from genlab.analysis.text.wording import comma_list
from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.evaluation.grid import Grid
from genlab.evaluation.problem import Problem, check_squarable
from genlab.evaluation.resample import Progress, Scores, jackknife_se, resample
from genlab.evaluation.scores import SCORES
from genlab.evaluation.splits import Split
from genlab.language import lazy_gettext
from genlab.numerals import amount

SLOW = ("neighbors", "kernel", "forest", "boosting", "blend")
TRAIN_SAMPLE = 10_000  # rows that give a fold's training score
KEPT_TRAIN_ROWS = 1000  # the same for neighbours and blends, for which each trial keeps them
MAX_THREADS = 4  # each holds a copy of its training rows
THREADED_CELLS = 20_000  # on a smaller table, threads only take turns at Python
GAMMA = lazy_gettext("gamma")
SHORT_NAMES = {"gamma": GAMMA, "alpha": "alpha", "C": "C", "n_neighbors": "k", "p": "p"}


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
    perfect: float  # the least `loss` that there can be
    jackknife: Floats  # `validation` without each fold in turn
    sample: int | None  # the training rows of each fold, where that is not all of them
    verified: bool  # every fit is a verified, finite optimum
    weights: Floats | None  # of a linear model, standardised: (folds, outputs, terms)
    seconds: float
    train_predictions: tuple[Floats, ...] = ()  # of each fold, for some of its training rows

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
        if self.setting.kind == "forest":
            return lazy_gettext("leaf size {count}", count=self.setting.leaf_rows)
        if self.setting.kind == "blend":
            return lazy_gettext("{count} models", count=len(self.params["members"]))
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
    plan: Plan,
    setting: ModelSetting,
    grid: Mapping[str, Sequence[Any]],
    splits: Sequence[Split] | None = None,
    **options: Any,
) -> Scores:
    """Every cross-validated prediction of a study comes from this call of the resampling loop.

    `grid` maps fields of `setting` to values. `options` go to `resample`.
    """
    if not plan.classes:
        check_squarable(plan.y)
    codes = np.arange(len(plan.classes)) if plan.classes else None
    problem = Problem(model_input(plan, setting), plan.y, plan.score, codes, plan.y)
    axes = {pipeline_parameter_of(plan, setting, name): values for name, values in grid.items()}
    scores = resample(
        problem,
        Grid(pipeline_of(plan, setting), axes),
        splits or plan.folds.splits(max_train_rows(plan, setting)),
        pool=True,
        train_sample=_train_sample(setting),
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
    start, first = time.perf_counter(), settings[0]
    if first.kind == "blend":
        share = 1 / len(first.members)
        members = [
            try_setting(plan, each, progress=subprogress(progress, at * share, (at + 1) * share))
            for at, each in enumerate(first.members)
        ]
        return [replace(blend_of(plan, members), seconds=time.perf_counter() - start)]
    splits = plan.folds.splits(max_train_rows(plan, first))
    seen = [_lowest_ranks(plan, train, _train_sample(first)) for train, _held in splits]
    found = cross_validate(
        plan,
        first,
        path_grid(settings),
        [(train, np.append(held, rows)) for (train, held), rows in zip(splits, seen, strict=True)],
        keep_predictions=True,
        inspect=partial(_separable_and_weights, len(plan.classes)),
        parallel=parallel_config_of(plan, first),
        progress=progress,
    )
    assert found.predictions is not None
    sizes = [len(rows) for pair in zip(plan.folds.held, seen, strict=True) for rows in pair]
    parts = np.split(found.predictions, np.cumsum(sizes)[:-1], axis=1)
    separable, weights = zip(*found.inspected, strict=True)
    verified = found.converged & ~np.any(separable, axis=0)
    stacked = None if any(each is None for each in weights) else np.stack(weights, axis=1)
    trials = _trials(plan, settings, np.concatenate(parts[::2], axis=1), parts[1::2])
    return [
        replace(
            trial,
            verified=bool(verified[at]),
            weights=None if stacked is None else stacked[at],
            seconds=time.perf_counter() - start,
        )
        for at, trial in enumerate(trials)
    ]


def blend_of(plan: Plan, members: Sequence[ModelTrial]) -> ModelTrial:
    """The trial of the members' best weighted mean, from the predictions that they have made.

    Each fold is predicted with weights from the other folds alone, so the weights do not flatter
    the score. The setting has those from all folds.
    """
    start, y = time.perf_counter(), plan.y[plan.folds.scored]
    predictions = np.array([each.predictions for each in members])
    errors = predictions - (np.eye(len(plan.classes))[y] if plan.classes else y)
    fold, count = plan.folds.fold[plan.folds.scored], plan.folds.count
    weights = np.array([blend_weights(errors[:, fold != k]) for k in range(count + 1)])
    used = np.flatnonzero(weights.any(axis=0)).tolist()
    setting = ModelSetting(
        "blend",
        members=tuple(members[at].setting for at in used),
        weights=tuple(weights[-1, used].tolist()),
    )

    def blended(k: int, parts: Any) -> Floats:
        return np.maximum(np.tensordot(weights[k], parts, 1), floor_of(setting))[None]

    held = np.concatenate([blended(k, predictions[:, fold == k]) for k in range(count)], axis=1)
    train = [blended(k, [each.train_predictions[k] for each in members]) for k in range(count)]
    (trial,) = _trials(plan, [setting], held, train)
    verified = all(members[at].verified for at in used)
    return replace(trial, verified=verified, seconds=time.perf_counter() - start)


def _trials(
    plan: Plan, settings: Sequence[ModelSetting], held: Floats, train: Sequence[Floats]
) -> list[ModelTrial]:
    """Score each setting's predictions: out of fold, and for each fold's `_lowest_ranks`."""
    folds, score, most = plan.folds, plan.score, max_train_rows(plan, settings[0])
    y, fold = plan.y[folds.scored], folds.fold[folds.scored]
    scores = all_scores(plan, y, held)
    jackknife, on_train = np.full((2, len(settings), folds.count), np.nan)
    for k, predicted in enumerate(train):
        seen = _lowest_ranks(plan, folds.train(k), predicted.shape[1])
        on_train[:, k] = score.compute(plan.y[seen], predicted)
        if folds.count > 1:
            jackknife[:, k] = score.compute(y[fold != k], held[:, fold != k])
    if plan.classes and settings[0].is_constant:  # as in `cross_validate`
        scores["roc_auc"] = np.where(np.isnan(scores["roc_auc"]), np.nan, 0.5)
        if score.name == "roc_auc":
            jackknife[:] = 0.5
    validation = scores[score.name].tolist()
    return [
        ModelTrial(
            setting=setting,
            name=name_of(plan, setting),
            params=params_of(plan, setting),
            predictions=held[at],
            validation=validation[at],
            train=float(pd.Series(on_train[at]).mean()),  # over the folds in which it has a value
            scores={name: float(values[at]) for name, values in scores.items()},
            loss=validation[at] * (-1 if score.higher_is_better else 1),
            perfect=-1.0 if score.higher_is_better else 0.0,
            jackknife=jackknife[at],
            sample=most if most < max(folds.sizes) else None,
            verified=True,
            weights=None,
            seconds=0.0,
            train_predictions=tuple(each[at, :KEPT_TRAIN_ROWS].copy() for each in train),
        )
        for at, setting in enumerate(settings)
    ]


def held_out_error(plan: Plan, predictions: Floats) -> float:
    """The `Plan.typical_error` of out-of-fold predictions."""
    return plan.typical_error(plan.y[plan.folds.scored], predictions)


def training_error(plan: Plan, trial: ModelTrial) -> float:
    """The same on the training rows whose predictions the trial keeps."""
    parts = trial.train_predictions
    rows = [_lowest_ranks(plan, plan.folds.train(k), len(part)) for k, part in enumerate(parts)]
    return plan.typical_error(plan.y[np.concatenate(rows)], np.concatenate(parts))


def _train_sample(setting: ModelSetting) -> int:
    return KEPT_TRAIN_ROWS if setting.kind in ("neighbors", "blend") else TRAIN_SAMPLE


def _lowest_ranks(plan: Plan, rows: Ints, most: int) -> Ints:
    """A sample, in an order in which every smaller sample comes first."""
    rows = plan.folds.sample(rows, most)
    return rows[np.argsort(plan.folds.rank[rows])]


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
