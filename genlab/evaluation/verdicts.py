"""The written rules behind the verdicts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from genlab.arrays import Floats
from genlab.evaluation.sweep import tied_for_least

MARGIN = 0.10  # an error within this share of the reference's is as good
NEGLIGIBLE = 1e-3  # and so is one within this share of the target's variance
PERFECT = 1e-20  # below this, an MSE is only rounding error

Fitness = Literal["underfit", "good", "overfit"]


@dataclass(frozen=True)
class Errors:
    """A model's error on its own training rows and on new ones."""

    degree: int
    train: float
    new: float


def best_degree(errors: Floats) -> int:
    """The position of the least error; among perfect fits, the first."""
    return int(tied_for_least(np.maximum(errors, PERFECT)).argmax())


def fitness(model: Errors, reference: Errors, variance: float) -> Fitness:
    """Judge a model against the unpenalised degree that does best on new rows.

    It is good if it is nearly as good there. Otherwise it underfits if its degree is no higher, or
    if at least half of its extra error already shows on the training rows. Otherwise it overfits.
    """
    extra = model.new - reference.new
    if extra <= MARGIN * reference.new + NEGLIGIBLE * variance:
        return "good"
    if model.degree <= reference.degree or model.train - reference.train >= extra / 2:
        return "underfit"
    return "overfit"


MORE = 4  # "more data" means this many times the rows
NEAR_FLOOR = 1.25

Outlook = Literal["helps", "done", "too simple", "too flexible"]


def outlook(train: float, now: float, later: float, floor: float, variance: float) -> Outlook:
    """Would more data help? `later` is the test error with `MORE` times the rows of `now`.

    It helps if that cuts the error by more than the margin. Otherwise the model is done if it is
    near the noise floor, too simple if it misses even its training rows by more than the noise,
    and too flexible if it does not.
    """
    slack = NEGLIGIBLE * variance
    if now - later > MARGIN * now + slack:
        return "helps"
    if now <= NEAR_FLOOR * floor + 2 * slack:
        return "done"
    return "too simple" if train > floor else "too flexible"
