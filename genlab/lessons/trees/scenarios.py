"""The scenarios of the Trees lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.trees.settings import TreesSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[TreesSettings]] = (
    Scenario(
        "stump",
        lazy_gettext("One question"),
        {"depth": "1"},
        lazy_gettext(
            "One question gives two flat pieces. They miss the curve, on the training rows and on "
            "new ones alike."
        ),
    ),
    Scenario(
        "deep-tree",
        lazy_gettext("Deep tree"),
        {"depth": "12"},
        lazy_gettext(
            "Most training rows have a leaf to themselves. The training error is nearly zero, "
            "and the true error is about twice the noise floor."
        ),
    ),
    Scenario(
        "many-trees",
        lazy_gettext("Many trees"),
        {"view": "forest"},
        lazy_gettext(
            "Each tree makes its own mistakes, and many of them cancel. The forest beats every "
            "one of its trees."
        ),
    ),
    Scenario(
        "too-many-rounds",
        lazy_gettext("Too many rounds"),
        {"view": "boosting", "rounds": "300"},
        lazy_gettext(
            "The training error is still falling, but the validation error turned up long ago. "
            "The late trees fit noise."
        ),
    ),
    Scenario(
        "early-stop",
        lazy_gettext("Stop early"),
        {"view": "boosting", "rounds": "42"},
        lazy_gettext(
            "Stopped at the lowest validation error, the fit follows the curve and little of the "
            "noise, as if it had a penalty."
        ),
    ),
)
