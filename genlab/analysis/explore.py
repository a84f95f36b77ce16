"""What the lessons' sliders and charts need, on the plan's folds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures

from genlab.analysis import wording
from genlab.analysis.candidates import (
    Setting,
    encoder_of,
    estimator_of,
    most_rows,
    neighbor_counts,
    parameter_of,
    strengths,
    weight_count,
)
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.trials import Trial, stage, try_setting
from genlab.analysis.wording import quoted
from genlab.arrays import Floats, Ints
from genlab.data.dataset import Dataset
from genlab.evaluation.grid import Grid
from genlab.evaluation.learning_curve import LearningCurve
from genlab.evaluation.resample import Problem, Progress, resample
from genlab.evaluation.sweep import Sweep
from genlab.language import _

MOST_SLIDER_WEIGHTS, MOST_DEGREE = 600, 10
SHARES = (0.125, 0.25, 0.5, 0.75)  # of the training rows, for the learning curve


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
    problem = Problem.of(pipeline, plan.X, plan.y, plan.score.name)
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
    if trial.setting.degree > 1:  # `term_names` would keep a user's names in a shared cache
        terms = PolynomialFeatures(trial.setting.degree, include_bias=False)
        names = list(terms.fit(np.ones((1, len(names)))).get_feature_names_out(names))
    if len(plan.classes) > 2:
        names = [f"{name} → {label}" for label in plan.classes for name in names]
    return Coefficients(tuple(names), trial.weights.reshape(len(trial.weights), -1))


def smaller_trials(
    plan: Plan, setting: Setting, *, progress: Progress = quiet
) -> dict[float, tuple[int, Trial]]:
    """For each share of the training rows, their mean count and the trial on so few."""
    full = plan.folds.splits(most_rows(plan, setting))
    least = max(setting.k if setting.kind == "neighbors" else 0, 5)
    shares = [share for share in SHARES if share * min(len(train) for train, _ in full) >= least]
    trials = {}
    for at, share in enumerate(shares):
        splits = [(_fewer(plan, train, int(share * len(train))), held) for train, held in full]
        part = stage(progress, at / len(shares), (at + 1) / len(shares))
        rows = round(np.mean([len(train) for train, _ in splits]))
        trials[share] = rows, try_setting(plan, setting, splits=splits, progress=part)
    return trials


def _fewer(plan: Plan, train: Ints, count: int) -> Ints:
    """More rows would mean more groups, or a longer history. So fewer rows mean the reverse."""
    if plan.split.kind == "time":
        return train[-count:]
    order = train[np.argsort(plan.folds.draw[train])]
    return np.sort(order[np.argsort(pd.factorize(plan.units[order])[0], kind="stable")[:count]])


def curve_of(plan: Plan, trial: Trial, smaller: Mapping[float, tuple[int, Trial]]) -> LearningCurve:
    rows = round(np.minimum(plan.folds.sizes, most_rows(plan, trial.setting)).mean())
    points = [*smaller.values(), (rows, trial)]
    table = [(count, each.train, each.validation, each.se) for count, each in points]
    return LearningCurve(
        table=pd.DataFrame(table, columns=["rows", "train", "validation", "se"]),
        scoring=plan.score.name,
        pooled=True,
        fold_scores=None,
        converged=all(each.sound for _, each in points),
    )


def learning(plan: Plan, trial: Trial, *, progress: Progress = quiet) -> LearningCurve:
    """The learning curve of a trial's setting. Its last point is the trial itself."""
    return curve_of(plan, trial, smaller_trials(plan, trial.setting, progress=progress))


def numeric_view(plan: Plan, *, rows: int = 2000, columns: int = 30) -> tuple[Dataset, str]:
    """Complete numeric rows from outside the test set, and a sentence on what that leaves out.

    Columns are chosen without a look at the target, so that the lessons' scores stay honest.
    """
    numeric = [at for at, each in enumerate(plan.inputs) if not each.levels and not each.part]
    gaps = {at: np.isnan(plan.X[:, at]).mean() for at in numeric}
    filled = sorted((at for at in numeric if gaps[at] <= 0.5), key=gaps.__getitem__)
    chosen = sorted(filled[:columns])
    if not chosen:
        raise ValueError(_("The lessons need a numeric column, and this study uses none."))
    complete = np.flatnonzero(~np.any([np.isnan(plan.X[:, at]) for at in chosen], axis=0))
    if len(kept := plan.folds.sample(complete, rows)) < 2 or not np.ptp(plan.y[kept]):
        raise ValueError(
            _("The lessons need complete rows whose target varies, and there are none.")
        )
    names, y, classes = tuple(plan.inputs[at].column for at in chosen), plan.y[kept], plan.classes
    if classes:
        present, y = np.unique(y, return_inverse=True)
        classes = tuple(classes[code] for code in present)
    counts = len(kept), len(plan.test), len(plan.rows) - len(complete), len(complete) - len(kept)
    others = [name for name in plan.features if name not in names]
    # The lessons go on showing it after a change of language.
    sentence = wording.anew(partial(_omissions, *counts, others, plan.split.column))
    X = plan.X[kept[:, None], chosen]
    return Dataset(X, y, names, plan.target, classes, sentence), sentence


def _omissions(
    kept: int, test: int, incomplete: int, spare: int, others: list[str], split: str | None
) -> str:
    omitted = [_("the {count:,} test rows", count=test)]
    if incomplete:
        omitted.append(_("{rows} with gaps", rows=wording.rows(incomplete)))
    if spare:
        omitted.append(_("a random {rows} for speed", rows=wording.rows(spare)))
    if others:
        omitted.append(wording.listed(others, most=3))
    sentence = _(
        "Your table, {rows}. Left out: {omitted}.",
        rows=wording.rows(kept),
        omitted=wording.clauses(omitted),
    )
    if split is None:
        return sentence
    warning = _(
        "The lessons shuffle rows regardless of {column}, which flatters.", column=quoted(split)
    )
    return wording.paragraph(sentence, warning)
