import json
import socket
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.serving import GENLAB, STREAMLIT, free_port, serving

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


@pytest.mark.parametrize(
    "command",
    [(*GENLAB, "--no-browser", "--port"), (*STREAMLIT, APP, "--server.port")],
    ids=["genlab", "streamlit"],
)
def test_the_server_keeps_to_loopback_however_it_is_started(board, tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text(WATCHER)
    log = tmp_path / "sockets"
    with serving(command, env={"PYTHONPATH": str(tmp_path), "SOCKET_LOG": str(log)}) as url:
        board.open(f"{url}/regularization?alpha=0.01")  # a deep link into a cold server
        expect(board.panel("weights_l1")).to_contain_text("15 of 20")
        for path in ("_stcore/stream", "board/live"):
            with pytest.raises(InvalidStatus, match="403"):
                connect(f"ws{url[4:]}/{path}", origin="http://elsewhere.example", proxy=None)
    assert set(log.read_text().split()) - {"::1"} == {"127.0.0.1"}  # urllib3 tries IPv6 loopback


def test_nothing_is_lost_when_the_server_restarts(board, browser):
    port, prefix = free_port(), {"STREAMLIT_SERVER_BASE_URL_PATH": "course/ml"}
    page, rows = board.page, "".join(f"{x},{x * x % 17}\n" for x in range(40))
    with serving(port=port, env=prefix) as url:
        board.open(f"{url}/course/ml/your-data?view=table")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": f"x,y\n{rows}".encode()}
        page.get_by_label("Open your own file").set_input_files(file)
        expect(board.panel("summary")).to_contain_text("mine.csv")
        board.go("Overfitting")
        page.keyboard.press("n")
        board.settle().click("fit", -1, 9)
    expect(page.locator(".notice")).to_contain_text("not answering")
    board.slider("Degree").evaluate("e => { e.stepUp(); e.dispatchEvent(new Event('input')) }")
    with serving(port=port, env=prefix):
        expect(board.settle().panel("coefficients")).to_contain_text("of 21")
        page.wait_for_url("**degree=21*")  # no key or button was let go, so it waits for a pause
        assert set(board.query) == {"seed", "added", "degree"}
        page.get_by_role("button", name="Share", exact=True).click()
        link = page.get_by_role("dialog").get_by_role("textbox").first.input_value()
        with browser.new_page() as fresh:
            fresh.goto(link)
            expect(fresh.locator("[data-panel=scores]")).to_have_text(
                board.panel("scores").text_content()
            )
        page.keyboard.press("Escape")
        board.go("Your data")
        expect(board.panel("summary")).to_contain_text("mine.csv")


def test_a_viewer_is_told_unasked_when_a_slow_result_is_there(url):
    request = {"page": "cross_validation", "values": {"view": "leakage", "seed": "71"}}
    with connect(f"ws{url[4:]}/board/live", proxy=None) as link:
        link.send("viewer" * 8)
        link.send(json.dumps(request))
        # Whether the answer or the news comes first is a matter of chance.
        news, answer = sorted(link.recv(timeout=30) for _ in range(2))
    assert json.loads(news) == "ready"
    assert any("progress" in part for part in json.loads(answer)["panels"].values())


def test_a_port_in_use_is_one_sentence():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [*GENLAB, "--no-browser", "--port", str(taken.getsockname()[1])]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 2
    assert result.stderr.startswith("genlab: cannot listen there")
    assert result.stderr.count("\n") == 1
