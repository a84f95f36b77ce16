import re
import webbrowser
from pathlib import Path

import pytest
from playwright.sync_api import expect
from sklearn.tree import DecisionTreeClassifier

import genlab

PAGE = Path(__file__).parents[2] / "docs" / "your-model.md"


@pytest.fixture
def example(monkeypatch):
    """What the examples in the docs leave behind, with the address that they opened."""
    names, opened = {}, []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    first, *others = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)
    exec(first, names)
    with names["dashboard"] as dashboard:
        exec("\n".join(others), names)
        assert opened == [dashboard.url]
        yield names


def test_every_control_of_the_example_works(example, board):
    page, verdict = board.open(example["dashboard"].url).page, board.panel("verdict")
    tools = page.get_by_role("toolbar").get_by_role("button")
    assert tools.all_inner_texts() == ["Pin", "Present", "中文"]

    board.slider("gamma").press("End")
    expect(board.readout("gamma")).to_have_value("10")
    expect(verdict).to_contain_text("Overfit.")
    board.slider("gamma").press("ArrowLeft")
    expect(board.readout("gamma")).to_have_value("1")
    box = board.slider("C").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, middle := box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], middle, steps=4)
    page.mouse.up()
    expect(board.readout("C")).to_have_value("0.01")
    expect(verdict).to_contain_text("Underfit.")

    result, grid = example["result"], example["grid"]
    board.settle().click("heat_map", *(grid[name].index(result.best[name]) for name in grid))
    expect(verdict).to_contain_text("Good fit.")
    expect(verdict).to_contain_text(f"{result.validation.max():.1%}")
    board.type("Folds", "3")
    fewer = genlab.sweep(example["model"], example["X"], example["y"], grid, cv=3)
    expect(verdict).to_contain_text(f"{fewer.validation[result.best_index]:.1%}")

    page.get_by_role("combobox", name="Horizontal axis").select_option(label="gamma")
    expect(board.panel("curve").locator(".xtitle")).to_have_text("gamma")
    expect(board.panel("heat_map").locator(".ytitle")).to_have_text("C")
    board.settle().click("curve", 0, result.validation.max() - 0.1)
    expect(board.readout("gamma")).to_have_value("0.001")
    page.get_by_role("button", name="中文").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("你的模型")


def test_several_grids_with_other_kinds_of_value(board):
    iris, model = genlab.data.load("iris"), DecisionTreeClassifier(random_state=0)
    grid = [
        {"ccp_alpha": [0, 0.1, 0.2]},
        {"max_depth": [1, None], "criterion": ["<i>odd", "gini"], "splitter": ["best", "random"]},
    ]
    with genlab.explore(model, iris.X, iris.y, grid, browser=False) as dashboard:
        page, verdict = board.open(dashboard.url).page, board.panel("verdict")
        page.get_by_role("combobox", name="Grid").select_option(index=1)
        page.get_by_role("radiogroup", name="max_depth").get_by_text("1").click()
        expect(verdict).to_contain_text("Underfit.")
        page.get_by_role("combobox", name="Vertical axis").select_option(label="splitter")
        expect(board.panel("heat_map").locator(".ytitle")).to_have_text("splitter")
        page.get_by_role("radiogroup", name="criterion").get_by_text("<i>odd").click()
        expect(verdict).to_contain_text("Got '<i>odd'")
