import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from genlab.analysis import Options, final_model, make_plan
from genlab.analysis.explain.probabilities import calibration_of
from genlab.analysis.explain.ranges import ranges_of
from genlab.analysis.search.candidates import ModelSetting
from genlab.analysis.search.trials import try_setting

NOISES = {
    "normal": lambda rng, x: rng.normal(size=len(x)),
    "skewed": lambda rng, x: rng.lognormal(size=len(x)),
    "heavy": lambda rng, x: rng.standard_t(2, len(x)),
    "unequal": lambda rng, x: x * rng.normal(size=len(x)),
}


def draw(rows, noise, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0.2, 5, rows)
    return pd.DataFrame({"x": x, "z": rng.normal(size=rows), "y": 3 * x + NOISES[noise](rng, x)})


def ranges_and_new_rows(noise, seed):
    plan, setting = make_plan(draw(1000, noise, seed), Options("y")), ModelSetting("linear")
    new = draw(5000, noise, 1000 + seed)
    predicted = final_model(plan, setting).predict(new)["prediction"].to_numpy()
    ranges = ranges_of(plan, try_setting(plan, setting).predictions)
    low, high = ranges.around(predicted)
    return ranges, new.assign(inside=new["y"].between(low, high), width=high - low)


@pytest.mark.parametrize("noise", NOISES)
def test_ranges_hold_nine_in_ten_new_rows(noise):
    shares = np.array([ranges_and_new_rows(noise, seed)[1]["inside"].mean() for seed in range(50)])
    assert abs(shares.mean() - 0.9) < 0.01
    assert np.mean((shares >= 0.87) & (shares <= 0.93)) > 0.9


def test_ranges_follow_unequal_and_skewed_noise():
    new = ranges_and_new_rows("unequal", 0)[1]
    thirds = new.groupby(pd.qcut(new["x"], 3))[["inside", "width"]].mean()
    assert thirds["inside"].between(0.85, 0.95).all()
    assert thirds["width"].iloc[2] > 2.5 * thirds["width"].iloc[0]
    ranges = ranges_and_new_rows("skewed", 0)[0]
    assert ranges.above > -1.5 * ranges.below


def test_coverage_admits_it_when_errors_grow_with_time(explained):
    frame = draw(900, "normal", 0).assign(day=np.arange(900))
    frame["y"] = 3 * frame["x"] + (frame["y"] - 3 * frame["x"]) * np.exp(frame["day"] / 150)
    study = explained(frame, time="day")
    ranges, plan = study.found.ranges, study.plan
    assert ranges.coverage < 0.8
    assert ranges.coverage_on(plan.y[plan.folds.scored], study.trial.predictions) > 0.88


def test_the_typical_error_is_scikit_learns(explained, shops):
    number, classes = explained(shops()), explained(shops(classes=3))
    y = number.plan.y[number.plan.folds.scored]
    error = number.found.error
    assert error.model == pytest.approx(
        metrics.root_mean_squared_error(y, number.trial.predictions)
    )
    assert error.guessing == pytest.approx(y.std(), rel=0.02)
    assert 1 - classes.found.error.model == pytest.approx(classes.trial.scores["accuracy"])


def test_calibration_and_ranking_are_scikit_learns(explained, shops):
    study = explained(shops(800, classes=2))
    y, chance = study.plan.y[study.plan.folds.scored], study.trial.predictions[:, 1]
    bins, ranking = study.found.calibration, study.found.ranking
    theirs = calibration_curve(y, chance, n_bins=10, strategy="quantile")
    np.testing.assert_allclose([bins.observed, bins.predicted], theirs)
    assert ranking.auc == pytest.approx(study.trial.scores["roc_auc"])
    assert ranking.average_precision == pytest.approx(metrics.average_precision_score(y, chance))
    curve = np.column_stack(metrics.precision_recall_curve(y, chance)[:2]).round(9).tolist()
    ours = np.column_stack([ranking.precision, ranking.recall]).round(9).tolist()
    assert all(point in curve for point in ours)
    assert (ranking.false_alarms[-1], ranking.recall[-1]) == (1, 1)


def test_true_chances_pass_and_overconfident_ones_fail():
    verdicts = {1: [], 2: []}
    for seed in range(15):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=2000)
        frame = pd.DataFrame({"x": x, "y": rng.random(2000) < 1 / (1 + np.exp(-x))})
        plan = make_plan(frame, Options("y"))
        for steepness, found in verdicts.items():
            chance = 1 / (1 + np.exp(-steepness * plan.X[plan.folds.scored, 0]))
            found.append(calibration_of(plan, np.column_stack([1 - chance, chance])).verdict)
    assert verdicts[1].count("calibrated") >= 14
    assert set(verdicts[2]) == {"miscalibrated"}


def test_the_noisy_segment_and_the_wild_row_are_found(explained, shops):
    frame = shops(800)
    frame["y"] += (frame["town"] == "Birch") * 3 * np.random.default_rng(1).normal(size=800)
    found = explained(frame).found
    (flagged,) = [each for each in found.segments if each.flagged]
    assert flagged.segment.column.to_value(flagged.segment.low) == "Birch"
    assert (flagged.error, flagged.others) == pytest.approx((np.sqrt(10), 1), rel=0.15)
    wild = found.cases.rows[0]
    frame.loc[wild, "y"] += 25
    worst = explained(frame).found.worst
    assert worst.rows[0] == wild
    np.testing.assert_allclose(worst.actual, frame["y"].iloc[worst.rows])
