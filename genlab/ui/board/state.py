"""A page as a request leaves it: the lesson's own settings, and those that every page has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from genlab.language import LANGUAGES, _
from genlab.lectures.parsing import MAX_MOVES, MAX_STEPS
from genlab.lectures.positions import POSITIONS
from genlab.settings import Choice, FreeText, Resolved, Settings, Slider, Switch, resolve
from genlab.teaching.lesson import Lesson, View


class Display(Settings):
    """How a page is shown, rather than what it computes. None of these has a control."""

    lang = Choice("lang", "en", LANGUAGES)
    present = Switch("present", False)
    lecture = FreeText("lecture", "")
    tour = Slider("tour", 0, 0, 2 * MAX_STEPS)
    move = Slider("move", 0, 0, MAX_MOVES)
    room = FreeText("room", "")
    panels = FreeText("panels", "")
    controls = FreeText("controls", "")
    conceal = FreeText("conceal", "")
    hide = FreeText("hide", "")
    full = FreeText("full", "")
    pin = FreeText("pin", "")
    scenario = FreeText("scenario", "")


@dataclass(frozen=True)
class PageState[S: Settings]:
    lesson: Lesson[S]
    own: Resolved[S]
    display: Resolved[Display]

    @cached_property
    def view(self) -> View[S]:
        return self.lesson.view(self.own.values)

    @property
    def hidden_panels(self) -> list[str]:
        """Those that would give away the answer to a lecture's question."""
        return self.display.values.conceal.split(",")

    def query(self) -> dict[str, str]:
        """All that belongs in a link."""
        return self.own.query() | self.display.query()


def language_of(*wishes: object) -> str:
    """The first of these languages or locales that genlab speaks, or else English."""
    return next(filter(None, map(_spoken, wishes)), "en")


def _spoken(wish: object) -> str:
    code = str(wish).casefold().partition("-")[0]  # zh-CN is zh
    return code if code in LANGUAGES else ""


def state_of[S: Settings](
    lesson: Lesson[S],
    asked: Mapping[str, Any],
    locale: object = None,
    previous: Mapping[str, Any] | None = None,
) -> PageState[S]:
    """Check a link's or a request's values. See `resolve` for `previous`."""
    shown = {key.casefold(): asked[key] for key in asked if key.casefold() in Display.declared}
    own = {key: asked[key] for key in asked if key.casefold() not in Display.declared}
    if code := _spoken(shown.get("lang")):
        shown["lang"] = code
    resolved, notices = resolve(lesson.settings, own, previous), []
    known: dict[str, Collection[str]] = {
        "hide": lesson.settings.declared,
        "full": lesson.view(resolved.values).panels,
        "scenario": [scenario.name for scenario in lesson.scenarios],
    }
    for key in (key for key in known if key in shown):
        named = list(filter(None, str(shown[key]).strip().split(",")))
        shown[key] = ",".join(name for name in named if name in known[key])
        if strays := [name for name in named if name not in known[key]]:
            notices.append(_("There is no “{name}” here, so it was ignored.", name=strays[0][:30]))
    defaults = {"lang": language_of(locale)} | _layout_of_tour(lesson.name, shown)
    display = resolve(Display, shown, defaults=defaults)
    return PageState(lesson, resolved, replace(display, notices=display.notices + notices))


def _layout_of_tour(page: str, shown: Mapping[str, Any]) -> dict[str, str]:
    """A link into the built-in tour needs only its position. Other lectures spell theirs out."""
    if "tour" not in shown or shown.get("lecture"):
        return {}
    number = resolve(Display, {"tour": shown["tour"]}).values.tour
    scene = POSITIONS[number - 1].scene if 1 <= number <= len(POSITIONS) else None
    return scene.layout if scene and scene.page == page else {}
