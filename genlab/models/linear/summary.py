"""All that least squares needs to know about many rows, in one small triangle.

The triangle is R of the QR factorisation of [1, terms, y]. It gives the means, the spreads, every
penalised fit and every fit's squared error on those rows, and the triangles of separate rows
combine into that of them all. So cross-validation reads a tall table once, a block at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import cho_solve, lapack

from genlab.arrays import EPS, Floats, Ints
from genlab.models.blocks import row_blocks
from genlab.models.svd import MAX_GRAM_CONDITION
from genlab.models.terms import Terms, expand, term_count

SAMPLE = 256  # rows that place the origin
SQUARABLE = 1e100  # numbers within this factor of 1 can be squared and summed safely


def pays(rows: int, terms: int, parts: int = 1) -> bool:
    """Whether to summarise so many rows, in so many parts, rather than use them as they are."""
    return rows >= max(2000, 2 * parts * (terms + 2))


@dataclass(frozen=True)
class Summary:
    """RᵀR holds the cross-products of a column of ones and [terms, y] - origin."""

    degree: int
    unit: Floats  # as in `Terms`
    rows: int
    origin: Floats  # near the mean, and exactly a constant column's value
    R: Floats

    @classmethod
    def of(cls, X: Floats, y: Floats, rows: Ints, degree: int, unit: Floats) -> Summary:
        from genlab.models.linear.gather import gather  # Numba loads only once it is needed

        width = term_count(X.shape[1], degree) + 2
        scaled = (unit != 1).any()

        def blocks(rows: Ints, origin: Floats) -> Iterator[Floats]:
            parts = [rows[part] for part in row_blocks(len(rows), width)]
            buffer = np.ones((len(parts[0]), width))
            for chosen in parts:
                block = buffer[: len(chosen)]
                if degree == 1 and not scaled:  # the terms are the table's own columns
                    gather(X, y, chosen, origin, block)
                else:
                    np.subtract(expand(X[chosen] / unit, degree), origin[:-1], out=block[:, 1:-1])
                    block[:, -1] = y[chosen] - origin[-1]
                yield block

        sample = next(blocks(rows[:: -(-len(rows) // SAMPLE)], np.zeros(width - 1)))[:, 1:]
        origin = sample[0] + (sample - sample[0]).mean(axis=0)
        sizes = np.abs(sample).max(axis=0)
        squarable = ((sizes == 0) | (sizes > 1 / SQUARABLE)).all()
        R = _by_gram(lambda: blocks(rows, origin), width) if squarable else None
        if R is None:
            R = _by_qr(blocks(rows, origin), width)
        return cls(degree, unit, len(rows), origin, R)

    @classmethod
    def joined(cls, parts: Sequence[Summary]) -> Summary:
        """The summary of all the parts' rows."""
        first = parts[0]
        if len(parts) == 1:
            return first
        R, width = np.array(first.R, order="F"), len(first.R)
        for part in parts[1:]:
            R = lapack.dtpqrt(width, min(16, width), R, part._with_origin(first.origin), True)[0]
        return replace(first, rows=sum(part.rows for part in parts), R=R)

    def centred(self, standardize: bool) -> tuple[Terms, Floats, Floats, float]:
        """The terms learned on these rows, the centred problem's A and b, and the mean of y."""
        mean = self.origin + self.R[0, 1:] / self.R[0, 0]
        centred = self.R[1:-1, 1:-1]
        spread = np.hypot.reduce(centred, axis=0, initial=0.0) / np.sqrt(self.rows)
        terms = Terms.of(self.degree, self.unit, mean[:-1], spread, standardize=standardize)
        return terms, centred * terms.gain, self.R[1:-1, -1], mean[-1]

    def mse(self, terms: Terms, weights: Floats, offset: float | Floats) -> Floats:
        """The mean squared error on these rows of each fit `offset + weights · terms(X)`."""
        R = self._with_origin(np.append(terms.mean, offset))
        errors = weights @ (R[:, 1:-1] * terms.gain).T - R[:, -1]
        return np.einsum("ij,ij->i", errors, errors) / self.rows

    def _with_origin(self, origin: Floats) -> Floats:
        R = self.R.copy()
        R[0, 1:] += R[0, 0] * (self.origin - origin)
        return R


def _by_gram(blocks: Callable[[], Iterator[Floats]], width: int) -> Floats | None:
    """Several times faster than QR, but it squares the condition number. None where that hurts.

    A column that is a linear combination of earlier ones, as in a one-hot set, does no harm.
    """
    gram = np.zeros((width, width))
    with np.errstate(over="ignore", invalid="ignore"):
        for block in blocks():
            gram += block.T @ block
    norms = np.sqrt(np.diag(gram))
    if not norms.max() < SQUARABLE:
        return None
    varying = np.flatnonzero(norms)
    scaled = gram[np.ix_(varying, varying)] / norms[varying] / norms[varying, None]
    # With this much added, a dependent column leaves a tiny pivot and spoils no later one.
    pivots, failed = lapack.dpotrf(scaled + 1e-13 * np.eye(len(scaled)))
    if failed:
        return None
    kept = pivots.diagonal() ** 2 * MAX_GRAM_CONDITION > 1
    independent, dependent = varying[kept], varying[~kept]
    scaled = scaled[np.ix_(kept, kept)]
    factor, failed = lapack.dpotrf(scaled)
    if failed or lapack.dpocon(factor, np.linalg.norm(scaled, 1))[0] * MAX_GRAM_CONDITION < 1:
        return None
    R = np.zeros((width, width))
    R[np.ix_(independent, independent)] = factor = factor * norms[independent]
    if len(dependent):
        if (
            combinations := _exact_combinations(blocks(), gram, factor, independent, dependent)
        ) is None:
            return None
        R[np.ix_(independent, dependent)] = factor @ combinations
    return np.triu(R)


def _exact_combinations(
    blocks: Iterator[Floats], gram: Floats, factor: Floats, independent: Ints, dependent: Ints
) -> Floats | None:
    """The dependent columns as combinations of the others; None if one is only nearly dependent.

    The Gram matrix cannot tell those cases apart, so this measures them on the rows.
    """
    coefficients, norms = np.zeros((len(gram), len(dependent))), np.sqrt(gram.diagonal())
    coefficients[independent] = cho_solve((factor, False), gram[np.ix_(independent, dependent)])
    coefficients[dependent] = -np.eye(len(dependent))
    correlations, squares = np.zeros(coefficients.shape), np.zeros(len(dependent))
    for block in blocks:
        residuals = block @ coefficients
        correlations += block.T @ residuals
        squares += np.einsum("ij,ij->j", residuals, residuals)
    correction = cho_solve((factor, False), correlations[independent])
    squares -= np.einsum("ij,ij->j", correction, correlations[independent])
    exact = (squares <= (8 * EPS * norms @ np.abs(coefficients)) ** 2).all()
    return coefficients[independent] - correction if exact else None


def _by_qr(blocks: Iterator[Floats], width: int) -> Floats:
    R = np.zeros((width, width), order="F")
    for block in blocks:
        R = lapack.dtpqrt(0, min(16, width), R, block, overwrite_a=True)[0]
    return R
