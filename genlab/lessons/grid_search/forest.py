"""A random forest at every depth from one fit: its trees are grown deep, then cut short."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.ensemble import RandomForestClassifier

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.models.family import Family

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
        rows, trees = np.asarray(X, dtype=np.float32), self.forest.estimators_
        votes = np.zeros((len(self.depths), len(X), len(self.forest.classes_)))
        for tree in trees:
            paths = tree.decision_path(rows, check_input=False)  # each from its root to its leaf
            stops = np.minimum(paths.indptr[:-1] + self.depths[:, None], paths.indptr[1:] - 1)
            votes += tree.tree_.value[paths.indices[stops], 0]
        return self.forest.classes_[votes.argmax(axis=-1)]


class CutForest(ClassifierMixin, Family):
    """A node's question does not depend on what lies below it, so each cut is a random forest.

    It is not the one that scikit-learn grows to that depth from the same seed.
    """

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
