"""Why models fail on new data, and what mends that."""

from genlab.analysis import analyze
from genlab.evaluation.bias_variance import bias_variance
from genlab.evaluation.learning_curve import learning_curve
from genlab.evaluation.sweep import sweep
from genlab.models.logistic import PolynomialLogistic
from genlab.models.neighbors import NeighborsClassifier, NeighborsRegressor
from genlab.models.regression import PolynomialRegression
from genlab.tables import read_table

__all__ = [
    "NeighborsClassifier",
    "NeighborsRegressor",
    "PolynomialLogistic",
    "PolynomialRegression",
    "analyze",
    "bias_variance",
    "learning_curve",
    "read_table",
    "sweep",
]
