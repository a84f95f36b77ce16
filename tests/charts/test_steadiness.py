"""The board redraws several times faster while only a chart's marks change."""

import json
from itertools import pairwise

import pytest

from genlab.experiments.fitting import ALPHAS

MARKS = ("x", "y", "z", "text", "customdata")
NEAR = [alpha for alpha in ALPHAS if 1e-3 <= alpha <= 1e3][::4]


def frame(panel):
    traces = panel["figure"]["data"]
    styles = [{key: trace[key] for key in trace if key not in MARKS} for trace in traces]
    return json.dumps([styles, panel["figure"]["layout"]])


@pytest.mark.parametrize(
    ("page", "fixed", "slider", "values"),
    [
        ("overfitting", {}, "degree", range(31)),
        ("overfitting", {"penalty": "l2"}, "alpha", NEAR),
        ("regularization", {}, "degree", range(1, 31)),
        ("regularization", {}, "alpha", NEAR),
    ],
)
def test_only_the_weights_axes_move_and_those_seldom(look, page, fixed, slider, values):
    views = [look(page, **fixed, **{slider: value}).panels for value in values]
    for name in (name for name, panel in views[0].items() if panel["kind"] == "Chart"):
        changes = sum(frame(old[name]) != frame(new[name]) for old, new in pairwise(views))
        scaled = name.startswith(("coefficients", "weights", "paths"))
        assert changes <= (len(values) // 3 if scaled else 0), name
