"""One setting on the plan's folds: its out-of-fold predictions, and the scores that they earn."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config

from genlab.analysis import cluster
from genlab.analysis.candidates import Setting, most_rows, name_of, params_of
from genlab.analysis.fitting import Recipe
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.wording import series
from genlab.arrays import Floats, Labels, Mask
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import SCORES, Score
from genlab.evaluation.splits import Split
from genlab.language import lazy_gettext
from genlab.numerals import amount

SLOW = ("neighbors", "boosting")
TRAIN_SCORED = 10_000  # rows of each fold that stand for its training score
MOST_THREADS = 4  # each holds a copy of its training rows
THREADED_CELLS = 20_000  # on a smaller table, threads only take turns at Python
SHORT = {"alpha": "alpha", "C": "C", "n_neighbors": "k", "p": "p"}


@dataclass(frozen=True, eq=False)
class Trial:
    setting: Setting
    name: str
    params: dict[str, Any]
    predictions: Floats  # for `plan.folds.scored`: numbers, or a column of chances for each class
    validation: float  # the plan's score, pooled over the folds
    train: float
    figures: dict[str, float]  # every score that suits the task, pooled over the folds
    loss: float  # `validation`, signed so that lower is better
    jackknife: Floats  # the loss without each fold in turn
    sample: int | None  # the training rows of each fold, where that is not all of them
    sound: bool  # every fit is a verified, finite optimum
    weights: Floats | None  # of a linear model, standardised: (folds, outputs, terms)
    seconds: float

    @property
    def se(self) -> float:
        return _jackknife_error(self.jackknife)

    def paired_se(self, other: Trial) -> float:
        """The standard error of the difference, in which an easy or hard fold cancels."""
        return _jackknife_error(self.jackknife - other.jackknife)

    @property
    def tuning(self) -> str:
        """The parameters that the name leaves unsaid."""
        parts = [
            lazy_gettext("{parameter} {value}", parameter=SHORT[name], value=amount(value))
            for name, value in self.params.items()
            if name in SHORT
        ]
        if self.setting.kind == "boosting":
            return lazy_gettext("{count} leaves", count=self.setting.leaves)
        if self.setting.own:
            if self.setting.recent == 1:
                return lazy_gettext("its own latest row")
            if self.setting.recent:
                return lazy_gettext("its own latest {count} rows", count=self.setting.recent)
            return lazy_gettext("its own past")
        if self.setting.recent == 1:
            return lazy_gettext("the latest row")
        if self.setting.recent:
            return lazy_gettext("the latest {count} rows", count=self.setting.recent)
        return series(parts) if parts else ""

    @property
    def label(self) -> str:
        """Like `name` and `tuning`, English until `translate` translates it."""
        if not self.tuning:
            return self.name
        return lazy_gettext("{name} ({detail})", name=self.name, detail=self.tuning)


def try_setting(plan: Plan, setting: Setting, *, progress: Progress = quiet) -> Trial:
    return try_settings(plan, [setting], progress=progress)[0]


def try_settings(
    plan: Plan,
    settings: Sequence[Setting],
    *,
    splits: Sequence[Split] | None = None,
    progress: Progress = quiet,
) -> list[Trial]:
    """Cross-validate settings that differ only in their `dial_of`, with one fit in each fold.

    `splits` may give the plan's folds fewer training rows.
    """
    start, most = time.perf_counter(), most_rows(plan, first := settings[0])
    splits = splits or plan.folds.splits(most)
    affordable = min(TRAIN_SCORED, most) // (10 if first.kind == "neighbors" else 1)
    shown = [plan.folds.sample(train, max(affordable, 1000)) for train, _ in splits]

    def job(k: int) -> Any:
        recipe, (train, held) = Recipe.of(plan, settings), splits[k]
        sides = (recipe.inputs(plan, rows) for rows in (train, held, shown[k]))
        return delayed(_one_fold)(recipe, plan.y[train], *sides)

    results: list[Any] = []
    with parallel_config(**_backend(plan, first)):
        # A round at a time, so that a cancelled study leaves no work running.
        for begin in range(0, len(splits), size := max(effective_n_jobs(None), 1)):
            progress(begin / len(splits))
            results += Parallel()(map(job, range(begin, min(begin + size, len(splits)))))
    progress(1.0)
    held, fitted, sound, weights = zip(*results, strict=True)

    score, y, fold = plan.score, plan.y[plan.folds.scored], plan.folds.fold[plan.folds.scored]
    predictions, sign = np.hstack(held), -1 if score.higher_is_better else 1
    figures = all_figures(plan, y, predictions)
    train = measure(score, plan.y[np.concatenate(shown)], np.hstack(fitted))
    without = [measure(score, y[fold != k], predictions[:, fold != k]) for k in range(len(splits))]
    jackknife = np.transpose(without)
    if first.kind == "baseline" and plan.classes and not first.own:
        # A constant ranks no row above another. Pooling would rank the folds' constants instead.
        figures["roc_auc"] = np.where(np.isnan(figures["roc_auc"]), np.nan, 0.5)
        if score.name == "roc_auc":
            train, jackknife = figures["roc_auc"], np.full_like(jackknife, 0.5)
    stacked = None if any(each is None for each in weights) else np.stack(weights, axis=1)
    return [
        Trial(
            setting=setting,
            name=name_of(plan, setting),
            params=params_of(plan, setting),
            predictions=predictions[at],
            validation=float(figures[score.name][at]),
            train=float(train[at]),
            figures={name: float(values[at]) for name, values in figures.items()},
            loss=sign * float(figures[score.name][at]),
            jackknife=sign * jackknife[at],
            sample=most if most < max(plan.folds.sizes) else None,
            sound=all(each[at] for each in sound),
            weights=None if stacked is None else stacked[at],
            seconds=time.perf_counter() - start,
        )
        for at, setting in enumerate(settings)
    ]


def measure(score: Score, y: Labels, predictions: Floats) -> Floats:
    """Like the scores themselves, it keeps any leading axis of settings."""
    labelled = score.for_classes and not score.uses_chances
    return score.compute(y, predictions.argmax(axis=-1) if labelled else predictions)


def all_figures(plan: Plan, y: Labels, predictions: Floats) -> dict[str, Floats]:
    suited = [score for score in SCORES.values() if score.for_classes == bool(plan.classes)]
    return {score.name: measure(score, y, predictions) for score in suited}


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a part of the work, as a share of the whole."""
    return lambda share: progress(start + (end - start) * share)


def _backend(plan: Plan, setting: Setting) -> dict[str, Any]:
    """Threads rather than processes, to which joblib would hand the rows through files."""
    if setting.kind in SLOW and (remote := cluster.backend()):
        return remote
    if setting.kind in SLOW and plan.X.size >= THREADED_CELLS:
        return {"backend": "threading", "n_jobs": min(cpu_count(), MOST_THREADS)}
    return {"backend": "sequential", "n_jobs": 1}


def _one_fold(
    recipe: Recipe, y: Labels, X: Floats, X_held: Floats, X_shown: Floats
) -> tuple[Floats, Floats, Mask, Floats | None]:
    fit = recipe.fit(X, y)
    return fit.predict(X_held), fit.predict(X_shown), fit.sound, fit.weights()


def _jackknife_error(without: Floats) -> float:
    """With folds of equal size and a mean score, this is the usual standard error over folds."""
    return float(np.hypot.reduce(without - without.mean()) * np.sqrt(1 - 1 / len(without)))
