"""The routes that give the board a lecture, and a room's tallies as a file.

The tour is anyone's. A `--lecture` file goes only to a browser that has the lecturer's key, and
any other lecture comes from the browser that asks, and is not kept.
"""

import argparse
import os
import secrets
import sys
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import orjson
import pandas as pd
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from genlab.errors import InputError
from genlab.export import to_csv
from genlab.language import _, language, speaking
from genlab.lectures.parsing import MAX_BYTES
from genlab.lectures.positions import tour, tour_file
from genlab.ui.board.deck import checked, deck, text_of
from genlab.ui.board.problems import sentence
from genlab.ui.board.state import language_of
from genlab.ui.server import LECTURE

# Replicas need the same key, and a fixed one also outlasts a restart.
KEY = os.environ.get("GENLAB_LECTURER_KEY") or secrets.token_urlsafe(16)


@cache
def offered() -> dict[str, Path]:
    """The files that the server's arguments name, by the names that links give them."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument(LECTURE, type=Path, nargs="+", action="extend", default=[])
    files: dict[str, Path] = {}
    for path in parser.parse_known_args(sys.argv[1:])[0].lecture:
        name = f"{path.stem}.md"
        files[f"{len(files) + 1}-{name}" if name in files else name] = path.resolve()
    return files


async def listing(request: Request) -> Response:
    """The offered files' names. Without the key, only whether there are any."""
    names = list(offered()) if _is_lecturer(request) else []
    return await _reply(request, lambda: _json(names=names, locked=len(names) < len(offered())))


async def built_in(request: Request) -> Response:
    """The tour. Its notes and its file are sent only for the notes window and the editor."""
    return await _reply(request, lambda: _tour(language(), "notes" in request.query_params))


async def from_file(request: Request) -> Response:
    """An offered file as it is now, so that edits are picked up."""

    def read() -> bytes:
        path = offered().get(request.path_params["name"])
        if not (path and _is_lecturer(request)):
            raise InputError(_("This lecture opens only in its lecturer’s browser."))
        try:
            return _lecture(path.read_bytes(), language())
        except OSError as problem:
            raise InputError(f"{path.name}: {problem.strerror}") from None

    return await _reply(request, read)


async def from_body(request: Request) -> Response:
    content = await body_of(request)
    return await _reply(request, lambda: _lecture(content, language()))


async def tallies(request: Request) -> Response:
    """Rows of question, choice, whether it is right, and votes, as a CSV file."""
    content = await body_of(request)

    def table() -> bytes:
        columns = [_("Question"), _("Choice"), _("Right answer"), _("Votes")]
        try:
            return to_csv(pd.DataFrame(orjson.loads(content), columns=columns))
        except ValueError:
            raise InputError("Those are not tallies.") from None

    return await _reply(request, table)


def _is_lecturer(request: Request) -> bool:
    given = unquote(request.headers.get("x-lecturer", ""))
    return secrets.compare_digest(given.encode(), KEY.encode())


async def body_of(request: Request) -> bytes:
    """No more of it than shows that it is too long."""
    content = b""
    async for chunk in request.stream():
        if len(content := content + chunk) > MAX_BYTES:
            break
    return content


@cache
def _tour(lang: str, notes: bool) -> bytes:
    text = tour_file(lang).read_text("utf-8") if notes else ""
    return _json(text=text, deck=deck(tour(lang), notes=notes))


@lru_cache(8)
def _lecture(content: bytes, lang: str) -> bytes:
    text = text_of(content)
    return _json(text=text, deck=deck(checked(text), notes=True))


def _json(**fields: Any) -> bytes:
    return orjson.dumps(fields)


async def _reply(request: Request, make: Callable[[], bytes]) -> Response:
    with speaking(language_of(request.headers.get("content-language"))):
        try:
            content, status = await run_in_threadpool(make), 200
        except Exception as problem:
            content = _json(problem=sentence(problem), line=getattr(problem, "line", 0))
            status = 400
    return Response(content, status, {"Cache-Control": "no-store"}, "application/octet-stream")
