import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genlab import analysis
from genlab.analysis import (
    ModelSetting,
    Options,
    analyze,
    compare,
    make_plan,
    open_test,
    try_setting,
)
from genlab.analysis.search.sweeps import sweep_setting
from genlab.tables import read

RIDGE = ModelSetting("linear", penalty="l2", strength=3.0)
RNG = np.random.default_rng(9)
NOISE = RNG.normal(size=120)
DAYS = pd.date_range("2020-01-01", periods=120)


def signs(frame):
    return np.where(frame["y"] > 0, "high", "low")


def test_a_linear_truth_gets_a_linear_model_and_its_true_score(table):
    study = analyze(table(1000), "y")
    best = study.to_dict()["best"]
    assert (best["model"], study.skill.claimed, study.advice.verdict) == (
        "lasso",
        True,
        "fits well",
    )
    assert best["validation"] == pytest.approx(2 / 3, abs=0.04)
    assert best["test_interval"][0] < 2 / 3 < best["test_interval"][1]


def test_an_interaction_needs_degree_two_and_a_line_underfits(table):
    plan = make_plan(table(y=lambda t: t.a * t.b + 0.3 * NOISE), Options("y"))
    seen = []
    comparison = compare(plan, partial=lambda so_far: seen.append(len(so_far.trials)))
    assert seen == list(range(1, len(comparison.trials) + 1))
    assert comparison.chosen.name == "degree-2 ridge"
    found = analysis.skill(plan, comparison)
    line = try_setting(plan, replace(RIDGE, strength=1000.0))
    assert analysis.remedies(plan, comparison, found, trial=line).verdict == "underfits"
    wild = try_setting(plan, ModelSetting("linear", degree=5))
    advice = analysis.remedies(plan, comparison, found, trial=wild)
    assert advice.verdict == "overfits"
    assert all(remedy.gain > 0 for remedy in advice.remedies if remedy.name != "more rows")


def test_scores_errors_and_coefficients_match_scikit_learn(table):
    plan = make_plan(table(125), Options("y"))
    trial, baseline = try_setting(plan, RIDGE), try_setting(plan, ModelSetting("baseline"))
    model, splits = make_pipeline(StandardScaler(), Ridge(3.0)), plan.folds.splits(999)
    expected = cross_val_predict(model, plan.X, plan.y, cv=splits)
    np.testing.assert_allclose(trial.predictions, expected[plan.folds.scored])
    assert trial.scores["r2"] == pytest.approx(metrics.r2_score(plan.y, expected))
    gaps = [
        np.mean((expected - plan.y)[held] ** 2 - (plan.y[train].mean() - plan.y[held]) ** 2)
        for train, held in splits
    ]
    assert trial.paired_se(baseline) == pytest.approx(np.std(gaps, ddof=1) / np.sqrt(5))
    fits = cross_validate(model, plan.X, plan.y, cv=splits, return_estimator=True)["estimator"]
    found = analysis.coefficients_of(plan, trial)
    assert found.names == ("a", "b", "c")
    np.testing.assert_allclose(found.folds, [fit[-1].coef_ for fit in fits])


def test_a_sweep_gives_each_degree_the_rows_and_scores_of_its_own_trial():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.uniform(size=(5000, 12))).add_prefix("x")
    plan = make_plan(
        frame.assign(y=frame["x0"] + rng.normal(size=5000) > 0.5), Options("y", folds=2)
    )
    plan = replace(plan, folds=replace(plan.folds, fold=np.where(plan.folds.rank < 500, 0, 1)))
    setting = replace(RIDGE, strength=0.01)
    swept = sweep_setting(plan, setting, {"degree": [1, 2, 3]}, train_scores=True).table
    trials = [try_setting(plan, replace(setting, degree=degree)) for degree in (1, 2, 3)]
    assert [trial.sample for trial in trials] == [None, None, 2000]
    expected = [(trial.validation, trial.se, trial.train) for trial in trials]
    np.testing.assert_allclose(swept[["validation", "se", "train"]], expected, rtol=1e-5)


