"""The controls of the Cross-validation lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.data import Curve
from genlab.experiments import samples
from genlab.language import lazy_gettext
from genlab.lessons.cross_validation import leakage
from genlab.lessons.cross_validation.folds import DEGREES, CrossValidation, fold, most_folds
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls

SCHEMES = {
    "shuffled": lazy_gettext("Shuffled"),
    "stratified": lazy_gettext("Stratified"),
    "grouped": lazy_gettext("Grouped"),
    "time": lazy_gettext("Time-ordered"),
}


def row_range(s: CrossValidationSettings) -> dict[str, Any]:
    return (
        {"default": 30, "max": 80} if s.view == "folds" else {"default": 60, "min": 12, "max": 200}
    )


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
    data = replace(controls.data_menu("parabola"), shown=view.among("folds", "protocols"))
    noise = replace(controls.NOISE, shown=view.among("folds", "protocols"))
    seed = controls.SEED


def curve(s: CrossValidationSettings) -> Curve:
    return samples.curve(s.data, s.noise)


def cross_validation(s: CrossValidationSettings) -> CrossValidation:
    return fold(curve(s), s.rows, s.seed, s.split, s.folds)
