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
from genlab.analysis import Options, Setting, analyze, compare, make_plan, open_test, try_setting
from genlab.tables import read

RIDGE = Setting("linear", penalty="l2", strength=3.0)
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
    assert seen == list(range(1, 9))
    assert comparison.chosen.name == "degree-2 ridge"
    found = analysis.skill(plan, comparison)
    line = try_setting(plan, replace(RIDGE, strength=1000.0))
    assert analysis.remedies(plan, comparison, found, trial=line).verdict == "underfits"
    wild = try_setting(plan, Setting("linear", degree=5))
    advice = analysis.remedies(plan, comparison, found, trial=wild)
    assert advice.verdict == "overfits"
    assert all(remedy.gain > 0 for remedy in advice.remedies if remedy.name != "more rows")


def test_scores_errors_and_coefficients_match_scikit_learn(table):
    plan = make_plan(table(125), Options("y"))
    trial, baseline = try_setting(plan, RIDGE), try_setting(plan, Setting("baseline"))
    model, splits = make_pipeline(StandardScaler(), Ridge(3.0)), plan.folds.splits(999)
    expected = cross_val_predict(model, plan.X, plan.y, cv=splits)
    np.testing.assert_allclose(trial.predictions, expected[plan.folds.scored])
    assert trial.figures["r2"] == pytest.approx(metrics.r2_score(plan.y, expected))
    gaps = [
        np.mean((expected - plan.y)[held] ** 2 - (plan.y[train].mean() - plan.y[held]) ** 2)
        for train, held in splits
    ]
    assert trial.paired_se(baseline) == pytest.approx(np.std(gaps, ddof=1) / np.sqrt(5))
    fits = cross_validate(model, plan.X, plan.y, cv=splits, return_estimator=True)["estimator"]
    found = analysis.coefficients(plan, trial)
    assert found.names == ("a", "b", "c")
    np.testing.assert_allclose(found.folds, [fit[-1].coef_ for fit in fits])


def test_the_sliders_sweeps_agree_with_single_trials(table):
    plan = make_plan(table(125, b=lambda t: t.b.mask(t.index < 9)), Options("y"))
    linear = analysis.linear_sweep(plan, "l2").table.set_index(["degree", "alpha"])
    trial = try_setting(plan, replace(RIDGE, degree=2))
    assert linear.loc[(2, 3.0), "validation"] == pytest.approx(trial.validation)
    assert analysis.coefficients(plan, trial).names[4:8] == (
        "a²",
        "a × b",
        "a × c",
        "a × b is missing",
    )
    near = analysis.neighbor_sweep(plan).table.set_index(["n_neighbors", "p"])
    trial = try_setting(plan, Setting("neighbors", k=7, p=3))
    assert near.loc[(7, 3), "validation"] == pytest.approx(trial.validation)
    curve = analysis.learning(plan, [trial])[trial.setting].table
    assert curve["rows"].tolist() == [10, 20, 40, 60, 80]
    assert curve["validation"].iloc[0] > curve["validation"].iloc[-1] == trial.validation


@pytest.mark.parametrize(
    ("classes", "setting", "dial", "values"),
    [
        (0, RIDGE, "strength", [0.1, 3.0, 500.0]),
        (0, Setting("linear", 2, "l1"), "strength", [0.001, 0.1, 5.0]),
        (3, Setting("linear", penalty="elasticnet"), "strength", [0.01, 0.1, 5.0]),
        (2, Setting("neighbors", p=1), "k", [1, 4, 30]),
    ],
)
def test_a_slider_s_values_tried_together_equal_each_alone(table, classes, setting, dial, values):
    frame = table(y=lambda t: pd.qcut(t.y, classes, list("pqr")[:classes]) if classes else t.y)
    plan = make_plan(frame, Options("y", folds=3))
    settings = analysis.companions(plan, replace(setting, **{dial: values[1]}), values)
    assert [getattr(each, dial) for each in settings] == values
    curves = analysis.learning(plan, trials := analysis.try_settings(plan, settings))
    for together in trials:
        alone = try_setting(plan, together.setting)
        np.testing.assert_allclose(together.predictions, alone.predictions, atol=1e-6)
        assert (together.train, together.se) == pytest.approx((alone.train, alone.se), abs=1e-6)
        (curve,) = analysis.learning(plan, [alone]).values()
        np.testing.assert_allclose(curves[alone.setting].table, curve.table, atol=1e-6)


