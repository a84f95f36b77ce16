"""Grid search: try every setting, and never let the test set choose."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import classes, errors, heatmaps
from genlab.charts import figure as draw
from genlab.charts.panels import Chart, Verdict
from genlab.evaluation.sweep import Sweep
from genlab.language import _, later, ngettext, say
from genlab.lessons import grid_search, samples
from genlab.numerals import percent, short
from genlab.settings import Choice, Counter, Slider, Switch, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

DATA = {
    "digits": later("Digits"),
    **common.SHAPES,
    "iris": later("Iris"),
    "penguins": later("Penguins"),
}
# Two columns in one unit, so that distances mean something without scaling.
COLUMNS = {
    "iris": ("sepal length (cm)", "sepal width (cm)"),
    "penguins": ("bill length (mm)", "bill depth (mm)"),
}
# Each model's two sliders, in the order of its grid.
DIALS = {"knn": ("k", "p"), "svm": ("C", "gamma"), "forest": ("depth", "leaf")}
TITLES = {"depth": later("depth"), "leaf": later("leaf")}
GALLERY = 21  # misread images shown at a time


def digits(s: Values) -> bool:
    return s.data == "digits"


def sample(s: Values) -> samples.Sample:
    if common.generated(s):
        return samples.draw(
            s.data, rows=s.rows, noise=s.noise, outliers=s.outliers, test=0.4, seed=s.seed
        )
    if s.data == common.OWN:
        own = common.table(s, s.data)
        columns = (own.columns[int(s.x)], own.columns[int(s.y)])
        return samples.draw(own, columns=columns, test=0.4, seed=s.seed)
    return samples.draw(s.data, columns=COLUMNS.get(s.data, ()), test=0.4, seed=s.seed)


def k_range(s: Values) -> tuple[int, int]:
    """No more neighbours than the smallest training set has rows, whatever the folds."""
    first, top = (2, 10) if s.classic else (1, 20 if digits(s) else 40)
    return first, min(top, len(sample(s).train) // 2)


def using(model: str) -> Callable[[Values], bool]:
    return lambda s: s.model == model


SETTINGS = [
    Choice(
        "model",
        later("Model"),
        "knn",
        {"knn": later("Neighbours"), "svm": "SVM", "forest": later("Forest")},
    ),
    Slider(
        "k",
        "k",
        5,
        1,
        40,
        shown=using("knn"),
        adapt=lambda s: dict(zip(("min", "max"), k_range(s), strict=True)),
        help=later("How many neighbours vote."),
    ),
    Slider(
        "p",
        "p",
        2,
        1,
        5,
        shown=using("knn"),
        adapt=lambda s: {"step": 1.0 if digits(s) else 0.25},
        help=later(
            "The order of the distance: 1 adds up the differences, and 2 is the straight line."
        ),
    ),
    Choice(
        "weights",
        later("Weights"),
        "uniform",
        {"uniform": later("Uniform"), "distance": later("By distance")},
        shown=using("knn"),
        help=later("By distance, a neighbour's vote counts 1/distance."),
    ),
    Slider(
        "C",
        "C",
        1,
        0.01,
        1000,
        0.25,
        log=True,
        shown=using("svm"),
        help=later("The price of a training row on the wrong side."),
    ),
    Slider(
        "gamma",
        "Gamma",
        1,
        1e-5,
        100,
        0.25,
        log=True,
        shown=using("svm"),
        adapt=lambda s: {"default": 1e-3} if digits(s) else {},
        help=later("How fast a row's influence fades with distance."),
    ),
    Slider(
        "depth",
        later("Depth"),
        5,
        1,
        12,
        shown=using("forest"),
        help=later("The most questions that a tree may ask."),
    ),
    Slider(
        "leaf",
        later("Leaf size"),
        2,
        1,
        20,
        shown=using("forest"),
        help=later("The fewest rows behind an answer."),
    ),
    replace(
        common.FOLDS,
        default=3,
        adapt=lambda s: {"max": min(20 if s.model == "knn" else 5, len(sample(s).train))},
    ),
    Switch(
        "classic",
        later("The classic search"),
        False,
        shown=using("knn"),
        help=later("k from 2 to 10, on unshuffled folds as GridSearchCV cuts them."),
    ),
    Counter(
        "image",
        later("Image"),
        1,
        1,
        999,
        button=later("Next misread"),
        shown=lambda s: digits(s) and s.model == "knn",
    ),
    Choice(
        "data",
        later("Data"),
        "digits",
        DATA,
        "menu",
        group=later("Data"),
        adapt=common.with_own(DATA, 2, 3),
    ),
    common.column_menu("x", later("Across"), 0),
    common.column_menu("y", later("Up"), 1),
    replace(common.ROWS, default=300, min=20, shown=common.generated),
    *(replace(each, shown=common.generated) for each in (common.NOISE, common.OUTLIERS)),
    common.SEED,
]


def search(s: Values) -> grid_search.Search:
    if s.model == "knn":
        first, top = k_range(s)
        return grid_search.Search("knn", top, s.weights, first, scaled=s.data == common.OWN)
    return grid_search.Search(s.model, scaled=s.data == common.OWN)


def chosen(s: Values) -> tuple[Any, Any]:
    first, second = DIALS[s.model]
    return getattr(s, first), getattr(s, second)


def by_cv(s: Values) -> Sweep:
    return grid_search.cross_validated(sample(s), search(s), s.folds, not s.classic)


def by_test(s: Values) -> Sweep:
    return grid_search.tuned_on_test(sample(s), search(s))


def title_of(dial: str) -> str:
    return say(TITLES.get(dial, dial))


def named(s: Values, result: Sweep) -> str:
    pairs = zip(DIALS[s.model], result.best.values(), strict=True)
    first, second = (f"{title_of(dial)} = {short(value)}" for dial, value in pairs)
    return _("{first}, {second}", first=first, second=second)


def verdict(s: Values) -> Verdict:
    honest, peeked = by_cv(s), by_test(s)
    total = len(sample(s).test)
    right, most = (round(peeked.validation[r.best_index] * total) for r in (honest, peeked))
    facts = {
        "pick": named(s, honest),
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
        pick=named(s, peeked),
        most=most,
        share=percent(most / total),
        gap=gap if most > right else _("no more this time"),
        tries=len(peeked.validation),
    )
    return Verdict(_("Cross-validation never sees the test set."), sentence, detail)


def sides(s: Values) -> list[heatmaps.Side]:
    return [
        heatmaps.Side(
            name,
            title_of(dial),
            values,
            [1, *range(5, 41, 5)] * (len(values) > 10),
            log=s.model == "svm",
        )
        for dial, (name, values) in zip(DIALS[s.model], search(s).grid.items(), strict=True)
    ]


def cv_map(s: Values) -> Chart:
    result, (across, up) = by_cv(s), sides(s)
    best, others = result.best_index, result.near_best.sum() - 1
    note = ngettext(
        "Best: {pick} at {score} ± {se}, with {count} other within that error. Click a cell.",
        "Best: {pick} at {score} ± {se}, with {count} others within that error. Click a cell.",
        int(others),
        pick=named(s, result),
        score=percent(result.validation[best]),
        se=percent(result.se[best]),
    )
    figure = heatmaps.heat_figure(result, across, up, chosen(s))
    return Chart(_("{folds}-fold CV accuracy", folds=s.folds), figure, note)


def test_map(s: Values) -> Chart:
    result, (across, up) = by_test(s), sides(s)
    facts = {"pick": named(s, result), "score": percent(result.validation.max())}
    note = _("Best: {pick} at {score}.", **facts)
    if (ties := result.tied.sum()) > 1:
        note = _("Best: {pick} at {score}, the first of {ties} that tie.", ties=ties, **facts)
    figure = heatmaps.heat_figure(result, across, up, chosen(s), near=_("tied"))
    return Chart(_("Test accuracy: not for choosing"), figure, note)


def accuracy(s: Values) -> Chart:
    (first, second), side = chosen(s), sides(s)[0]
    result = grid_search.along_first(sample(s), search(s), second, s.folds, not s.classic)
    at, ends = round(side.position(first)), (side.values[0], side.values[-1])
    note = _(
        "At {dial} = {value}: train {train}, validation {validation}.",
        dial=side.title,
        value=short(side.values[at]),
        train=percent(result.table["train"][at]),
        validation=percent(result.validation[at]),
    )
    if s.model == "knn" and s.weights == "distance":
        note += "\n" + _("In training, each row outvotes its neighbours.")
    elif s.model == "knn":
        note += "\n" + _("At k = 1, each training row is its own neighbour.")
    title = (
        _("k (simpler →)") if s.model == "knn" else _("{dial} (more flexible →)", dial=side.title)
    )
    x = draw.log_axis(title, ends) if side.log else draw.axis(title, (ends[0] - 0.5, ends[1] + 0.5))
    figure = errors.sweep_figure(result, side.parameter, first, x, errors.ACCURACY)
    return Chart(
        _("Accuracy at {dial} = {value}", dial=title_of(DIALS[s.model][1]), value=short(second)),
        figure,
        note,
    )


def flattery(s: Values) -> Chart:
    result = grid_search.flattery(sample(s), search(s))
    facts = {"extra": result.mean * result.rows, "total": result.rows}
    note = _(
        "It flatters by {mean:.2f} ± {se:.2f} points on average:\n{amount}.",
        mean=100 * result.mean,
        se=100 * result.se,
        amount=_("{extra:.1f} of {total:,} images", **facts)
        if digits(s)
        else _("{extra:.1f} of {total:,} rows", **facts),
    )
    return Chart(_("Tuning, repeated"), classes.flattery_figure(result), note)


def misread(s: Values) -> Chart:
    train, test = sample(s).train, sample(s).test
    predicted = grid_search.predictions(sample(s), search(s), *chosen(s))
    wrong = np.flatnonzero(predicted != test.y)
    if not len(wrong):
        raise ValueError(_("No test image is misread at these settings."))
    if s.model != "knn":
        shown = wrong[:GALLERY]
        captions = [
            _("{actual} as <b>{predicted}</b>", actual=test.y[row], predicted=predicted[row])
            for row in shown
        ]
        figure = classes.digit_figure(test.X[shown], captions, np.zeros(len(shown), dtype=bool))
        return Chart(
            ngettext(
                "Your sliders misread {count} test image",
                "Your sliders misread {count} test images",
                len(wrong),
            ),
            figure,
            say(test.credit),
        )
    place = (s.image - 1) % len(wrong)
    row = wrong[place]
    near = train.take(grid_search.neighbors_of(sample(s), row, s.k, s.p))
    captions = [f"<b>{vote}</b> {'✓' if vote == test.y[row] else '✕'}" for vote in near.y]
    lead = test.X[row], _("really <b>{actual}</b>", actual=test.y[row])
    figure = classes.digit_figure(near.X, captions, near.y == test.y[row], lead)
    note = _(
        "{place} of {count} misread test images; nearest first.\n{credit}",
        place=place + 1,
        count=len(wrong),
        credit=test.credit,
    )
    return Chart(
        ngettext(
            "Misread as {digit} by its {count} neighbour",
            "Misread as {digit} by its {count} neighbours",
            s.k,
            digit=predicted[row],
        ),
        figure,
        note,
    )


def boundary(s: Values) -> Chart:
    predicted = grid_search.predictions(sample(s), search(s), *chosen(s), mesh=True)
    train = sample(s).train
    figure = classes.plane_figure(grid_search.mesh_of(sample(s)), predicted, train)
    return Chart(
        _("Decision boundary"),
        figure,
        say(train.credit) or _("The training rows, over the class predicted at each place."),
    )


def unit_ball(s: Values) -> Chart:
    figure = classes.ball_figure(grid_search.unit_ball(s.p), grid_search.unit_ball(2))
    return Chart(
        _("The unit ball at p = {p}", p=short(s.p)),
        figure,
        _("All of its edge is equally near to the centre."),
    )


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    across, up = sides(s)
    first, second = DIALS[s.model]
    return {first: across.value_at(click.x), second: up.value_at(click.y)}


def set_first(s: Values, click: Click) -> dict[str, Any]:
    side = sides(s)[0]
    return {DIALS[s.model][0]: side.value_at(side.position(click.x))}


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
        Row([cv_map, test_map, flattery], widths=(1.3, 1.3, 1)),
    ]


LESSON = Lesson(
    title=later("Grid search"),
    lead=later("Try every setting and keep the best. Which rows may decide what “best” means?"),
    settings=SETTINGS,
    layout=layout,
    clicks={
        cv_map: set_cell,
        test_map: set_cell,
        accuracy: set_first,
    },
    explanation=later("""
