"""What a page declares: its settings, its panels and its text."""

import runpy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from genlab.charts.panels import Content
from genlab.errors import InputError
from genlab.settings import Setting, Upload, Values

_PACKAGE = Path(__file__).parents[1]
# The folder of app.py: inside the package in a wheel, beside it in a checkout.
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
STATIC = Path(__file__).with_name("static")

Panel = Callable[[Values], Content]  # its function's name identifies it on the board


def each(panel: Callable[[Values, str], Content], variants: Iterable[str]) -> list[Panel]:
    """A panel for each variant, which the function gets as its second argument."""

    def one(variant: str) -> Panel:
        def bound(s: Values) -> Content:
            return panel(s, variant)

        bound.__name__ = f"{panel.__name__}_{variant.lower()}"
        return bound

    return [one(variant) for variant in variants]


@dataclass(frozen=True)
class Row:
    """Panels side by side. Rows share the screen by `height`; 0 takes only what its text needs."""

    panels: Sequence[Panel]
    widths: Sequence[float] = ()
    height: float = 1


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
class Lesson:
    title: str
    lead: str | Mapping[str, str]  # a sentence above the controls, or one for each `view`
    settings: Sequence[Setting]
    layout: Callable[[Values], Sequence[Row]]
    explanation: str  # Markdown, as are `method` and each of `things_to_try`
    formula: str  # LaTeX
    things_to_try: Sequence[str]
    method: str
    # For each clickable panel, the settings that a click changes.
    clicks: Mapping[Panel, Callable[[Values, Click], dict[str, Any]]] = field(default_factory=dict)
    draggable: Sequence[Panel] = ()  # those of them whose points can be dragged
    # For each panel with fields, the settings that a field's key and new text change.
    edits: Mapping[Panel, Callable[[Values, str, str], dict[str, Any]]] = field(
        default_factory=dict
    )
    downloads: Mapping[str, Callable[[Values], bytes]] = field(default_factory=dict)  # by file name
    name: str = ""  # of its file; `load_lesson` fills it in

    @property
    def repeatable(self) -> bool:
        """Whether the settings alone decide what the page shows. Files would have a say too."""
        return not any(isinstance(setting, Upload) for setting in self.settings)


def lesson_names() -> list[str]:
    return sorted(path.stem for path in (APP / "pages").glob("*.py"))


def url_path(name: str) -> str:
    """Where the lesson in `pages/<name>.py` is served."""
    return name.replace("_", "-")


@cache
def load_lesson(name: str) -> Lesson:
    """The `LESSON` that `pages/<name>.py` declares."""
    if name not in lesson_names():
        raise InputError(f"There is no lesson {name!r}.")
    return replace(runpy.run_path(str(APP / "pages" / f"{name}.py"))["LESSON"], name=name)
