"""The charts of a study's explanation, for the page and the report alike."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from genlab.analysis.explain import Column, Effect, Explanation, RowPrediction, Shift, sentences
from genlab.analysis.explain.errors import Segment
from genlab.analysis.text.wording import SCORE_NAMES, paragraph, quoted
from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import Axis, Range, shortened
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.language import _
from genlab.numerals import percent

MAX_BARS, MAX_GROUPS, LONGEST = 12, 3, 28  # an axis cuts any longer label again
CLASS_ROLES = ("class0", "class1", "class2")


def predicted_chart(found: Explanation, ringed: int | None = None) -> Chart:
    """Predicted against actual, for a sample of held-out rows. `clicked_row` finds the row.

    The row `ringed` of the table is marked, if the sample has it.
    """
    cases, (x, y, across, up) = found.cases, _case_places(found)
    marks = [("validation", _("held-out rows"), np.ones(len(across), dtype=bool))]
    guides = [draw.line(x.limits, x.limits, "faint", width=1.5)]
    note = _("Each dot is a row. On the line, the prediction is exactly right.")
    if found.classes:
        right = cases.actual == cases.predicted
        marks = [
            ("validation", _("predicted right"), right),
            ("test", _("predicted wrong"), ~right),
        ]
        guides, note = [], _("Each dot is a row. Orange diamonds were put in the wrong class.")
    series = [
        draw.points(across[at], up[at], role, name, size=5, opacity=0.55)
        .with_columns({_("row"): cases.rows[at] + 1})
        .unlisted()
        for role, name, at in marks
    ]
    if ringed is not None:
        at = cases.rows == ringed
        ring = draw.points(across[at], up[at], "ink", _("this row"), size=13, symbol="circle-open")
        series.append(ring.unlisted())
    if len(cases.rows) < found.error.rows:
        note = paragraph(note, _("A sample of {count:,} rows.", count=len(cases.rows)))
    return Chart(
        _("Predicted against actual, on held-out rows"), _figure(guides + series, x, y), note
    )


def clicked_row(found: Explanation, x: float, y: float) -> int:
    """The table's row that is nearest to a click on `predicted_chart`, given in its axes' units."""
    x_axis, y_axis, across, up = _case_places(found)
    distances = np.hypot((across - x) / np.ptp(x_axis.limits), (up - y) / np.ptp(y_axis.limits))
    return int(found.cases.rows[distances.argmin()])


def _case_places(found: Explanation) -> tuple[Axis, Axis, Floats, Floats]:
    cases, target = found.cases, shortened(found.target)
    if not found.classes:
        limits = axes.padded([cases.actual, cases.predicted])
        x = axes.linear(_("predicted {target}", target=target), limits)
        y = axes.linear(_("actual {target}", target=target), limits)
        return x, y, cases.predicted, cases.actual
    title = _("chance given to the actual class")
    x = _share_axis(_outcome(found, found.rarest) if len(found.classes) == 2 else title)
    jitter = np.random.default_rng(0).uniform(-0.35, 0.35, len(cases.rows))
    return x, _names_axis(found.classes, _("actual")), cases.chance, cases.actual + jitter


def _bars(found: Explanation) -> list[Any]:
    groups = [each for each in found.importance.groups if each.clear][:MAX_GROUPS]
    return [*found.importance.columns[: MAX_BARS - len(groups)], *groups]


def clicked_column(found: Explanation, y: float) -> str | None:
    """The column whose bar in `importance_chart` is nearest to a height; of a group, the first."""
    shown = _bars(found)
    return shown[min(max(round(y), 0), len(shown) - 1)].columns[0] if shown else None


def importance_chart(found: Explanation) -> Chart:
    """The most important columns, and below them the groups that stand in for each other."""
    importance, shown = found.importance, _bars(found)
    groups = importance.groups
    values = np.nan_to_num([each.importance for each in shown])
    reach = 2 * np.nan_to_num([each.se for each in shown])
    roles = ["train" if r in groups else "fit" if r.clear else "faint" for r in shown]
    names = {"fit": _("clearly matters"), "faint": _("could be chance"), "train": _("together")}
    series = [draw.upright(0, "faint"), *_flat_bars(values, roles, names, reach)]
    title = _("error added by shuffling ({score})", score=SCORE_NAMES[importance.score])
    x = axes.linear(title, axes.padded([0, *(values - reach), *(values + reach)]))
    y = _names_axis([_joined(each.columns) for each in shown])
    note = paragraph(
        sentences.importance_method(found), _("Lines: two standard errors either way.")
    )
    return Chart(_("Which columns matter"), _figure(series, x, y), note)


def effect_chart(found: Explanation, effect: Effect) -> Chart:
    """One column's effect curve, with a line for each of up to three classes."""
    column, curves = effect.column, effect.curves
    shown = _classes_to_draw(found, curves, effect.shown)
    # On the scale of the strongest column, a weak one looks as weak as it is.
    strongest = [each.curves[:, shown].ravel() for each in found.effects[:1]]
    limits = axes.padded(np.concatenate([curves[:, shown].ravel(), *strongest]), 0.1)
    series = _curves(found, column, effect.values, curves, shown, marked=True)
    figure = _along(column, effect.values, series, _outcome_axis(found, shown, limits))
    note = _(
        "The mean prediction for {count:,} rows, with only this column changed.", count=effect.rows
    )
    return Chart(_("The effect of {column}", column=_short(column.name)), figure, note)


