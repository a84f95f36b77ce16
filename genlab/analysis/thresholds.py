"""What a classifier gets right and wrong, at any threshold. All of it is out of fold."""

from dataclasses import dataclass

import numpy as np

from genlab.analysis.plan import Plan
from genlab.analysis.trials import Trial
from genlab.analysis.wording import quoted
from genlab.arrays import Ints
from genlab.language import _


@dataclass(frozen=True)
class Threshold:
    """One class against the rest. A row is flagged when its chance reaches `threshold`."""

    label: str
    threshold: float
    base_rate: float
    counts: Ints  # rows by truth, then by flag: [[true no, false yes], [false no, true yes]]

    @property
    def recall(self) -> float:
        return _share(self.counts[1, 1], self.counts[1].sum())

    @property
    def precision(self) -> float:
        return _share(self.counts[1, 1], self.counts[:, 1].sum())

    @property
    def accuracy(self) -> float:
        return _share(np.trace(self.counts), self.counts.sum())

    @property
    def sentence(self) -> str:
        chance = f"{self.threshold:.1%}"
        if self.threshold == self.base_rate:
            chance = _("{chance}, its base rate,", chance=chance)
        fields = {"label": quoted(self.label), "chance": chance}
        if not self.counts[:, 1].any() or not self.counts[1].any():
            return _("Flagging {label} from a chance of {chance} finds no such row.", **fields)
        return _(
            "Flagging {label} from a chance of {chance} finds {recall:.1%} of such rows "
            "(recall), and {precision:.1%} of the flags are right (precision).",
            recall=self.recall,
            precision=self.precision,
            **fields,
        )


def at_threshold(
    plan: Plan, trial: Trial, threshold: float | None = None, label: str | None = None
) -> Threshold:
    """By default for the rarest class, at its base rate."""
    if not plan.classes:
        raise ValueError(_("A threshold needs classes, and this target is a number."))
    sizes = np.bincount(plan.y, minlength=len(plan.classes))
    rarest = len(sizes) - 1 - int(np.where(sizes, sizes, np.inf)[::-1].argmin())
    code = rarest if label is None else plan.classes.index(label)
    base_rate = float(sizes[code] / len(plan.y))
    threshold = base_rate if threshold is None else threshold
    cells = 2 * (plan.y[plan.folds.scored] == code) + (trial.predictions[:, code] >= threshold)
    counts = np.bincount(cells, minlength=4).reshape(2, 2)
    return Threshold(plan.classes[code], threshold, base_rate, counts)


def confusion(plan: Plan, trial: Trial) -> Ints:
    """Rows by true class, then by likeliest class."""
    size = len(plan.classes)
    cells = size * plan.y[plan.folds.scored] + trial.predictions.argmax(axis=1)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def _share(part: int, whole: int) -> float:
    return float(part / whole) if whole else np.nan
