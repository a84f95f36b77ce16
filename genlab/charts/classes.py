"""Classes in the plane, and a classifier's answers there."""

from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.special import expit

from genlab.arrays import Floats
from genlab.charts import figure as draw
from genlab.charts.figure import Figure, Trace
from genlab.charts.words import as_text
from genlab.data import Dataset
from genlab.language import _, translate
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
                np.array([translate(c) for c in data.classes])[shade.astype(int)],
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
    found = np.empty((0, 2)) if boundary is None else np.asarray(boundary)
    return plane_figure(area, draw.rounded(expit(log_odds), 2), data, found)
