"""All that is settled before any model is fitted: rows, columns, the split and the checks."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from genlab.analysis.planning import checks
from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.encoder import Encoder, input_kinds
from genlab.analysis.planning.folds import Folds, assign_folds
from genlab.analysis.planning.options import Options, Task
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.text import wording
from genlab.arrays import Floats, Ints, Labels
from genlab.evaluation.scores import Score, choose_score
from genlab.language import _
from genlab.tables import ColumnFormat, Role

ENOUGH_ROWS, ENOUGH_UNITS, ENOUGH_IN_CLASS = 20, 4, 4  # to tell skill from luck


@dataclass(frozen=True, eq=False)
class HoldoutSet:
    """The test rows. Only `open_test` reads them, and the export that hands them over."""

    rows: Ints
    y: Labels
    units: Ints

    def __len__(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Plan:
    """`rows`, `X`, `y`, `units`, `series` and `folds` cover only the rows outside the test set."""

    options: Options
    frame: pd.DataFrame
    roles: dict[str, Role]
    task: Task
    classes: tuple[str, ...]  # y holds positions in this; empty for regression
    split: Grouping
    offers: tuple[Grouping, ...]  # the other splits that the table allows
    inputs: tuple[Input, ...]
    left_out: dict[str, str]  # each unused column, with the reason
    rows: Ints  # positions in `frame`
    X: Floats
    y: Labels
    units: Ints  # rows with the same number stay together
    panel: Input | None  # the label, such as a firm, that tells a panel's series apart
    series: Ints  # each row's position among its levels; all 0 without a panel
    folds: Folds
    test: HoldoutSet
    findings: tuple[Finding, ...]  # leaks first
    notes: tuple[str, ...]
    formats: dict[str, ColumnFormat]  # how each column was written, for reading new rows
    missing_codes: dict[str, tuple[float, ...]]  # values such as -999, which are gaps in `frame`

    @property
    def target(self) -> str:
        return self.options.target

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The table's columns that the models use."""
        return tuple(dict.fromkeys(each.column for each in self.inputs))

    @property
    def used(self) -> int:
        return len(self.rows) + len(self.test)

    @property
    def dropped(self) -> int:
        return len(self.frame) - self.used

    @cached_property
    def width(self) -> int:
        """How many columns the features make, once encoded."""
        return Encoder(self.inputs, self.classes).width

    @property
    def encoder_input(self) -> Floats:
        """X, with the rows' units as a last column if the encoder has a use for them."""
        return np.column_stack([self.X, self.units]) if input_kinds(self.inputs)[2] else self.X

    @property
    def score(self) -> Score:
        """What chooses the model."""
        default = "log_loss" if self.classes else "mse"
        return choose_score(
            self.options.score or default, for_classes=bool(self.classes)
        ).on_proba()

    @cached_property
    def imbalanced(self) -> bool:
        return bool(self.classes) and checks.is_imbalanced(self.y)

    @property
    def metric(self) -> str:
        """The score that heads the result."""
        default = "roc_auc" if self.imbalanced else "accuracy" if self.classes else "r2"
        return self.options.score or default

    @property
    def error_measure(self) -> Literal["rmse", "mae", "error_rate"]:
        """What `typical_error` is."""
        return "error_rate" if self.classes else "mae" if self.score.name == "mae" else "rmse"

    def row_errors(self, y: Labels, predictions: Floats) -> Floats:
        """How far off each prediction is; for classes, 1 where the likeliest is wrong."""
        return 1.0 * (predictions.argmax(axis=1) != y) if self.classes else np.abs(predictions - y)

    def pooled_error(self, errors: Floats) -> float:
        """Many of `row_errors` as one figure."""
        return float(np.sqrt(np.mean(errors**2)) if self.error_measure == "rmse" else errors.mean())

    def typical_error(self, y: Labels, predictions: Floats) -> float:
        """The score of the answer in plain words: in the target's units, or the share wrong."""
        return self.pooled_error(self.row_errors(y, predictions))

    @property
    def too_few(self) -> str:
        """Why skill cannot be told from luck here; empty if it can."""
        if self.used < ENOUGH_ROWS:
            return _("there are only {rows}", rows=wording.rows(self.used))
        if (count := len(np.unique(self.units))) < ENOUGH_UNITS:
            return {
                "shuffled": _("only {count} distinct rows are outside the test set", count=count),
                "group": _("only {count} groups are outside the test set", count=count),
                "time": _("only {count} points in time are outside the test set", count=count),
            }[self.split.kind]
        y = self.y[self.folds.scored]
        if (others := len(y) - np.unique_counts(y)[1].max()) < ENOUGH_IN_CLASS:
            return _(
                "the target is the same in all but {count} of the validation rows", count=others
            )
        return ""

    def independent_blocks(self, units: Ints) -> Ints:
        """A number from 0 for each of some rows' units, shared by a group or a stretch of time."""
        units = np.unique(units, return_inverse=True)[1]
        # In time, errors come in runs.
        return units // int(np.sqrt(units.max() + 1)) if self.folds.forward else units

    def shuffled(self) -> Plan:
        """The same rows, split into folds with no regard for groups, time or copies."""
        folds, units = replace(self.folds, forward=False), np.arange(len(self.rows))
        loose = replace(self, split=Grouping("shuffled"), units=units, folds=folds)
        loose = replace(loose, panel=None, series=np.zeros_like(units))
        return loose.with_folds(self.options.folds)

    def with_folds(self, count: int) -> Plan:
        """The plan that this many folds would have given. Nothing else depends on them."""
        options, y = replace(self.options, folds=count), self.y if self.classes else None
        fold = assign_folds(self.units, y, count, options.seed, forward=self.folds.forward)
        return replace(self, options=options, folds=replace(self.folds, fold=fold))


def no_progress(share: float) -> None:
    """The progress of work that nobody watches."""