def row_chart(found: Explanation, case: RowPrediction) -> Chart:
    """One row's curve along an input, with a dot where it is now. A drag moves only the dot."""
    column, values = case.column, case.values
    shown = _classes_to_draw(found, case.curves, case.shown)
    series = _curves(found, column, values, case.curves, shown, marked=False)
    limits, note = (-0.03, 1.03), _("The dot is this row. Its other inputs stay as they are.")
    if found.ranges:
        low, high = found.ranges.around(case.curves[:, 0])
        limits = axes.steady(axes.padded([*low, *high, *found.cases.predicted]))
        if column.levels:
            series[0] = series[0].between(low, high, "level bars")
        else:
            outline = np.append(values, values[::-1]), np.append(low, high[::-1])
            series.insert(0, draw.area(*outline, "fit-faint", _("90% range")))
    placed = case.value in values if column.levels else not np.isnan(case.value)
    at, now = [case.value] * placed, [case.prediction[case.shown]] * placed
    x, y = (now, np.searchsorted(values, at)) if column.levels else (at, now)
    series.append(draw.points(x, y, "ink", _("this row"), size=13, at_edge=True).unlisted())
    figure = _along(column, values, series, _outcome_axis(found, shown, limits))
    title = _("Row {row}, as {column} changes", row=case.row + 1, column=_short(column.name))
    return Chart(title, figure, note, flag=case.warning)


def shift_chart(found: Explanation, shift: Shift) -> Chart:
    """How the predictions are spread before and after a change."""
    limits = axes.padded([shift.before, shift.after], 0.02)
    edges = np.linspace(*limits, int(np.clip(np.sqrt(len(shift.before)), 5, 25)) + 1)
    series, top = [], 0.0
    for values, role, name, dash in (
        (shift.before, "muted", _("before"), "dot"),
        (shift.after, "fit", _("after"), "solid"),
    ):
        shares = np.histogram(values, edges)[0] / len(values)
        steps = np.repeat(edges, 2)[1:-1], np.repeat(shares, 2)
        series += [
            draw.line(*steps, role, name, dash=dash),
            draw.upright(values.mean(), role, dash=dash),
        ]
        top = max(top, shares.max())
    title = _outcome(found, shift.label)
    x = _share_axis(title, limits) if found.classes else axes.linear(title, limits)
    figure = Figure(series, x, _share_axis(_("share of rows"), (0, 1.1 * top)))
    return Chart(
        _("Predictions before and after the change"), figure, _("Upright lines: the means.")
    )


