"""Each original column that a model reads: the values that occur in it, and how to set one.

Inside this package a column's value is one number: the number itself, a date's days since 1970, or
a level's position. Callers give and get a `Value`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from genlab.analysis.final import FinalModel
from genlab.analysis.planning.columns import LARGEST, MISSING, Input, to_array
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text.wording import quoted
from genlab.arrays import Floats, Ints
from genlab.errors import InputError
from genlab.language import _
from genlab.numerals import amount

type Value = float | str | None  # a number, a level, or a date as ISO 8601 text; None is missing

MIDNIGHT = " 00:00:00"
MAX_STEPS = 200  # of a slider
SAMPLE_CELLS = 1_000_000  # that give the typical values


@dataclass(frozen=True)
class Column:
    """What a slider or a menu needs to know. It comes from rows that the model learned from."""

    name: str
    kind: Literal["number", "category", "date"]
    low: float  # with `high`, the range of the data
    high: float
    step: float  # a round number
    typical: float  # the median, or the commonest level
    levels: tuple[str, ...]  # commonest first
    gaps: bool  # a number or a date that is sometimes missing

    @property
    def limits(self) -> tuple[float, float]:
        """A slider's ends: the range, rounded outwards to the step."""
        first = math.floor(self.low / self.step + 1e-9)
        last = max(math.ceil(self.high / self.step - 1e-9), first)
        return min(_tidy(first * self.step), self.low), max(_tidy(last * self.step), self.high)

    @property
    def stops(self) -> Floats:
        """Every place of the slider, or the positions of the commonest levels."""
        low, high = self.limits
        count = min(round((high - low) / self.step), MAX_STEPS + 2) + 1
        return np.array([_tidy(round(low / self.step + k) * self.step) for k in range(count)])

    def to_number(self, value: Value) -> float:
        """A caller's value as this package's number. A level that is new is -1."""
        if self.kind == "category":
            if value in self.levels:
                return float(self.levels.index(str(value)))
            cell = pd.DataFrame({self.name: [None if value == "" else value]})
            return float(to_array(cell, [self.as_input], np.arange(1))[0, 0])
        if value is None or value == "":
            return math.nan
        fields = {"column": quoted(self.name), "value": quoted(value)}
        try:
            if self.kind == "date" and not isinstance(value, int | float):
                return float(pd.Timestamp(value).tz_localize(None).timestamp() / 86_400)
            number = float(value)
        except ValueError:
            number = math.inf
        if abs(number) > (1e6 if self.kind == "date" else LARGEST):
            raise InputError(
                _("{column} needs a date, and {value} is not one.", **fields)
                if self.kind == "date"
                else _("{column} needs a number of a usable size, and {value} is not.", **fields)
            )
        return number

    def to_value(self, number: float) -> Value:
        """The reverse of `to_number`."""
        if math.isnan(number) or (self.kind == "category" and number < 0):
            return None
        if self.kind == "date":
            return (
                str(np.datetime64(round(number * 86_400), "s"))
                .replace("T", " ")
                .removesuffix(MIDNIGHT)
            )
        return self.levels[int(number)] if self.levels else float(number)

    def label(self, number: float) -> str:
        """A value as it is written in a sentence or on a chart."""
        value = self.to_value(number)
        if value is None or value == MISSING:
            return _("(missing)")
        if isinstance(value, str):
            return value
        digits = math.ceil(math.log10(max(abs(value) / self.step, 1))) + 1
        return amount(value, max(digits, 4)).replace("-", "−")

    @property
    def as_input(self) -> Input:
        """What `to_array` needs to turn a table's column into this package's numbers."""
        return Input(self.name, "trend" if self.kind == "date" else "", self.levels)


class Rows:
    """The rows outside the test set, as the array that a model with these inputs reads."""

    def __init__(self, plan: Plan, inputs: Sequence[Input]) -> None:
        self.plan, self.inputs = plan, tuple(inputs)
        same = self.inputs == plan.inputs
        self.X = plan.X if same else to_array(plan.frame, self.inputs, plan.rows)
        self.places: dict[str, list[int]] = {}  # a date has several, and its trend comes first
        for at, each in enumerate(self.inputs):
            self.places.setdefault(each.column, []).append(at)

    def values(self, column: str) -> Floats:
        """A column's number in each row."""
        return self.X[:, self.places[column][0]]

    def sample(self, most: int) -> Ints:
        """Positions of at most so many rows, drawn with the plan's seed."""
        return self.plan.folds.sample(np.arange(len(self.X)), most)

    def encode(self, column: Column, numbers: Floats) -> Floats:
        """For each of a column's numbers, what goes in its `places`."""
        if column.kind != "date":
            return numbers[:, None]
        parts = [self.inputs[at] for at in self.places[column.name]]
        frame = pd.DataFrame({column.name: _dates(numbers)})
        return to_array(frame, parts, np.arange(len(numbers)))

    def describe(self, *, with_test: bool = False) -> tuple[Column, ...]:
        """Every column, in the table's order. `with_test` lets the test rows widen its range."""
        tested = to_array(
            self.plan.frame, self.inputs, self.plan.test.rows[: None if with_test else 0]
        )
        ends = np.vstack([np.fmin.reduce(self.X), np.fmax.reduce(self.X), tested])
        lows, highs, gaps = np.fmin.reduce(ends), np.fmax.reduce(ends), np.isnan(tested).any(axis=0)
        ordered = np.sort(self.X[self.sample(max(SAMPLE_CELLS // max(len(lows), 1), 200))], axis=0)
        known = (~np.isnan(ordered)).sum(axis=0)
        middles = ordered[np.maximum(known - 1, 0) // 2, np.arange(len(lows))]
        whole = ~(ordered % 1 > 0).any(axis=0)
        columns = []
        for name, (at, *_parts) in self.places.items():
            first = self.inputs[at]
            if first.levels:
                last = len(first.levels) - 1.0
                columns.append(Column(name, "category", 0.0, last, 1.0, 0.0, first.levels, False))
                continue
            low, high = (0.0, 0.0) if math.isnan(lows[at]) else (float(lows[at]), float(highs[at]))
            step = _step(high - low, bool(whole[at]))
            typical = float(middles[at]) if known[at] else low
            kind: Literal["date", "number"] = "date" if first.part else "number"
            columns.append(
                Column(name, kind, low, high, step, typical, (), first.gaps or bool(gaps[at]))
            )
        return tuple(columns)


def columns_of(model: FinalModel) -> tuple[Column, ...]:
    """The columns that a model reads, over all the rows that it learned from."""
    return Rows(model.plan, model.inputs).describe(with_test=model.with_test)


def column_named(columns: Sequence[Column], name: str) -> Column:
    """Raises an `InputError` for a column that the model does not read."""
    for column in columns:
        if column.name == name:
            return column
    raise InputError(_("The model does not use a column called {column}.", column=quoted(name)))


def _step(span: float, whole: bool) -> float:
    """The smallest of 1, 2, 5, 10, … that crosses the span in `MAX_STEPS`."""
    least = max(span / MAX_STEPS, float(whole))
    if least < 1e-300:
        return 1.0
    power = 10.0 ** math.floor(math.log10(least))
    return next(_tidy(k * power) for k in (1, 2, 5, 10) if k * power >= least * (1 - 1e-12))


def _tidy(number: float) -> float:
    """Without the rounding error that makes 3 × 0.1 differ from 0.3."""
    return float(f"{number:.15g}")


def _dates(days: Floats) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(np.round(days * 86_400).astype("datetime64[s]"))
