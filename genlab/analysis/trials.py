"""One setting on the plan's folds: its out-of-fold predictions, and the scores that they earn."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed, effective_n_jobs, parallel_config

from genlab.analysis import cluster
from genlab.analysis.candidates import Setting, most_rows, name_of, params_of
from genlab.analysis.fitting import Fitted, Recipe
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.wording import amount, series
from genlab.arrays import Floats, Labels
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import SCORES, Score
from genlab.evaluation.splits import Split
from genlab.language import later

SLOW = ("neighbors", "boosting")
TRAIN_SCORED = 10_000  # rows of each fold that stand for its training score
MOST_THREADS = 4  # each holds a copy of its training rows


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

    def paired_se(self, other: "Trial") -> float:
        """The standard error of the difference, in which an easy or hard fold cancels."""
        return _jackknife_error(self.jackknife - other.jackknife)

    @property
    def tuning(self) -> str:
        """The parameters that the name leaves unsaid."""
        short = {
            "n_neighbors": "k",
            "max_leaf_nodes": later("leaves"),
            "recent_rows": later("latest rows"),
        }
        parts = [
            later("{parameter} {value}", parameter=short.get(name, name), value=amount(value))
            for name, value in self.params.items()
            if name in (*short, "alpha", "C", "p")
        ]
        return series(parts) if parts else ""

    @property
    def label(self) -> str:
        """Like `name` and `tuning`, English until `say` translates it."""
        if not self.tuning:
            return self.name
        return later("{name} ({detail})", name=self.name, detail=self.tuning)


def try_setting(
    plan: Plan,
    setting: Setting,
    *,
    splits: Sequence[Split] | None = None,
    progress: Progress = quiet,
) -> Trial:
    """Cross-validate one setting. `splits` may give the plan's folds fewer training rows."""
    start, most = time.perf_counter(), most_rows(plan, setting)
    splits = splits or plan.folds.splits(most)
    affordable = min(TRAIN_SCORED, most) // (10 if setting.kind == "neighbors" else 1)
    shown = [plan.folds.sample(train, max(affordable, 1000)) for train, _ in splits]

    def job(k: int) -> Any:
        recipe, (train, held) = Recipe.of(plan, setting), splits[k]
        sides = (recipe.inputs(plan.X, rows) for rows in (train, held, shown[k]))
        return delayed(_one_fold)(recipe, plan.y[train], *sides)

    results: list[Any] = []
    with parallel_config(**_backend(setting)):
        # A round at a time, so that a cancelled study leaves no work running.
        for first in range(0, len(splits), size := max(effective_n_jobs(None), 1)):
            progress(first / len(splits))
            results += Parallel()(map(job, range(first, min(first + size, len(splits)))))
    progress(1.0)
    held, fitted, sound, weights = zip(*results, strict=True)

    score, y = plan.score, plan.y[plan.folds.scored]
    predictions, fold = np.concatenate(held), plan.folds.fold[plan.folds.scored]
    sign = -1 if score.higher_is_better else 1
    without = [measure(score, y[fold != k], predictions[fold != k]) for k in range(len(splits))]
    figures = all_figures(y, predictions)
    return Trial(
        setting=setting,
        name=name_of(plan, setting),
        params=params_of(plan, setting),
        predictions=predictions,
        validation=figures[score.name],
        train=measure(score, plan.y[np.concatenate(shown)], np.concatenate(fitted)),
        figures=figures,
        loss=sign * figures[score.name],
        jackknife=sign * np.array(without),
        sample=most if most < max(plan.folds.sizes) else None,
        sound=all(sound),
        weights=None if any(each is None for each in weights) else np.array(weights),
        seconds=time.perf_counter() - start,
    )


def measure(score: Score, y: Labels, predictions: Floats) -> float:
    labelled = score.for_classes and not score.uses_chances
    return float(score.compute(y, predictions.argmax(axis=1) if labelled else predictions))


def all_figures(y: Labels, predictions: Floats) -> dict[str, float]:
    suited = [score for score in SCORES.values() if score.for_classes == (predictions.ndim == 2)]
    return {score.name: measure(score, y, predictions) for score in suited}


def stage(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a part of the work, as a share of the whole."""
    return lambda share: progress(start + (end - start) * share)


def _backend(setting: Setting) -> dict[str, Any]:
    """Threads rather than processes, to which joblib would hand the rows through files."""
    if setting.kind not in SLOW:
        return {"backend": "sequential", "n_jobs": 1}
    return cluster.backend() or {"backend": "threading", "n_jobs": min(cpu_count(), MOST_THREADS)}


def _one_fold(
    recipe: Recipe, y: Labels, X: Floats, X_held: Floats, X_shown: Floats
) -> tuple[Floats, Floats, bool, Floats | None]:
    fit = recipe.fit(X, y)
    weights = None
    if isinstance(fit, Fitted) and hasattr(fit.model, "standardized"):
        weights = np.atleast_2d(fit.model.standardized()[0])
        if (classes := len(recipe.encoder.classes)) > 2:
            known, weights = weights, np.zeros((classes, weights.shape[1]))
            weights[fit.seen] = known if len(known) > 1 else known * [[-0.5], [0.5]]
    return fit.predict(X_held), fit.predict(X_shown), fit.sound, weights


def _jackknife_error(without: Floats) -> float:
    """With folds of equal size and a mean score, this is the usual standard error over folds."""
    return float(np.hypot.reduce(without - without.mean()) * np.sqrt(1 - 1 / len(without)))
