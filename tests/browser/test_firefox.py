"""The board in a second browser engine: the machine's own Firefox, driven over WebDriver BiDi."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from benchmarks.serving import free_port

# Every request but those to loopback goes to a closed port there, and so nowhere.
OFFLINE = """
user_pref("network.proxy.type", 1);
user_pref("network.proxy.socks", "127.0.0.1");
user_pref("network.proxy.socks_port", {port});
user_pref("network.proxy.socks5_remote_dns", true);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
"""
SETTLED = "document.querySelector('.board[aria-busy=false]')"
HOME, RIGHT = "\ue011", "\ue014"


@contextmanager
def firefox(executable, profile):
    """Gives a function that sends a command to the browser's tab, and returns its result."""
    (profile / "user.js").write_text(OFFLINE.format(port=free_port()))
    command = [executable, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            with connect(f"{address[0]}/session", proxy=None) as link:
                ids = count()

                def send(method, **params):
                    link.send(json.dumps({"id": next(ids), "method": method, "params": params}))
                    reply = json.loads(link.recv(timeout=60))
                    assert reply["type"] == "success", reply
                    return reply["result"]

                send("session.new", capabilities={})
                tab = send("browsingContext.getTree")["contexts"][0]["context"]
                yield lambda method, **params: send(
                    method, context=tab, target={"context": tab}, **params
                )
        finally:
            process.terminate()


def test_a_slider_and_a_click_work_in_firefox(url, missing, tmp_path):
    if not (executable := shutil.which("firefox-esr") or shutil.which("firefox")):
        missing("Firefox was not found")
    with firefox(executable, tmp_path) as send:

        def once_true(expression):
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline:
                found = send("script.evaluate", expression=expression, awaitPromise=False)
                if value := found.get("result", {}).get("value"):
                    return value
                time.sleep(0.1)
            raise AssertionError(f"Never true: {expression}")

        def act(kind, *actions):
            send("input.performActions", actions=[{"type": kind, "id": kind, "actions": actions}])

        send("browsingContext.setViewport", viewport={"width": 1280, "height": 720})
        send("browsingContext.navigate", url=f"{url}/?data=line", wait="complete")
        once_true(f"{SETTLED}.innerText.includes('167.94')")
        once_true("(document.querySelector('#setting-degree').focus(), true)")
        act("key", *({"type": k, "value": v} for v in (HOME, RIGHT) for k in ("keyDown", "keyUp")))
        once_true(f"{SETTLED}.innerText.includes('1.126') && location.search.includes('degree=1')")

        area = "document.querySelector('[data-panel=fit] .nsewdrag').getBoundingClientRect()"
        corner = {side: round(once_true(f"{area}.{side}")) + 20 for side in "xy"}
        presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        act("pointer", {"type": "pointerMove", **corner}, *presses)
        once_true(f"{SETTLED} && location.search.includes('added=')")
        points = "document.querySelectorAll('[data-panel=fit] .point').length"
        assert once_true(points) >= 101
