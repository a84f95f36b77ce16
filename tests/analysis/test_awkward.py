"""Tables that have broken other tools, each with its right answer."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression

from genlab.analysis import (
    ModelSetting,
    Options,
    analyze,
    curve_table,
    make_plan,
    open_test,
    try_setting,
)

NOISE = np.random.default_rng(9).normal(size=120)
DAYS = pd.date_range("2020-01-01", periods=120)


def signs(frame):
    return np.where(frame["y"] > 0, "high", "low")


def scores(frame):
    """Every model's R², and the test set's."""
    study = analyze(frame, "y", folds=3)
    return [*(trial.scores["r2"] for trial in study.comparison.trials), study.test.value]


def test_the_scale_and_type_of_columns_change_no_score(table):
    # Sixty-fourths are exact in float32 and beside 4e9, so the tables hold the same numbers.
    frame = (table(60) * 64).round() / 64
    odd = frame.assign(same=14.62, a=4e9 + frame.a, b=1e9 * frame.b, c=1e-9 * frame.c)
    expected = scores(frame)
    assert scores(odd) == pytest.approx(expected, abs=1e-5)
    assert scores(frame.astype("float32")) == expected


def test_infinities_score_as_gaps_do(table):
    infinite, gaps = (
        table(60, a=lambda t, v=v: t.a.mask(t.index % 9 == 0, v)) for v in (np.inf, np.nan)
    )
    assert scores(infinite) == scores(gaps)


def test_whole_number_prices_are_regressed(table):
    frame = table(y=lambda t: 1000 * (300 + 50 * t.y).round().astype(int))
    plan = make_plan(frame, Options("y"))
    train, test = frame.iloc[plan.rows], frame.iloc[plan.test.rows]
    expected = LinearRegression().fit(train[list("abc")], train.y).score(test[list("abc")], test.y)
    assert open_test(plan, ModelSetting("linear")).value == pytest.approx(expected)


def test_missing_labels_score_as_if_their_rows_were_absent(table):
    frame = table(y=lambda t: pd.Series(signs(t)).mask(t.index % 7 == 0))
    plans = [make_plan(each, Options("y")) for each in (frame, frame.dropna())]
    assert (plans[0].classes, plans[0].dropped) == (("high", "low"), 18)
    first, second = (try_setting(plan, ModelSetting("linear")).scores for plan in plans)
    assert first == second


def test_with_no_numeric_column_least_squares_gives_each_level_s_mean(table):
    frame = table(kind=lambda t: np.where(t.a > 0, "p", "q"))[["kind", "y"]]
    plan = make_plan(frame, Options("y"))
    means = frame.iloc[plan.rows].groupby("kind")["y"].mean()
    test = open_test(plan, ModelSetting("linear"))
    np.testing.assert_allclose(test.predictions, means[frame["kind"].iloc[plan.test.rows]])


@pytest.mark.parametrize("levels", [2, 3, 40])
def test_a_category_seen_only_in_the_test_rows_gets_the_overall_mean(table, levels):
    frame = table(400, kind=[f"k{chr(65 + i % levels)}{i % levels}" for i in range(400)])
    frame = frame[["kind"]].assign(y=frame["y"] + 9 * (np.arange(400) % levels % 2))
    options = Options("y", roles={"kind": "category"})
    frame.loc[make_plan(frame, options).test.rows, "kind"] = "new"
    plan = make_plan(frame, options)
    test = open_test(plan, ModelSetting("linear", penalty="l2", strength=0.01))
    np.testing.assert_allclose(test.predictions, plan.y.mean(), atol=0.3)


def test_rows_sorted_by_class_learn_both_at_every_size(table):
    frame = table(y=lambda t: np.sort(signs(t)), a=lambda t: (t.y == "low") + NOISE / 2)
    study = analyze(frame, "y", score="accuracy")
    assert study.comparison.chosen.validation == pytest.approx(0.84, abs=0.07)  # Φ(1)
    assert curve_table(study.advice.curve)["validation"].iloc[1:].min() > 0.7


def test_a_class_of_one_row_is_learnt_from_and_counts_as_a_miss(table):
    plan = make_plan(table(y=lambda t: np.r_[["alone"], signs(t)[1:]]), Options("y"))
    assert 0 in plan.rows
    trial = try_setting(plan, ModelSetting("linear", penalty="l2", strength=1.0))
    truth = plan.y[plan.folds.scored]
    assert trial.predictions[truth == 0, 0].tolist() == [0]
    assert trial.validation == pytest.approx(metrics.log_loss(truth, trial.predictions))


def test_a_target_constant_within_a_fold_has_the_pooled_r2(table):
    frame = table(day=DAYS, y=lambda t: t.y.where(t.index > 50, 0))
    plan = make_plan(frame, Options("y", score="r2"))
    assert not plan.y[plan.folds.held[0]].any()
    trial = try_setting(plan, ModelSetting("linear", penalty="l2", strength=1.0))
    expected = metrics.r2_score(plan.y[plan.folds.scored], trial.predictions)
    assert trial.validation == pytest.approx(expected)


@pytest.mark.parametrize(
    ("more", "options", "skill"),
    [
        ({"y": lambda t: np.r_[["alone"], signs(t)[1:]]}, {}, True),
        ({"y": ["alone"] + ["all"] * 119}, {}, None),
        ({"y": signs, "a": lambda t: np.where(t.a > 0, "p", "q")}, {"drop": ["b", "c"]}, True),
        ({"day": DAYS, "y": lambda t: t.y.where(t.index > 50, 0)}, {"score": "r2"}, True),
        ({"day": DAYS, "y": ["early"] * 110 + ["late"] * 10}, {}, None),
        ({"y": lambda t: 2 * t.a}, {"drop": ["b", "c"]}, False),
        ({"site": np.arange(120) % 3}, {"group": "site"}, None),
    ],
    ids=[
        "a class of one row",
        "one row in the other class",
        "no numeric column",
        "a target constant within a fold",
        "a class only in the test rows",
        "nothing but a leak",
        "three groups",
    ],
)
def test_awkward_tables_get_a_verdict_on_skill(table, more, options, skill):
    study = analyze(table(**more), "y", **options)
    assert json.loads(json.dumps(study.to_dict(), allow_nan=False))["skill"] is skill
    assert np.isfinite(curve_table(study.advice.curve)["validation"]).all()
    assert "nan" not in str(study).split()
