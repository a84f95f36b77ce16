"""The charts of a study, for the page and the report alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genlab.analysis import (
    Advice,
    Coefficients,
    Comparison,
    CurvePoint,
    ModelTrial,
    Plan,
    Threshold,
    confusion,
    curve_table,
)
from genlab.analysis.text.sentences import score_title
from genlab.analysis.text.wording import SCORE_NAMES, paragraph, quoted
from genlab.arrays import Floats, Ints
from genlab.charts import axes, draw
from genlab.charts.axes import Axis, Range, shortened
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.language import _, translate

MAX_POINTS, MAX_BARS, LONGEST = 1500, 12, 28


def comparison_chart(plan: Plan, comparison: Comparison) -> Chart:
    """It also draws a comparison that is still under way."""
    trials, chosen = comparison.trials, comparison.chosen
    scores = np.array([trial.validation for trial in trials])
    errors = np.nan_to_num([comparison.gap_to_best(trial)[1] for trial in trials])
    # One model that blows up must not squeeze the rest together.
    reach = 1.5 * abs(comparison.gap_to_best(comparison.baseline)[0]) or abs(scores[0]) / 10
    best = comparison.best.validation
    ends = np.nan_to_num([scores - errors, scores + errors])
    xs = axes.padded(np.clip(ends, *np.nan_to_num([best - reach, best + reach])), 0.08)
    at, star = np.arange(len(trials)), trials.index(chosen)
    off = (scores < xs[0]) | (scores > xs[1])
    arrow = f"triangle-{'left' if plan.score.higher_is_better else 'right'}"
    held_out = _("validation")
    series = [
        draw.upright(best, "faint"),
        draw.points(scores[~off], at[~off], "validation", held_out, size=8)
        .between(ends[0][~off], ends[1][~off], "level bars")
        .unlisted(),
        draw.points(
            scores[off], at[off], "muted", held_out, size=9, symbol=arrow, at_edge=True
        ).unlisted(),
        draw.points(scores[[star]], [star], "fit", size=16, symbol="star"),
    ]
    figure = _by_name(series, axes.linear(score_title(plan), xs), [trial.name for trial in trials])
    note = _("The star is the model picked. Bars: one standard error of the gap to the best.")
    return Chart(_("Models, simplest first"), figure, note)


def error_chart(plan: Plan, trial: ModelTrial, threshold: Threshold | None = None) -> Chart:
    """Out-of-fold residuals, or the confusion matrix: of the threshold's flags, if there is one."""
    if threshold:
        others = [name for name in plan.classes if name != threshold.label]
        rest = others[0] if len(others) == 1 else _("the others")
        rule = _("Flagged from a chance of {chance}.", chance=threshold.percent)
        return confusion_chart(threshold.counts, [rest, threshold.label], rule)
    if plan.classes:
        return confusion_chart(confusion(plan, trial), plan.classes)
    shown = np.argsort(plan.folds.rank[plan.folds.scored])[:MAX_POINTS]
    predicted = trial.predictions[shown]
    residuals = plan.y[plan.folds.scored[shown]] - predicted
    xs, top = axes.padded(predicted), 1.08 * (float(np.abs(residuals).max()) or 1.0)
    hover = _("predicted {x}, off by {y}", x=draw.X, y=draw.Y)
    series = [
        draw.line(xs, [0, 0], "faint", width=1.5),
        draw.points(predicted, residuals, "validation", _("validation"), size=4.5, opacity=0.5)
        .unlisted()
        .hovering(hover),
    ]
    x = axes.linear(_("predicted {target}", target=shortened(plan.target)), xs)
    figure = Figure(series, x, axes.linear(_("actual − predicted"), (-top, top)))
    note = _("A curve or a funnel is a pattern that the model misses.")
    if len(shown) < len(trial.predictions):
        note = paragraph(note, _("A sample of {count:,} rows.", count=len(shown)))
    return Chart(_("Errors on held-out rows"), figure, note)


