"""New rows are read as the study's were, and predictions have the target's type."""

import numpy as np
import pandas as pd
import pytest

from genlab.analysis import analyze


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


def test_only_the_row_with_an_unseen_level_gets_a_warning(table):
    frame = table(zip=np.random.default_rng(0).choice(["02139", "10001", "94110"], 120))
    new = frame.head(3).assign(zip=[2139, 10001, 60601])
    warnings = analyze(frame, "y", folds=2).predict(new)["warning"]
    assert ["zip" in each for each in warnings] == [False, False, True]
    assert warnings[0] == ""
