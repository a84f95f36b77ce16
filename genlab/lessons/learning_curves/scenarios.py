"""The scenarios of the Learning curves lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.learning_curves.settings import LearningCurvesSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[LearningCurvesSettings]] = (
    Scenario(
        "three-rows",
        lazy_gettext("Three rows"),
        {"rows": "3"},
        lazy_gettext(
            "With three rows the straight line does best, although the truth is a parabola: "
            "there is too little data to pin down anything more."
        ),
    ),
    Scenario(
        "twelve-rows",
        lazy_gettext("Twelve rows"),
        {"rows": "12"},
        lazy_gettext(
            "Degree 10 nearly touches all twelve rows and is wild between them, while degree 2 "
            "is already close to the truth."
        ),
    ),
    Scenario(
        "many-rows",
        lazy_gettext("Many rows"),
        {"rows": "150"},
        lazy_gettext(
            "More rows have cured the complex model, but the line’s two errors meet far above "
            "the noise floor, where no amount of data will help."
        ),
    ),
    Scenario(
        "one-neighbour",
        lazy_gettext("One neighbour"),
        {"rows": "150", "model": "knn"},
        lazy_gettext(
            "At k = 1 the gap never closes: each prediction copies one row’s noise, so the "
            "test error stays near twice the noise floor."
        ),
    ),
)
