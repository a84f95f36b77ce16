"""The answers for one view, at the values of its main slider."""

import math
import time
import zlib
from collections import defaultdict, deque
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl

import orjson

from genlab.lectures.steps import Scene
from genlab.settings import Slider
from genlab.ui.board.answer import answer
from genlab.ui.board.frame import holds
from genlab.ui.board.state import PageState
from genlab.ui.pages import load_lesson

FEWEST, MOST = 3, 201  # values of one slider, besides those that the lecture itself names


def main_slider(state: PageState[Any], scene: Scene, playing: str) -> str:
    """The slider that a scene moves, or else the first that it names or shows. "" if none."""
    own, hidden = state.own, state.display.values.hide.split(",")
    shown = own.settings if set(scene.controls) <= {"all"} else scene.controls
    moved = [move.name for move in scene.moves]
    for name in [playing, *moved, *scene.controls, *scene.settings, *own.settings]:
        slider = own.settings.get(name)
        wanted = name in moved or (name in shown and name not in hidden)
        if not (wanted and isinstance(slider, Slider)) or name in own.held:
            continue
        if slider.min < slider.max and all(
            holds(condition, own.values) for condition in (slider.shown, slider.enabled)
        ):
            return name
    return ""


def stops(slider: Slider[Any]) -> Iterator[str]:
    """Where a slider's thumb can rest. Each next one halves a gap, so any first few are spread."""
    low, high = (math.log10(end) if slider.log else end for end in (slider.min, slider.max))
    last = int((high - low) / slider.step + 1e-9)

    def text(count: int) -> str:
        place = low + count * slider.step
        value = float(f"{10**place:.2g}") if slider.log else round(place, 10)
        return slider.text(min(max(value, slider.min), slider.max))

    yield from (text(0), text(last))
    gaps = deque([(0, last)])
    while gaps:
        left, right = gaps.popleft()
        if right - left > 1:
            yield text(middle := (left + right) // 2)
            gaps += (left, middle), (middle, right)


@dataclass
class SliderSweep:
    """Slides that differ only in their main slider share one of these."""

    page: str
    values: Mapping[str, str]  # all but the slider's
    slider: Slider[Any] | None
    named: list[str] = field(default_factory=list)  # the slider's values on those slides
    steps: list[int] = field(default_factory=list)  # their steps' numbers
    answers: list[dict[str, Any]] = field(default_factory=list)  # their parts have only stamps
    coarse: bool = False  # some of the slider's values were left out

    def compute(self, stored: Container[str], seconds: float, size: float) -> dict[str, str]:
        """Fill in `answers`, until the CPU time or the compressed bytes are used up.

        Returns the content of the parts that are not `stored` yet, by their stamps. Each panel's
        are next to one another, where they compress best.
        """
        parts: dict[str, dict[str, str]] = defaultdict(dict)
        packers: dict[str, Any] = defaultdict(zlib.compressobj)
        end = time.process_time() + seconds
        texts = dict.fromkeys([*self.named, *(stops(self.slider) if self.slider else ())])
        for count, text in enumerate(texts, -len(set(self.named))):
            if count >= MOST or (count >= FEWEST and (size <= 0 or time.process_time() > end)):
                self.coarse = True
                break
            self.answers.append(found := self._answer(text))
            for name, part in parts_of(found):
                content, stamp = part.pop("json"), part["stamp"]
                if stamp not in stored and stamp not in parts[name]:
                    parts[name][stamp] = content = _inert(content)
                    size -= len(packers[name].compress(content.encode()))
                    size -= len(packers[name].flush(zlib.Z_SYNC_FLUSH))
        return {stamp: content for each in parts.values() for stamp, content in each.items()}

    @property
    def tables(self) -> set[str]:
        """The names of the data in its views, a pinned view's included."""
        views = self.answers[0]["values"], dict(parse_qsl(self.values.get("pin", "")))
        return {view[name] for view in views for name in ("data", "table") if name in view}

    def _answer(self, text: str) -> dict[str, Any]:
        moved = {self.slider.name: text} if self.slider else {}
        values = {**self.values, **moved, "controls": next(iter(moved), "none"), "hide": ""}
        return answer(load_lesson(self.page), {"values": values})


def parts_of(found: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """An answer's frame and those of its panels that have content, by name."""
    parts = {"": found["frame"], **found["panels"]}
    return ((name, part) for name, part in parts.items() if "stamp" in part)


def _inert(part: str) -> str:
    """A part without the clicks, menus, fields and buttons that would need Python."""
    content = orjson.loads(part)
    match content.get("kind"):
        case None:  # the frame
            controls = [each for each in content["controls"] if each["kind"] == "slider"]
            content["controls"] = [each | {"clearedBy": []} for each in controls]
            content |= {"clickable": [], "draggable": [], "scenarios": [], "present": False}
        case "Notes":
            content["items"] = [item | {"action": None} for item in content["items"]]
        case "Table":
            content["rows"] = [list(map(_as_text, row)) for row in content["rows"]]
    return orjson.dumps(content).decode()


def _as_text(cell: str | Mapping[str, Any]) -> str:
    if isinstance(cell, str):
        return cell
    if cell["kind"] == "check":
        return "✓" if cell["value"] else ""
    return "" if cell["kind"] in ("button", "download") else cell["value"]
