"""Effect curves (partial dependence): the mean prediction as one column takes each value."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from genlab.analysis.explain.columns import Column, Rows
from genlab.analysis.explain.held_out import predict_each, replaced
from genlab.analysis.final import FittedModel
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text.wording import quoted, quoted_list
from genlab.analysis.thresholds import rarest_class
from genlab.arrays import Floats, Ints
from genlab.errors import InputError
from genlab.language import _

MAX_VALUES, MAX_ROWS, MIN_ROWS = 20, 200, 15
MAX_CELLS = 1_000_000  # for one curve
TAIL = 0.025  # of the rows at each end, where a curve would rest on too few
MOSTLY = 0.6  # of a curve's height, between its ends, for it to rise or fall

type Direction = Literal["rises", "falls", "peaks", "dips", "varies", "flat"]


@dataclass(frozen=True, eq=False)
class Effect:
    column: Column
    values: Floats  # that occur in the data, as the column's numbers
    curves: Floats  # (values, classes), or one column for a numeric target
    classes: tuple[str, ...]
    shown: int  # the class that `curve` and `direction` speak of
    rows: int  # that each point is the mean of
    confirmed: bool = False  # each fold's model, on its held-out rows, goes the same way

    @property
    def curve(self) -> Floats:
        return self.curves[:, self.shown]

    @property
    def direction(self) -> Direction:
        """Which way the prediction goes as the column grows. Levels can only vary."""
        curve, height = self.curve, np.ptp(self.curve)
        if height <= 1e-12 * np.abs(curve).max():
            return "flat"
        if self.column.levels:
            return "varies"
        if abs(curve[-1] - curve[0]) >= MOSTLY * height:
            return "rises" if curve[-1] > curve[0] else "falls"
        above, below = curve.max() - curve[[0, -1]].max(), curve[[0, -1]].min() - curve.min()
        if min(above, below) > height / 5:
            return "varies"
        return "peaks" if above > below else "dips"

    @property
    def contrast(self) -> tuple[int, int]:
        """The two points that show the direction: the ends, or else the lowest and highest."""
        if self.direction in ("rises", "falls"):
            return 0, len(self.values) - 1
        return int(self.curve.argmin()), int(self.curve.argmax())

    def frame(self, label: object = None) -> pd.DataFrame:
        """The curve as a table.

        Parameters
        ----------
        label : str, optional
            The class whose probability is wanted. By default the rarer of two, or of several the
            one that the column moves most.

        Returns
        -------
        DataFrame
            "value", in the column's own units or labels, and "prediction". For classes,
            `columns.name` says whose probability that is.
        """
        at = self.shown if label is None else class_position(self.classes, label)
        values = [self.column.to_value(each) for each in self.values]
        dated = pd.to_datetime(values, format="ISO8601") if self.column.kind == "date" else values
        frame = pd.DataFrame({"value": dated, "prediction": self.curves[:, at]})
        return frame.rename_axis(columns=f"chance of {self.classes[at]}" if self.classes else None)


def class_position(classes: tuple[str, ...], label: object) -> int:
    """Raises an `InputError` for a label that is no class."""
    if str(label) in classes:
        return classes.index(str(label))
    raise InputError(
        _(
            "{label} is not one of the classes {classes}.",
            label=quoted(label),
            classes=quoted_list(classes),
        )
        if classes
        else _("The target is a number, so it has no class {label}.", label=quoted(label))
    )


def shown_class(plan: Plan, moves: Floats) -> int:
    """The rarer of two classes, or of several the one that `moves` most. 0 for a number."""
    return rarest_class(plan)[0] if len(plan.classes) == 2 else int(np.abs(moves).argmax())


def effect_of(rows: Rows, column: Column, model: FittedModel) -> Effect:
    """The model's curve, averaged over a sample of the rows outside the test set."""
    numbers = rows.values(column.name)
    numbers = numbers[~np.isnan(numbers)]
    values = np.unique(numbers) if len(numbers) else np.array([column.typical])
    if column.levels:
        values = values[:MAX_VALUES]
    elif len(values) > MAX_VALUES:
        shares = np.linspace(TAIL, 1 - TAIL, MAX_VALUES)
        inner = np.unique(np.quantile(numbers, shares, method="nearest"))
        # Where nearly all rows hold one value, the rest are all that there is to see.
        values = inner if len(inner) > 2 else np.quantile(values, shares, method="nearest")
    sample = rows.sample(_row_count(rows))
    curves = _means(rows, column, model, sample, values)
    shown = shown_class(rows.plan, np.ptp(curves, axis=0))
    return Effect(column, values, curves, rows.plan.classes, shown, len(sample))


def confirm(rows: Rows, effect: Effect, models: Sequence[FittedModel]) -> Effect:
    """Check the effect's `contrast` with each fold's model, on rows that it never saw."""
    points, folds = list(effect.contrast), rows.plan.folds
    most = max(_row_count(rows) // folds.count, MIN_ROWS)
    pairs = np.array(
        [
            _means(rows, effect.column, model, folds.sample(held, most), effect.values[points])
            for model, held in zip(models, folds.held, strict=True)
        ]
    )[..., effect.shown]
    agree = np.diff(pairs) * np.diff(effect.curve[points]) > 0
    return replace(effect, confirmed=bool(agree.all()))


def _row_count(rows: Rows) -> int:
    return int(np.clip(MAX_CELLS // MAX_VALUES // max(rows.plan.width, 1), MIN_ROWS, MAX_ROWS))


def _means(rows: Rows, column: Column, model: FittedModel, sample: Ints, values: Floats) -> Floats:
    X, places = rows.X[sample], rows.places[column.name]
    tables = (replaced(X, places, each) for each in rows.encode(column, values))
    means = [each.mean(axis=0) for each in predict_each(model, tables)]
    return np.reshape(means, (len(values), -1))
