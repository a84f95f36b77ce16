import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from genlab.experiments.fitting import LogisticOptions
from genlab.lessons.logistic import compute as logistic
from genlab.numerals import number


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        ({}, "Overfit."),
        ({"degree": 1}, "Underfit."),
        ({"C": 3}, "Good fit."),
        ({"C": 0.001}, "Underfit."),
    ],
)
def test_verdicts(look, settings, label):
    assert look("logistic", **settings).panels["verdict"]["label"] == label


def test_the_page_says_when_there_is_no_optimum(look):
    details = [
        look("logistic", penalty="none", degree=d).panels["verdict"]["detail"] for d in (1, 10)
    ]
    assert ["no finite optimum" in detail for detail in details] == [False, True]


@pytest.mark.parametrize("penalty", ["l2", "l1", "elasticnet"])
@pytest.mark.parametrize("intercept", [False, True])
def test_weights_grow_without_end_until_a_penalty_holds_them(penalty, intercept):
    data, held = (
        logistic.separable(41, 3),
        LogisticOptions(penalty, 1.0, penalize_intercept=intercept),
    )
    free = logistic.training(data, LogisticOptions()).size[[10, 100, 1000, 10_000]]
    assert logistic.fit(data, 1, LogisticOptions()).separable[0]
    assert np.diff(free).min() > 1
    fit = logistic.fit(data, 1, held)
    optimum = [fit.offset[0, 0], *fit.standardized()[0, 0]]
    assert logistic.training(data, held).weights[-1] == pytest.approx(optimum, abs=1e-4)


def test_the_switch_gives_the_classic_liblinear_figures(look):
    free, held = (
        look("logistic", view="weights", penalize_intercept=on).panels["bars_l1"] for on in "01"
    )
    assert (free["title"], held["title"]) == (
        "L1: 13 of 20 weights at zero",
        "L1: 12 of 20 weights at zero",
    )
    assert "−1.576" in held["note"]


def test_l1_is_said_to_select_only_where_it_does(look):
    verdicts = [
        look("logistic", view="weights", table="cancer", folds=2, C=C).panels["bars_verdict"]
        for C in (0.001, 0.1)
    ]
    assert [each["label"] for each in verdicts] == ["Too strong for L1.", "L1 selects, L2 spreads."]


@pytest.mark.parametrize("view", ["boundary", "weights"])
@pytest.mark.parametrize("row", range(3))
def test_the_clicked_cell_is_the_one_outlined(look, view, row):
    click = {"panel": "heat_map", "at": [5, row, 0.01, 0.01]}
    outline = look("logistic", click, view=view).panels["heat_map"]["figure"]["data"][-1]
    assert [(min(outline[axis]) + max(outline[axis])) / 2 for axis in "xy"] == [5, row]


@pytest.mark.parametrize("standardize", [False, True])
def test_the_bars_and_their_intercept_give_the_models_log_odds(look, standardize):
    data = logistic.gaussians(0)
    chart = look("logistic", view="weights", standardize=int(standardize)).panels["bars_l2"]
    fit = logistic.fit(data, 1, LogisticOptions("l2", 0.1, standardize=standardize))
    from_bars = StandardScaler().fit_transform(data.X) @ fit.standardized()[0, 0]
    intercept = fit.decision(data.X)[0] - from_bars
    assert np.ptp(intercept) < 1e-9
    assert f"intercept is {number(intercept[0])}" in chart["note"]
