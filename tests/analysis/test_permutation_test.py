import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from genlab.analysis import Options, analyze, compare, make_plan, skill
from genlab.analysis.planning.plan import no_progress
from genlab.analysis.search import permutation_test
from genlab.analysis.search.permutations import shuffler


def series(rng):
    columns = lfilter([1], [1, -0.95], rng.normal(size=(3, 90)))
    return pd.DataFrame(dict(zip("aby", columns, strict=True))).assign(t=np.arange(90.0) / 2)


def groups(rng):
    group = np.repeat(np.arange(20), rng.integers(2, 9, size=20))
    columns = rng.normal(size=(3, 20))[:, group] + 0.2 * rng.normal(size=(3, len(group)))
    return pd.DataFrame(dict(zip("aby", columns, strict=True))).assign(g=group)


def rejections(make, draws=40, **options):
    count = 0
    for rng in map(np.random.default_rng, range(draws)):
        plan = make_plan(make(rng), Options("y", folds=3, **options))
        gains, _ = permutation_test.search_gains(plan, rng, no_progress)
        count += np.mean(gains >= gains[0]) <= 0.05
    return count


@pytest.mark.parametrize(("make", "options"), [(series, {"time": "t"}), (groups, {"group": "g"})])
def test_structure_alone_does_not_beat_chance(make, options):
    assert rejections(make, **options) <= 5  # 2 are expected, and 6 or more once in 70
    assert rejections(make, 10, split="shuffled") >= 7  # ignoring the structure fools it


@pytest.mark.parametrize("columns", [4, 40])
@pytest.mark.parametrize("targets", [2, 9])
def test_the_quick_search_s_ridge_matches_scikit_learn(columns, targets):
    rng = np.random.default_rng(0)
    X, new, Y = (
        rng.normal(size=(20, columns)),
        rng.normal(size=(5, columns)),
        rng.normal(size=(20, targets)),
    )
    Y -= Y.mean(axis=0)
    expected = make_pipeline(StandardScaler(), Ridge(0.1 * 20)).fit(X, Y).predict(new)
    np.testing.assert_allclose(
        dict(permutation_test.quick_predictions(X, Y, new))["ridge 1 0.1"], expected
    )


def test_a_unit_takes_all_its_targets_from_one_other():
    units = np.random.default_rng(0).integers(40, size=200)
    order = shuffler(units, forward=False)(np.random.default_rng(1))
    assert (
        len(set(zip(units, units[order], strict=True))) == len(set(units[order])) == len(set(units))
    )
    assert np.mean(units == units[order]) < 0.3


@pytest.mark.parametrize(("forward", "runs"), [(True, range(93, 100)), (False, range(10))])
def test_single_rows_are_permuted_in_stretches_or_freely(forward, runs):
    order = shuffler(np.arange(100), forward=forward)(np.random.default_rng(0))
    assert sorted(order) == list(range(100)) != list(order)
    assert np.count_nonzero(np.abs(np.diff(order)) == 1) in runs


def test_twelve_rows_are_too_few_to_tell(table):
    study = analyze(table(12, y=np.random.default_rng(5).normal(size=12)), "y")
    assert study.to_dict()["skill"] is None
    assert str(study).startswith("Too few to tell")
    assert "beats chance" not in str(study)
    assert ("Recommended" in str(study)) is (study.comparison.chosen is study.comparison.baseline)


def test_noise_gets_no_skill(table):
    study = analyze(table(y=np.random.default_rng(5).normal(size=120)), "y")
    assert (study.skill.claimed, study.advice.verdict) == (False, "no skill")
    assert str(study).startswith("No skill")


def test_a_weekly_cycle_is_skill(table):
    days = pd.date_range("2020", periods=120)
    frame = table(day=days, y=lambda t: t.y + 3 * (days.day_of_week > 4))
    plan = make_plan(frame, Options("y", drop=["a"]))
    assert skill(plan, compare(plan)).claimed


@pytest.mark.parametrize("related", [True, False])
def test_the_untuned_models_get_a_hearing_of_their_own(table, monkeypatch, related):
    monkeypatch.setattr(permutation_test, "RERUNS", 1)  # too few for the first test to reject
    plan = make_plan(table(), Options("y", drop=[] if related else ["a"]))
    assert skill(plan, compare(plan)).claimed is related


def test_a_rare_class_is_not_lost_in_the_sample(table, monkeypatch):
    monkeypatch.setattr(permutation_test, "SEARCH_ROWS", 200)
    plan = make_plan(table(4000, y=lambda t: t.y > 3), Options("y"))
    gains, rows = permutation_test.search_gains(plan, np.random.default_rng(0), no_progress)
    assert (rows, plan.y.sum() < 40) == (200, True)
    assert gains[0] > 2 * gains[1:].max()


def test_classes_that_are_balanced_over_the_folds_stay_so():
    units, fold = np.arange(60) // 2, np.arange(60) // 2 % 3
    order = shuffler(units, forward=False, within=fold)(np.random.default_rng(0))
    assert np.array_equal(fold[order], fold)
    assert np.mean(units[order] == units) < 0.5
