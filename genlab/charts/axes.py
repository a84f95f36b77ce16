"""Axes that hold still while a slider moves, and where a number goes on one."""

import html
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from genlab.arrays import Floats
from genlab.language import translate
from genlab.numerals import short

type Range = tuple[float, float]


def colour(role: str) -> str:
    """A CSS variable, which the board resolves for its theme."""
    return f"var(--{role})"


def shortened(name: str, most: int = 28) -> str:
    """Words on one line, with their middle left out if there are over `most` characters."""
    name = re.sub(r"[^\S ]+", " ", translate(name)).strip()
    return name if len(name) <= most else f"{name[: most // 2]}…{name[-(most // 2 - 1) :]}"


def as_text(name: str, most: int = 28) -> str:
    """Words as a label. Plotly would read them as HTML, or between dollars as TeX."""
    return html.escape(shortened(name, most), quote=False).replace("$", "&#36;")


@dataclass(frozen=True)
class Axis:
    """Series hold true numbers. Whatever the picture does to them, the axis does."""

    title: str  # plain text, as are the ticks
    limits: Range  # after any `warp`
    ticks: Mapping[float, str] | None = None  # by default, Plotly chooses
    log: bool = False
    warp: Callable[[Floats], Floats] | None = None  # from values to places, on any other scale
    names: Mapping[int, Any] | None = None  # what whole numbers stand for, on an axis of categories
    label: str = ""  # to draw in place of the title
    style: Mapping[str, Any] = field(default_factory=dict)  # further keys for Plotly

    def place(self, values: ArrayLike, *, at_edge: bool = False) -> Floats:
        """Where to draw these values.

        Those far off the chart come near enough for the browser to draw towards them, or with
        `at_edge`, just inside it. On a log axis, a zero runs off the bottom and leaves no gap.
        """
        places = np.asarray(values, dtype=np.float64)
        places = self.warp(places) if self.warp else places
        low, high = sorted(self.limits)
        if self.log:
            inset = (high / low) ** 0.02
            low, high = (low * inset, high / inset) if at_edge else (low / 100, high * 1e12)
        else:
            reach = (high - low) * (-0.02 if at_edge else 100)
            low, high = low - reach, high + reach
        return np.minimum(np.maximum(places, low), high)

    def place_line(self, values: ArrayLike) -> Floats:
        """Like `place`, without the digits of a long line that are far finer than a pixel."""
        places, width = self.place(values), abs(self.limits[1] - self.limits[0])
        if self.log or places.size <= 30 or not 1e-100 < width < 1e100:
            return places
        return places.round(5 - math.ceil(math.log10(width)))

    def layout(self) -> dict[str, Any]:
        """The axis as Plotly describes one."""
        ticks = {}
        if self.ticks is not None:
            at = np.array(list(self.ticks), dtype=np.float64)
            ticks = {
                "tickvals": (self.warp(at) if self.warp else at).tolist(),
                "ticktext": [as_text(text) for text in self.ticks.values()],
            }
        return {
            "title": {"text": as_text(self.label or self.title, 80), "standoff": 4},
            "range": [math.log10(end) if self.log else float(end) for end in self.limits],
            "type": "log" if self.log else "linear",
            "fixedrange": True,
            "zeroline": False,
            "tickangle": 0,
            "showline": True,
            "linecolor": colour("faint"),
            "gridcolor": colour("grid"),
            **ticks,
            **self.style,
        }


def linear(
    title: str, limits: Range, ticks: Mapping[float, str] | None = None, **style: Any
) -> Axis:
    """A linear axis. `style` holds further keys for Plotly."""
    return Axis(title, limits, ticks, style=style)


def of_column(name: str, limits: Range, **style: Any) -> Axis:
    """A linear axis for a column of a table, whose name may be of any length."""
    return Axis(name, limits, label=shortened(name), style=style)


def log(title: str, limits: Range, most: int = 6) -> Axis:
    """A log axis with at most about `most` round ticks."""
    return Axis(title, limits, _log_ticks(*map(math.log10, limits), most), log=True)


def categories(
    title: str, names: Iterable[str], *, down: bool = False, longest: int = 28, **style: Any
) -> Axis:
    """An axis on which 0, 1, 2, … stand for `names`, from the top if it runs `down`."""
    named = dict(enumerate(map(translate, names)))
    ticks = {float(at): shortened(name, longest) for at, name in named.items()}
    limits = (len(named) - 0.5, -0.5) if down else (-0.5, len(named) - 0.5)
    return Axis(title, limits, ticks, names=named, style={"showgrid": False, **style})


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
    """The range of `values`, widened at each end by a share of its width."""
    low, high = float(np.asarray(values).min()), float(np.asarray(values).max())
    margin = share * ((high - low) or 1.0)
    return low - margin, high + margin
