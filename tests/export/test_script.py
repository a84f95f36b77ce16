import io
import runpy
import zipfile
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from genlab.analysis import ModelSetting, Options, at_threshold, make_plan, open_test, try_setting
from genlab.export import script_bundle

ODD = '=1+1 """ \\ {{ x }}\nraise SystemExit'
LASSO = ModelSetting("linear", penalty="l1", strength=0.1)
SETTINGS = {
    "baseline": ModelSetting("baseline"),
    "recent": ModelSetting("baseline", recent=10),
    "plain": ModelSetting("linear"),
    "lasso": LASSO,
    "elastic net": ModelSetting("linear", penalty="elasticnet", strength=0.1),
    "degree 2": ModelSetting("linear", 2, "l2", 0.3),
    "neighbours": ModelSetting("neighbors", k=7, p=1),
    "boosting": ModelSetting("boosting", leaves=4),
    "kernel": ModelSetting("kernel", gamma=0.3, alpha=1.0),
    "weighted kernel": ModelSetting("kernel", weighted=True),
    "forest": ModelSetting("forest", leaf_rows=3),
}


def blend(*members):
    return ModelSetting("blend", members=members, weights=(1 / len(members),) * len(members))


@pytest.fixture(autouse=True)
def brief(monkeypatch):
    """The scripts repeat whatever rounds they are given, and compute no interval."""
    monkeypatch.setattr("genlab.analysis.search.candidates.ROUNDS", 10)
    monkeypatch.setattr("genlab.analysis.final.RESAMPLES", 1)


def table(classes):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 300))
    y = a + 2 * noise
    towns = [f"town {chr(97 + i % 20)}{chr(97 + i // 20)}" for i in rng.integers(40, size=300)]
    y += [ord(town[5]) % 3 for town in towns]
    ranks = y.argsort().argsort() * classes // 300
    return pd.DataFrame(
        {
            ODD: a,
            "_fold": np.where(b > 1, np.nan, b),
            "kind": rng.choice(["None", "=cmd", 'say "x",\ny', None], size=300),
            "<b>**sign**</b> $x$": rng.choice(["+ve", "-ve"], size=300),
            "town": towns,
            "day": rng.permutation(pd.date_range("2020", periods=300, freq="2D")),
            "site": np.arange(300) % 15,
            "y": np.array(["=low", "mid", "@high"])[ranks] if classes else y,
        }
    )


@cache
def plan_of(classes, score):
    return make_plan(table(classes), Options("y", folds=2, score=score))


def printed(bundle, folder, capsys):
    zipfile.ZipFile(io.BytesIO(bundle)).extractall(folder)
    assert "import genlab" not in (folder / "reproduce.py").read_text("utf-8")
    runpy.run_path(str(folder / "reproduce.py"))
    return [float(line.split()[-1]) for line in capsys.readouterr().out.splitlines()]


def check(plan, setting, folder, capsys, tolerance=1e-6):
    trial = try_setting(plan, setting)
    test = open_test(plan, trial.setting)
    found = printed(script_bundle(plan, trial, test), folder, capsys)
    assert found == pytest.approx([trial.scores[plan.metric], test.value], abs=tolerance)


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize(("classes", "score"), [(0, None), (2, "log_loss")])
def test_each_model_is_reproduced(name, classes, score, tmp_path, capsys):
    check(plan_of(classes, score), SETTINGS[name], tmp_path, capsys, 1e-4 if classes else 1e-6)


@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (0, {"time": "day", "score": "mae"}),
        (0, {"group": "site", "standardize": False, "score": "rmse"}),
        (2, {"time": "day", "score": "roc_auc"}),
        (3, {"group": "site"}),
        (3, {"max_rows": 150, "score": "roc_auc"}),
        (3, {"drop": ["a", "_fold", "day", "site", "town"], "score": "log_loss"}),
    ],
)
def test_each_split_and_score_is_reproduced(classes, options, tmp_path, capsys):
    frame = table(classes).rename(columns={ODD: "a"})
    plan = make_plan(frame, Options("y", folds=2, **options))
    penalty = "l1" if "drop" in options else "l2"
    check(plan, ModelSetting("linear", penalty=penalty, strength=0.5), tmp_path, capsys)


