"""The socket of a room, at `board/room?code=CODE`. `static/lecture/types.d.ts` has its messages.

The code is in the address so that a proxy can send a whole room to one replica.
"""

import asyncio
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import orjson
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.websockets import WebSocket, WebSocketDisconnect

from genlab.errors import InputError
from genlab.lectures.rooms import LINGER, MAX_PHONES, MAX_ROOMS, Ballots, Room, code_of
from genlab.ui.server.socket import PING, PONG, send

MAX_SLIDE = 64_000  # bytes, each of which goes to every phone
TALLY_PAUSE = 0.15  # seconds between the lecturer's updates, however fast the votes come


@dataclass(eq=False)
class Hall:
    """A room, and an event for each connection that tells it that there is news."""

    key: str
    room: Room = field(default_factory=Room)
    phones: set[asyncio.Event] = field(default_factory=set)
    lecturers: set[asyncio.Event] = field(default_factory=set)
    leaving: asyncio.TimerHandle | None = None
    ended: bool = False


_halls: dict[str, Hall] = {}


def new_room(request: Request) -> Response:
    """A key and its code. The room itself opens when the key's holder connects."""
    key = secrets.token_urlsafe(24)
    return JSONResponse({"key": key, "code": code_of(key)})


async def room_endpoint(socket: WebSocket) -> None:
    await socket.accept()
    code = socket.query_params.get("code", "")
    try:
        match orjson.loads(await socket.receive_text()):
            case {"key": str(key)} if await run_in_threadpool(code_of, key) == code:
                problem = await _lecture(socket, code, key)
            case {"voter": str(voter)} if 16 <= len(voter) <= 64:
                problem = await _attend(socket, code, voter)
            case _:
                raise InputError("That is neither this room's lecturer nor a voter.")
        if problem:
            await send(socket, orjson.dumps({"problem": problem}).decode())
            await socket.close()
    except* WebSocketDisconnect:
        pass
    except* InputError, orjson.JSONDecodeError:
        await socket.close(WS_1008_POLICY_VIOLATION, "That is not a message for a room.")


async def _lecture(socket: WebSocket, code: str, key: str) -> str | None:
    """Serve the lecturer, or name the board's word for why not."""
    if code not in _halls and len(_halls) >= MAX_ROOMS:
        left = {each: hall.leaving.when() for each, hall in _halls.items() if hall.leaving}
        if not left:
            return "tooManyRooms"
        _end(min(left, key=left.__getitem__))
    hall = _halls.setdefault(code, Hall(key))
    if not secrets.compare_digest(hall.key.encode(), key.encode()):
        return "codeTaken"
    room, told = hall.room, dict[str, Ballots]()

    def report() -> dict[str, Any]:
        news = {
            each: dict(votes) for each, votes in room.ballots.items() if votes != told.get(each)
        }
        told.update(news)
        return {"phones": len(hall.phones), "ballots": news, "closed": list(room.closed)}

    def hear(message: object) -> None:
        match message:
            case {"slide": slide} if len(orjson.dumps(slide)) <= MAX_SLIDE:
                room.show(slide)
            case {"ballots": dict(ballots), "closed": list(closed)}:
                room.restore(ballots, closed)
            case {"end": True}:
                if not hall.ended:
                    _end(code)
            case _:
                raise InputError("That is not a lecturer's message.")
        _wake(hall.phones | hall.lecturers)

    if hall.leaving:
        hall.leaving.cancel()
    hall.leaving = None
    try:
        await _converse(socket, hall, hall.lecturers, report, hear, TALLY_PAUSE)
    finally:
        if not (hall.lecturers or hall.ended):
            hall.leaving = asyncio.get_running_loop().call_later(LINGER, _end, code)
    return None


async def _attend(socket: WebSocket, code: str, voter: str) -> str | None:
    """Serve a student, or name the board's word for why not."""
    if not (hall := _halls.get(code)):
        return "noRoom"
    if len(hall.phones) >= MAX_PHONES:
        return "roomFull"

    def hear(message: object) -> None:
        match message:
            case {"question": question, "choice": choice}:
                if hall.room.vote(voter, question, choice):
                    _wake(hall.lecturers)
            case _:
                raise InputError("A phone can only vote.")

    await _converse(socket, hall, hall.phones, lambda: hall.room.for_phone(voter), hear)
    return None


async def _converse(
    socket: WebSocket,
    hall: Hall,
    group: set[asyncio.Event],
    report: Callable[[], dict[str, Any]],
    hear: Callable[[object], None],
    pause: float = 0,
) -> None:
    """Send a `report` whenever there is news. A slow phone skips some, and holds up no other."""
    news = asyncio.Event()

    async def tell() -> None:
        while await news.wait():
            news.clear()
            message = {"problem": "roomEnded"} if hall.ended else report()
            await send(socket, orjson.dumps(message).decode())
            await asyncio.sleep(pause)

    group.add(news)
    _wake(hall.lecturers | {news})
    try:
        async with asyncio.TaskGroup() as tasks:
            telling = tasks.create_task(tell())
            async for text in socket.iter_text():
                if text == PING:
                    await send(socket, PONG)
                else:
                    hear(orjson.loads(text))
                    news.set()
            telling.cancel()
    finally:
        group.discard(news)
        _wake(hall.lecturers)


def _wake(connections: set[asyncio.Event]) -> None:
    for news in connections:
        news.set()


def _end(code: str) -> None:
    hall = _halls.pop(code)
    hall.ended = True
    if hall.leaving:
        hall.leaving.cancel()
    _wake(hall.phones | hall.lecturers)
