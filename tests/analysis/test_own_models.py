"""Users' own estimators in the comparison."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC

from genlab import analysis
from genlab.analysis import ModelSetting, Options, compare, make_plan, open_test, try_setting


def own(estimator):
    return ModelSetting("own", name="mine", estimator=estimator)


def by_name(model):
    months = FunctionTransformer(lambda dates: dates.dt.month.to_frame())
    parts = (OneHotEncoder(), ["kind", "code"]), (months, "day"), ("passthrough", ["a"])
    return make_pipeline(make_column_transformer(*parts), model)


@pytest.fixture
def frame(table):
    days = np.random.default_rng(0).permutation(pd.date_range("2020", periods=120, freq="5D"))
    return table(kind=["flat", "house", None] * 40, code=[10, 20, 30, 40] * 30, day=days)


@pytest.mark.parametrize("classes", [False, True])
def test_a_pipeline_gets_the_table_s_own_columns_and_classes(frame, classes):
    model = by_name(LogisticRegression(class_weight={1: 3}) if classes else Ridge())
    frame = frame.assign(y=np.where(frame["y"] > 0, 1, -1)) if classes else frame
    plan = make_plan(frame, Options("y", roles={"code": "category"}))
    rows, method = frame.iloc[plan.rows], "predict_proba" if classes else "predict"
    expected = cross_val_predict(model, rows, rows["y"], cv=plan.folds.splits(999), method=method)
    found = try_setting(plan, own(model)).predictions
    np.testing.assert_allclose(found, expected[plan.folds.scored], atol=1e-6)
    final = open_test(plan, own(model)).model
    assert final.predict(frame.assign(kind="boat"))["prediction"].notna().all()


def test_one_that_fails_is_named_and_spoils_no_other(frame):
    plan = make_plan(frame.assign(y=np.where(frame["y"] > 0, "up", "down")), Options("y", folds=2))
    models = {"broken": SVC(C=-1), "regressor": Ridge(), "bare": SVC()}
    comparison = compare(plan, models=models)
    assert [sum(f"“{name}”" in note for note in comparison.notes) for name in models] == [1, 1, 0]
    (bare,) = (each for each in comparison.trials if each.setting.kind == "own")
    assert (bare.name, bare.setting.encoded) == ("bare", True)
    assert bare.loss < comparison.baseline.loss
    advice = analysis.remedies(plan, comparison, analysis.Skill(True, 0.01, ""), trial=bare)
    assert advice.curve[-1].validation == bare.validation


def test_a_better_model_is_recommended(table):
    plan = make_plan(table(y=lambda t: np.sin(9 * t.a) + t.y / 9), Options("y", folds=2))
    wave = FunctionTransformer(lambda t: np.column_stack([t.a, np.sin(9 * t.a)]))
    assert compare(plan, models={"wave": make_pipeline(wave, Ridge())}).chosen.name == "wave"


def test_what_is_no_estimator_is_refused(table):
    plan = make_plan(table(), Options("y"))
    for models in ([Ridge()], {"mine": Ridge}, {"mine": "ridge"}):
        with pytest.raises(ValueError, match="estimator"):
            compare(plan, models=models)
    saved = ModelSetting.from_dict(own(Ridge()).to_dict())
    with pytest.raises(ValueError, match="saved study"):
        try_setting(plan, saved)
