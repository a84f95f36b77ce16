"""A sweep over two parameters as a heat map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from genlab.arrays import Mask
from genlab.charts import draw
from genlab.charts.axes import Axis, colour
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.numerals import number, percent, short

SCORES = {"accuracy": lazy_gettext("accuracy"), "log_loss": lazy_gettext("log loss"), "mse": "MSE"}


def score_name(scoring: str) -> str:
    return translate(SCORES.get(scoring, scoring.replace("_", " ")))


@dataclass(frozen=True)
class Parameter:
    """One parameter's values, drawn as evenly spaced cells at 0, 1, 2, …"""

    parameter: str
    title: str
    values: Sequence[Any]
    ticks: Sequence[Any] = ()  # by default, all the values
    log: bool = False
    labels: Mapping[str, str] = field(default_factory=dict)  # for values that are words

    def position(self, value: Any) -> float:
        if value in self.values:
            return float(list(self.values).index(value))
        warp = np.log if self.log else np.asarray
        return float(np.interp(warp(value), warp(self.values), range(len(self.values))))

    def nearest(self, value: float) -> Any:
        return self.value_at(self.position(value))

    def value_at(self, position: float) -> Any:
        return self.values[min(max(round(position), 0), len(self.values) - 1)]

    def names(self, values: Sequence[Any]) -> list[str]:
        return [
            translate(self.labels[value]) if isinstance(value, str) else short(value)
            for value in values
        ]

    def axis(self) -> Axis:
        marked = [value for value in self.ticks or self.values if value in self.values]
        ticks = dict(zip(map(self.position, marked), self.names(marked), strict=True))
        names = {at: self.labels.get(value, value) for at, value in enumerate(self.values)}
        style = {"showgrid": False, "showline": False, "ticklen": 0}
        return Axis(self.title, (-0.5, len(self.values) - 0.5), ticks, names=names, style=style)


def heat_figure(
    result: Sweep,
    x: Parameter,
    y: Parameter,
    now: tuple[Any, Any] | None,
    *,
    near: str = lazy_gettext("within one SE"),
) -> Figure:
    """The scores, with the best cell, those near it and the sliders' cell marked.

    A setting that failed, or is still to come, leaves its cell blank.
    """
    keys = list(result.grid.setting(int(result.positions[0])))
    across = keys.index(x.parameter) < keys.index(y.parameter)  # the earlier key is outermost
    shape = (len(x.values), len(y.values))
    cells = np.arange(len(result.validation))
    cells = cells.reshape(shape).T if across else cells.reshape(shape[::-1])
    scores, higher = result.validation[cells], result.score.higher_is_better

    # Colour is spent on the good region, so that a few terrible cells cannot wash it out.
    scored = np.isfinite(scores)
    ranked = np.sort(scores[scored])[:: -1 if higher else 1] if scored.any() else np.zeros(1)
    best, middling, poor = (ranked[int(share * (ranked.size - 1))] for share in (0, 0.4, 0.85))
    if higher and 0 <= best <= 1:
        worst = max(poor, best - max(2 * (1 - best), 0.05))
    elif higher:  # such as a negated error
        worst = max(poor, min(best - abs(best), middling))
    else:
        worst = min(poor, max(2 * best, middling))
    if abs(worst - best) < 1e-9:
        worst = best - 0.01 if higher else best + max(0.01 * best, 1e-9)
    shades = [f"heat{3 - i if higher else i}" for i in range(4)]
    shown = percent if result.scoring == "accuracy" else number
    bar = {"thickness": 8, "xpad": 4, "ypad": 6, "outlinewidth": 0, "tickvals": [best, worst]}
    ends = [shown(best), f"{'≤' if higher else '≥'}{shown(worst)}"]
    score = score_name(result.scoring)
    heat = draw.cells(
        range(shape[0]),
        range(shape[1]),
        scores,
        score,
        (min(best, worst), max(best, worst)),
        shades,
        shade=np.float32 if abs(ranked).max() < 1e30 else np.asarray,  # fewer digits to send
        hovertemplate=f"{score} %{{z:.4~g}}<extra></extra>",
        hoverongaps=False,
        showscale=bool(scored.any()),
        colorbar=bar | {"ticktext": ends},
    )
    if np.isfinite(result.se).any():
        heat = heat.with_columns({_("standard error"): result.se[cells]})

    def marks(chosen: Mask, name: str, **style: Any) -> Series:
        rows, columns = np.nonzero(chosen)
        swatch = {"swatch": colour("ink")}
        return draw.points(columns, rows, "paper", name, meta=swatch, **style).hovering("")

    star = scored & (cells == result.best_index)
    outline = {"line": {"color": colour("ink"), "width": 1}}
    dot = 5 if scores.size < 150 else 3 if scores.size < 300 else 1.8
    series = [
        heat,
        marks(star, _("best"), size=13, symbol="star", marker=outline),
        marks(result.near_best[cells] & ~star, near, size=dot),
    ]
    at_x, at_y = (np.nan, np.nan) if now is None else (x.position(now[0]), y.position(now[1]))
    # At least about a thirtieth of each axis, so that it shows among many small cells.
    half_x, half_y = max(0.5, shape[0] / 60), max(0.5, shape[1] / 40)
    corners = np.array([[-1, 1, 1, -1, -1, 1], [-1, -1, 1, 1, -1, -1]])
    series.append(
        draw.line(
            at_x + half_x * corners[0], at_y + half_y * corners[1], "test", dash="solid", width=2.5
        )
    )
    return Figure(
        series,
        x.axis(),
        y.axis(),
        margin={
            "r": 2.8 + 0.55 * max(map(len, ends)),
            "l": 6.4 if y.labels else 4.4 if y.log else 3.4,
        },
    )
