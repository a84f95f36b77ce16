"""Whatever a link or a click asks for, each panel has an answer or a sentence on the cause.

`GENLAB_TRIALS=300 pytest tests/ui/test_every_page.py` tries at length.
"""

import json
import os
import random
import re
from urllib.parse import urlencode

import numpy as np
import plotly.graph_objects as go
import pytest

from genlab.data import Dataset
from genlab.lectures.positions import POSITIONS
from genlab.runtime.session import Session
from genlab.settings import Choice, Counter, Slider, Switch, resolve
from genlab.teaching.lesson import Click
from genlab.ui.board.answer import answer
from genlab.ui.pages import lesson_names, load_lesson

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TRIALS = int(os.environ.get("GENLAB_TRIALS", 8))
REPEATS = [
    "cross_validation.protocols.SAMPLES",
    "grid_search.compute.REPEATS",
    "grid_search.compute.TREES",
    "bias_variance.compute.FEATURE_DRAWS",
    "learning_curves.compute.DRAWS",
    "cross_validation.leakage.SAMPLES",
]
# The only causes for which a lesson may show nothing.
CAUSES = re.compile(
    "At least two training points|No test image is misread|At this degree the fit passes|An "
    "SVM needs"
)
NO_NUMBER = re.compile(r"\b(nan|inf)\b|∞|(?<![\w’])–|could not be computed")
NONSENSE = [
    *("", " ", "-", "nan", "inf", "-inf", "1e999", "-1e999", "1e-999", "-0", "0x10", "1,5", "2.5"),
    *("９", "true", "yours", "{degree}", "%s", "%", "<b>$x$", "\0", "1:2", "9" * 400, "a=b&c"),
]


def views(page):
    """The page's defaults in each of its tabs."""
    tabs = [
        s for s in load_lesson(page).settings.declared.values() if getattr(s, "kind", "") == "tabs"
    ]
    return [{tab.name: view} for tab in tabs for view in tab.options] or [{}]


VIEWS = [
    pytest.param(p, v, id="-".join([p, *v.values()])) for p in lesson_names() for v in views(p)
]
LESSON_VIEWS = [view for view in VIEWS if view.values[0] != "your_data"]


@pytest.fixture
def rng(monkeypatch, request, fresh_cache):
    """Also cuts the lessons' repeats."""
    for repeats in REPEATS:
        monkeypatch.setattr(f"genlab.lessons.{repeats}", 2)
    return random.Random(request.node.name)


def checked(page, asked, click=None, session=None):
    """The answer and its panels, once they are known to be sound."""
    reply = answer(load_lesson(page), {"values": asked, "click": click}, session)
    link = f"{page}?{urlencode(asked)} {click or ''}"
    assert not reply["waiting"], link
    for banner in reply["banners"]:
        assert not NO_NUMBER.search(banner["text"]), (banner, link)
    assert "could not be computed" not in " ".join(reply["notices"]), link
    panels = {}
    for name, part in reply["panels"].items():
        if "json" in part:
            check(panels.setdefault(name, json.loads(part["json"])), f"{name} of {link}")
        else:
            assert CAUSES.match(part["error"]), (name, part, link)
    return reply, panels


def check(panel, where):
    words = json.dumps(panel | {"figure": 0}, ensure_ascii=False)
    assert not NO_NUMBER.search(words), (words, where)
    if panel["kind"] == "Chart":
        layout, traces = panel["figure"]["layout"], panel["figure"]["data"]
        for axis in (layout["xaxis"], layout["yaxis"]):
            assert None not in axis["range"], where
            assert axis["range"][0] != axis["range"][1], where
        assert re.search(r"\d", json.dumps([t.get("z", t.get("y")) for t in traces])), where


def extremes(page, fixed, rng, session=None):
    """Random choices, with each slider at an end of its range, at its default or in between."""
    kind, asked = load_lesson(page).settings, dict(fixed)
    declared = kind.declared
    for name in sorted(declared, key=lambda name: not isinstance(declared[name], Choice)):
        with (session or Session()).in_use():
            setting = resolve(kind, asked).settings[name]
        if name in fixed or isinstance(setting, Counter):
            continue
        if isinstance(setting, Choice):
            slow = name == "data" and asked.get("model") in ("svm", "forest")  # minutes on digits
            asked[name] = rng.choice(list(setting.options)[slow:])
        elif isinstance(setting, Switch):
            asked[name] = rng.choice("01")
        elif isinstance(setting, Slider):
            between = setting.min + rng.random() ** 4 * (setting.max - setting.min)
            if setting.log:
                between = setting.min * (setting.max / setting.min) ** rng.random()
            asked[name] = rng.choice(
                [setting.min, setting.min, setting.max, setting.default, between]
            )
    return asked


@pytest.mark.parametrize(("page", "fixed"), VIEWS)
def test_the_first_view_is_valid_plotly_with_titled_axes(page, fixed):
    reply, panels = checked(page, fixed)
    assert (reply["notices"], panels.keys()) == ([], reply["panels"].keys())
    for panel in panels.values():
        if panel["kind"] == "Chart":
            layout = go.Figure(panel["figure"]).layout
            assert all(
                a.title.text or a.ticktext or a.visible is False
                for a in (layout.xaxis, layout.yaxis)
            )