def confusion_chart(counts: Ints, classes: Sequence[str], rule: str = "") -> Chart:
    """Rows by actual and predicted class. `rule` says how the classes were predicted."""
    size, shares = len(classes), _row_shares(counts)
    hover = _("{count} rows, {share} of the class", count="%{customdata:,}", share="%{z:.1%}")
    shades = [f"heat{i}" for i in (3, 2, 1, 0)]
    style: dict[str, Any] = {
        "customdata": counts,
        "hovertemplate": f"{hover}<extra></extra>",
        "xgap": 2,
        "ygap": 2,
    }
    at = range(size)
    series = [draw.cells(at, at, counts, _("count"), (0, 1), shades, shade=_row_shares, **style)]
    for role, cells in (("ink", shares < 0.55), ("paper", shares >= 0.55)):
        rows, columns = np.nonzero(cells & (counts > 0) & (size <= 12))
        series.append(draw.labels(columns, rows, [f"{n:,}" for n in counts[rows, columns]], role))
    x = axes.categories(_("predicted"), classes, longest=max(48 // size, 4), showline=False)
    figure = _by_name(series, x, classes, _("actual"))
    return Chart(
        _("Held-out rows, by actual and predicted class"),
        figure,
        paragraph(rule, _("Shade: share of the row.")),
    )


def _row_shares(counts: Ints) -> Floats:
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def coefficient_chart(plan: Plan, found: Coefficients) -> Chart:
    means = found.folds.mean(axis=0)
    top = np.argsort(-np.abs(means), kind="stable")[: np.clip(np.count_nonzero(means), 1, MAX_BARS)]
    folds, at = found.folds[:, top], np.arange(len(top))
    bars = draw.bars(means[top], at, "fit", _("weight"), orientation="h", opacity=0.75).unlisted()
    series = [draw.upright(0, "faint"), bars.between(folds.min(0), folds.max(0), "level bars")]
    unit = shortened(plan.target, 20)
    if plan.classes:
        unit = (
            _("log-odds of {label}", label=shortened(quoted(plan.classes[1]), 18))
            if len(plan.classes) == 2
            else _("logit")
        )
    x = axes.linear(_("{unit} per standard deviation", unit=unit), axes.padded(np.append(folds, 0)))
    note = _("Lines span the folds. These are associations, not causes.")
    if len(top) < len(means):
        note = paragraph(
            note, _("The largest {count} of {total:,}.", count=len(top), total=len(means))
        )
    figure = _by_name(series, x, [found.names[i] for i in top])
    return Chart(_("What the linear model leans on"), figure, note)


def learning_chart(plan: Plan, curve: Sequence[CurvePoint]) -> Chart:
    rows, train, held, se = np.nan_to_num(curve_table(curve)).T
    # The fewest rows can give errors that would flatten the rest.
    late = slice(-3, None)
    ys = _widened([*train, *(held - se)[late], *(held + se)[late]], held)
    series = [
        draw.line(rows, train, "train", _("train")),
        draw.line(rows, held, "validation", _("validation")).between(held - se, held + se),
        draw.points(rows, train, "train"),
        draw.points(rows, held, "validation"),
    ]
    x = axes.linear(_("training rows"), (0, 1.04 * rows[-1]))
    figure = Figure(series, x, axes.linear(score_title(plan), ys))
    note = _("More rows help for as long as the validation curve keeps improving.")
    return Chart(_("Learning curve"), figure, note)


def remedy_chart(plan: Plan, advice: Advice) -> Chart:
    gains = np.nan_to_num([remedy.gain for remedy in advice.remedies])
    errors = np.nan_to_num([remedy.se for remedy in advice.remedies])
    title = _("gain in {score} (right is better)", score=SCORE_NAMES[plan.score.name])
    if not plan.classes:  # in the target's units, as the answer is
        drops = np.nan_to_num([r.error_before - r.error_after for r in advice.remedies])
        errors *= np.abs(np.divide(drops, gains, out=np.zeros_like(drops), where=gains != 0))
        gains, title = drops, _("fall in the typical error (right is better)")
    series = [draw.upright(0, "faint")]
    roles = [{"helps": "good", "hurts": "bad"}.get(r.effect, "muted") for r in advice.remedies]
    for role in ("good", "bad", "muted"):
        at = np.flatnonzero([each == role for each in roles])
        marks = draw.points(gains[at], at, role, _("gain"), size=9).unlisted()
        series.append(
            marks.between((gains - 2 * errors)[at], (gains + 2 * errors)[at], "level bars")
        )
    xs = axes.padded([0, *(gains - 2 * errors), *(gains + 2 * errors)])
    figure = _by_name(series, axes.linear(title, xs), [remedy.name for remedy in advice.remedies])
    return Chart(
        _("What each remedy did"), figure, _("Bars: two paired standard errors either way.")
    )


def _widened(values: ArrayLike, wanted: ArrayLike) -> Range:
    """A range that holds `values`, and those of `wanted` that are not far outside it."""
    near = np.clip(wanted, *axes.padded(values, 1.0))
    return axes.padded(np.append(values, near))


def _by_name(series: list[Series], x: Axis, names: Sequence[str], title: str = "") -> Figure:
    """A row for each name, from the top down."""
    y = axes.categories(title, names, down=True, longest=LONGEST, showline=False)
    # Characters beyond the alphabets are mostly square.
    widths = [
        sum(1 if ord(c) > 0x2E80 else 0.53 for c in translate(name)[:LONGEST]) for name in names
    ]
    return Figure(series, x, y, margin={"l": max(widths, default=0) + 1 + 1.8 * bool(title)})
