"""Classes in the plane, and what a nearest-neighbour classifier sees."""

import numpy as np

from genlab.arrays import Floats, Labels
from genlab.charts import figure as draw
from genlab.charts.figure import Figure, Trace
from genlab.data import Dataset
from genlab.lessons.grid_search import Flattery
from genlab.lessons.plane import Plane


def class_points(data: Dataset, size: float = 6) -> list[Trace]:
    edge = {"line": {"color": draw.colour("paper"), "width": 0.5}}
    return [
        draw.points(*data.X[data.y == i].T, f"class{i}", name, size=size, marker=edge)
        for i, name in enumerate(data.classes)
    ]


def plane_figure(
    area: Plane, shade: Floats, data: Dataset, more: list[Trace], *, smooth: bool = False
) -> Figure:
    """The rows over a map. `shade` runs from the first class, 0, to the last."""
    last = len(data.classes) - 1
    shades = [[i / last, draw.colour(f"region{i}")] for i in range(last + 1)]
    if smooth:
        shades.insert(1, [0.5, draw.colour("paper")])
    heat = {
        "type": "heatmap",
        "x0": area.x[0],
        "dx": area.x[1] - area.x[0],
        "y0": area.y[0],
        "dy": area.y[1] - area.y[0],
        "z": shade.reshape(len(area.y), len(area.x)),
        "zmin": 0,
        "zmax": last,
        "zsmooth": "fast",
        "colorscale": shades,
        "showscale": False,
        "hoverinfo": "skip",
    }
    x, y = (
        draw.axis(name, (mesh[0], mesh[-1]), showgrid=False)
        for name, mesh in zip(data.columns, (area.x, area.y), strict=True)
    )
    return draw.figure([heat, *more, *class_points(data)], x, y, margin={"l": 3.6})


def ball_figure(ball: Floats, circle: Floats) -> Figure:
    ticks, square = {-1.0: "−1", 0.0: "0", 1.0: "1"}, {"constrain": "domain"}
    traces = [
        draw.area(*ball.T, "fit-faint"),
        draw.line(*circle.T, "faint", width=1),
        draw.line(*ball.T, "fit"),
    ]
    x = draw.axis("first difference", (-1.2, 1.2), ticks, **square)
    y = draw.axis("second difference", (-1.2, 1.2), ticks, scaleanchor="x", **square)
    return draw.figure(traces, x, y, margin={"l": 3.2})


def digit_figure(image: Floats, label: int, neighbors: Floats, votes: Labels) -> Figure:
    """An 8 x 8 image, large, beside its neighbours in order, each above its own label."""
    across = next(n for n in (3, 4, 5, 6, 7) if len(neighbors) <= n * (2 if n < 5 else 3))
    down = -(-len(neighbors) // across)
    mosaic = np.full((13 * down, 10 * across), np.nan)
    row, column = np.divmod(np.arange(len(neighbors)), across)
    for top, left, neighbor in zip(13 * row, 10 * column, neighbors, strict=True):
        mosaic[top : top + 8, left : left + 8] = neighbor.reshape(8, 8)
    zoom = across / 2
    height, start = max(13 * down, 8 * zoom + 5), 8 * zoom + 4

    def picture(z: Floats, left: float, pixel: float) -> Trace:
        place = {"x0": left + pixel / 2, "dx": pixel, "y0": pixel / 2, "dy": pixel}
        ink = [[0, draw.colour("wash")], [1, draw.colour("ink")]]
        style = {"zmin": 0, "zmax": 16, "colorscale": ink, "showscale": False, "hoverinfo": "skip"}
        return {"type": "heatmap", "z": z, **place, **style}

    def captions(chosen: Labels, role: str, mark: str) -> Trace:
        text = [f"<b>{vote}</b> {mark}" for vote in votes[chosen]]
        return draw.labels(start + 10 * column[chosen] + 4, 13 * row[chosen] + 10.2, text, role)

    traces = [
        picture(image.reshape(8, 8), 0, zoom),
        picture(mosaic, start, 1),
        draw.labels([4 * zoom], [8 * zoom + 2.2], [f"really a <b>{label}</b>"], "ink"),
        captions(votes == label, "good", "✓"),
        captions(votes != label, "bad", "✕"),
    ]
    hidden = {"visible": False, "constrain": "domain"}
    x = draw.axis("", (0, start + 10 * across - 2), **hidden)
    y = draw.axis("", (height, 0), scaleanchor="x", **hidden)
    return draw.figure(traces, x, y, margin={"l": 0, "r": 0, "b": 0})


def flattery_figure(result: Flattery) -> Figure:
    splits = np.arange(1, len(result.tuned) + 1)
    traces = [
        draw.error_bars(splits, result.untouched, result.tuned, "muted"),
        draw.points(splits, result.tuned, "test", "tuned on", size=7),
        draw.points(splits, result.untouched, "truth", "untouched", size=6),
    ]
    ys = draw.padded([result.tuned, result.untouched], 0.1)
    y = draw.axis("accuracy (higher is better)", (ys[0], min(ys[1], 1.002)), tickformat=".1~%")
    return draw.figure(
        traces, draw.axis("random split", (0.3, len(splits) + 0.7)), y, margin={"l": 4.8}
    )
