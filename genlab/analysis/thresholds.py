"""What a classifier gets right and wrong, at any threshold."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genlab.analysis.planning.plan import Plan
from genlab.analysis.search.trials import ModelTrial
from genlab.analysis.text.wording import quoted
from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.language import _
from genlab.numerals import percent


@dataclass(frozen=True)
class Threshold:
    """One class against the rest. A row is flagged when its probability reaches `threshold`."""

    label: str
    code: int  # its position among the classes
    threshold: float
    base_rate: float
    counts: Ints  # rows by truth, then by flag: [[true no, false yes], [false no, true yes]]

    @property
    def recall(self) -> float:
        return _share(self.counts[1, 1], self.counts[1].sum())

    @property
    def precision(self) -> float:
        return _share(self.counts[1, 1], int(self.counts[:, 1].sum()))

    @property
    def percent(self) -> str:
        """The threshold, with the digits that a rare class needs."""
        return percent(self.threshold, 3 if 0 < self.threshold < 0.005 else 1)

    @property
    def sentence(self) -> str:
        chance = self.percent
        if self.threshold == self.base_rate:
            chance = _("{chance} (its base rate)", chance=chance)
        fields = {"label": quoted(self.label), "chance": chance, "count": self.counts[1].sum()}
        if not self.counts[1, 1]:
            return _(
                "Flagging {label} wherever its chance is at least {chance} finds 0 of "
                "{count:,} such rows.",
                **fields,
            )
        return _(
            "Flagging {label} wherever its chance is at least {chance} finds {recall:.1%} of the "
            "{count:,} such rows (recall), and {precision:.1%} of the flags are right (precision).",
            recall=self.recall,
            precision=self.precision,
            **fields,
        )

    def flags(self, proba: Floats) -> Any:
        return proba[..., self.code] >= self.threshold

    def on(self, y: Labels, proba: Floats) -> Threshold:
        """The same rule, counted on these rows."""
        cells = 2 * (y == self.code) + self.flags(proba)
        return replace(self, counts=np.bincount(cells, minlength=4).reshape(2, 2))


def rarest_class(plan: Plan) -> tuple[int, float]:
    """The class that a threshold flags, and its base rate."""
    if not plan.classes:
        raise InputError(_("A threshold needs classes, and this target is a number."))
    sizes = np.bincount(plan.y, minlength=len(plan.classes))
    code = len(sizes) - 1 - int(np.where(sizes, sizes, np.inf)[::-1].argmin())
    return code, float(sizes[code] / len(plan.y))


def at_threshold(plan: Plan, trial: ModelTrial, threshold: float | None = None) -> Threshold:
    """For the rarest class, by default at its base rate, counted out of fold."""
    code, base_rate = rarest_class(plan)
    cutoff = base_rate if threshold is None else threshold
    rule = Threshold(plan.classes[code], code, cutoff, base_rate, np.zeros((2, 2), np.intp))
    return rule.on(plan.y[plan.folds.scored], trial.predictions)


def active_threshold(
    plan: Plan, trial: ModelTrial, threshold: float | None = None
) -> Threshold | None:
    """The rule in force: there is one where it is asked for, or the classes are imbalanced."""
    wanted = plan.imbalanced or threshold is not None
    useful = wanted and trial.setting.kind != "baseline"
    return at_threshold(plan, trial, threshold) if useful else None


def confusion(plan: Plan, trial: ModelTrial) -> Ints:
    """Rows by true class, then by likeliest class."""
    size = len(plan.classes)
    cells = size * plan.y[plan.folds.scored] + trial.predictions.argmax(axis=1)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def _share(part: int, whole: int) -> float:
    return float(part / whole) if whole else np.nan
