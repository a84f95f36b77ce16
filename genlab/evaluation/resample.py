"""The one resampling loop: fit a grid on each split's training rows and score the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.utils import _safe_indexing, check_array, column_or_1d, indexable
from sklearn.utils.multiclass import check_classification_targets

from genlab.arrays import Floats, Labels, Mask
from genlab.evaluation.cells import Cells
from genlab.evaluation.grid import Batch, Grid
from genlab.evaluation.scores import Score, choose_score
from genlab.evaluation.splits import Split
from genlab.models.family import Family
from genlab.models.summary import Summary

Progress = Callable[[float], None]
TRAIN, HELD = 0, 1  # the sides of a split


@dataclass(frozen=True)
class Problem:
    """Checked rows, and the score that judges predictions on them."""

    X: Any
    y: Labels
    score: Score
    classes: Labels | None
    truth: Labels  # y as the score wants it

    @classmethod
    def of(cls, model: Any, X: Any, y: Any, scoring: str | None) -> "Problem":
        score = choose_score(scoring, for_classes=is_classifier(model))
        X = _numeric(X) if isinstance(model, Family) else indexable(X)[0]
        y = column_or_1d(y)
        if (rows := X.shape[0] if hasattr(X, "shape") else len(X)) != len(y):
            raise ValueError(f"X has {rows} rows but y has {len(y)}.")
        if missing := np.count_nonzero(pd.isna(y)):
            raise ValueError(f"y is missing in {missing} of {len(y)} rows.")
        if not score.for_classes:
            if y.dtype.kind in "OUS" and pd.isna(pd.to_numeric(y, errors="coerce")).any():
                raise ValueError("y holds text, but a regressor needs numbers.")
            y = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
            return cls(X, y, score, None, y)
        check_classification_targets(y)
        classes, codes = np.unique(y, return_inverse=True)
        return cls(X, y, score, classes, codes if score.uses_chances else y)


@dataclass(frozen=True)
class Scores:
    """How each setting of a grid did."""

    validation: Floats
    se: Floats
    train: Floats | None
    folds: Floats | None  # (settings, splits); None where predictions were pooled
    converged: Mask


def resample(
    problem: Problem,
    grid: Grid,
    splits: list[Split],
    *,
    train_scores: bool = False,
    progress: Progress | None = None,
) -> Scores:
    """Score every setting on every split. `progress` hears the share done, and may raise."""
    score, truth = problem.score, problem.truth
    count = 0 if problem.classes is None else len(problem.classes)
    pooled = not all(score.suits(truth[held], count) for _, held in splits)
    folds, train = np.empty((2, grid.size, len(splits)))
    converged = np.ones(grid.size, dtype=bool)
    kept: list[list[Labels]] = [[] for _ in grid.batches]
    checked = isinstance(grid.model, Family)  # a pipeline's X may hold anything
    cells = Cells(problem.X, problem.y, splits) if checked else None
    for i, split in enumerate(splits):
        rows = _Rows(problem, split, checked=checked)
        for j, batch in enumerate(grid.batches):
            fitted = _Fitted(batch, rows, cells.sides(batch, i) if cells else None)
            converged[batch.positions] &= fitted.fits.converged
            if pooled:
                kept[j].append(fitted.predict(HELD))
            else:
                folds[batch.positions, i] = fitted.score(HELD)
            if train_scores:
                train[batch.positions, i] = fitted.score(TRAIN)
            if progress:
                progress((i + (j + 1) / len(grid.batches)) / len(splits))

    validation, se = np.empty((2, grid.size))
    if pooled:
        for batch, parts in zip(grid.batches, kept, strict=True):
            validation[batch.positions], se[batch.positions] = _pool(problem, splits, parts)
    else:
        validation, se = folds.mean(axis=1), _spread(folds) / np.sqrt(len(splits))
    mean_train = _mean_where_defined(train) if train_scores else None
    return Scores(validation, se, mean_train, None if pooled else folds, converged)


class _Rows:
    """One split's rows, copied only when they are asked for. Transformers are fitted once."""

    def __init__(self, problem: Problem, split: Split, *, checked: bool) -> None:
        self.problem, self.split, self.checked = problem, split, checked
        self._transformed: dict[int, list[Any]] = {}
        self._raw: dict[int, Any] = {}

    def X(self, batch: Batch, side: int) -> Any:
        if batch.transformers is None:
            X = self._take(side)
        else:
            if (key := id(batch.transformers)) not in self._transformed:
                fitted = clone(batch.transformers)
                X_train = fitted.fit_transform(self._take(TRAIN), self.y)
                self._transformed[key] = [X_train, fitted.transform(self._take(HELD))]
            X = self._transformed[key][side]
        return _numeric(X) if isinstance(batch.model, Family) and not self.checked else X

    @property
    def y(self) -> Labels:
        return self.problem.y[self.split[TRAIN]]

    def _take(self, side: int) -> Any:
        if side not in self._raw:
            X, rows = self.problem.X, self.split[side]
            self._raw[side] = X[rows] if isinstance(X, np.ndarray) else _safe_indexing(X, rows)
        return self._raw[side]


