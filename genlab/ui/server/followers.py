"""One answer for all the phones that follow a room, which ask for the same view at once."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import orjson

from genlab.runtime.session import Session
from genlab.ui.board.state import language_of
from genlab.ui.pages import load_lesson

# Seconds for which an answer is shared. One with slow parts must go before the phones ask again.
KEEP_WHOLE, KEEP_PARTIAL = 2, 0.2

type Answer = dict[str, Any]

_answers: dict[bytes, asyncio.Future[Answer]] = {}


def can_share(request: Mapping[str, Any], session: Session) -> bool:
    """Whether this comes from a room, and its values alone decide its answer."""
    if "room" not in request["values"] or request.get("click") or request.get("ahead"):
        return False
    own_table = session.files or session.for_lessons is not None
    return not own_table and load_lesson(request["page"]).repeatable


async def shared_answer(
    request: Mapping[str, Any], compute: Callable[[dict[str, Any]], Awaitable[Answer]]
) -> Answer:
    """The answer to `request`. `compute` is called only if no other phone has just asked."""
    locale = language_of(request.get("locale"))
    common = {"page": request["page"], "values": request["values"], "locale": locale}
    key = orjson.dumps(common, option=orjson.OPT_SORT_KEYS)
    if key not in _answers:
        _answers[key] = asyncio.ensure_future(compute(common))
        _answers[key].add_done_callback(lambda done: _expire(key, done))
    whole = await asyncio.shield(_answers[key])
    if whole["notices"]:  # what a bad value falls back to depends on the phone's previous values
        return await compute(dict(request))
    has = request.get("has", {})

    def needed(name: str, part: dict[str, Any]) -> dict[str, Any]:
        known = part.get("stamp") == has.get(name)
        return {key: value for key, value in part.items() if not (known and key == "json")}

    panels = {name: needed(name, part) for name, part in whole["panels"].items()}
    return whole | {"frame": needed("", whole["frame"]), "panels": panels}


def _expire(key: bytes, done: asyncio.Future[Answer]) -> None:
    answer = None if done.cancelled() or done.exception() else done.result()
    slow = (
        not answer or answer["waiting"] or any("progress" in p for p in answer["panels"].values())
    )
    done.get_loop().call_later(KEEP_PARTIAL if slow else KEEP_WHOLE, _answers.pop, key)
