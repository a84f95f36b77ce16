"""Coefficients as bars, on a scale that can hold very large ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.charts import axes, draw
from genlab.charts.axes import Axis, colour
from genlab.charts.figure import Figure
from genlab.language import _, lazy_gettext, translate
from genlab.numerals import short


@dataclass(frozen=True)
class Scale:
    """An axis for weights of either sign: linear while they are modest, logarithmic beyond.

    It grows in a few large steps, so it mostly holds still.
    """

    limit: float
    knee: float | None = None  # where it turns from linear to logarithmic

    @classmethod
    def holding(cls, weights: Floats, spread: float) -> Scale:
        """`spread` is the size of an ordinary weight: the target's standard deviation."""
        largest = np.abs(weights).max(initial=0)
        for modest in (float(f"{share * spread:.1g}") for share in (0.5, 1.3)):
            if largest <= modest:
                return cls(modest)
        unit = 10.0 ** np.ceil(np.log10(modest))
        decades = next((d for d in (1, 2, 4, 7, 15, 31, 63) if largest <= unit * 10.0**d), 127)
        return cls(unit * 10.0**decades, unit / 10)

    def axis(self) -> Axis:
        """The y axis."""
        title, knee, marks = _("weight"), self.knee, [self.limit]
        zero = {"zeroline": True, "zerolinecolor": colour("faint")}
        if knee is not None:
            marks.append(10.0 ** np.round(np.log10(self.limit * knee / 2) / 2))
        ticks = {mark: short(mark) for mark in (0, *marks, *(-mark for mark in marks))}
        if knee is None:
            return axes.linear(title, (-1.08 * self.limit, 1.08 * self.limit), ticks, **zero)
        top, label = 1.08 * np.arcsinh(self.limit / knee), _("{title} (log)", title=title)
        return Axis(
            title, (-top, top), ticks, warp=lambda w: np.arcsinh(w / knee), label=label, style=zero
        )


def bar_figure(
    weights: Floats,
    scale: Scale,
    names: Sequence[str] = (),
    title: str = lazy_gettext("term"),
    room: int = 0,
) -> Figure:
    """A bar for each term, and a ring for each exact zero.

    Without names, terms are powers of x, and the axis has `room` for so many or grows in steps.
    """
    at, named = np.arange(1, len(weights) + 1), dict(enumerate(map(translate, names), 1))
    room = len(names) or room or next(n for n in (10, 20, 30, 50, 100, len(at)) if n >= len(at))
    term = draw.X if names else _("power {power}", power=draw.X)
    zeros = at[weights == 0]
    ring: dict[str, Any] = {"symbol": "circle-open", "marker": {"line": {"width": 1}}}
    blank = [] if len(weights) else [_("No weights: only the intercept")]
    series = [
        draw.bars(at, weights, "fit", _("weight")).unlisted().hovering(f"{term}: {draw.Y}"),
        draw.points(zeros, 0 * zeros, "muted", size=4 if room <= 50 else 2, **ring),
        draw.labels([room / 2] * len(blank), [0] * len(blank), blank, where="top center"),
    ]
    ticks = {float(i): name[:4] for i, name in named.items()} if 0 < len(names) <= 10 else None
    x = axes.linear(title if names else _("power of x"), (0.3, room + 0.7), ticks, showgrid=False)
    return Figure(series, replace(x, names=named), scale.axis())
