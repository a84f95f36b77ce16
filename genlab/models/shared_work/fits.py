"""Fitted scikit-learn estimators, in the form that genlab's own families give their fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from genlab.arrays import Floats, Labels, Mask

# From the name of a response method, such as "predict", and rows: its output for each setting.
type Respond = Callable[[str, Any], Labels]


@dataclass(frozen=True)
class EstimatorFits:
    """One estimator at `count` settings."""

    fitted: Any  # at one of the settings; all of them have the same classes and methods
    count: int
    respond: Respond

    @classmethod
    def of(cls, *estimators: Any) -> EstimatorFits:
        """From a fitted estimator for each setting. One that serves several responds only once."""

        def respond(method: str, X: Any) -> Labels:
            distinct = {id(each): each for each in estimators}
            outputs = {key: getattr(each, method)(X) for key, each in distinct.items()}
            return np.array([outputs[id(each)] for each in estimators])

        return cls(estimators[0], len(estimators), respond)

    @property
    def classes(self) -> Labels | None:
        return getattr(self.fitted, "classes_", None)

    @property
    def converged(self) -> Mask:
        """scikit-learn gives its own warnings."""
        return np.ones(self.count, dtype=bool)

    def predict(self, X: Any) -> Labels:
        return self.respond("predict", X).reshape(self.count, -1)

    def predict_proba(self, X: Any) -> Floats:
        return self.respond("predict_proba", X)
