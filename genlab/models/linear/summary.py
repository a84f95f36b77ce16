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
from genlab.models.spectrum import WORST_GRAM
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
        from genlab.models.linear.gathering import gather  # Numba loads only once it is needed

        width = term_count(X.shape[1], degree) + 2
        scaled = (unit != 1).any()

        def blocks(rows: Ints, origin: Floats) -> Iterator[Floats]:
            parts = [rows[part] for part in row_blocks(len(rows), width)]
            room = np.ones((len(parts[0]), width))
            for chosen in parts:
                block = room[: len(chosen)]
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
            R = lapack.dtpqrt(width, min(16, width), R, part._seen_from(first.origin), True)[0]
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
        R = self._seen_from(np.append(terms.mean, offset))
        errors = weights @ (R[:, 1:-1] * terms.gain).T - R[:, -1]
        return np.einsum("ij,ij->i", errors, errors) / self.rows

    def _seen_from(self, origin: Floats) -> Floats:
        R = self.R.copy()
        R[0, 1:] += R[0, 0] * (self.origin - origin)
        return R


def _by_gram(blocks: Callable[[], Iterator[Floats]], width: int) -> Floats | None:
    """Several times faster than QR, but it squares the condition number. None where that hurts.

    A column that is exactly a mix of earlier ones, as the last of a one-hot set is, does no harm.
    """
    gram = np.zeros((width, width))
    with np.errstate(over="ignore", invalid="ignore"):
        for block in blocks():
            gram += block.T @ block
    sizes = np.sqrt(np.diag(gram))
    if not sizes.max() < SQUARABLE:
        return None
    varying = np.flatnonzero(sizes)
    level = gram[np.ix_(varying, varying)] / sizes[varying] / sizes[varying, None]
    # With this much added, a dependent column leaves a tiny pivot and spoils no later one.
    trial, failed = lapack.dpotrf(level + 1e-13 * np.eye(len(level)))
    if failed:
        return None
    own = trial.diagonal() ** 2 * WORST_GRAM > 1
    free, tied = varying[own], varying[~own]
    level = level[np.ix_(own, own)]
    factor, failed = lapack.dpotrf(level)
    if failed or lapack.dpocon(factor, np.linalg.norm(level, 1))[0] * WORST_GRAM < 1:
        return None
    R = np.zeros((width, width))
    R[np.ix_(free, free)] = factor = factor * sizes[free]
    if len(tied):
        if (mixes := _exact_mixes(blocks(), gram, factor, free, tied)) is None:
            return None
        R[np.ix_(free, tied)] = factor @ mixes
    return np.triu(R)


def _exact_mixes(
    blocks: Iterator[Floats], gram: Floats, factor: Floats, free: Ints, tied: Ints
) -> Floats | None:
    """The `tied` columns as mixes of the `free` ones; None if one is only close to a mix.

    The Gram matrix cannot tell those cases apart, so this measures them on the rows.
    """
    recipe, sizes = np.zeros((len(gram), len(tied))), np.sqrt(gram.diagonal())
    recipe[free] = cho_solve((factor, False), gram[np.ix_(free, tied)])
    recipe[tied] = -np.eye(len(tied))
    pull, left = np.zeros(recipe.shape), np.zeros(len(tied))
    for block in blocks:
        rest = block @ recipe
        pull += block.T @ rest
        left += np.einsum("ij,ij->j", rest, rest)
    fix = cho_solve((factor, False), pull[free])
    left -= np.einsum("ij,ij->j", fix, pull[free])
    exact = (left <= (8 * EPS * sizes @ np.abs(recipe)) ** 2).all()
    return recipe[free] - fix if exact else None


def _by_qr(blocks: Iterator[Floats], width: int) -> Floats:
    R = np.zeros((width, width), order="F")
    for block in blocks:
        R = lapack.dtpqrt(0, min(16, width), R, block, overwrite_a=True)[0]
    return R
