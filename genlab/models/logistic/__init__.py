"""Logistic regression.

`estimator` checks the settings and calls `path`, which runs `newton` at each C. That minimises the
`objective` by the steps of `quasi_newton` or, for many weights and no L1 term, of `lbfgs`.
"""
