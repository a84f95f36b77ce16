"""How a least-squares fit moves when a row leaves or more rows come, without fitting again.

Both follow from the rows' coordinates in a basis where the training rows' Gram matrix is the
identity. Both lose digits where single rows decide the fit, so each says how far it can be
trusted, and the rest is left to the solver.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import EPS, Floats, Ints, Mask
from genlab.models.linear.least_squares import NewtonBasis
from genlab.models.linear.qr import qr_triangle
from genlab.models.polynomial import LinearFits
from genlab.models.terms import term_count

MIN_RESIDUAL_SHARE = 1e-4  # dividing by a 1 - leverage above this leaves eleven digits
MAX_CONDITION = 1e5  # of the rows that an update starts from
MAX_LEVERAGE = 1e4  # of all the rows that one update adds


@dataclass(frozen=True)
class LeftOut:
    """Each degree's prediction for each row, when fitted without it."""

    predicted: Floats
    sure: Mask
    converged: Mask

    def predict(self, X: Floats) -> Floats:
        return self.predicted


def left_out(
    solve: Callable[[Floats, Floats], LinearFits], X: Floats, y: Floats, degrees: Ints
) -> LeftOut:
    """Leaving a row out divides its residual by 1 - leverage.

    A row of leverage 1 has no residual to divide: without it the fit is not unique.
    """
    centred = y - np.median(y)  # the division would magnify the rounding of a large mean
    fits = solve(X, centred)
    design = _design(fits, X)
    R, residual_share = qr_triangle(design, centred)[:, :-1], np.empty((len(degrees), len(X)))
    sure = np.ones(len(X), dtype=bool)
    for i, degree in enumerate(degrees.tolist()):
        width = 1 + term_count(X.shape[1], degree)
        whitening, condition = _whitening(R[:width, :width], len(X))
        Z = design[:, :width] @ whitening
        residual_share[i] = 1 - np.einsum("ij,ij->i", Z, Z)
        sure &= residual_share[i] > MIN_RESIDUAL_SHARE + 1e9 * EPS * condition
    errors = (centred - fits.predict(X)) / np.where(sure, residual_share, 1.0)
    return LeftOut(y - errors, sure, fits.converged)


def updated(fit: LinearFits, X: Floats, y: Floats, sizes: Ints) -> LinearFits:
    """From the fit on `sizes[0]` rows, those on as many of the sizes as can be trusted.

    This is recursive least squares. With LLᵀ = I + ZZᵀ, the first rows of L⁻¹ do not depend on the
    later ones, so each new row adds its own term to the weights.
    """
    first, width = sizes[0], 1 + term_count(X.shape[1], fit.degree)
    if first < width:
        return fit
    with np.errstate(over="ignore", invalid="ignore"):
        design = _design(fit, X)
        whitening, condition = _whitening(design[:first], first)
        Z = design[first:] @ whitening
        added = int((np.cumsum(np.einsum("ij,ij->i", Z, Z)) < MAX_LEVERAGE).sum())
    if whitening.shape[1] < width or condition > MAX_CONDITION or not added:
        return fit
    Z, new = Z[:added], slice(first, first + added)
    errors = y[new] - fit.predict(X[new])[0]
    if np.abs(errors).max() <= 1e-6 * np.abs(y).max():
        return fit  # the solver knows not to chase rounding error, and an update does not
    L = lapack.dpotrf(np.eye(added) + Z @ Z.T, lower=True)[0]
    solved = lapack.dtrtrs(L, np.column_stack([Z, errors]), lower=True)[0]
    steps = np.zeros((added + 1, width))
    np.cumsum(solved[:, :-1] * solved[:, -1:], axis=0, out=steps[1:])
    moves = steps[sizes[sizes <= new.stop] - first] @ whitening.T
    extra = width - fit.weights.shape[1]
    return replace(
        fit,
        weights=fit.weights + moves[:, extra:],
        offset=fit.offset + moves[:, :extra].sum(axis=1),
        converged=fit.converged.repeat(len(moves)),
    )


def _design(fits: LinearFits, X: Floats) -> Floats:
    """The basis at X, led by a constant column."""
    columns = fits.basis(X)
    return columns if isinstance(fits.basis, NewtonBasis) else np.c_[np.ones(len(X)), columns]


def _whitening(A: Floats, rows: int) -> tuple[Floats, float]:
    """W for which AW is an orthonormal basis of A's columns, and its condition number."""
    _, values, Vt = np.linalg.svd(A, full_matrices=False)
    values = values[values > 4 * EPS * np.sqrt(rows) * values[0]]
    return Vt[: len(values)].T / values, values[0] / values[-1]
