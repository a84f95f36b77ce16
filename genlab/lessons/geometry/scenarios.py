"""The scenarios of the Geometry lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.geometry.settings import GeometrySettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[GeometrySettings]] = (
    Scenario(
        "corner",
        lazy_gettext("The corner"),
        {},
        lazy_gettext(
            "The rings touch the diamond at a corner, where one weight is exactly zero. "
            "The circle has no corners, and ridge keeps both."
        ),
    ),
    Scenario(
        "weak-penalty",
        lazy_gettext("Weak penalty"),
        {"alpha": "0.1"},
        lazy_gettext(
            "A weak penalty is a large budget: the rings touch the diamond on a side, and "
            "lasso keeps both weights. Raise alpha to reach the corner."
        ),
    ),
    Scenario(
        "correlated",
        lazy_gettext("Correlated features"),
        {"w1": "2.1", "w2": "0.9", "correlation": "0.9"},
        lazy_gettext(
            "When two features say nearly the same thing, ridge and the elastic net give them "
            "nearly equal weights. Lasso does not: it keeps the whole gap between the two."
        ),
    ),
    Scenario(
        "descent",
        lazy_gettext("Reaching zero"),
        {"view": "descent"},
        lazy_gettext(
            "Subgradient steps keep jumping across zero. The proximal step stops on it, "
            "which is one way for a solver to give exact zeros."
        ),
    ),
)
