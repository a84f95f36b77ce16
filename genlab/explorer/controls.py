"""A control for each parameter of a grid, and the setting at which they stand."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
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
class GridSlider(Setting[int]):
    """A slider with a stop for each of a list of numbers, or None. Its value is a position."""

    values: Sequence[Any]

    @cached_property
    def stops(self) -> list[str]:
        """Each value as a person would type it."""
        brief = [f"{value:.6g}" if is_number(value) else str(value) for value in self.values]
        return brief if len(set(brief)) == len(brief) else value_texts(self.values)

    def parse(self, raw: str) -> tuple[int, str]:
        """A number that is not in the list becomes the nearest that is."""
        for at, stop in enumerate(self.stops):
            if raw.casefold() == stop.casefold():
                return at, ""
        numbers = np.array(self.values, dtype=float)
        low, high = float(np.nanmin(numbers)), float(np.nanmax(numbers))
        asked, _notice = Slider(self.label, low, low, high, 1.0).parse(raw)
        warp = np.log if low > 0 else np.asarray
        return int(np.nanargmin(np.abs(warp(numbers) - warp(asked)))), ""

    def text(self, value: int) -> str:
        return self.stops[value]

    def control(self) -> dict[str, Any]:
        positions = Slider(self.label, self.default, 0, len(self.values) - 1)
        return positions.control() | {"stops": self.stops}


def _control(name: str, values: list[Any], names: list[str], own: Any) -> Setting[Any]:
    """It starts at the model's `own` value, or in the middle if the grid lacks that."""
    texts, label = value_texts(values), short_name(name, names)
    default = texts.index(value_text(own)) if value_text(own) in texts else (len(texts) - 1) // 2
    options = {str(at): shortened(text, 60) for at, text in enumerate(texts)}
    kind = "buttons" if sum(len(text) + 3 for text in texts) <= BUTTON_ROOM else "menu"
    if len(values) > 2 and all(value is None or is_number(value) for value in values):
        return GridSlider(label, default, values)
    return Choice(label, str(default), options, kind)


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
        place = [getattr(s, control.name) for control in self.of(s).values()]
        return int(self.search.grid.blocks[int(s.grid)][tuple(map(int, place))])

    def moved(self, s: Any, name: str, place: float) -> dict[Setting[Any], Any]:
        """The change that puts a parameter at the value nearest to a place on its axis."""
        control, values = self.of(s)[name], self.values(s)[name]
        at = min(max(round(place), 0), len(values) - 1)
        return {control: at if isinstance(control, GridSlider) else str(at)}


def _never(s: object) -> bool:
    return False


def _title(at: int, values: dict[str, list[Any]]) -> str:
    """What one of several grids holds fixed, or else what it varies."""
    fixed = [value_text(options[0]) for options in values.values() if len(options) == 1]
    names = [short_name(name, list(values)) for name in values]
    return shortened(f"{at + 1}. {', '.join(fixed or names)}", 60)
