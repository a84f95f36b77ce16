"""All of the board but its panels' contents: the layout, the controls and the tools."""

from collections.abc import Callable, Sequence
from typing import Any

from genlab.export.lessons.pages import PAGES as SCRIPTED
from genlab.language import LANGUAGES, language, translate
from genlab.settings import State, Values
from genlab.teaching.scenarios import SCENARIOS
from genlab.ui import lecture
from genlab.ui.lesson import Lesson, Row
from genlab.ui.words import WORDS


def rows_of(lesson: Lesson, s: Values) -> Sequence[Row]:
    """The lesson's layout, or the one chart that fills the screen below the verdict."""
    rows = lesson.layout(s)
    filling = [panel for row in rows[1:] for panel in row.panels if panel.__name__ == s.full]
    return [rows[0], Row(filling)] if filling else rows


def frame(lesson: Lesson, state: State, rows: Sequence[Row]) -> dict[str, Any]:
    s = state.values
    return {
        "title": translate(lesson.title),
        "lead": translate(lesson.lead if isinstance(lesson.lead, str) else lesson.lead[s.view]),
        "lang": language(),
        "languages": LANGUAGES,
        "words": {key: translate(text) for key, text in WORDS.items()},
        "present": s.present,
        "controls": _controls(lesson, state),
        "clickable": [panel.__name__ for panel in lesson.clicks],
        "draggable": [panel.__name__ for panel in lesson.draggable],
        "rows": [
            {"panels": [p.__name__ for p in row.panels], "widths": row.widths, "height": row.height}
            for row in rows
        ],
        "scenarios": [
            {"name": each.name, "title": translate(each.title), "values": dict(each.settings)}
            for each in SCENARIOS.get(lesson.name, ())
        ],
        "tour": lecture.destination(1),
        "scripted": lesson.name in SCRIPTED,
    }


def _controls(lesson: Lesson, state: State) -> list[dict[str, Any]]:
    hidden = state.values.hide.split(",")
    return [
        {
            "name": setting.name,
            "label": translate(setting.label),
            "help": translate(setting.help),
            "group": translate(setting.group),
            "held": state.waiting and setting.name in state.held,
            "enabled": _holds(setting.enabled, state),
            "shown": setting.name not in hidden and _holds(setting.shown, state),
            "clearedBy": setting.cleared_by,
            "private": setting.private,
            **setting.control(),
        }
        for setting in (state.settings[declared.name] for declared in lesson.settings)
    ]


def _holds(condition: Callable[[Values], bool], state: State) -> bool:
    try:
        return condition(state.values)
    except Exception:  # it rests on a result that is missing, and the panels say why
        return False
