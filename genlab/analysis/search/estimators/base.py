"""A family as a scikit-learn estimator, which the resampling loop requires it to be."""

from typing import Self

from genlab.arrays import Floats, Labels
from genlab.models.family import Family


class FamilyEstimator(Family):
    def fit(self, X: Floats, y: Labels) -> Self:
        self.fits_ = self.solve(X, y)
        return self

    def predict(self, X: Floats) -> Labels:
        return self.fits_.predict(X)[0]
