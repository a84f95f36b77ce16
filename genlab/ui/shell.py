"""The settings that every page has: how it is shown, rather than what it computes."""

from collections.abc import Mapping
from typing import Any

from genlab.language import LANGUAGES
from genlab.settings import Choice, Setting, Slider, State, Switch, Text, resolve
from genlab.ui.desk import Desk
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


def state_of(lesson: Lesson, asked: Mapping[str, Any], desk: Desk, locale: Any = None) -> State:
    if str(asked.get("lang")).casefold().partition("-")[0] in LANGUAGES:
        asked = {**asked, "lang": language_of(asked["lang"], None)}  # zh-CN is zh
    return resolve([*lesson.settings, *SHELL], asked, desk=desk, locale=locale)


def own_query(state: State) -> dict[str, str]:
    """The lesson's part of the link."""
    return {name: text for name, text in state.query().items() if name not in NAMES}
