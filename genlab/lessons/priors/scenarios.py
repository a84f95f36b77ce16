"""The scenarios of the Priors lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.priors.settings import PriorsSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[PriorsSettings]] = (
    Scenario(
        "gaussian",
        lazy_gettext("Gaussian prior"),
        {},
        lazy_gettext(
            "The prior pulls the estimate towards zero, and the posterior peaks exactly where "
            "the ridge solver lands."
        ),
    ),
    Scenario(
        "narrow-gaussian",
        lazy_gettext("Narrow Gaussian"),
        {"scale": "0.1"},
        lazy_gettext(
            "A firm belief overrules ten rows: the MAP is close to zero, but a Gaussian prior "
            "never takes it all the way."
        ),
    ),
    Scenario(
        "laplace",
        lazy_gettext("Laplace prior"),
        {"prior": "laplace", "scale": "0.1"},
        lazy_gettext(
            "The Laplace prior has a sharp peak, which holds the MAP at exactly zero, just as "
            "lasso does."
        ),
    ),
    Scenario(
        "data-wins",
        lazy_gettext("Data wins"),
        {"rows": "200"},
        lazy_gettext(
            "With many rows the likelihood is far narrower than the prior, and the MAP and the "
            "MLE nearly agree."
        ),
    ),
)
