"""The board's own socket. `static/channel/protocol.d.ts` describes its messages.

A move that went through Streamlit would start a script thread and make the browser render the
whole app twice over, which takes several times as long as the fits. So Streamlit shows the page,
and moves come straight here.
"""

import asyncio
import threading
from contextlib import suppress
from functools import cache
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from genlab.errors import InputError
from genlab.models.kernels import load_kernels
from genlab.runtime.jobs import RequestScope, active_requests
from genlab.runtime.session import Session, session_of
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson
from genlab.ui.server.followers import can_share, shared_answer

READY, PING, PONG = '"ready"', '"ping"', '"pong"'

type BoardRequest = dict[str, Any]


async def websocket_endpoint(socket: WebSocket) -> None:
    """Talk with one tab. Pings are answered at once, however long a request is taking."""
    await socket.accept()
    requests = asyncio.Queue[BoardRequest](1)
    try:
        token, _space, original = (await socket.receive_text()).partition(" ")
        with session_of(token, copy_of=original) as session:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(_answer_in_turn(socket, requests, session))
                async for text in socket.iter_text():
                    await (send(socket, PONG) if text == PING else requests.put(_parsed(text)))
                requests.shutdown(immediate=True)
    except* WebSocketDisconnect:
        pass
    except* InputError:
        await socket.close(WS_1008_POLICY_VIOLATION, "That is not a request from the board.")


def _parsed(text: str) -> BoardRequest:
    with suppress(orjson.JSONDecodeError):
        match orjson.loads(text):
            case {"page": str(), "values": dict()} as request:
                return request
    raise InputError("A request needs a page and its values.")


async def _answer_in_turn(
    socket: WebSocket, requests: asyncio.Queue[BoardRequest], session: Session
) -> None:
    loop, scope = asyncio.get_running_loop(), RequestScope()

    def wake() -> None:
        asyncio.run_coroutine_threadsafe(send(socket, READY), loop)

    async def for_screen(request: BoardRequest) -> dict[str, Any]:
        # The last request's jobs go on until this one has had its chance to want them.
        nonlocal scope
        previous, scope = scope, RequestScope(wake=wake)
        return await _reply(request, session, scope, then_release=previous)

    try:
        while True:
            request = await requests.get()
            if can_share(request, session):
                reply = await shared_answer(request, for_screen)
            elif not request.get("ahead"):
                reply = await for_screen(request)
            elif active_requests:  # values that only may come next give way to other viewers' moves
                reply = None
            else:  # and their jobs are dropped if they turn out to be slow
                brief = RequestScope()
                reply = await _reply(request, session, brief, then_release=brief)
            await send(socket, orjson.dumps(reply).decode())
            _load_kernels_once()
    except asyncio.QueueShutDown:
        pass
    finally:
        scope.release()


async def _reply(
    request: BoardRequest, session: Session, scope: RequestScope, *, then_release: RequestScope
) -> dict[str, Any]:
    def work() -> dict[str, Any]:
        with scope:
            return answer(load_lesson(request["page"]), request, session)

    try:
        return await run_in_threadpool(work)
    finally:
        then_release.release()


async def send(socket: WebSocket, text: str) -> None:
    """The viewer may have left while the answer was being worked out."""
    if socket.client_state == socket.application_state == WebSocketState.CONNECTED:
        with suppress(WebSocketDisconnect):
            await socket.send_text(text)


@cache
def _load_kernels_once() -> None:
    """Once the first charts have been drawn, get the compiled solvers ready for other pages."""
    timer = threading.Timer(2, load_kernels)
    timer.daemon = True
    timer.start()
