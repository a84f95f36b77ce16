"""A ninety-minute lecture through the pages."""

from genlab.language import later
from genlab.teaching import measuring_steps, mending_steps
from genlab.teaching.parts import Section

TOUR: tuple[Section, ...] = (
    Section(later("Overfitting"), measuring_steps.OVERFITTING),
    Section(later("Learning curves"), measuring_steps.LEARNING_CURVES),
    Section(later("Bias and variance"), measuring_steps.BIAS_AND_VARIANCE),
    Section(later("Cross-validation and digits"), measuring_steps.VALIDATION),
    Section(later("Penalties and geometry"), mending_steps.PENALTIES),
    Section(later("Logistic regression and priors"), mending_steps.CLASSES_AND_PRIORS),
)
