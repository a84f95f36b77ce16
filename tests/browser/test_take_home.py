"""A lecture's exported file, opened from the disk with the network off."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from genlab.ui.take_home import export_lecture

TITLE = "Week 5 </title></script><script>throw 1</script>"
TYPED = (Path(__file__).parents[1] / "lectures" / "version1.md").read_text("utf-8")
RIGHT, WRONG = "Only the training error falls", "Both errors fall"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def offline(browser):
    errors, asked = [], []
    with browser.new_page(offline=True, viewport={"width": 1280, "height": 720}) as page:
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda request: asked.append(request.url))
        page.on("websocket", lambda socket: asked.append(socket.url))
        yield page
    assert errors == []
    assert len({url.partition("#")[0] for url in asked if not re.match("data:|blob:", url)}) == 1


def test_a_student_drags_a_slider_and_answers_a_question(offline, look, tmp_path):
    page, lecture, file = offline, tmp_path / "week5.md", tmp_path / "week5.html"
    lecture.write_text(TYPED.replace("Week 5", TITLE), "utf-8")
    export_lecture(lecture, file)
    page.goto(file.as_uri())
    banner, degree = page.locator("[data-banner=tour]"), page.get_by_role("textbox")
    expect(banner).to_contain_text("<img src=x onerror=alert(1)>")
    expect(page).to_have_title(TITLE)
    expect(degree).to_have_value("1")
    shown = page.locator(".board :is(button, select):visible").all_inner_texts()
    assert sorted(shown) == sorted(["▶\ufe0e", "⋯", "Steps", "⇤", "Back", "Next"])

    curves = page.locator("[data-panel=fit] .scatterlayer")
    before, box = curves.inner_html(), page.get_by_role("slider").bounding_box()
    page.mouse.move(box["x"] + 10, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], middle, steps=4)
    page.mouse.up()
    expect(degree).to_have_value("100")
    live = look("overfitting", data="sine", degree=100).panels["verdict"]["sentence"]
    expect(page.locator("[data-panel=verdict]")).to_contain_text(live)
    assert curves.inner_html() != before
    page.get_by_role("slider").press("ArrowLeft")
    expect(degree).not_to_have_value("100")

    page.locator(".more").click()
    assert page.locator(".chart-menu button").all_inner_texts() == ["Save as PNG", "Save as SVG"]
    with page.expect_download():
        button(page, "Save as SVG").click()

    button(page, "Next").click()
    expect(banner).to_contain_text("Bend it")
    page.keyboard.press("PageDown")
    expect(degree).to_have_value("5")
    button(page, "Steps").click()
    button(page, "3. What happens at degree 15?").click()
    for choice, told in (WRONG, "Your answer was not right."), (RIGHT, "Your answer was right."):
        expect(page.locator("[data-panel=verdict]")).to_contain_text("Hidden until")
        page.get_by_role("button", name=choice).click()
        button(page, "Reveal").click()
        expect(banner).to_contain_text(told)
        expect(degree).to_have_value("15")
        button(page, "Back").click()

    button(page, "Reveal").click()
    button(page, "Next").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Priors")
    page.reload()
    expect(banner).to_contain_text("Which prior would you choose?")
    expect(page.get_by_role("slider")).to_have_count(0)
    button(page, "Back").click()
    expect(degree).to_have_value("15")


def test_the_lecturer_exports_by_a_button(board, url, offline, tmp_path):
    page, lecture = board.open(url).page, tmp_path / "short.md"
    lecture.write_text("# Short\n\n## One\n/?degree=3\nShow: scores\nControls: rows\n", "utf-8")
    button(page, "Lectures").click()
    page.locator("dialog input[type=file]").set_input_files(lecture)
    expect(page.locator("[data-banner=tour]")).to_contain_text("One")
    button(page, "Lectures").click()
    button(page.get_by_role("listitem").filter(has_text="Short"), "Export").click()
    expect(page.get_by_role("dialog")).to_contain_text("skips some values in these steps: 1.")
    with page.expect_download() as download:
        button(page, "Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert file.name == "Short.html"

    offline.goto(file.as_uri())
    offline.get_by_role("slider").press("End")
    expect(offline.get_by_role("textbox")).to_have_value("500")
    offline.get_by_role("slider").press("ArrowLeft")  # on to the next value that the file has
    expect(offline.get_by_role("textbox")).to_have_value(re.compile("^4"))
