"""Turn a request from the board into its answer. No Streamlit, and no state between requests.

A request holds the `values` that are not at their defaults, the stamps of the parts that the board
already `has`, and perhaps a `click`. The answer gives the checked values and each part's stamp,
with the part's JSON only where the board lacks it.
"""

import hashlib
import logging
from collections.abc import Mapping
from typing import Any

import numpy as np
import orjson

from genlab.lessons.background import Pending
from genlab.settings import State, resolve
from genlab.ui.lesson import Click, Lesson, Panel

log = logging.getLogger("genlab")


def answer(lesson: Lesson, request: Mapping[str, Any]) -> dict[str, Any]:
    state = resolve(lesson.settings, request.get("values", {}))
    if click := request.get("click"):
        state = _clicked(lesson, state, click)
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
    has = request.get("has", {})
    return {
        "values": state.texts(),
        "query": state.query(),
        "notices": state.notices,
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
            "enabled": setting.enabled(state.values),
            "shown": setting.shown(state.values),
            "clearedBy": setting.cleared_by,
            **setting.control(),
        }
        for name, setting in state.settings.items()
    ]


def _clicked(lesson: Lesson, state: State, click: Mapping[str, Any]) -> State:
    try:
        handler = {panel.__name__: act for panel, act in lesson.clicks.items()}[click["panel"]]
        changes = handler(state.values, Click(*click["at"]))
    except Exception as problem:
        return State(state.settings, state.values, [_sentence(problem)])
    texts = {name: state.settings[name].text(value) for name, value in changes.items()}
    return resolve(lesson.settings, state.query() | texts)


def _panel(panel: Panel, state: State, has: str | None) -> dict[str, Any]:
    try:
        content = panel(state.values)
        return _part({"kind": type(content).__name__, **vars(content)}, has)
    except Pending as pending:
        return {"progress": pending.progress}
    except Exception as problem:  # the board must always get its answer
        return {"error": _sentence(problem)}


def _sentence(problem: Exception) -> str:
    if isinstance(problem, ValueError):
        return str(problem)
    log.exception("A computation failed")
    return f"This could not be computed ({type(problem).__name__}). Try other settings."


def _part(content: Any, has: str | None) -> dict[str, str]:
    # NaN becomes null, which Plotly draws as a gap.
    text = orjson.dumps(content, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
    stamp = hashlib.blake2b(text, digest_size=8).hexdigest()
    return {"stamp": stamp} if stamp == has else {"stamp": stamp, "json": text.decode()}
