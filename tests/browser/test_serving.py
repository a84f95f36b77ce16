import json
import os
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosedError, InvalidStatus
from websockets.sync.client import connect

from benchmarks.serving import GENLAB, STREAMLIT, serving

APP = str(Path(__file__).parents[2] / "app.py")

# Loaded into the server: notes what it binds, and stops any attempt to reach another host.
WATCHER = """
import os, sys

def watch(event, args):
    if event in ("socket.bind", "socket.connect", "socket.getaddrinfo"):
        host = args[0] if event == "socket.getaddrinfo" else args[1][0]
        with open(os.environ["SOCKET_LOG"], "a") as log:
            print(host, file=log)
        if host != "127.0.0.1":
            raise OSError("refused by the test")

sys.addaudithook(watch)
"""
# Notes whether each connection that it accepts has Nagle's algorithm off.
NOTE_DELAY = """
import os, socket

def accept(listener, accept=socket.socket.accept):
    connection, address = accept(listener)
    with open(os.environ["SOCKET_LOG"], "a") as log:
        print(bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)), file=log)
    return connection, address

socket.socket.accept = accept
"""
LOOSE = """
[server]
address = "127.0.0.1"
enableCORS = false
enableXsrfProtection = false
allowedHosts = ["*"]
"""
SOCKETS = ("_stcore/stream", "board/live")


def with_modules_from(folder, log):
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return {"PYTHONPATH": path, "SOCKET_LOG": str(log)}


@pytest.mark.parametrize(
    "command",
    [(*GENLAB, "--no-browser", "--port"), (*STREAMLIT, APP, "--server.port")],
    ids=["genlab", "streamlit"],
)
def test_the_server_keeps_to_loopback_however_it_is_started(board, tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    log = tmp_path / "sockets"
    with serving(command, env=with_modules_from(tmp_path, log)) as url:
        board.open(f"{url}/regularization?alpha=0.01")  # a deep link into a cold server
        expect(board.panel("weights_l1")).to_contain_text("15 of 20")
        for path in SOCKETS:
            with pytest.raises(InvalidStatus, match="403"):
                connect(f"ws{url[4:]}/{path}", origin="http://elsewhere.example", proxy=None)
    assert set(log.read_text().split()) - {"::1"} == {"127.0.0.1"}  # urllib3 tries IPv6 loopback


def status(url, method="GET", **headers):
    parts = urlsplit(url)
    with closing(HTTPConnection(parts.netloc, timeout=30)) as connection:
        connection.request(method, parts.path, headers={"X-Viewer": "v" * 32, **headers})
        return connection.getresponse().status


def refused_routes(url, **headers):
    """How many of the six kinds of route answer 403."""
    key = {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": "13"}
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", **key}
    found = [status(f"{url}/{path}", **headers) for path in ("", "board/board.js")]
    found += [status(f"{url}/board/files/file", "PUT", **headers)]
    found += [status(f"{url}/board/download", "POST", **headers)]
    found += [status(f"{url}/{path}", **upgrade, **headers) for path in SOCKETS]
    return found.count(403)


def test_all_routes_take_only_our_own_names_and_pages_whatever_streamlit_is_told(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(LOOSE)
    with serving(env={"HOME": str(tmp_path), "GENLAB_PUBLIC_NAMES": "Course.example"}) as url:
        port = urlsplit(url).port
        for host in (f"127.0.0.1:{port}", f"localhost:{port}", f"[::1]:{port}", "course.example"):
            assert refused_routes(url, Host=host, Origin=f"http://{host}") == 0
        for host in (f"other.example:{port}", "localhost.other.example", "[", ""):
            assert refused_routes(url, Host=host) == 6
        for origin in (f"http://127.0.0.1:{port + 1}", "http://other.example", "null"):
            assert refused_routes(url, Origin=origin) == 6


def test_by_default_no_public_name_is_allowed(url):
    assert refused_routes(url, Host="course.example") == 6


def test_without_uvloop_answers_leave_without_delay(tmp_path):
    (tmp_path / "uvloop.py").write_text("raise ImportError")
    (tmp_path / "sitecustomize.py").write_text(NOTE_DELAY)
    log = tmp_path / "delays"
    with serving(env=with_modules_from(tmp_path, log)) as url:
        assert status(f"{url}/_stcore/health") == status(f"{url}/board/board.js") == 200
    assert log.read_text().split()[-1] == "True"


def test_a_viewer_is_told_unasked_when_a_slow_result_is_there(fresh_url):
    request = {"page": "cross_validation", "values": {"view": "leakage"}}
    with connect(f"ws{fresh_url[4:]}/board/live", proxy=None) as link:
        link.send("viewer" * 8)
        link.send(json.dumps(request))
        link.send('"ping"')
        # Whether the answer or the news comes first is a matter of chance.
        pong, news, answer = sorted(link.recv(timeout=30) for _ in range(3))
    assert (pong, news) == ('"pong"', '"ready"')
    assert any("progress" in part for part in json.loads(answer)["panels"].values())


@pytest.mark.parametrize("text", ["{", "[]", '{"page": "none", "values": {}}'])
def test_what_is_no_request_closes_the_socket(url, text):
    with connect(f"ws{url[4:]}/board/live", proxy=None) as link:
        link.send("viewer" * 8)
        link.send(text)
        with pytest.raises(ConnectionClosedError, match="not a request"):
            link.recv(timeout=30)


def test_a_port_in_use_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*GENLAB, "--no-browser", "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert result.stderr.startswith("genlab: cannot listen there")
    assert result.stderr.count("\n") == 1
