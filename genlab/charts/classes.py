"""Classes in the plane, and what a nearest-neighbour classifier sees."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.special import expit

from genlab.arrays import Floats, Mask
from genlab.charts import figure as draw
from genlab.charts.errors import ACCURACY
from genlab.charts.figure import Figure, Trace
from genlab.charts.words import as_text
from genlab.data import Dataset
from genlab.language import _, say
from genlab.lessons.grid_search import Flattery
from genlab.lessons.plane import Plane


def class_points(data: Dataset, size: float = 6) -> list[Trace]:
    edge = {"line": {"color": draw.colour("paper"), "width": 0.5}}
    return [
        draw.points(*draw.xy(data.X[data.y == i]), f"class{i}", name, size=size, marker=edge)
        for i, name in enumerate(data.classes)
    ]


def plane_figure(
    area: Plane, shade: Floats, data: Dataset, boundary: Floats | None = None
) -> Figure:
    """The rows over a map of predicted classes, or, with a `boundary`, of the second's chance."""
    roles = [f"region{i}" for i in range(len(data.classes))]
    steps = {
        "x0": area.x[0],
        "dx": area.x[1] - area.x[0],
        "y0": area.y[0],
        "dy": area.y[1] - area.y[0],
    }
    shades = roles if boundary is None else ["sure0", "paper", "sure1"]
    z = shade.reshape(len(area.y), len(area.x))

    def places() -> dict[str, Any]:
        x, y = draw.xy(area.points)
        if boundary is None:
            title, values = (
                _("predicted class"),
                np.array([say(c) for c in data.classes])[shade.astype(int)],
            )
        else:
            title, values = _("chance of {name}", name=data.classes[1]), shade
        return {"series": _("map"), "x": x, "y": y, title: values}

    traces = [
        draw.meaning(draw.cells(z, (0, len(roles) - 1), shades, zsmooth="fast", **steps), places)
    ]
    if boundary is not None:
        traces.append(
            draw.line(*draw.xy(boundary), "ink", "50%", hovertemplate=None, hoverinfo="skip")
        )
    x, y = (
        draw.axis(as_text(name), (mesh[0], mesh[-1]), showgrid=False)
        for name, mesh in zip(data.columns, (area.x, area.y), strict=True)
    )
    return draw.figure([*traces, *class_points(data)], x, y, margin={"l": 3.6})


def chance_figure(area: Plane, log_odds: Floats, data: Dataset) -> Figure:
    lines = contour_generator(
        area.x, area.y, log_odds.reshape(len(area.y), -1), line_type="ChunkCombinedNan"
    )
    (boundary,) = lines.lines(0)[0]
    found = np.empty((0, 2)) if boundary is None else draw.rounded(np.asarray(boundary), 3)
    return plane_figure(area, draw.rounded(expit(log_odds), 2), data, found)


def ball_figure(ball: Floats, circle: Floats) -> Figure:
    ticks = {-1.0: "−1", 0.0: "0", 1.0: "1"}
    square: dict[str, Any] = {"constrain": "domain"}
    traces = [
        draw.area(*draw.xy(ball), "fit-faint"),
        draw.line(*draw.xy(circle), "faint", width=1),
        draw.meaning(draw.line(*draw.xy(ball), "fit"), lambda: {"x": ball[:, 0], "y": ball[:, 1]}),
    ]
    x = draw.axis(_("first difference"), (-1.2, 1.2), ticks, **square)
    y = draw.axis(_("second difference"), (-1.2, 1.2), ticks, scaleanchor="x", **square)
    return draw.figure(traces, x, y, margin={"l": 3.2})


def digit_figure(
    images: Floats, captions: Sequence[str], right: Mask, lead: tuple[Floats, str] | None = None
) -> Figure:
    """8 x 8 images in reading order above their captions, with a large `lead` at the left."""
    across = next(n for n in range(3, 99) if len(images) <= n * (2 if n < 5 else 3))
    down = -(-len(images) // across)
    mosaic = np.full((13 * down, 10 * across), np.nan)
    row, column = np.divmod(np.arange(len(images)), across)
    for top, left, image in zip(13 * row, 10 * column, images, strict=True):
        mosaic[top : top + 8, left : left + 8] = image.reshape(8, 8)
    zoom = across / 2 if lead else 0
    height, start = max(13 * down, 8 * zoom + 5), 8 * zoom + 4 if lead else 0

    def picture(z: Floats, left: float, pixel: float) -> Trace:
        return draw.cells(
            z, (0, 16), ["wash", "ink"], x0=left + pixel / 2, dx=pixel, y0=pixel / 2, dy=pixel
        )

    def below(chosen: Mask, role: str) -> Trace:
        text = np.array(captions)[chosen].tolist()
        return draw.labels(start + 10 * column[chosen] + 4, 13 * row[chosen] + 10.2, text, role)

    def pixels(shown: Floats, words: Sequence[str]) -> dict[str, Any]:
        plain = [re.sub("</?b>", "", each) for each in words]
        values = shown.reshape(-1, 64).T
        return {"series": plain} | {_("pixel {at}", at=at): v for at, v in enumerate(values, 1)}

    traces = [
        draw.meaning(picture(mosaic, start, 1), lambda: pixels(images, captions)),
        below(right, "good"),
        below(~right, "bad"),
    ]
    if lead:
        large = picture(lead[0].reshape(8, 8), 0, zoom)
        traces.append(draw.meaning(large, lambda: pixels(lead[0], [lead[1]])))
        traces.append(draw.labels([4 * zoom], [8 * zoom + 2.2], [lead[1]], "ink"))
    hidden: dict[str, Any] = {"visible": False, "constrain": "domain"}
    x = draw.axis("", (0, start + 10 * across - 2), **hidden)
    y = draw.axis("", (height, 0), scaleanchor="x", **hidden)
    return draw.figure(traces, x, y, margin={"l": 0, "r": 0, "b": 0})


def flattery_figure(result: Flattery) -> Figure:
    splits = np.arange(1, len(result.tuned) + 1)
    traces = [
        draw.decoration(draw.error_bars(splits, result.untouched, result.tuned, "muted")),
        draw.points(splits, result.tuned, "test", _("tuned on"), size=7),
        draw.points(splits, result.untouched, "truth", _("untouched"), size=6),
    ]
    ys = draw.padded([result.tuned, result.untouched], 0.1)
    y = draw.axis(ACCURACY, (ys[0], min(ys[1], 1.002)), tickformat=".1~%")
    return draw.figure(
        traces, draw.axis(_("random split"), (0.3, len(splits) + 0.7)), y, margin={"l": 4.8}
    )
