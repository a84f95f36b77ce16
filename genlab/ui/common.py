"""What several pages share, mostly settings. A page adjusts one with `dataclasses.replace`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from genlab.charts.panels import Verdict
from genlab.language import lazy_gettext, lazy_pgettext, translate
from genlab.lessons.samples import generated, table
from genlab.settings import OWN, Choice, Counter, Setting, Slider, Values
from genlab.ui.lesson import Click

CURVES = {
    "line": lazy_gettext("Line"),
    "parabola": lazy_gettext("Parabola"),
    "cubic": lazy_gettext("Cubic"),
    "sine": lazy_gettext("Sine"),
    "step": lazy_pgettext("the curve", "Step"),
}
SHAPES = {
    "moons": lazy_gettext("Moons"),
    "circles": lazy_gettext("Circles"),
    "blobs": lazy_gettext("Blobs"),
    "xor": lazy_gettext("XOR"),
}
PENALTIES = {"l2": lazy_gettext("Ridge"), "l1": "Lasso", "elasticnet": lazy_gettext("Elastic net")}


FITNESS = {
    "overfit": lazy_gettext("Overfit."),
    "underfit": lazy_gettext("Underfit."),
    "good": lazy_gettext("Good fit."),
}
DATA = lazy_gettext("Data")  # the group of controls


def judged(fitness: str, sentence: str, detail: str) -> Verdict:
    return Verdict(
        translate(FITNESS[fitness]), sentence, detail, "good" if fitness == "good" else "bad"
    )


def sets(name: str, least: int, most: int) -> Callable[[Values, Click], dict[str, Any]]:
    """What a click does on a chart with this whole-number setting along its x axis."""
    return lambda s, click: {name: min(max(round(click.x), least), most)}


def only(shown: Callable[[Values], bool], *settings: Setting) -> list[Setting]:
    return [replace(setting, shown=shown) for setting in settings]


def tabs(**titles: str) -> Choice:
    """The `view` setting. The first view is the default."""
    return Choice("view", lazy_gettext("View"), next(iter(titles)), titles, "tabs")


def viewing(*views: str) -> Callable[[Values], bool]:
    return lambda s: s.view in views


def data_menu(
    default: str,
    options: Mapping[str, str] = CURVES,
    *,
    own: Sequence[int] = (),
    name: str = "data",
) -> Choice:
    """It offers the viewer's table too if its number of classes (0 for regression) is in `own`."""

    def adapt(s: Values) -> dict[str, Any]:
        suits = s.session.for_lessons and len(s.session.for_lessons.classes) in own
        return {"options": {**options, OWN: lazy_gettext("Your table")}} if suits else {}

    return Choice(name, DATA, default, options, "menu", group=DATA, adapt=adapt)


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
        group=DATA,
        adapt=adapt,
        shown=lambda s: s.data == OWN,
        cleared_by=("data",),
    )


DEGREE = Slider(
    "degree",
    lazy_gettext("Degree"),
    2,
    0,
    100,
    help=lazy_gettext("The highest power that the model may use."),
)
ALPHA = Slider(
    "alpha",
    "Alpha",
    0.1,
    1e-6,
    1e6,
    0.1,
    log=True,
    help=lazy_gettext("The strength of the penalty, as scikit-learn counts it."),
)
L1_RATIO = Slider(
    "l1_ratio",
    lazy_gettext("L1 ratio"),
    0.5,
    0,
    1,
    0.05,
    help=lazy_gettext("The elastic net's mix: 0 is all ridge and 1 is all lasso."),
)
FOLDS = Slider(
    "folds",
    lazy_gettext("Folds"),
    5,
    2,
    20,
    help=lazy_gettext("How many parts cross-validation cuts the rows into."),
)
ROWS = Slider(
    "rows",
    lazy_gettext("Rows"),
    100,
    5,
    500,
    group=DATA,
    help=lazy_gettext("Training and test rows together."),
)
NOISE = Slider(
    "noise",
    lazy_gettext("Noise"),
    1.0,
    0,
    3,
    0.05,
    group=DATA,
    enabled=generated,
    help=lazy_gettext("How far the rows scatter around the truth."),
)
OUTLIERS = Slider(
    "outliers",
    lazy_gettext("Outliers"),
    0.0,
    0,
    0.3,
    0.01,
    group=DATA,
    enabled=generated,
    help=lazy_gettext("Each row's chance of being thrown far off, or of getting the wrong label."),
)
SEED = Counter(
    "seed",
    lazy_gettext("Seed"),
    0,
    0,
    99_999,
    button=lazy_gettext("New sample"),
    group=DATA,
    help=lazy_gettext(
        "Draws other rows and another split. The same seed always gives the same ones."
    ),
)
