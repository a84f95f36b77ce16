"""The written rules behind the verdicts."""

from dataclasses import dataclass
from typing import Literal

MARGIN = 0.10  # an error within this share of the reference's is as good
NEGLIGIBLE = 1e-3  # and so is one within this share of the target's variance

Fitness = Literal["underfit", "good", "overfit"]


@dataclass(frozen=True)
class Errors:
    """A model's error on its own training rows and on new ones."""

    degree: int
    train: float
    new: float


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
