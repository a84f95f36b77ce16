"""The measurements put together, as one result that can be stored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.analysis.explain import errors, importance
from genlab.analysis.explain.columns import Column, Rows
from genlab.analysis.explain.effects import Effect, confirm, effect_of
from genlab.analysis.explain.errors import Cases, SegmentError, TypicalError
from genlab.analysis.explain.held_out import fold_models
from genlab.analysis.explain.importance import Importance
from genlab.analysis.explain.probabilities import Calibration, Ranking, calibration_of, ranking_of
from genlab.analysis.explain.ranges import Ranges, ranges_of
from genlab.analysis.final import FinalModel, final_model
from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.trials import ModelTrial, subprogress
from genlab.analysis.thresholds import rarest_class
from genlab.evaluation.resample import Progress

STORED_EFFECTS = 12
STORED_SEGMENTS = 40


@dataclass(frozen=True, eq=False)
class Explanation:
    """The result of `explain`. It holds no model and no text in any language."""

    target: str
    classes: tuple[str, ...]
    rarest: str | None  # of the classes
    columns: tuple[Column, ...]  # all that the model reads, most important first
    error: TypicalError
    cases: Cases  # a sample, for the chart of predicted against actual
    worst: Cases
    segments: tuple[SegmentError, ...]  # the worst, with the flagged ones first
    importance: Importance
    effects: tuple[Effect, ...]  # of the most important columns; `WhatIf.effect` gives any
    ranges: Ranges | None  # for a number
    calibration: Calibration | None  # for classes
    ranking: Ranking | None

    def importance_frame(self) -> pd.DataFrame:
        """A table of column, importance and se, most important first. NaN where not measured."""
        measured = {r.columns[0]: (r.importance, r.se) for r in self.importance.columns}
        rows = [(c.name, *measured.get(c.name, (np.nan, np.nan))) for c in self.columns]
        return pd.DataFrame(rows, columns=["column", "importance", "se"])


def explain(
    plan: Plan,
    trial: ModelTrial,
    baseline: ModelTrial,
    *,
    model: FinalModel | None = None,
    progress: Progress = no_progress,
) -> Explanation:
    """Explain a model, without reading the test rows' targets.

    Parameters
    ----------
    plan : Plan
    trial, baseline : ModelTrial
        The model to explain and the guess to beat: `comparison.chosen` and `comparison.baseline`.
    model : FinalModel, optional
        The trial's setting, already fitted, which saves a fit. The effect curves are its own.
    progress : callable, optional
        Called with the share that is done. It may raise to cancel.

    Returns
    -------
    Explanation
    """
    progress(0.0)
    model = model or final_model(plan, trial.setting)
    rows, predictions = Rows(plan, model.inputs), trial.predictions
    models = fold_models(plan, trial.setting, subprogress(progress, 0.05, 0.4))
    columns = {each.name: each for each in rows.describe(with_test=model.with_test)}
    measured = importance.screen(rows, list(columns.values()), model.fitted)
    found = importance.measure(rows, measured, models, subprogress(progress, 0.45, 0.75))
    ranked = [columns.pop(each.columns[0]) for each in found.columns]
    effects = []
    for at, column in enumerate(ranked[:STORED_EFFECTS]):
        progress(0.75 + 0.2 * at / STORED_EFFECTS)
        effect = effect_of(rows, column, model.fitted)
        effects.append(confirm(rows, effect, models) if found.columns[at].clear else effect)
    ranks = plan.classes and not trial.setting.is_constant
    explanation = Explanation(
        target=plan.target,
        classes=plan.classes,
        rarest=plan.classes[rarest_class(plan)[0]] if plan.classes else None,
        columns=(*ranked, *columns.values()),
        error=errors.typical_error(plan, trial, baseline),
        cases=errors.sampled_cases(plan, predictions),
        worst=errors.worst_cases(plan, predictions),
        segments=errors.segment_errors(rows, ranked, predictions)[:STORED_SEGMENTS],
        importance=found,
        effects=tuple(effects),
        ranges=None if plan.classes else ranges_of(plan, predictions),
        calibration=calibration_of(plan, predictions) if plan.classes else None,
        ranking=ranking_of(plan, predictions) if ranks else None,
    )
    progress(1.0)
    return explanation
