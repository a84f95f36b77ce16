"""Grid search: try every setting, and never let the test set choose."""

from dataclasses import replace
from typing import Any

import numpy as np

from genlab.charts import classes, errors, heatmaps
from genlab.charts.panels import Chart, Verdict
from genlab.charts.words import counted, percent, short
from genlab.evaluation.sweep import Sweep
from genlab.lessons import grid_search, samples
from genlab.settings import Choice, Counter, Slider, Values
from genlab.ui import common
from genlab.ui.lesson import Click, Lesson, Row

DATA = {"digits": "Digits", **common.SHAPES, "iris": "Iris", "penguins": "Penguins"}
# Two columns in one unit, so that distances mean something without scaling.
COLUMNS = {
    "iris": ("sepal length (cm)", "sepal width (cm)"),
    "penguins": ("bill length (mm)", "bill depth (mm)"),
}


def digits(s: Values) -> bool:
    return s.data == "digits"


def sample(s: Values) -> samples.Sample:
    if common.generated(s):
        return samples.draw(
            s.data, rows=s.rows, noise=s.noise, outliers=s.outliers, test=0.4, seed=s.seed
        )
    return samples.draw(s.data, columns=COLUMNS.get(s.data, ()), test=0.4, seed=s.seed)


def top_k(s: Values) -> int:
    """No more neighbours than the smallest training set has rows, whatever the folds."""
    return min(20 if digits(s) else 40, len(sample(s).train) // 2)


SETTINGS = [
    Slider("k", "k", 5, 1, 40, adapt=lambda s: {"max": top_k(s)}, help="How many neighbours vote."),
    Slider(
        "p",
        "p",
        2,
        1,
        5,
        adapt=lambda s: {"step": 1.0 if digits(s) else 0.25},
        help="The order of the distance: 1 adds up the differences, and 2 is the straight line.",
    ),
    Choice(
        "weights",
        "Weights",
        "uniform",
        {"uniform": "Uniform", "distance": "By distance"},
        help="By distance, a neighbour's vote counts 1/distance.",
    ),
    replace(common.FOLDS, default=3, adapt=lambda s: {"max": min(20, len(sample(s).train))}),
    Counter("image", "Image", 1, 1, 999, button="Next misread", shown=digits),
    Choice("data", "Data", "digits", DATA, "menu", group="Data"),
    replace(common.ROWS, default=300, min=10, shown=common.generated),
    *(replace(each, shown=common.generated) for each in (common.NOISE, common.OUTLIERS)),
    common.SEED,
]


def search(s: Values) -> grid_search.Search:
    return grid_search.Search(top_k(s), s.weights)


def by_cv(s: Values) -> Sweep:
    return grid_search.cross_validated(sample(s), search(s), s.folds)


def by_test(s: Values) -> Sweep:
    return grid_search.tuned_on_test(sample(s), search(s))


def named(setting: dict[str, Any]) -> str:
    return f"k = {setting['n_neighbors']}, p = {setting['p']}"


def verdict(s: Values) -> Verdict:
    honest, peeked = by_cv(s), by_test(s)
    total, noun = len(sample(s).test), "image" if digits(s) else "row"
    right, most = (round(peeked.validation[r.best_index] * total) for r in (honest, peeked))
    gap = f"{counted(most - right, noun)} more" if most > right else "no more this time"
    sentence = (
        f"It picks {named(honest.best)}, which then gets {right} of {total} test {noun}s right "
        f"({percent(right / total)})."
    )
    detail = (
        f"Tuning on the test set picks {named(peeked.best)} and reports {most} "
        f"({percent(most / total)}): {gap}. "
        f"That is the luckiest of {len(peeked.validation)} tries, and no longer a test."
    )
    return Verdict("Cross-validation never sees the test set.", sentence, detail)


def sides(s: Values) -> tuple[heatmaps.Side, heatmaps.Side]:
    ticks = [1, *range(5, 41, 5)] if top_k(s) > 10 else []
    ks = heatmaps.Side("n_neighbors", "k", range(1, top_k(s) + 1), ticks)
    return ks, heatmaps.Side("p", "p", grid_search.POWERS)


def cv_map(s: Values) -> Chart:
    result = by_cv(s)
    best, others = result.best_index, result.near_best.sum() - 1
    note = (
        f"Best: {named(result.best)} at {percent(result.validation[best])} ± "
        f"{percent(result.se[best])}, "
        f"with {counted(others, 'other')} within that error. Click a cell."
    )
    figure = heatmaps.heat_figure(result, *sides(s), (s.k, s.p))
    return Chart(f"Accuracy by {s.folds}-fold cross-validation", figure, note)


def test_map(s: Values) -> Chart:
    result = by_test(s)
    tie = f", the first of {result.tied.sum()} that tie" if result.tied.sum() > 1 else ""
    note = f"Best: {named(result.best)} at {percent(result.validation.max())}{tie}."
    figure = heatmaps.heat_figure(result, *sides(s), (s.k, s.p), near="tied")
    return Chart("Accuracy on the test set: do not choose by this", figure, note)


def accuracy(s: Values) -> Chart:
    result = grid_search.along_k(sample(s), search(s), s.p, s.folds)
    note = (
        f"At k = {s.k}: train {percent(result.table['train'][s.k - 1])}, "
        f"validation {percent(result.validation[s.k - 1])}.\n"
    )
    if s.weights == "distance":
        note += "In training, each row outvotes its neighbours."
    else:
        note += "At k = 1, each training row is its own neighbour."
    return Chart(f"Accuracy at p = {short(s.p)}", errors.accuracy_figure(result, s.k), note)


def flattery(s: Values) -> Chart:
    result = grid_search.flattery(sample(s), search(s))
    note = (
        f"It flatters by {100 * result.mean:.2f} ± {100 * result.se:.2f} points on average:\n"
        f"{result.mean * result.rows:.1f} of "
        f"{counted(result.rows, 'image' if digits(s) else 'row')}."
    )
    return Chart("Tuning, repeated", classes.flattery_figure(result), note)


def misread(s: Values) -> Chart:
    train, test = sample(s).train, sample(s).test
    result = grid_search.readings(sample(s), search(s), s.p)
    predicted = result.predicted[s.k - 1]
    wrong = np.flatnonzero(predicted != test.y)
    if not len(wrong):
        raise ValueError("No test image is misread at these settings.")
    place = (s.image - 1) % len(wrong)
    row = wrong[place]
    near = result.neighbors[row, : s.k]
    figure = classes.digit_figure(test.X[row], test.y[row], train.X[near], train.y[near])
    title = f"Misread as {predicted[row]} by its {counted(s.k, 'neighbour')}"
    return Chart(
        title,
        figure,
        f"{place + 1} of {len(wrong)} misread test images; nearest first.\n{test.credit}",
    )


def boundary(s: Values) -> Chart:
    area, predicted = grid_search.regions(sample(s), search(s), s.p)
    train = sample(s).train
    figure = classes.plane_figure(area, predicted[s.k - 1], train, [])
    return Chart(
        "Decision boundary",
        figure,
        train.credit or "The training rows, over the class that wins the vote at each place.",
    )


def unit_ball(s: Values) -> Chart:
    figure = classes.ball_figure(grid_search.unit_ball(s.p), grid_search.unit_ball(2))
    return Chart(
        f"The unit ball at p = {short(s.p)}",
        figure,
        "All of its edge is equally near to the centre.",
    )


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    ks, ps = sides(s)
    return {"k": ks.value_at(click.x), "p": ps.value_at(click.y)}


def layout(s: Values) -> list[Row]:
    top = Row([verdict], height=0)
    if digits(s):
        return [top, Row([cv_map, test_map]), Row([accuracy, misread, flattery], height=1.1)]
    return [
        top,
        Row([boundary, unit_ball, accuracy], widths=(1.6, 0.9, 1.3), height=1.15),
        Row([cv_map, test_map, flattery], widths=(1.3, 1.3, 1)),
    ]


LESSON = Lesson(
    title="Grid search",
    lead="Try every setting and keep the best. Which rows may decide what “best” means?",
    settings=SETTINGS,
    layout=layout,
    clicks={
        cv_map: set_cell,
        test_map: set_cell,
        accuracy: lambda s, at: {"k": sides(s)[0].value_at(at.x - 1)},
    },
    explanation="""
Nearest neighbours gives a row the commonest class among the **k** closest training rows, and **p**
says what close means. Neither can be learned from the training score, which always favours k = 1.
So try them all on rows held out. But the best of many scores is partly luck: if the test set makes
the choice, its score flatters. Cross-validation chooses with the training rows alone.
""",
    formula=r"d_p(a, b) = \Bigl(\sum_j |a_j - b_j|^p\Bigr)^{1/p}",
    things_to_try=[
        "Press **New sample** a few times. The best cell wanders among the dotted ones.",
        "Choose **Moons** and drag **k**: the boundary goes from ragged to blunt.",
        "Give the moons fewer **Rows**. The smaller the test set, the more tuning on it flatters.",
    ],
    method=f"""
Two fifths of the rows are the test set. The folds are shuffled and keep the classes in proportion.
Equal distances go to the earlier row, equal votes to the first class, and equal scores to the
smaller k, then the smaller p.

To measure the flattery, the split is redrawn {grid_search.REPEATS} times. Each time, one half of
the held-out rows picks the setting and the other half, untouched, scores it; then the halves swap.
""",
)
