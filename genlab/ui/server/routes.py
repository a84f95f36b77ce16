"""The routes that genlab adds to Streamlit's."""

import gzip
from functools import cache
from importlib.metadata import version
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from streamlit.url_util import make_url_path

from genlab.export.report import PLOTLY_JS
from genlab.ui.pages import STATIC, url_path
from genlab.ui.server import export, lectures, rooms, transfers
from genlab.ui.server.socket import websocket_endpoint

# Browsers must not mix scripts from before and after an upgrade.
REVALIDATE = {"Cache-Control": "no-cache"}
PLOTLY_TAG = f'"{version("plotly")}"'


class Scripts(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers.update(REVALIDATE)
        return response


def routes(home: str) -> list[BaseRoute]:
    """The board's socket, files and scripts, and the `home` lesson's own path."""
    board = [
        WebSocketRoute("/live", websocket_endpoint),
        Route("/files/{slot}", transfers.upload, methods=["GET", "PUT", "DELETE"]),
        Route("/download", transfers.download, methods=["POST"]),
        Route("/tour", lectures.built_in),
        Route("/lectures", lectures.listing),
        Route("/lectures", lectures.from_body, methods=["POST"]),
        Route("/lectures/{name}", lectures.from_file),
        Route("/export", export.export, methods=["POST"]),
        Route("/tallies", lectures.tallies, methods=["POST"]),
        Route("/rooms", rooms.new_room, methods=["POST"]),
        WebSocketRoute("/room", rooms.room_endpoint),
        Route("/plotly.min.js", _plotly),
        Mount("/", Scripts(directory=STATIC)),
    ]
    base = st.get_option("server.baseUrlPath")
    return [
        Mount(make_url_path(base, "board"), routes=board),
        Route(make_url_path(base, url_path(home)), _go_home),
        Route(make_url_path(base, "join"), _ask_for_code),
    ]


def _go_home(request: Request) -> Response:
    """Streamlit knows its default page only as `/`."""
    return RedirectResponse(f"./?{request.url.query}".removesuffix("?"))


def _ask_for_code(request: Request) -> Response:
    """An address short enough to read off a projector."""
    return RedirectResponse("./?room=-")


def _plotly(request: Request) -> Response:
    """Streamlit would compress these 5 MB again for each viewer, which a full hall would feel."""
    headers = {"ETag": PLOTLY_TAG, **REVALIDATE}
    if request.headers.get("if-none-match") == PLOTLY_TAG:
        return Response(status_code=304, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(packed_plotly(), media_type="text/javascript", headers=headers)


@cache
def packed_plotly() -> bytes:
    """plotly.js from its Python package, so that no other host is asked for it."""
    return gzip.compress(PLOTLY_JS.read_bytes(), compresslevel=5)
