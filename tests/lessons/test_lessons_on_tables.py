"""Cross-validation and Learning curves on real tables, where no truth is known."""

import json
import re

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

from genlab.data import Dataset, load
from genlab.errors import InputError
from genlab.experiments import samples
from genlab.lessons.cross_validation import folds
from genlab.lessons.learning_curves import compute, tables
from genlab.runtime.session import Session
from genlab.ui.board.downloads import download
from genlab.ui.pages import load_lesson

CARS = load("mpg").select("horsepower")


def cars():
    return samples.draw("mpg", columns=("horsepower",))


def test_cross_validation_is_judged_by_the_rows_that_it_did_not_draw():
    found = folds.fold(cars(), 40, 3, "shuffled", 5)
    drawn, rest = map(CARS.take, np.split(np.random.RandomState(3).permutation(392), [40]))
    predicted = LinearRegression().fit(drawn.X, drawn.y).predict(rest.X)
    assert found.held_out == 352
    assert found.true[1] == pytest.approx(np.mean((predicted - rest.y) ** 2))
    cv = KFold(5, shuffle=True, random_state=3)
    scores = cross_val_score(
        LinearRegression(), found.data.X, found.data.y, cv=cv, scoring="neg_mean_squared_error"
    )
    assert found.result.validation[1] == pytest.approx(-scores.mean())


def test_a_trend_is_measured_on_held_out_rows_and_stops_where_the_table_does():
    setup = compute.experiment(cars(), False, 0)
    found = tables.trend(setup, 100, 1)
    errors = []
    for train, test in setup.splits:
        assert sorted([*train, *test]) == list(range(392))
        line = LinearRegression().fit(CARS.X[train], CARS.y[train])
        errors.append(np.mean((line.predict(CARS.X[test]) - CARS.y[test]) ** 2))
    assert (found.more, found.later) == (294, pytest.approx(np.median(errors)))
    assert found.direction == "stays"
    assert found.advised > 1
    assert tables.trend(setup, 20, 8).direction == "falls"


@pytest.mark.parametrize("page", ["cross_validation", "learning_curves"])
@pytest.mark.parametrize("data", ["mpg", "diabetes"])
def test_nothing_is_called_true_or_a_noise_floor(look, page, data):
    claim = r"truth|noise floor|true error|\"name\": \"true\""
    assert re.search(claim, json.dumps(look(page).panels))
    said = json.dumps(look(page, data=data).panels).replace('"@truth"', "")
    assert not re.search(claim.replace("truth", '"name": "truth"'), said)


def test_the_five_ways_say_why_they_need_a_curve(look):
    values = {"view": "protocols", "data": "mpg"}
    panels = look("cross_validation", **values).panels
    assert list(panels) == ["protocol_verdict"]
    assert "known truth" in panels["protocol_verdict"]["sentence"]
    with pytest.raises(InputError, match="known truth"):
        download(load_lesson("cross_validation"), {"values": values, "script": True})


@pytest.mark.parametrize("x", [0, 1])
@pytest.mark.parametrize(
    ("page", "values"),
    [
        ("cross_validation", {"rows": 80, "folds": 80, "degree": 15}),
        ("cross_validation", {"rows": 5, "split": "stratified"}),
        ("learning_curves", {"rows": 150}),
        ("learning_curves", {"rows": 2, "model": "knn"}),
    ],
)
def test_the_smallest_table_of_ones_own_fills_every_panel(look, page, values, x):
    X = np.column_stack([np.arange(20.0) * 1e6, np.arange(20) == 0])
    own = Dataset(X, np.sin(np.arange(20.0)), ("size", "rare"), "price")
    view = look(page, session=Session(for_lessons=own), data="yours", x=x, **values)
    assert view.query["data"] == "yours"
    assert [panel for panel in view.panels.values() if "kind" not in panel] == []
