"""The route that turns a lecture's text into one HTML file, and tells of its progress."""

import asyncio
from collections.abc import AsyncIterator

import orjson
from starlette.concurrency import iterate_in_threadpool, run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from genlab.language import speaking
from genlab.lectures.steps import Lecture
from genlab.ui.board.deck import checked, text_of
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import language_of
from genlab.ui.server.lectures import body_of
from genlab.ui.take_home.handout import Handout

# With these, neither Streamlit's compression nor nginx holds the progress back.
STREAM = {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}

_turn = asyncio.Lock()  # exports wait for one another, so that they cannot crowd out the viewers


async def export(request: Request) -> Response:
    """Lines of JSON: some of `progress`, and then `html` with `remarks`, or a `problem`."""
    lang = language_of(request.headers.get("content-language"))
    return StreamingResponse(_lines(await body_of(request), lang), headers=STREAM)


async def _lines(content: bytes, lang: str) -> AsyncIterator[bytes]:
    """The work stops when the browser leaves."""

    def read() -> Lecture:
        with speaking(lang):
            return checked(text_of(content))

    async with _turn:
        try:
            handout = Handout(await run_in_threadpool(read), lang)
            async for share in iterate_in_threadpool(handout.compute()):
                yield _line(progress=share)
            yield _line(html=await run_in_threadpool(handout.html), remarks=handout.remarks())
        except Exception as problem:
            with speaking(lang):
                said = sentence(problem)
            yield _line(problem=said)


def _line(**fields: object) -> bytes:
    return orjson.dumps(fields, option=orjson.OPT_APPEND_NEWLINE)
