"""Fit scikit-learn's ensembles and SVMs for many settings at once, through their public API."""
