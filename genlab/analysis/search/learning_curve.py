"""Learning curves: the plan's folds, with fewer rows to train on."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import ModelSetting, max_train_rows
from genlab.analysis.search.estimators.own import OwnModelError
from genlab.analysis.search.trials import (
    ModelTrial,
    cross_validate,
    held_out_error,
    parallel_config_of,
    path_grid,
)
from genlab.arrays import Floats, Ints
from genlab.evaluation.resample import Progress, jackknife_se

SHARES = np.array([0.125, 0.25, 0.5, 0.75])  # of the training rows
MIN_ROWS = 5


@dataclass(frozen=True, eq=False)
class CurvePoint:
    share: float
    rows: int  # the mean over the folds
    train: float
    validation: float
    jackknife: Floats
    error: float = np.nan  # its `held_out_error`, in the curve of a single trial


def learning_curves(
    plan: Plan, trials: Sequence[ModelTrial], *, progress: Progress = no_progress
) -> dict[ModelSetting, list[CurvePoint]]:
    """The curves of trials that were tried together. Each one's last point is its trial."""
    settings = [trial.setting for trial in trials]
    full = np.minimum(plan.folds.sizes, max_train_rows(plan, settings[0]))
    shares = SHARES[SHARES * full.min() >= max(MIN_ROWS, 2 * len(plan.classes))]
    curves: dict[ModelSetting, list[CurvePoint]] = {setting: [] for setting in settings}
    sizes, found = np.outer(full, shares).astype(np.intp), None
    if len(shares):
        with suppress(OwnModelError):  # a user's model may need more rows
            found = cross_validate(
                plan,
                settings[0],
                path_grid(settings),
                sizes=sizes,
                train_order=partial(_in_order_of_use, plan),
                train_scores=True,
                keep_predictions=len(trials) == 1,
                parallel=parallel_config_of(plan, settings[0]),
                progress=progress,
            )
    if found:
        assert found.train is not None
        assert found.jackknife is not None
        for at, (size, which) in enumerate(np.ndindex(len(shares), len(settings))):
            setting, rows = settings[which], sizes[:, size]
            if setting.kind != "neighbors" or setting.k <= rows.min():
                scores = found.train[at], found.validation[at], found.jackknife[at]
                error = (
                    np.nan
                    if found.predictions is None
                    else held_out_error(plan, found.predictions[at])
                )
                curves[setting].append(CurvePoint(shares[size], round(rows.mean()), *scores, error))
    for trial in trials:
        whole = CurvePoint(1.0, round(full.mean()), trial.train, trial.validation, trial.jackknife)
        curves[trial.setting].append(replace(whole, error=held_out_error(plan, trial.predictions)))
    return curves


def curve_table(points: Sequence[CurvePoint]) -> pd.DataFrame:
    """The columns of `genlab.learning_curve`'s table."""
    table = [(p.rows, p.train, p.validation, float(jackknife_se(p.jackknife))) for p in points]
    return pd.DataFrame(table, columns=["rows", "train", "validation", "se"])


def _in_order_of_use(plan: Plan, train: Ints) -> Ints:
    """More rows would mean more groups, or a longer history. So each size adds those."""
    if plan.split.kind == "time":
        return train[::-1]
    order = train[np.argsort(plan.folds.rank[train])]
    return order[np.argsort(pd.factorize(plan.units[order])[0], kind="stable")]
