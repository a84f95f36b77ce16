"""The kernel models, the forest, the logarithm, the blend, and the refit on all rows."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression

from genlab import analysis
from genlab.analysis import ModelSetting, Options, compare, make_plan, open_test, try_setting
from genlab.analysis.final import fit_on
from genlab.analysis.search.estimators.blend import blend_weights
from genlab.analysis.search.estimators.forest import Forest
from genlab.analysis.search.estimators.kernel import KernelModel
from genlab.analysis.search.sweeps import parameter_sweep, parameters_of, sweep_setting
from genlab.analysis.search.trials import blend_of
from genlab.tables import read

RIDGE = ModelSetting("linear", penalty="l2", strength=1.0)
SINGLE = {
    "ridge": RIDGE,
    "neighbours": ModelSetting("neighbors"),
    "kernel": ModelSetting("kernel"),
    "weighted kernel": ModelSetting("kernel", weighted=True),
    "forest": ModelSetting("forest", leaf_rows=5),
    "boosting": ModelSetting("boosting"),
}
BLEND = ModelSetting("blend", members=(RIDGE, SINGLE["forest"]), weights=(0.25, 0.75))


def in_three(frame):
    return pd.qcut(frame["y"], 3, list("pqr"))


def test_the_kernel_model_and_the_forest_match_scikit_learn():
    rng = np.random.default_rng(0)
    X, new, y = rng.normal(size=(80, 4)), rng.normal(size=(9, 4)), rng.normal(5, size=80)
    peer = KernelRidge(0.1, kernel="rbf", gamma=2 / X.var(axis=0).sum()).fit(X, y - y.mean())
    found = KernelModel(gamma=2, alpha=0.1).fit(X, y).predict(new)
    np.testing.assert_allclose(found, peer.predict(new) + y.mean())
    trees = ExtraTreesRegressor(7, min_samples_leaf=2, max_features=0.5, random_state=3).fit(X, y)
    found = Forest(7, 2, 0.5, 3, classify=False).fit(X, y).predict(new)
    np.testing.assert_allclose(found, trees.predict(new))


def test_the_kernel_model_s_probabilities_are_near_the_true_ones():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 2))
    truth = 1 / (1 + np.exp(1 - 2 * np.sin(2 * X[:, 0])))
    y = 1 * (rng.uniform(size=2000) < truth)
    fits = KernelModel(gamma=1.0, alpha=1.0, classify=True).solve(X[:1000], y[:1000])
    assert np.abs(fits.predict_proba(X[1000:])[0, :, 1] - truth[1000:]).mean() < 0.06


@pytest.mark.parametrize("name", SINGLE)
@pytest.mark.parametrize("classes", [False, True])
def test_a_fit_on_a_fold_s_rows_predicts_as_the_trial_did(table, name, classes):
    plan = make_plan(table(y=in_three) if classes else table(), Options("y", folds=2))
    held, fitted = plan.folds.held[0], fit_on(plan, SINGLE[name], plan.folds.train(0))
    expected = try_setting(plan, SINGLE[name]).predictions[: len(held)]
    for model in (fitted, pickle.loads(pickle.dumps(fitted))):
        np.testing.assert_allclose(model.predict(plan.X[held]), expected, atol=1e-6)


@pytest.mark.parametrize("name", [*SINGLE, "logarithm"])
def test_each_slider_s_sweep_agrees_with_a_trial(table, name):
    plan = make_plan(table(y=lambda t: np.exp(t.y)), Options("y", folds=2))
    setting = SINGLE.get(name, replace(RIDGE, log_target=True))
    sliders = parameters_of(plan, setting)
    trial = try_setting(plan, replace(setting, **{each.field: each.values[1] for each in sliders}))
    swept = parameter_sweep(plan, setting).table
    for each in sliders:
        swept = swept[swept[each.name] == each.values[1]]
    expected = [[trial.validation, trial.train, trial.se]]
    np.testing.assert_allclose(swept[["validation", "train", "se"]], expected, rtol=1e-6)


def test_a_sweep_of_auc_in_pieces_equals_the_whole(table, monkeypatch):
    plan = make_plan(table(y=in_three), Options("y", folds=2, score="roc_auc"))
    grid = {"k": [1, 5, 9], "p": [1, 2, 3]}
    whole = sweep_setting(plan, SINGLE["neighbours"], grid).table
    for settings in (2, 7):
        monkeypatch.setattr("genlab.analysis.search.sweeps.MAX_HELD", settings * 3 * len(plan.y))
        pd.testing.assert_frame_equal(sweep_setting(plan, SINGLE["neighbours"], grid).table, whole)


def test_blend_weights_solve_the_constrained_problem():
    errors = np.random.default_rng(0).normal(size=(4, 50))
    errors[3] = 3 * errors[0]
    best = minimize(
        lambda w: np.mean((w @ errors) ** 2),
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-14,
    )
    np.testing.assert_allclose(blend_weights(errors), best.x, atol=1e-6)
    assert blend_weights(errors)[3] == 0


def test_a_fold_s_targets_have_no_say_in_its_own_weights(table):
    plan = make_plan(table(y=lambda t: t.y + np.abs(t.b)), Options("y"))
    members = [try_setting(plan, each) for each in BLEND.members]
    held = plan.folds.held[0]
    y = plan.y.copy()
    y[held] = 9 * members[0].predictions[: len(held)] - 8 * members[1].predictions[: len(held)]
    first, second = blend_of(plan, members), blend_of(replace(plan, y=y), members)
    assert second.setting.weights[0] > first.setting.weights[0] + 0.1
    np.testing.assert_allclose(first.predictions[: len(held)], second.predictions[: len(held)])


def test_a_fitted_blend_is_the_weighted_mean_of_its_members(table):
    plan = make_plan(table(y=in_three), Options("y"))
    ridge, forest, blend = (
        fit_on(plan, each, np.arange(60)).predict(plan.X) for each in (*BLEND.members, BLEND)
    )
    np.testing.assert_allclose(blend, 0.25 * ridge + 0.75 * forest)


@pytest.mark.parametrize("setting", [*SINGLE.values(), BLEND, ModelSetting("own", name="mine")])
def test_settings_survive_json_and_pickle(setting):
    assert ModelSetting.from_dict(json.loads(json.dumps(setting.to_dict()))) == setting
    assert {pickle.loads(pickle.dumps(setting))} == {setting}


def test_the_test_score_is_from_the_other_rows_and_the_model_from_all(table):
    frame = table()
    plan, X, y = make_plan(frame, Options("y")), frame[list("abc")], frame["y"]
    test = open_test(plan, ModelSetting("linear"))
    without = LinearRegression().fit(X.iloc[plan.rows], y.iloc[plan.rows])
    np.testing.assert_allclose(test.predictions, without.predict(X.iloc[plan.test.rows]))
    expected = LinearRegression().fit(X, y).predict(X)
    np.testing.assert_allclose(test.model.predict(frame)["prediction"], expected)


def test_the_refitted_baseline_of_a_series_is_its_very_latest_level(table):
    frame = table(day=pd.date_range("2020", periods=120))
    test = open_test(make_plan(frame, Options("y")), ModelSetting("baseline", recent=1))
    assert test.model.predict(frame)["prediction"].iloc[0] == pytest.approx(frame["y"].iloc[-1])


def test_the_logarithm_wins_on_a_skewed_price(shared):
    reading = read(shared / "cases" / "skewed.csv")
    plan = make_plan(reading, Options("price"))
    chosen = compare(plan).chosen
    assert chosen.setting.log_target
    assert chosen.predictions.min() > 0
    assert open_test(plan, chosen.setting).model.predict(reading.frame)["prediction"].min() > 0


def test_sonar_gets_a_kernel_model_and_a_line_is_told_to_be_richer(shared):
    reading = read(shared / "tables" / "sonar.csv")
    plan = make_plan(reading, Options(reading.frame.columns[-1]))
    comparison = compare(plan)
    chosen = comparison.chosen.setting
    leading = chosen.members[np.argmax(chosen.weights)] if chosen.members else chosen
    assert leading.kind == "kernel"
    found = analysis.Skill(True, 0.01, "")
    advice = analysis.remedies(plan, comparison, found, trial=comparison.trials[3])
    assert "new columns" not in advice.sentence
