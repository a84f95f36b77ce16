import gc
import io
import json
import weakref
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from genlab.analysis.explain.sentences import quantity
from genlab.analysis.text.wording import format_score
from genlab.lessons.your_data import choices, stages, uploads
from genlab.runtime import cache
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.ui.pages import load_lesson

NASTY = '<img src=x onerror=alert(1)> $a$ "b"'


@pytest.fixture(autouse=True, scope="module")
def brief_boosting():
    """Boosting's rounds are most of a small study's time, and no test here depends on them."""
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


def session_with(frame, **options):
    session = Session()
    session.put("file", File("mine.csv", frame.to_csv(index=False, **options).encode()))
    return session


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    size, age = rng.normal(size=(2, 90)).round(3)
    town = rng.choice(["Ash", "Elm"], 90)
    price = (3 * size + (town == "Elm") + 0.5 * rng.normal(size=90)).round(3)
    return pd.DataFrame({NASTY: size, "age": age, "town": town, "price": price})


@pytest.fixture(scope="module")
def session(frame):
    return session_with(frame, sep=";", decimal=",")


def press(panel, key, text=""):
    return {"panel": panel, "key": key, "text": text}


def words(panel):
    return " ".join(f"{item['label']} {item['text']}" for item in panel["items"])


def test_the_preview_says_how_the_file_was_read_and_takes_corrections(look, session):
    view = look("your_data", session=session, view="table")
    assert "90 rows and 4 columns" in words(view.panels["summary"])
    assert "separator: semicolon; decimals: 1,5" in words(view.panels["summary"])
    changed = look("your_data", press("roles", "1", "id"), session, view="table")
    assert changed.query == {"view": "table", "table": "yours", "roles": "1=id"}
    assert changed.panels["roles"]["rows"][1][1]["value"] == "id"
    assert "91 rows" in words(
        look("your_data", session=session, view="table", header="none").panels["summary"]
    )


def test_an_unreadable_file_is_a_sentence_and_loses_no_setting(look):
    session = Session()
    session.put("file", File("paper.csv", b"%PDF-1.7\n"))
    view = look("your_data", session=session, target=2)
    assert "PDF" in view.panels["headline"]["error"]
    assert view.query == {"target": "2", "table": "yours"}


def test_the_test_set_opens_on_request_and_later_openings_are_counted(look, frame):
    session = session_with(frame)

    def sealed(click=None, **values):
        return words(look("your_data", click, session, view="take-away", **values).panels["sealed"])

    assert "is sealed" in sealed()
    assert "95% interval" in sealed(press("sealed", "open"))
    assert "flatters" not in sealed(press("sealed", "open"))
    assert "no longer fresh" in sealed(folds=4)
    assert "2 different settings" in sealed(press("sealed", "open"), folds=4)
    session.put("file", File("again.csv", session.files["file"].content))  # no fresh start
    assert "would flatter" in sealed(folds=3)


def test_a_leak_heads_the_answer_and_can_be_put_back(look, frame):
    session = session_with(frame.assign(cents=frame["price"] * 100))
    first = look("your_data", session=session, target=3).panels["headline"]["items"][0]
    assert (first["label"], "cents" in first["text"]) == ("Leak.", True)
    back = look("your_data", press("headline", first["action"]["key"]), session, target=3)
    assert back.query == {"target": "3", "table": "yours", "use": "4=yes"}
    assert "R² 1.000" in words(
        look("your_data", None, session, view="models", **back.query).panels["standings"]
    )


def test_what_if_shows_before_beside_after(look, session):
    view = look("your_data", press("uses", "0"), session, view="changes", share=0.5)
    before, after = view.panels["before_and_after"]["rows"]
    assert (before[3:5], after[3:5]) == (["72", "3"], ["36", "2"])
    s = settings_of(session, **view.query)
    with session.in_use():
        caches = choices.before(s), choices.study_cache(s)
        scores = [stages.compare(cache).chosen.scores["r2"] for cache in caches]
    assert scores[0] > 0.9 > 0.2 > scores[1]
    assert [before[5], after[5]] == [format_score("r2", score) for score in scores]


def test_an_edited_row_moves_its_prediction_by_the_true_slope(look, session):
    s = settings_of(session)
    with session.in_use():
        model = choices.what_if(s).model
        row = choices.plan(s).frame.iloc[choices.plan(s).rows.min() + np.arange(1)]
    low, high = (model.predict(row.assign(**{NASTY: x}))["prediction"].item() for x in (0.5, 1.5))
    assert high - low == pytest.approx(3, abs=0.3)

    def edit(text):
        return look("your_data", press("inputs", "0", text), session, view="what-if")

    assert quantity(low) in words(edit("0,5").panels["prediction"])
    assert quantity(high) in words(edit("1,5").panels["prediction"])
    assert edit("tall").notices == [f"“tall” cannot be read like the other values of “{NASTY}”."]


def settings_of(session, **values):
    with session.in_use():
        return resolve(load_lesson("your_data").settings, values).values


def download(session, name, **values):
    with session.in_use():
        return load_lesson("your_data").downloads[name](settings_of(session, **values))


def test_a_second_file_gets_predictions(session, frame):
    session.put("second", File("new.csv", frame.drop(columns="price").to_csv(index=False).encode()))
    made = download(session, "genlab-predictions.csv")
    assert pd.read_csv(io.BytesIO(made))["prediction"].corr(frame["price"]) > 0.95


