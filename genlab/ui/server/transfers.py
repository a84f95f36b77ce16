"""Files to and from the board.

Streamlit's uploader would spool a large file to disk, so bodies are read here, into memory. Both
routes need a header of our own, which a browser lets no other site send.
"""

from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

import orjson
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from genlab.errors import InputError
from genlab.language import _, speaking
from genlab.lessons.your_data.uploads import StudyFile, opened
from genlab.runtime.session import File, Session, room_left, session_of
from genlab.tables.limits import check_bytes
from genlab.ui.board import downloads
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import language_of
from genlab.ui.pages import load_lesson
from genlab.ui.server.sharing import shared

SLOTS = ("file", "second")


async def upload(request: Request) -> Response:
    """PUT keeps the body in the session, DELETE forgets it, and GET says if it is there.

    The reply to a saved study holds its settings.
    """
    if (slot := request.path_params["slot"]) not in SLOTS:
        return Response(status_code=404)
    with speaking(language_of(request.headers.get("content-language"))):
        try:
            with session_of(request.headers.get("x-viewer", "")) as session:
                if request.method in ("PUT", "DELETE"):
                    file = await _received(request) if request.method == "PUT" else None
                    if file and slot == "file":  # a failure must not cost the open table
                        file = await run_in_threadpool(opened, file)
                    session.put(slot, file)
                    if isinstance(file, StudyFile):
                        return JSONResponse(file.link())
                return PlainTextResponse(
                    "1" * (slot in session.files), headers={"Cache-Control": "no-store"}
                )
        except Exception as problem:
            return PlainTextResponse(sentence(problem), 400)


async def _received(request: Request) -> File:
    if "content-length" not in request.headers:
        raise InputError(_("The upload does not say how large it is."))
    check_bytes(size := int(request.headers["content-length"]))
    if size > room_left():
        raise InputError(_("The server holds too many other files just now. Try again later."))
    return File(unquote(request.headers.get("x-name", "table")), await request.body())


async def download(request: Request) -> Response:
    with speaking(language_of(request.headers.get("content-language"))):
        try:
            with session_of(request.headers.get("x-viewer", "")) as session:
                content = await run_in_threadpool(_made, session, await request.json())
        except Exception as problem:
            return PlainTextResponse(sentence(problem), 400)
    return Response(
        content, media_type="application/octet-stream", headers={"Cache-Control": "no-store"}
    )


def _made(session: Session, asked: Mapping[str, Any]) -> bytes:
    """A `link` as others must spell it, with its QR code, or one of a page's downloads."""
    if "link" in asked:
        return orjson.dumps(shared(asked["link"], st.get_option("server.address")))
    with session.in_use():
        return downloads.download(load_lesson(asked["page"]), asked)
