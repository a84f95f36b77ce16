"""Minimise ½‖b - Aw‖² + Σ factor_j·(l1·|w_j| + ½·l2·w_j²), exactly, by an active-set method.

With the non-zero weights and their signs fixed, the problem is a linear system. Each round steps
towards that system's solution. A weight that reaches zero on the way leaves the set; at the
solution, the column that most violates its optimality condition enters. Unlike coordinate
descent, this does not slow down when columns are nearly equal, as high powers are.

The system's Cholesky factor is updated as columns come and go. It only points the way: gradients
and step lengths come from the columns themselves, so its rounding errors are corrected.

It is written in plain loops, which Numba compiles several times faster than array expressions.
"""

import numpy as np

from genlab.arrays import EPS, Floats, Ints
from genlab.models.compiler import compiled


@compiled
def solve_path(
    columns: Floats,
    b: Floats,
    factor: Floats,
    l1s: Floats,
    l2s: Floats,
    widths: Ints,
    start: Floats,
    out: Floats,
    max_active: int,
) -> int:
    """Fill `out`, shaped (widths, penalties, columns), beginning from the weights `start`.

    `columns` holds A's columns as rows. `widths` ascend; the penalties should descend. It gives
    up beyond `max_active` non-zero weights, and returns how many penalties it finished.
    """
    p, m = columns.shape
    needed = min(p, m + 1) if l2s[0] == 0 else p  # more columns than rows are dependent
    capacity = min(needed, max_active)
    L, gram = np.empty((capacity, capacity)), np.empty((capacity, capacity))
    active, sign = np.empty(p, np.intp), np.empty(p)
    w, norm, ridge = np.empty(p), np.empty(p), np.empty(p)
    descent, step, residual, moved = np.empty(p), np.empty(p), np.empty(m), np.empty(m)
    depth = np.empty(p, np.intp)  # a column is zero from here on, which halves a triangle's work
    for j in range(p):
        norm[j], depth[j] = np.sqrt(dot(columns[j], columns[j], m)), m
        while depth[j] and columns[j, depth[j] - 1] == 0:
            depth[j] -= 1
    norm_b = np.sqrt(dot(b, b, m))
    k = np.intp(0)
    # A triangle is its own factor. That leaves most of `gram` unset, which a later l2 would need.
    factored = len(l1s) == 1 and l2s[0] == 0 and capacity == p
    for j in range(p):
        factored &= depth[j] == j + 1

    for penalty in range(len(l1s)):
        l1 = l1s[penalty]
        for j in range(p):
            ridge[j] = l2s[penalty] * factor[j]
        if factored:
            for j in range(p):
                w[j], active[j], sign[j] = start[j], j, 1.0 if start[j] > 0 else -1.0
                gram[j, j] = norm[j] ** 2
                for t in range(j + 1):
                    L[j, t] = columns[j, t]
            k = np.intp(p)
            for j in range(p - 1, -1, -1):
                if w[j] == 0:
                    _remove(L, gram, active, sign, j, k)
                    k -= 1
        elif penalty == 0 or len(widths) > 1:
            k = np.intp(0)
            for j in range(p):
                w[j] = start[j] if penalty == 0 else out[0, penalty - 1, j]
                if w[j] != 0 and k < capacity:
                    active[k], sign[k] = j, 1.0 if w[j] > 0 else -1.0
                    _extend(L, gram, columns, depth, ridge, active, k, k)
                    k += 1
                else:
                    w[j] = 0.0
        elif l2s[penalty] != l2s[penalty - 1]:
            for i in range(k):
                _extend(L, gram, columns, depth, ridge, active, i, k)

        for block in range(len(widths)):
            width, full_steps = widths[block], 0
            for _ in range(100 + 50 * width):
                noise = norm_b
                for t in range(m):
                    residual[t] = b[t]
                for i in range(k):
                    _add(residual, -w[active[i]], columns[active[i]], depth[active[i]])
                    noise += abs(w[active[i]]) * norm[active[i]]
                noise *= EPS / 32
                stationary = True
                for i in range(k):
                    j = active[i]
                    correlation = dot(columns[j], residual, depth[j]) - ridge[j] * w[j]
                    descent[i] = correlation - l1 * factor[j] * sign[i]
                    stationary &= abs(descent[i]) <= 1e-10 * l1 + noise * norm[j]

                if stationary or full_steps >= 3:
                    entering, worst, correlation = -1, noise, 0.0
                    for j in range(width):
                        if w[j] == 0 and norm[j] > 0:
                            c = dot(columns[j], residual, depth[j])
                            excess = (abs(c) - l1 * (factor[j] + 1e-10)) / norm[j]
                            if excess > worst:
                                # The margin gives a tie to the earlier column.
                                entering, worst, correlation = j, excess * (1 + 1e-9), c
                    if entering < 0 or k == needed:
                        break
                    if k == capacity:
                        return penalty
                    # Dropping the other gradients, which are noise, makes it move the right way.
                    for i in range(k):
                        descent[i] = 0.0
                    active[k], sign[k] = entering, 1.0 if correlation > 0 else -1.0
                    descent[k] = correlation - l1 * factor[entering] * sign[k]
                    _extend(L, gram, columns, depth, ridge, active, k, k)
                    k += 1
                    full_steps = 0

                forward_substitute(L, descent, step, k)
                back_substitute(L, step, k)
                curvature = 0.0
                for t in range(m):
                    moved[t] = 0.0
                for i in range(k):
                    _add(moved, step[i], columns[active[i]], depth[active[i]])
                    curvature += ridge[active[i]] * step[i] ** 2
                curvature += dot(moved, moved, m)
                length, leaving = dot(descent, step, k) / max(curvature, 1e-300), -1
                for i in range(k):
                    j = active[i]
                    if l1 * factor[j] > 0 and sign[i] * step[i] < 0 and -w[j] / step[i] <= length:
                        length, leaving = -w[j] / step[i], i
                full_steps += 1
                for i in range(k - 1, -1, -1):
                    j = active[i]
                    w[j] += length * step[i]
                    if i == leaving or w[j] == 0 or l1 * factor[j] * sign[i] * w[j] < 0:
                        w[j] = 0.0
                        _remove(L, gram, active, sign, i, k)
                        k -= 1
                        full_steps = 0
            for j in range(width):
                out[block, penalty, j] = w[j]
    return len(l1s)


