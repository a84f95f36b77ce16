"""Fit settings that differ in one value on some rows, and predict others for each of them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from threadpoolctl import ThreadpoolController

from genlab.analysis.candidates import Setting, dial_of, encoder_of, estimator_of, parameter_of
from genlab.analysis.encoder import Encoder
from genlab.analysis.plan import Plan
from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.models.family import Family

CELLS = 2_000_000  # of the input, predicted at a time


@dataclass(frozen=True)
class Constant:
    value: Floats  # a mean, or the share of each class
    settings: int

    @property
    def sound(self) -> Mask:
        return np.ones(self.settings, dtype=bool)

    def predict(self, X: Floats) -> Floats:
        return np.full((self.settings, len(X), *self.value.shape), self.value)

    def weights(self) -> None:
        return None


@dataclass(frozen=True)
class Fitted:
    encoder: Encoder
    model: Any  # a family's fits, or a fitted scikit-learn estimator
    seen: Ints  # the classes among the training rows

    @property
    def sound(self) -> Mask:
        """Whether each setting's fit is a verified, finite optimum."""
        converged = getattr(self.model, "converged", np.ones(1, dtype=bool))
        return converged & ~getattr(self.model, "separable", np.False_)

    def predict(self, X: Floats) -> Floats:
        """For each setting, numbers or the chances of each class. A class never seen gets 0."""
        size = max(CELLS // X.shape[1], 1)
        return np.hstack([self._block(X[i : i + size]) for i in range(0, len(X), size)])

    def _block(self, X: Floats) -> Floats:
        design = self.encoder.transform(X)
        with _one_thread(self.model):
            if not self.encoder.classes:
                return np.reshape(self.model.predict(design), (-1, len(X)))
            known = self.model.predict_proba(design).reshape(-1, len(X), len(self.seen))
        chances = np.zeros((len(known), len(X), len(self.encoder.classes)))
        chances[..., self.seen] = known
        return chances

    def weights(self) -> Floats | None:
        """A linear model's, standardised: (settings, outputs, terms)."""
        if not hasattr(self.model, "standardized"):
            return None
        known, classes = self.model.standardized(), len(self.encoder.classes)
        if classes <= 2:
            return known.reshape(len(known), 1, -1)
        weights = np.zeros((len(known), classes, known.shape[2]))
        weights[:, self.seen] = known if known.shape[1] > 1 else known * [[-0.5], [0.5]]
        return weights


@dataclass(frozen=True)
class Recipe:
    """What a fit needs beyond its rows. It is small, so that it can travel to another machine."""

    encoder: Encoder
    estimator: Any  # None for the baseline
    recent: int | None
    axes: dict[str, list[Any]]  # the parameter in which the settings differ, with its values
    settings: int

    @classmethod
    def of(cls, plan: Plan, settings: Sequence[Setting]) -> "Recipe":
        first, axes = settings[0], {}
        if dial := dial_of(first):
            axes[parameter_of(plan, dial)] = [getattr(each, dial) for each in settings]
        estimator = None if first.kind == "baseline" else estimator_of(plan, first)
        return cls(encoder_of(plan, first), estimator, first.recent, axes, len(settings))

    def inputs(self, plan: Plan, rows: Ints) -> Floats:
        """The baseline reads no column, and is spared the copy."""
        return plan.X[rows, :0] if self.estimator is None else plan.with_units(rows)

    def fit(self, X: Floats, y: Labels) -> Constant | Fitted:
        """It may be called once: the recipe's parts become those of the result."""
        classes = len(self.encoder.classes)
        if self.estimator is None or not np.ptp(y):
            return Constant(constant(y, classes, self.recent), self.settings)
        design = self.encoder.fit_transform(X, y)
        if isinstance(self.estimator, Family):
            model = self.estimator.solve(design, y, **self.axes)
        else:
            with _one_thread(self.estimator):
                model = self.estimator.fit(design, y)
        return Fitted(self.encoder, model, np.unique(y) if classes else np.arange(0))


def constant(y: Labels, classes: int, recent: int | None) -> Floats:
    """The mean, or the classes' shares, of the last `recent` rows."""
    latest = y[-(recent or len(y)) :]
    if not classes:
        return np.asarray(latest.mean())
    # One more row, spread as all rows are, keeps a short run from ruling a class out.
    overall = np.bincount(y, minlength=classes) / len(y)
    return (np.bincount(latest, minlength=classes) + overall) / (len(latest) + 1)


def _one_thread(model: Any) -> AbstractContextManager[Any]:
    """Of OpenMP, for boosting. The folds already use the cores, and each has its own limit."""
    return _openmp().limit(limits=1) if isinstance(model, BaseEstimator) else nullcontext()


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
