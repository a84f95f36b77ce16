"""The web server's routes, and what it does on starting."""

import ctypes
import gc
import gzip
import platform
import sys
import threading
import warnings
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from sklearn.exceptions import ConvergenceWarning
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute
from streamlit import net_util
from streamlit.url_util import make_url_path
from threadpoolctl import threadpool_limits

from genlab.export.report import PLOTLY_JS
from genlab.ui import transfers
from genlab.ui.socket import websocket_endpoint

STATIC = Path(__file__).with_name("static")
PLOTLY_VERSION = version("plotly")
M_ARENA_MAX = -8  # from glibc's malloc.h
OPEN_BROWSER = "--open-browser"  # the argument with which the command asks for a browser tab


def routes() -> list[BaseRoute]:
    """The board's socket and scripts. Plotly comes from its Python package, not another host."""
    scripts = {path.name: path for path in STATIC.glob("*.js")}

    def script(request: Request) -> Response:
        if (path := scripts.get(request.path_params["name"])) is None:
            return Response(status_code=404)
        # Browsers must not mix scripts from before and after an upgrade.
        headers = {"Cache-Control": "no-cache"}
        return FileResponse(path, media_type="text/javascript", headers=headers)

    base = make_url_path(st.get_option("server.baseUrlPath"), "board")
    return [
        WebSocketRoute(f"{base}/live", websocket_endpoint),
        Route(f"{base}/files/{{slot}}", transfers.upload, methods=["GET", "PUT", "DELETE"]),
        Route(f"{base}/download", transfers.download, methods=["POST"]),
        Route(f"{base}/plotly.min.js", _plotly),
        Route(f"{base}/{{name}}", script),
    ]


def _plotly(request: Request) -> Response:
    """Streamlit would compress these 5 MB again for each viewer, which a full hall would feel."""
    headers = {"ETag": f'"{PLOTLY_VERSION}"', "Cache-Control": "no-cache"}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=304, headers=headers)
    headers["Content-Encoding"] = "gzip"
    return Response(_packed_plotly(), media_type="text/javascript", headers=headers)


@cache
def _packed_plotly() -> bytes:
    return gzip.compress(PLOTLY_JS.read_bytes(), compresslevel=5)


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit would ask other hosts for this machine's addresses when a foreign page connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    threadpool_limits(1)  # viewers' threads would fight over the BLAS pool, and slow it 100-fold
    sys.setswitchinterval(0.0005)  # so that a background job never holds up a drag for long
    if platform.libc_ver()[0] == "glibc":  # a heap for each thread would hoard what jobs have freed
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    warnings.simplefilter("ignore", ConvergenceWarning)  # the charts say so themselves
    gc.freeze()  # spares the collector from walking the imported libraries again and again
    gc.enable()
    threading.Thread(target=_packed_plotly, daemon=True).start()
    url = _address()
    print(f"genlab is running at {url} (Ctrl+C stops it)", flush=True)
    if OPEN_BROWSER in sys.argv:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _address() -> str:
    host = st.get_option("server.address")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    path = make_url_path(st.get_option("server.baseUrlPath"), "")
    return f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}{path}"
