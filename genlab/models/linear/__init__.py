"""Least squares, ridge, lasso and the elastic net.

`regression` holds the estimator. It takes the rows to a small problem (`reduction`, or `summary`
for a tall table), and hands that to the penalty's solver.
"""