def calibration_chart(found: Explanation) -> Chart | None:
    """Predicted chances against how often they came true. None for a numeric target."""
    if not (bins := found.calibration):
        return None
    low, high = (np.clip(bins.observed + side * 2 * bins.se, 0, 1) for side in (-1, 1))
    limits = axes.padded([0, *bins.predicted, *high], 0.03)
    marks = draw.points(bins.predicted, bins.observed, "validation", _("held-out rows"), size=8)
    series = [
        draw.line(limits, limits, "faint", width=1.5),
        marks.between(low, high, "upright bars").with_columns({_("count"): bins.counts}).unlisted(),
    ]
    title = (
        _("chance given to its own answer") if bins.label is None else _outcome(found, bins.label)
    )
    figure = Figure(series, _share_axis(title, limits), _share_axis(_("came true"), limits))
    note = _("On the line, a chance means what it says.")
    note = paragraph(note, _("Lines: two standard errors either way."))
    return Chart(_("Do the chances come true?"), figure, note)


def ranking_chart(found: Explanation) -> Chart | None:
    """Precision against recall for imbalanced classes, and else the ROC curve. None without one."""
    if not (ranking := found.ranking):
        return None
    label, model, guessing = _short(ranking.label), _("model"), _("guessing")
    recall = _share_axis(_("{label} rows found", label=label))
    if ranking.imbalanced:
        series = [
            draw.line([0, 1], [ranking.base_rate] * 2, "muted", guessing, dash="dot"),
            draw.line(ranking.recall, ranking.precision, "fit", model),
        ]
        note = _(
            "Higher is better. The average precision is {model}, against {guessing} for guessing.",
            model=percent(ranking.average_precision),
            guessing=percent(ranking.base_rate),
        )
        figure = Figure(series, recall, _share_axis(_("flags that are right")))
        return Chart(_("Finding {label}: precision and recall", label=label), figure, note)
    series = [
        draw.line([0, 1], [0, 1], "muted", guessing, dash="dot"),
        draw.line(ranking.false_alarms, ranking.recall, "fit", model),
    ]
    figure = Figure(series, _share_axis(_("other rows flagged by mistake")), recall)
    note = _("Nearer the top left is better.")
    return Chart(_("Finding {label}: the ROC curve", label=label), figure, note)


def segment_chart(found: Explanation) -> Chart | None:
    """The segments with the largest errors. None where the rows are too few for any."""
    if not (shown := found.segments[:MAX_BARS]):
        return None
    errors = np.array([each.error for each in shown])
    roles = ["bad" if each.flagged else "faint" for each in shown]
    names = {"bad": _("clearly worse"), "faint": _("not clearly worse")}
    overall = draw.upright(found.error.model, "ink", _("all rows"), "dash")
    limits = 0, 1.06 * (max(errors.max(), found.error.model) or 1)
    x = _share_axis(_("predicted wrong"), limits)
    if not found.classes:
        x = axes.linear(_("typical error in {target}", target=shortened(found.target)), limits)
    y = _names_axis([_segment_name(each.segment) for each in shown])
    figure = _figure([*_flat_bars(errors, roles, names), overall], x, y)
    return Chart(_("Where the model does worst"), figure, _("Held-out rows. Lower is better."))


def _joined(names: Sequence[str]) -> str:
    """The start of a group's first two names, which `shortened` would run together."""
    if len(names) == 1 or len(" + ".join(names)) <= LONGEST:
        return " + ".join(names)
    room = LONGEST // 2 - 2 - 2 * (len(names) > 2)
    starts = [name if len(name) <= room else f"{name[: room - 1]}…" for name in names[:2]]
    return " + ".join(starts + ["…"] * (len(names) > 2))


def _segment_name(segment: Segment) -> str:
    low, high = map(segment.column.label, (segment.low, segment.high))
    value = low if low == high else _("{low} to {high}", low=low, high=high)
    name = shortened(segment.column.name, max(LONGEST - 2 - len(value), 10))
    return _("{label}: {value}", label=name, value=value)


