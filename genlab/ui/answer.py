"""Turn a request from the board into its answer. No Streamlit, and no state between requests.

A request holds the `values` that are not at their defaults, the stamps of the parts that the board
already `has`, and perhaps a `click`. The answer gives the checked values and each part's stamp,
with the part's JSON only where the board lacks it.
"""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from genlab.charts.panels import Content
from genlab.lessons.background import Pending
from genlab.settings import State, Values, resolve
from genlab.ui.desk import Desk
from genlab.ui.lesson import Click, Lesson, Panel

log = logging.getLogger("genlab")


def answer(lesson: Lesson, request: Mapping[str, Any], desk: Desk | None = None) -> dict[str, Any]:
    desk = desk or Desk()
    with desk.in_use():
        state = resolve(lesson.settings, request.get("values", {}), desk=desk)
        if click := request.get("click"):
            state = _clicked(lesson, state, click)
        return _drawn(lesson, state, request.get("has", {}))


def _drawn(lesson: Lesson, state: State, has: Mapping[str, str]) -> dict[str, Any]:
    rows = lesson.layout(state.values)
    clickable = [panel.__name__ for panel in lesson.clicks]
    frame = {
        "title": lesson.title,
        "lead": lesson.lead if isinstance(lesson.lead, str) else lesson.lead[state.values.view],
        "controls": _controls(state),
        "clickable": clickable,
        "rows": [
            {"panels": [p.__name__ for p in row.panels], "widths": row.widths, "height": row.height}
            for row in rows
        ],
    }
    return {
        "values": state.texts(),
        "query": state.query(),
        "notices": state.notices,
        "waiting": state.waiting,
        "frame": _part(frame, has.get("")),
        "panels": {
            panel.__name__: _panel(panel, state, has.get(panel.__name__))
            for row in rows
            for panel in row.panels
        },
    }


def _controls(state: State) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "label": setting.label,
            "help": setting.help,
            "group": setting.group,
            "held": name in state.held,
            "enabled": _holds(setting.enabled, state),
            "shown": _holds(setting.shown, state),
            "clearedBy": setting.cleared_by,
            "private": setting.private,
            **setting.control(),
        }
        for name, setting in state.settings.items()
    ]


def _holds(condition: Callable[[Values], bool], state: State) -> bool:
    try:
        return condition(state.values)
    except Exception:  # it rests on a result that is missing, and the panels say why
        return False


def _clicked(lesson: Lesson, state: State, click: Mapping[str, Any]) -> State:
    """After a click on a chart, or a change to a field."""
    try:
        panel = next(p for p in (*lesson.clicks, *lesson.edits) if p.__name__ == click["panel"])
        if "at" in click:
            changes = lesson.clicks[panel](state.values, Click(*click["at"]))
        else:
            changes = lesson.edits[panel](state.values, click["key"], click["text"])
    except Pending:
        return replace(state, notices=["That is still being worked out. Try again in a moment."])
    except Exception as problem:
        return replace(state, notices=[sentence(problem)])
    texts = {name: state.settings[name].text(value) for name, value in changes.items()}
    return resolve(lesson.settings, state.query() | texts, desk=state.values.desk)


def _panel(panel: Panel, state: State, has: str | None) -> dict[str, Any]:
    def part(content: Content) -> dict[str, Any]:
        return _part({"kind": type(content).__name__, **vars(content)}, has)

    try:
        return part(panel(state.values))
    except Pending as pending:
        drawn = part(pending.partial) if isinstance(pending.partial, Content) else {}
        return drawn | {"progress": pending.progress}
    except Exception as problem:  # the board must always get its answer
        return {"error": sentence(problem)}


def sentence(problem: Exception) -> str:
    if isinstance(problem, ValueError):
        return str(problem)
    log.exception("A computation failed")
    return f"This could not be computed ({type(problem).__name__}). Try other settings."


def _part(content: Any, has: str | None) -> dict[str, str]:
    # NaN becomes null, which Plotly draws as a gap.
    text = orjson.dumps(content, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
    stamp = hashlib.blake2b(text, digest_size=8).hexdigest()
    return {"stamp": stamp} if stamp == has else {"stamp": stamp, "json": text.decode()}
