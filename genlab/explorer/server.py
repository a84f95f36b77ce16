"""The process that serves a user's model. It reads that from its standard input, and nowhere else.

It answers with one line of JSON on its standard output: its "url", or an "error".
"""

import json
import os
import pickle
import sys
import threading
import time
import tomllib
import warnings
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, TextIO

import psutil
import streamlit as st
from sklearn.exceptions import FitFailedWarning
from starlette.middleware import Middleware
from starlette.routing import BaseRoute, Mount
from streamlit.url_util import make_url_path
from streamlit.web.bootstrap import load_config_options

from genlab.explorer.launch import end_children
from genlab.explorer.page import NAME, lesson_of
from genlab.ui import navigation, pages
from genlab.ui.board.tools import Tool
from genlab.ui.server.access import guarded
from genlab.ui.server.routes import routes
from genlab.ui.server.startup import lifespan

ADDRESS = "127.0.0.1"
PATHS = ("/live", "/download", "/plotly.min.js", "")  # the last holds the scripts
# The others make no sense without the lessons.
TOOLS: tuple[Tool, ...] = ("pin", "present", "language", "scenarios", "fill", "csv")
STYLE = """<style>
.board .control label, .board .control > span, .board .lead { overflow-wrap: anywhere; }
</style>"""


def show() -> None:
    st.html(STYLE)
    navigation.navigate({"": [NAME]}, TOOLS)


def serve(caller: int) -> None:
    threading.Thread(target=_end_with, args=[caller], daemon=True).start()
    reply = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # a model that prints must not fill the pipe
    try:
        pages.serve_only(lesson_of(pickle.load(sys.stdin.buffer)))
    except Exception as problem:  # unpickling runs the user's own code
        _tell(reply, error=f"{type(problem).__name__}: {problem}")
        return
    # The page shows the first, and the caller was warned of the second.
    warnings.simplefilter("ignore", FitFailedWarning)
    warnings.filterwarnings("ignore", "Too few rows for")

    @asynccontextmanager
    async def started(app: st.App) -> AsyncIterator[None]:
        async with lifespan(app):
            path = make_url_path(st.get_option("server.baseUrlPath"), "")
            _tell(reply, url=f"http://{ADDRESS}:{st.get_option('server.port')}{path}")
            yield

    config = tomllib.loads((pages.APP / ".streamlit" / "config.toml").read_text("utf-8"))
    config = dict(_flat(config)) | {"server.address": ADDRESS, "server.port": 0}
    load_config_options(config)  # the routes read it
    app = st.App(show, routes=_routes(), middleware=[Middleware(guarded)], lifespan=started)
    app.run(config=config)


def _routes() -> list[BaseRoute]:
    """Of the board's routes, none that takes a file, a lecture or a vote."""
    board = next(route for route in routes(NAME) if isinstance(route, Mount))
    kept = [route for route in board.routes if getattr(route, "path", None) in PATHS]
    return [Mount(board.path, routes=kept)]


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        yield from (
            _flat(value, f"{prefix}{key}.") if type(value) is dict else [(prefix + key, value)]
        )


def _tell(reply: TextIO, **fields: str) -> None:
    with reply:
        print(json.dumps(fields), file=reply)


def _end_with(caller: int) -> None:
    """A pipe would not tell of the caller's end, if a process that it had forked held it open."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(caller)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    end_children(os.getpid())
    os._exit(0)
