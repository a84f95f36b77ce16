"""Minimise ‖b - Aw‖² + alpha·‖w‖² for many alphas and many leading blocks of A's columns.

One SVD of a block serves every alpha, and one QR factorisation at an alpha serves every block,
so the work is shared along whichever axis is longer. Columns of very different sizes always go by
QR, whose errors are in proportion to each column.
"""

import numpy as np
from scipy.linalg import lapack, qr

from genlab.arrays import Floats, Ints, Mask
from genlab.models.linear.triangular import nested_solutions, triangle
from genlab.models.spectrum import Spectrum, noise_level

UNEVEN = 1e4  # an SVD loses the small columns when their sizes differ by much more than this
WORST_CONDITION = 1e12  # beyond this, fewer than four digits of a fit are sure


def solve(A: Floats, b: Floats, widths: Ints, alphas: Floats, *, rows: int) -> tuple[Floats, Mask]:
    """Weights shaped (widths, alphas, columns), and which of those fits float64 can resolve.

    `rows` counts the rows behind a reduced A, which sets the level of its rounding error.
    """
    height, columns = A.shape
    weights = np.zeros((len(widths), len(alphas), columns))
    sound = np.ones(weights.shape[:2], dtype=bool)
    sizes = np.linalg.norm(A, axis=0)
    if not sizes.any():
        return weights, sound
    uneven = sizes.max() > UNEVEN * sizes[sizes > 0].min()
    if columns <= max(2 * height, 500) and (uneven or len(alphas) < len(widths)):
        weights, sound = _by_qr(A, b, widths, alphas)
    else:
        # Below its last non-zero entry a block adds nothing, and a triangle's blocks are square.
        depths = np.maximum.accumulate(height - (A[::-1] != 0).argmax(axis=0) * (sizes > 0))
        blocks = [A[: depths[width - 1], :width] for width in widths.tolist()]
        if uneven:
            for i in np.flatnonzero(widths):
                block = blocks[i], b[: len(blocks[i])]
                weights[i, :, : widths[i]], sound[i] = _in_row_space(*block, alphas)
        else:
            by_svd(blocks, b, alphas, rows=rows, out=weights)
    weights[..., sizes == 0] = 0.0
    return weights, sound


def by_svd(blocks: list[Floats], b: Floats, alphas: Floats, *, rows: int, out: Floats) -> None:
    """Fill the zeros of `out` with each block's weights; at alpha 0, those of minimum norm."""
    values, pulls = np.zeros((2, len(blocks), 1, max(min(block.shape) for block in blocks)))
    spectra = {}
    for i, block in enumerate(blocks):
        if block.size:
            spectra[i] = Spectrum.of(block)
            U, s = spectra[i].U, spectra[i].s
            values[i, 0, : len(s)], pulls[i, 0, : len(s)] = s, b[: len(U)].dot(U)
    levels = np.array([noise_level(max(rows, block.shape[1])) for block in blocks])
    noise = values <= levels[:, None, None] * values[..., :1]
    values[noise], pulls[noise] = 1.0, 0.0
    mixes = values * pulls / (values * values + alphas[:, None])
    for i, spectrum in spectra.items():
        out[i, :, : blocks[i].shape[1]] = spectrum.weights(mixes[i, :, : len(spectrum.s)])


def _by_qr(A: Floats, b: Floats, widths: Ints, alphas: Floats) -> tuple[Floats, Mask]:
    columns, sizes = A.shape[1], np.linalg.norm(A, axis=0)
    weights = np.empty((len(widths), len(alphas), columns))
    sound = np.ones(weights.shape[:2], dtype=bool)
    top, identity = np.zeros((columns + 1, columns + 1)), np.eye(columns, columns + 1)
    top[: len(A)] = triangle(A, b)
    for i, root in enumerate(np.sqrt(alphas)):
        R = lapack.dtpqrt(columns, min(16, columns), top, root * identity)[0]
        weights[:, i] = nested_solutions(R[:-1, :-1], R[:-1, -1], widths)
        if sizes.max() > WORST_CONDITION * root:  # or else the penalty bounds the condition
            level = R[:-1, :-1] / np.hypot(sizes, root)
            sound[:, i] = [
                not width or lapack.dtrcon(level[:width, :width])[0] * WORST_CONDITION > 1
                for width in widths
            ]
    return weights, sound


def _in_row_space(A: Floats, b: Floats, alphas: Floats) -> tuple[Floats, Mask]:
    """The weights are a mix of A's rows, so a wide problem is a square one in their frame."""
    # Largest columns first, with pivoting, keeps the small ones.
    order = np.argsort(-np.abs(A).max(axis=0))
    Q, R, pivots = qr(A[:, order].T, mode="economic", pivoting=True)
    (mixes,), (sound,) = _by_qr(R.T, b[pivots], np.array([len(R)]), alphas)
    return mixes @ Q[np.argsort(order)].T, sound
