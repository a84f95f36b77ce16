"""A lecturer's own lecture, written, given to a room of phones, and picked up after mishaps."""

import csv
import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.room import lecturing
from benchmarks.serving import free_port
from genlab.ui.board.deck import read_lecture

TYPED = (Path(__file__).parents[1] / "lectures" / "version1.md").read_text("utf-8")
RIGHT, WRONG = "Only the training error falls", "Both errors fall"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def banner(page):
    return page.locator("[data-banner=tour]")


def degree(page):
    return page.get_by_role("textbox", name="Degree, exact value")


def choice(page, text):
    return page.locator(".choice", has_text=text)


def serious_faults(page):
    found = Axe().run(page, context=".board").response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]


@pytest.fixture
def new_phone(browser):
    """Each has a browser of its own, and a list of all that it has been sent."""
    errors = []
    with ExitStack() as stack:

        def new_phone(address):
            screen = {"width": 390, "height": 844}
            page = browser.new_page(viewport=screen, has_touch=True, is_mobile=True)
            stack.enter_context(page).set_default_timeout(60_000)
            page.heard = []
            page.on("pageerror", lambda error: errors.append(str(error)))
            page.on("request", lambda request: page.heard.append(request.url))
            page.on("websocket", lambda ws: ws.on("framereceived", lambda f: page.heard.append(f)))
            page.goto(address)
            return page

        yield new_phone
    assert errors == []


def test_a_typed_lecture_from_start_to_end(board, new_phone, tmp_path):
    (file := tmp_path / "week5.md").write_text(TYPED)
    port = free_port()
    with ExitStack() as server:
        url = server.enter_context(lecturing(file, key="sesame", port=port))
        page = board.open(f"{url}/board/lecture/key.html#sesame").page
        button(page.locator("li", has_text="week5.md"), "Start").click()
        expect(banner(page)).to_contain_text("follow a wave, however many points it sees. <img src")
        button(page, "Present").click()
        with page.expect_popup() as popup:
            button(page, "Notes").click()
        notes = popup.value
        expect(notes.locator("#notes")).to_contain_text("spreadsheet")
        expect(notes.locator("#following")).to_contain_text("Bend it")
        expect(notes.get_by_role("timer")).to_have_text(re.compile(r"0:\d\d"))
        assert "spreadsheet" not in page.content()

        button(page, "Room").click()
        expect(page.get_by_role("dialog")).to_contain_text("--host 0.0.0.0")
        code = page.locator("dialog .code").inner_text()
        phones = one, two, three = [
            new_phone(url + path) for path in (f"/?room={code}", f"/?room={code}", "/join")
        ]
        three.get_by_role("textbox", name="The room’s code").fill(code.lower())
        button(three, "Join").click()
        expect(page.get_by_role("dialog")).to_contain_text("Joined: 3", timeout=90_000)
        page.keyboard.press("Escape")
        for phone in phones:
            expect(degree(phone)).to_have_value("1")

        # A step shows only what it names, and a clicker plays its slider and steps through values.
        notes.keyboard.press("PageDown")
        for each in (page, one):
            expect(each.locator(".panel")).to_have_count(2)
            expect(each.locator(".control:visible")).to_have_count(1)
        degree(two).fill("9")
        degree(two).press("Enter")
        two.keyboard.press("PageDown")
        page.keyboard.press("PageDown")
        expect(degree(page)).to_have_value(re.compile("[234]"))
        for each in (page, one):
            expect(degree(each)).to_have_value("5")
        expect(banner(page)).to_have_attribute("data-playing", "false")
        expect(degree(two)).to_have_value("9")
        button(two, "Back to the lecture").tap()
        expect(degree(two)).to_have_value("5")
        for noise in ("0.5", "2"):
            page.keyboard.press("PageDown")
            page.wait_for_url(re.compile(f"noise={noise}"))

        # An edit is picked up, and the lecture stays with its step.
        file.write_text(
            TYPED.replace("a bend.", "a turn.").replace("## Bend", "## New\n/\n## Bend")
        )
        for each in (page, one):
            expect(banner(each)).to_contain_text("Each degree adds a turn.")

        page.keyboard.press("PageDown")
        for phone, text in ((one, WRONG), (one, RIGHT), (two, WRONG)):
            choice(phone, text).tap()
            expect(banner(phone)).to_contain_text("Your vote is in")
        expect(banner(page)).to_contain_text("Answered: 2")
        expect(one.locator("[data-panel=verdict]")).to_contain_text("Hidden until")
        assert page.locator(".choice .count").count() == 0
        assert serious_faults(one) == serious_faults(page) == []

        # Reloads and a restart lose neither the room nor a vote, even one cast in the gap.
        one.reload()
        page.reload()
        expect(choice(one, RIGHT)).to_have_attribute("aria-pressed", "true")
        expect(banner(page)).to_contain_text("Answered: 2")
        two.close()
        server.close()
        choice(three, RIGHT).tap()
        expect(banner(three)).to_contain_text("Connecting")
        server.enter_context(lecturing(file, port=port))  # with another key
        expect(banner(page)).to_contain_text("Answered: 3")
        expect(page.locator(".column .code")).to_have_text(code)

        button(board.settle().page, "Pin").click()
        page.keyboard.press("PageDown")
        expect(page.locator(".choice .count")).to_have_text(["1", "2"])
        assert page.locator(".choice.right").count() == 0
        for phone in phones:
            secrets = 'learned the noise|back rows|spreadsheet|"correct":\\[1|board/(tour|lectures)'
            assert not re.search(secrets, "".join(map(str, phone.heard)))
        page.keyboard.press("PageDown")
        for each in (page, one, three):
            expect(each.locator(".choice.right")).to_contain_text(RIGHT)
            expect(degree(each)).to_have_value("15")
        expect(page.locator("[data-banner=pin]")).to_be_visible()
        assert one.locator("button.choice").count() == 0

        page.keyboard.press("PageDown")
        expect(one.locator(".board")).to_have_attribute("data-page", "priors")
        expect(one.locator("[data-panel=densities] .js-plotly-plot")).to_be_visible()
        choice(one, "Laplace").tap()
        expect(page.locator("[data-page=priors] .status", has_text="Answered: 1")).to_be_visible()
        for name in ("Show votes", "Reveal"):
            button(page, name).click()
        expect(button(page, "Next")).to_be_disabled()
        button(page, "Room").click()
        with page.expect_download() as download:
            button(page, "Download the tallies").click()
        rows = csv.reader(download.value.path().read_text("utf-8-sig").splitlines()[1:])
        assert [row[1:] for row in rows] == [
            [WRONG, "0", "1"],
            [RIGHT, "1", "2"],
            ["Gaussian", "0", "0"],
            ["'=Laplace", "0", "1"],
        ]
        page.once("dialog", lambda question: question.accept())
        button(page, "End the room").click()
        expect(banner(one)).to_contain_text("has ended this room")
        notes.close()

        one.goto(f"{url}/?lecture=week5.md&tour=5")
        expect(one.locator(".notice")).to_contain_text("only in its lecturer’s browser")
        assert banner(one).count() == 0


