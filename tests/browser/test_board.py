import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from genlab.ui.pages import lesson_names, url_path

# Each chart's marks, and those of the same figure drawn from nothing by Plotly's public call.
BOTH_PICTURES = """async () => {
  const style = e => ["fill", "stroke", "strokeWidth"].map(name => e.style[name])
  const place = e => ["d", "transform", "x", "y", "href"].map(name => e.getAttribute(name))
  const marks = chart => [...chart.querySelectorAll(".trace path, .trace text, .hm image")]
    .filter(e => !["", "M0,0Z"].includes(e.getAttribute("d")))
    .map(e => [place(e), style(e), e.textContent].join())
  const pairs = []
  for (const chart of [...document.querySelectorAll(".board .js-plotly-plot")]) {
    const fresh = document.body.appendChild(document.createElement("div"))
    const layout = structuredClone(chart.layout)
    for (const axis of [layout.xaxis, layout.yaxis]) delete axis.domain  // Plotly wrote these back
    await Plotly.newPlot(fresh, structuredClone(chart.data), layout)
    pairs.push([chart.closest(".panel").dataset.panel, marks(chart), marks(fresh)])
    fresh.remove()
  }
  return pairs
}"""


def test_a_typed_value_and_keyboard_steps_drive_the_scores_and_the_url(board, url):
    board.open(f"{url}/?data=line&degree=3")
    board.type("Degree", "21")
    assert board.query == {"data": "line", "degree": "21"}
    board.slider("Degree").press("ArrowLeft")
    expect(board.panel("scores")).to_contain_text("167.94")
    expect(board.panel("verdict")).to_contain_text("One extrapolated point")
    expect(board.readout("Degree")).to_have_value("20")
    assert board.query == {"data": "line"}  # 20 is the default

    expect(board.slider("Alpha")).to_be_disabled()
    board.page.get_by_role("radio", name="Ridge").check()
    board.type("Alpha", "1e-4")
    expect(board.panel("scores")).to_contain_text("1.323")
    board.slider("Alpha").press("End")
    expect(board.panel("scores")).to_contain_text("1.840")
    assert board.query == {"data": "line", "penalty": "l2", "alpha": "1000000"}


