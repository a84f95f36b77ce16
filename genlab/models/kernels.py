"""Load the Numba kernels ahead of their first use. The very first time, that compiles them."""

import numpy as np

from genlab.models.linear.regression import PolynomialRegression
from genlab.models.linear.summary import Summary
from genlab.models.logistic.estimator import PolynomialLogistic
from genlab.models.neighbors.estimators import NeighborsRegressor


def load_kernels() -> None:
    from genlab.models.descent import descend  # importing this module must not load Numba

    X, y = np.arange(12.0).reshape(6, 2), np.arange(6.0)
    for model in (PolynomialRegression(penalty="l1"), NeighborsRegressor()):
        model.solve(X, y).predict(X)
    PolynomialLogistic(penalty="l1").solve(X.repeat(400, axis=0), y.repeat(400) > 2, C=[1, 1.1])
    PolynomialLogistic(20).solve(X.repeat(50, axis=0), y.repeat(50) > 2)  # many weights
    descend(np.eye(len(y)), y, True, y, 1.0, 1, y, y, True)
    rows = np.arange(len(y))
    for table in (X, np.asfortranarray(X), X[:, :1]):  # each layout is compiled apart
        Summary.of(table, y, rows, 1, np.ones(table.shape[1]))
