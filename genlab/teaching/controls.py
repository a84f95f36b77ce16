"""Settings that several lessons share. A lesson adjusts one with `dataclasses.replace`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from genlab.data import Dataset, course, load
from genlab.errors import InputError
from genlab.experiments import samples
from genlab.experiments.samples import Sample
from genlab.language import _, lazy_gettext, lazy_pgettext
from genlab.runtime.session import current_session
from genlab.settings import OWN, Choice, Counter, Slider
from genlab.settings.kinds import shortened
from genlab.teaching.lesson import Changes, Click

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


DATA = lazy_gettext("Data")  # the group of controls


class HasData(Protocol):
    """The settings of a page with a menu of data."""

    @property
    def data(self) -> str: ...


class HasRows(HasData, Protocol):
    """The settings of a page with all the controls of a generated sample."""

    @property
    def rows(self) -> int: ...
    @property
    def noise(self) -> float: ...
    @property
    def outliers(self) -> float: ...
    @property
    def seed(self) -> int: ...


def generated(s: HasData) -> bool:
    """Whether the rows come from a generator, and not from a table."""
    return s.data in CURVES or s.data in SHAPES


def from_file(s: HasData) -> bool:
    """Whether the rows are the viewer's or the course's, whose columns no lesson knows."""
    return s.data == OWN or s.data in course.TABLES


def table(name: str) -> Dataset:
    """A built-in table, one of the course's, or the viewer's own."""
    if name in course.TABLES and (data := course.TABLES[name].for_lessons):
        return data
    own = current_session().for_lessons
    return own if own and name == OWN else load(name)


def chosen_sample(s: HasRows, **options: Any) -> Sample:
    """The sample that a page's data settings ask for. `options` are those of `samples.draw`."""
    if generated(s):
        made: dict[str, Any] = {"rows": s.rows, "noise": s.noise, "outliers": s.outliers}
        return samples.draw(s.data, seed=s.seed, **made | options)
    return samples.draw(table(s.data), seed=s.seed, **options)


def sets(slider: Slider[int]) -> Callable[[object, Click], Changes]:
    """What a click does on a chart with this slider's values along its x axis."""
    return lambda s, click: {slider: min(max(round(click.x), slider.min), slider.max)}


def tabs(**titles: str) -> Choice:
    """The `view` setting. The first view is the default."""
    return Choice(lazy_gettext("View"), next(iter(titles)), titles, "tabs")


@dataclass(frozen=True, eq=False)
class DataMenu(Choice):
    """A link may name a course's table that this server was not started with."""

    def parse(self, raw: str) -> tuple[str, str]:
        try:
            return super().parse(raw)
        except InputError:
            fields = {"name": shortened(raw), "options": shortened(", ".join(self.options), 90)}
        if raw.casefold() in course.TABLES.keys() | course.RESERVED:
            text = _("“{name}” does not suit this view. Choose from {options}.", **fields)
        else:
            text = _("This server has no table “{name}”. Choose from {options}.", **fields)
        return self.default, text


def course_options(classes: Sequence[int] | None = None) -> dict[str, str]:
    """The course's tables: all, or those for a lesson that takes these numbers of classes."""
    files = [each.file_name for each in course.TABLES.values()]
    return {
        name: each.file_name if files.count(each.file_name) == 1 else f"{each.file_name} ({name})"
        for name, each in course.TABLES.items()
        if classes is None or (each.for_lessons and len(each.for_lessons.classes) in classes)
    }


def data_menu(
    default: str,
    options: Mapping[str, str] = CURVES,
    *,
    own: Sequence[int] = (),
) -> Choice:
    """It offers the course's tables and the viewer's too, if `own` has their number of classes.

    That number is 0 for regression.
    """

    def adapt(s: object) -> dict[str, Any]:
        session, offered = current_session(), {**options, **course_options(own)}
        if session.for_lessons and len(session.for_lessons.classes) in own:
            return {"options": {**offered, OWN: lazy_gettext("Your table")}}
        return {"options": offered} | ({"note": session.why_not(own)} if session.why_not else {})

    return DataMenu(DATA, default, options, "menu", group=DATA, adapt=adapt)


def column_menu(label: str, first: int) -> Choice:
    """One of a file's columns, known by its position so that no name enters a link."""

    def adapt(s: HasData) -> dict[str, Any]:
        columns = table(s.data).columns if from_file(s) else ("",)
        options = {str(at): column for at, column in enumerate(columns)}
        return {"options": options, "default": str(min(first, len(columns) - 1))}

    return Choice(
        label,
        "0",
        {},
        "menu",
        group=DATA,
        adapt=adapt,
        shown=from_file,
        cleared_by=("data",),
    )


DEGREE = Slider(
    lazy_gettext("Degree"),
    2,
    0,
    100,
    help=lazy_gettext("The highest power that the model may use."),
)
ALPHA = Slider(
    "Alpha",
    0.1,
    1e-6,
    1e6,
    0.1,
    log=True,
    help=lazy_gettext("The strength of the penalty, as scikit-learn counts it."),
)
L1_RATIO = Slider(
    lazy_gettext("L1 ratio"),
    0.5,
    0,
    1,
    0.05,
    help=lazy_gettext("The elastic net's mix: 0 is all ridge and 1 is all lasso."),
)
FOLDS = Slider(
    lazy_gettext("Folds"),
    5,
    2,
    20,
    help=lazy_gettext("How many parts cross-validation cuts the rows into."),
)
ROWS = Slider(
    lazy_gettext("Rows"),
    100,
    5,
    500,
    group=DATA,
    help=lazy_gettext("Training and test rows together."),
)
NOISE = Slider(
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
