"""Series: columns of true numbers, each with a way to draw them.

A series with a name is in its chart's table and legend, and answers the pointer. One without is
only a guide for the eye. Each `role` names a colour in `board.css`, and `style` holds further keys
for Plotly. The board redraws fastest when only numbers change, so an absent mark is an empty
series.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats
from genlab.charts.axes import Axis, as_text, colour
from genlab.language import lazy_gettext, translate

type Trace = dict[str, Any]  # as Plotly describes one; its classes cost twenty times as much
type Columns = Mapping[str, Any]

# Each role differs from the others in dash and marker as well as in colour.
DASH = {"validation": "dashdot", "test": "dot", "truth": "dash"}
SYMBOL = {"validation": "square", "test": "diamond", "class1": "square", "class2": "triangle-up"}
ROW_SETS = {
    "train": lazy_gettext("train"),
    "test": lazy_gettext("test"),
    "validation": lazy_gettext("validation"),
}
X, Y = "{x}", "{y}"  # in a `hover` text, the true numbers under the pointer
NO_HOVER = {"hoverinfo": "skip"}


@dataclass(frozen=True)
class Series:
    """`columns` broadcast together. "x", "y", "low" and "high" are in the axes' units."""

    name: str
    columns: Columns
    traces: Callable[[Series, Axis, Axis], list[Trace]]  # how it is drawn
    role: str = "ink"
    style: Mapping[str, Any] = field(default_factory=dict)
    legend: bool = True
    hover: str | None = None  # by default, both numbers and the name; "" for none
    spread: Literal["band", "upright bars", "level bars"] = "band"  # the look of "low" and "high"
    names: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # of a column's 0, 1, 2, …

    def unlisted(self) -> Series:
        """Left out of the legend."""
        return replace(self, legend=False)

    def hovering(self, text: str) -> Series:
        """With this text under the pointer, or none. It is markup, in which `X` and `Y` stand."""
        return replace(self, hover=text)

    def with_columns(self, columns: Columns) -> Series:
        """With more columns for the table."""
        return replace(self, columns={**self.columns, **columns})

    def between(
        self,
        low: ArrayLike,
        high: ArrayLike,
        spread: Literal["band", "upright bars", "level bars"] = "band",
    ) -> Series:
        """With a band or error bars around it."""
        return replace(self.with_columns({"low": low, "high": high}), spread=spread)


def line(
    x: ArrayLike,
    y: ArrayLike,
    role: str,
    name: str = "",
    *,
    width: float = 2,
    dash: str = "",
    **style: Any,
) -> Series:
    """A curve, or one for each row of a two-dimensional `y`."""
    stroke = {"color": colour(role), "width": width, "dash": dash or DASH.get(role, "solid")}
    style = {"mode": "lines", "line": stroke | {"simplify": False}, **style}
    return Series(name, {"x": x, "y": y}, scatter, role, style)


def points(
    x: ArrayLike,
    y: ArrayLike,
    role: str,
    name: str = "",
    *,
    size: float = 6,
    symbol: str = "",
    at_edge: bool = False,
    **style: Any,
) -> Series:
    """Markers. With `at_edge`, those off the chart are drawn at its edge."""
    marker = {"color": colour(role), "size": size, "symbol": symbol or SYMBOL.get(role, "circle")}
    if symbol.endswith("-open"):
        marker["line"] = {"width": 1.5}
    style = {"mode": "markers", **style, "marker": marker | style.get("marker", {})}
    return Series(name, {"x": x, "y": y}, _at_edge if at_edge else scatter, role, style)


def bars(x: ArrayLike, y: ArrayLike, role: str, name: str, **style: Any) -> Series:
    """Bars from zero. They lie flat with `orientation="h"`."""
    style = {"type": "bar", "width": 0.75, "marker": {"color": colour(role)}, **style}
    return Series(name, {"x": x, "y": y}, scatter, role, style)


def labels(
    x: ArrayLike,
    y: ArrayLike,
    text: Sequence[str],
    role: str = "muted",
    where: str = "middle center",
    **style: Any,
) -> Series:
    """Words on the chart. They are markup, so a user's must go through `as_text`."""
    words = {"text": list(text), "textposition": where, "textfont": {"color": colour(role)}}
    return Series("", {"x": x, "y": y}, scatter, role, {"mode": "text", **words, **style})


def area(x: ArrayLike, y: ArrayLike, role: str, name: str = "") -> Series:
    """A filled outline, or one for each row. A name puts it in the legend, but not in the table."""
    fill = {"mode": "none", "fill": "toself", "fillcolor": colour(role)}
    entry = {"name": translate(name), "showlegend": bool(name)}
    return Series("", {"x": x, "y": y}, scatter, role, fill | entry)


def key(role: str, name: str) -> Series:
    """A legend entry for a colour that no series of its own draws."""
    return area([np.nan], [np.nan], role, name)


def layer(x: ArrayLike, base: Floats, height: Floats, role: str, name: str) -> Series:
    """One part of a stacked area, standing on `base`."""

    def traces(series: Series, x_axis: Axis, y_axis: Axis) -> list[Trace]:
        outline = _outline(series.columns["x"], base, base + series.columns["y"])
        return drawn(area(*outline, role, name), x_axis, y_axis)

    return Series(name, {"x": x, "y": height}, traces, role)


def level(y: float | None, role: str, name: str, **style: Any) -> Series:
    """One value, if there is one, drawn right across the chart."""
    guide = line((), (), role, name, **style)
    return replace(guide, columns={"y": [] if y is None else [y]}, traces=_across)


