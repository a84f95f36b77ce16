"""The controls of the Learning curves lesson, and what their values stand for."""

from typing import Any

from genlab.language import lazy_gettext
from genlab.lessons.learning_curves import compute
from genlab.lessons.learning_curves.compute import MOST_ROWS, TOP_DEGREE, TOP_K
from genlab.settings import Choice, Settings, Slider
from genlab.teaching import controls, sources

COLUMNS = ("simple", "middling", "complex")  # the three models, side by side
RIGHT_DEGREE = {"line": 1, "parabola": 2, "cubic": 3, "sine": 7, "step": 5}
TABLE_DEGREE = 2


def neighbors(s: LearningCurvesSettings) -> bool:
    return s.model == "knn"


def polynomial(s: LearningCurvesSettings) -> bool:
    return s.model == "polynomial"


def degree_slider(label: str, scale: float, extra: int) -> Slider[int]:
    """A slider that starts at a multiple of the degree that suits the data."""

    def suited(s: LearningCurvesSettings) -> dict[str, Any]:
        return {"default": int(scale * RIGHT_DEGREE.get(s.data, TABLE_DEGREE)) + extra}

    return Slider(label, 0, 0, TOP_DEGREE, shown=polynomial, adapt=suited)


def row_range(s: LearningCurvesSettings) -> dict[str, Any]:
    """A table must have twice the rows to train on, to show what more of them do."""
    if controls.generated(s):
        return {}
    return {"max": min(MOST_ROWS, compute.training_rows(len(controls.table(s.data))) // 2)}


class LearningCurvesSettings(Settings):
    rows = Slider(
        lazy_gettext("Rows"),
        30,
        2,
        MOST_ROWS,
        play=True,
        adapt=row_range,
        help=lazy_gettext("Each model is fitted on this many rows."),
    )
    model = Choice(
        lazy_gettext("Model"),
        "polynomial",
        {"polynomial": lazy_gettext("Polynomial"), "knn": lazy_gettext("Neighbours")},
    )
    degree_simple = degree_slider(lazy_gettext("Degree, simple"), 0.5, 0)
    degree = degree_slider(lazy_gettext("Degree"), 1, 0)
    degree_complex = degree_slider(lazy_gettext("Degree, complex"), 1, 8)
    k_simple = Slider(lazy_gettext("k, simple"), 25, 1, TOP_K, shown=neighbors)
    k = Slider("k", 5, 1, TOP_K, shown=neighbors)
    k_complex = Slider(lazy_gettext("k, complex"), 1, 1, TOP_K, shown=neighbors)
    data = sources.data_menu()
    x = sources.column_menu()
    noise = controls.NOISE
    seed = controls.SEED


def setup(s: LearningCurvesSettings) -> compute.Experiment:
    return compute.experiment(sources.source(s), neighbors(s), s.seed)


def complexity(s: LearningCurvesSettings, column: str) -> int:
    """The k or the degree of one of `COLUMNS`."""
    if neighbors(s):
        return (s.k_simple, s.k, s.k_complex)[COLUMNS.index(column)]
    return (s.degree_simple, s.degree, s.degree_complex)[COLUMNS.index(column)]
