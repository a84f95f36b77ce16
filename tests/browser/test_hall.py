import io
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from genlab.experiments import samples
from genlab.lectures.positions import POSITIONS

SCENES = [position.scene for position in POSITIONS]

# Whatever is cut off or would need scrolling.
OVERFLOWING = """() => [...document.querySelectorAll(".column, .rows, [data-testid=stMain]")]
  .filter(e => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 8)
  .map(e => e.className)"""


def button(board, name):
    return board.page.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize(
    ("lang", "start", "words"), [("en", "Tour", "[a-z]{3}"), ("zh", "导览", "[\u4e00-\u9fff]{3}")]
)
def test_the_whole_tour_by_clicker_on_one_screen(board, url, lang, start, words):
    page = board.open(f"{url}/priors?present=1&lang={lang}").page
    button(board, start).click()
    for position, stop in enumerate(SCENES, 1):
        page.wait_for_url(re.compile(rf"tour={position}\b"))
        expect(page.locator(".board")).to_have_attribute("data-page", stop.page)
        board.settle()
        expect(page.locator("[data-banner=tour]:not(.faded) p")).to_contain_text(re.compile(words))
        assert page.locator(".board :is(.error, .notice):visible").all_inner_texts() == []
        assert page.evaluate(OVERFLOWING) == [], position
        for count, move in enumerate(stop.moves, 1):
            page.keyboard.press("PageDown")
            page.wait_for_url(re.compile(rf"move={count}\b"))
            expect(page.locator("[data-banner=tour]")).not_to_have_attribute("data-playing", "true")
            assert board.query[move.name] == move.value
        page.keyboard.press("PageDown")
    page.keyboard.press("PageUp")
    page.wait_for_url(re.compile(rf"tour={len(SCENES) - 1}\b"))


def test_scenario_pin_new_sample_play_and_reset(board, url):
    page = board.open(url).page
    page.locator(".chips button").first.click()
    expect(page.locator("[data-banner=scenario]")).to_be_visible()
    button(board, "Pin").click()
    expect(page.locator("[data-banner=pin]")).to_contain_text("MSE")
    page.keyboard.press("n")
    expect(board.readout("Seed")).to_have_value("1")
    board.type("Test share", "0.5")
    button(board, "Play Test share").click()
    expect(board.readout("Test share")).to_have_value("0.6")
    button(board, "Reset").click()
    expect(page.locator(".banner")).to_have_count(0)
    assert board.query == {}


def test_a_point_can_be_dragged_and_one_added_by_keyboard(board, url):
    data = samples.draw("parabola").data
    row, page = int(data.y.argmin()), board.open(f"{url}/?degree=2").page
    page.mouse.move(*board.pixel("fit", data.X[row, 0], data.y[row]))
    page.mouse.down()
    page.mouse.move(*board.pixel("fit", -1, 9), steps=15)
    page.mouse.up()
    query = board.query
    assert query["removed"] == str(row)
    assert list(map(float, query["added"].split(":"))) == pytest.approx([-1, 9], abs=0.1)
    for key in ("Shift+ArrowUp", "Shift+ArrowUp", "Enter"):
        board.panel("fit").get_by_role("img").first.press(key)
    assert board.query["added"].count(":") == 2


def test_a_chart_fills_the_screen_and_can_be_saved(board, url):
    page = board.open(f"{url}/?data=line").page

    def choose(item):
        board.panel("error_by_degree").get_by_role("button").first.click()
        button(board, item).click()

    saved = []
    for item in ("Save as PNG", "Save as SVG", "Save the numbers as CSV"):
        with page.expect_download() as download:
            choose(item)
        saved.append(download.value.path().read_bytes())
    assert saved[0].startswith(b"\x89PNG")
    assert b"Error against degree" in saved[1]
    numbers = pd.read_csv(io.BytesIO(saved[2])).select_dtypes("number")
    assert ((numbers - 167.9401).abs() < 1e-3).any(axis=None)

    choose("Fill the screen")
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    board.type("Degree", "1")
    expect(board.panel("scores")).to_contain_text("1.126")
    page.keyboard.press("Escape")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    button(board, "Code").click()
    expect(page.get_by_role("dialog").get_by_role("textbox")).to_have_value(
        re.compile("import numpy")
    )


@pytest.mark.parametrize(
    ("link", "panel"),
    [("?data=line&pin=data%3Dline%26degree%3D1", "fit"), ("regularization?data=line", "fit_l1")],
)
def test_a_picture_has_the_title_the_warning_and_the_whole_legend(board, url, look, link, panel):
    board.open(f"{url}/{link}").panel(panel).get_by_role("button").first.click()
    with board.page.expect_download() as download:
        button(board, "Save as SVG").click()
    picture = ElementTree.parse(download.value.path())
    words = {"".join(each.itertext()) for each in picture.iterfind(".//{*}text")}
    chart = look(link.partition("?")[0] or "overfitting", **board.query).panels[panel]
    expected = {chart["title"], chart["flag"], "train", "test", "truth", "fit", "extrapolation"}
    assert expected - {""} <= words
    assert ("Pinned" in words) == ("pin=" in link)


