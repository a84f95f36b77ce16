"""The model fitted on all rows outside the test set, and the one look at that set."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.analysis.candidates import Setting, inputs_of, most_rows
from genlab.analysis.columns import Input, to_array
from genlab.analysis.fitting import Constant, Fitted, Recipe
from genlab.analysis.folds import ranks
from genlab.analysis.plan import Plan, quiet
from genlab.analysis.thresholds import Threshold
from genlab.analysis.trials import all_figures, measure
from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.evaluation.resample import Progress
from genlab.evaluation.scores import SCORES
from genlab.language import _

RESAMPLES = 1000
FEWEST_RESAMPLES = 200  # on a large test set, whose interval is narrow anyway


@dataclass(frozen=True, eq=False)
class FinalModel:
    setting: Setting
    target: str
    classes: tuple[str, ...]
    inputs: tuple[Input, ...]
    fit: Constant | Fitted

    def predict(self, frame: pd.DataFrame, threshold: Threshold | None = None) -> pd.DataFrame:
        """The `prediction_table` of a table that has the features' columns."""
        if frame.empty:
            raise InputError(_("There are no rows to predict."))
        predictions = self.fit.predict(to_array(frame, self.inputs, np.arange(len(frame))))[0]
        return prediction_table(predictions, self.classes, threshold).set_axis(frame.index)


def prediction_table(
    predictions: Floats, classes: tuple[str, ...], threshold: Threshold | None = None
) -> pd.DataFrame:
    """The number, or the likeliest class with each one's chance and any threshold's flag."""
    if not classes:
        return pd.DataFrame({"prediction": predictions})
    columns = {f"chance of {name}": predictions[:, at] for at, name in enumerate(classes)}
    if threshold:
        columns[f"flagged as {threshold.label} from {threshold.chance}"] = threshold.flags(
            predictions
        )
    return pd.DataFrame({"prediction": np.array(classes)[predictions.argmax(axis=1)], **columns})


def final_model(plan: Plan, setting: Setting) -> FinalModel:
    rows = plan.folds.sample(np.arange(len(plan.rows)), most_rows(plan, setting))
    recipe = Recipe.of(plan, [setting])
    fit = recipe.fit(recipe.inputs(plan, rows), plan.y[rows])
    return FinalModel(setting, plan.target, plan.classes, inputs_of(plan, setting), fit)


@dataclass(frozen=True, eq=False)
class Opened:
    """A model's result on the test rows. `value`, `low` and `high` are the plan's metric."""

    model: FinalModel
    value: float
    low: float  # with `high`, a 95% bootstrap interval; NaN where the rows allow none
    high: float
    figures: dict[str, float]
    blocks: int  # the rows, groups or stretches of time that the bootstrap drew from
    y: Labels
    predictions: Floats

    @property
    def rows(self) -> int:
        return len(self.y)


def scored_test_rows(plan: Plan) -> Ints:
    """Positions in `plan.test`: all of them, or a sample of a very large set."""
    draw = ranks(len(plan.test), None, plan.options.seed)
    return np.flatnonzero(draw < plan.folds.most_scored)


def open_test(plan: Plan, setting: Setting, *, progress: Progress = quiet) -> Opened:
    """Score the final model on the sealed rows. The interval resamples whole units."""
    progress(0.0)
    model, chosen = final_model(plan, setting), scored_test_rows(plan)
    predictions = model.fit.predict(to_array(plan.frame, model.inputs, plan.test.rows[chosen]))[0]
    y, units = plan.test.y[chosen], np.unique(plan.test.units[chosen], return_inverse=True)[1]
    if plan.folds.forward:  # errors come in runs
        units //= int(np.sqrt(units.max() + 1))
    count, score = int(units.max()) + 1, SCORES[plan.metric]
    rng, values = np.random.default_rng([plan.options.seed, 3]), []
    resamples = int(np.clip(2_000_000 // len(y), FEWEST_RESAMPLES, RESAMPLES))
    for done in range(resamples if count > 2 else 0):
        progress(0.5 + done / resamples / 2)
        times = np.bincount(rng.integers(count, size=count), minlength=count)[units]
        rows = np.repeat(np.arange(len(y)), times)
        values.append(measure(score, y[rows], predictions[rows]))
    finite = [value for value in values if np.isfinite(value)]
    enough = len(finite) > resamples / 2
    low, high = np.quantile(finite, [0.025, 0.975]).tolist() if enough else (np.nan, np.nan)
    figures = {name: float(value) for name, value in all_figures(plan, y, predictions).items()}
    progress(1.0)
    return Opened(model, figures[plan.metric], low, high, figures, count, y, predictions)
