import json
import threading
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_friedman1
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    ShuffleSplit,
    StratifiedKFold,
    cross_val_predict,
)
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import genlab
from genlab.explorer.controls import GridControls
from genlab.explorer.page import lesson_of
from genlab.explorer.search import Exploration, guessing, swept
from genlab.explorer.verdict import diagnose
from genlab.runtime.jobs import RequestScope
from genlab.settings import resolve
from genlab.ui.board.answer import answer

# The server ignores these too: the page shows the failures.
pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.FitFailedWarning")
X, Y = make_classification(120, 5, random_state=0)
ROWS, TARGET = make_friedman1(120, 5, noise=1, random_state=0)


def search_of(model, grid, X=X, y=Y, cv=3, groups=None, scoring=None):
    return Exploration.of(model, X, y, grid, cv, groups, scoring)


def look(search, click=None, **values):
    reply = answer(lesson_of(search), {"values": values, "click": click})
    assert [part["error"] for part in reply["panels"].values() if "error" in part] == []
    controls = json.loads(reply["frame"]["json"])["controls"]
    return SimpleNamespace(
        **{name: json.loads(part["json"]) for name, part in reply["panels"].items()},
        controls={each["label"]: each for each in controls if each["shown"]},
        values=reply["values"],
    )


def trace(chart, name):
    return next(each for each in chart["figure"]["data"] if each.get("name") == name)


def test_the_charts_hold_scikit_learns_numbers_for_any_two_parameters():
    grid = {"C": [0.1, 1, 10], "kernel": ["linear", "rbf"], "gamma": [0.01, 0.1, 1, 10]}
    cv = StratifiedKFold(4)
    theirs = GridSearchCV(SVC(), grid, cv=cv, return_train_score=True).fit(X, Y).cv_results_
    theirs = pd.DataFrame(theirs).query("param_kernel == 'rbf'")
    page = look(search_of(SVC(), grid, cv=StratifiedKFold(3)), folds=4, x="p3", y="p1", p1=10)
    cells = theirs.pivot(index="param_C", columns="param_gamma", values="mean_test_score")
    np.testing.assert_allclose(page.heat_map["figure"]["data"][0]["z"], cells, rtol=1e-6)
    line = theirs.query("param_C == 10")
    np.testing.assert_allclose(trace(page.curve, "train")["y"], line["mean_train_score"])
    np.testing.assert_allclose(trace(page.curve, "validation")["y"], line["mean_test_score"])
    predicted = cross_val_predict(SVC(C=10, gamma=0.1), X, Y, cv=cv)
    assert page.errors["figure"]["data"][0]["customdata"] == confusion_matrix(Y, predicted).tolist()


def test_each_kind_of_value_gets_a_control_in_its_own_grid():
    model = Pipeline([("scale", StandardScaler()), ("model", SVC())])
    grid = [
        {"model__C": [100, 1, 10], "scale": [StandardScaler(), "passthrough"]},
        {"model": [DecisionTreeClassifier(random_state=0)], "model__max_depth": [1, 3, None]},
    ]
    search = search_of(model, grid)
    first, second = look(search, p1=12), look(search, grid=1, p4=2)
    assert (first.controls["C"]["kind"], first.values["p1"]) == ("slider", "10")
    assert second.controls["max_depth"]["stops"] == ["1", "3", "None"]
    assert "C" not in second.controls
    assert trace(second.curve, "train")["y"][2] == 1


def test_a_click_moves_both_controls():
    search = search_of(SVC(), {"C": [0.1, 1, 10], "kernel": ["linear", "rbf"]})
    page = look(search, {"panel": "heat_map", "at": [2.2, -0.3, 0.01, 0.01]})
    assert (page.values["p1"], page.values["p2"]) == ("10", "0")


def test_a_failure_marks_its_own_cells_and_names_stay_text():
    grid = {"C": [0.1, 1, 10], "kernel": ["<b>odd</b>", "rbf"]}
    page = look(search_of(SVC(), grid), p2=0)
    failed, fitted = page.heat_map["figure"]["data"][0]["z"]
    assert failed == [None] * 3
    assert min(fitted) > 0.5
    marks = trace(page.heat_map, "failed")
    assert (marks["x"], marks["y"]) == ([0, 1, 2], [0, 0, 0])
    assert "'kernel' parameter" in marks["text"][0]
    assert "'kernel' parameter" in page.verdict["sentence"]
    assert "<b>" not in json.dumps([page.heat_map["figure"], page.curve["figure"]])


def test_the_reason_is_given_when_every_setting_fails():
    words = pd.DataFrame({"word": ["a", "b"] * 60})
    reply = answer(lesson_of(search_of(SVC(), {"C": [1, 2]}, words)), {"values": {}})
    assert "could not convert" in json.loads(reply["panels"]["verdict"]["json"])["sentence"]


