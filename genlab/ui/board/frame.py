"""All of the board but its panels' contents: the layout, the controls and the tools."""

from collections.abc import Sequence
from typing import Any

from genlab.language import LANGUAGES, language, translate
from genlab.settings import Settings
from genlab.teaching.lesson import Row
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import PageState
from genlab.ui.board.words import words_in

SIDE_BY_SIDE = 3


def rows_of(state: PageState[Any]) -> Sequence[Row[Any]]:
    """The view's rows, cut down to the chosen panels or to the one that fills the screen."""
    rows, full = state.view.rows, state.display.values.full
    filling = [panel for row in rows[1:] for panel in row.panels if panel.__name__ == full]
    if filling:
        return [rows[0], Row(filling)]
    chosen = state.display.values.panels
    return [] if chosen == "none" else _only(rows, chosen.split(",")) or rows


def _only(rows: Sequence[Row[Any]], names: Sequence[str]) -> list[Row[Any]]:
    """The named panels in their rows. A few charts are larger side by side, so they share one."""
    kept = []
    for row in rows:
        places = [at for at, panel in enumerate(row.panels) if panel.__name__ in names]
        widths = [row.widths[at] for at in places if at < len(row.widths)]
        kept += [Row([row.panels[at] for at in places], widths, row.height)] if places else []
    charts = [panel for row in kept if row.height for panel in row.panels]
    if sum(1 for row in kept if row.height) > 1 and len(charts) <= SIDE_BY_SIDE:
        return [*(row for row in kept if not row.height), Row(charts)]
    return kept


def frame(state: PageState[Any], rows: Sequence[Row[Any]]) -> dict[str, Any]:
    lesson = state.lesson
    return {
        "title": translate(lesson.title),
        "lead": translate(state.view.lead),
        "lang": language(),
        "languages": LANGUAGES,
        "words": words_in(language()),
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
        "scripted": lesson.script is not None,
    }


def _controls(state: PageState[Any]) -> list[dict[str, Any]]:
    own, hidden = state.own, state.display.values.hide.split(",")
    if (chosen := state.display.values.controls) not in ("", "all"):
        hidden += own.settings.keys() - chosen.split(",")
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
