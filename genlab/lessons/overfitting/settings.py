"""The controls of the Overfitting lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.experiments import fitting, samples
from genlab.experiments.samples import Sample
from genlab.language import lazy_gettext
from genlab.settings import Choice, Items, Settings, Slider
from genlab.teaching import controls

DATA = {**controls.CURVES, "mpg": lazy_gettext("Auto MPG")}


def all_rows_of_a_table(s: OverfittingSettings) -> dict[str, Any]:
    rows = None if controls.generated(s) else len(controls.table(s.data))
    return {} if rows is None else {"default": rows, "max": rows}


# A dragged point is one removed and one added, so a single button shows, and it undoes both.
def only_added(s: OverfittingSettings) -> bool:
    return bool(s.added) and not s.removed


def any_removed(s: OverfittingSettings) -> bool:
    return bool(s.removed)


class OverfittingSettings(Settings):
    degree = replace(controls.DEGREE, default=20)
    penalty = Choice(
        lazy_gettext("Penalty"),
        "none",
        {"none": lazy_gettext("None"), **controls.PENALTIES},
    )
    alpha = replace(controls.ALPHA, enabled=penalty.other_than("none"))
    l1_ratio = replace(controls.L1_RATIO, shown=penalty.among("elasticnet"))
    data = controls.data_menu("parabola", DATA, own=[0])
    x = controls.column_menu("x", 0)
    rows = replace(controls.ROWS, adapt=all_rows_of_a_table)
    noise = controls.NOISE
    outliers = controls.OUTLIERS
    test = Slider(
        lazy_gettext("Test share"),
        0.25,
        0.05,
        0.6,
        0.05,
        group=controls.DATA,
        help=lazy_gettext("The rows that no fit sees."),
    )
    seed = controls.SEED
    added = Items(
        lazy_gettext("Clear added points"),
        (),
        2,
        group=controls.DATA,
        shown=only_added,
        cleared_by=("data", "x", "removed"),
    )
    removed = Items(
        lazy_gettext("Restore the original points"),
        (),
        1,
        group=controls.DATA,
        shown=any_removed,
        cleared_by=("data", "seed"),
    )


def drawn(s: OverfittingSettings) -> Sample:
    """The rows before any click."""
    column = controls.table(s.data).columns[int(s.x)] if controls.from_file(s) else "horsepower"
    return controls.chosen_sample(s, columns=(column,), rows=s.rows, test=s.test)


def sample(s: OverfittingSettings) -> Sample:
    return samples.edit(drawn(s), s.added, s.removed)


def penalty(s: OverfittingSettings) -> fitting.Penalty:
    return fitting.Penalty.of(s.penalty, s.alpha, s.l1_ratio)


def fitted(s: OverfittingSettings) -> fitting.Fit:
    return fitting.fit(sample(s), s.degree, penalty(s))
