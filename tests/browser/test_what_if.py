"""The Your data page's controls, operated as a person would."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect


@pytest.fixture
def rents(tmp_path):
    rng = np.random.default_rng(0)
    size, age = rng.uniform(20, 120, (2, 90)).round(1)
    town = rng.choice(["Ash", "Elm"], 90)
    rent = (10 * size + 90 * (town == "Elm") + rng.normal(0, 10, 90)).round(2)
    frame = pd.DataFrame({"age": age, "size": size, "town": town, "rent": rent})
    frame.to_csv(path := tmp_path / "rents.csv", index=False, sep=";", decimal=",")
    return path


def show(board, view):
    board.page.get_by_role("radio", name=view, exact=True).check()
    return board.settle()


def choose(board, menu, label):
    board.page.get_by_role("combobox", name=menu, exact=True).select_option(label=label)
    return board.settle()


def press(board, name):
    board.page.get_by_role("button", name=name, exact=True).click()
    return board.settle()


def opened(board, url, file):
    page = board.open(f"{url}/your-data?view=table").page
    page.get_by_label("Open your own file").set_input_files(file)
    expect(board.panel("summary")).to_contain_text(file.name)
    return page


def test_one_row_is_picked_dragged_typed_and_kept_through_a_reload(board, url, rents):
    page, said = opened(board, url, rents), board.panel("prediction")
    thumb = show(board, "What if").slider("size")
    thumb.evaluate("range => (window.first = range)")
    box = thumb.bounding_box()
    page.mouse.move(box["x"] + 10, y := box["y"] + box["height"] / 2)
    page.mouse.down()
    places = []
    for step in range(1, 20):
        page.mouse.move(box["x"] + box["width"] * step / 20, y)
        places.append(float(thumb.input_value()))
    board.settle()
    page.mouse.up()
    assert places == sorted(set(places))  # no late answer pulled it back
    assert thumb.evaluate("range => range === window.first")
    expect(board.readout("size")).to_have_value(f"{places[-1]:g}".replace(".", ","))
    expect(said).to_contain_text("Before the edits")

    board.type("size", "50,5")
    expect(thumb).to_have_value("50.5")
    choose(board, "town", "Elm")
    expect(board.panel("row_curve")).to_contain_text("as “town” changes")
    edited = said.inner_text()
    assert set(board.query) == {"view", "table", "column"}
    page.reload()
    assert board.settle().panel("prediction").inner_text() == edited
    board.type("size", "1860")
    expect(board.panel("row_curve")).to_contain_text("outside the data")
    press(board, "Undo edits (2)")
    expect(said).not_to_contain_text("Before the edits")

    rows = [board.readout("Row").input_value()]
    for pick in (
        lambda: press(board, "Next row"),
        lambda: press(board, "Pick a typical row"),
        lambda: board.click("picker", 1150, 1150),
    ):
        pick()
        rows.append(board.readout("Row").input_value())
        expect(said).to_contain_text(f"Row {rows[-1]}.")
    assert len(set(rows)) == 4
    page.get_by_role("searchbox", name="Find a row").fill(rows[1])
    press(board, f"Row {rows[1]}")
    expect(said).to_contain_text(f"Row {rows[1]}.")


def test_effects_shifts_failures_and_every_model(board, url, rents):
    page = opened(board, url, rents)
    assert press(show(board, "The answer"), "See the models").query["view"] == "models"
    assert press(show(board, "The answer"), "See why").query["view"] == "advice"
    show(board, "The answer").click("predicted", 700, 700)
    expect(board.panel("prediction")).to_be_visible()
    show(board, "The answer").click("importance", 10, 1)
    expect(board.panel("effect")).to_contain_text("The effect of “town”")
    said = show(board, "Change many rows").panel("shifted")
    for menu, label, text in (
        ("Set to", "Elm", "set to “Elm”"),
        ("Column", "size", "“size” up by 10"),
        ("Segment by", "town", "where “town” is"),
        ("Segment", "Ash", "where “town” is “Ash”"),
    ):
        choose(board, menu, label)
        expect(said).to_contain_text(text)
    page.get_by_role("radio", name="Add percent").check()
    board.settle().slider("Amount").press("ArrowRight")
    expect(said).to_contain_text("up by 11%")
    assert "amount" not in board.query

    worst = show(board, "Where it fails").panel("worst_rows").get_by_role("button").first
    name = worst.inner_text()
    worst.click()
    expect(board.panel("prediction")).to_contain_text(f"{name}.")

    said = show(board, "Sliders").panel("reading")
    for model, slider in (
        ("Extra trees", "Fewest rows in a leaf"),
        ("Gradient boosting", "Leaves in a tree"),
        ("Kernel ridge", "Gamma"),
    ):
        before = choose(board, "Model", model).panel("reading").inner_text()
        board.slider(slider).press("Home" if model != "Extra trees" else "End")
        assert board.settle().panel("reading").inner_text() != before
    page.get_by_role("radio", name="0.01", exact=True).check()
    page.get_by_role("switch", name="Weight columns by importance").check()
    expect(said).to_contain_text("Weighted kernel ridge (gamma 0.03, alpha 0.01)")
    press(board, "Go to the recommended model")
    expect(page.get_by_role("combobox", name="Model")).to_have_value("linear")


def test_a_table_keeps_its_settings_and_a_saved_study_brings_them_back(board, url, rents, tmp_path):
    page = opened(board, url, rents)
    choose(board, "Target", "size")
    show(board, "Before and after").page.get_by_label("Use age").uncheck()
    mine = {name: board.query[name] for name in ("table", "target", "use")}
    for chip in ("Penguin species", "Fuel economy"):
        assert press(board, chip).query["table"] != "yours"
        assert mine.items() <= choose(board, "Table", "Your table").query.items()

    answer = press(board, "Open the test set").panel("sealed").inner_text()
    with page.expect_download() as download:
        show(board, "Take away").page.get_by_role("button", name="Download study").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    press(show(board, "The table"), "Forget")
    page.get_by_label("Open your own file").set_input_files(file)
    expect(board.panel("sealed")).to_have_text(answer, use_inner_text=True)
    assert mine.items() <= board.query.items()


def test_the_threshold_returns_to_the_base_rate_and_the_opened_test_set(board, url, tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=113).round(2)
    late = np.where(x + rng.normal(size=113) / 2 > 0.9, "yes", "no")
    pd.DataFrame({"x": x, "late": late}).to_csv(file := tmp_path / "bills.csv", index=False)
    opened(board, url, file)
    result = press(show(board, "Take away"), "Open the test set").panel("sealed").inner_text()
    board.slider("Threshold").press("ArrowRight")
    expect(board.panel("sealed")).to_contain_text("no longer fresh")
    board.slider("Threshold").press("ArrowLeft")
    assert "threshold" not in board.query
    assert board.panel("sealed").inner_text() == result


def test_a_skewed_target_s_logarithm_and_the_reason_for_a_missing_table(board, url, tmp_path):
    x = np.random.default_rng(0).normal(size=(2, 90))
    frame = pd.DataFrame({"x": x[0], "price": np.exp(1.5 * x[0] + x[1] / 4)}).round(3)
    frame.to_csv(file := tmp_path / "prices.csv", index=False)
    page = opened(board, url, file)
    show(board, "Sliders").page.get_by_role("switch", name="Fit the target's logarithm").check()
    expect(board.panel("reading")).to_contain_text("Log-target ridge")
    board.open(f"{url}/bias-variance")
    expect(page.get_by_text("Your table is not offered")).to_be_visible()


def test_a_finger_moves_an_input(phone, url):
    thumb = phone.open(f"{url}/your-data?table=iris&target=0&view=what-if").slider(
        "petal length (cm)"
    )
    thumb.evaluate("range => range.scrollIntoView({ block: 'center' })")
    before = float(thumb.input_value())
    thumb.tap(position={"x": thumb.bounding_box()["width"] - 20, "y": 10})
    expect(phone.settle().panel("prediction")).to_contain_text("Before the edits")
    assert float(phone.readout("petal length (cm)").input_value()) > before
