"""Grid search: try every setting, and never let the test set choose."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from genlab.charts import classes
from genlab.charts import search as charts
from genlab.charts.digits import gallery_chart, voters_chart
from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons import grid_search, samples
from genlab.lessons.grid_search import DIALS, Search, by_cv, by_test, sample
from genlab.numerals import percent
from genlab.settings import Choice, Counter, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

DATA = {
    "digits": lazy_gettext("Digits"),
    **common.SHAPES,
    "iris": lazy_gettext("Iris"),
    "penguins": lazy_gettext("Penguins"),
}


def digits(s: Values) -> bool:
    return s.data == "digits"


def using(model: str) -> Callable[[Values], bool]:
    return lambda s: s.model == model


MODELS = {"knn": lazy_gettext("Neighbours"), "svm": "SVM", "forest": lazy_gettext("Forest")}
NEIGHBOURS = [
    Slider(
        "k",
        "k",
        5,
        1,
        40,
        adapt=lambda s: dict(zip(("min", "max"), grid_search.k_range(s), strict=True)),
        help=lazy_gettext("How many neighbours vote."),
    ),
    Slider(
        "p",
        "p",
        2,
        1,
        5,
        adapt=lambda s: {"step": 1.0 if digits(s) else 0.25},
        help=lazy_gettext(
            "The order of the distance: 1 adds up the differences, and 2 is the straight line."
        ),
    ),
    Choice(
        "weights",
        lazy_gettext("Weights"),
        "uniform",
        {"uniform": lazy_gettext("Uniform"), "distance": lazy_gettext("By distance")},
        help=lazy_gettext("By distance, a neighbour's vote counts 1/distance."),
    ),
]
SVM = [
    Slider(
        "C",
        "C",
        1,
        0.01,
        1000,
        0.25,
        log=True,
        help=lazy_gettext("The price of a training row inside the margin or on its wrong side."),
    ),
    Slider(
        "gamma",
        "Gamma",
        1,
        1e-5,
        100,
        0.25,
        log=True,
        adapt=lambda s: {"default": 1e-3} if digits(s) else {},
        help=lazy_gettext("How fast a row's influence fades with distance."),
    ),
]
FOREST = [
    Slider(
        "depth",
        lazy_gettext("Depth"),
        5,
        1,
        12,
        help=lazy_gettext("The most questions that a tree may ask."),
    ),
    Slider(
        "leaf",
        lazy_gettext("Leaf size"),
        2,
        1,
        20,
        help=lazy_gettext("The fewest rows behind an answer."),
    ),
]
SETTINGS = [
    Choice("model", lazy_gettext("Model"), "knn", MODELS),
    *common.only(using("knn"), *NEIGHBOURS),
    *common.only(using("svm"), *SVM),
    *common.only(using("forest"), *FOREST),
    replace(
        common.FOLDS,
        default=3,
        adapt=lambda s: {"max": min(20 if s.model == "knn" else 5, len(sample(s).train))},
    ),
    Switch(
        "classic",
        lazy_gettext("The classic search"),
        False,
        shown=lambda s: s.model == "knn" or s.classic,  # its folds apply to any model
        help=lazy_gettext("k from 2 to 10, on unshuffled folds as GridSearchCV cuts them."),
    ),
    Counter(
        "image",
        lazy_gettext("Image"),
        1,
        1,
        999,
        button=lazy_gettext("Next misread"),
        shown=lambda s: digits(s) and s.model == "knn",
    ),
    common.data_menu("digits", DATA, own=[2, 3]),
    common.column_menu("x", lazy_gettext("Across"), 0),
    common.column_menu("y", lazy_gettext("Up"), 1),
    *common.only(
        samples.generated, replace(common.ROWS, default=300, min=20), common.NOISE, common.OUTLIERS
    ),
    common.SEED,
]


def chosen(s: Values) -> tuple[Any, Any]:
    first, second = DIALS[s.model]
    return getattr(s, first), getattr(s, second)


def verdict(s: Values) -> Verdict:
    honest, peeked = by_cv(s), by_test(s)
    total = len(sample(s).test)
    right, most = (round(peeked.validation[r.best_index] * total) for r in (honest, peeked))
    facts = {
        "pick": charts.named(Search.of(s), honest),
        "right": right,
        "total": total,
        "share": percent(right / total),
    }
    if digits(s):
        gap = ngettext("{count} image more", "{count} images more", most - right)
        sentence = _(
            "It picks {pick}, which then gets {right} of {total} test images right ({share}).",
            **facts,
        )
    else:
        gap = ngettext("{count} row more", "{count} rows more", most - right)
        sentence = _(
            "It picks {pick}, which then gets {right} of {total} test rows right ({share}).",
            **facts,
        )
    detail = _(
        "Tuning on the test set picks {pick} and reports {most} ({share}): {gap}. "
        "That is the best of {tries} tries, partly by luck, and no longer a test.",
        pick=charts.named(Search.of(s), peeked),
        most=most,
        share=percent(most / total),
        gap=gap if most > right else _("no more this time"),
        tries=len(peeked.validation),
    )
    return Verdict(_("Cross-validation never sees the test set."), sentence, detail)


def cv_map(s: Values) -> Chart:
    return charts.cv_chart(Search.of(s), by_cv(s), chosen(s), s.folds)


def test_map(s: Values) -> Chart:
    return charts.tested_chart(Search.of(s), by_test(s), chosen(s))


def accuracy(s: Values) -> Chart:
    result = grid_search.along_first(sample(s), Search.of(s), chosen(s)[1], s.folds, not s.classic)
    return charts.accuracy_chart(Search.of(s), result, chosen(s))


def flattery(s: Values) -> Chart:
    return charts.flattery_chart(grid_search.flattery(sample(s), Search.of(s)), digits(s))


def misread(s: Values) -> Chart:
    rows, search = sample(s), Search.of(s)
    if s.model == "knn":
        return voters_chart(rows.test, grid_search.misread(rows, search, s.k, s.p, s.image))
    return gallery_chart(rows.test, *grid_search.mistakes(rows, search, *chosen(s)))


def boundary(s: Values) -> Chart:
    predicted = grid_search.predictions(sample(s), Search.of(s), *chosen(s), mesh=True)
    train = sample(s).train
    figure = classes.plane_figure(grid_search.mesh_of(sample(s)), predicted, train)
    note = translate(train.credit) or _(
        "The training rows, over the class predicted at each place."
    )
    return Chart(_("Decision boundary"), figure, note)


def unit_ball(s: Values) -> Chart:
    return charts.ball_chart(s.p)


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    (across, up), (first, second) = charts.sides(Search.of(s)), DIALS[s.model]
    return {first: across.value_at(click.x), second: up.value_at(click.y)}


def set_first(s: Values, click: Click) -> dict[str, Any]:
    return {DIALS[s.model][0]: charts.sides(Search.of(s))[0].nearest(click.x)}


def layout(s: Values) -> list[Row]:
    top = Row([verdict], height=0)
    if s.model != "knn":  # repeating these searches on many splits would take minutes
        picture = misread if digits(s) else boundary
        return [top, Row([cv_map, test_map]), Row([accuracy, picture], height=1.1)]
    if digits(s):
        return [top, Row([cv_map, test_map]), Row([accuracy, misread, flattery], height=1.1)]
    return [
        top,
        Row([boundary, unit_ball, accuracy], widths=(1.6, 0.9, 1.3), height=1.15),
        Row([cv_map, test_map, flattery], widths=(1.2, 1.2, 1.1)),
    ]


LESSON = Lesson(
    title=lazy_gettext("Grid search"),
    lead=lazy_gettext(
        "Try every setting and keep the best. Which rows may decide what “best” means?"
    ),
    settings=SETTINGS,
    layout=layout,
    clicks={cv_map: set_cell, test_map: set_cell, accuracy: set_first},
    explanation=lazy_gettext("""
