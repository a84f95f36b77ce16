"""Least squares reduced to a triangle, whose leading blocks are the problems of fewer columns."""

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import Floats, Ints


def qr_triangle(A: Floats, b: Floats) -> Floats:
    """R of the QR factorisation of [A b]: its last column is b in the same rotated basis."""
    rows, width = A.shape
    both = np.empty((rows, width + 1), order="F")
    both[:, :width], both[:, width] = A, b
    factored = lapack.dgeqrt(min(32, *both.shape), both, overwrite_a=True)[0]
    return np.triu(factored[: width + 1])


def nested_solutions(R: Floats, b: Floats, widths: Ints) -> Floats:
    """For each width, the solution that uses only so many leading columns, padded with zeros."""
    truncated = np.where(np.arange(len(b)) < widths[:, None], b, 0.0)
    return lapack.dtrtrs(R, truncated.T)[0].T
