"""Load the Numba kernels ahead of their first use. The very first time, that compiles them."""

import numpy as np

from genlab.models.logistic import PolynomialLogistic
from genlab.models.neighbors import NeighborsRegressor
from genlab.models.regression import PolynomialRegression


def load_kernels() -> None:
    X, y = np.arange(12.0).reshape(6, 2), np.arange(6.0)
    for model in (PolynomialRegression(penalty="l1"), NeighborsRegressor()):
        model.solve(X, y).predict(X)
    for layout in "CF":  # a table's columns, and the terms of a higher degree
        PolynomialLogistic(penalty="l1", C=10).solve(np.asarray(X, order=layout), y > 2)
