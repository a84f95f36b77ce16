"""Settings that several pages share. A page adjusts one with `dataclasses.replace`."""

from collections.abc import Callable, Mapping
from typing import Any

from genlab.data import Dataset, load
from genlab.language import later, pgettext_later
from genlab.settings import OWN, Choice, Counter, Slider, Values

CURVES = {
    "line": later("Line"),
    "parabola": later("Parabola"),
    "cubic": later("Cubic"),
    "sine": later("Sine"),
    "step": pgettext_later("the curve", "Step"),
}
SHAPES = {
    "moons": later("Moons"),
    "circles": later("Circles"),
    "blobs": later("Blobs"),
    "xor": later("XOR"),
}
PENALTIES = {"l2": later("Ridge"), "l1": "Lasso", "elasticnet": later("Elastic net")}


FITNESS = {"overfit": later("Overfit."), "underfit": later("Underfit."), "good": later("Good fit.")}


def tabs(**titles: str) -> Choice:
    """The `view` setting. The first view is the default."""
    return Choice("view", later("View"), next(iter(titles)), titles, "tabs")


def viewing(*views: str) -> Callable[[Values], bool]:
    return lambda s: s.view in views


def curve_menu(default: str) -> Choice:
    return Choice("data", later("Data"), default, CURVES, "menu", group=later("Data"))


def generated(s: Values) -> bool:
    return s.data in CURVES or s.data in SHAPES


def with_own(options: Mapping[str, str], *classes: int) -> Callable[[Values], dict[str, Any]]:
    """Offer the viewer's table too, if it has this many classes (0 for regression)."""

    def adapt(s: Values) -> dict[str, Any]:
        suits = s.desk.for_lessons and len(s.desk.for_lessons.classes) in classes
        return {"options": {**options, OWN: later("Your table")}} if suits else {}

    return adapt


def table(s: Values, name: str) -> Dataset:
    return s.desk.for_lessons if name == OWN else load(name)


def column_menu(name: str, label: str, first: int) -> Choice:
    """One of the own table's columns, known by its position so that no name enters a link."""

    def adapt(s: Values) -> dict[str, Any]:
        columns = table(s, OWN).columns if s.data == OWN else ("",)
        options = {str(at): column for at, column in enumerate(columns)}
        return {"options": options, "default": str(min(first, len(columns) - 1))}

    return Choice(
        name,
        label,
        "0",
        {},
        "menu",
        group=later("Data"),
        adapt=adapt,
        shown=lambda s: s.data == OWN,
        cleared_by=("data",),
    )


DEGREE = Slider(
    "degree", later("Degree"), 2, 0, 100, help=later("The highest power that the model may use.")
)
ALPHA = Slider(
    "alpha",
    "Alpha",
    0.1,
    1e-6,
    1e6,
    0.1,
    log=True,
    help=later("The strength of the penalty, as scikit-learn counts it."),
)
L1_RATIO = Slider(
    "l1_ratio",
    later("L1 ratio"),
    0.5,
    0,
    1,
    0.05,
    help=later("The elastic net's mix: 0 is all ridge and 1 is all lasso."),
)
FOLDS = Slider(
    "folds",
    later("Folds"),
    5,
    2,
    20,
    help=later("How many parts cross-validation cuts the rows into."),
)
ROWS = Slider(
    "rows",
    later("Rows"),
    100,
    5,
    500,
    group=later("Data"),
    help=later("Training and test rows together."),
)
NOISE = Slider(
    "noise",
    later("Noise"),
    1.0,
    0,
    3,
    0.05,
    group=later("Data"),
    enabled=generated,
    help=later("How far the rows scatter around the truth."),
)
OUTLIERS = Slider(
    "outliers",
    later("Outliers"),
    0.0,
    0,
    0.3,
    0.01,
    group=later("Data"),
    enabled=generated,
    help=later("Each row's chance of being thrown far off, or of getting the wrong label."),
)
SEED = Counter(
    "seed",
    later("Seed"),
    0,
    0,
    99_999,
    button=later("New sample"),
    group=later("Data"),
    help=later("Draws other rows and another split. The same seed always gives the same ones."),
)
