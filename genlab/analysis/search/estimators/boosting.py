"""scikit-learn's gradient boosting, on one thread."""

from functools import cache
from typing import Any

from sklearn.base import BaseEstimator, clone
from threadpoolctl import ThreadpoolController

from genlab.arrays import Floats, Labels


class Boosting(BaseEstimator):
    """The folds already use the cores. OpenMP's limit holds only in the thread that sets it."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def fit(self, X: Floats, y: Labels) -> Boosting:
        with _openmp().limit(limits=1):
            self.trees_ = clone(self.model).fit(X, y)
        self.classes_ = getattr(self.trees_, "classes_", ())
        return self

    def predict(self, X: Floats) -> Labels:
        with _openmp().limit(limits=1):
            return self.trees_.predict(X)

    def predict_proba(self, X: Floats) -> Floats:
        with _openmp().limit(limits=1):  # scikit-learn gives two columns even for one class
            return self.trees_.predict_proba(X)[:, : len(self.classes_)]


@cache
def _openmp() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="openmp")
