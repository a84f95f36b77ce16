"""Figures as plain dicts, which cost a twentieth of Plotly's classes to build.

Colours are CSS variables, which the board resolves for the theme. A figure redraws fastest when
only its traces' x, y, text and customdata change, so an absent mark is an empty trace.
"""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats
from genlab.charts.exact import exact
from genlab.charts.words import as_text
from genlab.language import lazy_gettext, translate
from genlab.numerals import short

Figure = dict[str, Any]
Trace = dict[str, Any]
Axis = dict[str, Any]
Range = tuple[float, float]

# Each role differs from the others in dash and marker as well as in colour.
DASH = {"validation": "dashdot", "test": "dot", "truth": "dash"}
SYMBOL = {"validation": "square", "test": "diamond", "class1": "square", "class2": "triangle-up"}


SIDES = {
    "train": lazy_gettext("train"),
    "test": lazy_gettext("test"),
    "validation": lazy_gettext("validation"),
}


def colour(role: str) -> str:
    return f"var(--{role})"


def figure(traces: Sequence[Trace], x: Axis, y: Axis, **layout: Any) -> Figure:
    if not exact():
        _shorten(traces, "x", x)
        _shorten(traces, "y", y)
    return {
        "data": list(traces),
        "layout": {
            "xaxis": x,
            "yaxis": y,
            "margin": {"l": 4.4, "r": 0.8, "t": 0.5, "b": 3.1} | layout.pop("margin", {}),  # in em
            "font": {"color": colour("muted")},
            "paper_bgcolor": "rgba(0,0,0,0)",
            "plot_bgcolor": "rgba(0,0,0,0)",
            "hoverlabel": {"bgcolor": colour("paper"), "font": {"color": colour("ink")}},
            "showlegend": False,
            "dragmode": False,
            **layout,
        },
    }


def _shorten(traces: Sequence[Trace], side: str, axis: Axis) -> None:
    """Drop the digits of long lines that are far finer than a pixel."""
    width = abs(axis["range"][1] - axis["range"][0])
    if axis["type"] != "linear" or not 1e-100 < width < 1e100:
        return
    for trace in traces:
        if trace.get("mode") in ("lines", "none") and len(trace[side]) > 30:
            trace[side] = trace[side].round(5 - math.ceil(math.log10(width)))


def axis(title: str, limits: Range, ticks: dict[float, str] | None = None, **more: Any) -> Axis:
    """An axis that holds still."""
    labels = {} if ticks is None else {"tickvals": list(ticks), "ticktext": list(ticks.values())}
    return {
        "title": {"text": translate(title), "standoff": 4},
        "range": [float(limit) for limit in limits],
        "type": "linear",
        "fixedrange": True,
        "zeroline": False,
        "tickangle": 0,
        "showline": True,
        "linecolor": colour("faint"),
        "gridcolor": colour("grid"),
        **labels,
        **more,
    }


def log_axis(title: str, limits: Range, most: int = 6) -> Axis:
    """A log axis with at most about `most` round ticks."""
    low, high = map(math.log10, limits)
    return axis(title, (low, high), _log_ticks(low, high, most), type="log")


@lru_cache(256)
def _log_ticks(low: float, high: float, most: int) -> dict[float, str]:
    decades = range(math.floor(low), math.ceil(high) + 1)
    candidates = (
        [step * 10.0**decade for decade in decades if decade % every == 0 for step in steps]
        for steps, every in [((1, 1.5, 2, 3, 5, 7), 1), ((1, 2, 5), 1), ((1, 3), 1)]
        + [((1,), every) for every in (1, 2, 3, 6, 12, 50)]
    )
    inside = ([t for t in ticks if low <= math.log10(t) <= high] for ticks in candidates)
    return {t: short(t) for t in next((ticks for ticks in inside if len(ticks) <= most), [])}


def steady(limits: Range) -> Range:
    """A range widened to round ends, so that it stays put while what it holds moves a little."""
    step = 2.0 ** round(math.log2((limits[1] - limits[0]) / 12))
    return math.floor(limits[0] / step) * step, math.ceil(limits[1] / step) * step


def steady_log(limits: Range, steps: int = 3) -> Range:
    """The same for a log axis, with so many ends to choose from in a decade."""
    low, high = (steps * math.log10(limit) for limit in limits)
    return 10 ** (math.floor(low) / steps), 10 ** (math.ceil(high) / steps)


def padded(values: ArrayLike, share: float = 0.06) -> Range:
    low, high = float(np.asarray(values).min()), float(np.asarray(values).max())
    margin = share * ((high - low) or 1.0)
    return low - margin, high + margin


def clipped(values: ArrayLike, low: float, high: float) -> Floats:
    return np.asarray(values) if exact() else np.minimum(np.maximum(values, low), high)


def rounded(values: Floats, decimals: int) -> Floats:
    """Fewer digits to send."""
    return values if exact() else values.round(decimals)


def meaning(trace: Trace, columns: Callable[[], dict[str, Any]]) -> Trace:
    """Say what a trace stands for, where that is not its x and y. Only a download asks.

    The columns "x" and "y" take the axes' titles, and "series" is by default the trace's name.
    """
    return trace | {"meaning": columns()} if exact() else trace


def decoration(trace: Trace) -> Trace:
    return meaning(trace, dict)


def tamed(values: ArrayLike, limits: Range) -> Floats:
    """Values far off a linear axis, brought near enough for the browser to draw towards them."""
    reach = 100 * (limits[1] - limits[0])
    return clipped(values, limits[0] - reach, limits[1] + reach)


