"""A search over two settings: its scores, how much it flatters, and what distance means."""

from typing import Any

import numpy as np

from genlab.charts import errors, heatmaps
from genlab.charts import figure as draw
from genlab.charts.panels import Chart
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.grid_search import DIALS, Flattery, Search, unit_ball
from genlab.numerals import percent, short

TITLES = {"depth": lazy_gettext("depth"), "leaf": lazy_gettext("leaf")}


def sides(search: Search) -> tuple[heatmaps.Side, heatmaps.Side]:
    across, up = (
        heatmaps.Side(
            name,
            translate(TITLES.get(dial, dial)),
            values,
            [1, *range(5, 41, 5)] * (len(values) > 10),
            log=search.kind == "svm",
        )
        for dial, (name, values) in zip(DIALS[search.kind], search.grid.items(), strict=True)
    )
    return across, up


def named(search: Search, result: Sweep) -> str:
    """The best setting, in the sliders' names."""
    best = result.best
    first, second = (f"{side.title} = {short(best[side.parameter])}" for side in sides(search))
    return _("{first}, {second}", first=first, second=second)


def cv_chart(search: Search, result: Sweep, now: tuple[Any, Any], folds: int) -> Chart:
    note = ngettext(
        "Best: {pick} at {score} ± {se}, with {count} other within that error. Click a cell.",
        "Best: {pick} at {score} ± {se}, with {count} others within that error. Click a cell.",
        int(result.near_best.sum()) - 1,
        pick=named(search, result),
        score=percent(result.validation[result.best_index]),
        se=percent(result.se[result.best_index]),
    )
    figure = heatmaps.heat_figure(result, *sides(search), now)
    return Chart(_("{folds}-fold CV accuracy", folds=folds), figure, note)


def tested_chart(search: Search, result: Sweep, now: tuple[Any, Any]) -> Chart:
    facts = {"pick": named(search, result), "score": percent(result.validation.max())}
    note = _("Best: {pick} at {score}.", **facts)
    if (ties := result.tied.sum()) > 1:
        note = _("Best: {pick} at {score}, the first of {ties} that tie.", ties=ties, **facts)
    figure = heatmaps.heat_figure(result, *sides(search), now, near=_("tied"))
    return Chart(_("Test accuracy: not for choosing"), figure, note)


def accuracy_chart(search: Search, result: Sweep, now: tuple[Any, Any]) -> Chart:
    """Along the first setting, with the second held."""
    (side, held), (first, second) = sides(search), now
    at, ends = round(side.position(first)), (side.values[0], side.values[-1])
    note = _(
        "At {dial} = {value}: train {train}, validation {validation}.",
        dial=side.title,
        value=short(side.values[at]),
        train=percent(result.table["train"][at]),
        validation=percent(result.validation[at]),
    )
    title = _("{dial} (more flexible →)", dial=side.title)
    if search.kind == "knn":
        title = _("k (simpler →)")
        outvoted = _("In training, each row outvotes its neighbours.")
        own = _("In training, each row is its own nearest neighbour.")
        note += "\n" + (outvoted if search.weights == "distance" else own)
    x = draw.log_axis(title, ends) if side.log else draw.axis(title, (ends[0] - 0.5, ends[1] + 0.5))
    figure = errors.sweep_figure(result, side.parameter, first, x, errors.ACCURACY)
    return Chart(
        _("Accuracy at {dial} = {value}", dial=held.title, value=short(second)), figure, note
    )


def flattery_chart(result: Flattery, images: bool) -> Chart:
    splits = np.arange(1, len(result.tuned) + 1)
    traces = [
        draw.decoration(draw.error_bars(splits, result.untouched, result.tuned, "muted")),
        draw.points(splits, result.tuned, "test", _("tuned on"), size=7),
        draw.points(splits, result.untouched, "truth", _("untouched"), size=6),
    ]
    ys = draw.padded([result.tuned, result.untouched], 0.1)
    y = draw.axis(errors.ACCURACY, (ys[0], min(ys[1], 1.002)), tickformat=".1~%")
    x = draw.axis(_("random split"), (0.3, len(splits) + 0.7))
    facts = {"extra": result.mean * result.rows, "total": result.rows}
    note = _(
        "It flatters by {mean:z.2f} ± {se:.2f} percentage points:\n{amount}, on average.",
        mean=100 * result.mean,
        se=100 * result.se,
        amount=_("{extra:.1f} of {total:,} images", **facts)
        if images
        else _("{extra:.1f} of {total:,} rows", **facts),
    )
    return Chart(_("Tuning, repeated"), draw.figure(traces, x, y, margin={"l": 4.8}), note)


def ball_chart(p: float) -> Chart:
    ball, circle = unit_ball(p), unit_ball(2)
    ticks = {-1.0: "−1", 0.0: "0", 1.0: "1"}
    square: dict[str, Any] = {"constrain": "domain"}
    traces = [
        draw.area(*draw.xy(ball), "fit-faint"),
        draw.line(*draw.xy(circle), "faint", width=1),
        draw.meaning(draw.line(*draw.xy(ball), "fit"), lambda: {"x": ball[:, 0], "y": ball[:, 1]}),
    ]
    x = draw.axis(_("first difference"), (-1.2, 1.2), ticks, **square)
    y = draw.axis(_("second difference"), (-1.2, 1.2), ticks, scaleanchor="x", **square)
    note = _("All of its edge is equally near to the centre.")
    figure = draw.figure(traces, x, y, margin={"l": 3.2})
    return Chart(_("The unit ball at p = {p}", p=short(p)), figure, note)
