"""Classes in the plane, and a classifier's answers there."""

from functools import partial
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy.special import expit

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import colour
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.data import Dataset
from genlab.experiments.plane import Plane
from genlab.language import _


def class_points(data: Dataset, size: float = 6) -> list[Series]:
    edge = {"line": {"color": colour("paper"), "width": 0.5}}
    return [
        draw.points(*draw.xy(data.X[data.y == i]), f"class{i}", name, size=size, marker=edge)
        for i, name in enumerate(data.classes)
    ]


def plane_figure(
    area: Plane, shade: Floats, data: Dataset, boundary: Floats | None = None
) -> Figure:
    """The rows over a map of predicted classes, or, with a `boundary`, of the second's chance."""
    roles = [f"region{i}" for i in range(len(data.classes))]
    z, limits = shade.reshape(len(area.y), len(area.x)), (0, len(roles) - 1)
    style: dict[str, Any] = {"zsmooth": "fast"}
    if boundary is None:
        title, lines = _("predicted class"), []
        style["names"] = data.classes
    else:
        title, roles = _("chance of {name}", name=data.classes[1]), ["sure0", "paper", "sure1"]
        lines = [draw.line(*draw.xy(boundary), "ink", "50%").hovering("")]
        style["shade"] = partial(np.round, decimals=2)  # fewer digits to send
    series = [draw.cells(area.x, area.y, z, title, limits, roles, **style), *lines]
    x, y = (
        axes.of_column(name, (mesh[0], mesh[-1]), showgrid=False)
        for name, mesh in zip(data.columns, (area.x, area.y), strict=True)
    )
    return Figure([*series, *class_points(data)], x, y, margin={"l": 3.6})


def probability_figure(area: Plane, log_odds: Floats, data: Dataset) -> Figure:
    lines = contour_generator(
        area.x, area.y, log_odds.reshape(len(area.y), -1), line_type="ChunkCombinedNan"
    )
    (boundary,) = lines.lines(0)[0]
    found = np.empty((0, 2)) if boundary is None else np.asarray(boundary)
    return plane_figure(area, expit(log_odds), data, found)
