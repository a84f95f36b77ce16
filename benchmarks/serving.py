"""Start a dashboard on loopback and a browser to look at it. The browser tests use this too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
GENLAB = [os.environ.get("GENLAB_COMMAND") or str(Path(sys.executable).with_name("genlab"))]
STREAMLIT = [sys.executable, "-m", "streamlit", "run"]


def find_browser() -> str | None:
    return next(filter(None, map(shutil.which, BROWSERS)), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def serving(
    command: Sequence[str] = (*GENLAB, "--no-browser", "--port"),
    *,
    port: int | None = None,
    env: Mapping[str, str] | None = None,
) -> Iterator[str]:
    """Run `command`, which ends with its port flag, in an empty folder. Gives its address."""
    port = port or free_port()
    with tempfile.TemporaryDirectory() as folder:
        server = subprocess.Popen(
            [*command, str(port)],
            cwd=folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.DEVNULL,
        )
        try:
            deadline = time.monotonic() + 90
            while not _listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command[0]} did not start.")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()
            server.wait()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
