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

from genlab.lessons.background import Watch, in_hand
from genlab.models.kernels import load_kernels
from genlab.ui.answer import answer
from genlab.ui.desk import Desk, desk_of
from genlab.ui.lesson import load_lesson

READY = '"ready"'


async def converse(socket: WebSocket) -> None:
    # The same pages may connect here as to Streamlit's socket, under the same options.
    if not _is_origin_allowed(socket.headers.get("origin"), socket.headers.get("host")):
        await socket.close(WS_1008_POLICY_VIOLATION)
        return
    await socket.accept()
    watch, loop = Watch(), asyncio.get_running_loop()

    def wake() -> None:
        asyncio.run_coroutine_threadsafe(socket.send_text(READY), loop)

    try:
        with desk_of(await socket.receive_text()) as desk:
            while True:
                request = orjson.loads(await socket.receive_text())
                if not request.get("ahead"):
                    previous, watch = watch, Watch(wake=wake)
                    await _serve(socket, request, desk, watch, ending=previous)
                elif in_hand:  # values that only may come next give way to other viewers' moves
                    await socket.send_text("null")
                else:  # and their jobs are dropped if they turn out to be slow
                    glance = Watch()
                    await _serve(socket, request, desk, glance, ending=glance)
    except WebSocketDisconnect:
        pass
    except AttributeError, KeyError, TypeError, ValueError:
        await socket.close(WS_1008_POLICY_VIOLATION, "That is not a request from the board.")
    finally:
        watch.release()


async def _serve(
    socket: WebSocket, request: dict[str, Any], desk: Desk, watch: Watch, *, ending: Watch
) -> None:
    try:
        reply = await run_in_threadpool(_reply, request, desk, watch)
    finally:
        ending.release()
    await socket.send_text(reply)
    _load_kernels_once()


def _reply(request: dict[str, Any], desk: Desk, watch: Watch) -> str:
    with watch:
        return orjson.dumps(answer(load_lesson(request["page"]), request, desk)).decode()


@cache
def _load_kernels_once() -> None:
    """Once the first charts have been drawn, get the compiled solvers ready for other pages."""
    timer = threading.Timer(2, load_kernels)
    timer.daemon = True
    timer.start()
