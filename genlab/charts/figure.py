"""A figure is series on two axes. Its picture and its table are both made from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from genlab.charts.axes import Axis, colour
from genlab.charts.draw import Series, drawn
from genlab.language import _, translate

MARGIN = {"l": 4.4, "r": 0.8, "t": 0.5, "b": 3.1}  # in em


@dataclass(frozen=True)
class Figure:
    series: Sequence[Series]  # from the back to the front
    x: Axis
    y: Axis
    margin: Mapping[str, float] = field(default_factory=dict)  # where it differs from `MARGIN`

    def plotly(self) -> dict[str, Any]:
        """The figure as Plotly describes one, with margins in em and colours as CSS variables."""
        return {
            "data": [trace for each in self.series for trace in drawn(each, self.x, self.y)],
            "layout": {
                "xaxis": self.x.layout(),
                "yaxis": self.y.layout(),
                "margin": MARGIN | dict(self.margin),
                "font": {"color": colour("muted")},
                "paper_bgcolor": "rgba(0,0,0,0)",
                "plot_bgcolor": "rgba(0,0,0,0)",
                "hoverlabel": {"bgcolor": colour("paper"), "font": {"color": colour("ink")}},
                "showlegend": False,
                "dragmode": False,
            },
        }

    def table(self) -> pd.DataFrame:
        """A row for each mark of each named series, headed in the viewer's language."""
        parts = [self._rows(each) for each in self.series if each.name]
        table = pd.concat([rows for rows in parts if len(rows)] or parts, ignore_index=True)
        titles = {
            "series": _("series"),
            "curve": _("curve"),
            "x": translate(self.x.title) or _("name"),
            "y": translate(self.y.title) or _("name"),
            "low": _("low end"),
            "high": _("high end"),
        }
        order = [key for key in dict.fromkeys([*titles, *table]) if key in table]
        if table["series"].nunique() < 2:
            order.remove("series")
        return table[order].rename(columns=titles)

    def _rows(self, series: Series) -> pd.DataFrame:
        arrays = np.broadcast_arrays(*series.columns.values())
        rows = pd.DataFrame(
            {key: array.ravel() for key, array in zip(series.columns, arrays, strict=True)}
        )
        if series.style.get("mode") == "lines" and arrays[0].ndim == 2:
            rows["curve"] = pd.array(1 + np.indices(arrays[0].shape)[0].ravel(), dtype="Int64")
        if "x" in rows:
            rows = rows.dropna(subset="x")  # a gap in a line
        lookups: dict[str, Any] = {"x": self.x.names, "y": self.y.names, **series.names}
        for key, names in lookups.items():
            if names and key in rows:
                rows[key] = [translate(names[round(at)]) for at in rows[key]]
        return rows.assign(series=translate(series.name))
