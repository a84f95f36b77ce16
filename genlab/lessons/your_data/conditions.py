"""How the page's controls depend on the table: their options and ranges, and when they show."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from genlab import analysis
from genlab.analysis import Grouping
from genlab.analysis.explain import Column
from genlab.analysis.search.candidates import weight_count
from genlab.analysis.search.sweeps import MAX_SLIDER_WEIGHTS
from genlab.analysis.text.wording import SCORE_NAMES
from genlab.analysis.thresholds import rarest_class
from genlab.data import course
from genlab.errors import InputError
from genlab.evaluation.scores import SCORES
from genlab.language import _, lazy_gettext
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import (
    AUTO,
    BUILT_IN,
    PAGE,
    detected_source,
    detected_task,
    has_classes,
    plan,
    sheets,
    source,
    study_cache,
    upload,
)
from genlab.lessons.your_data.uploads import is_table
from genlab.settings import OWN
from genlab.teaching.controls import FOLDS, course_options

if TYPE_CHECKING:  # which imports this module
    from genlab.lessons.your_data.settings import YourDataSettings

TASKS: dict[str, str] = {
    AUTO: lazy_gettext("Automatic"),
    "regression": lazy_gettext("Regression"),
    "classification": lazy_gettext("Classification"),
}
MAX_OPTIONS = 50  # levels in a menu


def splits(s: YourDataSettings) -> dict[str, Any]:
    names, roles = source(s).columns, source(s).reading.roles
    offers = [Grouping("shuffled"), *stages.groupings(source(s), names[int(s.target)])]
    # Any number can stand for time: a year, a visit.
    numbers = [
        name for name in names[:100] if roles[name] == "numeric" and name != names[int(s.target)]
    ]
    options = {AUTO: lazy_gettext("Automatic")}
    if file := choices.saved_file(s):  # Python may have split it by any column
        offers += [Grouping("group", g) for g in [file.saved.study.plan.options.group] if g]
        numbers += filter(None, [file.saved.study.plan.options.time])
    for offer in offers + [Grouping("time", name) for name in numbers]:
        if offer.column is None:
            options[offer.kind] = lazy_gettext("Shuffled")
        else:
            options[f"{offer.kind}-{names.index(offer.column)}"] = (
                lazy_gettext("By {column}", column=offer.column)
                if offer.kind == "group"
                else lazy_gettext("Forward in {column}", column=offer.column)
            )
    options |= {
        "order": lazy_gettext("Forward in row order"),
        "blocks": lazy_gettext("In blocks of rows"),
    }
    return {"options": options}


def scores(s: YourDataSettings) -> dict[str, Any]:
    suited = [name for name, score in SCORES.items() if score.for_classes == has_classes(s)]
    usual = automatic(SCORE_NAMES["log_loss" if has_classes(s) else "mse"])
    return {"options": {AUTO: usual} | {name: SCORE_NAMES[name] for name in suited}}


def automatic(choice: str) -> str:
    return lazy_gettext("Automatic ({choice})", choice=choice)


def tasks(s: YourDataSettings) -> dict[str, Any]:
    try:
        found = detected_task(s)
    except InputError:  # the viewer can still say which
        return {}
    names = {"regression": _("regression"), "classification": _("classification")}
    return {"options": {**TASKS, AUTO: automatic(names[found])}}


def base_rate(s: YourDataSettings) -> dict[str, Any]:
    return {"default": float(f"{rarest_class(plan(s))[1]:.4g}")} if plan(s).classes else {}


def tables(s: YourDataSettings) -> dict[str, Any]:
    offered = BUILT_IN | course_options()
    if upload("file"):
        return {"options": {OWN: lazy_gettext("Your table"), **offered}, "default": OWN}
    return {"options": offered}


def targets(s: YourDataSettings) -> dict[str, Any]:
    found = detected_source(s)
    if s.table in course.TABLES:
        default = found.columns.index(course.TABLES[s.table].target)
    else:
        default = stages.usual_target(found.reading)
    options = {str(at): name for at, name in enumerate(found.columns)}
    return {"options": options, "default": str(default)}


def file_name(slot: str) -> Callable[[YourDataSettings], dict[str, Any]]:
    return lambda s: {"current": file.name} if (file := upload(slot)) else {}


def reading_own_file(s: YourDataSettings) -> bool:
    return s.view == "table" and (file := choices.own_file(s)) is not None and is_table(file)


def fold_range(s: YourDataSettings) -> dict[str, Any]:
    """Python allows more folds than the page does."""
    file = choices.saved_file(s)
    return {"max": max(FOLDS.max, file.saved.study.plan.options.folds)} if file else {}


def _sheet_menu(names: Sequence[str]) -> dict[str, Any]:
    return {"options": {AUTO: lazy_gettext("Detect")} | {str(at): n for at, n in enumerate(names)}}


def sheet_names(s: YourDataSettings) -> dict[str, Any]:
    return _sheet_menu(sheets(s))


def _second_sheets() -> tuple[str, ...]:
    return stages.sheets(file) if (file := upload("second")) else ()


def second_sheet_names(s: YourDataSettings) -> dict[str, Any]:
    return _sheet_menu(_second_sheets())


def second_open(s: YourDataSettings) -> bool:
    return s.view == "take-away" and upload("second") is not None


def several_second_sheets(s: YourDataSettings) -> bool:
    return second_open(s) and len(_second_sheets()) > 1


def values_taken_literally(s: YourDataSettings) -> bool:
    return bool(s.literal)


def several_sheets(s: YourDataSettings) -> bool:
    return reading_own_file(s) and len(sheets(s)) > 1


def roles_changed(s: YourDataSettings) -> bool:
    return s.view == "table" and bool(s.roles)


def share_matters(s: YourDataSettings) -> bool:
    return s.view == "changes" or s.share < 1


def standardize_matters(s: YourDataSettings) -> bool:
    return s.view == "sliders" or not s.standardize


def columns_chosen(s: YourDataSettings) -> bool:
    return bool(s.use)


def sliding(model: str) -> Callable[[YourDataSettings], bool]:
    def shown(s: YourDataSettings) -> bool:
        return s.view == "sliders" and s.model == model

    return shown


def logarithm_matters(s: YourDataSettings) -> bool:
    smooth = s.view == "sliders" and s.model in ("linear", "kernel")
    return smooth and stages.can_log(study_cache(s))


def sliding_alpha(s: YourDataSettings) -> bool:
    return sliding("linear")(s) and not has_classes(s)


def sliding_c(s: YourDataSettings) -> bool:
    return sliding("linear")(s) and has_classes(s)


def degree_range(s: YourDataSettings) -> dict[str, Any]:
    if (highest := analysis.degrees(plan(s))[-1]) > 1:
        return {"max": highest}
    reason = lazy_gettext(
        "Degree 2 would need {weights:,} weights here, and the limit is {limit}.",
        weights=weight_count(plan(s), 2),
        limit=MAX_SLIDER_WEIGHTS,
    )
    return {"max": 1, "note": reason}


def several_degrees(s: YourDataSettings) -> bool:
    return len(analysis.degrees(plan(s))) > 1


def strength_range(s: YourDataSettings) -> dict[str, Any]:
    values = analysis.strengths(plan(s), "l2" if s.penalty == "none" else s.penalty)
    return {"min": values[0], "max": values[-1], "default": values[len(values) // 2]}


def k_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": analysis.neighbor_counts(plan(s))[-1]}


def threshold_matters(s: YourDataSettings) -> bool:
    return s.view in ("answer", "models", "sliders", "what-if", "take-away") and plan(s).imbalanced


def row_range(s: YourDataSettings) -> dict[str, Any]:
    numbers = stages.row_numbers(study_cache(s))
    return {"max": int(numbers[-1]), "default": int(numbers[0]), "usable": numbers}


def _inputs(s: YourDataSettings) -> dict[str, str]:
    used = set(plan(s).features)
    return {str(at): name for at, name in enumerate(source(s).columns) if name in used}


def input_columns(s: YourDataSettings) -> dict[str, Any]:
    return {"options": {AUTO: lazy_gettext("The most important"), **_inputs(s)}}


def segment_columns(s: YourDataSettings) -> dict[str, Any]:
    return {"options": {"all": lazy_gettext("All rows"), **_inputs(s)}}


def changing(*kinds: str) -> Callable[[YourDataSettings], bool]:
    """Whether a column of one of these kinds is being changed for many rows."""

    def shown(s: YourDataSettings) -> bool:
        return s.view == "many-rows" and choices.column(s).kind in kinds

    return shown


def amount_range(s: YourDataSettings) -> dict[str, Any]:
    if not changing("number", "date")(s):
        return {}
    column = choices.column(s)
    low, high = column.limits
    if column.kind == "number" and s.how == "percent":
        return {"min": -100, "max": 100, "step": 1.0, "default": 10}
    if column.kind == "number" and s.how == "set":
        return {"min": low, "max": high, "step": column.step, "default": column.typical}
    span = float(f"{max(high - low, column.step):.12g}")
    tenth = float(f"{max(span / 10, column.step):.1g}")
    days = lazy_gettext("In days.") if column.kind == "date" else ""
    return {"min": -span, "max": span, "step": column.step, "default": tenth, "note": days}


def _levels(column: Column) -> dict[str, Any]:
    places = range(min(len(column.levels), MAX_OPTIONS))
    return {"options": {str(at): column.label(at) for at in places}}


def new_levels(s: YourDataSettings) -> dict[str, Any]:
    return _levels(choices.column(s)) if changing("category")(s) else {}


def segmented(s: YourDataSettings) -> bool:
    return s.view == "many-rows" and s.where != "all"


def segments(s: YourDataSettings) -> dict[str, Any]:
    if not segmented(s):
        return {}
    if (column := choices.column_at(s, s.where)).levels:
        return _levels(column)
    ends = (map(column.label, each) for each in stages.quarters(study_cache(s), column.name))
    names = [a if a == b else _("{low} to {high}", low=a, high=b) for a, b in ends]
    return {"options": {str(at): name for at, name in enumerate(names)}}


def cells_edited(s: YourDataSettings) -> bool:
    return s.view == "what-if" and bool(s.cells)


def column_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": len(source(s).columns)}


def many_columns(s: YourDataSettings) -> bool:
    return s.view in ("table", "what-if", "changes") and len(source(s).columns) > PAGE
