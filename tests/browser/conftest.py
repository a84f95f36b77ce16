from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.serving import serving

expect.set_options(timeout=30_000)


class Board:
    """A tab with a dashboard in it."""

    def __init__(self, page):
        self.page, self.errors, self.hosts = page, [], set()
        page.set_default_timeout(40_000)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.hosts.add(urlsplit(request.url).hostname))
        page.on("websocket", lambda socket: self.hosts.add(urlsplit(socket.url).hostname))

    def open(self, url):
        self.page.goto(url)
        return self.settle()

    def settle(self):
        self.page.locator(".board[aria-busy=false]").wait_for()
        return self

    def go(self, title):
        """Switch pages by the navigation, opening each group in turn until the link shows."""
        link = self.page.get_by_role("menuitem", name=title, exact=True)
        for group in self.page.get_by_role("navigation").get_by_role("button").all():
            if not link.is_visible():
                group.click()
                self.page.wait_for_timeout(300)
        link.click()
        self.page.get_by_role("heading", name=title, level=1).wait_for()
        self.settle()

    def slider(self, label):
        return self.page.get_by_role("slider", name=label, exact=True)

    def readout(self, label):
        return self.page.get_by_role("textbox", name=f"{label}, exact value", exact=True)

    def type(self, label, text):
        self.readout(label).fill(text)
        self.readout(label).press("Enter")
        self.settle()

    def panel(self, name):
        return self.page.locator(f"[data-panel={name}]")

    def pixel(self, panel, x, y):
        """Where a place in a chart's units is on the screen."""
        where = """(chart, [x, y]) => {
            const {xaxis, yaxis} = chart._fullLayout, box = chart.getBoundingClientRect()
            return [box.left + xaxis._offset + xaxis.d2p(x), box.top + yaxis._offset + yaxis.d2p(y)]
        }"""
        return self.panel(panel).locator(".js-plotly-plot").evaluate(where, [x, y])

    def click(self, panel, x, y):
        self.page.mouse.click(*self.pixel(panel, x, y))
        self.settle()

    @property
    def query(self):
        return dict(parse_qsl(self.settle().page.evaluate("location.search")[1:]))


@pytest.fixture(scope="session")
def url(browser):
    with serving() as address:
        yield address


@pytest.fixture
def fresh_url():
    """A server whose cache is empty."""
    with serving() as address:
        yield address


@contextmanager
def watched(page):
    """Every test also holds the page to no script error and no request to another host."""
    with page:
        yield (tab := Board(page))
    assert tab.errors == []
    assert tab.hosts <= {"127.0.0.1", None}


@pytest.fixture
def board(profile):
    with watched(profile.new_page()) as tab:
        yield tab


@pytest.fixture
def phone(browser):
    screen = {"width": 390, "height": 844}
    with watched(browser.new_page(viewport=screen, has_touch=True, is_mobile=True)) as tab:
        yield tab
