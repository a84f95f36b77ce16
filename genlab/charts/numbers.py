"""The true numbers behind a chart, as a table.

A trace counts if it has a name or answers the pointer, unless `figure.meaning` says what it stands
for. Whiskers and bands become the low and high ends of the marks that they surround.
"""

import html
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from genlab.charts.exact import exactly
from genlab.charts.figure import Axis, Trace
from genlab.charts.panels import Chart
from genlab.errors import InputError
from genlab.language import _


def numbers_of(draw_panel: Callable[[], Chart]) -> pd.DataFrame:
    """Draw a chart again, with a row for each mark, headed in the viewer's language."""
    with exactly():
        chart = draw_panel()
    if not isinstance(chart, Chart):
        raise InputError(_("Only a chart has numbers to download."))
    traces, layout = chart.figure["data"], chart.figure["layout"]
    axes = {side: layout[f"{side}axis"] for side in "xy"}
    marks = [(trace, rows) for trace in traces if len(rows := _marks(trace, axes))]
    for trace in traces:
        _add_ends(trace, marks)
    if not marks:
        return pd.DataFrame(columns=[_title(axis) for axis in axes.values()])
    table = pd.concat([rows for _trace, rows in marks], ignore_index=True)
    if not any(table["series"]):
        del table["series"]
        if _names(axes["y"]):  # a star over a named row says nothing new
            table = table.drop_duplicates(["x", "y"])
    titles = {
        "series": _("series"),
        "curve": _("curve"),
        **{side: _title(axis) for side, axis in axes.items()},
        "low": _("low end"),
        "high": _("high end"),
        "count": _("count"),
    }
    # Rows that are known by name read best with the name first.
    order = [
        "series",
        "curve",
        *("xy" if not _names(axes["y"]) or traces[0]["type"] == "heatmap" else "yx"),
    ]
    table = table[[key for key in dict.fromkeys([*order, *table]) if key in table]]
    return table.rename(columns=titles).reset_index(drop=True)


def _title(axis: Axis) -> str:
    return html.unescape(axis["title"]["text"]) or _("name")


def _names(axis: Axis) -> list[str]:
    """What stands at 0, 1, 2, … on an axis of names."""
    ticks = axis.get("ticktext", [])
    named = sorted(axis["range"]) == [-0.5, len(ticks) - 0.5]
    return [html.unescape(tick) for tick in ticks] if named else []


def _marks(trace: Trace, axes: dict[str, Axis]) -> pd.DataFrame:
    columns = _drawn(trace, axes) if "meaning" not in trace else trace["meaning"]
    return pd.DataFrame({"series": trace.get("name", "")} | columns if columns else None)


def _drawn(trace: Trace, axes: dict[str, Axis]) -> dict[str, Any]:
    if "fill" in trace or not (trace.get("name") or trace.get("hovertemplate")):
        return {}
    if trace["type"] == "heatmap":  # shaded by share, with the counts for the pointer
        y, x = np.indices(trace["z"].shape).reshape(2, -1)
        columns: dict[str, Any] = {"x": x, "y": y, "count": np.ravel(trace["customdata"])}
    else:
        x, y = np.asarray(trace["x"]), np.asarray(trace["y"])
        if _names(axes["y"]) and trace["type"] == "scatter":
            x = np.asarray(trace.get("customdata", x))  # a mark off the chart is drawn at its edge
        gaps = np.isnan(x)
        columns = {"x": x[~gaps], "y": y[~gaps]}
        if gaps.any():
            columns["curve"] = pd.array(1 + gaps.cumsum()[~gaps], dtype="Int64")
    for side, axis in axes.items():
        if names := _names(axis):
            columns[side] = [names[round(at)] for at in columns[side]]
    return columns


def _ends(trace: Trace) -> tuple[str, Any, Any, Any] | None:
    """For a band or whiskers: the axis that they stand along, their places, and both ends."""
    if "meaning" in trace or trace.get("name") or trace["type"] != "scatter":
        return None
    x, y = trace["x"], trace["y"]
    if "-band" in trace.get("fillcolor", ""):
        half = len(x) // 2
        return "x", x[:half], y[:half], y[half:][::-1]
    if trace["mode"] == "lines" and len(x) and len(x) % 3 == 0 and np.isnan(x[2::3]).all():
        for along, at, ends in (("x", x, y), ("y", y, x)):
            if (at[::3] == at[1::3]).all():
                return along, at[::3], ends[::3], ends[1::3]
    return None


def _role(trace: Trace) -> str:
    style = trace.get("line") or trace.get("marker") or {}
    return trace.get("fillcolor", style.get("color", "")).replace("-band", "")


def _add_ends(trace: Trace, marks: list[tuple[Trace, pd.DataFrame]]) -> None:
    """Give them to the marks at the same places, those of the same colour before any other."""
    if (ends := _ends(trace)) is None:
        return
    along, at, low, high = ends
    for owner, rows in sorted(marks, key=lambda mark: _role(mark[0]) != _role(trace)):
        if len(rows) == len(at) and np.array_equal(owner.get(along, ()), at):
            rows["low"], rows["high"] = low, high
            return
