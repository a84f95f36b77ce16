import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab.experiments import fitting, samples
from genlab.experiments.fitting import Penalty
from genlab.lessons.overfitting import compute as overfitting
from genlab.settings import Items, resolve
from genlab.ui.pages import load_lesson


def test_degree_20_on_the_line_shows_the_classic_figure_and_its_cause(look):
    panels = look("overfitting", data="line", degree=20).panels
    assert panels["scores"]["rows"][1][:2] == ["Test", "167.94"]
    assert "One extrapolated point" in panels["verdict"]["detail"]
    assert "99%" in panels["verdict"]["detail"]


@pytest.mark.parametrize(
    ("settings", "label"),
    [
        ({"degree": 1}, "Underfit."),
        ({"degree": 2}, "Good fit."),
        ({"degree": 2, "noise": 0}, "Good fit."),
        ({"degree": 60, "noise": 0}, "Good fit."),
        ({"degree": 20}, "Overfit."),
        ({"degree": 100}, "Overfit."),
        ({"degree": 20, "penalty": "l1", "alpha": 0.1}, "Good fit."),
        ({"degree": 20, "penalty": "l2", "alpha": 1e4}, "Underfit."),
        ({"degree": 0, "data": "sine", "rows": 5}, "No degree fits well."),
        ({"degree": 1, "data": "mpg"}, "Underfit."),
        ({"degree": 2, "data": "mpg"}, "Good fit."),
        ({"degree": 30, "data": "mpg"}, "Overfit."),
    ],
)
def test_verdicts(look, settings, label):
    assert look("overfitting", **settings).panels["verdict"]["label"] == label


def test_the_page_says_when_no_unique_fit_exists(look):
    notes = [look("overfitting", degree=degree).panels["fit"]["note"] for degree in (74, 75)]
    assert ["No unique fit" in note for note in notes] == [False, True]


def at(x, y):
    return {"panel": "fit", "at": [x, y, 0.001, 0.001]}


def test_clicks_add_and_remove_points(look):
    assert look("overfitting", at(0.5, 9.0)).query == {"added": "0.5:9"}
    assert look("overfitting", at(0.5, 9.0), added="1:1,0.5:9,2:2").query == {"added": "1:1,2:2"}
    data = samples.draw("parabola").data
    assert look("overfitting", at(data.X[7, 0], data.y[7])).query == {"removed": "7"}


def test_an_added_point_joins_the_training_rows(look):
    train = samples.draw("parabola").train
    expected = np.append(train.y, 50).var()
    shown = look("overfitting", degree=0, added="0:50").panels["scores"]["rows"][0][1]
    assert shown == f"{expected:.2f}"


def test_the_last_points_cannot_be_removed(look):
    sample = samples.draw("parabola", rows=5)
    first, second = sample.split[0][:2]
    click = at(sample.data.X[second, 0], sample.data.y[second])
    view = look("overfitting", click, rows=5, removed=first)
    assert view.query == {"rows": "5", "removed": str(first)}
    assert "must stay" in view.notices[0]


def test_no_edits_leave_too_few_rows(look):
    rng = np.random.default_rng(0)
    asked = [{"rows": 8, "test": 0.1, "removed": "9,3,4,8"}]
    for rows in rng.integers(5, 12, 20):
        removed = ",".join(map(str, rng.permutation(14)[: rng.integers(6, 15)]))
        data, added = rng.choice(["sine", "mpg"]), rng.choice(["", "1:2"])
        test = rng.choice([0.05, 0.6])
        asked.append({"rows": rows, "test": test, "removed": removed, "data": data, "added": added})
    for settings in asked:
        panels = look("overfitting", degree=2, **settings).panels
        assert all("kind" in panel for panel in panels.values()), settings


def test_only_the_last_rows_to_be_removed_are_spared():
    sample = samples.draw("parabola", rows=8)
    train, test = sample.split
    edited = samples.edit(sample, ((0.0, 0.0),), tuple((row,) for row in (*train, *test, 8)))
    assert [side.tolist() for side in edited.split] == [[train[-1], 8], [test[-1]]]
    assert edited.spared == (train[-1], test[-1])


@pytest.mark.parametrize("to", [[], [0.5, 9.0]], ids=["click", "drag"])
@pytest.mark.parametrize("on_a_row", [False, True])
def test_one_button_undoes_every_edit(look, on_a_row, to):
    data, settings = samples.draw("parabola").data, load_lesson("overfitting").settings
    click = at(data.X[7, 0], data.y[7]) if on_a_row else at(0, -5)
    query = look("overfitting", click | {"to": to}, added="1:1").query
    s = resolve(settings, query).values
    declared = settings.declared.values()
    [button] = [each.name for each in declared if isinstance(each, Items) and each.shown(s)]
    assert set(query) <= {button, *(each.name for each in declared if button in each.cleared_by)}


def test_without_noise_the_lowest_perfect_degree_is_the_best():
    assert overfitting.judge(samples.draw("line", noise=0, seed=3), 0, Penalty()).degree == 1


def test_the_verdict_and_the_drawn_fit_are_one_lasso_even_where_it_is_not_unique():
    sample = samples.draw("line", rows=5, outliers=0.26, test=0.6, seed=816)
    penalty = Penalty("l1", 0.1)
    drawn = penalty.model(83).solve(sample.train.X, sample.train.y)
    judged = overfitting.by_degree(sample, penalty).new[83]
    assert judged == pytest.approx(sample.curve.true_error(drawn.predict)[0])


def test_a_wild_fit_to_rows_without_noise_is_not_said_to_have_learned_it(look):
    verdict = look("overfitting", data="step", noise=0, degree=50).panels["verdict"]
    assert (verdict["label"], verdict["sentence"][:18]) == ("Overfit.", "It is too flexible")


@pytest.mark.parametrize(("degree", "alpha"), [(4, 0.079), (5, 0.1), (7, 0.123), (0, 1e6)])
def test_a_setting_is_found_in_its_tile(degree, alpha):
    sample = samples.draw("parabola")
    curve = overfitting.by_rows(sample, degree, Penalty("l2", alpha))
    train, test = sample.train.take(np.arange(curve.rows[5])), sample.test
    peer = make_pipeline(PolynomialFeatures(degree), StandardScaler(), Ridge(alpha))
    peer.fit(train.X, train.y)
    expected = [np.mean((peer.predict(side.X) - side.y) ** 2) for side in (train, test)]
    assert [curve.train[5], curve.test[5]] == pytest.approx(expected)
    whole = fitting.fit(sample, degree, Penalty("l2", alpha)).weights
    assert whole == pytest.approx(peer.fit(sample.train.X, sample.train.y)[-1].coef_[1:])


def test_a_fit_that_overflows_names_its_cause(look):
    panels = look("overfitting", degree=100, added="1e15:1").panels
    assert "far from the rest" in panels["fit"]["error"]
    assert look("overfitting", degree=1, added="1e15:1,1e-300:1e15,0:3").panels["fit"]["kind"]
