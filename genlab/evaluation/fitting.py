"""Fit a batch of settings on one split's training rows, then predict or score with the fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.evaluation.grid import Batch
from genlab.evaluation.problem import Problem, numeric
from genlab.evaluation.scores import Score, mse
from genlab.evaluation.splits import shuffle_rows
from genlab.evaluation.summaries import summary_degree
from genlab.models.family import Family
from genlab.models.linear.reduction import summaries
from genlab.models.linear.summary import Summary

TRAIN, VALIDATION = 0, 1  # the sides of a split


class SplitRows:
    """One split's rows, copied only when they are asked for. Transformers are fitted once."""

    def __init__(self, problem: Problem, train: Ints, held: Ints) -> None:
        self.problem, self.train, self.held = problem, train, held
        self._transformers: dict[int, Any] = {}
        self._sides: dict[tuple[int, bool, int], Any] = {}
        self._summaries: dict[tuple[int, int], list[Summary]] = {}

    def first(self, count: int) -> SplitRows:
        """The same split, with only its first training rows."""
        return SplitRows(self.problem, self.train[:count], self.held)

    def X(self, batch: Batch, side: int) -> Any:
        """A side's rows as the batch's model takes them."""
        key = id(batch.transformers), isinstance(batch.model, Family), side
        if key not in self._sides:
            if side == VALIDATION or batch.transformers is None:
                self._sides[key] = self.transform(batch, (self.train, self.held)[side])
            else:
                fitted = self._transformers[key[0]] = clone(batch.transformers)
                X = fitted.fit_transform(
                    self.problem.as_given(self.train), self.problem.y[self.train]
                )
                self._sides[key] = numeric(X) if key[1] else X
        return self._sides[key]

    def transform(self, batch: Batch, rows: Ints) -> Any:
        """Any rows, through the transformers that `X` has fitted on the training side."""
        family = isinstance(batch.model, Family)
        if batch.transformers is None:
            return self.problem.rows(rows) if family else self.problem.as_given(rows)
        X = self._transformers[id(batch.transformers)].transform(self.problem.as_given(rows))
        return numeric(X) if family else X

    def summaries(self, batch: Batch) -> list[Summary] | None:
        """Both sides after the transformers, where they are tall enough for that to pay."""
        if batch.transformers is None or not isinstance(batch.model, Family):
            return None
        X = self.X(batch, TRAIN)
        if (degree := summary_degree(batch, X, len(X))) is None:
            return None
        if (key := (id(batch.transformers), degree)) not in self._summaries:
            both = np.concatenate([X, self.X(batch, VALIDATION)])
            y = self.problem.y[np.concatenate([self.train, self.held])]
            sides = np.split(np.arange(len(both)), [len(X)])
            self._summaries[key] = summaries(both, y, sides, degree)
        return self._summaries[key]


class BatchFit:
    """A batch fitted on one split: from its summaries where there are any, or else its rows."""

    def __init__(
        self, batch: Batch, rows: SplitRows, summaries: list[Summary] | None = None
    ) -> None:
        self.batch, self.rows, self.summaries = batch, rows, summaries or rows.summaries(batch)
        if self.summaries:
            self.fits = batch.model.solve_summary(self.summaries[TRAIN], **batch.axes)
        else:
            X, y = rows.X(batch, TRAIN), rows.problem.y[rows.train]
            self.fits = fit_model(batch.model, X, y, batch.axes)
        self.converged: Mask = self.fits.converged

    def predict(self, side: int = VALIDATION) -> Labels:
        return self._predict(self.rows.X(self.batch, side))

    def statistic(self, side: int = VALIDATION) -> Floats:
        problem, fits = self.rows.problem, self.fits
        if self.summaries and problem.score.mean is mse:
            return self.summaries[side].mse(fits.basis, fits.weights, fits.offset)
        truth = problem.truth[(self.rows.train, self.rows.held)[side]]
        return problem.score.statistic(truth, self.predict(side))

    def train_score(self, most: int | None) -> Floats:
        rows, problem, sample = self.rows, self.rows.problem, self.rows.train
        if most is None:
            return problem.score.finish(problem.truth[sample], self.statistic(TRAIN))
        if len(sample) > most:
            strata = None if problem.classes is None else problem.y
            sample = shuffle_rows(sample, strata, np.random.default_rng(0))[:most]
        predicted = self._predict(rows.transform(self.batch, sample))
        return problem.score.compute(problem.truth[sample], predicted)

    def _predict(self, X: Any) -> Labels:
        return predict(self.fits, X, self.rows.problem.score, self.rows.problem.classes)


@dataclass(frozen=True)
class Predictions:
    """As `BatchFit`, for predictions that a family has made for many sets of rows in one go."""

    score: Score
    truth: Labels  # of the validation rows
    predicted: Labels
    converged: Mask
    train: Floats | None = None  # the training scores
    fits: None = None

    def predict(self) -> Labels:
        return self.predicted

    def statistic(self) -> Floats:
        return self.score.statistic(self.truth, self.predicted)

    def train_score(self, most: int | None) -> Floats | None:
        """Of all the rows, whose predictions came with the others."""
        return self.train


def leave_one_out(problem: Problem, batch: Batch) -> Callable[[Ints], Predictions | None] | None:
    """Where one fit gives each row's prediction from all the others, a function that looks it up.

    That function returns None for a row that needs a fit of its own after all.
    """
    if not batch.direct:
        return None
    X, score = problem.numbers, problem.score
    if not (fits := batch.model.solve_leaving_out(X, problem.y, **batch.axes)):
        return None
    predicted, sure, converged = predict(fits, X, score, problem.classes), fits.sure, fits.converged

    def look_up(row: Ints) -> Predictions | None:
        if not sure[row[0]]:
            return None
        return Predictions(score, problem.truth[row], predicted[:, row], converged)

    return look_up


def fit_model(model: Any, X: Any, y: Labels, axes: dict[str, list[Any]]) -> Any:
    """A family's fits for all of `axes`, or any other estimator's one fit in the same form."""
    if isinstance(model, Family):
        return model.solve(X, y, **axes)
    return _OneFit(clone(model).fit(X, y))


def predict(fits: Any, X: Any, score: Score, classes: Labels | None) -> Labels:
    """What the score wants, for each setting: numbers, labels, or each class's probability."""
    if classes is None or not score.uses_proba:
        return fits.predict(X)
    if isinstance(fits, _OneFit) and not hasattr(fits.fitted, "predict_proba"):
        if score.name != "roc_auc" or len(classes) != 2:
            name = type(fits.fitted).__name__
            raise InputError(f"{score.name} needs probabilities, and {name} gives none.")
        return fits.fitted.decision_function(X)[None, :, None] * [-1, 1]
    known = fits.predict_proba(X)
    proba = np.zeros((*known.shape[:2], len(classes)))  # a class never seen gets 0
    proba[..., np.searchsorted(classes, fits.classes)] = known
    return proba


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
