import importlib.metadata
import json
import os
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

import genlab
from genlab.cli import main


@pytest.fixture
def file(tmp_path):
    a, b, noise = np.random.default_rng(0).normal(size=(3, 100))
    frame = pd.DataFrame({"area": a, "age": b, "tax": (a + noise) / 5, "price": a + noise})
    frame.assign(street=np.arange(100) % 10).to_csv(tmp_path / "homes.csv", index=False)
    return str(tmp_path / "homes.csv")


@pytest.fixture
def brief(monkeypatch):
    monkeypatch.setattr("genlab.analysis.search.candidates.ROUNDS", 10)


def test_json_is_the_same_in_another_process_which_loads_no_streamlit(file, capsys):
    arguments = ["analyze", file, "--target", "price", "--folds", "2", "--json"]
    main(arguments)
    here = capsys.readouterr()
    code = "import sys, genlab.cli; genlab.cli.main(); assert 'streamlit' not in sys.modules"
    there = subprocess.run(
        [sys.executable, "-c", code, *arguments],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    assert there.stdout.decode() == here.out
    assert "Comparing models" in here.err
    result = json.loads(here.out)
    expected = {
        "rows": 100,
        "task": "regression",
        "split": "shuffled",
        "metric": "r2",
        "skill": True,
    }
    assert expected.items() <= result.items()
    assert result["columns"]["area"] == "numeric"
    assert (result["findings"][0]["code"], result["findings"][0]["columns"]) == ("leak", ["tax"])
    assert result["baseline"] < 0 < result["best"]["validation"] < 0.7
    assert {"model", "params", "test"} < set(result["best"])


@pytest.mark.usefixtures("brief")
def test_flags_reach_the_study_and_the_report_is_written(file, tmp_path, capsys):
    flags = [
        "--keep",
        "tax",
        "--drop",
        "age",
        "--drop",
        "area",
        "--group",
        "street",
        "--folds",
        "4",
    ]
    main(["analyze", file, "--target", "price", *flags, "--report", str(tmp_path / "out.html")])
    text = " ".join(capsys.readouterr().out.split())
    assert text.startswith("LEAK: “tax”")
    for words in ("For a new “street”", "R² 1.000", "4 folds", "from 1 of 4 other columns"):
        assert words in text
        assert words in (tmp_path / "out.html").read_text("utf-8")


@pytest.mark.usefixtures("brief")
def test_the_script_and_predictions_are_written(file, tmp_path):
    (new := tmp_path / "new.csv").write_text("area;age;street\n1,5;0;3\n-1,5;0;3\n")
    outputs = ["--script", str(tmp_path / "s.zip"), "--predict", str(new), str(tmp_path / "p.csv")]
    main(["analyze", file, "--target", "price", "--folds", "2", *outputs])
    assert pd.read_csv(tmp_path / "p.csv")["prediction"].tolist() == pytest.approx(
        [1.5, -1.5], abs=0.6
    )
    assert zipfile.ZipFile(tmp_path / "s.zip").namelist() == ["reproduce.py", "table.csv"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["homes.csv", "--target", "prise"], "did you mean “price”?"),
        (["homes.csv", "--target", "price", "--folds", "0"], "folds must be"),
        (["homes.csv", "--target", "price", "--report", "homes.csv"], "overwrite the table"),
        (["homes.csv", "--target", "price", "--report", "no/out.html"], "cannot be written"),
        (["homes.csv", "--target", "price", "--predict", "empty.csv", "empty.csv"], "overwrite"),
        (["homes.csv", "--target", "price", "--report", "x", "--script", "x"], "same name"),
        (["homes.csv", "--target", "price", "--threshold", "0.2"], "needs classes"),
        (["absent.csv", "--target", "price"], "absent.csv"),
        (["empty.csv", "--target", "price"], "empty"),
        (["header.csv", "--target", "price"], "no rows"),
        (["paper.csv", "--target", "price"], "PDF"),
    ],
)
@pytest.mark.usefixtures("file")
def test_bad_input_exits_with_2_and_one_sentence(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    for name, content in [("empty", ""), ("header", "area,price\n"), ("paper", "%PDF-1.7\n")]:
        (tmp_path / f"{name}.csv").write_text(content)
    with pytest.raises(SystemExit, match="2"):
        main(["analyze", *arguments])
    said = capsys.readouterr()
    assert (said.out, said.err.count("\n")) == ("", 1)
    assert cause in said.err


@pytest.mark.usefixtures("brief")
def test_a_doubt_about_the_file_names_the_flag_that_settles_it(tmp_path, capsys):
    rows = "".join(
        f"0{1 + i % 9}/0{1 + i * 5 % 7}/2020,{i * 7 % 11},{i % 5}.5\n" for i in range(12)
    )
    (file := tmp_path / "doubt.csv").write_text(f"when,x,y\n{rows}")
    with pytest.raises(SystemExit):
        main(["analyze", str(file), "--target", "y"])
    assert "(--day-first True or False)" in capsys.readouterr().err
    main(["analyze", str(file), "--target", "y", "--day-first", "true", "--json"])
    assert json.loads(capsys.readouterr().out)["columns"]["when"] == "date"


def test_the_encoding_is_detected_or_given(tmp_path, capsys, brief):
    rows = "".join(f"{'男女'[n % 2]},{n % 2 + n / 100}\n" for n in range(12))
    (file := tmp_path / "people.csv").write_text(f"sex,n\n{rows}", "gb18030")
    for flags, read in (([], "女"), (["--encoding", "cp1252"], "Å®")):
        main(["analyze", str(file), "--target", "sex", "--json", *flags])
        assert read in json.loads(capsys.readouterr().out)["classes"]


@pytest.mark.parametrize("flags", [["--report"], ["--script"], ["--predict", "homes.csv"]])
@pytest.mark.usefixtures("brief")
def test_a_failed_write_names_the_file_and_keeps_the_earlier_one(
    file, tmp_path, monkeypatch, capsys, flags
):
    resource = pytest.importorskip("resource")
    monkeypatch.chdir(tmp_path)
    (kept := tmp_path / "kept").touch(0o600)
    (tmp_path / "out").symlink_to(kept)
    main(arguments := ["analyze", file, "--target", "price", "--folds", "2", *flags, "out"])
    earlier, limits = kept.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert (len(earlier) > 1000, kept.stat().st_mode & 0o777) == (True, 0o600)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))  # as if the disk were full
    try:
        with pytest.raises(SystemExit, match="2"):
            main(arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert capsys.readouterr().err.endswith(": 'out'.\n")
    assert kept.read_bytes() == earlier
    assert sorted(os.listdir(tmp_path)) == ["homes.csv", "kept", "out"]


@pytest.mark.usefixtures("brief")
def test_the_version_and_the_report_need_no_installed_metadata(file, tmp_path, monkeypatch, capsys):
    find = importlib.metadata.Distribution.discover
    monkeypatch.setattr(
        importlib.metadata.Distribution,
        "discover",
        lambda **query: (each for each in find(**query) if each.name != "genlab"),
    )
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"genlab {genlab.__version__}\n"
    main(["analyze", file, "--target", "price", "--folds", "2", "--report", str(tmp_path / "r")])
    assert f"genlab {genlab.__version__}," in (tmp_path / "r").read_text("utf-8")


@pytest.mark.usefixtures("brief")
def test_a_flag_also_settles_a_doubt_about_the_rows_to_predict(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"2020-01-{1 + i * 7 % 28:02},{i * 7 % 11},{i % 5}.5\n" for i in range(12))
    (tmp_path / "old.csv").write_text(f"when,x,y\n{rows}")
    (tmp_path / "new.csv").write_text("when,x\n01/02/2020,3\n")
    arguments = ["analyze", "old.csv", "--target", "y", "--predict", "new.csv", "out.csv"]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "(--new-day-first True or False)" in capsys.readouterr().err
    for flag in ("--new-day-first", "--day-first"):
        main([*arguments, flag, "True"])
        assert "day first" in capsys.readouterr().err
        assert pd.read_csv("out.csv")["when"].tolist() == ["01/02/2020"]


def test_a_bug_does_not_pass_as_a_user_s_mistake(file, monkeypatch):
    monkeypatch.setattr("genlab.analysis.analyze", lambda *_, **__: np.ones(2) + np.ones(3))
    with pytest.raises(ValueError, match="broadcast"):
        main(["analyze", file, "--target", "price"])


def test_a_saved_study_predicts_as_the_study_did(file, brief, tmp_path, capsys):
    saved, first, second = (str(tmp_path / name) for name in ("s.genlab", "1.csv", "2.csv"))
    main(
        ["analyze", file, "--target=price", "--folds=2", "--save", saved, "--predict", file, first]
    )
    assert "contains the whole table" in capsys.readouterr().err
    new = pd.read_csv(file, dtype=str)
    new.loc[0, "area"] = "1860"
    new.to_csv(other := tmp_path / "new.txt", sep="!", index=False)
    main(["predict", saved, str(other), second, "--separator", "!"])
    assert "a warning on 1 of 100 rows" in capsys.readouterr().err
    before, after = (pd.read_csv(each, keep_default_na=False) for each in (first, second))
    pd.testing.assert_frame_equal(before[1:], after[1:], check_exact=True)
    assert list(after)[-4:] == ["prediction", "low", "high", "warning"]

    for arguments, problem in (
        ([saved, file, saved], "would overwrite the study"),
        ([saved, file, file], "would overwrite the table"),
        ([file, file, second], "not a saved study"),
        ([saved + "x", file, second], "No such file"),
    ):
        with pytest.raises(SystemExit, match="2"):
            main(["predict", *arguments])
        assert problem in capsys.readouterr().err
