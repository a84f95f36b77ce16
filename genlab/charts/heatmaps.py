"""A sweep over two parameters as a heat map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from genlab.arrays import Ints
from genlab.charts import figure as draw
from genlab.charts.figure import Axis, Figure
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.numerals import number, percent, short

SCORES = {"accuracy": lazy_gettext("accuracy"), "log_loss": lazy_gettext("log loss"), "mse": "MSE"}


@dataclass(frozen=True)
class Side:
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

    def shown(self, positions: Ints) -> list[Any]:
        return [translate(self.labels.get(self.values[at], self.values[at])) for at in positions]

    def axis(self) -> Axis:
        marked = [value for value in self.ticks or self.values if value in self.values]
        ticks = dict(zip(map(self.position, marked), self.names(marked), strict=True))
        return draw.axis(
            self.title,
            (-0.5, len(self.values) - 0.5),
            ticks,
            showgrid=False,
            showline=False,
            ticklen=0,
        )


def heat_figure(
    result: Sweep,
    x: Side,
    y: Side,
    now: tuple[Any, Any] | None,
    *,
    near: str = lazy_gettext("within one SE"),
) -> Figure:
    """The scores, with the best cell, those near it and the sliders' cell marked."""
    across = next(iter(result.best)) == x.parameter  # the first key is outermost
    shape = (len(x.values), len(y.values))
    cells = np.arange(len(result.validation))
    cells = cells.reshape(shape).T if across else cells.reshape(shape[::-1])
    scores, higher = result.validation[cells], result.score.higher_is_better

    # Colour is spent on the good region, so that a few terrible cells cannot wash it out.
    ranked = np.sort(scores, axis=None)[:: -1 if higher else 1]
    best, middling, poor = (ranked[int(share * (ranked.size - 1))] for share in (0, 0.4, 0.85))
    if higher:
        worst = max(poor, best - max(2 * (1 - best), 0.05))
    else:
        worst = min(poor, max(2 * best, middling))
    if abs(worst - best) < 1e-9:
        worst = best - 0.01 if higher else best + max(0.01 * best, 1e-9)
    shades = [f"heat{3 - i if higher else i}" for i in range(4)]
    shown = percent if result.scoring == "accuracy" else number
    bar = {"thickness": 8, "xpad": 4, "ypad": 6, "outlinewidth": 0, "tickvals": [best, worst]}
    ends = [shown(best), f"{'≤' if higher else '≥'}{shown(worst)}"]
    score = translate(SCORES.get(result.scoring, result.scoring.replace("_", " ")))
    heat = draw.cells(
        scores.astype(np.float32) if abs(ranked).max() < 1e30 else scores,  # fewer digits to send
        (min(best, worst), max(best, worst)),
        shades,
        hoverinfo=None,
        hovertemplate=f"{score} %{{z:.4~g}}<extra></extra>",
        showscale=True,
        colorbar=bar | {"ticktext": ends},
    )
    star = cells == result.best_index
    rows, columns = np.nonzero(result.near_best[cells] & ~star)
    star_row, star_column = np.nonzero(star)
    on_dark: dict[str, Any] = {
        "meta": {"swatch": draw.colour("ink")},
        "hovertemplate": None,
        "hoverinfo": "skip",
    }
    outline = {"line": {"color": draw.colour("ink"), "width": 1}}

    def table() -> dict[str, Any]:
        up, along = np.indices(cells.shape).reshape(2, -1)
        errors = result.se[cells].ravel()
        columns = {"x": x.shown(along), "y": y.shown(up), score: scores.ravel()}
        return columns | ({_("standard error"): errors} if np.isfinite(errors).any() else {})

    marks = [
        draw.points(
            star_column,
            star_row,
            "paper",
            _("best"),
            size=13,
            symbol="star",
            marker=outline,
            **on_dark,
        ),
        draw.points(
            columns,
            rows,
            "paper",
            near,
            size=5 if scores.size < 150 else 3 if scores.size < 300 else 1.8,
            **on_dark,
        ),
    ]
    traces = [draw.meaning(heat, table), *map(draw.decoration, marks)]
    at_x, at_y = (np.nan, np.nan) if now is None else (x.position(now[0]), y.position(now[1]))
    # At least about a thirtieth of each axis, so that it shows among many small cells.
    half_x, half_y = max(0.5, shape[0] / 60), max(0.5, shape[1] / 40)
    corners = np.array([[-1, 1, 1, -1, -1, 1], [-1, -1, 1, 1, -1, -1]])
    traces.append(
        draw.line(
            at_x + half_x * corners[0], at_y + half_y * corners[1], "test", dash="solid", width=2.5
        )
    )
    return draw.figure(
        traces,
        x.axis(),
        y.axis(),
        margin={
            "r": 2.8 + 0.55 * max(map(len, ends)),
            "l": 6.4 if y.labels else 4.4 if y.log else 3.4,
        },
    )
