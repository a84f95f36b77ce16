"""Fit settings that differ in one value on some rows, and predict others for each of them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from threadpoolctl import ThreadpoolController

from genlab.analysis import baseline
from genlab.analysis.candidates import Setting, dial_of, encoder_of, estimator_of, parameter_of
from genlab.analysis.encoder import Encoder
from genlab.analysis.plan import Plan
from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.models.family import Family

CELLS = 2_000_000  # of the input, predicted at a time


@dataclass(frozen=True)
class Constant:
    levels: Floats  # for each series: a mean, or the share of each class
    own: bool  # X holds each row's series; otherwise all rows are one
    settings: int

    @property
    def sound(self) -> Mask:
        return np.ones(self.settings, dtype=bool)

    def predict(self, X: Floats) -> Floats:
        guesses = baseline.of_series(self.levels, _series(X, self.own))
        return np.repeat(guesses[None], self.settings, axis=0)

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
    own: bool
    axes: dict[str, list[Any]]  # the parameter in which the settings differ, with its values
    settings: int

    @classmethod
    def of(cls, plan: Plan, settings: Sequence[Setting]) -> Recipe:
        first, axes = settings[0], {}
        if dial := dial_of(first):
            axes[parameter_of(plan, dial)] = [getattr(each, dial) for each in settings]
        estimator = None if first.kind == "baseline" else estimator_of(plan, first)
        return cls(encoder_of(plan, first), estimator, first.recent, first.own, axes, len(settings))

    def inputs(self, plan: Plan, rows: Ints) -> Floats:
        """The baseline reads no column but the series, and is spared the copy."""
        if self.estimator is None:
            return plan.series[rows, None].astype(np.float64)
        return plan.with_units(rows)

    def fit(self, X: Floats, y: Labels) -> Constant | Fitted:
        """It may be called once: the recipe's parts become those of the result."""
        classes = len(self.encoder.classes)
        if self.estimator is None or not np.ptp(y):
            series = _series(X, self.own)
            if classes:
                levels = baseline.shares(y, classes, series, self.recent)
            else:
                levels = baseline.means(y[:, None], series, self.recent)[:, 0]
            return Constant(levels, self.own, self.settings)
        design = self.encoder.fit_transform(X, y)
        if isinstance(self.estimator, Family):
            model = self.estimator.solve(design, y, **self.axes)
        else:
            with _one_thread(self.estimator):
                model = self.estimator.fit(design, y)
        return Fitted(self.encoder, model, np.unique(y) if classes else np.arange(0))


def _series(X: Floats, own: bool) -> Ints:
    return X[:, 0].astype(np.intp) if own else np.zeros(len(X), np.intp)


def _one_thread(model: Any) -> AbstractContextManager[Any]:
    """Of OpenMP, for boosting. The folds already use the cores, and each has its own limit."""
    return _openmp().limit(limits=1) if isinstance(model, BaseEstimator) else nullcontext()


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
