"""Fit one setting on some rows, and predict others."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from genlab.analysis.candidates import Setting, encoder_of, estimator_of
from genlab.analysis.encoder import Encoder
from genlab.analysis.plan import Plan
from genlab.arrays import Floats, Ints, Labels
from genlab.models.family import Family

CELLS = 2_000_000  # of the input, predicted at a time


@dataclass(frozen=True)
class Constant:
    value: Floats  # a mean, or the share of each class
    sound = True

    def predict(self, X: Floats) -> Floats:
        return np.repeat(self.value[None], len(X), axis=0)


@dataclass(frozen=True)
class Fitted:
    encoder: Encoder
    model: Any  # a family's fits for one setting, or a fitted scikit-learn estimator
    seen: Ints  # the classes among the training rows

    @property
    def sound(self) -> bool:
        """Whether it is a verified, finite optimum."""
        flaws = ~getattr(self.model, "converged", np.True_) | getattr(
            self.model, "separable", False
        )
        return not flaws.any()

    def predict(self, X: Floats) -> Floats:
        """Numbers, or the chances of each class. A class never seen gets 0."""
        size = max(CELLS // X.shape[1], 1)
        return np.concatenate([self._block(X[i : i + size]) for i in range(0, len(X), size)])

    def _block(self, X: Floats) -> Floats:
        design = self.encoder.transform(X)
        with _threads().limit(limits=1):
            if not self.encoder.classes:
                return np.ravel(self.model.predict(design))
            chances = np.zeros((len(X), len(self.encoder.classes)))
            chances[:, self.seen] = self.model.predict_proba(design).reshape(len(X), -1)
        return chances


@dataclass(frozen=True)
class Recipe:
    """What a fit needs beyond its rows. It is small, so that it can travel to another machine."""

    encoder: Encoder
    estimator: Any  # None for the baseline
    recent: int | None

    @classmethod
    def of(cls, plan: Plan, setting: Setting) -> "Recipe":
        estimator = None if setting.kind == "baseline" else estimator_of(plan, setting)
        return cls(encoder_of(plan, setting), estimator, setting.recent)

    def inputs(self, X: Floats, rows: Ints) -> Floats:
        """The baseline reads no column, and is spared the copy."""
        return X[rows, :0] if self.estimator is None else X[rows]

    def fit(self, X: Floats, y: Labels) -> Constant | Fitted:
        """It may be called once: the recipe's parts become those of the result."""
        classes = len(self.encoder.classes)
        if self.estimator is None or not np.ptp(y):
            return Constant(constant(y, classes, self.recent))
        design = self.encoder.fit_transform(X, y)
        if isinstance(self.estimator, Family):
            model = self.estimator.solve(design, y)
        else:
            with _threads().limit(limits=1):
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


@cache
def _threads() -> ThreadpoolController:
    """OpenMP's threads. The folds already use the cores, and each thread has its own limit."""
    return ThreadpoolController().select(user_api="openmp")
