"""Load the Numba kernels ahead of their first use. The very first time, that compiles them."""

import numpy as np

from genlab.models.logistic import PolynomialLogistic
from genlab.models.neighbors import NeighborsRegressor
from genlab.models.regression import PolynomialRegression
from genlab.models.summary import Summary


def load_kernels() -> None:
    X, y = np.arange(12.0).reshape(6, 2), np.arange(6.0)
    for model in (PolynomialRegression(penalty="l1"), NeighborsRegressor()):
        model.solve(X, y).predict(X)
    for table in (X, np.asfortranarray(X), X[:, :1]):  # each layout is compiled apart
        PolynomialLogistic(penalty="l1", C=10).solve(table, y > 2, degree=[1, 2, 3])
        PolynomialLogistic(penalty="l1", C=10).solve(table, y > 2)
        Summary.of(table, y, np.arange(len(y)), 1, np.ones(table.shape[1]))
