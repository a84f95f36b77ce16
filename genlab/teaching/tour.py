"""A ninety-minute lecture through the pages."""

from genlab.language import lazy_gettext
from genlab.teaching import measuring_steps, mending_steps
from genlab.teaching.parts import Section

TOUR: tuple[Section, ...] = (
    Section(lazy_gettext("Overfitting"), measuring_steps.OVERFITTING),
    Section(lazy_gettext("Learning curves"), measuring_steps.LEARNING_CURVES),
    Section(lazy_gettext("Bias and variance"), measuring_steps.BIAS_AND_VARIANCE),
    Section(lazy_gettext("Cross-validation and digits"), measuring_steps.VALIDATION),
    Section(lazy_gettext("Penalties and geometry"), mending_steps.PENALTIES),
    Section(lazy_gettext("Logistic regression and priors"), mending_steps.CLASSES_AND_PRIORS),
)
