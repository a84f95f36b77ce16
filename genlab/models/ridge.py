"""Minimise ‖b - Aw‖² + alpha·‖w‖² for many alphas and many leading blocks of A's columns.

One SVD of a block serves every alpha, and one QR factorisation at an alpha serves every block,
so the work is shared along whichever axis is longer.
"""

import numpy as np

from genlab.arrays import EPS, Floats, Ints
from genlab.models.triangular import nested_solutions, triangle

UNEVEN = 1e4  # an SVD loses the small columns when their sizes differ by much more than this


def solve(A: Floats, b: Floats, widths: Ints, alphas: Floats, *, rows: int) -> Floats:
    """Weights shaped (widths, alphas, columns); at alpha 0, those of minimum norm.

    `rows` counts the rows behind a reduced A, which sets the level of its rounding error.
    """
    height, columns = A.shape
    weights = np.zeros((len(widths), len(alphas), columns))
    sizes = np.linalg.norm(A, axis=0)
    if not sizes.any():
        return weights
    uneven = sizes.max() > UNEVEN * sizes[sizes > 0].min()
    affordable = columns <= max(2 * height, 500)
    if alphas.min() > 0 and affordable and (uneven or len(alphas) < len(widths)):
        padded = np.concatenate([b, np.zeros(columns)])
        for i, alpha in enumerate(alphas):
            R = triangle(np.vstack([A, np.sqrt(alpha) * np.eye(columns)]), padded)
            weights[:, i] = nested_solutions(R[:-1, :-1], R[:-1, -1], widths)
    else:
        # Below its last non-zero entry a block adds nothing, and a triangle's blocks are square.
        depths = np.maximum.accumulate(height - (A[::-1] != 0).argmax(axis=0) * (sizes > 0))
        for i, width in enumerate(widths):
            if width:
                depth = depths[width - 1]
                noise = 0.0 if uneven else 4 * EPS * np.sqrt(max(rows, width))
                weights[i, :, :width] = _by_svd(A[:depth, :width], b[:depth], alphas, noise)
    weights[..., sizes == 0] = 0.0
    return weights


def _by_svd(A: Floats, b: Floats, alphas: Floats, noise: float) -> Floats:
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    rank = np.count_nonzero(s > noise * s[0])
    s = s[:rank]
    return (s * (b @ U[:, :rank]) / (s * s + alphas[:, None])) @ Vt[:rank]
