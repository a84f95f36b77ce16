"""Logistic regression and its Newton solver."""
