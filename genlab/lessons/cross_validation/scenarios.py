"""The scenarios of the Cross-validation lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.cross_validation.settings import CrossValidationSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[CrossValidationSettings]] = (
    Scenario(
        "five-folds",
        lazy_gettext("Five folds"),
        {},
        lazy_gettext(
            "Every row validates once. Single folds disagree widely, yet their mean picks "
            "degree 2, the degree of the truth."
        ),
    ),
    Scenario(
        "leave-one-out",
        lazy_gettext("Leave one out"),
        {"folds": "30"},
        lazy_gettext(
            "With one row in each fold the fits almost coincide, but each score rests on a "
            "single row, so only their mean is of use."
        ),
    ),
    Scenario(
        "forward-in-time",
        lazy_gettext("Forward in time"),
        {"split": "time"},
        lazy_gettext(
            "Each fold must now predict beyond its training rows, and the error explodes. "
            "Shuffled folds would hide this from a forecaster."
        ),
    ),
    Scenario(
        "five-ways",
        lazy_gettext("Five ways"),
        {"view": "protocols"},
        lazy_gettext(
            "The training score and tuning on the test set both flatter. On average, "
            "the three methods that report on untouched rows do not."
        ),
    ),
    Scenario(
        "leakage",
        lazy_gettext("A leak"),
        {"view": "leakage"},
        lazy_gettext(
            "The labels are coin flips, yet choosing features before the split looks like "
            "skill. Choosing them inside each fold brings the score back to chance."
        ),
    ),
)
