"""Ask a fitted model about edited rows: one row at a time, or a change for many."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd

from genlab.analysis.explain.columns import Column, Rows, Value, column_named
from genlab.analysis.explain.effects import Effect, class_position, effect_of, shown_class
from genlab.analysis.explain.errors import Segment
from genlab.analysis.explain.explanation import Explanation
from genlab.analysis.explain.held_out import predict, replaced
from genlab.analysis.explain.unusual import outside, warnings_of
from genlab.analysis.final import FinalModel
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text.wording import quoted
from genlab.arrays import Floats, Ints
from genlab.errors import InputError
from genlab.language import _

CACHED_CURVES = 64
SHIFT_ROWS, SHIFT_CELLS = 2000, 2_000_000
TYPICAL_COLUMNS, TYPICAL_ROWS = 10, 5000
SEARCHED_COLUMNS = 50

type Edits = tuple[tuple[str, float], ...]


@dataclass(frozen=True, eq=False)
class RowPrediction:
    """One edited row's prediction, on its curve along one column."""

    row: int  # its position in the table
    column: Column
    value: float  # the column's number, after any edit
    prediction: Floats  # each class's probability, or the one number
    original: Floats  # the same, with no edits
    low: float  # with `high`, a number's 90% range; NaN for classes
    high: float
    values: Floats  # the column's `stops`, and the row's own value
    curves: Floats  # (values, classes), or one column for a number
    shown: int  # the class to draw: the rarer of two, or the unedited row's likeliest
    warning: str  # in the viewer's language; empty if the row lies within the data


@dataclass(frozen=True)
class Change:
    """Add `amount` to a column (days to a date), grow it by that percentage, or set it to that."""

    column: str
    how: Literal["add", "percent", "set"]
    amount: Value
    where: str | None = None  # the column that picks a segment; by default, everyone
    equals: Value = None  # its value there
    between: tuple[Value, Value] | None = None  # or its range, in which None is an open end

    @classmethod
    def of(cls, column: str, amounts: Mapping[Any, Value], where: Mapping[str, Any]) -> Change:
        """From the keywords of `Study.what_if`. `amounts` maps each `how` to its amount or None."""
        given = [(how, amount) for how, amount in amounts.items() if amount is not None]
        if len(given) != 1:
            raise InputError(_("Give exactly one of add, percent and to."))
        if not isinstance(where, Mapping) or len(where) > 1:
            raise InputError(_("where must map one column to a value or to a (low, high) pair."))
        name, value = next(iter(where.items()), (None, None))
        if not isinstance(value, tuple | list):
            return cls(column, *given[0], name, equals=value)
        if len(value) != 2:
            raise InputError(_("where must map one column to a value or to a (low, high) pair."))
        return cls(column, *given[0], name, between=(value[0], value[1]))


@dataclass(frozen=True, eq=False)
class Shift:
    """What a `Change` does to the predictions."""

    column: Column
    how: Literal["add", "percent", "set"]
    amount: float
    segment: Segment | None
    rows: int  # that the change applies to
    before: Floats  # for each of them, or for a sample: the number, or the class's probability
    after: Floats
    label: str | None  # that class: the rarer of two, or the one that moves most
    outside: float  # the share of the changed values that lie outside the data

    def series(self) -> pd.Series:
        """What `Study.what_if` returns."""
        before, after = self.before.mean(), self.after.mean()
        means = {"before": before, "after": after, "shift": after - before}
        name = "prediction" if self.label is None else f"chance of {self.label}"
        return pd.Series({"rows": self.rows, **means, "outside": self.outside}, name=name)


