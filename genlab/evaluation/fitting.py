"""Fit a batch of settings on one split's training rows, then predict or score with the fits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import Tags, _safe_indexing, get_tags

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
from genlab.models.shared_work.fits import EstimatorFits
from genlab.models.shared_work.routes import fit_estimator

TRAIN, VALIDATION = 0, 1  # the sides of a split


class SplitRows:
    """One split's rows, copied only when they are asked for. Transformers are fitted once."""

    def __init__(self, problem: Problem, train: Ints, held: Ints) -> None:
        self.problem, self.train, self.held = problem, train, held
        self._transformers: dict[int, Any] = {}
        self._sides: dict[tuple[int, bool, bool, int], Any] = {}
        self._summaries: dict[tuple[int, int], list[Summary]] = {}

    def first(self, count: int) -> SplitRows:
        """The same split, with only its first training rows."""
        return SplitRows(self.problem, self.train[:count], self.held)

    def X(self, batch: Batch, side: int) -> Any:
        """A side's rows as the batch's model takes them."""
        key = id(batch.transformers), batch.solves, self._is_pairwise(batch), side
        if key not in self._sides:
            if side == VALIDATION or batch.transformers is None:
                self._sides[key] = self.transform(batch, (self.train, self.held)[side])
            else:
                fitted = self._transformers[key[0]] = clone(batch.transformers)
                X = fitted.fit_transform(self._given(batch, self.train), self.problem.y[self.train])
                self._sides[key] = numeric(X) if batch.solves else X
        return self._sides[key]

    def transform(self, batch: Batch, rows: Ints) -> Any:
        """Any rows, through the transformers that `X` has fitted on the training side."""
        if batch.transformers is None:
            return self.problem.rows(rows) if batch.solves else self._given(batch, rows)
        X = self._transformers[id(batch.transformers)].transform(self._given(batch, rows))
        return numeric(X) if batch.solves else X

    def to_score(self, batch: Batch, side: int) -> Any:
        """As `X`, but training rows go through `transform`, as in a pipeline's `predict`.

        For `TargetEncoder` and its like, that differs from `fit_transform`. genlab's own models
        are scored on the very numbers that they were fitted on.
        """
        if side == VALIDATION or batch.transformers is None or batch.solves:
            return self.X(batch, side)
        if (key := (id(batch.transformers), batch.solves, False, -1)) not in self._sides:
            self._sides[key] = self.transform(batch, self.train)
        return self._sides[key]

    def _given(self, batch: Batch, rows: Ints) -> Any:
        X = self.problem.as_given(rows)
        return _safe_indexing(X, self.train, axis=1) if self._is_pairwise(batch) else X

    def _is_pairwise(self, batch: Batch) -> bool:
        return self.problem.is_square and batch.pairwise

    def summaries(self, batch: Batch) -> list[Summary] | None:
        """Both sides after the transformers, where they are tall enough for that to pay."""
        if batch.transformers is None or not batch.solves:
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
            self.fits = (fit_model if batch.solves else fit_estimator)(
                batch.model, X, y, batch.axes
            )
        self.converged: Mask = self.fits.converged

    def predict(self) -> Labels:
        problem = self.rows.problem
        return predict(
            self.fits, self.rows.X(self.batch, VALIDATION), problem.score, problem.classes
        )

    def statistic(self, side: int = VALIDATION) -> Floats:
        rows, fits = self.rows, self.fits
        if self.summaries and rows.problem.score.mean is mse:
            return self.summaries[side].mse(fits.basis, fits.weights, fits.offset)
        return self._statistic(rows.to_score(self.batch, side), (rows.train, rows.held)[side])

    def train_score(self, most: int | None) -> Floats:
        rows, problem, sample = self.rows, self.rows.problem, self.rows.train
        if most is None:
            return problem.score.finish(problem.truth[sample], self.statistic(TRAIN))
        if len(sample) > most:
            strata = None if problem.classes is None else problem.y
            sample = shuffle_rows(sample, strata, np.random.default_rng(0))[:most]
        statistic = self._statistic(rows.transform(self.batch, sample), sample)
        return problem.score.finish(problem.truth[sample], statistic)

    def _statistic(self, X: Any, rows: Ints) -> Floats:
        problem, fits = self.rows.problem, self.fits
        score, truth = problem.score, problem.truth[rows]
        if not score.scorer:
            return score.statistic(truth, predict(fits, X, score, problem.classes))
        if isinstance(fits, EstimatorFits) and fits.count == 1:
            return np.array([float(score.scorer(fits.fitted, X, truth))])
        outputs = cache(lambda method: _response(fits, method)(X))
        settings = (
            _Setting(self.batch.model, fits, outputs, i) for i in range(len(self.converged))
        )
        return np.array([float(score.scorer(setting, X, truth)) for setting in settings])


@dataclass(frozen=True)
class _Setting:
    """One setting among a batch's fits, as the fitted estimator that a scorer asks to predict."""

    model: Any
    fits: Any
    outputs: Callable[[str], Labels]  # of a response method, for every setting
    index: int

    def __sklearn_tags__(self) -> Tags:
        return get_tags(self.model)

    @property
    def classes_(self) -> Labels:
        return self.fits.classes

    def __getattr__(self, name: str) -> Callable[[Any], Labels]:
        if not name.startswith(("predict", "decision_function")) or not hasattr(self.model, name):
            raise AttributeError(name)

        def method(X: Any) -> Labels:
            if name == "predict_log_proba":
                return np.log(self.outputs("predict_proba")[self.index])
            return self.outputs(name)[self.index]

        method.__name__ = name  # scikit-learn tells the kinds of output apart by it
        return method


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
    """The fits for all of `axes`, of one of genlab's families or of any other estimator."""
    if isinstance(model, Family):
        return model.solve(X, y, **axes)
    return fit_estimator(model, X, y, axes)


def predict(fits: Any, X: Any, score: Score, classes: Labels | None) -> Labels:
    """What the score wants, for each setting: numbers, labels, or each class's probability."""
    if classes is None or not score.uses_proba:
        return fits.predict(X)
    predict_proba, decision = _response(fits, "predict_proba"), _response(fits, "decision_function")
    ranks = score.ranks or (score.name == "roc_auc" and not predict_proba)
    if ranks and decision and len(fits.classes) == len(classes) == 2:
        return decision(X).reshape(len(fits.converged), -1, 1) * [-1, 1]
    if not predict_proba:
        name = type(fits.fitted).__name__
        raise InputError(f"{score.name} needs probabilities, and {name} gives none.")
    known = predict_proba(X)
    proba = np.zeros((*known.shape[:2], len(classes)))  # a class never seen gets 0
    proba[..., np.searchsorted(classes, fits.classes)] = known
    return proba


def _response(fits: Any, method: str) -> Any:
    """The fits' form of one of scikit-learn's response methods; None where they have none."""
    if isinstance(fits, EstimatorFits):
        return partial(fits.respond, method) if hasattr(fits.fitted, method) else None
    return getattr(fits, method.removesuffix("_function"), None)
