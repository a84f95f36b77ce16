"""Fitted models that predict, and the one look at the test set."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from genlab.analysis.planning.columns import Input, to_array
from genlab.analysis.planning.folds import ranks
from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import (
    ModelSetting,
    inputs_of,
    max_train_rows,
    model_input,
    pipeline_of,
)
from genlab.analysis.search.estimators.blend import FittedPipeline
from genlab.analysis.search.trials import all_scores
from genlab.analysis.text.wording import quoted
from genlab.analysis.thresholds import Threshold
from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import SCORES
from genlab.language import _

BLOCK_SIZE = 2_000_000  # numbers of the input that are predicted at a time
RESAMPLES = 1000
MIN_RESAMPLES = 200  # on a large test set, whose interval is narrow anyway


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A setting, fitted on some rows. It predicts encoded rows, such as those of `plan.X`."""

    setting: ModelSetting
    pipeline: FittedPipeline | None  # None for a user's estimator that a saved study lacks

    def predict(self, X: Floats, series: Ints | None = None) -> Floats:
        """Numbers in the target's units, or a column with the probability of each class.

        Only a panel's baseline reads `series`, which is like `plan.series`. Without it, each row
        is of a new series.
        """
        if self.pipeline is None:
            raise InputError(
                _(
                    "The recommended model, {name}, is your own estimator, which a saved study "
                    "does not hold. To predict, pass it to genlab.load_study in models.",
                    name=quoted(self.setting.name),
                )
            )
        if self.setting.per_series:
            X = np.full((len(X), 1), -1.0) if series is None else series[:, None].astype(float)
        size = max(BLOCK_SIZE // max(X.shape[1], 1), 1)
        blocks = (X[start : start + size] for start in range(0, len(X), size))
        return np.concatenate([self.pipeline.predict(block) for block in blocks])


def fit_on(plan: Plan, setting: ModelSetting, rows: Ints) -> FittedModel:
    """Fit a setting on `rows`, which are positions in `plan.X`, or on the sample that it affords.

    Fitted on `plan.folds.train(k)`, it predicts fold k as the setting's trial did. A blend differs
    a little, since it takes the setting's weights and not those from the other folds.
    """
    rows = plan.folds.sample(rows, max_train_rows(plan, setting))
    return _fitted(plan, setting, model_input(plan, setting, rows), plan.y[rows])


def _fitted(plan: Plan, setting: ModelSetting, X: Floats, y: Labels) -> FittedModel:
    if setting.kind == "own" and setting.estimator is None:
        return FittedModel(setting, None)
    pipeline = FittedPipeline.of(pipeline_of(plan, setting), X, y, len(plan.classes))
    return FittedModel(setting, pipeline)


@dataclass(frozen=True, eq=False)
class FinalModel:
    """A fitted setting that predicts the rows of a table."""

    setting: ModelSetting
    plan: Plan
    inputs: tuple[Input, ...]
    fitted: FittedModel
    with_test: bool = False  # it has learned from the test rows too

    def predict(self, frame: pd.DataFrame, threshold: Threshold | None = None) -> pd.DataFrame:
        """The `prediction_table` of a table that has the features' columns."""
        if frame.empty:
            raise InputError(_("There are no rows to predict."))
        predictions = self.predict_rows(frame, np.arange(len(frame)))
        return prediction_table(predictions, self.plan.classes, threshold).set_axis(frame.index)

    def predict_rows(self, frame: pd.DataFrame, rows: Ints) -> Floats:
        """Numbers, or the probability of each class."""
        X = to_array(frame, self.inputs, rows)
        return self.fitted.predict(X, X[:, 0].astype(np.intp) if self.setting.per_series else None)


def prediction_table(
    predictions: Floats, classes: tuple[str, ...], threshold: Threshold | None = None
) -> pd.DataFrame:
    """The number, or the likeliest class with each one's probability and any threshold's flag."""
    if not classes:
        return pd.DataFrame({"prediction": predictions})
    columns = {f"chance of {name}": predictions[:, at] for at, name in enumerate(classes)}
    if threshold:
        columns[f"flagged as {threshold.label} from {threshold.percent}"] = threshold.flags(
            predictions
        )
    return pd.DataFrame({"prediction": np.array(classes)[predictions.argmax(axis=1)], **columns})


def final_model(plan: Plan, setting: ModelSetting, *, with_test: bool = False) -> FinalModel:
    """Fitted on the rows outside the test set; or with it, once that set has been opened."""
    if with_test:
        whole = _with_test_rows(plan, setting)
        fitted = _fitted(plan, setting, model_input(whole, setting), whole.y)
    else:
        fitted = fit_on(plan, setting, np.arange(len(plan.rows)))
    return FinalModel(setting, plan, inputs_of(plan, setting), fitted, with_test)


def _with_test_rows(plan: Plan, setting: ModelSetting) -> Plan:
    """For `model_input`: as many of all the rows as the setting affords, the test rows last."""
    y = np.append(plan.y, plan.test.y)
    rank = ranks(len(y), y if plan.classes else None, plan.options.seed)
    kept = rank < max_train_rows(plan, setting)
    rows = np.append(plan.rows, plan.test.rows)[kept]
    series = np.zeros(len(rows), np.intp)
    if plan.panel:  # series that only the test rows have count as one more
        series = to_array(plan.frame, [plan.panel], rows)[:, 0].astype(np.intp)
        series[series < 0] = len(plan.panel.levels)
    return replace(
        plan,
        rows=rows,
        X=to_array(plan.frame, () if setting.kind == "baseline" else plan.inputs, rows),
        y=y[kept],
        units=np.append(plan.units, plan.test.units)[kept],
        series=series,
        folds=replace(plan.folds, rank=rank[kept]),
    )


@dataclass(frozen=True, eq=False)
class HoldoutResult:
    """A model's result on the test rows. `value`, `low` and `high` are the plan's metric."""

    model: FinalModel  # refitted on all rows, after `predictions` were made without the test rows
    value: float
    low: float  # with `high`, a 95% bootstrap interval; NaN where the rows allow none
    high: float
    scores: dict[str, float]
    blocks: int  # the rows, groups or stretches of time that the bootstrap drew from
    y: Labels
    predictions: Floats

    @property
    def rows(self) -> int:
        return len(self.y)


def scored_holdout_rows(plan: Plan) -> Ints:
    """Positions in `plan.test`: all of them, or a sample of a very large set."""
    rank = ranks(len(plan.test), None, plan.options.seed)
    return np.flatnonzero(rank < plan.folds.max_scored)


def open_test(
    plan: Plan, setting: ModelSetting, *, progress: Progress = no_progress
) -> HoldoutResult:
    """Score a setting on the sealed rows, then refit it on all. The interval resamples units."""
    progress(0.0)
    model, chosen = final_model(plan, setting), scored_holdout_rows(plan)
    predictions = model.predict_rows(plan.frame, plan.test.rows[chosen])
    y, units = plan.test.y[chosen], plan.independent_blocks(plan.test.units[chosen])
    count, score = int(units.max()) + 1, SCORES[plan.metric].on_proba()
    rng, values = np.random.default_rng([plan.options.seed, 3]), []
    resamples = int(np.clip(2_000_000 // len(y), MIN_RESAMPLES, RESAMPLES))
    for done in range(resamples if count > 2 else 0):
        progress(0.5 + done / resamples / 2)
        times = np.bincount(rng.integers(count, size=count), minlength=count)[units]
        rows = np.repeat(np.arange(len(y)), times)
        values.append(score.compute(y[rows], predictions[rows]))
    finite = [value for value in values if np.isfinite(value)]
    enough = len(finite) > resamples / 2
    low, high = np.quantile(finite, [0.025, 0.975]).tolist() if enough else (np.nan, np.nan)
    scores = {name: float(value) for name, value in all_scores(plan, y, predictions).items()}
    model = final_model(plan, setting, with_test=True)
    progress(1.0)
    return HoldoutResult(model, scores[plan.metric], low, high, scores, count, y, predictions)
