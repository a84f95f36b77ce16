from playwright.sync_api import expect


def test_every_control_moves_its_view(board, url):
    page, expected = board.open(f"{url}/trees").page, {}

    def changes(view, act, /, **query):
        verdict = board.panel(f"{view}_verdict")
        before = verdict.inner_text()
        act()
        expect(verdict).not_to_have_text(before, use_inner_text=True)
        expected.update(query)
        assert board.query == expected
        expect(page.locator(".board .error:visible")).to_have_count(0)

    def press(label):
        return lambda: board.slider(label).press("ArrowLeft")

    changes("tree", press("Depth"), depth="6")
    changes("tree", lambda: board.click("error_by_depth", 3, 2), depth="3")
    menu = page.get_by_label("Data", exact=True)
    changes("tree", lambda: menu.select_option("sine"), data="sine")
    changes("tree", lambda: board.type("Rows", "90"), rows="90")
    changes("tree", press("Noise"), noise="0.95")
    changes("tree", page.get_by_role("button", name="New sample").click, seed="1")

    page.get_by_label("A forest", exact=True).check()
    board.settle()
    changes("forest", lambda: board.type("Trees", "2"), view="forest", trees="2")
    changes("forest", lambda: board.click("error_by_trees", 10, 1), trees="10")

    page.get_by_label("Boosting", exact=True).check()
    board.settle()
    changes("boosting", press("Rounds"), view="boosting", rounds="199")
    changes("boosting", lambda: board.type("Learning rate", "0.5"), rate="0.5")
    changes("boosting", press("Depth of each tree"), round_depth="2")
    changes("boosting", lambda: board.click("roughness", 5, 20), rounds="5")

    # Play starts again from one tree when the slider is at its end, as it is by default.
    board.open(f"{url}/trees?view=forest").page.get_by_role("button", name="Play Trees").click()
    expect(board.readout("Trees")).not_to_have_value("100")