def upright(x: float, role: str = "fit", name: str = "", dash: str = "") -> Series:
    """A line from bottom to top. By default it marks a slider's value."""
    guide = line((), (), role, name, width=1.5, dash=dash)
    return replace(guide, columns={"x": [x]}, traces=_across, hover="")


def cells(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike,
    title: str,
    limits: tuple[float, float],
    roles: Sequence[str],
    *,
    shade: Callable[[Any], Any] = np.asarray,
    names: Sequence[str] = (),
    **style: Any,
) -> Series:
    """A heat map with a row of `z` for each `y`. Both `x` and `y` are evenly spaced.

    The colours run evenly through `roles` as `shade(z)` runs through `limits`. `title` heads the
    column of `z`, whose values 0, 1, 2, … may stand for `names`.
    """

    def traces(series: Series, x_axis: Axis, y_axis: Axis) -> list[Trace]:
        shades = [[i / (len(roles) - 1), colour(role)] for i, role in enumerate(roles)]
        trace = {"type": "heatmap", "z": shade(series.columns[title]), "showscale": False}
        for side in "xy":
            at = series.columns[side].ravel()
            trace |= {
                f"{side}0": float(at[0]),
                f"d{side}": float(at[1] - at[0]) if at[1:].size else 1,
            }
        trace |= {"zmin": limits[0], "zmax": limits[1], "colorscale": shades}
        return [trace | ({} if "hovertemplate" in style else NO_HOVER) | style]

    columns = {"x": np.asarray(x)[None], "y": np.asarray(y)[:, None], title: np.asarray(z)}
    return Series(title, columns, traces, names={title: names} if names else {})


def xy(places: ArrayLike) -> tuple[Floats, Floats]:
    """Points in the plane, or a single one, as their x and their y."""
    x, y = np.reshape(places, (-1, 2)).T
    return x, y


def circle(count: int) -> Floats:
    """So many points round the unit circle. The last is the first again."""
    angles = np.linspace(0, 2 * np.pi, count)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def drawn(series: Series, x: Axis, y: Axis) -> list[Trace]:
    """The traces that show a series on these axes."""
    return series.traces(series, x, y)


def scatter(series: Series, x: Axis, y: Axis, *, at_edge: bool = False) -> list[Trace]:
    """How lines, points and bars are drawn: any band or error bars, and then the marks."""
    columns, name = series.columns, translate(series.name)
    if series.style.get("mode") in ("lines", "none"):
        across, up = x.place_line(columns["x"]), y.place_line(columns["y"])
    else:
        across, up = x.place(columns["x"], at_edge=at_edge), y.place(columns["y"], at_edge=at_edge)
    if up.ndim == 2:
        across, up = _end_to_end(across, up)
    trace = {"type": "scatter", "x": across, "y": up, "name": name}
    trace |= {"showlegend": bool(name) and series.legend, **_hover(series, x, y, at_edge)}
    behind = drawn(_spread(series), x, y) if "low" in columns else []
    return [*behind, trace | dict(series.style)]


def _at_edge(series: Series, x: Axis, y: Axis) -> list[Trace]:
    return scatter(series, x, y, at_edge=True)


def _across(series: Series, x: Axis, y: Axis) -> list[Trace]:
    ((side, values),) = series.columns.items()
    ends = (y if side == "x" else x).limits[: 2 * len(values)]
    columns = {"x": ends, "y": ends, side: values * 2}
    # The ends are places already.
    x, y = (x, replace(y, warp=None)) if side == "x" else (replace(x, warp=None), y)
    return scatter(replace(series, columns=columns), x, y)


def _spread(series: Series) -> Series:
    x, y, low, high = (series.columns[name] for name in ("x", "y", "low", "high"))
    if series.spread == "band":
        return area(*_outline(x, low, high), f"{series.role}-band")
    ends = np.column_stack([low, high])
    if series.spread == "upright bars":
        at = np.column_stack([x, x])
        return line(at, ends, series.role, width=1, dash="solid", opacity=0.6)
    role = "ink" if series.style.get("type") == "bar" else series.role
    return line(ends, np.column_stack([y, y]), role, width=1.5, dash="solid")


def _outline(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> tuple[Floats, Floats]:
    return np.append(x, np.flip(x)), np.append(low, np.flip(high))


def _end_to_end(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Rows of places with gaps between them, so that one trace draws many lines."""
    spaced = np.full((2, len(y), y.shape[1] + 1), np.nan)
    spaced[0, :, :-1], spaced[1, :, :-1] = x, y
    x, y = spaced.reshape(2, -1)
    # A level run, like most of a lasso's path, needs only its ends.
    bends = np.ones(len(y), dtype=bool)
    bends[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])
    return x[bends], y[bends]


def _hover(series: Series, x: Axis, y: Axis, at_edge: bool) -> Trace:
    if not series.name or series.hover == "" or np.ndim(series.columns["y"]) == 2:
        return NO_HOVER
    text, true = series.hover or f"{X}, {Y}", list[list[Any]]()
    for side, axis in (("x", x), ("y", y)):
        shown, values = f"%{{{side}:.4~g}}", series.columns[side]
        if axis.names:
            shown = f"%{{customdata[{len(true)}]}}"
            true.append([as_text(str(axis.names[round(at)]), 120) for at in values])
        elif axis.warp or at_edge:  # the place is not the value
            shown = f"%{{customdata[{len(true)}]:.4~g}}"
            true.append(np.asarray(values).tolist())
        text = text.replace(f"{{{side}}}", shown)
    name = as_text(series.name) if series.legend else ""
    found: Trace = {"hovertemplate": f"{text}<extra>{name}</extra>"}
    return found | ({"customdata": list(zip(*true, strict=True))} if true else {})
