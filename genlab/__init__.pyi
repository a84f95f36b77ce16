from . import data as data
from . import language as language
from . import tables as tables
from .analysis import analyze as analyze
from .analysis import load_study as load_study
from .evaluation.bias_variance import bias_variance as bias_variance
from .evaluation.learning_curve import learning_curve as learning_curve
from .evaluation.sweep import sweep as sweep
from .explorer.launch import explore as explore
from .models.linear.regression import PolynomialRegression as PolynomialRegression
from .models.logistic.estimator import PolynomialLogistic as PolynomialLogistic
from .models.neighbors.estimators import NeighborsClassifier as NeighborsClassifier
from .models.neighbors.estimators import NeighborsRegressor as NeighborsRegressor
from .plotting import plot as plot
from .tables import read_table as read_table

__version__: str
