"""How far off the out-of-fold predictions are: overall, row by row, and by segment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy import stats

from genlab.analysis.explain.columns import Column, Rows
from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.trials import ModelTrial
from genlab.analysis.thresholds import rarest_class
from genlab.arrays import Floats, Ints, Mask

MAX_POINTS, WORST_ROWS = 1500, 10
SEGMENT_SAMPLE, MIN_SEGMENT, MAX_LEVELS = 20_000, 15, 12
SIGNIFICANCE = 0.05  # of flagging any segment at all
WORSE = 1.2  # times the other rows' error


@dataclass(frozen=True)
class TypicalError:
    """The root mean square or mean absolute error, or the share of rows in the wrong class."""

    measure: Literal["rmse", "mae", "error_rate"]
    model: float
    guessing: float
    guess: Literal["overall", "recent", "own past"]  # what the baseline goes by
    rows: int


@dataclass(frozen=True, eq=False)
class Cases:
    """Held-out rows with their out-of-fold predictions."""

    rows: Ints  # positions in the table
    actual: Floats  # the number, or the position among the classes
    predicted: Floats  # the same, for the likeliest class
    chance: Floats  # of the rarer of two classes, or of the actual one of several; else empty


@dataclass(frozen=True)
class Segment:
    """The rows whose number in a column is from `low` to `high`. NaN stands for a gap."""

    column: Column
    low: float
    high: float

    def holds(self, numbers: Floats) -> Mask:
        if np.isnan(self.low):
            return np.isnan(numbers)
        return (self.low <= numbers) & (numbers <= self.high)


@dataclass(frozen=True)
class SegmentError:
    segment: Segment
    rows: int
    error: float  # in the `TypicalError`'s measure
    others: float  # the same for all other rows
    flagged: bool  # worse than them by a fifth or more, and beyond chance


def typical_error(plan: Plan, trial: ModelTrial, baseline: ModelTrial) -> TypicalError:
    """The trial's error beside the baseline's, on the same held-out rows."""
    model, guessing = (plan.pooled_error(_errors(plan, t.predictions)) for t in (trial, baseline))
    setting = baseline.setting
    return TypicalError(
        plan.error_measure,
        model,
        guessing,
        "own past" if setting.per_series else "recent" if setting.recent else "overall",
        len(plan.folds.scored),
    )


def sampled_cases(plan: Plan, predictions: Floats) -> Cases:
    """As many rows as a chart can show."""
    return _cases(plan, predictions, np.argsort(plan.folds.rank[plan.folds.scored])[:MAX_POINTS])


def worst_cases(plan: Plan, predictions: Floats) -> Cases:
    """The largest errors, or the rows whose actual class was thought least likely."""
    y = plan.y[plan.folds.scored]
    fit = predictions[np.arange(len(y)), y] if plan.classes else -_errors(plan, predictions)
    return _cases(plan, predictions, np.argsort(fit, kind="stable")[:WORST_ROWS])


def segment_errors(
    rows: Rows, columns: Sequence[Column], predictions: Floats
) -> tuple[SegmentError, ...]:
    """The error for each common level and each quarter of a number: flagged first, then worst.

    The errors' ranks must be higher, allowing for the number of segments (Bonferroni), so that one
    wild row flags nothing. The errors themselves must be too, by two standard errors. A group or a
    stretch of time counts once.
    """
    plan = rows.plan
    chosen = np.argsort(plan.folds.rank[plan.folds.scored])[:SEGMENT_SAMPLE]
    held, errors = plan.folds.scored[chosen], _errors(plan, predictions)[chosen]
    ranks, blocks = stats.rankdata(errors), plan.independent_blocks(plan.units[held])
    losses, found = errors**2 if plan.error_measure == "rmse" else errors, []
    for column in columns:
        numbers = rows.values(column.name)[held]
        for segment in _segments(column, numbers):
            inside = segment.holds(numbers)
            if not MIN_SEGMENT <= (size := int(inside.sum())) <= len(held) - MIN_SEGMENT:
                continue
            z = _excess(ranks, inside, blocks) if _excess(losses, inside, blocks) > 2 else 0
            own, others = plan.pooled_error(errors[inside]), plan.pooled_error(errors[~inside])
            found.append((segment, size, own, others, z))
    bar = stats.norm.isf(SIGNIFICANCE / max(len(found), 1))
    rounding = 0 if plan.classes else 1e-9 * np.abs(plan.y).max()
    results = [
        SegmentError(segment, size, own, others, bool(z > bar and own > WORSE * others + rounding))
        for segment, size, own, others, z in found
    ]
    return tuple(sorted(results, key=lambda each: (not each.flagged, -each.error)))


def _excess(values: Floats, inside: Mask, blocks: Ints) -> float:
    """By how many standard errors the values inside a segment exceed the others."""
    centred, values = inside - inside.mean(), values - values.mean()
    values = values / (np.abs(values).max() or 1)
    sums = np.bincount(blocks, centred * values)
    variance = max(sums @ sums, values.var() * (centred @ centred))
    return float(sums.sum() / np.sqrt(variance)) if variance else 0.0


def _segments(column: Column, numbers: Floats) -> Iterator[Segment]:
    known = np.sort(numbers[~np.isnan(numbers)])
    values = np.unique(known)
    if column.levels or len(values) <= 5:
        yield from (Segment(column, each, each) for each in values[:MAX_LEVELS].tolist())
    else:
        quartiles = known[np.arange(1, 4) * len(known) // 4]
        cuts = np.unique([0, *np.searchsorted(known, quartiles, "right"), len(known)])
        yield from (
            Segment(column, float(known[a]), float(known[b - 1])) for a, b in pairwise(cuts)
        )
    if column.gaps:
        yield Segment(column, np.nan, np.nan)


def _errors(plan: Plan, predictions: Floats) -> Floats:
    return plan.row_errors(plan.y[plan.folds.scored], predictions)


def _cases(plan: Plan, predictions: Floats, chosen: Ints) -> Cases:
    held, predicted = plan.folds.scored[chosen], predictions[chosen]
    y, chance = plan.y[held], np.empty(0)
    if plan.classes:
        code = rarest_class(plan)[0] if len(plan.classes) == 2 else y
        chance, predicted = predicted[np.arange(len(y)), code], predicted.argmax(1).astype(float)
    return Cases(plan.rows[held], y.astype(np.float64), predicted, chance)
