"""A search over two settings: its scores, how much it flatters, and what distance means."""

from typing import Any

import numpy as np

from genlab.charts import axes, draw, errors, heatmaps
from genlab.charts.figure import Figure
from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import Chart
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.grid_search.compute import SLIDERS, Optimism, Search, unit_ball
from genlab.numerals import percent, short

TITLES = {"depth": lazy_gettext("depth"), "leaf": lazy_gettext("leaf")}


def parameters(search: Search) -> tuple[Parameter, Parameter]:
    across, up = (
        Parameter(
            name,
            translate(TITLES.get(slider, slider)),
            values,
            [1, *range(5, 41, 5)] * (len(values) > 10),
            log=search.kind == "svm",
        )
        for slider, (name, values) in zip(SLIDERS[search.kind], search.grid.items(), strict=True)
    )
    return across, up


def named(search: Search, result: Sweep) -> str:
    """The best setting, in the sliders' names."""
    best = result.best
    first, second = (
        f"{moved.title} = {short(best[moved.parameter])}" for moved in parameters(search)
    )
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
    figure = heatmaps.heat_figure(result, *parameters(search), now)
    return Chart(_("{folds}-fold CV accuracy", folds=folds), figure, note)


def tested_chart(search: Search, result: Sweep, now: tuple[Any, Any]) -> Chart:
    facts = {"pick": named(search, result), "score": percent(result.validation[result.best_index])}
    note = _("Best: {pick} at {score}.", **facts)
    if (ties := result.tied.sum()) > 1:
        note = _("Best: {pick} at {score}, the first of {ties} that tie.", ties=ties, **facts)
    figure = heatmaps.heat_figure(result, *parameters(search), now, near=_("tied"))
    return Chart(_("Test accuracy: not for choosing"), figure, note)


def accuracy_chart(search: Search, result: Sweep, now: tuple[Any, Any]) -> Chart:
    """Along the first setting, with the second held."""
    (moved, held), (first, second) = parameters(search), now
    at, ends = round(moved.position(first)), (moved.values[0], moved.values[-1])
    note = _(
        "At {setting} = {value}: train {train}, validation {validation}.",
        setting=moved.title,
        value=short(moved.values[at]),
        train=percent(result.table["train"][at]),
        validation=percent(result.validation[at]),
    )
    title = _("{setting} (more flexible →)", setting=moved.title)
    if search.kind == "knn":
        title = _("k (simpler →)")
        outvoted = _("In training, each row outvotes its neighbours.")
        own = _("In training, each row is its own nearest neighbour.")
        note += "\n" + (outvoted if search.weights == "distance" else own)
    x = axes.log(title, ends) if moved.log else axes.linear(title, (ends[0] - 0.5, ends[1] + 0.5))
    figure = errors.sweep_figure(result, moved.parameter, first, x, errors.ACCURACY)
    return Chart(
        _("Accuracy at {setting} = {value}", setting=held.title, value=short(second)), figure, note
    )


def optimism_chart(result: Optimism, images: bool) -> Chart:
    splits = np.arange(1, len(result.tuned) + 1)
    series = [
        draw.line(
            splits[:, None], np.column_stack([result.untouched, result.tuned]), "faint", width=1
        ),
        draw.points(splits, result.tuned, "test", _("tuned on"), size=7),
        draw.points(splits, result.untouched, "truth", _("untouched"), size=6),
    ]
    ys = axes.padded([result.tuned, result.untouched], 0.1)
    y = axes.linear(errors.ACCURACY, (ys[0], min(ys[1], 1.002)), tickformat=".1~%")
    x = axes.linear(_("random split"), (0.3, len(splits) + 0.7))
    facts = {"extra": result.mean * result.rows, "total": result.rows}
    note = _(
        "It flatters by {mean:z.2f} ± {se:.2f} percentage points:\n{amount}, on average.",
        mean=100 * result.mean,
        se=100 * result.se,
        amount=_("{extra:.1f} of {total:,} images", **facts)
        if images
        else _("{extra:.1f} of {total:,} rows", **facts),
    )
    return Chart(_("Tuning, repeated"), Figure(series, x, y, margin={"l": 4.8}), note)


def ball_chart(p: float) -> Chart:
    ball, circle = unit_ball(p), unit_ball(2)
    ticks = {-1.0: "−1", 0.0: "0", 1.0: "1"}
    square: dict[str, Any] = {"constrain": "domain"}
    series = [
        draw.area(*draw.xy(ball), "fit-faint"),
        draw.line(*draw.xy(circle), "faint", width=1),
        draw.line(*draw.xy(ball), "fit", _("edge")).unlisted(),
    ]
    x = axes.linear(_("first difference"), (-1.2, 1.2), ticks, **square)
    y = axes.linear(_("second difference"), (-1.2, 1.2), ticks, scaleanchor="x", **square)
    note = _("All of its edge is equally near to the centre.")
    figure = Figure(series, x, y, margin={"l": 3.2})
    return Chart(_("The unit ball at p = {p}", p=short(p)), figure, note)
