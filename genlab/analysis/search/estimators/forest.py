"""A forest of extremely randomised trees."""

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator
from sklearn.tree import ExtraTreeRegressor

from genlab.arrays import Floats, Labels


class Forest(BaseEstimator):
    """The trees of `ExtraTreesRegressor`, without its checks, which on a small table cost more.

    For classes they are fitted to the indicators, whose squared error is the Gini impurity. One
    more vote goes to the classes' shares, so that no class that was seen is ruled out.
    """

    def __init__(
        self,
        n_estimators: int,
        min_samples_leaf: int,
        max_features: float,
        random_state: int,
        classify: bool,
    ) -> None:
        self.n_estimators = n_estimators
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state
        self.classify = classify

    def fit(self, X: Floats, y: Labels) -> Forest:
        if self.classify:
            self.classes_ = np.unique(y)
            y = 1.0 * (y[:, None] == self.classes_)
            self.shares_ = y.mean(axis=0)
        X, rng = np.asfortranarray(X, np.float32), np.random.RandomState(self.random_state)
        shape = {"min_samples_leaf": self.min_samples_leaf, "max_features": self.max_features}
        self.trees_ = []
        with config_context(skip_parameter_validation=True):
            for seed in rng.randint(np.iinfo(np.int32).max, size=self.n_estimators):
                rng.seed(seed)
                tree = ExtraTreeRegressor(**shape, random_state=rng)
                self.trees_.append(tree.fit(X, y, check_input=False).tree_)
        return self

    def predict(self, X: Floats) -> Labels:
        if self.classify:
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        return self._votes(X)[:, 0] / self.n_estimators

    def predict_proba(self, X: Floats) -> Floats:
        return (self._votes(X) + self.shares_) / (self.n_estimators + 1)

    def _votes(self, X: Floats) -> Floats:
        rows = np.ascontiguousarray(X, np.float32)
        return np.reshape(sum(tree.predict(rows) for tree in self.trees_), (len(rows), -1))
