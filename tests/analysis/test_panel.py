"""Firms by year: a model must beat each firm's own past."""

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import ModelSetting, Options, analyze, compare, make_plan, open_test, skill
from genlab.analysis.planning.structure import Grouping, series_label
from genlab.analysis.search import permutation_test
from genlab.analysis.search.permutations import panel_shuffler

FIRMS, YEARS = 40, 10


def panel(*, walk, effect=0):
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, FIRMS, YEARS))
    y = noise.cumsum(axis=1) if walk else noise + 2 * rng.normal(size=(FIRMS, 1))
    firm, year = np.indices(x.shape).reshape(2, -1)
    columns = {"firm": firm, "year": 2000 + year, "x": x.ravel(), "y": (y + effect * x).ravel()}
    return pd.DataFrame(columns).sample(frac=1, random_state=0)


@pytest.mark.parametrize(("walk", "roles"), [(True, {}), (False, {"firm": "category"})])
def test_knowing_the_firm_is_no_skill(walk, roles):
    frame = panel(walk=walk)
    study = analyze(frame, "y", roles=roles, folds=3)
    assert study.skill.claimed is False
    assert study.skill.p_value > 0.05
    assert study.comparison.baseline.scores["r2"] > 0.5
    assert "for each “firm”" in study.summary[1]
    assert study.predict(frame)["prediction"].corr(frame["y"]) > 0.6


@pytest.mark.parametrize("quick_search", [True, False])
def test_a_telling_column_is_skill_by_either_test(quick_search, monkeypatch):
    if not quick_search:
        monkeypatch.setattr(permutation_test, "RERUNS", 1)  # too few for the first test to reject
    plan = make_plan(panel(walk=False, effect=1), Options("y", roles={"firm": "category"}, folds=3))
    found = skill(plan, compare(plan))
    assert found.claimed
    reruns = found.p_value * permutation_test.SEARCH_SHARE * 200  # whole, from the first test
    assert (reruns == pytest.approx(round(reruns))) is quick_search


def test_each_firm_gets_its_last_value_and_a_new_one_the_mean():
    frame = panel(walk=True).query("firm > 0 or year > 2007").rename(columns={"firm": "firm_id"})
    plan = make_plan(frame, Options("y", time="year"))
    past, future = frame.iloc[plan.rows], frame.iloc[plan.test.rows]
    last = past.sort_values("year").groupby("firm_id")["y"].last()
    expected = future["firm_id"].map(last).fillna(past["y"].mean())
    found = open_test(plan, ModelSetting("baseline", recent=1, per_series=True)).predictions
    np.testing.assert_allclose(found, expected)


def test_uneven_histories_are_series_but_a_chance_label_is_not():
    frame = panel(walk=True).iloc[:200]
    frame["firm"] = frame["firm"].mask(np.arange(200) == 0)
    assert make_plan(frame, Options("y", time="year")).panel.column == "firm"
    loose = frame.assign(firm=np.random.default_rng(0).permutation(frame["firm"]))
    assert make_plan(loose, Options("y", time="year")).panel is None


def test_counts_in_an_ordinary_dated_table_are_not_taken_for_series_by_luck():
    rng, split = np.random.default_rng(0), Grouping("time", "day")
    for _ in range(20):
        frame = pd.DataFrame(rng.integers([150, 70, 80, 90, 100], size=(300, 5)))
        frame.columns = ["day", *"abcd"]
        assert series_label(frame, dict.fromkeys(frame, "numeric"), split) is None


def test_two_firms_over_a_few_years_are_still_series():
    assert make_plan(panel(walk=True).query("firm < 2"), Options("y")).panel.column == "firm"


def test_all_firms_follow_one_reordering_of_the_years():
    year, firm = np.indices((YEARS, FIRMS)).reshape(2, -1)
    order = panel_shuffler(year, firm)(np.random.default_rng(0))
    assert sorted(order) == list(range(len(year))) != list(order)
    assert np.array_equal(firm[order], firm)
    assert len(set(zip(year, year[order], strict=True))) == YEARS