def test_charts_follow_a_drag_before_release_without_remounting_or_filling_the_history(board, url):
    page = board.open(url).page
    page.evaluate("window.before = [...document.querySelectorAll('.js-plotly-plot')]")
    entries, box = page.evaluate("history.length"), board.slider("Degree").bounding_box()
    page.mouse.move(box["x"] + 0.22 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"], steps=25)
    expect(board.panel("fit")).to_contain_text("No unique fit")
    page.mouse.move(box["x"], box["y"], steps=25)
    expect(board.panel("verdict")).to_contain_text("Underfit")
    page.mouse.up()
    assert board.query == {"degree": "0"}
    assert page.evaluate("before.map(chart => chart.isConnected)") == [True] * 4
    assert page.evaluate("history.length") == entries


def test_settings_survive_a_page_switch_a_reload_and_the_back_button(board, url):
    board.open(f"{url}/?degree=7").go("Regularization")
    assert board.query == {}
    board.type("Alpha", "0.0123")
    assert board.query == {"alpha": "0.0123"}
    board.page.reload()
    expect(board.settle().readout("Alpha")).to_have_value("0.0123")
    board.go("Overfitting")
    expect(board.readout("Degree")).to_have_value("7")
    assert board.query == {"degree": "7"}
    board.page.go_back()
    expect(board.readout("Alpha")).to_have_value("0.0123")
    board.go("Regularization")  # the link to the page already open
    assert board.query == {"alpha": "0.0123"}
    expect(board.open(url).readout("Degree")).to_have_value("20")  # a bare link is the defaults


def test_back_and_forward_move_between_views(board, url):
    page = board.open(f"{url}/geometry?alpha=2").page
    page.get_by_role("radio", name="Getting there").check()
    board.settle().type("Step", "5")
    page.go_back()
    expect(page.get_by_role("radio", name="Where they touch")).to_be_checked()
    assert board.query == {"alpha": "2"}
    page.go_forward()
    expect(board.readout("Step")).to_have_value("5")
    assert board.query == {"alpha": "2", "view": "descent", "step": "5"}


def test_a_private_setting_outlasts_a_reload_but_stays_out_of_the_address(board, url):
    page = board.open(f"{url}/your-data?table=iris&view=what-if&cells=0=5.5").page
    for _ in range(2):
        expect(board.settle().page.get_by_role("button", name="Undo edits")).to_be_visible()
        assert "cells" not in board.query
        page.reload()


def test_a_choice_is_in_the_address_at_once_so_that_a_quick_reload_keeps_it(board, url):
    ridge = board.open(url).page.get_by_role("radio", name="Ridge")
    assert ridge.evaluate("radio => (radio.click(), location.search)") == "?penalty=l2"
    board.settle().slider("Degree").focus()
    board.page.evaluate("void addEventListener('keyup', () => (window.seen = location.search))")
    board.page.keyboard.press("ArrowLeft")
    assert "degree=19" in board.page.evaluate("seen")
    moved = "e => (e.stepUp(5), e.dispatchEvent(new Event('input')), location.search)"
    assert "degree=19" in board.settle().slider("Degree").evaluate(moved)  # a drag waits
    board.page.wait_for_url("**degree=24*")


def test_bad_values_get_a_notice_as_plain_text(board, url):
    board.open(f"{url}/?degree=900&<b>x</b>=1")
    notice = board.page.locator(".notice")
    expect(notice).to_contain_text("so 900 became 100")
    expect(notice).to_contain_text("no setting “<b>x</b>”")
    assert board.query == {"degree": "100"}
    board.type("Rows", "60")
    board.type("Rows", "many")
    expect(notice).to_contain_text("must be a number")
    expect(board.readout("Rows")).to_have_value("60")
    board.type("Noise", "0,25")
    assert board.query == {"degree": "100", "rows": "60", "noise": "0.25"}


def test_every_path_in_the_docs_opens_its_page(board, url):
    docs = (Path(__file__).parents[2] / "docs" / "links.md").read_text("utf-8")
    assert set(re.findall(r"^## /(\S+)", docs, re.M)) == set(map(url_path, lesson_names()))
    example = re.search(r"^    (/\S+)", docs, re.M)[1]
    assert board.open(url + example).query == dict(parse_qsl(urlsplit(example).query))
    expect(board.page.get_by_role("dialog")).to_have_count(0)


def test_an_error_is_a_sentence_and_the_board_goes_on(board, url):
    board.open(f"{url}/?degree=100&added=1e15:1")
    expect(board.page.locator(".board .error:visible").first).to_contain_text("far from the rest")
    board.page.get_by_role("button", name="Clear added points (1)").click()
    expect(board.panel("fit").locator(".point").first).to_be_visible()
    expect(board.page.locator(".board .error:visible")).to_have_count(0)


def test_clicks_on_empty_space_points_and_cells(board, url):
    board.open(url).click("fit", -1, 8)
    x, y = map(float, board.query["added"].split(":"))
    assert (x, y) == pytest.approx((-1, 8), abs=0.1)
    board.click("fit", x, y)
    assert board.query == {}
    board.open(f"{url}/regularization").click("heat_map", 12, 4)
    assert board.query == {"degree": "5", "alpha": "0.001"}
    expect(board.slider("Degree")).to_have_value("5")


def test_edits_belong_to_their_data_and_come_back_with_it(board, url):
    menu = board.open(f"{url}/?added=0:9").page.get_by_label("Data", exact=True)
    menu.select_option("mpg")
    assert board.query == {"data": "mpg"}
    menu.select_option("parabola")
    assert board.query == {"added": "0:9"}


def test_the_charts_follow_the_theme(board, url):
    point = board.open(url).panel("fit").locator(".point").first
    expect(point).to_have_css("fill", "rgb(0, 114, 178)")
    board.page.emulate_media(color_scheme="dark")
    expect(point).to_have_css("fill", "rgb(86, 180, 233)")


@pytest.mark.parametrize("name", lesson_names())
def test_each_view_fits_the_screen_and_redraws_as_plotly_would(board, url, name):
    page = board.open(f"{url}/{url_path(name)}").page
    for tab in page.locator(".views input").all() or [None]:
        if tab:
            tab.check()
        board.settle()
        sliders = page.locator(".board input[type=range]:enabled:visible").all()
        for slider in sliders[-1:] if name == "your_data" else sliders[:2]:
            for key in ("ArrowLeft", "ArrowRight"):
                slider.press(key)
                board.settle()
        assert page.locator(".board .error:visible").all_inner_texts() == []
        box = page.locator(".board .rows .panel").last.bounding_box()
        assert box["y"] + box["height"] <= 720
        for panel, drawn, fresh in page.evaluate(BOTH_PICTURES):
            assert drawn
            assert drawn == fresh, panel


class Wire:
    """Stands between the board and Python. It notes the answers, and can hold requests back."""

    def __init__(self, board):
        self.board, self.answers, self.held = board, [], None
        board.page.route_web_socket("**/board/live", self.relay)

    def relay(self, link):
        server = link.connect_to_server()
        link.on_message(
            lambda text: server.send(text) if self.held is None else self.held.append(text)
        )
        server.on_message(lambda text: (self.answers.append(json.loads(text)), link.send(text)))

    def fetch_ahead(self, label, name, value):
        """The answer for a value beside the slider's. A busy server declines, so ask again."""
        for _ in range(200):
            self.board.slider(label).dispatch_event("focus")
            self.board.page.wait_for_timeout(100)
            for answer in self.answers:
                if isinstance(answer, dict) and answer["values"][name] == value:
                    return answer
        raise AssertionError(f"{name}={value} was never fetched")


def test_values_fetched_ahead_are_shown_without_python_and_equal_a_fresh_page(board, url):
    fresh = board.open(f"{url}/?degree=4").panel("scores").text_content()
    wire = Wire(board)
    board.open(f"{url}/?degree=2").slider("Degree").focus()
    wire.fetch_ahead("Degree", "degree", "4")
    wire.held = []
    for _ in range(2):
        board.slider("Degree").press("ArrowRight")
    expect(board.settle().panel("scores")).to_have_text(fresh)
    assert board.query == {"degree": "4"}
    assert all('"ahead":true' in request or request == '"ping"' for request in wire.held)


def test_a_step_fetched_ahead_without_its_slow_panels_gets_them_later(board, fresh_url):
    wire = Wire(board)
    board.open(f"{fresh_url}/bias-variance?view=limits&noise=0.5")
    before = board.panel("rival_verdict").text_content()
    ahead = wire.fetch_ahead("Noise", "noise", "0.55")
    assert any("progress" in part for part in ahead["panels"].values())
    board.slider("Noise").press("ArrowRight")
    stepped = board.settle().page.locator(".board .rows").text_content()
    assert board.page.locator(".board .stale").count() == 0
    assert board.panel("rival_verdict").text_content() != before
    assert board.open(board.page.url).page.locator(".board .rows").text_content() == stepped
