"""Fit the logarithm of a skewed target, and predict in the target's own units."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import skew

from genlab.analysis.search.estimators.base import FamilyEstimator
from genlab.arrays import Floats, Mask
from genlab.evaluation.fitting import fit_model

SKEWED = 1.0


def is_skewed(y: Floats) -> bool:
    """Whether y is never negative, and has a long upper tail that the logarithm draws in."""
    if y.min() < 0 or np.ptp(y) <= y.min():  # over a narrow range, the logarithm is a line
        return False
    return bool(skew(y / y.max()) > max(SKEWED, 2 * abs(skew(np.log(y + _shift(y))))))


class LogTarget(FamilyEstimator):
    """The exponential of a mean logarithm is too low, which Duan's smearing factor corrects."""

    def __init__(self, model: Any) -> None:
        self.model = model

    @property
    def shared(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(f"model__{name}" for name in getattr(self.model, "shared", ()))

    def solve(self, X: Floats, y: Floats, **axes: Sequence[Any]) -> LogFits:
        y = np.maximum(y, 0)  # the test rows, which the last fit includes, may be negative
        logs = np.log(y + (shift := _shift(y)))
        inner = {name.removeprefix("model__"): list(values) for name, values in axes.items()}
        limits = logs.min() - logs.std(), logs.max() + logs.std()
        fits = LogFits(fit_model(self.model, X, logs, inner), shift, limits, np.ones(1))
        return replace(fits, smearing=np.exp(logs - fits.logs(X)).mean(axis=1, keepdims=True))


@dataclass(frozen=True, eq=False)
class LogFits:
    fits: Any
    shift: float
    limits: tuple[float, float]  # of the logarithm: the exponential would magnify a wild one
    smearing: Floats

    @property
    def converged(self) -> Mask:
        return self.fits.converged

    def logs(self, X: Floats) -> Floats:
        return np.clip(self.fits.predict(X), *self.limits)

    def predict(self, X: Floats) -> Floats:
        return np.maximum(np.exp(self.logs(X)) * self.smearing - self.shift, 0)


def _shift(y: Floats) -> float:
    """Zero has no logarithm, so a target with zeros is raised by its least positive value."""
    return 0.0 if y.min() > 0 else float(y[y > 0].min()) if y.any() else 1.0