def test_the_switch_translates_the_board_the_navigation_and_the_prose(board, url):
    page = board.open(f"{url}/?degree=7").page
    button(board, "中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("过拟合")
    expect(page.get_by_test_id("stHeader")).not_to_contain_text("Why models fail")
    expect(page.locator(".st-key-prose")).to_contain_text("欠拟合")
    assert board.query == {"degree": "7", "lang": "zh"}
    board.go("正则化")
    assert board.query == {"lang": "zh"}


@pytest.mark.parametrize(
    ("path", "scheme"),
    [
        ("?pin=-&tour=1", "light"),
        ("regularization", "dark"),
        ("your-data?view=what-if", "light"),
        ("your-data?view=table", "dark"),
    ],
)
def test_axe_finds_nothing_serious(board, url, path, scheme):
    board.page.emulate_media(color_scheme=scheme)
    page = board.open(f"{url}/{path}").page
    for dialog in (False, True):
        if dialog:
            button(board, "Share").click()
        found = Axe().run(page, context=".board").response["violations"]
        serious = [
            (v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == []


def test_the_tour_survives_the_back_button_and_resumes_where_it_was_left(board, url):
    last = next(at for at, stop in enumerate(SCENES) if stop.page != SCENES[0].page)
    page = board.open(f"{url}/?{urlencode(SCENES[last - 1].settings)}&tour={last}").page

    def arrives_at(position):
        page.wait_for_url(re.compile(rf"tour={position}\b"))
        expect(page.locator(".board")).to_have_attribute("data-page", SCENES[position - 1].page)
        expect(board.settle().page.locator("[data-banner=tour]:not(.faded)")).to_be_visible()

    page.keyboard.press("PageDown")
    arrives_at(last + 1)
    page.go_back()
    arrives_at(last)
    page.go_forward()
    arrives_at(last + 1)
    board.go("Priors")
    assert board.query == {}
    page.go_back()
    arrives_at(last + 1)
    board.go("Priors")
    button(board, "Tour").click()
    arrives_at(last + 1)
    button(board, "Start again").click()
    arrives_at(1)


def test_share_hides_the_ticked_controls_and_keeps_the_scenario(board, url):
    page = board.open(url).page
    page.locator(".chips button").first.click()
    sentence = page.locator("[data-banner=scenario]:not(.faded)")
    said = sentence.inner_text()
    page.reload()
    expect(sentence).to_have_text(said, use_inner_text=True)
    button(board, "Share").click()
    page.get_by_role("dialog").get_by_role("checkbox", name="Noise").check()
    link = page.get_by_role("dialog").get_by_role("textbox").first
    expect(link).to_have_value(re.compile("hide=noise"))
    board.open(link.input_value())
    expect(sentence).to_have_text(said, use_inner_text=True)
    expect(board.slider("Noise")).to_be_hidden()
    expect(board.slider("Rows")).to_be_visible()


def test_typing_stops_play(board, url):
    play = button(board.open(f"{url}/?degree=0"), "Play Degree")
    play.click()
    expect(play).to_have_attribute("aria-pressed", "true")
    board.type("Degree", "3")
    assert play.get_attribute("aria-pressed") == "false"
    assert board.query == {"degree": "3"}


def test_the_keyboard_keeps_its_place_when_the_page_is_rebuilt(board, url):
    page = board.open(f"{url}/?added=0:9&scenario=degree-2").page
    menu = board.panel("fit").get_by_role("button").first
    menu.press("Enter")
    button(board, "Fill the screen").press("Enter")
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    expect(menu).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(".js-plotly-plot")).to_have_count(4)
    expect(menu).to_be_focused()
    page.locator(".control.clear button:visible").press("Enter")
    expect(board.readout("Seed")).to_be_focused()
    button(board, "Close").press("Enter")
    expect(page.locator(".banner")).to_have_count(0)
    expect(page.locator(".board :focus")).to_have_count(1)
    button(board, "中文").press("Enter")
    expect(page.locator(".st-key-prose")).to_contain_text("欠拟合")
    expect(button(board, "English")).to_be_focused()


def test_an_embedded_page_is_only_the_board(board, url):
    board.page.set_content(
        f'<iframe src="{url}/?data=line&embed=true" width=1200 height=680></iframe>'
    )
    inner = board.page.frame_locator("iframe")
    expect(inner.locator("[data-panel=scores]")).to_contain_text("167.94")
    expect(inner.locator(".st-key-prose")).to_be_hidden()
