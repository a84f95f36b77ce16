"""Files to and from the board.

Streamlit's uploader would spool a large file to disk, so bodies are read here, into memory. Both
routes need a header of our own, which a browser lets no other site send.
"""

from urllib.parse import unquote

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from genlab.settings import resolve
from genlab.tables.limits import check_bytes
from genlab.ui.answer import sentence
from genlab.ui.desk import Desk, File, desk_of, room_left
from genlab.ui.lesson import load_lesson

SLOTS = ("file", "second")


async def upload(request: Request) -> Response:
    """PUT keeps the body on the viewer's desk, and DELETE forgets it."""
    if (slot := request.path_params["slot"]) not in SLOTS:
        return Response(status_code=404)
    try:
        with desk_of(request.headers.get("x-viewer", "")) as desk:
            desk.put(slot, await _received(request) if request.method == "PUT" else None)
    except (ValueError, ClientDisconnect) as problem:
        return PlainTextResponse(str(problem), 400)
    return Response(status_code=204)


async def _received(request: Request) -> File:
    if "content-length" not in request.headers:
        raise ValueError("The upload does not say how large it is.")
    check_bytes(size := int(request.headers["content-length"]))
    if size > room_left():
        raise ValueError("The server holds too many other files just now. Try again later.")
    return File(unquote(request.headers.get("x-name", "table")), await request.body())


async def download(request: Request) -> Response:
    try:
        with desk_of(request.headers.get("x-viewer", "")) as desk:
            asked = await request.json()
            content = await run_in_threadpool(
                _made, desk, asked["page"], asked["name"], asked["values"]
            )
    except Exception as problem:
        return PlainTextResponse(sentence(problem), 400)
    return Response(
        content, media_type="application/octet-stream", headers={"Cache-Control": "no-store"}
    )


def _made(desk: Desk, page: str, name: str, values: dict[str, str]) -> bytes:
    lesson = load_lesson(page)
    with desk.in_use():
        return lesson.downloads[name](resolve(lesson.settings, values, desk=desk).values)