class WhatIf:
    """A model with the rows outside the test set. Keep it: it remembers the curves that it made.

    Rows are positions in `plan.frame`, from 0. People count them from 1.

    Parameters
    ----------
    plan : Plan
    model : FinalModel
        The model that predicts.
    explanation : Explanation
        Of the same setting.
    """

    def __init__(self, plan: Plan, model: FinalModel, explanation: Explanation) -> None:
        self.plan, self.model, self.explanation = plan, model, explanation
        self._rows, self._columns = Rows(plan, model.inputs), explanation.columns
        self._curve = lru_cache(CACHED_CURVES)(self._new_curve)
        self._point = lru_cache(CACHED_CURVES)(self._new_point)

    def __reduce__(self) -> tuple[type, tuple[Plan, FinalModel, Explanation]]:
        return WhatIf, (self.plan, self.model, self.explanation)

    def effect(self, column: str) -> Effect:
        """Any column's effect curve: the explanation's, or else a new one."""
        found = column_named(self._columns, column)
        stored = (each for each in self.explanation.effects if each.column == found)
        return next(stored, None) or effect_of(self._rows, found, self.model.fitted)

    @cached_property
    def typical_row(self) -> int:
        """The real row that is nearest to the middle of the most important columns."""
        sample = self._rows.sample(TYPICAL_ROWS)
        distance = np.zeros(len(sample))
        for column in self._columns[:TYPICAL_COLUMNS]:
            numbers = pd.Series(self._rows.values(column.name)[sample])
            away = numbers != 0 if column.levels else 2 * (numbers.rank(pct=True) - 0.5).abs()
            distance += away.astype(float).fillna(1).to_numpy() ** 2
        return int(self.plan.rows[sample[distance.argmin()]])

    def search(self, text: str, most: int = 10) -> list[int]:
        """Up to `most` rows: the one with this number, then cells that equal or hold the text."""
        text, rows = text.strip().casefold(), self.plan.rows
        if not text:
            return []
        number = float(pd.to_numeric(text, errors="coerce"))
        rank = np.where(rows + 1 == number, 3, 0)
        for codes, cells in self._searched:
            if cells.dtype.kind == "f":
                match = 2 * (cells == number).to_numpy()
            else:
                match = 1 * cells.str.contains(text, regex=False).to_numpy() + (cells == text)
            rank = np.maximum(rank, np.append(match, 0)[codes])  # a gap's code is -1
        found = np.flatnonzero(rank)
        return rows[found[np.lexsort((rows[found], -rank[found]))[:most]]].tolist()

    @cached_property
    def _searched(self) -> list[tuple[Ints, pd.Series]]:
        """Each row's code among a column's distinct cells. Columns of text come first."""
        frame, searched = self.plan.frame, []
        numeric = {name: dtype.kind in "iuf" for name, dtype in frame.dtypes.items()}
        for name in sorted(numeric, key=numeric.__getitem__)[:SEARCHED_COLUMNS]:
            codes, distinct = pd.factorize(frame[name].iloc[self.plan.rows])
            cells = pd.Series(distinct)
            cells = cells.astype(float) if numeric[name] else cells.astype("str").str.casefold()
            searched.append((codes, cells))
        return searched

    def values(self, row: int) -> dict[str, Value]:
        """A row's inputs before any edit, most important first."""
        X, places = self._rows.X[self._place(row)], self._rows.places
        return {each.name: each.to_value(X[places[each.name][0]]) for each in self._columns}

    def predict(
        self, row: int, edits: Mapping[str, Value] | None = None, along: str | None = None
    ) -> RowPrediction:
        """A row's prediction with some inputs edited, and its curve along one of them.

        The curve holds the prediction at every stop of that input's slider, and does not depend
        on the input itself. So only the first step of a drag asks the model.

        Parameters
        ----------
        row : int
        edits : dict, optional
            New values, by column.
        along : str, optional
            The column of the curve: the one being dragged. By default the most important.

        Returns
        -------
        RowPrediction
        """
        if not self._columns:
            raise InputError(_("The model uses no column, so there is nothing to change."))
        column = self._columns[0] if along is None else column_named(self._columns, along)
        numbers = {
            name: column_named(self._columns, name).to_number(value)
            for name, value in sorted((edits or {}).items())
        }
        place = self._place(row)
        value = numbers.pop(column.name, float(self._rows.values(column.name)[place]))
        others = tuple((name, math.nan if math.isnan(n) else n) for name, n in numbers.items())
        values, curves = self._curve(place, others, column)
        nearest = int(np.abs(values - np.nan_to_num(value)).argmin())
        if abs(values[nearest] - value) <= 1e-9 * column.step:
            prediction = curves[nearest]
        else:
            prediction = self._point(place, (*others, (column.name, value)))
        ranges, original = self.explanation.ranges, self._point(place, ())
        low, high = np.ravel(ranges.around(prediction)).tolist() if ranges else (np.nan, np.nan)
        edited = {**numbers, column.name: value}  # the row's other values are part of the data
        checked = [each for each in self._columns if each.name in edited]
        (warning,) = warnings_of(checked, np.array([[edited[each.name] for each in checked]]))
        shown = shown_class(self.plan, original)
        return RowPrediction(
            row, column, value, prediction, original, low, high, values, curves, shown, warning
        )

    def shift(self, change: Change, label: object = None) -> Shift:
        """The predictions before and after a change, for the rows that it applies to."""
        column, rows = column_named(self._columns, change.column), self._rows
        segment, chosen = self._segment(change), np.arange(len(rows.X))
        if segment:
            chosen = np.flatnonzero(segment.holds(rows.values(segment.column.name)))
        if not len(chosen):
            raise InputError(_("No row is in this segment."))
        most = int(np.clip(SHIFT_CELLS // rows.X.shape[1], 100, SHIFT_ROWS))
        sample = self.plan.folds.sample(chosen, most)
        amount, numbers = _changed(column, change, rows.values(column.name)[sample])
        X = rows.X[sample]
        edited = replaced(X, rows.places[column.name], rows.encode(column, numbers))
        before, after = self._predict(X), self._predict(edited)
        at = shown_class(self.plan, (after - before).mean(axis=0))
        at = at if label is None else class_position(self.plan.classes, label)
        return Shift(
            column,
            change.how,
            amount,
            segment,
            len(chosen),
            before[:, at],
            after[:, at],
            self.plan.classes[at] if self.plan.classes else None,
            float(outside([column], numbers[:, None]).mean()),
        )

    def _segment(self, change: Change) -> Segment | None:
        if change.where is None:
            return None
        column = column_named(self._columns, change.where)
        if change.between is None:
            return Segment(column, *[column.to_number(change.equals)] * 2)
        if column.levels:
            raise InputError(
                _("{column} holds labels, so it has no range.", column=quoted(column.name))
            )
        low, high = map(column.to_number, change.between)
        return Segment(column, float(np.fmax(low, column.low)), float(np.fmin(high, column.high)))

    def _place(self, row: int) -> int:
        if not len(found := np.flatnonzero(self.plan.rows == row)):
            raise InputError(
                _(
                    "Row {row:,} is not among the rows that the study learned from: it is set "
                    "aside for the test, left out, or not in the table.",
                    row=row + 1,
                )
            )
        return int(found[0])

    def _edited(self, place: int, edits: Edits) -> Floats:
        X = self._rows.X[[place]]
        for name, number in edits:
            column = column_named(self._columns, name)
            X[:, self._rows.places[name]] = self._rows.encode(column, np.array([number]))
        return X

    def _predict(self, X: Floats) -> Floats:
        return predict(self.model.fitted, X).reshape(len(X), -1)

    def _new_point(self, place: int, edits: Edits) -> Floats:
        return self._predict(self._edited(place, edits))[0]

    def _new_curve(self, place: int, edits: Edits, column: Column) -> tuple[Floats, Floats]:
        own = self._rows.values(column.name)[[place]]
        values = np.union1d(column.stops, own[~np.isnan(own)])
        X = np.repeat(self._edited(place, edits), len(values), axis=0)
        X[:, self._rows.places[column.name]] = self._rows.encode(column, values)
        return values, self._predict(X)


def _changed(column: Column, change: Change, numbers: Floats) -> tuple[float, Floats]:
    """The change's amount as a number, and the column's numbers after it."""
    if change.how == "set":
        amount = column.to_number(change.amount)
        return amount, np.full(len(numbers), amount)
    name = quoted(column.name)
    if column.levels:
        raise InputError(_("{column} holds labels: it can only be set to one.", column=name))
    if column.kind == "date" and change.how == "percent":
        raise InputError(_("{column} holds dates: add days to it, or set it.", column=name))
    amount = float(pd.to_numeric(str(change.amount), errors="coerce"))
    if not math.isfinite(amount):
        raise InputError(_("The size of a change must be a number."))
    changed = numbers + amount if change.how == "add" else numbers * (1 + amount / 100)
    column.to_number(float(np.abs(np.nan_to_num(changed)).max()))  # refuses what is too large
    return amount, changed
