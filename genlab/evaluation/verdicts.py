"""The written rules behind the verdicts."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from genlab.arrays import Floats, Mask
from genlab.evaluation.sweep import tied_for_least

MARGIN = 0.10  # an error within this share of the reference's is as good
NEGLIGIBLE = 1e-3  # and so is one within this share of the target's variance
PERFECT = 1e-20  # below this, an MSE is only rounding error
ERRATIC = 2  # a model with this many times a simpler one's error is not just too stiff

Fitness = Literal["underfit", "good", "overfit", "neither"]
Cell = tuple[int, int]


@dataclass(frozen=True)
class Judgement:
    """A verdict, and the model that bears it out: for a good fit, the best of all."""

    fitness: Fitness
    train: float  # the judged model's error on its training rows
    new: float  # and on new ones
    degree: int  # the advised model's
    strength: float | None  # its alpha or C, where there is a penalty
    advised: float  # its error on new rows


def best_degree(errors: Floats) -> int:
    """The position of the least error; among perfect fits, the first."""
    return int(tied_for_least(np.maximum(errors, PERFECT)).argmax())


def judge(errors: Floats, at: Cell, slack: float) -> tuple[Fitness, Cell]:
    """Judge one model by how the simpler and the richer ones do on new rows.

    Parameters
    ----------
    errors : errors on new rows, shaped (degrees, penalties). Both axes run from simple to rich,
        so the strongest penalty is first. With one control, there is one column.
    at : the model's place in `errors`.
    slack : a difference in error that is too small to matter.

    Returns
    -------
    The verdict and the place of the model to move to. An overfit is sent to a simpler model
    and an underfit to a richer one, which is always clearly better. A model that is "neither"
    is sent to the best of all, and so is a good one, which gains little by it.
    """
    errors = np.maximum(errors, PERFECT)
    rows, columns = np.meshgrid(*map(np.arange, errors.shape), indexing="ij")

    def best_of(models: Mask) -> Cell:
        row, column = np.argwhere(models)[best_degree(errors[models])]
        return int(row), int(column)

    def within(error: float, reference: float, margins: float = 1) -> bool:
        return bool(error <= reference + margins * (MARGIN * reference + slack))

    def advised(side: Mask) -> Cell:
        """The best on one side. One slider is moved rather than two if that does nearly as well."""
        one, both = best_of(side & ((rows == at[0]) | (columns == at[1]))), best_of(side)
        enough = within(errors[one], errors[both], 0.5) and not within(own, errors[one], 0.5)
        return one if enough else both

    best = best_of(rows >= 0)
    own, least = errors[at], errors[best]
    simpler, richer = (rows <= at[0]) & (columns <= at[1]), (rows >= at[0]) & (columns >= at[1])
    below, above = errors[simpler].min(), errors[richer].min()
    between = within(below, least) and within(above, least)
    # Too strong a penalty is underfitting, even where a lower degree would help as well.
    stronger, weaker = (errors[side & (rows == at[0])].min() for side in (simpler, richer))
    too_strong = any(within(weaker, aim) and not within(stronger, aim) for aim in (least, weaker))
    underfit = too_strong or (above < below and not between)
    to = advised(richer if underfit else simpler)
    helps = not within(own, errors[to], 0.5)
    # The second margin keeps the verdict from flickering where the error hovers about the first.
    if within(own, least) or (within(own, least, 2) and (between or not helps)):
        return "good", best
    erratic = underfit and to[1] == at[1] and own > ERRATIC * below + slack
    if erratic or not helps:
        return "neither", best
    return "underfit" if underfit else "overfit", to


def judge_sliders(
    errors: dict[Any, Floats],
    degrees: range,
    degree: int,
    strength: Any,
    train: float,
    slack: float,
) -> Judgement:
    """`judge` in the sliders' own terms.

    Parameters
    ----------
    errors : for each alpha or C, strongest first, the errors on new rows at each of `degrees`.
        Without a penalty, the one key is None.
    degrees : the degrees that were tried.
    degree : the judged model's degree.
    strength : its key in `errors`.
    train : its error on the training rows.
    slack : a difference in error that is too small to matter.
    """
    table, strengths = np.column_stack(list(errors.values())), list(errors)
    at = degrees.index(degree), strengths.index(strength)
    fitness, to = judge(table, at, slack)
    return Judgement(fitness, train, table[at], degrees[to[0]], strengths[to[1]], table[to])


MORE = 4  # "more data" means this many times the rows
NEAR_FLOOR = 1.25

Outlook = Literal["helps", "needs far more", "done", "not enough", "no help"]


def outlook(now: float, later: float, limit: float, floor: float, slack: float) -> Outlook:
    """Would more data bring a model near the noise floor?

    Parameters
    ----------
    now : its test error.
    later : its test error with `MORE` times the rows.
    limit : its error with endless rows.
    floor : the noise floor.
    slack : a difference in error that is too small to matter.

    Returns
    -------
    "helps" or "needs far more" if the limit is near the floor and more rows cut the error,
    soon or only in the end; "done" if it is there already; otherwise "not enough" or
    "no help", by whether more rows cut the error at all.
    """
    near = NEAR_FLOOR * floor + 2 * slack
    soon, ever = (now - error > MARGIN * now + slack for error in (later, limit))
    if limit <= near and soon:
        return "helps"
    if now <= near or (limit <= near and not ever):
        return "done"
    if limit <= near:
        return "helps" if later <= near else "needs far more"
    return "not enough" if soon or ever else "no help"
