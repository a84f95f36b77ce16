"""A phone, with real touch input."""

import time

import pytest
from playwright.sync_api import expect

from genlab.experiments import samples


@pytest.fixture
def finger(phone):
    """Put a finger down, rest it for some milliseconds, and move it by so many pixels."""
    session = phone.page.context.new_cdp_session(phone.page)

    def move(start, by, rest=0):
        # Each event states its time, so that a busy machine cannot make the finger rest.
        (x, y), (dx, dy), began = start, by, time.time()

        def touch(kind, ms, *points):
            event = {"type": kind, "touchPoints": points, "timestamp": began + ms / 1000}
            session.send("Input.dispatchTouchEvent", event)

        touch("touchStart", 0, {"x": x, "y": y})
        for step in range(1, 13):
            touch("touchMove", rest + 16 * step, {"x": x + dx * step / 12, "y": y + dy * step / 12})
        touch("touchEnd", rest + 400)

    return move


def along(slider, share):
    box = slider.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def lowest_point(phone):
    data = samples.draw("parabola").data
    row = int(data.y.argmin())
    phone.panel("fit").evaluate("panel => panel.scrollIntoView({block: 'start'})")
    return str(row), phone.pixel("fit", data.X[row, 0], data.y[row])


def test_the_chart_and_its_slider_share_the_screen(phone, url):
    phone.open(url).panel("fit").locator(".plot").scroll_into_view_if_needed()
    expect(phone.slider("Degree")).to_be_in_viewport()
    phone.slider("Degree").tap(position={"x": 2, "y": 10})
    expect(phone.panel("verdict")).to_contain_text("Underfit")
    assert phone.page.get_by_test_id("stMain").evaluate("e => e.scrollWidth") <= 390


def test_a_tap_adds_a_point_removes_one_and_picks_a_cell(phone, url):
    row, place = lowest_point(phone.open(f"{url}/?degree=2"))
    phone.page.touchscreen.tap(place[0], place[1] + 5)
    assert phone.query == {"degree": "2", "removed": row}
    phone.page.touchscreen.tap(*phone.pixel("fit", -1, 7))
    added = list(map(float, phone.query["added"].split(":")))
    assert added == pytest.approx([-1, 7], abs=0.2)

    heat_map = phone.open(f"{url}/regularization").panel("heat_map")
    heat_map.evaluate("panel => panel.scrollIntoView({block: 'start'})")
    phone.page.touchscreen.tap(*phone.pixel("heat_map", 12, 4))
    assert phone.query == {"degree": "5", "alpha": "0.001"}


def test_a_finger_scrolls_past_a_point_and_drags_it_sideways_or_after_a_rest(phone, finger, url):
    scrolled = phone.open(url).page.get_by_test_id("stMain")
    _, place = lowest_point(phone)
    before = scrolled.evaluate("e => e.scrollTop")
    finger(place, (0, -90))
    assert phone.query == {}
    assert scrolled.evaluate("e => e.scrollTop") > before + 40
    for by, rest in (((70, 0), 0), ((0, -70), 400)):
        row, place = lowest_point(phone.open(url))
        finger(place, by, rest)
        assert phone.query.keys() == {"added", "removed"}
        assert phone.query["removed"] == row


def test_a_finger_scrolls_past_a_slider_and_drags_it_sideways(phone, finger, url):
    slider = phone.open(url).slider("Degree")
    sheet = phone.page.locator(".board .column")
    finger(along(slider, 0.7), (3, -60))
    assert phone.query == {}
    expect(slider).to_have_value("20")
    assert sheet.evaluate("e => e.scrollTop") > 20
    sheet.evaluate("e => (e.scrollTop = 0)")
    finger(along(slider, 0.22), (along(slider, 0.5)[0] - along(slider, 0.22)[0], 4))
    assert int(phone.query["degree"]) == pytest.approx(50, abs=8)
