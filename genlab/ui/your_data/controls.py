"""The page's settings in order, with those of the study and of the what-ifs.

Columns and sheets are known by their positions, so that nothing of a table enters a link.
"""

from dataclasses import replace
from typing import Any

from genlab.analysis import Grouping
from genlab.analysis.thresholds import rarest
from genlab.analysis.wording import SCORE_NAMES
from genlab.evaluation.scores import SCORES
from genlab.language import later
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
    options = {AUTO: later("As suggested")}
    for offer in offers + [Grouping("time", name) for name in numbers]:
        if offer.column is None:
            options[offer.kind] = later("Shuffled")
        else:
            options[f"{offer.kind}-{names.index(offer.column)}"] = (
                later("By {column}", column=offer.column)
                if offer.kind == "group"
                else later("Forward in {column}", column=offer.column)
            )
    return {"options": options}


def _scores(s: Values) -> dict[str, Any]:
    suited = [name for name, score in SCORES.items() if score.for_classes == has_classes(s)]
    return {"options": {AUTO: later("The usual")} | {name: SCORE_NAMES[name] for name in suited}}


def _threshold(s: Values) -> dict[str, Any]:
    return {"default": float(f"{rarest(plan(s))[1]:.4g}")} if plan(s).classes else {}


studying = viewing("answer", "advice", "what-if")

SETTINGS = [
    common.tabs(
        **{
            "answer": later("The answer"),
            "table": later("The table"),
            "advice": later("What would help"),
            "sliders": later("Sliders"),
            "what-if": later("What if"),
            "take-away": later("Take away"),
        }
    ),
    *table_controls.SETTINGS,
    menu(
        "split",
        later("Split"),
        {AUTO: ""},
        later("Study"),
        adapt=_splits,
        cleared_by=(*NEW_TABLE, "target"),
        shown=studying,
    ),
    menu(
        "score",
        later("Score"),
        {AUTO: ""},
        later("Study"),
        adapt=_scores,
        cleared_by=NEW_TARGET,
        shown=studying,
    ),
    replace(common.FOLDS, group=later("Study"), shown=viewing("answer", "advice", "sliders")),
    Slider(
        "share",
        later("Share of rows"),
        1.0,
        0.05,
        1,
        0.05,
        group=later("Study"),
        cleared_by=NEW_TABLE,
        shown=lambda s: s.view == "what-if" or s.share < 1,
        help=later("Of the rows outside the test set."),
    ),
    Switch(
        "standardize",
        later("Standardise for the penalties"),
        True,
        group=later("Study"),
        shown=lambda s: s.view == "sliders" or not s.standardize,
    ),
    Entries(
        "use",
        later("Undo column choices"),
        {},
        group=later("Study"),
        cleared_by=NEW_TABLE,
        shown=lambda s: bool(s.use),
    ),
    *model_controls.SETTINGS,
    Slider(
        "threshold",
        later("Threshold"),
        0.5,
        0,
        1,
        0.005,
        adapt=_threshold,
        cleared_by=NEW_TARGET,
        shown=lambda s: s.view not in ("table", "advice") and plan(s).lopsided,
        help=later(
            "The chance from which the rarest class is flagged. "
            "It starts at that class's base rate."
        ),
    ),
    Counter(
        "row",
        later("Row"),
        1,
        1,
        1,
        button=later("Next row"),
        group=later("One row"),
        shown=viewing("what-if"),
        cleared_by=NEW_TABLE,
        adapt=lambda s: {"max": len(plan(s).rows)},
        help=later("Counted among the rows outside the test set."),
    ),
    Entries(
        "cells",
        later("Undo edits"),
        {},
        group=later("One row"),
        private=True,
        cleared_by=(*NEW_TABLE, "row"),
        shown=lambda s: s.view == "what-if" and bool(s.cells),
    ),
    Slider(
        "first",
        later("First column listed"),
        1,
        1,
        1,
        group=later("Table"),
        cleared_by=NEW_TABLE,
        adapt=lambda s: {"max": len(source(s).columns)},
        shown=lambda s: s.view in ("table", "what-if") and len(source(s).columns) > PAGE,
    ),
    Upload(
        "second",
        later("Open rows to predict"),
        "",
        later("with the same columns"),
        MAX_BYTES,
        group=later("Second file"),
        adapt=named("second"),
        shown=viewing("take-away"),
    ),
]
