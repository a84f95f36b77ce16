"""Grid search: try every setting, and never let the test set choose."""

from typing import Any

from genlab.charts import classes
from genlab.charts.panels import Chart, Verdict
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.grid_search import charts, compute
from genlab.lessons.grid_search.compute import SLIDERS
from genlab.lessons.grid_search.digit_charts import gallery_chart, voters_chart
from genlab.lessons.grid_search.scenarios import SCENARIOS
from genlab.lessons.grid_search.script import script
from genlab.lessons.grid_search.settings import (
    GridSearchSettings,
    by_cv,
    by_test,
    chosen,
    digits,
    sample,
    search,
)
from genlab.numerals import percent
from genlab.runtime.jobs import so_far
from genlab.settings import Setting
from genlab.teaching.lesson import Changes, Click, Lesson, Row, View


def verdict(s: GridSearchSettings) -> Verdict:
    honest, on_test = by_cv(s), by_test(s)
    total = len(sample(s).test)
    right, most = (round(on_test.validation[r.best_index] * total) for r in (honest, on_test))
    facts = {
        "pick": charts.named(search(s), honest),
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
        pick=charts.named(search(s), on_test),
        most=most,
        share=percent(most / total),
        gap=gap if most > right else _("no more this time"),
        tries=len(on_test.validation),
    )
    return Verdict(_("Cross-validation never sees the test set."), sentence, detail)


def cv_map(s: GridSearchSettings) -> Chart:
    return so_far(lambda: by_cv(s), lambda r: charts.cv_chart(search(s), r, chosen(s), s.folds))


def test_map(s: GridSearchSettings) -> Chart:
    return so_far(lambda: by_test(s), lambda r: charts.tested_chart(search(s), r, chosen(s)))


def accuracy(s: GridSearchSettings) -> Chart:
    result = compute.along_first(sample(s), search(s), chosen(s)[1], s.folds, not s.classic)
    return charts.accuracy_chart(search(s), result, chosen(s))


def flattery(s: GridSearchSettings) -> Chart:
    return charts.optimism_chart(compute.optimism(sample(s), search(s)), digits(s))


def misread(s: GridSearchSettings) -> Chart:
    rows = sample(s)
    if s.model == "knn":
        return voters_chart(rows.test, compute.misread(rows, search(s), s.k, s.p, s.image))
    return gallery_chart(rows.test, *compute.mistakes(rows, search(s), *chosen(s)))


def boundary(s: GridSearchSettings) -> Chart:
    predicted = compute.predictions(sample(s), search(s), *chosen(s), mesh=True)
    train = sample(s).train
    figure = classes.plane_figure(compute.mesh_of(sample(s)), predicted, train)
    note = translate(train.credit) or _(
        "The training rows, over the class predicted at each place."
    )
    return Chart(_("Decision boundary"), figure, note)


def unit_ball(s: GridSearchSettings) -> Chart:
    return charts.ball_chart(s.p)


def sliders(s: GridSearchSettings) -> list[Setting[Any]]:
    return [GridSearchSettings.declared[name] for name in SLIDERS[s.model]]


def set_cell(s: GridSearchSettings, click: Click) -> Changes:
    (across, up), (first, second) = charts.parameters(search(s)), sliders(s)
    return {first: across.value_at(click.x), second: up.value_at(click.y)}


def set_first(s: GridSearchSettings, click: Click) -> Changes:
    return {sliders(s)[0]: charts.parameters(search(s))[0].nearest(click.x)}


def layout(s: GridSearchSettings) -> list[Row[GridSearchSettings]]:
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
    settings=GridSearchSettings,
    view=lambda s: View(
        lazy_gettext(
            "Try every setting and keep the best. Which rows may decide what “best” means?"
        ),
        layout(s),
    ),
    scenarios=SCENARIOS,
    script=script,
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

The SVM (Gaussian kernel) and the forest ({trees} trees) are scikit-learn's. One forest serves
every depth: its trees are grown deep, then cut short.
""",
        repeats=compute.REPEATS,
        trees=compute.TREES,
    ),
)
