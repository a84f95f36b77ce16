"""The controls of the Logistic regression lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.data import Dataset
from genlab.experiments.fitting import LogisticOptions
from genlab.language import lazy_gettext
from genlab.lessons.logistic import compute
from genlab.lessons.logistic.charts import NAMES
from genlab.settings import Choice, Settings, Slider, Switch
from genlab.teaching import controls

TABLES = {"gaussians": lazy_gettext("20 correlated"), "cancer": lazy_gettext("Breast cancer")}
FIRST_C = {"boundary": 1000, "separable": 1, "weights": 0.1}


def on_table(s: LogisticSettings) -> bool:
    return s.view == "weights"


def penalised(s: LogisticSettings) -> bool:
    return s.penalty != "none" or on_table(s)


def first_c(s: LogisticSettings) -> dict[str, Any]:
    return {"default": FIRST_C[s.view]}


def fold_range(s: LogisticSettings) -> dict[str, Any]:
    return {"max": min(10, len(table(s)) if on_table(s) else s.rows)}


def real_tables_are_standardised(s: LogisticSettings) -> dict[str, Any]:
    return {"default": s.table != "gaussians"}


def random_rows(s: LogisticSettings) -> bool:
    return not on_table(s) or s.table == "gaussians"


class LogisticSettings(Settings):
    view = controls.tabs(
        boundary=lazy_gettext("The boundary"),
        separable=lazy_gettext("Separable data"),
        weights=lazy_gettext("L1 against L2"),
    )
    degree = replace(
        controls.DEGREE, default=8, min=1, max=compute.DEGREES[-1], shown=view.among("boundary")
    )
    steps = Slider[float](
        lazy_gettext("Steps"),
        compute.STEPS,
        10,
        compute.STEPS,
        0.05,
        log=True,
        play=True,
        shown=view.among("separable"),
    )
    penalty = Choice(lazy_gettext("Penalty"), "l2", NAMES, shown=view.other_than("weights"))
    C = Slider[float](
        "C",
        1,
        1e-3,
        1e4,
        0.1,
        log=True,
        enabled=penalised,
        adapt=first_c,
        help=lazy_gettext("The inverse of the penalty's strength: a small C is a strong penalty."),
    )
    folds = replace(
        controls.FOLDS,
        shown=view.among("boundary", "weights"),
        adapt=fold_range,
    )
    penalize_intercept = Switch(
        lazy_gettext("Penalise the intercept"),
        False,
        enabled=penalised,
        help=(
            lazy_gettext(
                "As scikit-learn's liblinear solver does. "
                "It matters most on columns that are not centred."
            )
        ),
    )
    standardize = Switch(
        lazy_gettext("Standardise the columns"),
        True,
        shown=on_table,
        adapt=real_tables_are_standardised,
    )
    data = replace(controls.data_menu("circles", controls.SHAPES), shown=view.among("boundary"))
    table = replace(controls.data_menu("gaussians", TABLES, own=[2]), shown=on_table)
    rows = replace(
        controls.ROWS,
        default=120,
        max=300,
        shown=view.other_than("weights"),
        help=lazy_gettext("Training rows."),
    )
    noise = replace(controls.NOISE, shown=view.among("boundary"))
    seed = replace(controls.SEED, enabled=random_rows)


def table(s: LogisticSettings) -> Dataset:
    return compute.gaussians(s.seed) if s.table == "gaussians" else controls.table(s.table)


def options(s: LogisticSettings, kind: str = "") -> LogisticOptions:
    """The model, with this kind of penalty in place of the chosen one."""
    if (kind := kind or s.penalty) == "none":
        return LogisticOptions()
    standardize = s.standardize or not on_table(s)
    return LogisticOptions(
        kind, s.C, standardize=standardize, penalize_intercept=s.penalize_intercept
    )


def shapes(s: LogisticSettings) -> tuple[Dataset, Dataset]:
    return compute.shapes(s.data, s.rows, s.noise, s.seed)


def separable(s: LogisticSettings) -> Dataset:
    return compute.separable(s.rows, s.seed)