@compiled
def violation(descent: float, weight: float, l1: float) -> float:
    """How far a weight is from optimal, given minus the gradient of the smooth part.

    A non-zero weight needs that to equal l1 times its sign; a zero needs it no larger than l1.
    """
    return abs(descent) - l1 if weight == 0 else abs(descent - (l1 if weight > 0 else -l1))


@compiled
def worst_violations(
    correlations: Floats, weights: Floats, widths: Ints, l1s: Floats, l2s: Floats
) -> Floats:
    """Each fit's largest, as a share of its l1. `correlations` are each fit's Aᵀ(b - Aw)."""
    worst = np.zeros(weights.shape[:2])
    for block in range(len(widths)):
        for i in range(len(l1s)):
            correlation, w, largest = correlations[block, i], weights[block, i], 0.0
            for j in range(widths[block]):
                largest = np.maximum(
                    largest, violation(correlation[j] - l2s[i] * w[j], w[j], l1s[i])
                )
            worst[block, i] = largest / l1s[i]
    return worst


@compiled
def _extend(
    L: Floats,
    gram: Floats,
    columns: Floats,
    depth: Ints,
    ridge: Floats,
    active: Ints,
    k: int,
    known: int,
) -> None:
    """Write row k of the Cholesky factor. The Gram matrix's first `known` rows are up to date."""
    j, m, row = active[k], columns.shape[1], L[k]
    if k >= known:
        for i in range(k + 1):
            gram[k, i] = dot(columns[j], columns[active[i]], min(depth[j], depth[active[i]]))
    forward_substitute(L, gram[k], row, k)
    diagonal = gram[k, k] + ridge[j]
    pivot = diagonal - dot(row, row, k)
    if ridge[j] < 1e-7 * diagonal:
        # That subtraction may have cancelled. Then measure what the others leave of this column.
        coefficients, correction, remainder = np.empty(k), np.empty(k), np.empty(m)
        for refinement in range(3):
            for i in range(k):
                coefficients[i] = row[i]
            back_substitute(L, coefficients, k)
            magnitude = diagonal
            for i in range(k):
                magnitude += coefficients[i] ** 2 * gram[i, i]
            if refinement == 0 and pivot > 1e-9 * magnitude:
                break
            for t in range(m):
                remainder[t] = columns[j, t]
            pivot = ridge[j]
            for i in range(k):
                _add(remainder, -coefficients[i], columns[active[i]], m)
                pivot += ridge[active[i]] * coefficients[i] ** 2
            pivot += dot(remainder, remainder, m)
            if refinement < 2:
                for i in range(k):
                    correction[i] = (
                        dot(columns[active[i]], remainder, m) - ridge[active[i]] * coefficients[i]
                    )
                forward_substitute(L, correction, correction, k)
                _add(row, 1.0, correction, k)
    row[k] = np.sqrt(max(pivot, 1e-28 * diagonal, 1e-300))


@compiled
def _remove(L: Floats, gram: Floats, active: Ints, sign: Floats, leaving: int, k: int) -> None:
    """Close the gap that a column leaves, and rotate the factor back to a triangle."""
    for i in range(leaving, k - 1):
        active[i], sign[i] = active[i + 1], sign[i + 1]
        for t in range(i + 2):
            L[i, t] = L[i + 1, t]
        for t in range(i + 1):
            gram[i, t] = gram[i + 1, t + (t >= leaving)]
    for i in range(leaving, k - 1):
        length = np.sqrt(L[i, i] ** 2 + L[i, i + 1] ** 2)
        cos, sin = L[i, i] / length, L[i, i + 1] / length
        for t in range(i, k - 1):
            first, second = L[t, i], L[t, i + 1]
            L[t, i], L[t, i + 1] = cos * first + sin * second, cos * second - sin * first


@compiled
def forward_substitute(L: Floats, b: Floats, x: Floats, k: int) -> None:
    for i in range(k):
        x[i] = (b[i] - dot(L[i], x, i)) / L[i, i]


@compiled
def back_substitute(L: Floats, x: Floats, k: int) -> None:
    for i in range(k - 1, -1, -1):
        x[i] /= L[i, i]
        _add(x, -x[i], L[i], i)


@compiled
def dot(a: Floats, b: Floats, n: int) -> float:
    total = 0.0
    for i in range(n):
        total += a[i] * b[i]
    return total


@compiled
def _add(target: Floats, times: float, a: Floats, n: int) -> None:
    for i in range(n):
        target[i] += times * a[i]
