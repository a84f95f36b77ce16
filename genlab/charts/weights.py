"""Coefficients, as bars and as paths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from genlab.arrays import Floats, Mask
from genlab.charts import figure as draw
from genlab.charts.exact import exact
from genlab.charts.figure import Axis, Figure
from genlab.charts.words import as_text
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

    def __call__(self, weights: Floats) -> Floats:
        return weights if self.knee is None else np.arcsinh(weights / self.knee)

    def axis(self, title: str = lazy_gettext("weight")) -> Axis:
        ticks = _ticks(self)
        top = 1.08 * max(ticks)
        zero = {"zeroline": True, "zerolinecolor": draw.colour("faint")}
        return draw.axis(
            title if self.knee is None or exact() else _("{title} (log)", title=title),
            (-top, top),
            ticks,
            **zero,
        )


@lru_cache(64)
def _ticks(scale: Scale) -> dict[float, str]:
    marks = [scale.limit]
    if scale.knee is not None:
        marks.append(10.0 ** np.round(np.log10(scale.limit * scale.knee / 2) / 2))
    values = np.array([0, *marks, *(-mark for mark in marks)])
    return dict(zip(scale(values).tolist(), map(short, values.tolist()), strict=True))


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
    at, names = np.arange(1, len(weights) + 1), [translate(name) for name in names]
    room = (
        len(names)
        or room
        or next(room for room in (10, 20, 30, 50, 100, len(at)) if room >= len(at))
    )
    shown = [as_text(name, 80) for name in names] or at.tolist()
    term = "%{customdata[0]}" if names else _("power {power}", power="%{customdata[0]}")
    zeros = at[weights == 0]
    bars = draw.bars(
        at,
        scale(weights),
        "fit",
        customdata=list(zip(shown, weights.tolist(), strict=True)),
        hovertemplate=term + ": %{customdata[1]:.4~g}<extra></extra>",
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
        at, height = draw.joined(across), draw.joined(scale(chosen))
        # Most of a lasso's path is a run of zeros, which needs only its ends.
        bends = np.ones(len(at), dtype=bool)
        bends[1:-1] = (height[1:-1] != height[:-2]) | (height[1:-1] != height[2:])
        ends = at[bends], height[bends]
        return draw.meaning(
            draw.line(*ends, role, name, width=1.2, hovertemplate=None, hoverinfo="skip"),
            lambda: {
                "x": across.ravel(),
                "y": chosen.ravel(),
                _("term"): np.repeat(1 + np.flatnonzero(terms), len(strengths)),
            },
        )

    traces = [
        paths(kept == 0, "faint", _("zero now")),
        paths(kept != 0, "fit", _("kept")),
        draw.cursor(now, y["range"]),
    ]
    return draw.figure(traces, x, y)
