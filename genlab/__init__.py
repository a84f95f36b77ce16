"""Why models fail on new data, and what mends that."""

from genlab.evaluation.learning_curve import learning_curve
from genlab.evaluation.sweep import sweep
from genlab.models.neighbors import NeighborsClassifier, NeighborsRegressor
from genlab.models.regression import PolynomialRegression

__all__ = [
    "NeighborsClassifier",
    "NeighborsRegressor",
    "PolynomialRegression",
    "learning_curve",
    "sweep",
]
