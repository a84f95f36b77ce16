"""Turn a request from the board into its answer. No Streamlit, and no state between requests.

`static/channel/protocol.d.ts` describes both.
"""

import hashlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from genlab.charts.panels import Content, Note, Notes
from genlab.errors import InputError
from genlab.language import _, speaking
from genlab.runtime.jobs import Pending
from genlab.runtime.session import Session
from genlab.settings import State
from genlab.ui import lecture, pin, shell
from genlab.ui.banners import banners
from genlab.ui.frame import frame, rows_of
from genlab.ui.lesson import Click, Lesson, Panel

log = logging.getLogger("genlab")


def answer(
    lesson: Lesson, request: Mapping[str, Any], session: Session | None = None
) -> dict[str, Any]:
    session = session or Session()
    with session.in_use(), speaking(shell.spoken(request)):
        state = shell.state_of(
            lesson,
            request.get("values", {}),
            session,
            request.get("locale"),
            request.get("previous"),
        )
        if click := request.get("click"):
            state = _clicked(lesson, state, click)
        return _drawn(lesson, state, request.get("has", {}))


def _drawn(lesson: Lesson, state: State, has: Mapping[str, str]) -> dict[str, Any]:
    rows, waiting = rows_of(lesson, state.values), [state.waiting]

    def attempt(text: Callable[[], str]) -> str:
        try:
            return text()
        except Pending:
            waiting.append(True)
            return "…"
        except Exception as problem:
            return sentence(problem)

    return {
        "values": state.texts(),
        "query": state.query(),
        "notices": state.notices,
        "frame": _part(frame(lesson, state, rows), has.get("")),
        "panels": {
            panel.__name__: _panel(lesson, panel, state, has.get(panel.__name__))
            for row in rows
            for panel in row.panels
        },
        "banners": list(banners(lesson, state, attempt)),
        "waiting": any(waiting),
        "repeatable": lesson.repeatable,
    }


def _clicked(lesson: Lesson, state: State, click: Mapping[str, Any]) -> State:
    """After a click on a chart, or a change to a field."""
    s = state.values
    try:
        panel = next(p for p in (*lesson.clicks, *lesson.edits) if p.__name__ == click["panel"])
        if "at" in click:
            changes = lesson.clicks[panel](s, Click(*click["at"], *click.get("to", ())))
        else:
            changes = lesson.edits[panel](s, click["key"], click["text"])
    except Exception as problem:
        return replace(state, notices=[sentence(problem)])
    texts = {name: state.settings[name].text(value) for name, value in changes.items()}
    return shell.state_of(lesson, state.query() | texts, s.session, s.locale)


def _panel(lesson: Lesson, panel: Panel, state: State, has: str | None) -> dict[str, Any]:
    def part(content: Content) -> dict[str, Any]:
        return _part({"kind": type(content).__name__, **vars(content)}, has)

    s = state.values
    if (beat := lecture.beat_of(lesson.name, s.tour)) and panel.__name__ in beat.veiled:
        return part(Notes([Note(_("Hidden until the answer is revealed."))]))
    try:
        return part(pin.with_ghost(lesson, panel, s) if s.pin else panel(s))
    except Pending as pending:
        drawn = part(pending.partial) if isinstance(pending.partial, Content) else {}
        return drawn | {"progress": pending.progress}
    except Exception as problem:  # the board must always get its answer
        return {"error": sentence(problem)}


def sentence(problem: Exception) -> str:
    if isinstance(problem, Pending):
        return _("That is still being worked out. Try again in a moment.")
    if isinstance(problem, InputError):
        return str(problem)
    log.error("A computation failed", exc_info=problem)
    return _(
        "This could not be computed ({cause}). Try other settings.", cause=type(problem).__name__
    )


def _part(content: Any, has: str | None) -> dict[str, str]:
    # NaN becomes null, which Plotly draws as a gap.
    text = orjson.dumps(content, default=np.ndarray.tolist, option=orjson.OPT_SERIALIZE_NUMPY)
    stamp = hashlib.blake2b(text, digest_size=8).hexdigest()
    return {"stamp": stamp} if stamp == has else {"stamp": stamp, "json": text.decode()}