class _Fitted:
    """A batch fitted on one split: from its summaries where there are any, or else its rows."""

    def __init__(self, batch: Batch, rows: _Rows, summaries: list[Summary] | None) -> None:
        self.batch, self.rows, self.summaries = batch, rows, summaries
        if summaries:
            self.fits = batch.model.solve_summary(summaries[TRAIN], **batch.axes)
        elif isinstance(batch.model, Family):
            self.fits = batch.model.solve(rows.X(batch, TRAIN), rows.y, **batch.axes)
        else:
            self.fits = _OneFit(clone(batch.model).fit(rows.X(batch, TRAIN), rows.y))

    def predict(self, side: int) -> Labels:
        return _predict(self.fits, self.rows.X(self.batch, side), self.rows.problem)

    def score(self, side: int) -> Floats:
        problem, fits = self.rows.problem, self.fits
        truth = problem.truth[self.rows.split[side]]
        if self.summaries and problem.score.from_mse:
            mse = self.summaries[side].mse(fits.basis, fits.weights, fits.offset)
            return problem.score.from_mse(truth, mse)
        return problem.score.compute(truth, self.predict(side))


def _numeric(X: Any) -> Floats:
    return check_array(X, dtype=np.float64, input_name="X")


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


def _predict(fits: Any, X: Any, problem: Problem) -> Labels:
    if problem.classes is None or not problem.score.uses_chances:
        return fits.predict(X)
    if isinstance(fits, _OneFit) and not hasattr(fits.fitted, "predict_proba"):
        if problem.score.name != "roc_auc" or len(problem.classes) != 2:
            name = type(fits.fitted).__name__
            raise ValueError(f"{problem.score.name} needs probabilities, and {name} gives none.")
        return fits.fitted.decision_function(X)[None, :, None] * [-1, 1]
    known = fits.predict_proba(X)
    chances = np.zeros((*known.shape[:2], len(problem.classes)))  # a class never seen gets 0
    chances[..., np.searchsorted(problem.classes, fits.classes)] = known
    return chances


def _pool(problem: Problem, splits: list[Split], parts: list[Labels]) -> tuple[Floats, Floats]:
    """One score over all folds' predictions, with its leave-one-fold-out jackknife error."""
    compute, count = problem.score.compute, len(splits)
    predicted = np.concatenate(parts, axis=1)
    truth = np.concatenate([problem.truth[held] for _, held in splits])
    fold = np.repeat(np.arange(count), [len(held) for _, held in splits])
    whole = compute(truth, predicted)
    if np.isnan(whole).all():
        raise ValueError(
            f"{problem.score.name} has no value: y is the same in all validation rows."
        )
    if count == 1:
        return whole, np.full_like(whole, np.nan)
    without = np.array([compute(truth[fold != i], predicted[:, fold != i]) for i in range(count)])
    return whole, _spread(without.T) * (count - 1) / np.sqrt(count)


def _mean_where_defined(scores: Floats) -> Floats:
    """Training rows with one value of y have no R² or AUC, so their splits do not count."""
    with np.errstate(invalid="ignore"):
        return np.nansum(scores, axis=1) / np.count_nonzero(~np.isnan(scores), axis=1)


def _spread(scores: Floats) -> Floats:
    """Each row's sample standard deviation; NaN for a single split. Huge errors do not overflow."""
    if scores.shape[1] < 2:
        return np.full(len(scores), np.nan)
    with np.errstate(invalid="ignore"):  # an infinite error has no spread
        deviations = scores - scores.mean(axis=1, keepdims=True)
    return np.hypot.reduce(deviations, axis=1) / np.sqrt(scores.shape[1] - 1)
