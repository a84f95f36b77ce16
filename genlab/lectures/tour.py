"""A ninety-minute lecture through the pages."""

from genlab.language import lazy_gettext
from genlab.lectures import first_half, second_half
from genlab.lectures.steps import Section

TOUR: tuple[Section, ...] = (
    Section(lazy_gettext("Overfitting"), first_half.OVERFITTING),
    Section(lazy_gettext("Learning curves"), first_half.LEARNING_CURVES),
    Section(lazy_gettext("Bias and variance"), first_half.BIAS_AND_VARIANCE),
    Section(lazy_gettext("Cross-validation and digits"), first_half.VALIDATION),
    Section(lazy_gettext("Penalties and geometry"), second_half.PENALTIES),
    Section(lazy_gettext("Logistic regression and priors"), second_half.CLASSES_AND_PRIORS),
)
