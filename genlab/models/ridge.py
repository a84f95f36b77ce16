"""Minimise ‖b - Aw‖² + alpha·‖w‖² for many alphas and many leading blocks of A's columns.

One SVD of a block serves every alpha, and one QR factorisation at an alpha serves every block,
so the work is shared along whichever axis is longer. Columns of very different sizes always go by
QR, whose errors are in proportion to each column.
"""

import numpy as np
from scipy.linalg import lapack, qr

from genlab.arrays import EPS, Floats, Ints, Mask
from genlab.models.triangular import nested_solutions, triangle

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
        for i in np.flatnonzero(widths):
            width, depth = widths[i], depths[widths[i] - 1]
            block = A[:depth, :width], b[:depth]
            if uneven:
                weights[i, :, :width], sound[i] = _in_row_space(*block, alphas)
            else:
                weights[i, :, :width] = by_svd(*block, alphas, rows=rows)
    weights[..., sizes == 0] = 0.0
    return weights, sound


def by_svd(A: Floats, b: Floats, alphas: Floats, *, rows: int) -> Floats:
    """Weights for each alpha; at alpha 0, those of minimum norm."""
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    rank = np.count_nonzero(s > 4 * EPS * max(rows, A.shape[1]) ** 0.5 * s[:1])
    s = s[:rank]
    return (s * (b @ U[:, :rank]) / (s * s + alphas[:, None])) @ Vt[:rank]


def _by_qr(A: Floats, b: Floats, widths: Ints, alphas: Floats) -> tuple[Floats, Mask]:
    columns, sizes = A.shape[1], np.linalg.norm(A, axis=0)
    weights = np.empty((len(widths), len(alphas), columns))
    sound = np.ones(weights.shape[:2], dtype=bool)
    padded = np.concatenate([b, np.zeros(columns)])
    for i, root in enumerate(np.sqrt(alphas)):
        R = triangle(np.vstack([A, root * np.eye(columns)]), padded)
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
