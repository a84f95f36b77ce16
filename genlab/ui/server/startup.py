"""What the server does on starting: it tunes the process, and says where it listens."""

import ctypes
import gc
import platform
import socket
import sys
import threading
import warnings
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote

import streamlit as st
from sklearn.exceptions import ConvergenceWarning
from streamlit.url_util import make_url_path
from threadpoolctl import threadpool_limits

from genlab.ui.server import OPEN_BROWSER, lectures
from genlab.ui.server.routes import packed_plotly

M_ARENA_MAX = -8  # from glibc's malloc.h


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    threadpool_limits(1)  # viewers' threads would fight over the BLAS pool, and slow it 100-fold
    sys.setswitchinterval(0.0005)  # so that a background job never holds up a drag for long
    if platform.libc_ver()[0] == "glibc":  # a heap for each thread would hoard what jobs have freed
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
    warnings.simplefilter("ignore", ConvergenceWarning)  # the charts say so themselves
    _send_without_delay()
    gc.freeze()  # spares the collector from walking the imported libraries again and again
    gc.enable()
    threading.Thread(target=packed_plotly, daemon=True).start()
    url = _address()
    print(f"genlab is running at {url} (Ctrl+C stops it)", flush=True)
    if lectures.offered():
        url = f"{url.rstrip('/')}/board/lecture/key.html#{quote(lectures.KEY)}"
        print(f"Your lectures open with this link. Keep it from your students: {url}", flush=True)
    if OPEN_BROWSER in sys.argv:
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    yield


def _send_without_delay() -> None:
    """Turn off Nagle's algorithm, which halves the rate of a drag. Connections inherit the option.

    asyncio would do so itself, but not on a socket made as Streamlit makes it, and Streamlit does
    not hand that socket out.
    """
    for each in gc.get_referrers(socket.socket):
        if isinstance(each, socket.socket):
            with suppress(OSError):  # it is closed, or not for TCP
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _address() -> str:
    host = st.get_option("server.address")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    path = make_url_path(st.get_option("server.baseUrlPath"), "")
    return f"http://{f'[{host}]' if ':' in host else host}:{st.get_option('server.port')}{path}"
