"""The `genlab` command."""

import argparse
import socket
from collections.abc import Sequence
from importlib.metadata import version


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="genlab", description="Serve the genlab dashboard.")
    parser.add_argument("--version", action="version", version=f"genlab {version('genlab')}")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="address to listen on (default: 127.0.0.1, this machine only)",
    )
    parser.add_argument("--port", type=int, help="port (default: the first free one from 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser tab")
    options = parser.parse_args(arguments)
    if not options.host.strip():
        parser.error("--host needs an address, such as 127.0.0.1")
    try:
        family = socket.AF_INET6 if ":" in options.host else socket.AF_INET
        socket.create_server((options.host, options.port or 0), family=family).close()
    except (OSError, OverflowError) as problem:
        parser.exit(2, f"genlab: cannot listen there: {problem}\n")
    serve(options.host, options.port, browser=not options.no_browser)


def serve(host: str, port: int | None, *, browser: bool) -> None:
    from streamlit.web.cli import main as streamlit

    from genlab.ui.lesson import APP
    from genlab.ui.server import OPEN_BROWSER

    flags = ["--server.address", host] + ([] if port is None else ["--server.port", str(port)])
    streamlit(["run", str(APP / "app.py"), *flags, "--", *[OPEN_BROWSER] * browser])
