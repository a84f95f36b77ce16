"""Bias and variance: stacked, on a dartboard, and through double descent."""

from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats
from genlab.charts import axes, draw, fits
from genlab.charts.errors import MSE, alpha_axis, curve_error_range, noise_floor
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.data import Curve
from genlab.experiments.samples import LINE, signal_variance
from genlab.language import _, ngettext, translate
from genlab.lessons.bias_variance.compute import ROW_COUNTS, Decomposition, Descent
from genlab.numerals import number, short

CIRCLE = draw.circle(61)
SHOWN = 25  # fits in a cloud


def nearest(x: float) -> int:
    """The place on `LINE`."""
    return int(np.abs(LINE - x).argmin())


def cloud_chart(curve: Curve, parts: Decomposition, x: float, unique: bool) -> Chart:
    shown = parts.fits[:SHOWN]
    behind = [
        fits.cloud(curve, shown, _("one fit")),
        draw.upright(LINE[nearest(x)], "faint"),
    ]
    figure = fits.curves_figure(curve, behind, parts.mean, _("mean fit"), "bias")
    note = _(
        "The gap between the mean and the truth is bias; the spread is variance. "
        "Click to move the dartboard."
    )
    flag = fits.escape_flag(curve, shown) if unique else translate(fits.NOT_UNIQUE)
    return Chart(_("Fits to {shown} training sets", shown=SHOWN), figure, note, flag)


def stack_figure(curve: Curve, table: pd.DataFrame, parameter: str, now: float) -> Figure:
    top = 1.5 * curve.noise_floor + 1.05 * signal_variance(curve)
    columns = dict(zip(table, table.to_numpy(float).T, strict=True))
    values, ys = columns[table.columns[0]], axes.steady((0, top))
    title = _("degree (more flexible →)") if parameter == "degree" else _("k (stiffer →)")
    x = (
        alpha_axis(values)
        if parameter == "alpha"
        else axes.linear(title, (values[0] - 0.2, values[-1] + 0.2))
    )
    series, base = [], np.zeros(len(values))
    for column, role, name in [
        ("noise", "shade", _("noise")),
        ("variance", "variance", _("variance")),
        ("bias2", "bias", _("bias²")),
    ]:
        series.append(draw.layer(values, base, columns[column], role, name))
        base = base + columns[column]
    series += [
        draw.points(values, columns["error"], "ink", _("measured error")),
        draw.upright(now, "ink"),
    ]
    return Figure(series, x, axes.linear(MSE, ys))


def dartboard_chart(curve: Curve, parts: Decomposition, x: float) -> Chart:
    at, reach = nearest(x), 3 * max(np.ceil(2 * curve.noise) / 2, 0.5)
    truth = curve.truth(LINE)[at]
    misses, bias = parts.fits[:, at] - truth, parts.mean[at] - truth
    note = _(
        "Off centre by {bias}, with a scatter of {scatter}.",
        bias=number(round(bias, 9)),
        scatter=number(round(misses.std(), 9)),
    )
    flag = _("Most darts miss the board") if np.median(np.abs(misses)) > reach else ""
    title = _("Predictions at x = {x}", x=short(round(LINE[at], 2)))
    return Chart(title, _darts_figure(misses, bias, reach), note, flag)


def _darts_figure(misses: Floats, bias: float, reach: float) -> Figure:
    """Each dart takes its two coordinates from two independent fits' misses."""
    limits, darts = (-1.05 * reach, 1.05 * reach), misses.reshape(-1, 2)
    rings = CIRCLE.T[:, None] * (reach * np.array([1 / 3, 2 / 3, 1]))[:, None]
    series = [
        draw.area(*draw.xy(reach / 3 * CIRCLE), "shade"),
        draw.line(rings[0], rings[1], "faint", width=1),
        draw.points(*draw.xy(darts), "fit", _("fits"), opacity=0.6),
        draw.points([0], [0], "ink", _("truth"), size=9, symbol="x"),
        draw.points(*draw.xy([bias, bias]), "bias", _("mean"), size=12, symbol="diamond"),
    ]
    square: dict[str, Any] = {"constrain": "domain", "showgrid": False}
    x = axes.linear(_("one fit’s miss"), limits, **square)
    return Figure(
        series,
        x,
        axes.linear(_("another fit’s miss"), limits, scaleanchor="x", **square),
        margin={"l": 3.6},
    )


def line_and_cubic_figure(curve: Curve, line: Decomposition, cubic: Decomposition) -> Figure:
    behind = [
        fits.cloud(curve, line.fits[:12], _("lines"), "bias"),
        fits.cloud(curve, cubic.fits[:12], _("cubics"), "fit"),
    ]
    return fits.curves_figure(curve, behind, None)


def errors_by_rows_figure(curve: Curve, errors: Floats, rows: int) -> Figure:
    xs, ys = (4.7, 1.06 * ROW_COUNTS[-1]), curve_error_range(curve)
    ys = (2.5 * ys[0], ys[1] / 3)
    series = [
        draw.line(ROW_COUNTS, errors[:, 0], "bias", _("line"), dash="longdash"),
        draw.line(ROW_COUNTS, errors[:, 1], "fit", _("cubic")),
        noise_floor(curve),
        draw.upright(rows, "ink"),
    ]
    return Figure(
        series,
        axes.log(_("training rows"), xs),
        axes.log(_("true MSE (lower is better)"), ys),
    )


def descent_fit_chart(curve: Curve, result: Descent, features: int) -> Chart:
    fit = result.curves[features - 1]
    title = ngettext(
        "The smallest-weights fit on {count} wave",
        "The smallest-weights fit on {count} waves",
        features,
    )
    figure = fits.curves_figure(curve, [fits.row_points(result.x, result.y)], fit)
    return Chart(title, figure, flag=fits.escape_flag(curve, fit))


def descent_figure(curve: Curve, result: Descent, features: int) -> Figure:
    counts, ys = np.arange(1, len(result.true) + 1), curve_error_range(curve)
    xs = (0.95, 1.05 * counts[-1])
    series = [
        draw.line(counts, result.train, "train", _("train")),
        draw.line(counts, result.true, "truth", _("true")),
        noise_floor(curve),
        draw.upright(len(result.x) - 1, "muted", _("unknowns = rows"), dash="dot"),
        draw.upright(features),
    ]
    return Figure(series, axes.log(_("random features"), xs), axes.log(MSE, ys))
