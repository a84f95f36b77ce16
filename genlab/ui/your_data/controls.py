"""The page's settings.

Columns and sheets are known by their positions, so that nothing of a table enters a link.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from genlab import analysis
from genlab.analysis import Grouping, Setting
from genlab.analysis.target import CLASS_NAME
from genlab.analysis.wording import SCORE_NAMES
from genlab.evaluation.scores import SCORES
from genlab.language import later
from genlab.settings import Choice, Counter, Entries, Slider, Switch, Upload, Values
from genlab.tables import MAX_BYTES
from genlab.ui import common
from genlab.ui.common import OWN, viewing
from genlab.ui.your_data import stages
from genlab.ui.your_data.choices import (
    AUTO,
    BUILT_IN,
    PAGE,
    READING,
    as_guessed,
    bench,
    plan,
    sheets,
    source,
)

NEW_TABLE = ("file", "table", "sheet", "header", "separator")  # these change what the columns are


def _tables(s: Values) -> dict[str, Any]:
    return (
        {"options": {OWN: later("Your table"), **BUILT_IN}, "default": OWN}
        if "file" in s.desk.files
        else {}
    )


def _targets(s: Values) -> dict[str, Any]:
    roles = as_guessed(s).reading.roles
    usable = [at for at, role in enumerate(roles.values()) if role in ("numeric", "category")]
    named = (
        [at for at in usable if CLASS_NAME.fullmatch(list(roles)[at])] if len(usable) < 200 else []
    )
    default = (named or usable or [0])[-1]
    return {"options": {str(at): name for at, name in enumerate(roles)}, "default": str(default)}


def _splits(s: Values) -> dict[str, Any]:
    names, roles = source(s).columns, source(s).reading.roles
    offers = [Grouping("shuffled"), *stages.groupings(source(s), names[int(s.target)])]
    # Any number can stand for time: a year, a visit.
    numbers = [
        name for name in names[:100] if roles[name] == "numeric" and name != names[int(s.target)]
    ]
    options = {AUTO: later("As the table suggests")}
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
    suited = [name for name, score in SCORES.items() if score.for_classes == _has_classes(s)]
    return {"options": {AUTO: later("The usual")} | {name: SCORE_NAMES[name] for name in suited}}


def _has_classes(s: Values) -> bool:
    task = stages.task_of(source(s), source(s).columns[int(s.target)]) if s.task == AUTO else s.task
    return task == "classification"


def _strength(s: Values) -> dict[str, Any]:
    values = analysis.strengths(plan(s), "l2" if s.penalty == "none" else s.penalty)
    return {"min": values[0], "max": values[-1], "default": values[len(values) // 2]}


def _threshold(s: Values) -> dict[str, Any]:
    if not plan(s).classes:
        return {}
    baseline = stages.tried(bench(s), Setting("baseline"))
    return {"default": float(f"{analysis.at_threshold(plan(s), baseline).base_rate:.4g}")}


def _named(slot: str) -> Callable[[Values], dict[str, Any]]:
    return lambda s: {"current": s.desk.files[slot].name} if slot in s.desk.files else {}


def _sliding(
    model: str, also: Callable[[Values], bool] = lambda s: True
) -> Callable[[Values], bool]:
    return lambda s: s.view == "sliders" and s.model == model and also(s)


def _reading(s: Values) -> bool:
    return s.view == "table" and s.table == OWN


def _menu(name: str, label: str, options: dict[str, str], group: str, **more: Any) -> Choice:
    more.setdefault("cleared_by", NEW_TABLE)
    return Choice(name, label, next(iter(options), ""), options, "menu", group=group, **more)


studying = viewing("answer", "advice", "what-if")
per_target = (*NEW_TABLE, "target", "task")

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
    Upload(
        "file",
        later("Open your own file"),
        "",
        later("or drop it, or paste cells"),
        MAX_BYTES,
        anywhere=True,
        then=(("view", "table"), ("pin", "")),
        group=later("Table"),
        adapt=_named("file"),
        shown=viewing("answer", "table"),
        help=later(
            "CSV or other text, Excel or Parquet. It stays in the server's memory, "
            "for this tab alone."
        ),
    ),
    _menu("table", later("Table"), BUILT_IN, later("Table"), adapt=_tables, cleared_by=("file",)),
    _menu(
        "target",
        later("Target"),
        {},
        later("Table"),
        adapt=_targets,
        help=later("The column to predict."),
    ),
    _menu(
        "task",
        later("Task"),
        {
            AUTO: later("As it looks"),
            "regression": later("Regression"),
            "classification": later("Classification"),
        },
        later("Table"),
        cleared_by=(*NEW_TABLE, "target"),
        shown=viewing("answer", "table"),
    ),
    _menu(
        "sheet",
        later("Sheet"),
        {AUTO: later("Detect")},
        later("Reading"),
        cleared_by=("file", "table"),
        shown=lambda s: _reading(s) and len(sheets(s)) > 1,
        adapt=lambda s: {
            "options": {AUTO: later("Detect")}
            | {str(at): name for at, name in enumerate(sheets(s))}
        },
    ),
    *(
        _menu(
            name,
            label,
            {AUTO: later("Detect")} | {key: shown for key, (shown, _) in values.items()},
            later("Reading"),
            cleared_by=("file", "table"),
            shown=_reading,
        )
        for name, (label, values) in READING.items()
    ),
    Entries(
        "roles",
        later("Undo role changes"),
        {},
        group=later("Reading"),
        cleared_by=NEW_TABLE,
        shown=lambda s: s.view == "table" and bool(s.roles),
    ),
    _menu(
        "split",
        later("Split"),
        {AUTO: ""},
        later("Study"),
        adapt=_splits,
        cleared_by=(*NEW_TABLE, "target"),
        shown=studying,
    ),
    _menu(
        "score",
        later("Score"),
        {AUTO: ""},
        later("Study"),
        adapt=_scores,
        cleared_by=per_target,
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
    Choice(
        "model",
        later("Model"),
        "linear",
        {"linear": later("Linear"), "neighbors": later("Neighbours")},
        shown=viewing("sliders"),
    ),
    replace(
        common.DEGREE,
        default=1,
        min=1,
        shown=_sliding("linear"),
        cleared_by=per_target,
        adapt=lambda s: {"max": analysis.degrees(plan(s))[-1]},
        enabled=lambda s: len(analysis.degrees(plan(s))) > 1,
    ),
    Choice(
        "penalty",
        later("Penalty"),
        "l2",
        {"none": later("None"), "l2": "L2", "l1": "L1", "elasticnet": later("Elastic net")},
        shown=_sliding("linear"),
    ),
    *(
        replace(
            common.ALPHA,
            name=name,
            label=label,
            help=text,
            adapt=_strength,
            cleared_by=(*per_target, "penalty"),
            enabled=lambda s: s.penalty != "none",
            shown=_sliding(
                "linear", _has_classes if name == "C" else lambda s: not _has_classes(s)
            ),
        )
        for name, label, text in [
            ("alpha", "Alpha", common.ALPHA.help),
            ("C", "C", later("A small C is a strong penalty.")),
        ]
    ),
    Slider(
        "k",
        "k",
        5,
        1,
        100,
        shown=_sliding("neighbors"),
        cleared_by=per_target,
        adapt=lambda s: {"max": analysis.neighbor_counts(plan(s))[-1]},
    ),
    Slider("p", "p", 2, 1, 5, shown=_sliding("neighbors")),
    Slider(
        "threshold",
        later("Threshold"),
        0.5,
        0,
        1,
        0.005,
        adapt=_threshold,
        cleared_by=per_target,
        shown=lambda s: s.view in ("answer", "sliders") and plan(s).lopsided,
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
        adapt=_named("second"),
        shown=viewing("take-away"),
    ),
]
