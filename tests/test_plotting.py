import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import FitFailedWarning
from sklearn.svm import SVC

import genlab

IRIS = genlab.data.load("iris")
GRID = {"C": [0.1, 1, 10], "kernel": ["linear", "rbf"], "gamma": [0.01, 1]}


@pytest.fixture(scope="module")
def result():
    return genlab.sweep(SVC(), IRIS.X, IRIS.y, GRID, cv=3, train_scores=True)


def named(figure, name):
    assert "var(--" not in figure.to_json()
    assert figure.layout.title.text
    return next(figure.select_traces({"name": name, "showlegend": True}))


def test_a_heat_map_of_any_two_parameters(result):
    cells = result.table.query("kernel == 'rbf'").pivot(index="C", columns="gamma")["validation"]
    figure = genlab.plot(result, "gamma", "C", at={"kernel": "rbf"})
    np.testing.assert_allclose(figure.data[0].z, cells, rtol=1e-6)
    assert named(figure, "best")


def test_a_curve_goes_through_the_best_setting(result):
    figure = genlab.plot(result, "C")
    assert max(named(figure, "validation").y) == result.validation.max()
    assert len(named(figure, "train").y) == 3


def test_rows_left_out_by_among_stay_out(result):
    scores = named(genlab.plot(result.among(result.table["C"] != 1), "C"), "validation").y
    assert [score is None for score in scores] == [False, True, False]


def test_names_stay_text_in_figures_and_tables():
    with pytest.warns(FitFailedWarning):
        result = genlab.sweep(SVC(), IRIS.X, IRIS.y, {"kernel": ["<b>$x$", "rbf"]}, cv=2)
    figure = genlab.plot(result)
    assert figure.layout.xaxis.ticktext[0] == "&lt;b&gt;&#36;x&#36;"
    assert named(figure, "failed").x == (0,)
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()


def test_a_learning_curve_of_one_setting():
    curve = genlab.learning_curve(SVC(), IRIS.X, IRIS.y, grid={"C": [0.01, 1]}, sizes=[9, 90], cv=3)
    for at, C in ((None, 1), ({"C": 0.01}, 0.01)):
        drawn = named(genlab.plot(curve, at=at), "validation")
        assert list(drawn.y) == curve.table["validation"][curve.table["C"] == C].tolist()


def test_bias_and_variance_along_one_parameter():
    model, grid = genlab.PolynomialRegression(penalty="l2"), {"alpha": [1, 9], "degree": [1, 3, 5]}
    parts = genlab.bias_variance(model, "cubic", grid, draws=10)
    drawn = named(genlab.plot(parts, "degree", at={"alpha": 9}), "measured error")
    np.testing.assert_allclose(drawn.y, parts.table["error"][3:])


def test_each_chart_of_a_study():
    frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    study = genlab.analyze(frame, "rent", folds=2)
    figures = [genlab.plot(study, chart=name) for name in (None, "errors", "learning", "remedies")]
    assert len({figure.layout.title.text for figure in figures}) == 4
    assert not any("var(--" in figure.to_json() for figure in figures)
    assert len(figures[0].layout.yaxis.ticktext) == len(study.comparison.trials)


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        (["c"], {}, "'c' is not among"),
        (["C", "C"], {}, "each parameter once"),
        (list(GRID), {}, "at most 2"),
        ([], {"at": {"C": 5}}, "It has 0.1, 1, 10"),
        ([], {"chart": "errors"}, "for a study"),
    ],
)
def test_bad_choices_are_explained(result, names, options, message):
    with pytest.raises(ValueError, match=message):
        genlab.plot(result, *names, **options)


def test_other_things_are_refused(result):
    with pytest.raises(ValueError, match="not a DataFrame"):
        genlab.plot(result.table)
