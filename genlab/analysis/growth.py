"""Learning curves: the plan's folds, with fewer rows to train on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genlab.analysis.candidates import Setting, most_rows
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.trials import Trial, stage, try_settings
from genlab.arrays import Ints
from genlab.evaluation.learning_curve import LearningCurve
from genlab.evaluation.resample import Progress

SHARES = (0.125, 0.25, 0.5, 0.75)  # of the training rows
FEWEST_ROWS = 5

Smaller = dict[float, tuple[int, Trial]]  # for a share of the rows: their mean count, and the trial


def smaller_trials(
    plan: Plan, settings: Sequence[Setting], *, progress: Progress = quiet
) -> dict[Setting, Smaller]:
    """Each setting's trials, at the shares that leave it rows enough."""
    full = plan.folds.splits(most_rows(plan, settings[0]))
    found: dict[Setting, Smaller] = {setting: {} for setting in settings}
    for at, share in enumerate(SHARES):
        least = share * min(len(train) for train, _ in full)
        able = [each for each in settings if each.kind != "neighbors" or each.k <= least]
        if least < max(FEWEST_ROWS, 2 * len(plan.classes)) or not able:
            continue
        splits = [(_fewer(plan, train, int(share * len(train))), held) for train, held in full]
        part = stage(progress, at / len(SHARES), (at + 1) / len(SHARES))
        rows = round(np.mean([len(train) for train, _ in splits]))
        for trial in try_settings(plan, able, splits=splits, progress=part):
            found[trial.setting][share] = rows, trial
    return found


def _fewer(plan: Plan, train: Ints, count: int) -> Ints:
    """More rows would mean more groups, or a longer history. So fewer rows mean the reverse."""
    if plan.split.kind == "time":
        return train[-count:]
    order = train[np.argsort(plan.folds.draw[train])]
    return np.sort(order[np.argsort(pd.factorize(plan.units[order])[0], kind="stable")[:count]])


def curve_of(plan: Plan, trial: Trial, smaller: Smaller) -> LearningCurve:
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


def learning(
    plan: Plan, trials: Sequence[Trial], *, progress: Progress = quiet
) -> dict[Setting, LearningCurve]:
    """The curves of trials that were tried together. Each one's last point is its trial."""
    smaller = smaller_trials(plan, [trial.setting for trial in trials], progress=progress)
    return {trial.setting: curve_of(plan, trial, smaller[trial.setting]) for trial in trials}
