"""A page as a request leaves it: the lesson's own settings, and those that every page has."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from genlab.language import LANGUAGES, _
from genlab.lectures.positions import POSITIONS, Position, position_on
from genlab.settings import Choice, FreeText, Resolved, Settings, Slider, Switch, resolve
from genlab.teaching.lesson import Lesson, View


class Display(Settings):
    """How a page is shown, rather than what it computes. None of these has a control."""

    lang = Choice("lang", "en", LANGUAGES)
    present = Switch("present", False)
    tour = Slider("tour", 0, 0, len(POSITIONS))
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
    def position(self) -> Position | None:
        """Where the tour has got to, if it is on this page."""
        return position_on(self.lesson.name, self.display.values.tour)

    @property
    def hidden_panels(self) -> tuple[str, ...]:
        """Those that would give away the answer to the tour's question."""
        return self.position.hidden if self.position else ()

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
    display = resolve(Display, shown, defaults={"lang": language_of(locale)})
    return PageState(lesson, resolved, replace(display, notices=display.notices + notices))