@pytest.mark.parametrize(
    ("fixed", "steps"),
    [
        ({}, [{"alpha": a} for a in (0.001, 1.3, 250)]),
        ({"model": "neighbors"}, [{"k": 2}, {"k": 9}]),
    ],
)
def test_a_slider_s_further_steps_need_no_further_fit(look, session, fixed, steps):
    seen = [look("your_data", session=session, view="sliders", **fixed).panels["reading"]]
    with patch("genlab.analysis.search.trials.resample", side_effect=AssertionError):
        for step in steps:
            panels = look("your_data", session=session, view="sliders", **fixed, **step).panels
            assert all("kind" in panel for panel in panels.values())
            assert panels["reading"] not in seen
            seen.append(panels["reading"])


def test_two_viewers_with_different_uploads_see_only_their_own(look, session, frame):
    theirs = frame.assign(price=-frame["price"]).rename(columns={NASTY: "secret"})
    other = session_with(theirs)  # the same file name, shape and settings
    for view in ("table", "sliders", "what-if"):
        mine, others = (
            json.dumps(look("your_data", session=d, view=view).panels) for d in (session, other)
        )
        assert ("onerror" in mine or "&lt;img" in mine, "secret" in mine) == (True, False)
        assert ("img" in others, "secret" in others) == (False, True)
    first, second = (
        pd.read_csv(io.BytesIO(download(d, "genlab-out-of-fold.csv"))) for d in (session, other)
    )
    assert first["actual"].tolist() == (-second["actual"]).tolist()


LESSONS = [
    ("3", "overfitting", {"data": "yours"}),
    ("3", "regularization", {"data": "yours"}),
    ("2", "grid_search", {"data": "yours"}),
    ("2", "logistic", {"view": "weights", "table": "yours"}),
    ("3", "your_data", {"view": "sliders"}),
]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("target", "page", "values"), LESSONS)
def test_lessons_take_the_table_as_text_and_keep_it_to_its_viewer(
    look, frame, monkeypatch, target, page, values
):
    session, shared = session_with(frame), cache.Store()
    monkeypatch.setattr(cache, "_shared", shared)
    look("your_data", session=session, view="take-away", target=target)
    view = look(page, session=session, **values)
    assert view.notices == []
    assert all("kind" in panel for panel in view.panels.values()), view.panels
    figures = json.dumps([panel.get("figure") for panel in view.panels.values()])
    assert "&lt;img" in figures
    assert "<img" not in figures
    assert not shared._alive

    rows = weakref.ref(session.for_lessons)
    session.put("file", None)
    gc.collect()
    assert rows() is None


def test_another_viewer_is_not_offered_the_table(look, session):
    look("your_data", session=session, view="take-away")
    assert "needs a file" in look("overfitting", data="yours").notices[0]


def test_the_threshold_drives_all_that_names_a_class(look, frame):
    dear = np.where(frame["price"] > frame["price"].quantile(0.8), "yes", "no")
    session = session_with(
        frame.assign(price=dear, age=frame[NASTY] + frame["age"]).drop(columns=NASTY)
    )

    def at(threshold, view, click=None):
        return look("your_data", click, session, view=view, threshold=threshold).panels

    assert at(0, "sliders")["mistakes"]["figure"]["data"][0]["z"] == [[0, 1], [0, 1]]
    assert at(1, "sliders")["mistakes"]["figure"]["data"][0]["z"] == [[1, 0], [1, 0]]
    assert "it is flagged as “yes”" in words(at(0, "what-if")["prediction"])
    assert "it is not flagged as “yes”" in words(at(1, "what-if")["prediction"])

    opening = press("sealed", "open")
    assert "at least 0.0% finds 100.0%" in words(at(0, "take-away", opening)["sealed"])
    assert "no longer fresh" in words(at(0.1, "take-away")["sealed"])  # or it could be tuned there
    assert "2 different settings" in words(at(0.1, "take-away", opening)["sealed"])
    report = download(session, "genlab-report.html", threshold=0.1).decode()
    assert report.count("at least 10.0% finds") == 2
    assert "Flagged from a chance of 10.0%." in report

    session.put(
        "second", File("new.csv", frame.assign(id=range(700, 790)).to_csv(index=False).encode())
    )
    for name in ("out-of-fold", "predictions"):
        made = download(session, f"genlab-{name}.csv", threshold=0.1)
        table = pd.read_csv(io.BytesIO(made), dtype={"id": str})
        assert table["flagged as yes from 10.0%"].equals(table["chance of yes"] >= 0.1)
    assert table["id"][0] == "700"


def test_a_doubt_about_the_file_points_to_its_menu(look):
    when = [f"0{1 + i % 9}/0{1 + i * 5 % 7}/2020" for i in range(12)]
    session = session_with(pd.DataFrame({"when": when, "y": np.arange(12) % 5 / 2}))
    assert (
        "under Reading"
        in look("your_data", session=session, view="table").panels["summary"]["error"]
    )
    assert "kind" in look("your_data", session=session, view="table", day_first=1).panels["summary"]


def test_only_a_file_that_no_control_can_mend_is_turned_away():
    uploads.opened(File("days.csv", b"day,y\n01/02/2024,5\n03/01/2024,7\n"))
    with pytest.raises(ValueError, match="not look like a table"):
        uploads.opened(File("letter.txt", LETTER))


LETTER = b"Dear Sir,\n\nThank you for your letter, which came today, with the tables.\n\nYours,\n"
