"""The examples on the Your data page."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[YourDataSettings]] = (
    Scenario(
        "fuel",
        lazy_gettext("Fuel economy"),
        {"table": "mpg"},  # which is not the default once a file is open
        lazy_gettext(
            "A degree-2 model beats the straight ones on held-out rows, and the test set stays "
            "sealed until you have finished choosing."
        ),
    ),
    Scenario(
        "penguins",
        lazy_gettext("Penguin species"),
        {"table": "penguins"},
        lazy_gettext(
            "Four measurements name the species almost every time, and the flexible models do "
            "no better than a penalised linear one."
        ),
    ),
    Scenario(
        "too-many-terms",
        lazy_gettext("Too many terms"),
        {"view": "sliders", "table": "diabetes", "degree": "2", "penalty": "none"},
        lazy_gettext(
            "With every square and product and no penalty, held-out MSE is about twice the "
            "training MSE. Choose L2 to narrow the gap."
        ),
    ),
    Scenario(
        "what-helps",
        lazy_gettext("Diabetes remedies"),
        {"view": "advice", "table": "diabetes"},
        lazy_gettext(
            "Each remedy is tried, not guessed: on this table more rows help, and a richer "
            "model does not."
        ),
    ),
)