@pytest.mark.parametrize(("page", "fixed"), LESSON_VIEWS)
def test_ends_of_ranges_odd_combinations_and_clicks(rng, page, fixed):
    lesson = load_lesson(page)
    for trial in range(TRIALS):
        asked = extremes(page, fixed | {"seed": trial // 8}, rng)
        charts, state = checked(page, asked)[1], resolve(lesson.settings, asked)
        for panel in (panel for panel in lesson.clicks if panel.__name__ in charts):
            layout = charts[panel.__name__]["figure"]["layout"]
            click = Click(place(layout["xaxis"], rng), place(layout["yaxis"], rng), 0.01, 0.01)
            for changed, value in lesson.clicks[panel](state.values, click).items():
                setting = state.settings[changed.name]
                assert setting.parse(setting.text(value))[1] == "", (asked, panel, click)


def place(axis, rng):
    at = rng.choice([*axis["range"], rng.uniform(*axis["range"])])
    return 10**at if axis["type"] == "log" else at


@pytest.mark.parametrize("fixed", views("your_data"), ids=lambda fixed: fixed["view"])
def test_ends_of_ranges_in_the_study(rng, fixed):
    # One small table and one viewer, since each new study takes a second.
    auto = dict.fromkeys(["task", "split", "score"], "auto")
    fixed, session = (
        fixed | auto | {"table": "iris", "target": rng.choice("04"), "folds": 3},
        Session(),
    )
    for _ in range(TRIALS // 4):
        checked("your_data", extremes("your_data", fixed, rng), session=session)


@pytest.mark.parametrize(("page", "fixed"), LESSON_VIEWS)
def test_malformed_links(rng, page, fixed):
    lesson = load_lesson(page)
    names = [name for name in lesson.settings.declared if name not in ("view", "seed")]
    s = resolve(lesson.settings, fixed).values
    panels = [panel.__name__ for row in lesson.view(s).rows for panel in row.panels]
    fixed = fixed | ({"data": "iris"} if page == "grid_search" else {})

    def spoilt():
        return {name: rng.choice(NONSENSE) for name in rng.choices(names, k=2)} | fixed

    for _ in range(TRIALS // 2):
        shell = {
            "pin": [urlencode(spoilt()), urlencode(fixed | {"pin": "pin=-"})],
            "tour": [rng.randint(0, len(POSITIONS) + 1)],
            "hide": [",".join(rng.sample(names + NONSENSE, 3))],
            "full": panels,
            "scenario": NONSENSE,
            "present": NONSENSE,
        }
        asked = spoilt() | {
            name: rng.choice(rng.choice([likely, likely, NONSENSE]))
            for name, likely in rng.sample(sorted(shell.items()), 3)
        }
        reply = checked(page, asked)[0]
        again = answer(lesson, {"values": reply["query"]})
        assert (again["query"], again["notices"]) == (reply["query"], []), asked


def test_drawn_points_anywhere(rng):
    far = [0, 0, 1, 1 + 2e-16, -3, 3, 1e-300, 40, -1e3, 1e8, 1e15, -1e15]
    for _ in range(3 * TRIALS):
        asked = extremes("overfitting", {}, rng)
        count = rng.choice([0, 1, 2, 5])
        asked["added"] = ",".join(f"{rng.choice(far)}:{rng.choice(far)}" for _ in range(count))
        rows = [-1, 0.5, 1e9, *range(rng.choice([1, 4, 5, 200]))]
        asked["removed"] = ",".join(map(str, rng.sample(rows, rng.randint(0, len(rows)))))
        checked("overfitting", asked)


@pytest.mark.parametrize(
    ("page", "fixed", "classes"),
    [
        ("overfitting", {"data": "yours"}, 0),
        ("regularization", {"data": "yours", "view": "penalties"}, 0),
        ("regularization", {"data": "yours", "view": "jitter"}, 0),
        ("grid_search", {"data": "yours", "model": "knn"}, 3),
        ("grid_search", {"data": "yours", "model": "svm"}, 2),
        ("logistic", {"table": "yours", "view": "weights"}, 2),
    ],
)
def test_awkward_tables_of_ones_own(rng, page, fixed, classes):
    for trial in range(TRIALS // 2):
        draw, rows = np.random.default_rng(trial), rng.choice([20, 21, 60])
        kinds = [
            draw.normal(size=rows),
            4e9 + draw.normal(size=rows),
            1e-9 * draw.normal(size=rows),
            np.arange(rows) == 0,
            np.arange(rows) % 2,
        ]
        X = np.column_stack(rng.choices(kinds, k=rng.choice([1, 2, 5]))).astype(float)
        rare = np.maximum(classes - 1 - np.arange(rows) // 2, 0)
        y = rng.choice([np.arange(rows) % classes, rare]) if classes else 1.0 * rng.choice(kinds)
        names = tuple(f"<b>{at}$" for at in range(X.shape[1]))
        session = Session(for_lessons=Dataset(X, y, names, "{y}", tuple("abc"[:classes])))
        checked(page, extremes(page, fixed, rng, session), session=session)