def test_a_constant_has_an_auc_of_one_half(table):
    frame = table(day=DAYS, y=np.arange(120) / 60 + NOISE > 1)
    baseline = try_setting(make_plan(frame, Options("y", score="roc_auc")), Setting("baseline"))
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
    assert analysis.Comparison((erratic, steady, best)).chosen is erratic


def test_only_open_test_sees_the_test_rows(table):
    frame = table(kind=list("pqr") * 40)
    first = analyze(frame, "y")
    rows = first.plan.test.rows
    frame.loc[rows, ["a", "y"]] = 1e6 * frame.loc[rows, ["b", "b"]].to_numpy()
    frame.loc[rows, "c"], frame.loc[rows, "kind"] = np.nan, "seen only here"
    second = analyze(frame, "y")
    sealed = [replace(study, test=None).to_dict() | {"notes": []} for study in (first, second)]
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
    model = analysis.final_model(make_plan(frame, Options("y")), Setting("linear"))
    new = pd.DataFrame({"kind": ["house", "Flat", "Boat"], "c": 0, "b": np.nan, "a": ["1", 0, 0]})
    np.testing.assert_allclose(model.predict(new)["prediction"][:2], [11, 0], atol=0.3)
    with pytest.raises(ValueError, match="needs “a”"):
        model.predict(new.drop(columns="a"))
    with pytest.raises(ValueError, match="“many”, which is not a number"):
        model.predict(new.assign(a="many"))


def test_progress_rises_to_one_and_can_cancel(table):
    shares = {}
    analyze(table(), "y", progress=lambda stage, share: shares.setdefault(stage, []).append(share))
    assert len(shares) == 5
    for heard in shares.values():
        assert np.diff(heard).min() >= -1e-12
        assert heard[-1] == 1

    def cancel(share):
        if share > 0.9:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        compare(make_plan(table(), Options("y")), progress=cancel)


def test_a_sampled_model_says_so(table, monkeypatch):
    monkeypatch.setattr("genlab.analysis.trials.most_rows", lambda plan, setting: 50)
    assert "ridge learns from a sample of 50 rows" in str(analyze(table(), "y"))


def test_a_best_setting_at_the_end_of_its_grid_is_flagged(table, monkeypatch):
    monkeypatch.setattr("genlab.analysis.candidates.strengths", lambda plan, penalty: [0.2, 0.5])
    monkeypatch.setattr(analysis.Comparison, "chosen", property(lambda self: self.trials[1]))
    (finding,) = compare(make_plan(table(), Options("y"))).findings
    assert finding.code == "grid_edge"
    assert "0.2, is the smallest" in finding.message


@pytest.mark.parametrize(
    ("name", "setting"),
    [
        ("ols", Setting("linear")),
        ("ridge", Setting("linear", penalty="l2", strength=10)),
        ("elastic_net", Setting("linear", penalty="elasticnet", strength=0.1)),
    ],
)
def test_boston_gives_the_reference_figures(shared, figures, name, setting):
    reading = read(shared / "reference" / "boston_house.csv")
    plan = make_plan(reading, Options("medv", test_share=0.3, standardize=False))
    test = open_test(plan, setting)
    for score in ("mse", "r2"):
        figure = figures[f"boston.{name}.test_{score}"]
        assert test.figures[score] == pytest.approx(figure["expected"], rel=figure["rel_tol"])


def test_the_manual_s_example_runs(capsys):
    manual = (Path(__file__).parents[2] / "docs" / "your-data.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", manual)[1], {})
    assert "It beats chance" in capsys.readouterr().out
