"""The scenarios of the Grid search lesson."""

from collections.abc import Sequence

from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext
from genlab.lessons.grid_search.settings import GridSearchSettings, by_cv, by_test
from genlab.numerals import percent
from genlab.teaching.lesson import Scenario

PUBLISHED_TUNED_K, PUBLISHED_TUNED_P = 3, 4
PUBLISHED_CV_ACCURACY = 0.9823599874006478


def _pick(result: Sweep) -> dict[str, int]:
    return {"k": result.best["n_neighbors"], "p": result.best["p"]}


def digits_by_test(s: GridSearchSettings) -> str:
    tuned = by_test(s)
    return _(
        "The test set picks k = {k}, p = {p} at {score}. The published k = {their_k}, "
        "p = {their_p} ties with it: two neighbours of one image are equally near, and their "
        "order decides.",
        **_pick(tuned),
        score=percent(tuned.validation.max()),
        their_k=PUBLISHED_TUNED_K,
        their_p=PUBLISHED_TUNED_P,
    )


def digits_by_cv(s: GridSearchSettings) -> str:
    honest = by_cv(s)
    tested = by_test(s).validation[honest.best_index]
    return _(
        "Cross-validation picks k = {k}, p = {p} at {score} (published: {published}, on folds cut "
        "by an older rule). The untouched test set then gives an honest {test}.",
        **_pick(honest),
        score=percent(honest.validation.max(), 2),
        published=percent(PUBLISHED_CV_ACCURACY, 2),
        test=percent(tested, 2),
    )


SCENARIOS: Sequence[Scenario[GridSearchSettings]] = (
    Scenario(
        "tuned-on-test",
        lazy_gettext("Tuned on test"),
        {"k": "3", "weights": "distance", "classic": "1"},
        digits_by_test,
    ),
    Scenario(
        "tuned-by-cv",
        lazy_gettext("Tuned by CV"),
        {"k": "2", "weights": "distance", "classic": "1"},
        digits_by_cv,
    ),
    Scenario(
        "ragged-moons",
        lazy_gettext("Ragged moons"),
        {"k": "1", "data": "moons"},
        lazy_gettext(
            "At k = 1 training accuracy is perfect, as each row is its own neighbour, and the "
            "boundary is ragged. Raise k and validation accuracy improves."
        ),
    ),
    Scenario(
        "small-test-set",
        lazy_gettext("Small test set"),
        {"data": "moons", "rows": "60"},
        lazy_gettext(
            "With so few test rows, the best of many settings is largely luck: tuning on them "
            "flatters far more than it does on the digits."
        ),
    ),
)
