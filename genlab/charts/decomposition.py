"""Bias and variance: stacked, on a dartboard, and through double descent."""

from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts import fits
from genlab.charts.errors import MSE, alpha_axis, curve_error_range, noise_floor
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart
from genlab.data import Curve
from genlab.language import _, ngettext, translate
from genlab.lessons.bias_variance import ROW_COUNTS, Descent, Setting
from genlab.lessons.geometry import AROUND
from genlab.lessons.samples import LINE, signal_variance
from genlab.numerals import number, short

SHOWN = 25  # fits in a cloud


def nearest(x: float) -> int:
    """The place on `LINE`."""
    return int(np.abs(LINE - x).argmin())


def cloud_chart(curve: Curve, setting: Setting, x: float, unique: bool) -> Chart:
    shown = setting.fits[:SHOWN]
    behind = [
        fits.cloud(curve, shown, _("one fit")),
        draw.upright(LINE[nearest(x)], fits.truth_range(curve), "faint"),
    ]
    figure = fits.curves_figure(curve, behind, setting.mean, _("mean fit"), "bias")
    note = _(
        "The gap between the mean and the truth is bias; the spread is variance. "
        "Click to move the dartboard."
    )
    flag = fits.escape_flag(curve, shown) if unique else translate(fits.NOT_UNIQUE)
    return Chart(_("Fits to {shown} training sets", shown=SHOWN), figure, note, flag)


def stack_figure(curve: Curve, table: pd.DataFrame, dial: str, now: float) -> Figure:
    top = 1.5 * curve.noise_floor + 1.05 * signal_variance(curve)
    columns = dict(zip(table, table.to_numpy(float).T, strict=True))
    values, ys = columns[table.columns[0]], draw.steady((0, top))
    title = _("degree (more flexible →)") if dial == "degree" else _("k (stiffer →)")
    x = (
        alpha_axis(values)
        if dial == "alpha"
        else draw.axis(title, (values[0] - 0.2, values[-1] + 0.2))
    )
    parts = np.array([columns[name] for name in ("noise", "variance", "bias2")])
    edges = draw.tamed(np.vstack([np.zeros(len(values)), parts.cumsum(axis=0)]), ys)
    layers = [("shade", _("noise")), ("variance", _("variance")), ("bias", _("bias²"))]

    def layer(i: int) -> draw.Trace:
        outline = np.append(values, values[::-1]), np.append(edges[i], edges[i + 1, ::-1])
        return draw.meaning(draw.area(*outline, *layers[i]), lambda: {"x": values, "y": parts[i]})

    traces = [layer(i) for i in range(len(layers))]
    measured = draw.tamed(columns["error"], ys)
    traces += [
        draw.points(values, measured, "ink", _("measured error")),
        draw.upright(now, ys, "ink"),
    ]
    return draw.figure(traces, x, draw.axis(MSE, ys))


def dartboard_chart(curve: Curve, setting: Setting, x: float) -> Chart:
    at, reach = nearest(x), 3 * max(np.ceil(2 * curve.noise) / 2, 0.5)
    truth = curve.truth(LINE)[at]
    misses, bias = setting.fits[:, at] - truth, setting.mean[at] - truth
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
    rings = AROUND[::4].T[:, None] * (reach * np.array([1 / 3, 2 / 3, 1]))[:, None]
    traces = [
        draw.area(*draw.xy(reach / 3 * AROUND[::4]), "shade"),
        draw.line(draw.joined(rings[0]), draw.joined(rings[1]), "faint", width=1),
        draw.points(*draw.xy(draw.tamed(darts, limits)), "fit", _("fits"), opacity=0.6),
        draw.points([0], [0], "ink", _("truth"), size=9, symbol="x"),
        draw.points(
            *draw.xy(draw.tamed([bias, bias], limits)), "bias", _("mean"), size=12, symbol="diamond"
        ),
    ]
    square: dict[str, Any] = {"constrain": "domain", "showgrid": False}
    x = draw.axis(_("one fit’s miss"), limits, **square)
    return draw.figure(
        traces,
        x,
        draw.axis(_("another fit’s miss"), limits, scaleanchor="x", **square),
        margin={"l": 3.6},
    )


def rival_fits_figure(curve: Curve, line: Setting, cubic: Setting) -> Figure:
    behind = [
        fits.cloud(curve, line.fits[:12], _("lines"), "bias"),
        fits.cloud(curve, cubic.fits[:12], _("cubics"), "fit"),
    ]
    return fits.curves_figure(curve, behind, None)


def rivals_figure(curve: Curve, errors: Floats, rows: int) -> Figure:
    xs, ys = (4.7, 1.06 * ROW_COUNTS[-1]), curve_error_range(curve)
    ys = (2.5 * ys[0], ys[1] / 3)
    traces = [
        draw.line(ROW_COUNTS, errors[:, 0], "bias", _("line"), dash="longdash"),
        draw.line(ROW_COUNTS, draw.floored(errors[:, 1], ys), "fit", _("cubic")),
        *noise_floor(curve, xs),
        draw.upright(rows, ys, "ink"),
    ]
    return draw.figure(
        traces,
        draw.log_axis(_("training rows"), xs),
        draw.log_axis(_("true MSE (lower is better)"), ys),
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
    traces = [
        draw.line(counts, draw.floored(result.train, ys), "train", _("train")),
        draw.line(counts, draw.floored(result.true, ys), "truth", _("true")),
        *noise_floor(curve, xs),
        draw.upright(len(result.x) - 1, ys, "muted", _("unknowns = rows"), dash="dot"),
        draw.cursor(features, ys),
    ]
    return draw.figure(traces, draw.log_axis(_("random features"), xs), draw.log_axis(MSE, ys))
