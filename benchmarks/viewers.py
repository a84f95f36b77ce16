"""Simulated viewers of a server on loopback. They speak as the board does, and draw nothing."""

import asyncio
import json
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from genlab.ui.server.socket import READY


@dataclass
class Viewer:
    socket: ClientConnection
    token: str
    page: str
    has: dict[str, str] = field(default_factory=dict)
    pending: bool = False

    async def ask(self, **values: Any) -> float:
        """Move to these settings. Gives the round trip in seconds."""
        start = time.perf_counter()
        await self.socket.send(json.dumps({"page": self.page, "values": values, "has": self.has}))
        while (text := await asyncio.wait_for(self.socket.recv(), 60)) == READY:
            pass
        elapsed, answer = time.perf_counter() - start, json.loads(text)
        parts = {"": answer["frame"], **answer["panels"]}
        if problems := answer["notices"] + [p["error"] for p in parts.values() if "error" in p]:
            raise RuntimeError(f"{self.page} at {values}: {problems[0]}")
        self.has |= {name: part["stamp"] for name, part in parts.items() if "stamp" in part}
        self.pending = answer["waiting"] or any("progress" in part for part in parts.values())
        return elapsed

    async def wait_for(self, **values: Any) -> None:
        """Move, and ask again until the slow charts are there too."""
        await self.ask(**values)
        while self.pending:
            await asyncio.sleep(0.1)
            await self.ask(**values)


@asynccontextmanager
async def viewer(url: str, page: str) -> AsyncIterator[Viewer]:
    """A tab: a Streamlit session that has shown a page, and the board's socket."""
    base, token = f"ws{url.removeprefix('http')}", secrets.token_hex(24)
    options: dict[str, Any] = {"max_size": None, "proxy": None}
    async with (
        connect(f"{base}/_stcore/stream", subprotocols=["streamlit"], **options) as streamlit,
        connect(f"{base}/board/live", **options) as board,
    ):
        await streamlit.send(BackMsg(rerun_script={"page_name": ""}).SerializeToString())
        while not ForwardMsg.FromString(await streamlit.recv()).HasField("script_finished"):
            pass
        await board.send(token)
        yield Viewer(board, token, page)
