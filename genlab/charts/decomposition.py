"""Bias and variance: stacked, on a dartboard, and through double descent."""

from typing import Any

import numpy as np
import pandas as pd

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts.errors import MSE, curve_error_range, noise_floor
from genlab.charts.figure import Axis, Figure
from genlab.data import Curve
from genlab.language import _
from genlab.lessons.bias_variance import ROW_COUNTS, Descent
from genlab.lessons.geometry import AROUND


def stack_figure(table: pd.DataFrame, now: float, top: float, x: Axis) -> Figure:
    values, ys = table.iloc[:, 0].to_numpy(), (0, top)
    parts = table[["noise", "variance", "bias2"]].to_numpy().T
    edges = draw.tamed(np.vstack([np.zeros(len(values)), parts.cumsum(axis=0)]), ys)
    layers = [("shade", _("noise")), ("variance", _("variance")), ("bias", _("bias²"))]

    def layer(i: int) -> draw.Trace:
        outline = np.append(values, values[::-1]), np.append(edges[i], edges[i + 1, ::-1])
        return draw.meaning(draw.area(*outline, *layers[i]), lambda: {"x": values, "y": parts[i]})

    traces = [layer(i) for i in range(len(layers))]
    measured = draw.tamed(table["error"].to_numpy(), ys)
    traces += [
        draw.points(values, measured, "ink", _("measured error")),
        draw.upright(now, ys, "ink"),
    ]
    return draw.figure(traces, x, draw.axis(MSE, ys))


def dartboard_figure(misses: Floats, bias: float, reach: float) -> Figure:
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


def rivals_figure(curve: Curve, errors: Floats, rows: int) -> Figure:
    xs, ys = (4.7, 1.06 * ROW_COUNTS[-1]), curve_error_range(curve)
    ys = (2.5 * ys[0], ys[1] / 4)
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


def descent_figure(curve: Curve, result: Descent, features: int) -> Figure:
    counts, ys = np.arange(1, len(result.true) + 1), curve_error_range(curve)
    xs = (0.95, 1.05 * counts[-1])
    traces = [
        draw.line(counts, draw.floored(result.train, ys), "train", _("train")),
        draw.line(counts, result.true, "truth", _("true")),
        *noise_floor(curve, xs),
        draw.upright(len(result.x) - 1, ys, "muted", _("unknowns = rows"), dash="dot"),
        draw.cursor(features, ys),
    ]
    return draw.figure(traces, draw.log_axis(_("random features"), xs), draw.log_axis(MSE, ys))
