"""No setting gives an error, a NaN or an empty chart."""

import json
import random
import re

import plotly.graph_objects as go
import pytest

from genlab.settings import Choice, Counter, Slider, Switch, resolve
from genlab.ui.desk import Desk
from genlab.ui.lesson import lesson_names, load_lesson

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

TRIALS = 14
REPEATS = [
    "protocols.SAMPLES",
    "grid_search.REPEATS",
    "grid_search.TREES",
    "bias_variance.FEATURE_DRAWS",
    "learning_curves.DRAWS",
]


def views(page):
    """The page's defaults in each of its tabs."""
    tabs = [s for s in load_lesson(page).settings if getattr(s, "kind", "") == "tabs"]
    return [{tab.name: view} for tab in tabs for view in tab.options] or [{}]


VIEWS = [
    pytest.param(p, v, id="-".join([p, *v.values()])) for p in lesson_names() for v in views(p)
]


def check(view, asked):
    for name, panel in view.panels.items():
        assert "kind" in panel, (name, panel, asked)
        words = json.dumps({key: value for key, value in panel.items() if key != "figure"})
        assert not re.search(r"\b(nan|inf)\b", words), (name, words, asked)
        if panel["kind"] == "Chart":
            layout, traces = panel["figure"]["layout"], panel["figure"]["data"]
            for axis in (layout["xaxis"], layout["yaxis"]):
                assert None not in axis["range"], (name, asked)
                assert axis["range"][0] != axis["range"][1], (name, asked)
            marks = json.dumps([trace.get("z", trace.get("y")) for trace in traces])
            assert re.search(r"\d", marks), (name, asked)


def extremes(page, fixed, rng):
    """Random choices, with each slider at an end of its range, at its default or in between."""
    declared, asked = load_lesson(page).settings, dict(fixed)
    for name in [s.name for s in sorted(declared, key=lambda s: not isinstance(s, Choice))]:
        setting = resolve(declared, asked, desk=Desk()).settings[name]
        if name in fixed or isinstance(setting, Counter):
            continue
        if isinstance(setting, Choice):
            slow = name == "data" and asked.get("model") in ("svm", "forest")  # minutes on digits
            asked[name] = rng.choice(list(setting.options)[slow:])
        elif isinstance(setting, Switch):
            asked[name] = rng.choice("01")
        elif isinstance(setting, Slider):
            between = setting.min + rng.random() ** 4 * (setting.max - setting.min)
            asked[name] = rng.choice(
                [setting.min, setting.min, setting.max, setting.default, between]
            )
    return asked


@pytest.mark.parametrize(("page", "fixed"), VIEWS)
def test_the_first_view_is_valid_plotly_with_titled_axes(look, page, fixed):
    view = look(page, **fixed)
    check(view, fixed)
    assert view.notices == []
    for panel in view.panels.values():
        if panel["kind"] == "Chart":
            layout = go.Figure(panel["figure"]).layout
            assert all(
                a.title.text or a.ticktext or a.visible is False
                for a in (layout.xaxis, layout.yaxis)
            )


@pytest.mark.parametrize(("page", "fixed"), VIEWS)
def test_ends_of_ranges_and_odd_combinations(look, monkeypatch, page, fixed):
    # Fewer repeats keep this quick, and a seed of its own keeps them out of other tests' results.
    for repeats in REPEATS:
        monkeypatch.setattr(f"genlab.lessons.{repeats}", 3)
    rng, fixed = random.Random(0), fixed | {"seed": 77}
    if page == "your_data":  # one small table, since each new study takes a second
        fixed = {
            "view": fixed["view"],
            "table": "iris",
            "target": rng.choice("04"),
            "task": "auto",
            "split": "auto",
            "score": "auto",
            "folds": 3,
        }
    for _ in range(4 if page == "your_data" else TRIALS):
        asked = extremes(page, fixed, rng)
        check(look(page, **asked), asked)
