"""How the page's controls depend on the table: their options and ranges, and when they show."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from genlab import analysis
from genlab.analysis import Grouping
from genlab.analysis.planning.target import CLASS_NAME
from genlab.analysis.text.wording import SCORE_NAMES
from genlab.analysis.thresholds import rarest_class
from genlab.evaluation.scores import SCORES
from genlab.language import lazy_gettext
from genlab.lessons.your_data import stages
from genlab.lessons.your_data.choices import (
    AUTO,
    BUILT_IN,
    PAGE,
    detected_source,
    has_classes,
    plan,
    sheets,
    source,
    upload,
)
from genlab.settings import OWN

if TYPE_CHECKING:  # which imports this module
    from genlab.lessons.your_data.settings import YourDataSettings


def splits(s: YourDataSettings) -> dict[str, Any]:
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
    options |= {
        "order": lazy_gettext("Forward in row order"),
        "blocks": lazy_gettext("In blocks of rows"),
    }
    return {"options": options}


def scores(s: YourDataSettings) -> dict[str, Any]:
    suited = [name for name, score in SCORES.items() if score.for_classes == has_classes(s)]
    return {
        "options": {AUTO: lazy_gettext("The usual")} | {name: SCORE_NAMES[name] for name in suited}
    }


def base_rate(s: YourDataSettings) -> dict[str, Any]:
    return {"default": float(f"{rarest_class(plan(s))[1]:.4g}")} if plan(s).classes else {}


def tables(s: YourDataSettings) -> dict[str, Any]:
    return (
        {"options": {OWN: lazy_gettext("Your table"), **BUILT_IN}, "default": OWN}
        if upload("file")
        else {}
    )


def targets(s: YourDataSettings) -> dict[str, Any]:
    roles = detected_source(s).reading.roles
    usable = [at for at, role in enumerate(roles.values()) if role in ("numeric", "category")]
    named = (
        [at for at in usable if CLASS_NAME.fullmatch(list(roles)[at])] if len(usable) < 200 else []
    )
    default = (named or usable or [0])[-1]
    return {"options": {str(at): name for at, name in enumerate(roles)}, "default": str(default)}


def file_name(slot: str) -> Callable[[YourDataSettings], dict[str, Any]]:
    return lambda s: {"current": file.name} if (file := upload(slot)) else {}


def reading_own_file(s: YourDataSettings) -> bool:
    return s.view == "table" and s.table == OWN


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
    return s.view == "what-if" or s.share < 1


def standardize_matters(s: YourDataSettings) -> bool:
    return s.view == "sliders" or not s.standardize


def columns_chosen(s: YourDataSettings) -> bool:
    return bool(s.use)


def sliding_linear(s: YourDataSettings) -> bool:
    return s.view == "sliders" and s.model == "linear"


def sliding_neighbors(s: YourDataSettings) -> bool:
    return s.view == "sliders" and s.model == "neighbors"


def sliding_alpha(s: YourDataSettings) -> bool:
    return sliding_linear(s) and not has_classes(s)


def sliding_c(s: YourDataSettings) -> bool:
    return sliding_linear(s) and has_classes(s)


def degree_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": analysis.degrees(plan(s))[-1]}


def several_degrees(s: YourDataSettings) -> bool:
    return len(analysis.degrees(plan(s))) > 1


def strength_range(s: YourDataSettings) -> dict[str, Any]:
    values = analysis.strengths(plan(s), "l2" if s.penalty == "none" else s.penalty)
    return {"min": values[0], "max": values[-1], "default": values[len(values) // 2]}


def k_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": analysis.neighbor_counts(plan(s))[-1]}


def threshold_matters(s: YourDataSettings) -> bool:
    return s.view not in ("table", "advice") and plan(s).imbalanced


def row_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": len(plan(s).rows)}


def cells_edited(s: YourDataSettings) -> bool:
    return s.view == "what-if" and bool(s.cells)


def column_range(s: YourDataSettings) -> dict[str, Any]:
    return {"max": len(source(s).columns)}


def many_columns(s: YourDataSettings) -> bool:
    return s.view in ("table", "what-if") and len(source(s).columns) > PAGE
