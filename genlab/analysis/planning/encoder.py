"""From inputs to a model's columns. All that it learns comes from the rows that it is fitted on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from genlab.analysis.planning.columns import Input
from genlab.analysis.planning.level_means import LevelMeans, inner_folds
from genlab.arrays import EPS, Floats, Labels
from genlab.language import _
from genlab.models.terms import Terms

MANY_LEVELS = 30  # above this, a category becomes the mean target of its levels


class Encoder(TransformerMixin, BaseEstimator):
    """Numbers get the mean where missing, and a column that marks those rows. Categories become
    indicators, or with many levels the shrunken mean target. Indicators are left unscaled.

    A level that the training rows lack has a constant indicator there, which no model uses. One
    that the whole study lacks gets the indicators' means, so that it passes for no other level.
    `most` keeps only so many columns: those most correlated with the target.
    To learn many levels, X needs each row's unit as one more column: see `Plan.encoder_input`.
    """

    def __init__(
        self,
        inputs: tuple[Input, ...],
        classes: tuple[str, ...] = (),
        scale: bool = True,
        most: int | None = None,
    ) -> None:
        self.inputs = inputs
        self.classes = classes
        self.scale = scale
        self.most = most

    def __sklearn_clone__(self) -> Encoder:
        return Encoder(self.inputs, self.classes, self.scale, self.most)  # spares a deep copy

    @property
    def width(self) -> int:
        """How many `names` there are."""
        numbers, few, many = input_kinds(self.inputs)
        means = len(many) * max(len(outputs(self.classes)), 1)
        indicators = sum(len(outputs(self.inputs[at].levels)) for at in few)
        return len(numbers) + means + sum(each.gaps for each in self.inputs) + indicators

    def names(self) -> list[str]:
        numbers, few, many = ([self.inputs[at] for at in part] for part in input_kinds(self.inputs))
        shares = [_("share of {label}", label=name) for name in outputs(self.classes)]
        means = shares or [_("mean target")]
        return [
            *(each.title for each in numbers),
            *(_("{label}: {value}", label=each.title, value=m) for each in many for m in means),
            *(_("{column} is missing", column=each.title) for each in numbers if each.gaps),
            *(
                f"{each.title} = {each.level_title(v)}"
                for each in few
                for v in outputs(each.levels)
            ),
        ]

    def fit(self, X: Floats, y: Labels) -> Encoder:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Floats, y: Any = None) -> Floats:
        self.numeric_, self.few_, self.many_ = input_kinds(self.inputs)
        self.gaps_ = [at for at, each in enumerate(self.inputs) if each.gaps]
        numbers = self._numbers(X, self._learn_levels(X, y) if self.many_ else [])
        known = numbers == numbers
        counts = np.maximum(known.sum(axis=0), 1)
        self.means_ = numbers.sum(axis=0, where=known) / counts
        spreads = np.sqrt(np.square(numbers - self.means_).sum(axis=0, where=known) / counts)
        # In a constant column, the spread is the mean's rounding error. It must not be magnified.
        self.spreads_ = np.where(spreads > len(X) * EPS * np.abs(self.means_), spreads, 1.0)
        self.shares_ = [self._shares(X, at) for at in self.few_]
        design = self._joined(numbers, X)
        self.chosen_: Any = slice(None)
        if self.most is not None:
            self.chosen_ = _closest(design, as_targets(y, len(self.classes)), self.most)
        return design[:, self.chosen_]

    def transform(self, X: Floats) -> Floats:
        encoded = [means(X[:, at]) for at, means in self.by_target_.items()] if self.many_ else []
        return self._joined(self._numbers(X, encoded), X)[:, self.chosen_]

    def _learn_levels(self, X: Floats, y: Labels) -> list[Floats]:
        targets, fold = as_targets(y, len(self.classes)), inner_folds(X[:, len(self.inputs)])
        learned = {at: LevelMeans.learn(X[:, at], targets, fold) for at in self.many_}
        self.by_target_ = {at: means for at, (means, _known) in learned.items()}
        return [known for _means, known in learned.values()]

    def _numbers(self, X: Floats, encoded: list[Floats]) -> Floats:
        numbers = X if len(self.numeric_) == X.shape[1] else X[:, self.numeric_]
        return np.hstack([numbers, *encoded]) if encoded else numbers

    def _shares(self, X: Floats, at: int) -> Floats:
        """The means of a category's indicators."""
        size = len(self.inputs[at].levels)
        counts = np.bincount(X[:, at].astype(np.intp) + 1, minlength=size + 1)
        return counts[1 + (size == 2) : 1 + size] / len(X)

    def _joined(self, numbers: Floats, X: Floats) -> Floats:
        numbers = np.where(np.isnan(numbers), self.means_, numbers)
        if self.scale:
            numbers -= self.means_
            numbers /= self.spreads_
        if not self.gaps_ and not self.few_:
            return numbers
        start = numbers.shape[1] + len(self.gaps_)
        design = np.zeros((len(X), start + sum(map(len, self.shares_))))
        design[:, :start] = np.hstack([numbers, np.isnan(X[:, self.gaps_])])
        for at, shares in zip(self.few_, self.shares_, strict=True):
            codes, block = X[:, at].astype(np.intp), design[:, start : start + len(shares)]
            places = codes - (len(self.inputs[at].levels) - len(shares))
            marked = np.flatnonzero((places >= 0) & (places < len(shares)))
            block[marked, places[marked]] = 1
            block[codes < 0] = shares
            start += len(shares)
        return design


def input_kinds(inputs: Sequence[Input]) -> tuple[list[int], list[int], list[int]]:
    """The positions of the numbers, of the categories with few levels and of those with many."""
    kind = np.searchsorted([0, MANY_LEVELS], [len(each.levels) for each in inputs])
    numbers, few, many = (np.flatnonzero(kind == each).tolist() for each in range(3))
    return numbers, few, many


def outputs(levels: tuple[str, ...]) -> tuple[str, ...]:
    """The levels that need an indicator: of two, the second says it all."""
    return levels[1:] if len(levels) == 2 else levels


def as_targets(y: Labels, classes: int) -> Floats:
    """A column for a numeric target, or the indicators of the classes' `outputs`."""
    if not classes:
        return y[:, None]
    return (y[:, None] == np.arange(classes == 2, classes)).astype(np.float64)


def unit_columns(columns: Floats) -> Floats:
    """Centred columns of length 1, whose products are correlations. A constant one is all 0."""
    return Terms.learn(columns, 1, standardize=True)[1] / np.sqrt(len(columns))


def _closest(design: Floats, targets: Floats, most: int) -> Any:
    strength = np.abs(unit_columns(design).T @ unit_columns(targets)).max(axis=1)
    return np.sort(np.argsort(-strength, kind="stable")[:most])
