"""The controls of the Cross-validation lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.data import Curve
from genlab.experiments import samples
from genlab.language import lazy_gettext
from genlab.lessons.cross_validation import leakage
from genlab.lessons.cross_validation.folds import DEGREES, CrossValidation, fold, most_folds
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls, sources

SCHEMES = {
    "shuffled": lazy_gettext("Shuffled"),
    "stratified": lazy_gettext("Stratified"),
    "grouped": lazy_gettext("Grouped"),
    "time": lazy_gettext("Time-ordered"),
}


def row_range(s: CrossValidationSettings) -> dict[str, Any]:
    if s.view != "folds":
        return {"default": 60, "min": 12, "max": 200}
    if controls.generated(s):
        return {"default": 30, "max": 80}
    return {"default": 30, "max": min(80, len(controls.table(s.data)) * 2 // 3)}  # the rest judge


def has_column(s: CrossValidationSettings) -> bool:
    return s.view == "folds" and sources.on_table(s)


def fold_range(s: CrossValidationSettings) -> dict[str, Any]:
    return {"max": most_folds(s.split, s.rows) if s.view == "folds" else 10}


class CrossValidationSettings(Settings):
    view = controls.tabs(
        folds=lazy_gettext("Folds"),
        protocols=lazy_gettext("Five ways to choose"),
        leakage=lazy_gettext("Leakage"),
    )
    split = Choice(lazy_gettext("Split"), "shuffled", SCHEMES, "menu", shown=view.among("folds"))
    rows = replace(
        controls.ROWS, adapt=row_range, cleared_by=("view",), help=lazy_gettext("In each sample.")
    )
    folds = replace(
        controls.FOLDS,
        shown=view.among("folds", "protocols"),
        cleared_by=("view",),
        adapt=fold_range,
    )
    degree = replace(controls.DEGREE, default=5, max=DEGREES[-1], shown=view.among("folds"))
    kept = Slider(
        lazy_gettext("Features kept"),
        20,
        1,
        leakage.KEPT[-1],
        shown=view.among("leakage"),
    )
    data = replace(sources.data_menu(), shown=view.among("folds", "protocols"))
    x = replace(sources.column_menu(), shown=has_column)
    noise = replace(controls.NOISE, shown=view.among("folds", "protocols"))
    seed = controls.SEED


def curve(s: CrossValidationSettings) -> Curve:
    return samples.curve(s.data, s.noise)


def cross_validation(s: CrossValidationSettings) -> CrossValidation:
    return fold(sources.source(s), s.rows, s.seed, s.split, s.folds)
