"""The scenarios of the Logistic regression lesson."""

from collections.abc import Sequence

import numpy as np

from genlab.language import _, lazy_gettext
from genlab.lessons.logistic import compute
from genlab.lessons.logistic.settings import LogisticSettings, options, table
from genlab.models.logistic.estimator import LogisticFits
from genlab.teaching.lesson import Scenario

PUBLISHED_L1_COLUMNS = 8
PUBLISHED_L1_LARGEST = 0.78414305


def _l1_logistic(s: LogisticSettings) -> LogisticFits:
    return compute.fit(table(s), 1, options(s, "l1"))


def l1_against_l2(s: LogisticSettings) -> str:
    return _(
        "L2 keeps all 20 columns and L1 keeps {kept}. The published L1 fit keeps {published}, "
        "because its solver, liblinear, penalises the intercept too.",
        kept=np.count_nonzero(_l1_logistic(s).weights),
        published=PUBLISHED_L1_COLUMNS,
    )


def as_liblinear(s: LogisticSettings) -> str:
    weights = _l1_logistic(s).unscaled()[0]
    return _(
        "With the intercept penalised, L1 keeps the published {kept} columns. Its largest "
        "unscaled weight is {largest}; the published solver stopped early, at {published}.",
        kept=np.count_nonzero(weights),
        largest=format(weights.max(), ".4f"),
        published=format(PUBLISHED_L1_LARGEST, ".4f"),
    )


SCENARIOS: Sequence[Scenario[LogisticSettings]] = (
    Scenario(
        "overfit-boundary",
        lazy_gettext("Overfit boundary"),
        {},
        lazy_gettext(
            "With hardly any penalty, degree 8 bends around single rows: it misclassifies few "
            "training rows and many more new ones."
        ),
    ),
    Scenario(
        "smaller-c",
        lazy_gettext("Smaller C"),
        {"C": "1"},
        lazy_gettext(
            "A smaller C is a stronger penalty. At the same degree it misclassifies more "
            "training "
            "rows, and fewer new ones."
        ),
    ),
    Scenario(
        "endless-growth",
        lazy_gettext("Endless growth"),
        {"view": "separable"},
        lazy_gettext(
            "When a line separates the classes, unpenalised weights grow for as long as you "
            "train. With a penalty they settle."
        ),
    ),
    Scenario(
        "l1-against-l2",
        lazy_gettext("L1 against L2"),
        {"view": "weights"},
        l1_against_l2,
    ),
    Scenario(
        "liblinear",
        lazy_gettext("As in liblinear"),
        {"view": "weights", "penalize_intercept": "1"},
        as_liblinear,
    ),
)