Nearest neighbours gives a row the commonest class among the **k** closest training rows, and **p**
says what close means. Neither can be learned from the training score, which always favours k = 1.
So try them all on rows held out. But the best of many scores is partly luck: if the test set makes
the choice, its score flatters. Cross-validation chooses with the training rows alone.
"""),
    formula=r"d_p(a, b) = \Bigl(\sum_j |a_j - b_j|^p\Bigr)^{1/p}",
    things_to_try=[
        later("Press **New sample** a few times. The best cell wanders among the dotted ones."),
        later("Choose **Moons** and drag **k**: the boundary goes from ragged to blunt."),
        later(
            "Give the moons fewer **Rows**. The smaller the test set, "
            "the more tuning on it flatters."
        ),
    ],
    method=later(
        """
Two fifths of the rows are the test set. The folds are shuffled and keep the classes in proportion.
Equal distances go to the earlier row, equal votes to the first class, and equal scores to the
smaller k, then the smaller p.

To measure the flattery, the split is redrawn {repeats} times. Each time, one half of
the held-out rows picks the setting and the other half, untouched, scores it; then the halves swap.

The SVM (Gaussian kernel) and the forest ({trees} trees) are scikit-learn's, fitted
afresh for every cell and fold.
""",
        repeats=grid_search.REPEATS,
        trees=grid_search.TREES,
    ),
)
