"""A repeated value far outside the rest is a gap, in the table and in new rows."""

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import Options, analyze, make_plan


def with_code(frame, name, code, seed=0):
    down = np.random.default_rng(seed).random(len(frame)) < 0.15
    return frame.assign(**{name: frame[name].mask(down, code)})


@pytest.mark.parametrize("name", ["a", "y"])
@pytest.mark.parametrize("code", [-999, -200, 9999, 99, -99.9, 32767])
def test_a_code_is_missing_unless_it_is_taken_literally(table, name, code):
    frame = with_code(table(), name, code)
    plan = make_plan(frame, Options("y"))
    assert plan.frame[name].isna().equals(frame[name] == code)
    assert [each.columns for each in plan.findings if each.code == "missing_code"] == [(name,)]
    assert make_plan(frame, Options("y", literal=[name])).frame[name].equals(frame[name])


def test_several_codes_beside_a_short_scale(table):
    answers = np.random.default_rng(0).choice([1, 2, 3, 4, 5, 98, 99], 120)
    assert make_plan(table(b=answers), Options("y")).missing_codes == {"b": (98, 99)}


@pytest.mark.parametrize("seed", range(5))
def test_zeros_caps_and_long_tails_are_real(table, seed):
    rng = np.random.default_rng(seed)
    frame = table(
        300,
        zeros=rng.normal(5000, 100, 300).round() * (rng.random(300) < 0.7),
        capped=np.minimum(rng.lognormal(3, 1, 300).round(), 99),
        tail=rng.pareto(1, 300).round(),
        doses=rng.choice([0, 1, 10, 100, 1000], 300),
        prices=rng.choice([9, 19, 49, 79, 99], 300),
    )
    assert make_plan(frame, Options("y")).missing_codes == {}


@pytest.mark.parametrize("studied", [-999, np.nan])
def test_a_code_in_new_rows_is_a_gap_even_if_the_study_had_none(table, studied):
    study = analyze(with_code(table(), "a", studied), "y", folds=2)
    coded, gap = study.predict(pd.DataFrame({"a": [-999, np.nan], "b": 0, "c": 0}))["prediction"]
    assert coded == pytest.approx(gap)
