"""A full hall in one room: how soon every phone has a new step, and whether every vote counts.

A phone does what the board does. It hears the slide, opens a new socket if the page has changed,
and asks for the slide's charts. It has seen the step when all of them have arrived. The lecture is
given twice: first to the lecturer alone, as a rehearsal that loads the solvers, and then to the
hall with other seeds, so that nothing comes from the cache.
"""

import asyncio
import json
import secrets
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, AsyncExitStack
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.serving import STREAMLIT, free_port, serving
from benchmarks.timing import Result
from benchmarks.viewers import Viewer
from genlab.lectures.parsing import parse
from genlab.ui.board.deck import deck
from genlab.ui.pages import APP

PHONES = 300
LECTURE = """# A benchmark
## The whole page
/?degree=1&seed={seed}
Values: degree 2, 5
## A question
/?degree=7&seed={seed}
Show: verdict, scores, fit, error_by_degree
Hide: verdict
- [ ] One
- [x] Two
- [ ] Three
### Reveal
/?degree=15&seed={seed}
## Another page
/bias-variance?seed={seed}
## And another
/priors?seed={seed}
"""


def lecturing(*files: Path, key: str = "", port: int | None = None) -> AbstractContextManager[str]:
    """A server that offers these lectures to whoever has the `key`. Gives its address."""
    port = port or free_port()
    flags = ["--server.address", "127.0.0.1", "--server.port", str(port), "--"]
    flags += [f"--lecture={file}" for file in files]
    command = [*STREAMLIT, str(APP / "app.py"), *flags, "--port"]  # the app passes over the last
    return serving(command, port=port, env={"GENLAB_LECTURER_KEY": key})


def fetch(url: str, body: bytes | None = None, *, key: str = "") -> bytes:
    with build_opener(ProxyHandler({})).open(Request(url, body, {"X-Lecturer": key})) as response:
        return response.read()


class Phone:
    def __init__(self, base: str, code: str) -> None:
        self.base, self.code, self.token = base, code, secrets.token_hex(24)
        self.board: Viewer | None = None

    async def join(self) -> None:
        self.room = await connect(f"{self.base}/room?code={self.code}", proxy=None)
        await self.room.send(json.dumps({"voter": self.token}))
        await self.room.recv()

    async def draw(self, slide: dict[str, Any]) -> None:
        if not self.board or self.board.page != slide["page"]:
            closing = self.board and asyncio.create_task(self.board.socket.close())
            socket = await connect(f"{self.base}/live", max_size=None, proxy=None)
            await socket.send(self.token)
            self.board = Viewer(socket, self.token, slide["page"])
            if closing:
                await closing
        await self.board.wait_for(**slide["values"], room=self.code)

    async def follow(self, slide: dict[str, Any]) -> None:
        while (heard := json.loads(await self.room.recv())["slide"]) is None or (
            heard["values"] != slide["values"]
        ):
            pass
        await self.draw(heard)

    async def vote(self, question: str, choices: list[int]) -> None:
        for choice in choices:
            await self.room.send(json.dumps({"question": question, "choice": choice}))
        while json.loads(await self.room.recv())["vote"] != choices[-1]:
            pass

    async def leave(self) -> None:
        await self.room.close()
        if self.board:
            await self.board.socket.close()


async def lecture(url: str, size: int) -> tuple[list[float], int]:
    """The seconds until the last phone had each slide, and the number of votes lost or wrong."""
    base, room = f"ws{url.removeprefix('http')}/board", json.loads(fetch(f"{url}/board/rooms", b""))
    ballots: dict[str, int] = {}

    async def count(socket: ClientConnection) -> None:
        async for text in socket:
            for votes in json.loads(text)["ballots"].values():
                ballots.update(votes)

    async with AsyncExitStack() as stack:
        host = await stack.enter_async_context(
            connect(f"{base}/room?code={room['code']}", proxy=None)
        )
        await host.send(json.dumps({"key": room["key"]}))
        await host.recv()
        stack.callback(asyncio.create_task(count(host)).cancel)
        phones = [Phone(base, room["code"]) for _ in range(size)]
        for phone in phones:
            await phone.join()
            stack.push_async_callback(phone.leave)
        for slide in deck(parse(LECTURE.format(seed=1)))["slides"]:
            await phones[0].draw(slide)
        await asyncio.sleep(3)  # the server loads its other solvers soon after its first answer
        times = []
        for slide in deck(parse(LECTURE.format(seed=2)))["slides"]:
            start = time.perf_counter()
            await host.send(json.dumps({"slide": slide}))
            await asyncio.gather(*(phone.follow(slide) for phone in phones))
            times.append(time.perf_counter() - start)
            if slide["asking"]:  # all at once, and each changes their mind
                votes = {phone: [(at + 1) % 3, at % 3] for at, phone in enumerate(phones)}
                await asyncio.gather(*(p.vote(slide["question"], votes[p]) for p in phones))
            await asyncio.sleep(0.5)
        return times, sum(ballots.get(phone.token) != at % 3 for at, phone in enumerate(phones))


def run(phones: int = PHONES) -> Iterator[Result]:
    with serving() as url:
        times, lost = asyncio.run(asyncio.wait_for(lecture(url, phones), 120))
    figures = ", ".join(f"{seconds * 1e3:,.0f}" for seconds in times) + " ms"
    what = f"The last of {phones} phones has a new step, at worst"
    yield Result(what, "", figures, max(times) * 1e3, 1000, at_most=True, unit=" ms")
    yield Result(
        "Votes lost", "", f"of {phones}, each changed once", lost, 0, at_most=True, unit=""
    )
