import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression

from genlab.analysis.search.candidates import ModelSetting
from genlab.errors import InputError
from genlab.tables import read

LEAST_SQUARES = ModelSetting("linear")


@pytest.fixture(autouse=True)
def brief_boosting():
    """Here boosting keeps all of its rounds."""


def normal(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    return frame, rng.normal(size=rows)


def clear(found):
    return [each.columns[0] for each in found.importance.columns if each.clear]


def test_importance_matches_scikit_learn_and_the_generator(explained):
    X, noise = normal(2000, 3)
    study = explained(X.assign(y=2 * X["x0"] - X["x1"] + noise), LEAST_SQUARES)
    plan, theirs = study.plan, []
    for train, held in plan.folds.splits(len(X)):
        model = LinearRegression().fit(plan.X[train], plan.y[train])
        scoring = "neg_root_mean_squared_error"
        result = permutation_importance(
            model, plan.X[held], plan.y[held], scoring=scoring, random_state=0
        )
        theirs.append(result.importances_mean)
    ours = study.found.importance_frame()
    assert ours.columns.tolist() == ["column", "importance", "se"]
    assert ours["column"].tolist() == ["x0", "x1", "x2"]
    np.testing.assert_allclose(ours["importance"], np.mean(theirs, axis=0), rtol=0.06, atol=0.005)
    # Shuffling a column of weight w adds 2w² to a mean squared error of 1.
    assert (abs(ours["importance"] - (np.sqrt([9, 3, 1]) - 1)) < 3 * ours["se"] + 0.005).all()
    assert clear(study.found) == ["x0", "x1"]


def test_the_standard_error_matches_the_spread_over_new_tables(explained):
    found = []
    for seed in range(25):
        X, noise = normal(150, 2, seed)
        found.append(explained(X.assign(y=X["x0"] + noise)).found.importance.columns[0])
    spread = np.std([each.importance for each in found], ddof=1)
    assert 0.7 < np.mean([each.se for each in found]) / spread < 1.6


def test_noise_seldom_matters_and_flags_no_segment(explained):
    found = [
        explained(X.assign(y=np.exp(noise)), seed=seed).found
        for seed in range(20)
        for X, noise in [normal(200, 6, seed)]
    ]
    assert sum(bool(clear(each)) for each in found) <= 2
    assert sum(each.segments[0].flagged for each in found) <= 2


def test_a_category_and_a_date_count_once(explained, shops):
    study = explained(shops())
    assert len(study.plan.inputs) > 4
    assert sorted(study.found.importance_frame()["column"]) == ["area", "opened", "rent", "town"]
    assert clear(study.found) == ["area", "town"]


def test_stand_ins_are_found_and_matter_more_together(explained):
    X, noise = normal(500, 4)
    X["x1"] = X["x0"] + 0.1 * X["x1"]
    X["band"] = pd.qcut(X["x2"], 5, list("vwxyz")).astype(str)
    importance = explained(X.assign(y=X["x0"] + X["x1"] + noise)).found.importance
    assert [each.columns for each in importance.groups] == [("x0", "x1"), ("x2", "band")]
    assert importance.groups[0].importance > importance.columns[0].importance


@pytest.mark.parametrize("option", ["group", "time"])
def test_a_column_that_is_steady_within_each_fold_still_matters(explained, option):
    X, noise = normal(600, 2)
    X["unit"] = np.arange(600) // 10
    X["level"] = np.arange(600) // 100 if option == "time" else X["unit"] * 7 % 5
    study = explained(X.assign(y=2 * X["level"] + noise), **{option: "unit"})
    assert study.plan.split.kind == option
    assert clear(study.found)[0] == "level"


def test_the_few_columns_that_matter_are_found_among_many(explained):
    X, noise = normal(150, 1200)
    frame = X.assign(y=3 * X["x77"] - 3 * X["x1100"] + noise)
    study = explained(frame, ModelSetting("linear", penalty="l1", strength=0.3))
    table = study.found.importance_frame()
    assert set(clear(study.found)) == {"x77", "x1100"}
    assert (len(table), table["importance"].count()) == (1200, 30)
    assert len(study.what_if.effect(table["column"].iloc[-1]).frame()) == 20


def test_an_effect_is_scikit_learns_partial_dependence(explained):
    X, noise = normal(200, 2)
    study = explained(X.assign(y=2 * X["x0"] - X["x1"] + noise), LEAST_SQUARES)
    model, ours = LinearRegression().fit(study.plan.X, study.plan.y), study.what_if.effect("x1")
    theirs = partial_dependence(model, study.plan.X, [1], custom_values={1: ours.values})
    np.testing.assert_allclose(ours.frame()["prediction"], theirs["average"][0])
    assert set(ours.frame()["value"]) <= set(X["x1"])


def test_directions_follow_the_generator(explained):
    X, noise = normal(600, 4)
    y = 2 * X["x0"] - 2 * X["x1"] + X["x2"] ** 2 - X["x3"] ** 2 + noise
    effects = explained(X.assign(y=y), ModelSetting("linear", degree=2)).found.effects
    ways = {each.column.name: each.direction for each in effects if each.confirmed}
    assert ways == {"x0": "rises", "x1": "falls", "x2": "dips", "x3": "peaks"}


def test_effects_keep_labels_dates_and_classes(explained, shops):
    frame = shops(classes=3)
    what_if = explained(frame).what_if
    assert what_if.effect("town").frame()["value"].tolist() == ["Ash", "Birch", "Cedar"]
    assert what_if.effect("opened").frame()["value"].isin(frame["opened"]).all()
    area = what_if.effect("area")
    np.testing.assert_allclose(area.curves.sum(axis=1), 1)
    assert area.frame("r")["prediction"].is_monotonic_increasing
    assert area.frame("p")["prediction"].is_monotonic_decreasing
    assert area.frame("p").columns.name == "chance of p"
    with pytest.raises(InputError, match="“z”"):
        area.frame("z")
    with pytest.raises(InputError, match="“name”"):
        what_if.effect("name")


def test_on_telco_higher_bills_mean_more_churn_as_boosting_has_it(explained, shared):
    frame = read(shared / "tables/Telco-Customer-Churn.csv").frame.rename(columns={"Churn": "y"})
    study = explained(frame, ModelSetting("boosting"))
    effect = study.what_if.effect("MonthlyCharges")
    low, high = (
        study.model.predict(frame.assign(MonthlyCharges=each))["chance of Yes"].mean()
        for each in effect.values[[0, -1]]
    )
    assert (effect.classes[effect.shown], effect.direction, high > low) == ("Yes", "rises", True)
