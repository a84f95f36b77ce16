"""The controls of the Grid search lesson, and what their values stand for."""

from dataclasses import replace
from typing import Any

from genlab.evaluation.sweep import Sweep
from genlab.experiments.samples import Sample
from genlab.language import lazy_gettext
from genlab.lessons.grid_search.compute import TEST_SHARE, Search, cross_validated, tuned_on_test
from genlab.settings import Choice, Counter, Settings, Slider, Switch
from genlab.teaching import controls

DATA = {
    "digits": lazy_gettext("Digits"),
    **controls.SHAPES,
    "iris": lazy_gettext("Iris"),
    "penguins": lazy_gettext("Penguins"),
}
MODELS = {"knn": lazy_gettext("Neighbours"), "svm": "SVM", "forest": lazy_gettext("Forest")}
# Two columns in one unit, so that distances mean something without scaling.
COLUMNS = {
    "iris": ("sepal length (cm)", "sepal width (cm)"),
    "penguins": ("bill length (mm)", "bill depth (mm)"),
}


def digits(s: GridSearchSettings) -> bool:
    return s.data == "digits"


def k_range(s: GridSearchSettings) -> dict[str, Any]:
    """No more neighbours than the smallest training set has rows, whatever the folds."""
    first, top = (2, 10) if s.classic else (1, 20 if digits(s) else 40)
    top = min(top, len(sample(s).train) // 2)
    return {"min": min(first, top), "max": top}


def p_step(s: GridSearchSettings) -> dict[str, Any]:
    return {"step": 1.0 if digits(s) else 0.25}


def first_gamma(s: GridSearchSettings) -> dict[str, Any]:
    return {"default": 1e-3} if digits(s) else {}


def fold_range(s: GridSearchSettings) -> dict[str, Any]:
    return {"max": min(20 if s.model == "knn" else 5, len(sample(s).train))}


def classic_matters(s: GridSearchSettings) -> bool:
    return s.model == "knn" or s.classic  # its folds apply to any model


def neighbors_on_digits(s: GridSearchSettings) -> bool:
    return digits(s) and s.model == "knn"


class GridSearchSettings(Settings):
    model = Choice(lazy_gettext("Model"), "knn", MODELS)
    k = Slider(
        "k",
        5,
        1,
        40,
        adapt=k_range,
        help=lazy_gettext("How many neighbours vote."),
        shown=model.among("knn"),
    )
    p = Slider[float](
        "p",
        2,
        1,
        5,
        adapt=p_step,
        help=lazy_gettext(
            "The order of the distance: 1 adds up the differences, and 2 is the straight line."
        ),
        shown=model.among("knn"),
    )
    weights = Choice(
        lazy_gettext("Weights"),
        "uniform",
        {"uniform": lazy_gettext("Uniform"), "distance": lazy_gettext("By distance")},
        help=lazy_gettext("By distance, a neighbour's vote counts 1/distance."),
        shown=model.among("knn"),
    )
    C = Slider[float](
        "C",
        1,
        0.01,
        1000,
        0.25,
        log=True,
        help=lazy_gettext("The price of a training row inside the margin or on its wrong side."),
        shown=model.among("svm"),
    )
    gamma = Slider[float](
        "Gamma",
        1,
        1e-5,
        100,
        0.25,
        log=True,
        adapt=first_gamma,
        help=lazy_gettext("How fast a row's influence fades with distance."),
        shown=model.among("svm"),
    )
    depth = Slider(
        lazy_gettext("Depth"),
        5,
        1,
        12,
        help=lazy_gettext("The most questions that a tree may ask."),
        shown=model.among("forest"),
    )
    leaf = Slider(
        lazy_gettext("Leaf size"),
        2,
        1,
        20,
        help=lazy_gettext("The fewest rows behind an answer."),
        shown=model.among("forest"),
    )
    folds = replace(
        controls.FOLDS,
        default=3,
        adapt=fold_range,
    )
    classic = Switch(
        lazy_gettext("The classic search"),
        False,
        shown=classic_matters,
        help=lazy_gettext("k from 2 to 10, on unshuffled folds as GridSearchCV cuts them."),
    )
    image = Counter(
        lazy_gettext("Image"),
        1,
        1,
        999,
        button=lazy_gettext("Next misread"),
        shown=neighbors_on_digits,
    )
    data = controls.data_menu("digits", DATA, own=[2, 3])
    x = controls.column_menu(lazy_gettext("Across"), 0)
    y = controls.column_menu(lazy_gettext("Up"), 1)
    rows = replace(controls.ROWS, default=300, min=20, shown=controls.generated)
    noise = replace(controls.NOISE, shown=controls.generated)
    outliers = replace(controls.OUTLIERS, shown=controls.generated)
    seed = controls.SEED


def sample(s: GridSearchSettings) -> Sample:
    columns: tuple[str, ...] = COLUMNS.get(s.data, ())
    if controls.from_file(s):
        columns = tuple(controls.table(s.data).columns[int(at)] for at in (s.x, s.y))
    return controls.chosen_sample(s, columns=columns, test=TEST_SHARE)


def search(s: GridSearchSettings) -> Search:
    if s.model != "knn":
        return Search(s.model, scaled=controls.from_file(s), near=chosen(s))
    ks = k_range(s)
    return Search("knn", ks["max"], s.weights, ks["min"], scaled=controls.from_file(s))


def chosen(s: GridSearchSettings) -> tuple[float, float]:
    """The values of the model's two sliders."""
    return {"knn": (s.k, s.p), "svm": (s.C, s.gamma), "forest": (s.depth, s.leaf)}[s.model]


def by_cv(s: GridSearchSettings) -> Sweep:
    return cross_validated(sample(s), search(s), s.folds, not s.classic)


def by_test(s: GridSearchSettings) -> Sweep:
    return tuned_on_test(sample(s), search(s))
