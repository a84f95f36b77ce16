"""One rule for every route, Streamlit's own included: which names and pages may reach the server.

Without it, any web page that the user visits could reach a server on their own machine, either
directly or by pointing a name of its own at 127.0.0.1 (DNS rebinding).
"""

import os
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Not one of Streamlit's options, which a user may have loosened for some other app.
PUBLIC_NAMES = "GENLAB_PUBLIC_NAMES"


def is_loopback(name: str) -> bool:
    """Whether a host name or an address can only mean this machine."""
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def refusal(headers: Headers, address: str, public_names: Collection[str]) -> str:
    """Why a server that listens on `address` refuses a request, or "" if it does not."""
    host = headers.get("host", "")
    if "origin" in headers and headers["origin"].partition("://")[2] != host:
        return "genlab answers only its own pages."
    name = _host_name(host)
    if is_loopback(name) or name in public_names or not (is_loopback(address) or public_names):
        return ""
    return f"genlab does not answer to this name. To allow it, add it to {PUBLIC_NAMES}."


def _host_name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def guarded(app: ASGIApp) -> ASGIApp:
    """ASGI middleware that answers 403 wherever there is a `refusal`."""
    public_names = set(map(_host_name, os.environ.get(PUBLIC_NAMES, "").replace(",", " ").split()))

    async def check(scope: Scope, receive: Receive, send: Send) -> None:
        reason = scope["type"] != "lifespan" and refusal(
            Headers(scope=scope), st.get_option("server.address"), public_names - {""}
        )
        if not reason:
            await app(scope, receive, send)
        elif scope["type"] == "http":
            await PlainTextResponse(reason, 403)(scope, receive, send)
        else:
            await WebSocketClose(WS_1008_POLICY_VIOLATION)(scope, receive, send)

    return check