@pytest.mark.parametrize(
    "options",
    [
        {"cv": GroupKFold(3), "groups": np.arange(120) % 6},
        {"cv": KFold(3).split(ROWS), "scoring": "neg_median_absolute_error"},
        {"cv": ShuffleSplit(1, test_size=0.3), "scoring": lambda fit, X, y: 5 + fit.score(X, y)},
    ],
)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_splitters_groups_and_scorers(options, lang):
    if not hasattr(options["cv"], "split"):
        options = options | {"cv": KFold(3).split(ROWS)}
    grid = {"alpha": [0.01, 1, 1e4], "fit_intercept": [True, False]}
    page = look(search_of(Ridge(), grid, ROWS, TARGET, **options), p1=1e4, lang=lang)
    assert page.verdict["label"] == {"en": "Underfit.", "zh": "欠拟合。"}[lang]
    assert len(trace(page.learning, {"en": "train", "zh": "训练"}[lang])["y"]) == 5


def test_an_empty_grid_shows_the_model_as_it_is():
    page = look(search_of(LogisticRegression(), {}))
    assert page.verdict["tone"] == "good"
    assert not hasattr(page, "curve")


@pytest.mark.parametrize(
    ("model", "grid", "first", "last"),
    [
        (KNeighborsRegressor(), {"n_neighbors": [1, 3, 5, 10, 70]}, "overfit", "underfit"),
        (DecisionTreeRegressor(random_state=0), {"max_depth": [1, 2, 4]}, "underfit", "good"),
    ],
)
@pytest.mark.parametrize("scoring", ["mse", "r2"])
def test_the_direction_is_measured_and_the_advice_is_true(model, grid, first, last, scoring):
    data = genlab.data.generate("sine", rows=120)
    search = search_of(model, grid, data.X, data.y, scoring=scoring)
    result, guess = swept(search, 3), guessing(search, 3)
    found = [diagnose(result, at, guess) for at in range(search.grid.size)]
    assert (found[0].fitness, found[-1].fitness) == (first, last)
    sign = 1 if scoring == "r2" else -1
    for at, each in enumerate(found):
        assert found[each.advised].fitness == "good"
        assert sign * result.validation[each.advised] >= sign * result.validation[at]


def test_noise_is_not_called_a_good_fit():
    noise = np.random.default_rng(0).normal(size=120)
    search = search_of(Ridge(), {"alpha": [1, 1e3, 1e6]}, ROWS, noise)
    assert diagnose(swept(search, 3), 2, guessing(search, 3)).fitness == "guessing"


def test_the_chosen_one_of_several_grids_is_fitted_first():
    grid, partials = [{"C": [1, 2]}, {"kernel": ["linear", "poly", "sigmoid"]}], []
    genlab.sweep(SVC(), X, Y, grid, cv=2, near={"kernel": "sigmoid"}, partial=partials.append)
    assert [np.flatnonzero(~each.pending).tolist() for each in partials[:2]] == [[4], [3, 4]]


def test_the_cell_under_the_controls_is_drawn_before_the_rest_are_fitted():
    others, woken = threading.Event(), threading.Event()

    class Slow(Ridge):
        def fit(self, X, y):
            assert (self.alpha, self.tol) == (3, 0.2) or others.wait(60)
            return super().fit(X, y)

    search = search_of(Slow(), {"alpha": [1, 2, 3], "tol": [0.1, 0.2]}, ROWS, TARGET)
    with RequestScope(wake=woken.set):
        for _ in range(600):
            panels = answer(lesson_of(search), {"values": {"p1": 3, "p2": 1}})["panels"]
            if "json" in panels["heat_map"]:
                break
            woken.wait(0.1)
            woken.clear()
        others.set()
    cells = np.array(json.loads(panels["heat_map"]["json"])["figure"]["data"][0]["z"], dtype=float)
    assert np.argwhere(np.isfinite(cells)).tolist() == [[1, 2]]
    assert json.loads(panels["verdict"]["json"])["tone"] == "plain"


@pytest.mark.parametrize(
    "values",
    [np.logspace(-4, 2, 25), range(1, 40, 2), [0, 0.001, 0.1, 10], [20, 5, None], [1, 1.0, 2]],
)
def test_every_value_is_a_stop_of_the_slider(values):
    controls = GridControls(search_of(Ridge(), {"alpha": values}, ROWS, TARGET))
    control = controls.settings.declared["p1"].control()
    texts = control["stops"][control["min"] : control["max"] + 1]
    reached = [controls.position(resolve(controls.settings, {"p1": t}).values) for t in texts]
    assert reached == list(range(len(values)))
