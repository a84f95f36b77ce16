"""A chart that fills the screen or is saved keeps its title, legend, warning and pinned curve."""

from io import BytesIO

import pandas as pd
import pytest

from genlab.ui.board.downloads import download
from genlab.ui.pages import load_lesson

PINNED = {"data": "line", "pin": "data=line&degree=1"}


def saved(page, chart, **values):
    return pd.read_csv(BytesIO(download(load_lesson(page), {"values": values, "chart": chart})))


def listed(chart):
    return {trace["name"] for trace in chart["figure"]["data"] if trace.get("showlegend")}


def test_full_screen_keeps_the_title_the_warning_and_the_pin(look):
    small, full = (look("overfitting", **PINNED, full=name).panels["fit"] for name in ("", "fit"))
    assert full == small
    assert full["flag"]
    assert "Pinned" in listed(full)


def test_a_shared_legend_is_whole_in_full_screen(look):
    small, full = (look("regularization", full=name).panels["fit_l1"] for name in ("", "fit_l1"))
    assert (small["legend"], full["legend"]) == (["extrapolation"], None)
    assert listed(full) == {"train", "test", "truth", "fit", "extrapolation"}


def test_the_csv_has_the_title_the_warning_and_the_pinned_curve(look):
    chart, table = (
        look("overfitting", **PINNED).panels["fit"],
        saved("overfitting", "fit", **PINNED),
    )
    assert (set(table["chart"]), set(table["warning"])) == ({chart["title"]}, {chart["flag"]})
    line = saved("overfitting", "fit", data="line", degree=1).set_index("series")
    pinned = table.set_index("series").loc["Pinned: fit", "y"]
    assert pinned.tolist() == line.loc["fit", "y"].tolist()


@pytest.mark.parametrize(
    ("page", "chart", "model"),
    [
        ("regularization", "fit_l1", "Lasso"),
        ("regularization", "weights_l2", "Ridge"),
        ("regularization", "cv_curve", "Lasso"),
        ("regularization", "heat_map", "Lasso"),
        ("learning_curves", "curves_complex", "degree 10"),
    ],
)
def test_a_saved_chart_names_its_model(page, chart, model):
    [title] = set(saved(page, chart)["chart"])
    assert model in title
