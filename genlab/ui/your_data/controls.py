"""The page's settings in order, with those of the study and of the what-ifs.

Columns and sheets are known by their positions, so that nothing of a table enters a link.
"""

from dataclasses import replace
from typing import Any

from genlab.analysis import Grouping
from genlab.analysis.text.wording import SCORE_NAMES
from genlab.analysis.thresholds import rarest_class
from genlab.evaluation.scores import SCORES
from genlab.language import lazy_gettext
from genlab.settings import Counter, Entries, Slider, Switch, Upload, Values
from genlab.tables import MAX_BYTES
from genlab.ui import common
from genlab.ui.common import viewing
from genlab.ui.your_data import model_controls, stages, table_controls
from genlab.ui.your_data.choices import (
    AUTO,
    PAGE,
    has_classes,
    plan,
    source,
)
from genlab.ui.your_data.table_controls import NEW_TABLE, NEW_TARGET, menu, named


def _splits(s: Values) -> dict[str, Any]:
    names, roles = source(s).columns, source(s).reading.roles
    offers = [Grouping("shuffled"), *stages.groupings(source(s), names[int(s.target)])]
    # Any number can stand for time: a year, a visit.
    numbers = [
        name for name in names[:100] if roles[name] == "numeric" and name != names[int(s.target)]
    ]
    options = {AUTO: lazy_gettext("As suggested")}
    for offer in offers + [Grouping("time", name) for name in numbers]:
        if offer.column is None:
            options[offer.kind] = lazy_gettext("Shuffled")
        else:
            options[f"{offer.kind}-{names.index(offer.column)}"] = (
                lazy_gettext("By {column}", column=offer.column)
                if offer.kind == "group"
                else lazy_gettext("Forward in {column}", column=offer.column)
            )
    return {"options": options}


def _scores(s: Values) -> dict[str, Any]:
    suited = [name for name, score in SCORES.items() if score.for_classes == has_classes(s)]
    return {
        "options": {AUTO: lazy_gettext("The usual")} | {name: SCORE_NAMES[name] for name in suited}
    }


def _threshold(s: Values) -> dict[str, Any]:
    return {"default": float(f"{rarest_class(plan(s))[1]:.4g}")} if plan(s).classes else {}


studying = viewing("answer", "advice", "what-if")

SETTINGS = [
    common.tabs(
        **{
            "answer": lazy_gettext("The answer"),
            "table": lazy_gettext("The table"),
            "advice": lazy_gettext("What would help"),
            "sliders": lazy_gettext("Sliders"),
            "what-if": lazy_gettext("What if"),
            "take-away": lazy_gettext("Take away"),
        }
    ),
    *table_controls.SETTINGS,
    menu(
        "split",
        lazy_gettext("Split"),
        {AUTO: ""},
        lazy_gettext("Study"),
        adapt=_splits,
        cleared_by=(*NEW_TABLE, "target"),
        shown=studying,
    ),
    menu(
        "score",
        lazy_gettext("Score"),
        {AUTO: ""},
        lazy_gettext("Study"),
        adapt=_scores,
        cleared_by=NEW_TARGET,
        shown=studying,
    ),
    replace(
        common.FOLDS, group=lazy_gettext("Study"), shown=viewing("answer", "advice", "sliders")
    ),
    Slider(
        "share",
        lazy_gettext("Share of rows"),
        1.0,
        0.05,
        1,
        0.05,
        group=lazy_gettext("Study"),
        cleared_by=NEW_TABLE,
        shown=lambda s: s.view == "what-if" or s.share < 1,
        help=lazy_gettext("Of the rows outside the test set."),
    ),
    Switch(
        "standardize",
        lazy_gettext("Standardise for the penalties"),
        True,
        group=lazy_gettext("Study"),
        shown=lambda s: s.view == "sliders" or not s.standardize,
    ),
    Entries(
        "use",
        lazy_gettext("Undo column choices"),
        {},
        group=lazy_gettext("Study"),
        cleared_by=NEW_TABLE,
        shown=lambda s: bool(s.use),
    ),
    *model_controls.SETTINGS,
    Slider(
        "threshold",
        lazy_gettext("Threshold"),
        0.5,
        0,
        1,
        0.005,
        adapt=_threshold,
        cleared_by=NEW_TARGET,
        shown=lambda s: s.view not in ("table", "advice") and plan(s).imbalanced,
        help=lazy_gettext(
            "The chance from which the rarest class is flagged. "
            "It starts at that class's base rate."
        ),
    ),
    Counter(
        "row",
        lazy_gettext("Row"),
        1,
        1,
        1,
        button=lazy_gettext("Next row"),
        group=lazy_gettext("One row"),
        shown=viewing("what-if"),
        cleared_by=NEW_TABLE,
        adapt=lambda s: {"max": len(plan(s).rows)},
        help=lazy_gettext("Counted among the rows outside the test set."),
    ),
    Entries(
        "cells",
        lazy_gettext("Undo edits"),
        {},
        group=lazy_gettext("One row"),
        private=True,
        cleared_by=(*NEW_TABLE, "row"),
        shown=lambda s: s.view == "what-if" and bool(s.cells),
    ),
    Slider(
        "first",
        lazy_gettext("First column listed"),
        1,
        1,
        1,
        group=lazy_gettext("Table"),
        cleared_by=NEW_TABLE,
        adapt=lambda s: {"max": len(source(s).columns)},
        shown=lambda s: s.view in ("table", "what-if") and len(source(s).columns) > PAGE,
    ),
    Upload(
        "second",
        lazy_gettext("Open rows to predict"),
        "",
        lazy_gettext("with the same columns"),
        MAX_BYTES,
        group=lazy_gettext("Second file"),
        adapt=named("second"),
        shown=viewing("take-away"),
    ),
]
