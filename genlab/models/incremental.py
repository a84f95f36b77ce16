"""Fits on the first m rows for many m. Nearby sizes share the basis of the first of them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints, Labels
from genlab.models.family import Fits
from genlab.models.linear.reduction import Reduced
from genlab.models.polynomial import LinearFits
from genlab.models.terms import Terms

MAX_ADDED_ROWS = 100  # rows between the first and last size of a run
MIN_SIZES = 4  # for fewer, fitting afresh is as quick
CELLS = 200_000  # numbers reduced at a time, so that they stay in the processor's cache

# From the fit on `sizes[0]` rows of X and y, the fits on as many of the sizes as it can reach.
type Extend[F] = Callable[[F, Floats, Labels, Ints], F]


def in_runs[F: Fits](
    solve: Callable[[Floats, Labels], F], extend: Extend[F], X: Floats, y: Labels, sizes: Ints
) -> Iterator[F]:
    """The fits for ascending `sizes`, in runs that each begin with a call of `solve`."""
    retry = 0.0
    while len(sizes):
        first = sizes[0]
        fits = solve(X[:first], y[:first])
        near = sizes[: np.searchsorted(sizes, first + MAX_ADDED_ROWS, side="right")]
        if first >= retry and len(near) >= MIN_SIZES:
            fits = extend(fits, X[: near[-1]], y[: near[-1]], near)
            if len(fits.converged) < MIN_SIZES:
                retry = 1.25 * first  # what stopped this run would stop the next ones
        yield fits
        sizes = sizes[len(fits.converged) :]


def reduced_together(
    solve: Callable[[Reduced], LinearFits],
    standardize: bool,
    fit: LinearFits,
    X: Floats,
    y: Floats,
    sizes: Ints,
) -> LinearFits:
    """An `Extend` for penalised fits. Each size is centred and scaled on its own rows."""
    terms, width = fit.basis, fit.weights.shape[1]
    sizes = sizes[: CELLS // (len(X) * (width + 1))]
    # A term that is constant on the first rows has no place in their basis.
    if not (isinstance(terms, Terms) and terms.gain.all() and len(sizes) and sizes[0] > width):
        return fit
    with np.errstate(over="ignore", invalid="ignore"):
        both = np.column_stack([terms(X), y - fit.offset])[: sizes[-1]]
    if not np.abs(both).max() < 1e100:
        return fit
    means = both.cumsum(axis=0)[sizes - 1] / sizes[:, None]
    inside = np.arange(len(both))[:, None] < sizes[:, None, None]
    R: Any = np.linalg.qr((both - means[:, None]) * inside, mode="r")
    A, b, gains = R[:, :-1, :-1], R[:, :-1, -1], np.ones((len(sizes), width))
    if standardize:
        gains = np.sqrt(sizes[:, None]) / np.linalg.norm(A, axis=1)
    each = [
        solve(Reduced(terms, A[i] * gains[i], b[i], 0.0, m)) for i, m in enumerate(sizes.tolist())
    ]
    weights = gains * np.concatenate([one.weights for one in each])
    return replace(
        fit,
        weights=weights,
        offset=fit.offset + (means[:, -1] - (weights * means[:, :-1]).sum(axis=1)),
        converged=np.concatenate([one.converged for one in each]),
    )