@pytest.mark.parametrize("score", ["mse", "rmse", "mae", "r2"])
def test_a_learning_curve_forward_in_time_matches_scikit_learn(table, score):
    plan = make_plan(table(t=np.arange(120) / 2), Options("y", time="t", folds=3, score=score))
    (points,) = analysis.learning_curves(plan, [try_setting(plan, RIDGE)]).values()
    names = {"mse": "mean_squared_error", "rmse": "root_mean_squared_error", "r2": "r2_score"}
    measure = getattr(metrics, names.get(score, "mean_absolute_error"))
    assert [point.share for point in points] == [0.25, 0.5, 0.75, 1]
    for point in points:
        predicted, train_scores = [], []
        for train, held in plan.folds.splits(999):
            latest = train[-int(point.share * len(train)) :]
            fit = make_pipeline(StandardScaler(), Ridge(3.0)).fit(plan.X[latest], plan.y[latest])
            predicted.append(fit.predict(plan.X[held]))
            train_scores.append(measure(plan.y[latest], fit.predict(plan.X[latest])))
        truth = [plan.y[held] for held in plan.folds.held]
        assert point.validation == pytest.approx(measure(np.hstack(truth), np.hstack(predicted)))
        assert point.train == pytest.approx(np.mean(train_scores))
        assert point.jackknife[0] == pytest.approx(
            measure(np.hstack(truth[1:]), np.hstack(predicted[1:]))
        )


def test_the_sliders_sweeps_agree_with_single_trials(table):
    plan = make_plan(table(125, b=lambda t: t.b.mask(t.index < 9)), Options("y"))
    linear = analysis.linear_sweep(plan, "l2").table.set_index(["degree", "alpha"])
    trial = try_setting(plan, replace(RIDGE, degree=2))
    assert linear.loc[(2, 3.0), "validation"] == pytest.approx(trial.validation)
    assert analysis.coefficients_of(plan, trial).names[4:8] == (
        "a²",
        "a × b",
        "a × c",
        "a × b is missing",
    )
    near = analysis.neighbor_sweep(plan).table.set_index(["n_neighbors", "p"])
    trial = try_setting(plan, ModelSetting("neighbors", k=7, p=3))
    assert near.loc[(7, 3), "validation"] == pytest.approx(trial.validation)
    curve = analysis.curve_table(analysis.learning_curves(plan, [trial])[trial.setting])
    assert curve["rows"].tolist() == [10, 20, 40, 60, 80]
    assert curve["validation"].iloc[0] > curve["validation"].iloc[-1] == trial.validation


@pytest.mark.parametrize(
    ("classes", "setting", "path_param", "values"),
    [
        (0, RIDGE, "strength", [0.1, 3.0, 500.0]),
        (0, ModelSetting("linear", 2, "l1"), "strength", [0.001, 0.1, 5.0]),
        (3, ModelSetting("linear", penalty="elasticnet"), "strength", [0.01, 0.1, 5.0]),
        (2, ModelSetting("neighbors", p=1), "k", [1, 4, 30]),
    ],
)
def test_a_slider_s_values_tried_together_equal_each_alone(
    table, classes, setting, path_param, values
):
    frame = table(y=lambda t: pd.qcut(t.y, classes, list("pqr")[:classes]) if classes else t.y)
    plan = make_plan(frame, Options("y", folds=3))
    settings = analysis.path_settings(plan, replace(setting, **{path_param: values[1]}), values)
    assert [getattr(each, path_param) for each in settings] == values
    curves = analysis.learning_curves(plan, trials := analysis.try_settings(plan, settings))
    for together in trials:
        alone = try_setting(plan, together.setting)
        np.testing.assert_allclose(together.predictions, alone.predictions, atol=1e-6)
        assert (together.train, together.se) == pytest.approx((alone.train, alone.se), abs=1e-6)
        (curve,) = analysis.learning_curves(plan, [alone]).values()
        tables = map(analysis.curve_table, (curves[alone.setting], curve))
        np.testing.assert_allclose(*tables, atol=1e-6)


