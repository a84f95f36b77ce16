"""Model families, which fit many settings on one set of rows at once.

`linear`, `logistic` and `neighbors` each hold a kind of estimator and its solvers. The files here
are what they share: `family` is their interface, `polynomial` and `terms` their features.
"""
