"""The board's own socket.

A move that went through Streamlit would start a script thread and make the browser render the
whole app twice over, which takes several times as long as the fits. So Streamlit shows the page,
and moves come straight here. The first message names the viewer; each later one is a request.
Each request gets one answer. Between answers, `READY` says that a slow result can be fetched.
"""

import asyncio
import threading
from functools import cache
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from genlab.models.kernels import load_kernels
from genlab.runtime.jobs import RequestScope, in_hand
from genlab.runtime.session import Session, session_of
from genlab.ui.answer import answer
from genlab.ui.lesson import load_lesson

READY = '"ready"'


async def websocket_endpoint(socket: WebSocket) -> None:
    # The same pages may connect here as to Streamlit's socket, under the same options.
    if not _is_origin_allowed(socket.headers.get("origin"), socket.headers.get("host")):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    watch, loop = RequestScope(), asyncio.get_running_loop()

    def wake() -> None:
        asyncio.run_coroutine_threadsafe(socket.send_text(READY), loop)

    try:
        with session_of(await socket.receive_text()) as session:
            while True:
                request = orjson.loads(await socket.receive_text())
                if not request.get("ahead"):
                    previous, watch = watch, RequestScope(wake=wake)
                    await _serve(socket, request, session, watch, ending=previous)
                elif in_hand:  # values that only may come next give way to other viewers' moves
                    await socket.send_text("null")
                else:  # and their jobs are dropped if they turn out to be slow
                    glance = RequestScope()
                    await _serve(socket, request, session, glance, ending=glance)
    except WebSocketDisconnect:
        pass
    except AttributeError, KeyError, TypeError, ValueError:
        await socket.close(WS_1008_POLICY_VIOLATION, "That is not a request from the board.")
    finally:
        watch.release()


async def _serve(
    socket: WebSocket,
    request: dict[str, Any],
    session: Session,
    watch: RequestScope,
    *,
    ending: RequestScope,
) -> None:
    try:
        reply = await run_in_threadpool(_reply, request, session, watch)
    finally:
        ending.release()
    await socket.send_text(reply)
    _load_kernels_once()


def _reply(request: dict[str, Any], session: Session, watch: RequestScope) -> str:
    with watch:
        return orjson.dumps(answer(load_lesson(request["page"]), request, session)).decode()


@cache
def _load_kernels_once() -> None:
    """Once the first charts have been drawn, get the compiled solvers ready for other pages."""
    timer = threading.Timer(2, load_kernels)
    timer.daemon = True
    timer.start()
