"""The views that explain a study, and a study that is saved and opened again."""

import json
import threading
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

import genlab
from genlab import analysis
from genlab.analysis import saved
from genlab.analysis.explain.sentences import quantity
from genlab.errors import InputError
from genlab.lessons.your_data import choices, stages, uploads, what_if
from genlab.runtime.jobs import RequestScope
from genlab.runtime.session import File, Session
from genlab.settings import resolve
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson

LESSON = load_lesson("your_data")


@pytest.fixture(autouse=True, scope="module")
def brief_boosting():
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    size, age = rng.uniform(20, 120, (2, 150)).round(1)
    zone = rng.integers(101, 111, 150)
    town = rng.choice(["Ash", "Elm"], 150)
    rent = 10 * size + 200 * (zone % 2) + 50 * (town == "Elm") + rng.normal(0, 10, 150)
    return pd.DataFrame(
        {"age": age, "size": size, "zone": zone, "town": town, "rent": rent.round(2)}
    )


def session_with(content, name="rents.csv"):
    session = Session()
    session.put("file", uploads.opened(File(name, content)))
    return session


@pytest.fixture(scope="module")
def session(frame):
    return session_with(frame.to_csv(index=False).encode())


ZONES = {"roles": "2=category"}


@pytest.fixture
def page(look, session):
    return lambda click=None, **values: look("your_data", click, session, **ZONES | values)


def result(session, function, **values):
    with session.in_use():
        return function(resolve(LESSON.settings, ZONES | values).values)


def press(panel, key, text=""):
    return {"panel": panel, "key": key, "text": text}


def words(panel):
    return " ".join(f"{item['label']} {item['text']}" for item in panel["items"])


def controls(session, page="your_data", **values):
    reply = answer(load_lesson(page), {"values": values}, session)
    return {each["name"]: each for each in json.loads(reply["frame"]["json"])["controls"]}


def test_the_first_screen_is_plain_and_the_leaderboard_is_one_click_away(page, session):
    first, error = page().panels, result(session, choices.explanation).error
    assert quantity(error.model) in words(first["headline"])
    assert "R²" not in words(first["headline"])
    assert first["predicted"]["kind"] == first["importance"]["kind"] == "Chart"
    assert "R²" in words(page(press("headline", "models")).panels["standings"])
    assert set(page(full="models").panels) == {"headline", "models"}


def test_automatic_choices_say_what_they_chose(session):
    for target, task, score in ((4, "regression", "mse"), (3, "classification", "log_loss")):
        found = controls(session, view="table", target=target)
        names = dict(found["score"]["options"])
        assert found["task"]["options"][0][1] == f"Automatic ({task})"
        assert names["auto"] == f"Automatic ({names[score]})"
        assert result(session, choices.plan, target=target).score.name == score


def test_the_quick_models_answer_while_the_others_are_still_fitted(look, frame):
    reached, go_on, compare = threading.Event(), threading.Event(), analysis.compare

    def stalling(plan, *, progress, partial):
        def stall(so_far):
            partial(so_far)
            if len(so_far.trials) == 3:
                reached.set()
                go_on.wait(60)

        return compare(plan, progress=progress, partial=stall)

    session = session_with(frame.to_csv(index=False).encode())
    look("your_data", session=session, view="table")
    with patch("genlab.analysis.compare", stalling), RequestScope() as scope:
        while not reached.wait(0.05):
            look("your_data", session=session)
        early = look("your_data", session=session).panels
    go_on.set()
    scope.release()
    assert early["headline"]["items"][0]["label"] == "So far."
    assert early["predicted"]["kind"] == "Chart"


def test_a_click_on_a_bar_shows_that_column_s_effect(page):
    view = page({"panel": "importance", "at": [0, 1.2, 1, 1]})
    assert (view.query["view"], view.query["column"]) == ("matters", "2")
    assert "zone" in view.panels["effect"]["title"]


def test_a_slider_moves_the_prediction_by_the_true_slope(page, session):
    cases = []
    for size in (40, 60):
        view = page({"panel": "inputs", "at": [1, 0, 0, 0], "to": [1, size]}, view="what-if")
        first = view.panels["inputs"]["items"][0]
        assert (first["label"], first["place"], first["current"]) == ("size", size, True)
        dot = view.panels["row_curve"]["figure"]["data"][-1]
        cases.append((dot["x"][0], dot["y"][0]))
        assert quantity(dot["y"][0]) in words(view.panels["prediction"])
    assert np.diff(cases, axis=0)[0] == pytest.approx([20, 200], rel=0.03)


def test_a_value_outside_the_data_is_flagged(page):
    panels = page(press("inputs", "1", "1860"), view="what-if").panels
    assert "outside the data" in panels["row_curve"]["flag"]
    assert [each["label"] for each in panels["inputs"]["items"] if each["tone"] == "bad"] == [
        "size"
    ]