@pytest.mark.parametrize("score", ["log_loss", "balanced_accuracy"])
def test_folds_on_threads_give_the_same_trial_and_curve(table, monkeypatch, score):
    frame = table(1800, y=signs)  # enough for the training score to take a sample
    plan, found = make_plan(frame, Options("y", score=score)), []
    for cells in (10**9, 0):
        monkeypatch.setattr("genlab.analysis.search.trials.THREADED_CELLS", cells)
        trial = try_setting(plan, ModelSetting("neighbors"))
        (curve,) = analysis.learning_curves(plan, [trial]).values()
        found.append((trial.predictions, analysis.curve_table(curve)))
    for alone, threaded in zip(*found, strict=True):
        np.testing.assert_array_equal(alone, threaded)


def test_a_constant_has_an_auc_of_one_half(table):
    frame = table(day=DAYS, y=np.arange(120) / 60 + NOISE > 1)
    baseline = try_setting(
        make_plan(frame, Options("y", score="roc_auc")), ModelSetting("baseline")
    )
    assert np.ptp(baseline.predictions[:, 1]) > 0.05
    assert (baseline.validation, baseline.train, baseline.se) == (0.5, 0.5, 0)


def test_a_threshold_reaches_the_test_score_and_the_predictions(table):
    frame = table(300, y=lambda t: np.where(t.y > 1.2, "rare", "usual"))
    study = analyze(frame, "y", threshold=0.3)
    tested = frame.iloc[study.plan.test.rows]
    predicted = study.predict(tested.astype(str))
    flags = predicted["flagged as rare from 30.0%"]
    assert flags.equals(predicted["chance of rare"] >= 0.3)
    found, truth = study.to_dict()["threshold"], tested["y"] == "rare"
    assert found["test_recall"] == pytest.approx(metrics.recall_score(truth, flags))
    assert found["test_precision"] == pytest.approx(metrics.precision_score(truth, flags))
    assert f"30.0% finds {found['test_recall']:.1%} of the {truth.sum()} such" in study.summary[-1]
    with pytest.raises(ValueError, match="needs classes"):
        analyze(table(), "y", threshold=0.3)


def test_an_erratic_model_does_not_win_on_its_wide_error(table):
    trial = try_setting(make_plan(table(), Options("y")), RIDGE)
    steady, erratic, best = (
        replace(trial, loss=loss, jackknife=loss + wobble * np.arange(5.0))
        for loss, wobble in [(2.0, 0), (3.0, 9), (1.0, 0)]
    )
    assert analysis.Comparison((steady, erratic, best)).chosen is best
    assert analysis.Comparison((erratic, steady, best)).chosen is best


@pytest.mark.parametrize(
    ("gap", "wobble", "tie"),
    [(0.005, 0, True), (0.015, 0, False), (0.015, 1, True), (0.1, 1, False)],
)
def test_a_simpler_model_wins_only_a_real_tie(table, gap, wobble, tie):
    trial = try_setting(make_plan(table(), Options("y")), RIDGE)
    best = replace(trial, loss=1.0, jackknife=np.ones(5))
    simpler = replace(trial, loss=1 + gap, jackknife=wobble * np.arange(5.0))
    assert (analysis.Comparison((simpler, best)).chosen is simpler) == tie


def test_a_negligible_lead_wins_nothing_by_being_nearer_the_best(table):
    trial = try_setting(make_plan(table(), Options("y")), RIDGE)
    line, *others = (replace(trial, loss=loss) for loss in (1.011, 1.008, 1.0))
    assert analysis.Comparison((line, *others)).chosen is line


def test_only_open_test_sees_the_test_rows(table):
    frame = table(kind=list("pqr") * 40)
    first = analyze(frame, "y")
    rows = first.plan.test.rows
    frame.loc[rows, ["a", "y"]] = 1e6 * frame.loc[rows, ["b", "b"]].to_numpy()
    frame.loc[rows, "c"], frame.loc[rows, "kind"] = np.nan, "seen only here"
    second = analyze(frame, "y")
    sealed = [
        replace(study, test=None, explanation=None).to_dict() | {"notes": []}
        for study in (first, second)
    ]
    assert sealed[0] == sealed[1]
    assert first.test.value != second.test.value
    assert "now flatters" in replace(first, openings=2).summary[-1]
    assert "flatter" not in first.summary[-1]
    worse = replace(first, test=replace(first.test, low=0.0, high=0.1))
    assert "better than that whole interval" in worse.summary[-1]


