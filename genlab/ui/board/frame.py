"""All of the board but its panels' contents: the layout, the controls and the tools."""

from collections.abc import Sequence
from typing import Any

from genlab.language import LANGUAGES, language, translate
from genlab.lectures.positions import destination
from genlab.settings import Settings
from genlab.teaching.lesson import Row
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import PageState
from genlab.ui.board.words import WORDS


def rows_of(state: PageState[Any]) -> Sequence[Row[Any]]:
    """The view's rows, or the one chart that fills the screen below the verdict."""
    rows, full = state.view.rows, state.display.values.full
    filling = [panel for row in rows[1:] for panel in row.panels if panel.__name__ == full]
    return [rows[0], Row(filling)] if filling else rows


def frame(state: PageState[Any], rows: Sequence[Row[Any]]) -> dict[str, Any]:
    lesson = state.lesson
    return {
        "title": translate(lesson.title),
        "lead": translate(state.view.lead),
        "lang": language(),
        "languages": LANGUAGES,
        "words": {key: translate(text) for key, text in WORDS.items()},
        "present": state.display.values.present,
        "controls": _controls(state),
        "clickable": [panel.__name__ for panel in lesson.clicks],
        "draggable": [panel.__name__ for panel in lesson.draggable],
        "rows": [
            {"panels": [p.__name__ for p in row.panels], "widths": row.widths, "height": row.height}
            for row in rows
        ],
        "scenarios": [
            {"name": each.name, "title": translate(each.title), "values": dict(each.settings)}
            for each in lesson.scenarios
        ],
        "tour": destination(1),
        "scripted": lesson.script is not None,
    }


def _controls(state: PageState[Any]) -> list[dict[str, Any]]:
    own, hidden = state.own, state.display.values.hide.split(",")
    return [
        {
            "name": name,
            "label": translate(setting.label),
            "help": translate(setting.help),
            "group": translate(setting.group),
            "held": name in own.held and own.waiting,
            "enabled": holds(setting.enabled, own.values),
            "shown": name not in hidden and holds(setting.shown, own.values),
            "clearedBy": setting.cleared_by,
            "private": setting.private,
            **setting.control(),
        }
        for name, setting in own.settings.items()
    ]


def holds(condition: Any, s: Settings) -> bool:
    """A condition that rests on a missing result does not hold, and the panels say why."""
    try:
        return condition(s)
    except Exception as problem:
        sentence(problem)  # which logs a bug
        return False
