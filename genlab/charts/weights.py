"""Coefficients, as bars and as paths."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats, Mask
from genlab.charts import figure as draw
from genlab.charts.exact import exact
from genlab.charts.figure import Axis, Figure
from genlab.charts.words import as_text
from genlab.language import _, later, say
from genlab.numerals import short


@dataclass(frozen=True)
class Scale:
    """An axis for weights of either sign: linear while they are modest, logarithmic beyond.

    It grows in a few large steps, so it mostly holds still.
    """

    limit: float
    knee: float | None = None  # where it turns from linear to logarithmic

    @classmethod
    def holding(cls, weights: Floats, spread: float) -> "Scale":
        """`spread` is the size of an ordinary weight: the target's standard deviation."""
        largest = np.abs(weights).max(initial=0)
        for modest in (float(f"{share * spread:.1g}") for share in (0.5, 1.3)):
            if largest <= modest:
                return cls(modest)
        unit = 10.0 ** np.ceil(np.log10(modest))
        decades = next((d for d in (1, 2, 4, 7, 15, 31, 63) if largest <= unit * 10.0**d), 127)
        return cls(unit * 10.0**decades, unit / 10)

    def __call__(self, weights: Floats) -> Floats:
        return weights if self.knee is None else np.arcsinh(weights / self.knee)

    def axis(self, title: str = later("weight")) -> Axis:
        marks = [self.limit]
        if self.knee is not None:
            marks.append(10.0 ** np.round(np.log10(self.limit * self.knee / 2) / 2))
        values = np.array([0, *marks, *(-mark for mark in marks)])
        ticks = dict(zip(self(values).tolist(), map(short, values.tolist()), strict=True))
        top = 1.08 * max(ticks)
        zero = {"zeroline": True, "zerolinecolor": draw.colour("faint")}
        return draw.axis(
            title if self.knee is None or exact() else _("{title} (log)", title=title),
            (-top, top),
            ticks,
            **zero,
        )


def bar_figure(
    weights: Floats, scale: Scale, names: Sequence[str] = (), title: str = later("term")
) -> Figure:
    """A bar for each term, and a ring for each exact zero. Without names, terms are powers of x."""
    at, names = np.arange(1, len(weights) + 1), [say(name) for name in names]
    room = len(names) or next(room for room in (10, 20, 30, 50, 100, len(at)) if room >= len(at))
    shown = [as_text(name, 80) for name in names] or [
        _("power {power}", power=power) for power in at
    ]
    zeros = at[weights == 0]
    bars = draw.bars(
        at,
        scale(weights),
        "fit",
        customdata=[[name, float(w)] for name, w in zip(shown, weights, strict=True)],
        hovertemplate="%{customdata[0]}: %{customdata[1]:.4~g}<extra></extra>",
    )
    rings = draw.points(
        zeros,
        np.zeros(len(zeros)),
        "muted",
        size=4 if room <= 50 else 2,
        symbol="circle-open",
        marker={"line": {"width": 1}},
    )
    ticks = (
        {float(i): as_text(name[:4]) for i, name in enumerate(names, 1)}
        if 0 < len(names) <= 10
        else None
    )
    x = draw.axis(title if names else _("power of x"), (0.3, room + 0.7), ticks, showgrid=False)
    blank = [] if len(weights) else [_("No weights: only the intercept")]
    words = draw.labels([room / 2] * len(blank), [0] * len(blank), blank, where="top center")
    bars = draw.meaning(bars, lambda: {"x": names or at, "y": weights})
    return draw.figure([bars, rings, words], x, scale.axis())


def path_figure(
    weights: Floats, strengths: Floats, now: float, kept: Floats, scale: Scale, x: Axis
) -> Figure:
    """Each weight against the penalty. Those that are zero at the current strength are grey."""
    y = scale.axis()

    def paths(terms: Mask, role: str, name: str) -> draw.Trace:
        chosen = weights[:, terms].T
        across = np.broadcast_to(strengths, chosen.shape)
        ends = draw.joined(across), draw.joined(scale(chosen).round(4))
        term = np.repeat(1 + np.flatnonzero(terms), len(strengths))
        return draw.meaning(
            draw.line(*ends, role, name, width=1.2, hovertemplate=None, hoverinfo="skip"),
            lambda: {"x": across.ravel(), "y": chosen.ravel(), _("term"): term},
        )

    traces = [
        paths(kept == 0, "faint", _("zero now")),
        paths(kept != 0, "fit", _("kept")),
        draw.cursor(now, y["range"]),
    ]
    return draw.figure(traces, x, y)
