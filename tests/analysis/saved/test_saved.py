"""A study comes back from its file as it was, and a bad file is refused in words."""

import io
import json
import pickle
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin

import genlab
from genlab import export
from genlab.analysis import saved, saved_format
from genlab.errors import InputError
from genlab.language import speaking, translate

# Saved from `analyze(homes(), "y", folds=2)`. It stands for people's files: never make it again.
VERSION_1 = Path(__file__).with_name("version-1.genlab")


def homes(rows=60):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "area": rng.integers(20, 120, rows),
            "age": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
            "town": rng.choice(["Ash", "Birch", "北京"], rows),
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
        }
    )
    return frame.assign(y=10 * frame["area"] + 60 * rng.normal(size=rows))


def assert_same(study, again, frame):
    assert again.to_dict() == study.to_dict()
    assert str(again) == str(study)
    pd.testing.assert_frame_equal(again.plan.frame, study.plan.frame, check_exact=True)
    pd.testing.assert_frame_equal(again.predict(frame), study.predict(frame), check_exact=True)


@pytest.mark.parametrize("kind", ["number", "classes", "in time", "sealed", "no skill"])
def test_a_study_comes_back_the_same(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(saved_format, "INLINE", 30)
    frame, flags = homes(), {"roles": {"town": "category"}}
    if kind == "classes":
        frame, flags = frame.assign(y=frame["y"] > 900), {"threshold": 0.3}
    elif kind == "in time":
        flags = {"time": "sold"}
    elif kind == "no skill":
        flags = {"drop": ["area"]}
    study = replace(genlab.analyze(frame, "y", folds=2, **flags), openings=3)
    if kind == "sealed":
        study = replace(study, test=None, explanation=None, openings=0)
    study.save(tmp_path / "homes.genlab")
    monkeypatch.setattr("genlab.analysis.search.trials.resample", None)  # nothing is searched again
    again = genlab.load_study(tmp_path / "homes.genlab")
    assert_same(study, again, frame)
    assert (again.openings, again.plan.options) == (study.openings, study.plan.options)
    assert again.advice.trial in again.comparison.trials
    assert again.what_if("age", add=1).equals(study.what_if("age", add=1))
    assert_same(study, pickle.loads(pickle.dumps(study)), frame)
    with speaking("zh"):
        assert again.answer == study.answer
        assert translate(again.comparison.chosen.label) == translate(study.comparison.chosen.label)


def test_a_version_1_file_still_opens():
    study = genlab.load_study(VERSION_1)
    result = study.to_dict()
    assert (result["rows"], result["test_rows"], result["skill"]) == (60, 12, True)
    assert result["best"]["validation"] == 0.93358026
    assert result["importance"][0]["column"] == "area"
    predicted = study.predict(study.plan.frame.head(2))["prediction"]
    assert predicted.tolist() == pytest.approx([1054.4004, 772.0616])
    assert "effect-0" in export.html_report(study)


@pytest.mark.parametrize("kind", saved_format.RECORDS)
def test_the_format_accounts_for_every_field(kind):
    listed = f"{saved_format.RECORDS[kind]} {saved_format.REMADE.get(kind, '')}".split()
    assert sorted(listed) == sorted(each.name for each in fields(kind))


def test_the_page_s_part_comes_back():
    study, settings = genlab.load_study(VERSION_1), {"target": 4, "use": "1=no"}
    content = saved.to_bytes(study, "房.csv", b"a,b", settings, {"decimal": ","})
    again = saved.from_bytes(content)
    assert (again.name, again.original, again.settings) == ("房.csv", b"a,b", settings)
    assert again.reading == {"decimal": ","}
    assert saved.is_saved_study(content)
    assert not saved.is_saved_study(export.script_bundle(study.plan, study.comparison.chosen))


class Oracle(RegressorMixin, BaseEstimator):
    def fit(self, X, y):
        self.level_ = np.mean(y - np.sin(X["area"]))
        return self

    def predict(self, X):
        return self.level_ + np.sin(X["area"])


def test_an_own_model_is_explained_but_not_stored(tmp_path):
    frame, models = homes(), {"mine": Oracle()}
    frame["y"] = np.sin(frame["area"]) + np.random.default_rng(1).normal(0, 0.1, len(frame))
    study = genlab.analyze(frame, "y", folds=2, models=models)
    assert study.comparison.chosen.name == "mine"
    assert study.importance.query("importance != 0")["column"].tolist() == ["area"]
    study.save(path := tmp_path / "own.genlab")
    assert b"Oracle" not in zipfile.ZipFile(path).read("study.json")
    assert_same(study, genlab.load_study(path, models=models), frame)
    without = genlab.load_study(path)
    assert without.to_dict() == study.to_dict()
    with pytest.raises(InputError, match=r"“mine”.*load_study"):
        without.predict(frame)


def edited(member, change, method=zipfile.ZIP_DEFLATED):
    """The version 1 file with one member changed, or left out if `change` gives None."""
    content = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(content, "w", method) as new:
        for name in old.namelist():
            if (data := change(old.read(name)) if name == member else old.read(name)) is not None:
                new.writestr(name, data)
    return content.getvalue()


def with_value(member, path, value):
    def change(data):
        whole = part = json.loads(data)
        *parents, last = (int(key) if key.isdecimal() else key for key in path.split("."))
        for key in parents:
            part = part[key]
        part[last] = value
        return json.dumps(whole)

    return edited(member, change)


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("comparison.trials.1.setting.kind", "os.system"),
        ("comparison.trials.1.setting.degree", 500),
        ("comparison.trials.1.name", {"message": "{a.__class__}", "fields": {"a": 1}}),
        ("comparison.trials.1.name", {"message": "{a:>999999999}", "fields": {"a": 1}}),
        ("comparison.trials.1.name", {"message": "{a}{a}", "fields": {"a": "x"}}),
        ("comparison.trials", []),
        ("plan", {"class": "subprocess.Popen"}),
        ("plan.rows", {"type": "object", "shape": [1], "values": [0]}),
        ("plan.rows", {"type": "int", "shape": [1], "values": [10**6]}),
        ("plan.rows", {"type": "int", "shape": [1], "file": "../table.parquet"}),
        ("plan.folds.fold.values.0", 10**9),
        ("plan.findings.0.code", "unheard of"),
        ("plan.formats", {}),
        ("explanation.columns.0.name", "absent"),
        ("openings", "many"),
    ],
)
def test_a_wrong_value_is_refused(path, value):
    with pytest.raises(InputError, match="damaged"):
        saved.from_bytes(with_value("study.json", path, value))


def test_other_bad_files_are_refused():
    whole = VERSION_1.read_bytes()
    middle = whole.index(b"PAR1") + 100
    for content, words in (
        (b"", "not a saved study"),
        (pickle.dumps({}), "not a saved study"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "damaged"),
        (edited("table.parquet", lambda data: None), "damaged"),
        (edited("study.json", lambda data: b"[" * 100_000), "damaged"),
        (edited("", None, zipfile.ZIP_BZIP2), "damaged"),
        (edited("study.json", lambda data: data + b" " * saved.MAX_JSON_BYTES), "unpacks to more"),
        (with_value("genlab.json", "version", 2), "newer genlab"),
    ):
        with pytest.raises(InputError, match=words):
            saved.from_bytes(content)


def test_a_failed_save_leaves_the_earlier_file(tmp_path, monkeypatch):
    def full(self, target):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "homes.genlab").write_bytes(b"earlier")
    monkeypatch.setattr(Path, "replace", full)
    with pytest.raises(OSError, match="No space"):
        genlab.load_study(VERSION_1).save(path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"earlier"]
