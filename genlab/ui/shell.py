"""The settings that every page has: how it is shown, rather than what it computes."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from genlab.language import LANGUAGES, _
from genlab.runtime.session import Session
from genlab.settings import Choice, Setting, Slider, State, Switch, Text, Values, resolve
from genlab.teaching.scenarios import SCENARIOS
from genlab.ui.lecture import BEATS
from genlab.ui.lesson import Lesson

SHELL: list[Setting] = [
    Choice(
        "lang", "lang", "en", LANGUAGES, adapt=lambda s: {"default": language_of(None, s.locale)}
    ),
    Switch("present", "present", False),
    Slider("tour", "tour", 0, 0, len(BEATS)),
    Text("hide", "hide", ""),
    Text("full", "full", ""),
    Text("pin", "pin", ""),
    Text("scenario", "scenario", ""),
]
NAMES = {setting.name for setting in SHELL}


def language_of(asked: Any, locale: Any) -> str:
    """The language asked for, or else the browser's, or else English."""
    codes = (str(each).casefold().partition("-")[0] for each in (asked, locale))
    return next((code for code in codes if code in LANGUAGES), "en")


def spoken(request: Mapping[str, Any]) -> str:
    return language_of(request.get("values", {}).get("lang"), request.get("locale"))


def state_of(
    lesson: Lesson,
    asked: Mapping[str, Any],
    session: Session,
    locale: Any = None,
    previous: Mapping[str, Any] | None = None,
) -> State:
    if str(asked.get("lang")).casefold().partition("-")[0] in LANGUAGES:
        asked = {**asked, "lang": language_of(asked["lang"], None)}  # zh-CN is zh
    declared = [*lesson.settings, *SHELL]
    state = resolve(declared, asked, previous, session=session, locale=locale)
    for name, known in _namable(lesson, state.values):
        named = list(filter(None, getattr(state.values, name).split(",")))
        if strays := [each for each in named if each not in known]:
            kept = {name: ",".join(each for each in named if each in known)}
            notice = _("There is no “{name}” here, so it was ignored.", name=strays[0][:30])
            mended = resolve(declared, state.query() | kept, session=session, locale=locale)
            state = replace(mended, notices=[*state.notices, notice])
    return state


def _namable(lesson: Lesson, s: Values) -> Iterator[tuple[str, set[str]]]:
    """Settings in use that name parts of the page, each with the names that it may hold."""
    if s.hide:
        yield "hide", {setting.name for setting in lesson.settings}
    if s.full:
        yield "full", {panel.__name__ for row in lesson.layout(s) for panel in row.panels}
    if s.scenario:
        yield "scenario", {scenario.name for scenario in SCENARIOS.get(lesson.name, ())}


def own_query(state: State) -> dict[str, str]:
    """The lesson's part of the link."""
    return {name: text for name, text in state.query().items() if name not in NAMES}
