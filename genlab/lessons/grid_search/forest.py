"""A random forest at every depth from one fit: its trees are grown deep, then cut short."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.ensemble import RandomForestClassifier

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.models.family import Family
from genlab.models.shared_work.depths import cut_values

GROWN_DEPTH = 12


@dataclass(frozen=True)
class Cuts:
    """One forest, in which each row stops after so many questions."""

    forest: RandomForestClassifier
    depths: Ints

    @property
    def converged(self) -> Mask:
        return np.ones(len(self.depths), dtype=bool)

    def predict(self, X: Floats) -> Labels:
        """The classes, shaped (depths, rows)."""
        votes = sum(cut_values(self.forest.estimators_, X, self.depths))
        return self.forest.classes_[np.argmax(votes, axis=-1)]


class CutForest(ClassifierMixin, Family):
    """Each cut is a random forest, though not the one that scikit-learn grows from that seed."""

    shared = ("max_depth",)

    def __init__(self, trees: int, max_depth: int = GROWN_DEPTH, min_samples_leaf: int = 1) -> None:
        self.trees, self.max_depth, self.min_samples_leaf = trees, max_depth, min_samples_leaf

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> Cuts:
        forest = RandomForestClassifier(
            self.trees,
            max_depth=GROWN_DEPTH,
            min_samples_leaf=self.min_samples_leaf,
            random_state=0,
        )
        return Cuts(forest.fit(X, y), np.array(self._axis("max_depth", axes)))

    def fit(self, X: Floats, y: Labels) -> Self:
        self.cuts_ = self.solve(X, y)
        return self

    def predict(self, X: Floats) -> Labels:
        return self.cuts_.predict(X)[0]