@pytest.mark.parametrize(("classes", "score"), [(0, None), (3, "log_loss")])
def test_a_blend_is_reproduced(classes, score, tmp_path, capsys):
    names = "degree 2", "kernel", "weighted kernel", "forest", "boosting"
    check(plan_of(classes, score), blend(*map(SETTINGS.get, names)), tmp_path, capsys, 1e-5)


@pytest.mark.parametrize("least", [0, 1])
def test_models_of_the_logarithm_are_reproduced(least, tmp_path, capsys):
    frame = table(0).assign(y=lambda t: np.exp(t.y / 2).round() + least)
    plan = make_plan(frame, Options("y", folds=2))
    logged = [replace(SETTINGS[name], log_target=True) for name in ("lasso", "degree 2", "kernel")]
    for setting in (logged[1], blend(*logged, SETTINGS["boosting"])):
        check(plan, setting, tmp_path, capsys)


@pytest.mark.parametrize("encoded", [False, True])
@pytest.mark.parametrize(("classes", "score"), [(0, None), (3, "log_loss")])
def test_a_user_s_model_is_reproduced(classes, score, encoded, tmp_path, capsys):
    model = RidgeClassifier() if classes else Ridge()
    if not encoded:
        columns = make_column_transformer((OneHotEncoder(), ["kind"]), ("passthrough", [ODD]))
        model = make_pipeline(columns, model)
    setting = ModelSetting("own", name=ODD, estimator=model, encoded=encoded)
    check(plan_of(classes, score), setting, tmp_path, capsys)


def test_a_threshold_and_a_constant_s_auc_are_reproduced(tmp_path, capsys):
    plan = make_plan(table(2), Options("y", folds=2, score="roc_auc", time="day"))
    check(plan, SETTINGS["baseline"], tmp_path, capsys)
    trial, test = try_setting(plan, SETTINGS["neighbours"]), open_test(plan, SETTINGS["neighbours"])
    held = at_threshold(plan, trial, 0.4)
    tested = held.on(test.y, test.predictions)
    expected = [trial.validation, held.recall, held.precision]
    expected += [test.value, tested.recall, tested.precision]
    found = printed(script_bundle(plan, trial, test, held), tmp_path, capsys)
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(("classes", "score", "recent"), [(0, None, None), (3, "roc_auc", 3)])
def test_a_panel_s_baseline_is_reproduced(classes, score, recent, tmp_path, capsys):
    frame = table(classes).assign(year=2000 + np.arange(300) // 15).query("site > 0 or year > 2016")
    frame = frame[["year", "y"]].assign(**{ODD: frame["site"]})
    plan = make_plan(frame, Options("y", folds=2, score=score))
    check(plan, ModelSetting("baseline", recent=recent, per_series=True), tmp_path, capsys)


def test_a_level_seen_only_in_the_test_rows_is_reproduced(tmp_path, capsys):
    frame, options = table(0), Options("y", folds=2)
    frame.loc[make_plan(frame, options).test.rows[::2], ["kind", "<b>**sign**</b> $x$"]] = "new"
    check(make_plan(frame, options), SETTINGS["degree 2"], tmp_path, capsys)


def test_samples_of_rows_are_reproduced(tmp_path, capsys, monkeypatch):
    for module in ("analysis.search.trials", "analysis.final", "export.script"):
        monkeypatch.setattr(f"genlab.{module}.max_train_rows", lambda plan, setting: 90)
    plan = make_plan(table(0), Options("y"))
    plan = replace(plan, folds=replace(plan.folds, max_scored=50))
    check(plan, LASSO, tmp_path, capsys)


def test_sealed_rows_stay_out_of_the_bundle():
    plan = make_plan(table(0), Options("y"))
    bundle = zipfile.ZipFile(io.BytesIO(script_bundle(plan, try_setting(plan, LASSO))))
    assert sorted(pd.read_csv(bundle.open("table.csv"))["y"]) == pytest.approx(sorted(plan.y))