def floored(values: ArrayLike, limits: Range) -> Floats:
    """Values for a log axis, on which a zero would leave a gap. They run off the bottom instead."""
    return clipped(values, limits[0] / 100, 1e300)


def _scatter(x: ArrayLike, y: ArrayLike, name: str, more: dict[str, Any]) -> Trace:
    said, hover = translate(name), {"hoverinfo": "skip"}
    if name or "hovertemplate" in more:
        hover = {"hovertemplate": f"%{{x:.4~g}}, %{{y:.4~g}}<extra>{as_text(said)}</extra>"}
    return {
        "type": "scatter",
        "x": np.asarray(x),
        "y": np.asarray(y),
        "name": said,
        **({"meta": {"message": name.message}} if isinstance(name, lazy_gettext) else {}),
        "showlegend": bool(name),
        **hover,
        **more,
    }


def line(
    x: ArrayLike,
    y: ArrayLike,
    role: str,
    name: str = "",
    *,
    width: float = 2,
    dash: str = "",
    **more: Any,
) -> Trace:
    style = {"color": colour(role), "width": width, "dash": dash or DASH.get(role, "solid")}
    return _scatter(x, y, name, {"mode": "lines", "line": style | {"simplify": False}, **more})


def points(
    x: ArrayLike,
    y: ArrayLike,
    role: str,
    name: str = "",
    *,
    size: float = 6,
    symbol: str = "",
    **more: Any,
) -> Trace:
    marker = {"color": colour(role), "size": size, "symbol": symbol or SYMBOL.get(role, "circle")}
    if symbol.endswith("-open"):
        marker["line"] = {"width": 1.5}
    return _scatter(
        x, y, name, {"mode": "markers", "marker": marker | more.pop("marker", {}), **more}
    )


def labels(
    x: ArrayLike,
    y: ArrayLike,
    text: Sequence[str],
    role: str = "muted",
    where: str = "middle center",
) -> Trace:
    style = {"text": list(text), "textposition": where, "textfont": {"color": colour(role)}}
    return _scatter(x, y, "", {"mode": "text", **style})


def area(x: ArrayLike, y: ArrayLike, role: str, name: str = "") -> Trace:
    """A filled outline. NaN starts a new one."""
    fill = {"mode": "none", "fill": "toself", "fillcolor": colour(role), "showlegend": bool(name)}
    return _scatter(x, y, name, fill | {"hovertemplate": None, "hoverinfo": "skip"})


def band(x: ArrayLike, low: ArrayLike, high: ArrayLike, role: str, name: str = "") -> Trace:
    return area(np.append(x, np.flip(x)), np.append(low, np.flip(high)), f"{role}-band", name)


def xy(places: ArrayLike) -> tuple[Floats, Floats]:
    """Points in the plane, or a single one, as their x and their y."""
    x, y = np.reshape(places, (-1, 2)).T
    return x, y


def joined(rows: ArrayLike) -> Floats:
    """Rows end to end with gaps between, so that one trace draws many lines."""
    rows = np.asarray(rows)
    rows = rows[:, None] if rows.ndim == 1 else rows
    spaced = np.full((len(rows), rows.shape[1] + 1), np.nan)
    spaced[:, :-1] = rows
    return spaced.ravel()


def error_bars(x: ArrayLike, low: ArrayLike, high: ArrayLike, role: str) -> Trace:
    ends = joined(np.column_stack([x, x])), joined(np.column_stack([low, high]))
    return line(*ends, role, width=1, dash="solid", opacity=0.6)


def cursor(x: float, limits: Range, name: str = "") -> Trace:
    """The upright line that marks a slider's value."""
    return upright(x, limits, "fit", name)


def upright(x: float, limits: Range, role: str, name: str = "", dash: str = "") -> Trace:
    mark = line(
        [x, x], limits, role, name, width=1.5, dash=dash, hovertemplate=None, hoverinfo="skip"
    )
    return decoration(mark)


def level(y: float, limits: Sequence[float], role: str, name: str, **more: Any) -> Trace:
    """One value, drawn right across the chart."""
    return meaning(
        line(limits, [y] * len(limits), role, name, **more),
        lambda: {"y": [y] if len(limits) else []},
    )


def bars(x: ArrayLike, y: ArrayLike, role: str, name: str = "", **more: Any) -> Trace:
    style = {"type": "bar", "width": 0.75, "marker": {"color": colour(role)}}
    return _scatter(x, y, name, style | more)


def cells(z: ArrayLike, limits: Range, roles: Sequence[str], **more: Any) -> Trace:
    """A heat map whose colours run evenly through `roles`, with no colour bar unless asked."""
    shades = [[i / (len(roles) - 1), colour(role)] for i, role in enumerate(roles)]
    scale = {"zmin": limits[0], "zmax": limits[1], "colorscale": shades, "showscale": False}
    return {"type": "heatmap", "z": np.asarray(z), **scale, "hoverinfo": "skip", **more}


def key(role: str, name: str) -> Trace:
    """A legend entry for a colour that no trace of its own draws."""
    return area([np.nan], [np.nan], role, name)


def listing(figure: Figure, *messages: str) -> Figure:
    """Keep only these entries of the legend, where charts side by side can share one.

    An entry is known by the message of its lazy name, which is the same in every language.
    """
    for trace in figure["data"]:
        trace["showlegend"] = trace.get("meta", {}).get("message") in messages
    return figure
