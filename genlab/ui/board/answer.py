"""Turn a request from the board into its answer. No Streamlit, and no state between requests.

`static/channel/protocol.d.ts` describes both.
"""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from genlab.charts.panels import Chart, Content, Note, Notes
from genlab.language import _, speaking, translate
from genlab.runtime.jobs import Pending
from genlab.runtime.session import Session
from genlab.teaching.lesson import Click, Lesson, Panel
from genlab.ui.board import pin
from genlab.ui.board.banners import banners
from genlab.ui.board.frame import frame, rows_of
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import PageState, language_of, state_of


def answer(
    lesson: Lesson[Any], request: Mapping[str, Any], session: Session | None = None
) -> dict[str, Any]:
    """All that the board draws for a request. A failure becomes a sentence in its own panel."""
    values, locale = request.get("values", {}), request.get("locale")
    with (session or Session()).in_use(), speaking(language_of(values.get("lang"), locale)):
        state = state_of(lesson, values, locale, request.get("previous"))
        if click := request.get("click"):
            state = _clicked(state, click, locale)
        return _drawn(state, request.get("has", {}))


def _drawn(state: PageState[Any], has: Mapping[str, str]) -> dict[str, Any]:
    rows, waiting = rows_of(state), [state.own.waiting]
    for obstacle in set(state.own.values.obstacles.values()):
        sentence(obstacle)  # which logs a bug, even in a setting that no panel reads

    def attempt(text: Callable[[], str]) -> str:
        try:
            return text()
        except Pending:
            waiting.append(True)
            return "…"
        except Exception as problem:
            return sentence(problem)

    return {
        "values": state.own.texts() | state.display.texts(),
        "query": state.query(),
        "notices": state.own.notices + state.display.notices,
        "frame": _part(frame(state, rows), has.get("")),
        "panels": {
            panel.__name__: _panel(state, panel, has.get(panel.__name__))
            for row in rows
            for panel in row.panels
        },
        "banners": list(banners(state, attempt)),
        "waiting": any(waiting),
        "repeatable": state.lesson.repeatable,
    }


def _clicked(state: PageState[Any], click: Mapping[str, Any], locale: object) -> PageState[Any]:
    """After a click on a chart, or a change to a field."""
    lesson, s = state.lesson, state.own.values
    try:
        panel = next(p for p in (*lesson.clicks, *lesson.edits) if p.__name__ == click["panel"])
        if "at" in click:
            changes = lesson.clicks[panel](s, Click(*click["at"], *click.get("to", ())))
        else:
            changes = lesson.edits[panel](s, click["key"], click["text"])
    except Exception as problem:
        return replace(state, own=replace(state.own, notices=[sentence(problem)]))
    texts = {setting.name: setting.text(value) for setting, value in changes.items()}
    return state_of(lesson, state.query() | texts, locale)


def _panel(state: PageState[Any], panel: Panel[Any], has: str | None) -> dict[str, Any]:
    def part(content: Content) -> dict[str, Any]:
        fields = {"kind": type(content).__name__, **vars(content)}
        if isinstance(content, Chart):
            alone = state.display.values.full or state.display.values.panels not in ("", "all")
            shared = None if alone else content.legend
            fields["figure"] = content.figure.plotly()
            fields["legend"] = shared and list(map(translate, shared))
        return _part(fields, has)

    if panel.__name__ in state.hidden_panels:
        return part(Notes([Note(_("Hidden until the answer is revealed."))]))
    try:
        return part(pin.content_of(state, panel))
    except Pending as pending:
        drawn = part(pending.partial) if isinstance(pending.partial, Content) else {}
        return drawn | {"progress": pending.progress}
    except Exception as problem:  # the board must always get its answer
        return {"error": sentence(problem)}


def _part(content: Any, has: str | None) -> dict[str, str]:
    # NaN becomes null, which Plotly draws as a gap.
    text = orjson.dumps(content, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
    stamp = hashlib.blake2b(text, digest_size=8).hexdigest()
    return {"stamp": stamp} if stamp == has else {"stamp": stamp, "json": text.decode()}
