"""What a viewer sees when the network or the server goes away, and when it comes back."""

import socket
import socketserver
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import free_port, serving


@pytest.fixture
def relay(url):
    """Passes bytes to and from the server while `flowing` is set, and otherwise holds them."""
    flowing = threading.Event()
    flowing.set()

    def pump(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                flowing.wait(120)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as server:
                threading.Thread(target=pump, args=(server, self.request), daemon=True).start()
                pump(self.request, server)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as listener:
        listener.daemon_threads, listener.flowing = True, flowing
        threading.Thread(target=listener.serve_forever, daemon=True).start()
        yield listener
        flowing.set()
        listener.shutdown()


def test_a_silent_network_fades_stale_panels_and_says_so(board, relay):
    board.open(f"http://127.0.0.1:{relay.server_address[1]}/?degree=2")
    verdict, notice = board.panel("verdict").locator(".body"), board.page.locator(".notice")
    relay.flowing.clear()
    board.readout("Degree").fill("20")
    board.readout("Degree").press("Enter")
    expect(notice).to_contain_text("not answering", timeout=12_000)  # before it gives up
    expect(verdict).to_have_css("opacity", "0.4")
    expect(verdict).to_contain_text("Good fit")
    relay.flowing.set()
    expect(verdict).to_contain_text("Overfit")
    expect(verdict).to_have_css("opacity", "1")
    expect(notice).to_be_hidden()


def test_a_proxys_error_page_is_never_shown(board, url):
    page = board.open(url).page
    failure = {"status": 502, "content_type": "text/html", "body": "<h1>502 Bad Gateway</h1>"}
    page.route("**/board/download", lambda route: route.fulfill(**failure))
    page.get_by_role("button", name="Code", exact=True).click()
    expect(page.locator(".notice")).to_have_text("The server did not answer.")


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
        page.evaluate(WATCH_FOR_DIALOG)
    expect(page.locator(".notice")).to_contain_text("not answering")
    page.wait_for_function("window.dialogCame")
    expect(page.get_by_test_id("stDialog")).to_have_count(0)
    board.slider("Degree").press("ArrowRight")
    with serving(port=port, env=prefix):
        expect(board.settle().panel("coefficients")).to_contain_text("of 21")
        assert set(board.query) == {"seed", "added", "degree"}
        page.get_by_role("button", name="Share", exact=True).click()
        link = page.get_by_role("dialog").get_by_role("textbox").first.input_value()
        with browser.new_page() as fresh:
            fresh.goto(link.replace("/?", "/overfitting?"))
            expect(fresh.locator("[data-panel=scores]")).to_have_text(
                board.panel("scores").text_content()
            )
        page.keyboard.press("Escape")
        board.go("Your data")
        expect(board.panel("summary")).to_contain_text("mine.csv")


WATCH_FOR_DIALOG = """void new MutationObserver(() => {
  window.dialogCame ||= !!document.querySelector("[data-testid=stDialog]")
}).observe(document.body, {childList: true, subtree: true})"""
