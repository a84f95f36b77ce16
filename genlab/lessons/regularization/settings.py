"""The controls of the Regularization lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.experiments import fitting
from genlab.experiments.fitting import Penalty
from genlab.experiments.samples import Sample
from genlab.language import lazy_gettext
from genlab.lessons.regularization.compute import MOST_TERMS, TOP_DEGREE
from genlab.models.terms import term_count
from genlab.settings import Choice, Settings, Slider, Switch
from genlab.teaching import controls

TABLES = {"diabetes": lazy_gettext("Diabetes"), "mpg": lazy_gettext("Auto MPG")}
DATA = controls.CURVES | TABLES


def with_rows(s: RegularizationSettings) -> bool:
    return s.view != "twins"


def drawn(s: RegularizationSettings) -> bool:
    return with_rows(s) and controls.generated(s)


def on_table(s: RegularizationSettings) -> bool:
    return with_rows(s) and not controls.generated(s)


def degree_range(s: RegularizationSettings) -> dict[str, Any]:
    first = 10 if s.view == "jitter" else 20
    return {"max": top_degree(s), "default": first if controls.generated(s) else 2}


def first_alpha(s: RegularizationSettings) -> dict[str, Any]:
    return {} if with_rows(s) else {"default": 0.25}


def fold_range(s: RegularizationSettings) -> dict[str, Any]:
    return {"max": min(20, len(sample(s).train))}


class RegularizationSettings(Settings):
    view = controls.tabs(
        penalties=lazy_gettext("Four fits"),
        twins=lazy_gettext("Near-duplicate features"),
        jitter=lazy_gettext("Noisy inputs"),
    )
    degree = replace(controls.DEGREE, min=1, adapt=degree_range, shown=with_rows)
    alpha = replace(controls.ALPHA, adapt=first_alpha)
    l1_ratio = controls.L1_RATIO
    standardize = Switch(
        lazy_gettext("Standardise the terms"),
        True,
        shown=on_table,
        help=lazy_gettext("Off, the penalty falls hardest on the terms whose values spread least."),
    )
    penalty = Choice(
        lazy_gettext("Penalty to tune"),
        "l1",
        controls.PENALTIES,
        group=lazy_gettext("Choosing alpha"),
        shown=view.among("penalties"),
    )
    folds = replace(
        controls.FOLDS,
        group=lazy_gettext("Choosing alpha"),
        shown=view.among("penalties"),
        adapt=fold_range,
    )
    data = replace(controls.data_menu("line", DATA, own=[0]), shown=with_rows)
    unlike = Slider(
        lazy_gettext("1 − correlation"),
        0.001,
        1e-4,
        1,
        0.1,
        log=True,
        group=controls.DATA,
        shown=view.among("twins"),
        help=lazy_gettext("How much the near-duplicates differ from each other."),
    )
    jitter = Slider(
        lazy_gettext("Input noise"),
        0.01,
        1e-8,
        1,
        0.1,
        log=True,
        group=controls.DATA,
        shown=view.among("jitter"),
        help=lazy_gettext("Added to each term, in its own standard deviations."),
    )
    rows = replace(controls.ROWS, shown=drawn)
    noise = replace(controls.NOISE, shown=drawn)
    outliers = replace(controls.OUTLIERS, shown=drawn)
    seed = controls.SEED


def sample(s: RegularizationSettings) -> Sample:
    return controls.chosen_sample(s)


def top_degree(s: RegularizationSettings) -> int:
    if controls.generated(s):
        return TOP_DEGREE
    columns = len(controls.table(s.data).columns)
    return max(d for d in (1, 2, 3) if d == 1 or term_count(columns, d) <= MOST_TERMS)


def penalty(s: RegularizationSettings, kind: str, alpha: float | None = None) -> Penalty:
    return Penalty.of(kind, alpha, s.l1_ratio, s.standardize or controls.generated(s))


def fitted(s: RegularizationSettings, kind: str) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s, kind, s.alpha))
