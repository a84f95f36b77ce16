import json
from dataclasses import replace

import pytest

from genlab.charts.panels import Verdict
from genlab.errors import InputError
from genlab.runtime.jobs import Pending
from genlab.settings import Settings, Slider, Switch
from genlab.teaching.lesson import Row, View
from genlab.ui.board.answer import answer
from genlab.ui.pages import load_lesson


def steady(s):
    return Verdict("Steady", "The same at every setting.")


def moody(s):
    if s.n:
        raise [InputError("Too few rows."), ValueError("/secret"), Pending(0.25)][s.n - 1]
    return Verdict("Fine", "")


class Moods(Settings):
    n = Slider("n", 0, 0, 3)


LESSON = replace(
    load_lesson("overfitting"),
    settings=Moods,
    view=lambda s: View("", [Row([steady, moody])]),
    clicks={steady: lambda s, at: {Moods.n: 1 // int(at.x)}},
)


def test_only_what_changed_is_sent_again():
    first = answer(LESSON, {})
    has = {name: part["stamp"] for name, part in first["panels"].items()}
    second = answer(LESSON, {"has": {"steady": has["steady"], "moody": "old"}})
    assert second["panels"] == {
        "steady": {"stamp": has["steady"]},
        "moody": first["panels"]["moody"],
    }


def test_a_failing_panel_becomes_a_sentence_and_spares_the_others(caplog):
    replies = [answer(LESSON, {"values": {"n": n}})["panels"] for n in (1, 2, 3)]
    assert [reply["moody"] for reply in replies] == [
        {"error": "Too few rows."},
        {"error": "This could not be computed (ValueError). Try other settings."},
        {"progress": 0.25},
    ]
    assert all(json.loads(reply["steady"]["json"])["label"] == "Steady" for reply in replies)
    assert [str(record.exc_info[1]) for record in caplog.records] == ["/secret"]  # only the bug


def test_a_click_sets_values_and_a_failing_one_loses_none():
    def click(x):
        return answer(
            LESSON, {"values": {"n": 3}, "click": {"panel": "steady", "at": [x, 0, 1, 1]}}
        )

    assert click(1)["query"] == {"n": "1"}
    assert click(0)["query"] == {"n": "3"}
    assert "could not be computed" in click(0)["notices"][0]


def test_names_that_the_page_lacks_get_a_notice_and_leave_the_link(look):
    view = look("overfitting", hide="noise,nose", full="fits", scenario="none", degree=3)
    assert view.query == {"degree": "3", "hide": "noise"}
    assert [notice.split("“")[1][:4] for notice in view.notices] == ["nose", "fits", "none"]


def test_two_panels_with_one_name_are_refused():
    def other(s):
        return Verdict("Another", "")

    other.__name__ = steady.__name__
    with pytest.raises(TypeError, match="Two panels are named steady"):
        View("", [Row([steady]), Row([other])])
    with pytest.raises(TypeError, match="Two panels are named steady"):
        replace(LESSON, edits={other: lambda s, key, text: {}})


@pytest.mark.parametrize("where", ["shown", "enabled", "adapt"])
@pytest.mark.parametrize("problem", [ValueError("a bug"), InputError("A message."), Pending(0.5)])
def test_a_bug_in_a_condition_or_an_adaptation_is_logged(caplog, where, problem):
    def failing(s):
        raise problem

    class Faulty(Moods):
        unread = Switch("No panel reads this", False, **{where: failing})

    reply = answer(replace(LESSON, settings=Faulty), {})
    assert all("json" in part for part in reply["panels"].values())
    logged = [record.exc_info[1] for record in caplog.records]
    assert logged == [problem] * (type(problem) is ValueError)
