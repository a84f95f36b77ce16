"""The loops inside a Newton step. On small tables NumPy's calls would cost more than the work.

Weights are shaped (outputs, 1 + columns). A position is an index into them when flattened.
The busiest fill arrays that they are given, as handing a new one back to Python takes longer.
"""

import numpy as np

from genlab.arrays import Floats, Ints, Mask
from genlab.models.compiler import compiled
from genlab.models.linear.active_set import dot, solve_path, violation

ROUGH = 0.02  # the share of a violation that a step on an estimated Hessian may leave


@compiled
def variances(residual: Floats, out: Floats) -> None:
    for k in range(len(residual)):
        for i in range(residual.shape[1]):
            out[k, i] = abs(residual[k, i]) * (1 - abs(residual[k, i]))


@compiled
def weighted(columns: Floats, rows: Ints, positions: Ints, scale: Floats, block: Floats) -> None:
    """Write each position's column on these ascending rows, times its output's `scale`."""
    first = np.uintp(rows[0] if len(rows) else 0)
    unbroken = len(rows) == 0 or rows[-1] - rows[0] == len(rows) - 1
    for k, at in enumerate(positions):
        output, j = divmod(at, len(columns) + 1)
        if j == 0:
            for i in range(len(rows)):
                block[k, i] = scale[output, i]
        elif unbroken:  # which the processor takes several at a time
            for i in range(len(rows)):
                block[k, i] = scale[output, i] * columns[j - 1, first + np.uintp(i)]
        else:
            for i in range(len(rows)):
                block[k, i] = scale[output, i] * columns[j - 1, np.uintp(rows[i])]


@compiled
def damp(hessian: Floats, ridge: Floats, damping: float) -> None:
    for j in range(len(ridge)):
        hessian[j, j] = max(hessian[j, j] + ridge[j], 1e-200) * (1 + damping)


@compiled
def penalty_at(weights: Floats, factor: Floats, l1: float, l2: float) -> float:
    total = 0.0
    for k in range(len(weights)):
        for j in range(len(factor)):
            size = abs(weights[k, j]) * factor[j]
            total += size * (l1 + l2 / 2 * size)
    return total


@compiled
def promise(descent: Floats, weights: Floats, step: Floats, factor: Floats, l1: float) -> float:
    """What the step gains, to first order. The two L1 norms can be all but equal, so go by term."""
    total = 0.0
    for k in range(len(weights)):
        for j in range(len(factor)):
            shrinkage = abs(weights[k, j]) - abs(weights[k, j] + step[k, j])
            total += descent[k, j] * step[k, j] + l1 * factor[j] * shrinkage
    return total


@compiled
def review(
    pull: Floats,
    weights: Floats,
    factor: Floats,
    l1: float,
    l2: float,
    sizes: Floats,
    residual: Floats,
    descent: Floats,
    excess: Floats,
    yardstick: Floats,
) -> tuple[float, float]:
    """Write minus the smooth part's gradient, the violations and their yardsticks.

    It returns their worst ratio, and the size of the logits' rounding in the loss, over EPS.

    A violation is a share of the penalty's strongest pull on a weight. A strong penalty would
    excuse any intercept, so a hundredth of what the rows could pull caps that.
    """
    misfit, largest, bulk, worst = 0.0, 0.0, 0.0, 0.0
    for k in range(len(weights)):
        misfit += dot(residual[k], residual[k], residual.shape[1])
        for j in range(len(factor)):
            largest = max(largest, abs(weights[k, j]) * factor[j])
            bulk += abs(weights[k, j]) * sizes[j]
    misfit = np.sqrt(misfit)
    force = l1 + l2 * largest if l1 + l2 * largest else np.inf
    for j in range(len(factor)):
        reach = max(sizes[j], sizes[0])  # or a column of rounding dust would rule
        yardstick[j] = min(0.01 * misfit * reach, force) + 1e-200
    for k in range(len(weights)):
        for j in range(len(factor)):
            descent[k, j] = pull[k, j] - l2 * factor[j] * weights[k, j]
            excess[k, j] = violation(descent[k, j], weights[k, j], l1 * factor[j])
            if not excess[k, j] <= worst * yardstick[j]:
                worst = excess[k, j] / yardstick[j]
    return worst, min(misfit, 1.0) * bulk


@compiled
def lasso_step(
    columns: Floats,
    gap: Floats,
    factor: Floats,
    l1: float,
    l2: float,
    weights: Floats,
    positions: Ints,
    step: Floats,
) -> None:
    """Write the step on `positions` minimising ½‖gap - columnsᵀ·step‖² plus the penalty."""
    count, width = len(positions), len(factor)
    start, own, found, b = np.empty(count), np.empty(count), np.zeros((1, 1, count)), gap.copy()
    for i, at in enumerate(positions):
        start[i], own[i] = weights[at // width, at % width], factor[at % width]
        for t in range(len(b)):
            b[t] += start[i] * columns[i, t]
    l1s, l2s = np.full(1, l1), np.full(1, l2)
    solve_path(columns, b, own, l1s, l2s, np.full(1, count), start, found, count)
    for i, at in enumerate(positions):
        step[at // width, at % width] = found[0, 0, i] - start[i]


@compiled
def relax(
    hessian: Floats, ridge: Floats, l1s: Floats, descent: Floats, w: Floats, sweeps: int
) -> bool:
    """Move `w` towards the model's optimum a weight at a time, and say if it came close.

    With hundreds of weights, a sweep costs less than one change to an exact active set.
    """
    count, left, first = len(w), descent.copy(), 0.0
    for sweep in range(sweeps):
        worst = 0.0
        for j in range(count):
            row = hessian[j]
            worst = max(worst, violation(left[j], w[j], l1s[j]))
            curvature = max(row[j] + ridge[j], 1e-200)
            free = w[j] + left[j] / curvature
            move = np.copysign(max(abs(free) - l1s[j] / curvature, 0.0), free) - w[j]
            if move:
                w[j] += move
                left[j] -= ridge[j] * move
                for i in range(count):
                    left[i] -= move * row[i]
        first = first if sweep else worst
        if worst <= ROUGH * first:
            return True
    return False


@compiled
def correct(hessian: Floats, moved: Floats, turned: Floats, expected: Floats) -> None:
    """The BFGS update: the step `moved` turned the gradient by `turned`, not by `expected`."""
    count = len(moved)
    bend, foretold = dot(moved, turned, count), dot(moved, expected, count)
    for i in range(count):
        up, down = turned[i] / bend, expected[i] / foretold
        for j in range(count):
            hessian[i, j] += up * turned[j] - down * expected[j]


@compiled
def candidates(weights: Floats, factor: Floats, excess: Floats, movable: Mask) -> tuple[Ints, int]:
    """The positions that are non-zero or free, then the other ones that are not optimal.

    It also counts the first kind.
    """
    positions, count, held = np.empty(weights.size, np.intp), 0, 0
    for zeros in (False, True):
        held = count
        for k in range(len(weights)):
            for j in range(len(factor)):
                zero = weights[k, j] == 0 and factor[j] != 0
                if zero == zeros and movable[k, j] and (excess[k, j] > 0 or not zero):
                    positions[count] = k * len(factor) + j
                    count += 1
    return positions[:count], held
