"""Settings that several pages share. A page adjusts one with `dataclasses.replace`."""

from collections.abc import Callable
from typing import Any

from genlab.data import Dataset, load
from genlab.settings import Choice, Counter, Slider, Values

OWN = "yours"
CURVES = {"line": "Line", "parabola": "Parabola", "cubic": "Cubic", "sine": "Sine", "step": "Step"}
SHAPES = {"moons": "Moons", "circles": "Circles", "blobs": "Blobs", "xor": "XOR"}
PENALTIES = {"l2": "Ridge", "l1": "Lasso", "elasticnet": "Elastic net"}


def tabs(**titles: str) -> Choice:
    """The `view` setting. The first view is the default."""
    return Choice("view", "View", next(iter(titles)), titles, "tabs")


def viewing(*views: str) -> Callable[[Values], bool]:
    return lambda s: s.view in views


def curve_menu(default: str) -> Choice:
    return Choice("data", "Data", default, CURVES, "menu", group="Data")


def generated(s: Values) -> bool:
    return s.data in CURVES or s.data in SHAPES


def with_own(options: dict[str, str], *classes: int) -> Callable[[Values], dict[str, Any]]:
    """Offer the viewer's table too, if it has this many classes (0 for regression)."""

    def adapt(s: Values) -> dict[str, Any]:
        suits = s.desk.for_lessons and len(s.desk.for_lessons.classes) in classes
        return {"options": options | {OWN: "Your table"}} if suits else {}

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
        group="Data",
        adapt=adapt,
        shown=lambda s: s.data == OWN,
        cleared_by=("data",),
    )


DEGREE = Slider("degree", "Degree", 2, 0, 100, help="The highest power that the model may use.")
ALPHA = Slider(
    "alpha",
    "Alpha",
    0.1,
    1e-6,
    1e6,
    0.1,
    log=True,
    help="The strength of the penalty, as scikit-learn counts it.",
)
L1_RATIO = Slider(
    "l1_ratio",
    "L1 ratio",
    0.5,
    0,
    1,
    0.05,
    help="The elastic net's mix: 0 is all ridge and 1 is all lasso.",
)
FOLDS = Slider(
    "folds", "Folds", 5, 2, 20, help="How many parts cross-validation cuts the rows into."
)
ROWS = Slider("rows", "Rows", 100, 5, 500, group="Data", help="Training and test rows together.")
NOISE = Slider(
    "noise",
    "Noise",
    1.0,
    0,
    3,
    0.05,
    group="Data",
    enabled=generated,
    help="How far the rows scatter around the truth.",
)
OUTLIERS = Slider(
    "outliers",
    "Outliers",
    0.0,
    0,
    0.3,
    0.01,
    group="Data",
    enabled=generated,
    help="Each row's chance of being thrown far off, or of getting the wrong label.",
)
SEED = Counter(
    "seed",
    "Seed",
    0,
    0,
    99_999,
    button="New sample",
    group="Data",
    help="Draws other rows and another split. The same seed always gives the same ones.",
)
