"""Tables that a lecturer offers to every viewer with `--data`."""

import json

import numpy as np
import pandas as pd
import pytest

from genlab import cli
from genlab.data import course
from genlab.errors import InputError
from genlab.language import speaking, translate
from genlab.lessons.your_data import choices
from genlab.lessons.your_data.course import offer
from genlab.runtime.session import Session
from genlab.settings import Choice, resolve
from genlab.ui.board.downloads import download
from genlab.ui.pages import lesson_names, load_lesson

RANDOM = np.random.default_rng(0)
FLATS = pd.DataFrame({"area": RANDOM.uniform(30, 120, 120), "age": RANDOM.uniform(0, 90, 120)})
FLATS["lift"] = np.where(FLATS.age + RANDOM.normal(0, 25, 120) < 45, "yes", "no")
FLATS["price"] = 3 * FLATS.area - FLATS.age + RANDOM.normal(0, 30, 120)
SUITED = [
    ("overfitting", {"data": "flats", "x": "1"}),
    ("learning_curves", {"data": "flats"}),
    ("cross_validation", {"data": "flats"}),
    ("regularization", {"data": "flats"}),
    ("grid_search", {"data": "flats-2"}),
    ("logistic", {"view": "weights", "table": "flats-2"}),
]


@pytest.fixture(autouse=True)
def flats(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(course, "TABLES", {})
    FLATS.to_csv("flats.csv", index=False)


def test_names_come_from_the_files_and_never_clash():
    files = ["iris.csv", "Yours.csv", "My Flats (2024).csv", "房价.csv", "a=b.csv", "+.csv"]
    for file in files:
        FLATS.to_csv(file, index=False)
    names = offer([*files, "iris.csv", "a=b.csv=age"])
    assert names == [
        "iris-2",
        "yours-2",
        "my-flats-2024",
        "房价",
        "a-b",
        "table",
        "iris-3",
        "a-b-2",
    ]
    assert [course.TABLES[name].target for name in ("a-b", "a-b-2")] == ["price", "age"]


def test_every_built_in_choice_of_data_is_reserved():
    for page in lesson_names():
        for name, setting in load_lesson(page).settings.declared.items():
            if name in ("data", "table") and isinstance(setting, Choice):
                assert set(setting.options) <= course.RESERVED


@pytest.mark.parametrize(("page", "values"), SUITED)
def test_a_lesson_that_suits_shows_the_table_and_explains_its_code_button(look, page, values):
    offer(["flats.csv", "flats.csv=lift"])
    view = look(page, **values)
    assert (view.notices, view.query) == ([], values)
    assert [panel for panel in view.panels.values() if "kind" not in panel] == []
    assert "Your table" not in json.dumps(view.panels)
    with pytest.raises(InputError, match="table of your course"):
        download(load_lesson(page), {"values": values, "script": True})


def test_a_link_says_whether_its_table_is_absent_or_unsuited(look):
    offer(["flats.csv=lift"])
    assert "does not suit" in look("overfitting", data="flats").notices[0]
    assert "no table “houses”" in look("overfitting", data="houses").notices[0]
    settings = load_lesson("your_data").settings
    assert "no table “houses”" in resolve(settings, {"table": "houses"}).notices[0]


def test_viewers_share_one_study_whose_test_rows_no_lesson_sees(look):
    offer(["flats.csv=age"])
    studies = []
    for viewer in (Session(), Session()):
        assert look("your_data", session=viewer, table="flats", view="table").notices == []
        with viewer.in_use():
            s = resolve(load_lesson("your_data").settings, {"table": "flats"}).values
            studies.append(choices.study_cache(s))
    assert studies[0] is studies[1]
    plan, shown = studies[0].plan, course.TABLES["flats"].for_lessons
    assert plan.target == "age"
    assert np.sort(shown.y) == pytest.approx(np.sort(FLATS.age.drop(plan.test.rows)))
    with speaking("zh"):
        assert translate(shown.credit).startswith("flats.csv：")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--data", "absent.csv"], "absent.csv"),
        (["--data", "absent.csv=price"], "'absent.csv'"),
        (["--data", "empty.csv"], "empty.csv: "),
        (["--data", "flats.csv=rent"], "rent"),
        (["--lecture", "absent.md"], "absent.md"),
        (["--lecture", "week.md"], "no table “flats”"),
    ],
)
def test_a_bad_file_stops_the_command_with_one_line(arguments, cause, tmp_path, capsys):
    (tmp_path / "empty.csv").touch()
    (tmp_path / "week.md").write_text("# Week\n\n## Flats\n/?data=flats\n")
    with pytest.raises(SystemExit, match="2"):
        cli.main(["--no-browser", *arguments])
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_server_reads_its_arguments_once():
    for _ in range(2):
        cli.offer_tables(["--open-browser", "--data", "flats.csv", "--lecture=week.md"])
    assert list(course.TABLES) == ["flats"]


def test_an_exported_lecture_says_that_it_holds_the_table(tmp_path, capsys):
    (tmp_path / "week.md").write_text("# Week\n\n## Flats\n/?data=flats&full=fit\nControls: none\n")
    cli.main(["export", "week.md", "week.html", "--data", "flats.csv"])
    assert "flats.csv" in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "week.html").read_text("utf-8").lower().startswith("<!doctype html>")
