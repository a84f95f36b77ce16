"""The scenarios of the Bias and variance lesson."""

from collections.abc import Sequence

from genlab.language import lazy_gettext
from genlab.lessons.bias_variance.settings import BiasVarianceSettings
from genlab.teaching.lesson import Scenario

SCENARIOS: Sequence[Scenario[BiasVarianceSettings]] = (
    Scenario(
        "high-bias",
        lazy_gettext("High bias"),
        {"degree": "1"},
        lazy_gettext(
            "The lines agree with each other and all miss the truth, so the darts land in a "
            "tight bunch far from the centre."
        ),
    ),
    Scenario(
        "high-variance",
        lazy_gettext("High variance"),
        {"degree": "15"},
        lazy_gettext(
            "The mean fit lies on the truth, but each single fit chases its own noise, so the "
            "darts scatter widely around the centre."
        ),
    ),
    Scenario(
        "sweet-spot",
        lazy_gettext("The sweet spot"),
        {"degree": "7"},
        lazy_gettext(
            "The stack is lowest here: a lower degree adds more bias than it saves in "
            "variance, and a higher one does the reverse."
        ),
    ),
    Scenario(
        "double-descent",
        lazy_gettext("Many features"),
        {"view": "limits"},
        lazy_gettext(
            "Double descent: the error peaks at about as many features as rows, and then falls "
            "again, because the fit with the smallest weights is a calm one."
        ),
    ),
)
