"""Fit a batch of settings on one split's training rows, then predict or score either side."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from genlab.arrays import Floats, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.cells import summary_degree
from genlab.evaluation.grid import Batch
from genlab.evaluation.problem import Problem, numeric
from genlab.evaluation.splits import Split
from genlab.models.family import Family
from genlab.models.linear.reduction import summaries
from genlab.models.linear.summary import Summary

TRAIN, HELD = 0, 1  # the sides of a split


class Rows:
    """One split's rows, copied only when they are asked for. Transformers are fitted once."""

    def __init__(self, problem: Problem, split: Split) -> None:
        self.problem, self.split = problem, split
        self._sides: dict[tuple[int, bool], list[Any]] = {}
        self._summaries: dict[tuple[int, int], list[Summary]] = {}

    def X(self, batch: Batch, side: int) -> Any:
        key = _, family = id(batch.transformers), isinstance(batch.model, Family)
        sides = self._sides.setdefault(key, [None, None])
        if sides[side] is None and batch.transformers is None:
            sides[side] = self.problem.rows(self.split[side]) if family else self._take(side)
        elif sides[side] is None:
            fitted = clone(batch.transformers)
            both = (
                fitted.fit_transform(self._take(TRAIN), self.y),
                fitted.transform(self._take(HELD)),
            )
            sides[:] = map(numeric, both) if family else both
        return sides[side]

    @property
    def y(self) -> Labels:
        return self.problem.y[self.split[TRAIN]]

    def summaries(self, batch: Batch) -> list[Summary] | None:
        """Both sides after the transformers, where they are tall enough for that to pay."""
        if batch.transformers is None or not isinstance(batch.model, Family):
            return None
        X = self.X(batch, TRAIN)
        if (degree := summary_degree(batch, X, len(X))) is None:
            return None
        if (key := (id(batch.transformers), degree)) not in self._summaries:
            both, order = np.concatenate([X, self.X(batch, HELD)]), np.concatenate(self.split)
            sides = np.split(np.arange(len(both)), [len(X)])
            self._summaries[key] = summaries(both, self.problem.y[order], sides, degree)
        return self._summaries[key]

    def _take(self, side: int) -> Any:
        return _safe_indexing(self.problem.X, self.split[side])


class Fitted:
    """A batch fitted on one split: from its summaries where there are any, or else its rows."""

    def __init__(self, batch: Batch, rows: Rows, summaries: list[Summary] | None = None) -> None:
        self.batch, self.rows, self.summaries = batch, rows, summaries or rows.summaries(batch)
        if self.summaries:
            self.fits = batch.model.solve_summary(self.summaries[TRAIN], **batch.axes)
        elif isinstance(batch.model, Family):
            self.fits = batch.model.solve(rows.X(batch, TRAIN), rows.y, **batch.axes)
        else:
            self.fits = _OneFit(clone(batch.model).fit(rows.X(batch, TRAIN), rows.y))
        self.converged: Mask = self.fits.converged

    def predict(self, side: int) -> Labels:
        return predictions(self.fits, self.rows.X(self.batch, side), self.rows.problem)

    def score(self, side: int) -> Floats:
        problem, fits = self.rows.problem, self.fits
        truth = problem.truth[self.rows.split[side]]
        if self.summaries and problem.score.from_mse:
            mse = self.summaries[side].mse(fits.basis, fits.weights, fits.offset)
            return problem.score.from_mse(truth, mse)
        return problem.score.compute(truth, self.predict(side))


@dataclass(frozen=True)
class Predicted:
    """As `Fitted`, for predictions that a family has made for many sets of rows in one go."""

    problem: Problem
    truth: Labels  # of the validation rows
    held: Labels  # the predictions for them
    converged: Mask
    train: Floats | None = None  # the training scores

    def predict(self, side: int) -> Labels:
        assert side == HELD
        return self.held

    def score(self, side: int) -> Floats | None:
        return self.problem.score.compute(self.truth, self.held) if side == HELD else self.train


def predictions(fits: Any, X: Any, problem: Problem) -> Labels:
    """What the problem's score wants: numbers, labels, or chances for all of its classes."""
    if problem.classes is None or not problem.score.uses_chances:
        return fits.predict(X)
    if isinstance(fits, _OneFit) and not hasattr(fits.fitted, "predict_proba"):
        if problem.score.name != "roc_auc" or len(problem.classes) != 2:
            name = type(fits.fitted).__name__
            raise InputError(f"{problem.score.name} needs probabilities, and {name} gives none.")
        return fits.fitted.decision_function(X)[None, :, None] * [-1, 1]
    known = fits.predict_proba(X)
    chances = np.zeros((*known.shape[:2], len(problem.classes)))  # a class never seen gets 0
    chances[..., np.searchsorted(problem.classes, fits.classes)] = known
    return chances


class _OneFit:
    """Any other scikit-learn estimator, seen as a family's fits for one setting."""

    def __init__(self, fitted: Any) -> None:
        self.fitted = fitted
        self.classes = getattr(fitted, "classes_", None)
        self.converged = np.ones(1, dtype=bool)

    def predict(self, X: Any) -> Labels:
        return np.reshape(self.fitted.predict(X), (1, -1))

    def predict_proba(self, X: Any) -> Floats:
        return self.fitted.predict_proba(X)[None]
