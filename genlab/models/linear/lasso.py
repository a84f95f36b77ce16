"""Minimise ½‖b - Aw‖² + l1·‖w‖₁ + ½·l2·‖w‖² for many penalties and leading blocks of columns."""

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.models.linear import elastic_net_dual

TOLERANCE = 1e-4  # the largest violation of the optimality conditions, as a share of l1
MAX_ACTIVE = 150  # up to this many non-zero weights, the active set is quick however few the rows


def solve(A: Floats, b: Floats, widths: Ints, l1s: Floats, l2s: Floats) -> Floats:
    """Weights shaped (widths, penalties, columns)."""
    ascending, block = np.unique(widths, return_inverse=True)
    order = np.argsort(-l1s, kind="stable")
    # The solvers square b. Dividing by a power of two is exact, and keeps that in range.
    unit = np.ldexp(1.0, np.frexp(np.abs(b).max(initial=0.0))[1])
    columns, b, l1s, l2s = np.array(A.T, order="C"), b / unit, l1s[order] / unit, l2s[order]
    weights, done = _by_active_set(
        columns, b, ascending, l1s, l2s, max(MAX_ACTIVE, 3 * len(b) // 2)
    )
    for path, width in zip(weights, ascending.tolist(), strict=True) if done < len(l1s) else []:
        start = path[max(done - 1, 0), :width]
        path[done:, :width] = _by_dual(columns[:width], b, l1s[done:], l2s[done:], start)
    weights *= unit
    return weights[block[:, None], np.argsort(order)]


def _by_active_set(
    columns: Floats, b: Floats, widths: Ints, l1s: Floats, l2s: Floats, max_active: int
) -> tuple[Floats, int]:
    from genlab.models.linear.active_set import solve_path  # Numba loads only once it is needed

    weights, ones = np.zeros((len(widths), len(l1s), len(columns))), np.ones(len(columns))
    return weights, solve_path(columns, b, ones, l1s, l2s, widths, 0 * ones, weights, max_active)


def _by_dual(columns: Floats, b: Floats, l1s: Floats, l2s: Floats, start: Floats) -> Floats:
    """The dual divides by l2. Where that is too small for it, the slow way is still right."""
    weights, width = (
        np.array(list(elastic_net_dual.path(columns, b, l1s, l2s, start))),
        len(columns),
    )
    worst = worst_violation(columns.T, b, np.array([width]), l1s, l2s, weights[None])[0]
    if (failed := ~(worst <= TOLERANCE / 100)).any():
        rest = np.array([width]), l1s[failed], l2s[failed]
        weights[failed] = _by_active_set(columns, b, *rest, width)[0][0]
    return weights


def worst_violation(
    A: Floats, b: Floats, widths: Ints, l1s: Floats, l2s: Floats, weights: Floats
) -> Floats:
    """Each fit's largest violation as a share of its l1, worked out afresh from its weights."""
    from genlab.models.linear.active_set import worst_violations

    return worst_violations((b - weights @ A.T) @ A, weights, widths, l1s, l2s)
