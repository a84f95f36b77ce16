"""A control for each parameter of a grid, and the setting at which they stand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from genlab.charts.axes import shortened
from genlab.charts.results import is_number, short_name, value_text, value_texts
from genlab.explorer.search import Exploration
from genlab.language import lazy_gettext
from genlab.settings import Choice, Setting, Settings, Slider
from genlab.settings.kinds import always
from genlab.teaching.controls import FOLDS

CHARTS = lazy_gettext("Charts")
BUTTON_ROOM = 30  # characters across a row of buttons


@dataclass(frozen=True, eq=False)
class GridSlider(Slider[float]):
    """A slider with a stop for each of a list of numbers. Any other becomes the nearest of them."""

    values: Sequence[float] = ()

    def parse(self, raw: str) -> tuple[float, str]:
        asked, _notice = super().parse(raw)
        warp = np.log if self.log else np.asarray
        return self.values[int(np.abs(warp(self.values) - warp(asked)).argmin())], ""

    def text(self, value: float) -> str:
        return super().text(float(f"{value:.6g}"))


def _slider(label: str, values: Sequence[Any], default: int) -> GridSlider | None:
    """The board's sliders have even steps, so each value must be the nearest to one of those."""
    if len(values) < 3 or not all(map(is_number, values)) or values[0] == values[-1]:
        return None
    for log in (False, True)[: 1 + (values[0] > 0)]:
        thumbs = np.array([math.log10(value) if log else value for value in values], dtype=float)
        places = np.linspace(thumbs[0], thumbs[-1], len(values))
        step = float(places[1] - places[0]) * (1 - 1e-9)  # rounding must not cost the last stop
        slider = GridSlider(
            label, values[default], values[0], values[-1], step, log=log, values=values
        )
        sent = [f"{10**place:.2g}" if log else f"{place:.10f}" for place in places]
        shown = [slider.text(value) for value in values]
        read = ([slider.parse(text)[0] for text in texts] for texts in (sent, shown))
        distinct = len(set(shown)) == len(values)
        if distinct and all(abs(thumbs - places) < step / 2) and all(r == values for r in read):
            return slider
    return None


def _control(name: str, values: list[Any], names: list[str], own: Any) -> Setting[Any]:
    """It starts at the model's `own` value, or in the middle if the grid lacks that."""
    texts, label = value_texts(values), short_name(name, names)
    default = texts.index(value_text(own)) if value_text(own) in texts else (len(texts) - 1) // 2
    options = {str(at): shortened(text, 60) for at, text in enumerate(texts)}
    kind = "buttons" if sum(len(text) + 3 for text in texts) <= BUTTON_ROOM else "menu"
    return _slider(label, values, default) or Choice(label, str(default), options, kind)


class GridControls:
    """The settings of the page. A link calls the parameters p1, p2, …, since any name may occur."""

    def __init__(self, search: Exploration) -> None:
        self.search, numbers = search, count(1)
        titles = {str(at): _title(at, values) for at, values in enumerate(search.maps)}
        several = always if len(titles) > 1 else _never
        grid = Choice(lazy_gettext("Grid"), "0", titles, "menu", shown=several)
        declared: dict[str, Setting[Any]] = {"grid": grid}
        self.of_map: list[dict[str, Setting[Any]]] = []
        for key, values in zip(titles, search.maps, strict=True):
            self.of_map.append({})
            for name in values:
                own = search.grid.defaults.get(name)
                control = _control(name, values[name], list(values), own)
                control = replace(control, help=name, shown=grid.among(key))
                self.of_map[-1][name] = declared[f"p{next(numbers)}"] = control
        folds = search.folds or FOLDS.default
        rows = len(search.y) if search.groups is None else len(set(search.groups))
        declared["folds"] = replace(
            FOLDS,
            default=folds,
            min=min(FOLDS.min, folds),
            max=max(min(FOLDS.max, rows), folds),
            group=lazy_gettext("Cross-validation"),
            shown=always if search.folds else _never,
        )
        declared["x"] = self._axis_menu(lazy_gettext("Horizontal axis"), 0, ("grid",))
        declared["y"] = self._axis_menu(lazy_gettext("Vertical axis"), 1, ("grid", "x"))
        self.settings: type[Settings] = type("ExplorerSettings", (Settings,), declared)

    def _axis_menu(self, label: str, taken: int, cleared_by: tuple[str, ...]) -> Choice:
        def adapt(s: Any) -> dict[str, Any]:
            names = list(self.values(s))
            options = {
                self.of(s)[name].name: short_name(name, names)
                for name in self.varied(s)
                if not (taken and self.of(s)[name].name == s.x)
            }
            return {"options": options or {"": ""}, "default": next(iter(options), "")}

        def is_a_choice(s: Any) -> bool:
            return len(self.varied(s)) > 1

        return Choice(
            label,
            "",
            {},
            "menu",
            group=CHARTS,
            adapt=adapt,
            shown=is_a_choice,
            cleared_by=cleared_by,
        )

    def of(self, s: Any) -> dict[str, Setting[Any]]:
        """The controls of the chosen grid, by parameter."""
        return self.of_map[int(s.grid)]

    def values(self, s: Any) -> dict[str, list[Any]]:
        return self.search.maps[int(s.grid)]

    def varied(self, s: Any) -> list[str]:
        return [name for name, values in self.values(s).items() if len(values) > 1]

    def axes(self, s: Any) -> list[str]:
        """The parameters along which the charts run: none, one or two."""
        names = {control.name: name for name, control in self.of(s).items()}
        return [names[key] for key in (s.x, s.y) if key]

    def position(self, s: Any) -> int:
        """The place in the whole grid at which the controls stand."""
        place = []
        for control in self.of(s).values():
            value = getattr(s, control.name)
            place.append(control.values.index(value) if isinstance(control, GridSlider) else value)
        return int(self.search.grid.blocks[int(s.grid)][tuple(map(int, place))])

    def moved(self, s: Any, name: str, place: float) -> dict[Setting[Any], Any]:
        """The change that puts a parameter at the value nearest to a place on its axis."""
        control, values = self.of(s)[name], self.values(s)[name]
        at = min(max(round(place), 0), len(values) - 1)
        return {control: values[at] if isinstance(control, GridSlider) else str(at)}


def _never(s: object) -> bool:
    return False


def _title(at: int, values: dict[str, list[Any]]) -> str:
    """What one of several grids holds fixed, or else what it varies."""
    fixed = [value_text(options[0]) for options in values.values() if len(options) == 1]
    names = [short_name(name, list(values)) for name in values]
    return shortened(f"{at + 1}. {', '.join(fixed or names)}", 60)
