"""The plane of two weights: contours, penalty shapes, paths and descents."""

from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import Axis, colour
from genlab.charts.draw import Series
from genlab.charts.errors import ALPHA_HOVER
from genlab.charts.figure import Figure
from genlab.language import _, lazy_gettext
from genlab.lessons.geometry import compute
from genlab.lessons.geometry.compute import ALPHAS, PenalisedFit, QuadraticLoss

LIMITS = (-3.0, 3.0)
LEVELS = (0.125, 0.5, 1.125, 2, 3.125, 4.5, 6.125)


def _plane(quadratic: QuadraticLoss, behind: list[Series], front: list[Series]) -> Figure:
    rings = np.array([quadratic.contour(level)[::3] for level in LEVELS])
    series = [
        *behind,
        draw.line(rings[..., 0], rings[..., 1], "faint", width=0.8),
        *front,
        draw.points(
            [quadratic.w1], [quadratic.w2], "ink", lazy_gettext("no penalty"), size=9, symbol="x"
        ),
    ]
    square: dict[str, Any] = {
        "constrain": "domain",
        "showgrid": False,
        "zeroline": True,
        "zerolinecolor": colour("muted"),
        "dtick": 1,
    }
    y = axes.linear("w₂", LIMITS, scaleanchor="x", **square)
    return Figure(series, axes.linear("w₁", LIMITS, **square), y, margin={"l": 3})


def constraint_figure(
    quadratic: QuadraticLoss, ratio: float, alpha: float, found: PenalisedFit
) -> Figure:
    shape, regions = (
        compute.outline(ratio, found.budget),
        compute.zero_regions(quadratic, ratio, alpha),
    )
    behind = [
        draw.area(*draw.xy(region), "shade", name)
        for region, name in zip(regions, (lazy_gettext("gives a zero"), ""), strict=True)
    ]
    front = [
        draw.area(*draw.xy(shape), "fit-faint"),
        draw.line(*draw.xy(shape), "fit", _("penalty")).unlisted(),
        draw.line(
            *draw.xy(quadratic.contour(float(quadratic.loss(found.solution)))),
            "train",
            lazy_gettext("loss"),
        ),
        draw.line(*draw.xy(found.path), "ink", lazy_gettext("path"), width=1.2, dash="dot"),
        draw.points(
            *draw.xy(found.solution), "test", lazy_gettext("solution"), size=11, symbol="circle"
        ),
    ]
    return _plane(quadratic, behind, front)


def _alpha_axis() -> Axis:
    return axes.log("alpha", (ALPHAS[0], ALPHAS[-1]), most=4)


def weights_figure(found: PenalisedFit, alpha: float) -> Figure:
    series = [
        draw.line(ALPHAS, found.path[:, 0], "class1", "w₁"),
        draw.line(ALPHAS, found.path[:, 1], "class0", "w₂", dash="longdash"),
        draw.upright(alpha),
    ]
    y = axes.linear(_("weight"), LIMITS, zeroline=True, zerolinecolor=colour("faint"))
    return Figure(series, _alpha_axis(), y, margin={"l": 3})


def budget_figure(found: PenalisedFit, ratio: float, alpha: float) -> Figure:
    budgets = compute.penalty(found.path, ratio)
    ys = (0, 2.0 ** np.ceil(np.log2(1.05 * budgets.max() or 1)))
    series = [
        draw.line(ALPHAS, budgets, "fit", _("budget t")).unlisted().hovering(ALPHA_HOVER),
        draw.points([alpha], [found.budget], "test", size=10, symbol="circle"),
    ]
    return Figure(series, _alpha_axis(), axes.linear(_("budget t"), ys), margin={"l": 3.4})


def edge_figure(quadratic: QuadraticLoss, ratio: float, found: PenalisedFit) -> Figure:
    edge = compute.outline(ratio, found.budget)
    losses = quadratic.loss(edge)
    angle = np.degrees(np.arctan2(found.solution[1], found.solution[0])) % 360
    # Turned so that the unpenalised optimum's side of the shape is in the middle.
    middle = 90 * round(np.degrees(np.arctan2(quadratic.w2, quadratic.w1)) / 90)
    around = (np.degrees(compute.ANGLES[:-1]) - middle + 180) % 360 - 180
    order = around.argsort()

    w, solution = edge[order], found.solution
    place = (angle - middle + 180) % 360 - 180
    solver = draw.points(
        [place], [quadratic.loss(solution)], "test", _("solver"), size=10, symbol="circle"
    )
    series = [
        draw.line(around[order], losses[order], "train", _("loss"))
        .unlisted()
        .with_columns({"w₁": w[:, 0], "w₂": w[:, 1]}),
        solver.with_columns({"w₁": solution[0], "w₂": solution[1]}),
    ]
    names = ["+w₁", "+w₂", "−w₁", "−w₂"]
    ticks = {float(at): names[(at + middle) // 90 % 4] for at in range(-180, 181, 90)}
    x = axes.linear(_("place on the edge"), (-195, 195), ticks)
    top = 2.0 ** np.ceil(
        np.log2(1.05 * max(float(quadratic.loss(-quadratic.optimum)), losses.max(), 0.1))
    )
    return Figure(
        series, x, axes.linear(_("loss (lower is better)"), (-0.04 * top, top)), margin={"l": 3.4}
    )


def walk_figure(quadratic: QuadraticLoss, path: Floats, solution: Floats) -> Figure:
    front = [
        draw.points(
            *draw.xy(solution), "test", lazy_gettext("solution"), size=15, symbol="circle-open"
        ),
        draw.line(*draw.xy(path), "fit", width=1.5),
        draw.points(*draw.xy(path), "fit", lazy_gettext("steps"), size=4),
        draw.points(*draw.xy(path[-1:]), "fit", size=9),
    ]
    return _plane(quadratic, [], front)


def _step_axis() -> Axis:
    return axes.linear(_("step"), (0, compute.STEPS))


def jitter_figure(
    subgradient: Floats, proximal: Floats, name: str, centre: float, reach: float
) -> Figure:
    steps, ys = np.arange(len(proximal)), axes.steady((centre - reach, centre + reach))
    series = [
        draw.line(steps, subgradient, "class0", _("subgradient"), width=1.5),
        draw.line(steps, proximal, "class1", _("proximal"), width=2.5),
    ]
    return Figure(series, _step_axis(), axes.linear(name, ys))


def excess_figure(excesses: list[Floats]) -> Figure:
    ys, steps = (1e-10, 1e2), np.arange(len(excesses[0]))
    styles = [
        ("class2", "L2", "dot"),
        ("class0", _("subgradient"), "solid"),
        ("class1", _("proximal"), "longdash"),
    ]
    series = [
        draw.line(steps, excess, role, name, dash=dash)
        for excess, (role, name, dash) in zip(excesses, styles, strict=True)
    ]
    return Figure(series, _step_axis(), axes.log(_("excess (lower is better)"), ys))