def _flat_bars(
    values: Floats, roles: Sequence[str], names: dict[str, str], reach: Floats | None = None
) -> list[Series]:
    """A series for each role that occurs, since a series has one colour."""
    series = []
    for role in dict.fromkeys(roles or names):
        at = np.flatnonzero([each == role for each in roles])
        bars = draw.bars(values[at], at, role, names[role], orientation="h", opacity=0.8)
        if reach is not None:
            bars = bars.between((values - reach)[at], (values + reach)[at], "level bars")
        series.append(bars)
    return series


def _classes_to_draw(found: Explanation, curves: Floats, shown: int) -> list[int]:
    """Of two classes, one says it all. Of many, `shown` and those that move most."""
    if len(found.classes) <= 2:
        return [shown]
    liveliest = np.argsort(-np.ptp(curves, axis=0), kind="stable").tolist()
    return sorted(list(dict.fromkeys([shown, *liveliest]))[: len(CLASS_ROLES)])


def _curves(
    found: Explanation, column: Column, x: Floats, curves: Floats, shown: list[int], *, marked: bool
) -> list[Series]:
    """Lines over a number or a date, or a row of dots for each level."""
    series, several = [], len(shown) > 1
    for role, at in zip(CLASS_ROLES if several else ["fit"], shown, strict=False):
        name, y = found.classes[at] if several else _("prediction"), curves[:, at]
        if column.levels:
            marks = draw.points(y, np.arange(len(x)), role, name, size=10)
        else:
            marks = draw.line(x, y, role, name)
            series += [draw.points(x, y, role, size=5)] * marked
        series.append(replace(marks, legend=several))
    return series


def _along(column: Column, values: Floats, series: list[Series], outcome: Axis) -> Figure:
    """Levels go down the side, where long names fit."""
    if column.levels:
        y = _names_axis([column.label(each) for each in values])
        every = len(values) // 20 + 1
        ticks = dict(list((y.ticks or {}).items())[::every])
        return _figure(series, outcome, replace(y, ticks=ticks, style={"showline": False}))
    x = axes.of_column(column.name, axes.padded(values, 0.03))
    if column.kind == "date":
        ticks = {at: column.label(at) for at in values[[0, len(values) // 2, -1]].tolist()}
        days = np.concatenate([each.columns["x"] for each in series]).round().tolist()
        dates = {int(day): column.label(day) for day in set(days)}  # for the pointer and the table
        x = replace(x, limits=axes.padded(values, 0.12), ticks=ticks, names=dates)
    return Figure(series, x, outcome)


def _outcome(found: Explanation, label: str | None) -> str:
    if label is None:
        return _("predicted {target}", target=shortened(found.target))
    return _("chance of {label}", label=_short(label))


def _outcome_axis(found: Explanation, shown: list[int], limits: Range) -> Axis:
    if not found.classes:
        return axes.linear(_outcome(found, None), limits)
    several = len(shown) > 1
    title = _("chance of each class") if several else _outcome(found, found.classes[shown[0]])
    return _share_axis(title, limits)


def _share_axis(title: str, limits: Range = (-0.03, 1.03)) -> Axis:
    return axes.linear(title, limits, tickformat="~%")


def _names_axis(names: Sequence[str], title: str = "") -> Axis:
    return axes.categories(title, names, down=True, longest=LONGEST, showline=False)


def _figure(series: list[Series], x: Axis, y: Axis) -> Figure:
    """With room on the left for any names. Characters beyond the alphabets are mostly square."""
    if not y.names or not y.ticks:
        return Figure(series, x, y)
    widths = [sum(1 if ord(c) > 0x2E80 else 0.53 for c in name) for name in y.ticks.values()]
    return Figure(series, x, y, margin={"l": max(widths) + 1 + 1.8 * bool(y.title)})


def _short(name: str) -> str:
    return quoted(shortened(name))
