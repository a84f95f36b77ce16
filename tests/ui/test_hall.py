import json
import re
from socket import AF_INET
from types import SimpleNamespace
from urllib.parse import urlencode

import pytest

from genlab.errors import InputError
from genlab.lectures.positions import POSITIONS
from genlab.ui.board.answer import answer
from genlab.ui.board.downloads import download
from genlab.ui.pages import lesson_names, load_lesson
from genlab.ui.server import sharing

SCENES = [position.scene for position in POSITIONS]


def reply(page, locale=None, **values):
    found = answer(load_lesson(page), {"values": values, "locale": locale})
    return found | {"frame": json.loads(found["frame"]["json"])}


@pytest.mark.parametrize(
    ("locale", "values", "title", "query"),
    [
        ("zh-CN", {}, "过拟合", {}),
        ("de-DE", {}, "Overfitting", {}),
        ("en-GB", {"lang": "zh-CN"}, "过拟合", {"lang": "zh"}),
        ("zh-CN", {"lang": "en"}, "Overfitting", {"lang": "en"}),
    ],
)
def test_the_language_follows_the_link_and_then_the_browser(locale, values, title, query):
    found = reply("overfitting", locale, **values)
    assert (found["frame"]["title"], found["query"]) == (title, query)


def test_a_link_can_hide_controls_and_fill_the_screen():
    frame = reply("overfitting", hide="rows,noise", full="fit")["frame"]
    shown = {control["name"] for control in frame["controls"] if control["shown"]}
    assert "degree" in shown
    assert not shown & {"rows", "noise"}
    assert [row["panels"] for row in frame["rows"]] == [["verdict", "scores"], ["fit"]]


def test_a_pin_draws_the_old_fit_behind_the_new_and_keeps_its_scores(look):
    then = look("overfitting", data="line").panels["fit"]["figure"]["data"]
    now = look("overfitting", data="line", degree=1, pin="data=line").panels["fit"]["figure"][
        "data"
    ]
    old_fit = next(trace["y"] for trace in then if trace["name"] == "fit")
    assert [trace["line"]["color"] for trace in now if trace["y"] == old_fit] == ["var(--muted)"]
    assert "167.94" in reply("overfitting", degree=1, pin="data=line")["banners"][0]["text"]


@pytest.mark.parametrize("page", lesson_names())
def test_any_page_can_be_pinned(look, page):
    assert all("kind" in panel for panel in look(page, pin="-").panels.values())
    assert re.search(r"\d", reply(page, pin="-")["banners"][0]["text"])


def test_a_question_hides_its_answer():
    position, stop = next((at, stop) for at, stop in enumerate(SCENES, 1) if stop.hidden)
    found = reply(stop.page, **stop.settings, tour=position)
    assert all("Hidden until" in found["panels"][name]["json"] for name in stop.hidden)
    assert found["query"] == {**stop.settings, "tour": str(position)}
    values = found["query"]
    for wanted in ({"chart": "error_by_degree"}, {"script": True}):
        with pytest.raises(InputError, match="Hidden until"):
            download(load_lesson(stop.page), {"values": values, **wanted})
    assert download(load_lesson(stop.page), {"values": values, "chart": "fit"})


def test_a_pin_gives_no_hidden_answer_away():
    for position, stop in enumerate(SCENES, 1):
        if stop.hidden:
            asking = reply(
                stop.page, **stop.settings, tour=position, pin=urlencode(stop.settings) or "-"
            )
            revealed = reply(stop.page, **stop.settings)["panels"]
            hidden = [json.loads(revealed[name]["json"]) for name in stop.hidden]
            words = [
                panel[key] for panel in hidden for key in ("label", "sentence") if key in panel
            ]
            words += [row[1] for panel in hidden for row in panel.get("rows", ())]
            assert not [each for each in words if each in asking["banners"][-1]["text"]]


@pytest.mark.parametrize(
    ("link", "bound_to", "expected"),
    [
        ("http://127.0.0.1:8501/?k=3", "127.0.0.1", None),
        ("http://localhost:8501/?k=3", "0.0.0.0", "http://192.0.2.7:8501/?k=3"),
        ("https://course.example/ml/?k=3", "127.0.0.1", "https://course.example/ml/?k=3"),
    ],
)
def test_there_is_a_qr_code_only_for_a_link_that_others_can_open(
    monkeypatch, link, bound_to, expected
):
    interfaces = {"lo": "127.0.0.1", "docker0": "192.0.2.1", "eth0": "192.0.2.7"}
    addresses = {
        name: [SimpleNamespace(family=AF_INET, address=each)] for name, each in interfaces.items()
    }
    monkeypatch.setattr("psutil.net_if_addrs", lambda: addresses)
    running = dict.fromkeys(interfaces, SimpleNamespace(isup=True))
    monkeypatch.setattr("psutil.net_if_stats", lambda: running)
    found = sharing.shared(link, bound_to)
    assert (found["link"], "qr" in found) == (expected or link, bool(expected))


def test_a_pin_of_other_data_is_not_drawn(look):
    assert look("overfitting", data="mpg", pin="-").panels == look("overfitting", data="mpg").panels
