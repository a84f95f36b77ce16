import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import TargetEncoder

from genlab.analysis import ModelSetting, Options, analyze, curve_table, make_plan, try_setting
from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.encoder import Encoder
from genlab.analysis.planning.level_means import LevelMeans, inner_folds

ROLES = {"town": "category"}


def towns(rows, levels, seed):
    rng = np.random.default_rng(seed)
    town, a = rng.integers(levels, size=rows), rng.normal(size=rows)
    y = a + rng.normal(size=levels)[town] + rng.normal(size=rows) / 2
    return pd.DataFrame({"a": a, "town": town, "y": y})


def learn(codes, y):
    return LevelMeans.learn(1.0 * codes, y[:, None], inner_folds(np.arange(len(y))))


def test_about_one_row_a_level_gives_no_wild_point_on_the_learning_curve():
    study = analyze(towns(200, 400, 5), "y", roles=ROLES)
    assert (
        curve_table(study.advice.curve)["validation"].max() < study.comparison.baseline.validation
    )


def test_levels_are_shrunk_by_the_true_ratio_of_variances():
    rng = np.random.default_rng(0)
    codes = rng.integers(4000, size=12_000)
    y = rng.normal(size=4000)[codes] + 2 * rng.normal(size=12_000)
    peer = TargetEncoder(target_type="continuous", smooth=4.0).fit(codes[:, None], y)
    found, expected = learn(codes, y)[0](1.0 * codes), peer.transform(codes[:, None]) - y.mean()
    assert np.abs(found - expected).mean() < 0.03 * expected.std()


def test_levels_that_never_repeat_say_nothing():
    means, known = learn(np.arange(50), np.random.default_rng(0).normal(size=50))
    assert not known.any()
    assert not means(np.arange(-1.0, 60)).any()


def test_a_group_s_own_targets_stay_out_of_its_encoding():
    frame = towns(150, 200, 0)
    visits = frame.loc[frame.index.repeat(4)].reset_index(names="patient")
    visits["y"] += np.random.default_rng(1).normal(size=600) / 10
    plans = (
        make_plan(visits, Options("y", roles=ROLES, group="patient", drop=drop))
        for drop in ([], ["town"])
    )
    with_town, without = (try_setting(plan, ModelSetting("linear")).validation for plan in plans)
    assert with_town < 1.05 * without


@pytest.mark.parametrize("present", [[0, 1, 3], [1, 3]])
def test_each_class_keeps_its_column_when_a_fold_lacks_some(present):
    town = Input("town", levels=tuple(map(str, range(40))))
    y = np.tile(present, 200)
    X = np.column_stack([10.0 * y, np.arange(len(y))])
    encoded = Encoder((town,), tuple("pqrs"), scale=False).fit_transform(X, y)
    np.testing.assert_allclose(encoded[:, 3], (y == 3) - 1 / len(present), atol=1e-3)
    assert not encoded[:, 2].any()
