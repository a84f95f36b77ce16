"""A chart's table holds the true numbers, whatever the picture does to them."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import StandardScaler

import genlab
from genlab.charts import study
from genlab.charts.panels import Chart
from genlab.data import Dataset
from genlab.errors import InputError
from genlab.experiments import samples
from genlab.language import speaking
from genlab.lessons.cross_validation import charts as validation
from genlab.settings import resolve
from genlab.ui.board.downloads import download
from genlab.ui.pages import lesson_names, load_lesson


def panels(page, **asked):
    lesson = load_lesson(page)
    s = resolve(lesson.settings, asked).values
    return {p.__name__: lambda p=p: p(s) for row in lesson.view(s).rows for p in row.panels}


def numbers(page, panel, **asked):
    return panels(page, **asked)[panel]().figure.table()


def test_an_error_far_off_the_chart_stands_at_its_own_degree():
    table = numbers("overfitting", "error_by_degree", degree=50)
    assert list(table) == ["series", "degree", "MSE (lower is better)"]
    assert set(table["series"]) == {"train", "test", "true", "noise floor"}
    errors = table.set_index(["series", "degree"]).iloc[:, 0]
    assert errors["test", 50] == pytest.approx(3.0663025e7, rel=1e-7)


def test_a_wild_curve_is_tamed_on_screen_only():
    panel = panels("overfitting", degree=50)["fit"]
    table = panel().figure.table()
    shown = next(trace for trace in panel().figure.plotly()["data"] if trace["name"] == "fit")
    assert table["y"].abs().max() > 10 * np.abs(shown["y"]).max()
    assert table["series"].value_counts()[["train", "test"]].tolist() == [75, 25]
    assert not any("meaning" in trace for trace in panel().figure.plotly()["data"])


def test_bars_on_a_warped_axis_are_scikit_learns_weights():
    asked = {"degree": 12, "penalty": "l2", "alpha": 1e-4}
    table, train = numbers("overfitting", "coefficients", **asked), samples.draw("parabola").train
    powers = StandardScaler().fit_transform(train.X ** np.arange(1, 13))
    assert list(table) == ["power of x", "weight"]
    assert table["weight"].tolist() == pytest.approx(Ridge(1e-4).fit(powers, train.y).coef_, 1e-5)


def test_a_heat_map_and_its_error_bars_are_the_sweeps():
    train = samples.draw("line").train
    model = genlab.PolynomialRegression(penalty="l2")
    cell = genlab.sweep(model, train.X, train.y, {"degree": [7], "alpha": [0.1]}).table.iloc[0]
    rows = numbers("regularization", "heat_map", penalty="l2").set_index("series")
    heat = rows.loc["MSE"].set_index(["alpha", "degree"])
    assert tuple(rows.loc["best", ["alpha", "degree"]]) == heat["MSE"].idxmin()
    assert heat.loc[0.1, 7].tolist() == pytest.approx([cell["validation"], cell["se"]])
    curve = numbers("regularization", "cv_curve", penalty="l2", degree=7)
    row = curve[(curve["series"] == "validation") & (curve.iloc[:, 1] == 0.1)].iloc[0]
    assert row["high end"] == pytest.approx(cell["validation"] + cell["se"])


def test_stacked_parts_are_given_one_by_one():
    table = numbers("bias_variance", "stack", noise=2)
    assert table[table["series"] == "noise"].iloc[:, 2].tolist() == pytest.approx([4] * 21)


def test_names_come_whole_and_as_they_were_written():
    name = "<b>R&amp;D</b> in $, under a name far too long for any axis"
    data = Dataset(np.eye(2), np.arange(2), (name, "b"), "y", ("no", "yes"))
    assert list(validation.selected_features_figure(data).table())[1] == name


def test_a_confusion_matrix_gives_its_counts():
    table = study.confusion_chart(np.array([[5, 1], [2, 7]]), ["<a>", "b"]).table()
    counts = table.set_index(["actual", "predicted"])["count"].to_dict()
    assert counts == {("<a>", "<a>"): 5, ("<a>", "b"): 1, ("b", "<a>"): 2, ("b", "b"): 7}


def test_headings_follow_the_language():
    with speaking("zh"):
        assert list(numbers("overfitting", "coefficients")) == ["x 的幂次", "权重"]


def views():
    for page in lesson_names():
        tabs = [
            s
            for s in load_lesson(page).settings.declared.values()
            if getattr(s, "kind", "") == "tabs"
        ]
        table = {"table": "iris", "target": 0, "folds": 3} if page == "your_data" else {}
        for view in [{tab.name: view} for tab in tabs for view in tab.options] or [{}]:
            yield pytest.param(page, table | view, id="-".join([page, *view.values()]))
    yield pytest.param("grid_search", {"data": "iris"}, id="plane")
    yield pytest.param("regularization", {"data": "mpg", "degree": 1}, id="table")


@pytest.mark.parametrize(("page", "asked"), list(views()))
def test_every_chart_has_a_table(page, asked):
    for name, panel in panels(page, **asked).items():
        if isinstance(panel(), Chart):
            table = panel().table()
            assert table.columns.is_unique, name
            assert table.select_dtypes("number").notna().any(axis=1).all(), name
            assert len(table) > 0, name
        else:
            with pytest.raises(InputError, match="Only a chart"):
                download(load_lesson(page), {"values": asked, "chart": name})
