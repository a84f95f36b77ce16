"""Minimise ‖b - Aw‖² + alpha·‖w‖² for many alphas and many leading blocks of A's columns.

One SVD of a block serves every alpha, and one QR factorisation at an alpha serves every block,
so the work is shared along whichever axis is longer. Columns of very different sizes always go by
QR, whose errors are in proportion to each column.
"""

import numpy as np
from scipy.linalg import lapack, qr

from genlab.arrays import Floats, Ints, Mask
from genlab.models.linear.qr import nested_solutions, qr_triangle
from genlab.models.svd import ThinSVD, noise_level

MAX_NORM_RATIO = (
    1e4  # an SVD loses the small columns when their sizes differ by much more than this
)
MAX_CONDITION = 1e12  # beyond this, fewer than four digits of a fit are sure


def solve(A: Floats, b: Floats, widths: Ints, alphas: Floats, *, rows: int) -> tuple[Floats, Mask]:
    """Weights shaped (widths, alphas, columns), and which of those fits float64 can resolve.

    `rows` counts the rows behind a reduced A, which sets the level of its rounding error.
    """
    height, columns = A.shape
    weights = np.zeros((len(widths), len(alphas), columns))
    reliable = np.ones(weights.shape[:2], dtype=bool)
    norms = np.linalg.norm(A, axis=0)
    if not norms.any():
        return weights, reliable
    uneven = norms.max() > MAX_NORM_RATIO * norms[norms > 0].min()
    if columns <= max(2 * height, 500) and (uneven or len(alphas) < len(widths)):
        weights, reliable = _by_qr(A, b, widths, alphas)
    else:
        # Below its last non-zero entry a block adds nothing, and a triangle's blocks are square.
        depths = np.maximum.accumulate(height - (A[::-1] != 0).argmax(axis=0) * (norms > 0))
        blocks = [A[: depths[width - 1], :width] for width in widths.tolist()]
        if uneven:
            for i in np.flatnonzero(widths):
                block = blocks[i], b[: len(blocks[i])]
                weights[i, :, : widths[i]], reliable[i] = _in_row_space(*block, alphas)
        else:
            by_svd(blocks, b, alphas, rows=rows, out=weights)
    weights[..., norms == 0] = 0.0
    return weights, reliable


def by_svd(blocks: list[Floats], b: Floats, alphas: Floats, *, rows: int, out: Floats) -> None:
    """Fill the zeros of `out` with each block's weights; at alpha 0, those of minimum norm."""
    values, projections = np.zeros((2, len(blocks), 1, max(min(block.shape) for block in blocks)))
    svds = {}
    for i, block in enumerate(blocks):
        if block.size:
            svds[i] = ThinSVD.of(block)
            U, s = svds[i].U, svds[i].s
            values[i, 0, : len(s)], projections[i, 0, : len(s)] = s, b[: len(U)].dot(U)
    levels = np.array([noise_level(max(rows, block.shape[1])) for block in blocks])
    noise = values <= levels[:, None, None] * values[..., :1]
    values[noise], projections[noise] = 1.0, 0.0
    coordinates = values * projections / (values * values + alphas[:, None])
    for i, svd in svds.items():
        out[i, :, : blocks[i].shape[1]] = svd.weights(coordinates[i, :, : len(svd.s)])


def _by_qr(A: Floats, b: Floats, widths: Ints, alphas: Floats) -> tuple[Floats, Mask]:
    columns, norms = A.shape[1], np.linalg.norm(A, axis=0)
    weights = np.empty((len(widths), len(alphas), columns))
    reliable = np.ones(weights.shape[:2], dtype=bool)
    top, identity = np.zeros((columns + 1, columns + 1)), np.eye(columns, columns + 1)
    top[: len(A)] = qr_triangle(A, b)
    for i, root in enumerate(np.sqrt(alphas)):
        R = lapack.dtpqrt(columns, min(16, columns), top, root * identity)[0]
        weights[:, i] = nested_solutions(R[:-1, :-1], R[:-1, -1], widths)
        if norms.max() > MAX_CONDITION * root:  # or else the penalty bounds the condition
            scaled = R[:-1, :-1] / np.hypot(norms, root)
            reliable[:, i] = [
                not width or lapack.dtrcon(scaled[:width, :width])[0] * MAX_CONDITION > 1
                for width in widths
            ]
    return weights, reliable


def _in_row_space(A: Floats, b: Floats, alphas: Floats) -> tuple[Floats, Mask]:
    """The weights are in the span of A's rows, so a wide problem is a square one in that basis."""
    # Largest columns first, with pivoting, keeps the small ones.
    order = np.argsort(-np.abs(A).max(axis=0))
    Q, R, pivots = qr(A[:, order].T, mode="economic", pivoting=True)
    (coordinates,), (reliable,) = _by_qr(R.T, b[pivots], np.array([len(R)]), alphas)
    return coordinates @ Q[np.argsort(order)].T, reliable
