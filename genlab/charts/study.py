"""The charts of a study, for the page and the report alike."""

from collections.abc import Sequence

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
from genlab.arrays import Ints
from genlab.charts import figure as draw
from genlab.charts.figure import Axis, Figure, Range, Trace
from genlab.charts.panels import Chart
from genlab.charts.words import as_text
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
    xs = draw.padded(np.clip(ends, *np.nan_to_num([best - reach, best + reach])), 0.08)
    at, star = np.arange(len(trials)), trials.index(chosen)
    off = (scores < xs[0]) | (scores > xs[1])
    edge = np.clip(scores, *draw.padded(xs, -0.02))
    arrow = f"triangle-{'left' if plan.score.higher_is_better else 'right'}"
    traces = [
        _vertical_line(best, len(trials)),
        _whiskers(at[~off], ends[0][~off], ends[1][~off], "validation"),
        draw.points(scores[~off], at[~off], "validation", size=8, **_hover(scores[~off])),
        draw.points(edge[off], at[off], "muted", size=9, symbol=arrow, **_hover(scores[off])),
        draw.points(
            scores[[star]], [star], "fit", size=16, symbol="star", **_hover(scores[[star]])
        ),
    ]
    figure = _by_name(traces, draw.axis(score_title(plan), xs), [trial.name for trial in trials])
    note = _("The star is the model picked. Bars: one standard error of the gap to the best.")
    return Chart(_("Models, simplest first"), figure, note)


def error_chart(plan: Plan, trial: ModelTrial, threshold: Threshold | None = None) -> Chart:
    """Out-of-fold residuals, or the confusion matrix: of the threshold's flags, if there is one."""
    if threshold:
        others = [name for name in plan.classes if name != threshold.label]
        rest = others[0] if len(others) == 1 else _("the others")
        rule = _("Flagged from a chance of {chance}.", chance=threshold.percent)
        return _confusion_chart(threshold.counts, [rest, threshold.label], rule)
    if plan.classes:
        return _confusion_chart(confusion(plan, trial), plan.classes)
    shown = np.argsort(plan.folds.rank[plan.folds.scored])[:MAX_POINTS]
    predicted = trial.predictions[shown]
    residuals = plan.y[plan.folds.scored[shown]] - predicted
    xs, top = draw.padded(predicted), 1.08 * (float(np.abs(residuals).max()) or 1.0)
    hover = _("predicted {x}, off by {y}", x="%{x:.4~g}", y="%{y:.4~g}") + "<extra></extra>"
    traces = [
        draw.line(xs, [0, 0], "faint", width=1.5),
        draw.points(predicted, residuals, "validation", size=4.5, opacity=0.5, hovertemplate=hover),
    ]
    x = draw.axis(_("predicted {target}", target=as_text(plan.target)), xs)
    figure = draw.figure(traces, x, draw.axis(_("actual − predicted"), (-top, top)))
    note = _("A curve or a funnel is a pattern that the model misses.")
    if len(shown) < len(trial.predictions):
        note = paragraph(note, _("A sample of {count:,} rows.", count=len(shown)))
    return Chart(_("Errors on held-out rows"), figure, note)


