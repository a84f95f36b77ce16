"""A weighted mean of several models' predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from genlab.arrays import Floats, Labels
from genlab.models.family import Family


@dataclass(frozen=True, eq=False)
class FittedPipeline:
    """A pipeline of the study, which has a model and may have an encoder."""

    encoder: Any
    model: Any  # a family's fits, or any other fitted estimator
    is_family: bool
    classes: int

    @classmethod
    def of(cls, pipeline: Pipeline, X: Floats, y: Labels, classes: int) -> FittedPipeline:
        steps = clone(pipeline).named_steps
        if encoder := steps.get("encoder"):
            X = encoder.fit_transform(X, y)
        is_family = isinstance(model := steps["model"], Family)
        return cls(encoder, model.solve(X, y) if is_family else model.fit(X, y), is_family, classes)

    def predict(self, X: Floats) -> Floats:
        """Numbers, or the probability of each class."""
        X, model = self.encoder.transform(X) if self.encoder else X, self.model
        if not self.classes:
            return np.ravel(model.predict(X))
        proba = np.zeros((len(X), self.classes))  # a class never seen gets 0
        proba[:, model.classes if self.is_family else model.classes_] = model.predict_proba(X)
        return proba


class Blend(BaseEstimator):
    """Each member is a pipeline, its weight, and the most rows that it can afford.

    X's last column, which only `fit` reads, ranks the rows for a member that takes a sample.
    """

    def __init__(
        self, members: Sequence[tuple[Pipeline, float, int]], classes: int, floor: float
    ) -> None:
        self.members = members
        self.classes = classes
        self.floor = floor

    def fit(self, X: Floats, y: Labels) -> Blend:
        self.classes_, self.fitted_, order = np.arange(self.classes), [], np.argsort(X[:, -1])
        for pipeline, weight, most in self.members:
            rows = np.sort(order[:most])
            fitted = FittedPipeline.of(pipeline, X[rows, :-1], y[rows], self.classes)
            self.fitted_.append((weight, fitted))
        return self

    def predict(self, X: Floats) -> Labels:
        mean = self.predict_proba(X)
        return mean.argmax(axis=1) if self.classes else mean

    def predict_proba(self, X: Floats) -> Floats:
        mean = sum(weight * each.predict(X) for weight, each in self.fitted_)
        return np.maximum(mean, self.floor)


def blend_weights(errors: Floats) -> Floats:
    """The weights, non-negative and adding up to 1, with the least squared error.

    `errors` has each model's on its first axis. The error of a blend is quadratic in the weights,
    so a penalty on their sum changes only their scale.
    """
    columns = errors.reshape(len(errors), -1).T
    system = np.vstack([columns / (np.linalg.norm(columns) or 1.0), np.ones(len(errors))])
    weights = nnls(system, np.append(np.zeros(len(columns)), 1))[0]
    return weights / weights.sum()