def test_a_drifting_series_must_beat_its_latest_level(table):
    comparison = compare(make_plan(table(day=DAYS, y=np.cumsum(NOISE + 0.5)), Options("y")))
    assert comparison.baseline.params == {"recent_rows": 1}
    honest, shuffled = comparison.shuffled[-1]
    assert shuffled.validation < honest.validation


def test_thresholds_match_scikit_learn(table):
    plan = make_plan(table(300, y=lambda t: np.where(t.y > 1.2, "rare", "usual")), Options("y"))
    trial, truth = try_setting(plan, RIDGE), plan.y[plan.folds.scored]
    at = analysis.at_threshold(plan, trial)
    assert (at.label, at.threshold) == ("rare", np.mean(plan.y == 0))
    flags = trial.predictions[:, 0] >= at.threshold
    assert at.recall == metrics.recall_score(truth == 0, flags)
    assert at.precision == metrics.precision_score(truth == 0, flags)
    assert analysis.at_threshold(plan, trial, 0.5).recall < at.recall
    expected = metrics.confusion_matrix(truth, trial.predictions.argmax(axis=1))
    assert np.array_equal(analysis.confusion(plan, trial), expected)


def test_the_final_model_predicts_another_table(table):
    frame = table(kind=["Flat", "House"] * 60, y=lambda t: t.y + 10 * (t.kind == "House"))
    model = analysis.final_model(make_plan(frame, Options("y")), ModelSetting("linear"))
    new = pd.DataFrame({"kind": ["house", "Flat", "Boat"], "c": 0, "b": np.nan, "a": ["1", 0, 0]})
    np.testing.assert_allclose(model.predict(new)["prediction"][:2], [11, 0], atol=0.3)
    with pytest.raises(ValueError, match="needs “a”"):
        model.predict(new.drop(columns="a"))
    with pytest.raises(ValueError, match="“many”, which is not a number"):
        model.predict(new.assign(a="many"))


def test_progress_rises_to_one_and_can_cancel(table):
    shares = {}
    analyze(table(), "y", progress=lambda stage, share: shares.setdefault(stage, []).append(share))
    assert len(shares) == 6
    for heard in shares.values():
        assert np.diff(heard).min() >= -1e-12
        assert heard[-1] == 1

    def cancel(share):
        if share > 0.9:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(make_plan(table(), Options("y")), progress=cancel)


def test_a_sampled_model_says_so(table, monkeypatch):
    for module in ("trials", "learning_curve"):
        monkeypatch.setattr(f"genlab.analysis.search.{module}.max_train_rows", lambda *_: 75)
    study = analyze(table(), "y")
    assert {trial.sample for trial in study.comparison.trials} == {75}
    assert study.advice.curve[-1].rows == 75
    assert "ridge learns from a sample of 75 rows" in str(study)


def test_a_best_setting_at_the_end_of_its_grid_is_flagged(table, monkeypatch):
    monkeypatch.setattr(
        "genlab.analysis.search.candidates.strengths", lambda plan, penalty: [0.2, 0.5]
    )
    monkeypatch.setattr(analysis.Comparison, "chosen", property(lambda self: self.trials[1]))
    (finding,) = compare(make_plan(table(), Options("y"))).findings
    assert finding.code == "grid_edge"
    assert "0.2, is the smallest" in finding.message


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("ols", ModelSetting("linear")),
        ("ridge", ModelSetting("linear", penalty="l2", strength=10)),
        ("elastic_net", ModelSetting("linear", penalty="elasticnet", strength=0.1)),
    ],
)
def test_boston_gives_the_reference_figures(shared, figures, name, setting):
    reading = read(shared / "reference" / "boston_house.csv")
    plan = make_plan(reading, Options("medv", test_share=0.3, standardize=False))
    test = open_test(plan, setting)
    for score in ("mse", "r2"):
        figure = figures[f"boston.{name}.test_{score}"]
        assert test.scores[score] == pytest.approx(figure["expected"], rel=figure["rel_tol"])


def test_the_manual_s_example_runs(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "your-data.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], {})
    assert "It beats chance" in capsys.readouterr().out
