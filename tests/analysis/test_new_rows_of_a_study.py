"""New rows are read as the study's were, and predictions have the target's type."""

import io

import numpy as np
import pandas as pd
import pytest

from genlab import export
from genlab.analysis import Options, analyze, make_plan


@pytest.mark.parametrize("labels", [(False, True), (3, 7), (0.5, 1.5), ("no", "yes"), ("01", "02")])
def test_predictions_have_the_type_of_the_target(table, labels):
    frame = table(y=lambda t: np.array(labels)[(t["y"] > 0).astype(int)])
    predicted = analyze(frame, "y", folds=2).predict(frame)["prediction"]
    assert predicted.dtype == frame["y"].dtype
    assert (predicted == frame["y"]).mean() > 0.7


def test_units_are_the_study_s_and_others_are_refused(table):
    frame = table(a=lambda t: [f"{500 + 100 * a:.0f}K" for a in t["a"]])
    study = analyze(frame, "y", folds=2)
    new = pd.DataFrame({"a": ["600K", "0.6M"], "b": 0, "c": 0}, index=[7, 9])
    assert study.predict(new)["prediction"].to_dict() == pytest.approx({7: 1, 9: 1}, abs=0.3)
    with pytest.raises(ValueError, match=r"“a”.*“6 kg”"):
        study.predict(new.assign(a="6 kg"))


def test_only_values_outside_the_whole_table_get_a_warning(table):
    frame = table()
    held = make_plan(frame, Options("y")).test.rows[0]
    frame.loc[held, "b"] = 4.5  # the largest, which the model learns from after the test
    study = analyze(frame, "y", folds=2)
    assert held in study.plan.test.rows
    assert not study.predict(frame)["warning"].any()
    new = frame.head(2).assign(b=[4.5, 45])
    written = pd.read_csv(io.BytesIO(export.predictions_csv(study.test.model, new)))
    for warnings in (study.predict(new)["warning"], written["warning"].fillna("")):
        assert ["“b”" in each for each in warnings] == [False, True]


def test_the_ranges_hold_nine_new_rows_in_ten(table):
    study, new = analyze(table(1000), "y", folds=2), table(5000, seed=1)
    predicted = study.predict(new)
    assert 0.87 <= new["y"].between(predicted["low"], predicted["high"]).mean() <= 0.93
    assert 0.87 <= study.to_dict()["ranges"]["coverage"] <= 0.93


def test_only_the_row_with_an_unseen_level_gets_a_warning(table):
    frame = table(zip=np.random.default_rng(0).choice(["02139", "10001", "94110"], 120))
    new = frame.head(3).assign(zip=[2139, 10001, 60601])
    warnings = analyze(frame, "y", folds=2).predict(new)["warning"]
    assert ["zip" in each for each in warnings] == [False, False, True]
    assert warnings[0] == ""