def test_a_row_s_number_is_the_table_s(page, session, frame):
    plan = result(session, choices.plan)
    sealed, usable = int(plan.test.rows.min()) + 1, sorted(plan.rows + 1)
    after = next(number for number in usable if number > sealed)
    for asked, notices in ((after, 0), (sealed, 1), (f">{sealed}", 0)):
        view = page(view="what-if", row=asked)
        assert len(view.notices) == notices
        assert view.panels["prediction"]["items"][0]["label"] == f"Row {after}."
        assert view.panels["inputs"]["items"][0]["place"] == frame["size"][after - 1]


def test_a_row_is_picked_by_search_by_a_click_or_as_typical(page, session, frame):
    model = result(session, choices.what_if)
    row = int(model.explanation.cases.rows[7])
    found = page(view="what-if", find=frame["rent"][row], cells="1=50")
    key = found.panels["matches"]["rows"][0][0]["key"]
    at = [model.explanation.cases.predicted[7], frame["rent"][row], 1, 1]
    for click, wanted in (
        (press("matches", key), row),
        ({"panel": "picker", "at": list(map(float, at))}, row),
        (press("prediction", "typical"), model.typical_row),
    ):
        view = page(click, **found.query)
        assert view.panels["prediction"]["items"][0]["label"] == f"Row {wanted + 1}."
        assert not {"cells", "find"} & set(view.query)


def test_a_change_for_a_segment_shifts_its_rows_by_the_true_amount(page, session, frame):
    used = frame.iloc[result(session, choices.plan).rows]
    values = {"view": "many-rows", "amount": 10, "where": 3}
    shift = result(session, what_if.shift_of, **values)
    assert shift.rows == used["town"].value_counts().max()
    assert (shift.after - shift.before).mean() == pytest.approx(100, rel=0.05)
    assert words(page(**values).panels["shifted"]).count("not cause and effect") == 1
    quarters = [
        result(session, what_if.shift_of, **values | {"where": 0, "segment": at}).rows
        for at in range(4)
    ]
    assert sum(quarters) == len(used)


def test_before_is_the_study_without_the_corrected_roles(page, session):
    before, after = page(view="changes").panels["before_and_after"]["rows"]
    assert float(before[5]) < float(after[5])
    assert result(session, choices.before).plan.roles["zone"] == "numeric"


def test_sliders_can_select_every_model_that_was_compared(page, session):
    compared = result(session, choices.comparison)
    for trial in compared.trials:
        with patch.object(stages, "chosen", return_value=trial):
            view = page(press("reading", "recommended"), view="sliders", full="mistakes")
        assert view.notices == []
        assert result(session, choices.slider_setting, **view.query) == trial.setting
    assert compared.trials[-1].setting.kind == "blend"
    for model in ("kernel", "forest", "boosting", "blend", "baseline"):
        panels = page(view="sliders", model=model).panels
        assert all("kind" in panel for panel in panels.values()), panels


def test_a_disabled_degree_gives_its_reason():
    degree = controls(Session(), view="table", table="digits")["degree"]
    assert not degree["enabled"]
    assert "weights" in degree["note"]


def test_lessons_say_why_the_table_is_not_on_offer(page, session):
    page(view="table")
    assert controls(session, "overfitting")["data"]["note"] == ""
    assert "classes" in controls(session, "grid_search")["data"]["note"]
    assert controls(Session(), "grid_search")["data"]["note"] == ""


def reopened(look, content, **values):
    """A saved study's views, with every search forbidden."""
    session = session_with(content, "study.genlab")
    link = session.files["file"].link() | values
    with patch("genlab.analysis.compare", side_effect=AssertionError):
        views = [look("your_data", None, session, **link | {"view": view}) for view in SAVED_VIEWS]
    assert [view.notices for view in views] == [[]] * len(views)
    return session, link, {name: panel for view in views for name, panel in view.panels.items()}


SAVED_VIEWS = ("answer", "table", "models", "matters", "advice", "failures")


def test_a_saved_study_comes_back_with_its_corrections_and_openings(look, frame):
    session, values = session_with(frame.to_csv(index=False).encode()), ZONES | {"use": "0=no"}
    for folds in (2, 3):
        look("your_data", press("sealed", "open"), session, view="take-away", folds=folds, **values)
    values |= {"folds": 3}
    shown = {}
    for view in SAVED_VIEWS:
        shown |= look("your_data", None, session, view=view, **values).panels
    content = result(session, LESSON.downloads["study.genlab"], **values)
    again, link, panels = reopened(look, content)
    assert panels == shown
    changed = look("your_data", press("sealed", "open"), again, **link | {"folds": "4"})
    assert result(again, choices.study, **changed.query).openings == 3


def test_a_study_saved_in_python_opens_on_the_page(look, frame):
    study = genlab.analyze(frame, "rent", drop=["age"], folds=3, seed=5, roles={"zone": "category"})
    session, link, panels = reopened(look, saved.to_bytes(study))
    assert all("kind" in panel for panel in panels.values()), panels
    assert quantity(study.explained.error.model) in words(panels["headline"])
    changed = result(session, choices.plan, **link | {"use": ""})
    assert "age" in changed.features
    assert changed.test.rows.tolist() == study.plan.test.rows.tolist()
    with pytest.raises(InputError, match="damaged"):
        uploads.opened(File("study.genlab", saved.to_bytes(study)[:-200]))
