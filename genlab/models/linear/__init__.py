"""Least squares, ridge, lasso and the elastic net."""
