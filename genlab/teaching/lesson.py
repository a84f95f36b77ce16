"""What a page declares: its settings, its panels and its text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from genlab.charts.panels import Content
from genlab.export.scripts import Script
from genlab.settings import Setting, Settings, Upload

type Panel[S] = Callable[
    [S], Content
]  # its function's name identifies it on the board and in links
type Changes = Mapping[Setting[Any], Any]  # new values, by the attributes of the `Settings` class


def each[S](panel: Callable[[S, str], Content], variants: Iterable[str]) -> list[Panel[S]]:
    """A panel for each variant, which the function gets as its second argument."""

    def one(variant: str) -> Panel[S]:
        def bound(s: S) -> Content:
            return panel(s, variant)

        bound.__name__ = f"{panel.__name__}_{variant.lower()}"
        return bound

    return [one(variant) for variant in variants]


def _check_names(panels: Sequence[Panel[Any]]) -> None:
    names = [panel.__name__ for panel in panels]
    if twice := {name for name in names if names.count(name) > 1}:
        raise TypeError(f"Two panels are named {twice.pop()}, so the board could not part them.")


@dataclass(frozen=True)
class Row[S]:
    """Panels side by side. Rows share the screen by `height`; 0 takes only what its text needs."""

    panels: Sequence[Panel[S]]
    widths: Sequence[float] = ()
    height: float = 1


@dataclass(frozen=True)
class View[S]:
    """One screen of a lesson: a sentence above the controls, and rows of panels.

    The first row holds the verdict. It stays when a chart fills the screen, and a pin quotes it.
    """

    lead: str
    rows: Sequence[Row[S]]

    def __post_init__(self) -> None:
        _check_names([panel for row in self.rows for panel in row.panels])

    @property
    def panels(self) -> dict[str, Panel[S]]:
        return {panel.__name__: panel for row in self.rows for panel in row.panels}


@dataclass(frozen=True)
class Click:
    """A place on a chart in its axes' units, and how much of each axis one pixel covers."""

    x: float
    y: float
    x_per_pixel: float
    y_per_pixel: float
    to_x: float | None = None  # where a drag from there has got to
    to_y: float | None = None


@dataclass(frozen=True)
class Scenario[S]:
    """A set of settings, with a sentence on what to notice."""

    name: str  # part of the link format
    title: str
    settings: Mapping[str, str]  # exactly as a link spells them, with the defaults left out
    notice: str | Callable[[S], str]  # a function where it quotes computed numbers


@dataclass(frozen=True)
class Lesson[S: Settings]:
    title: str
    settings: type[S]
    view: Callable[[S], View[S]]
    explanation: str  # Markdown, as are `method` and each of `things_to_try`
    formula: str  # LaTeX
    things_to_try: Sequence[str]
    method: str
    scenarios: Sequence[Scenario[S]] = ()
    script: Callable[[S], Script] | None = None  # for the Code button
    # For each clickable panel, the settings that a click changes.
    clicks: Mapping[Panel[S], Callable[[S, Click], Changes]] = field(default_factory=dict)
    draggable: Sequence[Panel[S]] = ()  # those of them whose points can be dragged
    # For each panel with fields, the settings that a field's key and new text change.
    edits: Mapping[Panel[S], Callable[[S, str, str], Changes]] = field(default_factory=dict)
    downloads: Mapping[str, Callable[[S], bytes]] = field(default_factory=dict)  # by file name
    name: str = ""  # of its file; `load_lesson` fills it in

    def __post_init__(self) -> None:
        _check_names([*self.clicks, *self.edits.keys() - self.clicks.keys()])

    @property
    def repeatable(self) -> bool:
        """Whether the settings alone decide what the page shows. Files would have a say too."""
        return not any(isinstance(each, Upload) for each in self.settings.declared.values())