def _confusion_chart(counts: Ints, classes: Sequence[str], rule: str = "") -> Chart:
    size, shares = len(classes), counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    hover = _("{count} rows, {share} of the class", count="%{customdata:,}", share="%{z:.1%}")
    shades = [f"heat{i}" for i in (3, 2, 1, 0)]
    more = {"customdata": counts, "hoverinfo": "all", "hovertemplate": f"{hover}<extra></extra>"}
    traces = [draw.cells(shares, (0, 1), shades, xgap=2, ygap=2, **more)]
    for role, cells in (("ink", shares < 0.55), ("paper", shares >= 0.55)):
        rows, columns = np.nonzero(cells & (counts > 0) & (size <= 12))
        traces.append(draw.labels(columns, rows, [f"{n:,}" for n in counts[rows, columns]], role))
    ticks = {float(i): as_text(name, max(48 // size, 4)) for i, name in enumerate(classes)}
    x = draw.axis(_("predicted"), (-0.5, size - 0.5), ticks, showgrid=False, showline=False)
    figure = _by_name(traces, x, classes, _("actual"))
    return Chart(
        _("Held-out rows, by actual and predicted class"),
        figure,
        paragraph(rule, _("Shade: share of the row.")),
    )


def coefficient_chart(plan: Plan, found: Coefficients) -> Chart:
    means = found.folds.mean(axis=0)
    top = np.argsort(-np.abs(means), kind="stable")[: np.clip(np.count_nonzero(means), 1, MAX_BARS)]
    folds, at = found.folds[:, top], np.arange(len(top))
    bars = draw.bars(
        means[top],
        at,
        "fit",
        orientation="h",
        opacity=0.75,
        customdata=[as_text(found.names[i], 120) for i in top],
        hovertemplate="%{customdata}: %{x:.4~g}<extra></extra>",
    )
    traces = [_vertical_line(0, len(top)), bars, _whiskers(at, folds.min(0), folds.max(0), "ink")]
    unit = as_text(plan.target, 20)
    if plan.classes:
        unit = (
            _("log-odds of {label}", label=as_text(quoted(plan.classes[1]), 18))
            if len(plan.classes) == 2
            else _("logit")
        )
    x = draw.axis(_("{unit} per standard deviation", unit=unit), draw.padded(np.append(folds, 0)))
    note = _("Lines span the folds. These are associations, not causes.")
    if len(top) < len(means):
        note = paragraph(
            note, _("The largest {count} of {total:,}.", count=len(top), total=len(means))
        )
    figure = _by_name(traces, x, [found.names[i] for i in top])
    return Chart(_("What the linear model leans on"), figure, note)


def learning_chart(plan: Plan, curve: Sequence[CurvePoint]) -> Chart:
    rows, train, held, se = np.nan_to_num(curve_table(curve)).T
    # The fewest rows can give errors that would flatten the rest.
    late = slice(-3, None)
    ys = _widened([*train, *(held - se)[late], *(held + se)[late]], held)
    traces = [
        draw.band(rows, draw.tamed(held - se, ys), draw.tamed(held + se, ys), "validation"),
        draw.line(rows, train, "train", _("train")),
        draw.line(rows, draw.tamed(held, ys), "validation", _("validation")),
        draw.points(rows, train, "train"),
        draw.points(rows, held, "validation"),
    ]
    x = draw.axis(_("training rows"), (0, 1.04 * rows[-1]))
    figure = draw.figure(traces, x, draw.axis(score_title(plan), ys))
    note = _("More rows help for as long as the validation curve keeps improving.")
    return Chart(_("Learning curve"), figure, note)


def remedy_chart(plan: Plan, advice: Advice) -> Chart:
    gains = np.nan_to_num([remedy.gain for remedy in advice.remedies])
    errors = np.nan_to_num([remedy.se for remedy in advice.remedies])
    traces = [_vertical_line(0, len(gains))]
    roles = [{"helps": "good", "hurts": "bad"}.get(r.effect, "muted") for r in advice.remedies]
    for role in ("good", "bad", "muted"):
        at = np.flatnonzero([each == role for each in roles])
        traces += [
            _whiskers(at, (gains - 2 * errors)[at], (gains + 2 * errors)[at], role),
            draw.points(gains[at], at, role, size=9, **_hover(gains[at])),
        ]
    xs = draw.padded([0, *(gains - 2 * errors), *(gains + 2 * errors)])
    x = draw.axis(_("gain in {score} (right is better)", score=SCORE_NAMES[plan.score.name]), xs)
    figure = _by_name(traces, x, [remedy.name for remedy in advice.remedies])
    return Chart(
        _("What each remedy did"), figure, _("Bars: two paired standard errors either way.")
    )


def _widened(values: ArrayLike, wanted: ArrayLike) -> Range:
    """A range that holds `values`, and those of `wanted` that are not far outside it."""
    near = np.clip(wanted, *draw.padded(values, 1.0))
    return draw.padded(np.append(values, near))


def _by_name(traces: list[Trace], x: Axis, names: Sequence[str], title: str = "") -> Figure:
    """A row for each name, from the top down."""
    names = [translate(name) for name in names]
    ticks = {float(at): as_text(name, LONGEST) for at, name in enumerate(names)}
    y = draw.axis(title, (len(names) - 0.5, -0.5), ticks, showgrid=False, showline=False)
    # Characters beyond the alphabets are mostly square.
    widths = [sum(1 if ord(c) > 0x2E80 else 0.53 for c in name[:LONGEST]) for name in names]
    return draw.figure(traces, x, y, margin={"l": max(widths, default=0) + 1 + 1.8 * bool(title)})


def _vertical_line(x: float, rows: int) -> Trace:
    return draw.line([x, x], [-0.5, rows - 0.5], "faint", width=1.5)


def _whiskers(at: ArrayLike, low: ArrayLike, high: ArrayLike, role: str) -> Trace:
    ends = draw.joined(np.column_stack([low, high])), draw.joined(np.column_stack([at, at]))
    return draw.line(*ends, role, width=1.5, dash="solid")


def _hover(values: ArrayLike) -> Trace:
    return {"customdata": values, "hovertemplate": "%{customdata:.4~g}<extra></extra>"}