def test_a_lecture_is_written_in_the_browser_and_opened_from_its_file(board, url, tmp_path):
    page = board.open(f"{url}/?data=sine&degree=1").page
    button(page, "Lectures").click()
    button(page, "Write a lecture").click()
    button(page, "Add this view").click()
    board.type("Degree", "15")
    button(page, "Use this view after Reveal").click()
    button(board.open(f"{url}/priors").page, "Add this view").click()
    button(page, "Edit").click()
    page.get_by_label("Title of step 2").fill("Beliefs")
    page.get_by_label("Link and words of step 2").fill("/priors\nShow: nothing")
    expect(page.locator(".problem")).to_contain_text("“nothing”")
    expect(page.locator(".wrong input")).to_have_value("Beliefs")
    page.get_by_label("Link and words of step 2").fill("/priors\n\nSmall weights.\n\n> Slowly.")
    button(page, "Move up").last.click()
    assert serious_faults(page) == []

    page.reload()
    button(page, "Edit").click()
    with page.expect_download() as download:
        button(page, "Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    first, second = read_lecture(file).steps
    assert (first.title, first.scene.words, first.scene.notes) == (
        "Beliefs",
        "Small weights.",
        "Slowly.",
    )
    assert (second.scene.settings["degree"], second.reveal.settings["degree"]) == ("1", "15")

    page.keyboard.press("Escape")
    button(page, "Lectures").click()
    chooser = page.locator("dialog input[type=file]")
    chooser.set_input_files({"name": "a.md", "mimeType": "", "buffer": b"# T\r\n## S\r\n/nowhere"})
    expect(page.locator(".problem")).to_contain_text("Line 3")
    chooser.set_input_files(file)
    expect(banner(page)).to_contain_text("Small weights.")
    button(page, "Steps").click()
    button(page, "2. Step 1").click()
    expect(degree(page)).to_have_value("1")
    button(page, "Reveal").click()
    expect(degree(page)).to_have_value("15")
