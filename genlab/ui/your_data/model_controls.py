"""The settings of the one model that the Sliders view fits."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from genlab import analysis
from genlab.language import lazy_gettext
from genlab.settings import Choice, Slider, Values
from genlab.ui import common
from genlab.ui.common import viewing
from genlab.ui.your_data.choices import (
    has_classes,
    plan,
)
from genlab.ui.your_data.table_controls import NEW_TARGET


def _strength(s: Values) -> dict[str, Any]:
    values = analysis.strengths(plan(s), "l2" if s.penalty == "none" else s.penalty)
    return {"min": values[0], "max": values[-1], "default": values[len(values) // 2]}


def _sliding(
    model: str, also: Callable[[Values], bool] = lambda s: True
) -> Callable[[Values], bool]:
    return lambda s: s.view == "sliders" and s.model == model and also(s)


SETTINGS = [
    Choice(
        "model",
        lazy_gettext("Model"),
        "linear",
        {"linear": lazy_gettext("Linear"), "neighbors": lazy_gettext("Neighbours")},
        shown=viewing("sliders"),
    ),
    replace(
        common.DEGREE,
        default=1,
        min=1,
        shown=_sliding("linear"),
        cleared_by=NEW_TARGET,
        adapt=lambda s: {"max": analysis.degrees(plan(s))[-1]},
        enabled=lambda s: len(analysis.degrees(plan(s))) > 1,
    ),
    Choice(
        "penalty",
        lazy_gettext("Penalty"),
        "l2",
        {
            "none": lazy_gettext("None"),
            "l2": "L2",
            "l1": "L1",
            "elasticnet": lazy_gettext("Elastic net"),
        },
        shown=_sliding("linear"),
    ),
    *(
        replace(
            common.ALPHA,
            name=name,
            label=label,
            help=text,
            adapt=_strength,
            cleared_by=(*NEW_TARGET, "penalty"),
            enabled=lambda s: s.penalty != "none",
            shown=_sliding("linear", has_classes if name == "C" else lambda s: not has_classes(s)),
        )
        for name, label, text in [
            ("alpha", "Alpha", common.ALPHA.help),
            ("C", "C", lazy_gettext("A small C is a strong penalty.")),
        ]
    ),
    Slider(
        "k",
        "k",
        5,
        1,
        100,
        shown=_sliding("neighbors"),
        cleared_by=NEW_TARGET,
        adapt=lambda s: {"max": analysis.neighbor_counts(plan(s))[-1]},
    ),
    Slider("p", "p", 2, 1, 5, shown=_sliding("neighbors")),
]
