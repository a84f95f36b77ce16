"""A linear model's coefficients, with the names of their terms."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement

from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.candidates import encoder_of
from genlab.analysis.search.trials import ModelTrial
from genlab.arrays import Floats
from genlab.numerals import raised


@dataclass(frozen=True)
class Coefficients:
    """The change in the prediction, or in the log-odds, for one standard deviation of each term."""

    names: tuple[str, ...]
    folds: Floats  # (folds, terms)


def coefficients_of(plan: Plan, trial: ModelTrial) -> Coefficients | None:
    """A linear model's coefficients in each fold; None for any other model."""
    if trial.weights is None or trial.setting.max_columns or not trial.weights.size:
        return None
    names = encoder_of(plan, trial.setting).names()
    names = [
        " × ".join(names[at] + raised(n) * (n > 1) for at, n in Counter(term).items())
        for degree in range(1, trial.setting.degree + 1)
        for term in combinations_with_replacement(range(len(names)), degree)
    ]
    if len(plan.classes) > 2:
        names = [f"{name} → {label}" for label in plan.classes for name in names]
    return Coefficients(tuple(names), trial.weights.reshape(len(trial.weights), -1))
