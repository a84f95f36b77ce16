"""Minimise ½‖b - Aw‖² + l1·‖w‖₁ + ½·l2·‖w‖² for many penalties and leading blocks of columns."""

import numpy as np

from genlab.arrays import Floats, Ints

TOLERANCE = 1e-4  # the largest violation of the optimality conditions, as a share of l1


def solve(
    A: Floats,
    b: Floats,
    widths: Ints,
    l1s: Floats,
    l2s: Floats,
    *,
    factor: Floats | None = None,
    start: Floats | None = None,
) -> Floats:
    """Weights shaped (widths, penalties, columns). A `factor` of 0 frees a column of penalty."""
    from genlab.models.active_set import solve_path  # Numba loads only once it is needed

    columns = A.shape[1]
    ascending, block = np.unique(widths, return_inverse=True)
    order = np.argsort(-l1s, kind="stable")
    weights = np.zeros((len(ascending), len(l1s), columns))
    # The solver squares b. Dividing by a power of two is exact, and keeps that in range.
    unit = np.ldexp(1.0, np.frexp(np.abs(b).max(initial=0.0))[1])
    solve_path(
        np.array(A.T, order="C"),
        b / unit,
        np.ones(columns) if factor is None else factor,
        l1s[order] / unit,
        l2s[order],
        ascending,
        np.zeros(columns) if start is None else start / unit,
        weights,
    )
    return unit * weights[block[:, None], np.argsort(order)]


def worst_violation(
    A: Floats, b: Floats, widths: Ints, l1s: Floats, l2s: Floats, weights: Floats
) -> Floats:
    """Each fit's largest violation as a share of its l1, worked out afresh from its weights."""
    from genlab.models.active_set import worst_violations

    return worst_violations((b - weights @ A.T) @ A, weights, widths, l1s, l2s)