Nearest neighbours gives a row the commonest class among the **k** closest training rows, and **p**
says what close means. The training score cannot choose them: at k = 1 each row votes for itself,
whatever p is. So try them all on rows held out. But the best of many scores is partly luck: if the
test set makes the choice, its score flatters. Cross-validation chooses with the training rows
alone.
"""),
    formula=r"d_p(a, b) = \Bigl(\sum_j |a_j - b_j|^p\Bigr)^{1/p}",
    things_to_try=[
        lazy_gettext(
            "Press **New sample** a few times. The best cell moves: "
            "the dotted ones are too close to tell apart."
        ),
        lazy_gettext("Choose **Moons** and drag **k**: the boundary goes from ragged to blunt."),
        lazy_gettext(
            "Take the moons down to 60 **Rows**. On the smaller test set, tuning flatters more."
        ),
    ],
    method=lazy_gettext(
        """
Two fifths of the rows are the test set. The folds keep the classes in proportion, and are shuffled
except in the classic search. Equal distances go to the earlier row, equal votes to the first
class, and equal scores to the smaller k, then the smaller p.

To measure the flattery, the split is redrawn {repeats} times. Each time, one half of the held-out
rows picks the setting and the other half, untouched, scores it; then the halves swap. The splits
share rows, so the standard error is only a guide.

The SVM (Gaussian kernel) and the forest ({trees} trees) are scikit-learn's, fitted afresh for
every cell and fold.
""",
        repeats=grid_search.REPEATS,
        trees=grid_search.TREES,
    ),
)
