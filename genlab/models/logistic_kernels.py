"""The loops inside a Newton step. On small tables NumPy's calls would cost more than the work.

Weights are shaped (outputs, 1 + columns). A position is an index into them when flattened.
"""

import numpy as np

from genlab.arrays import Floats, Ints, Mask
from genlab.models.active_set import compiled, dot, violation


@compiled
def row_dots(block: Floats, weights: Floats) -> Floats:
    """`weights[:, 1:] @ block.T` for one output, twice as fast as BLAS on a table stored by rows.

    Memory sets the pace, and it serves four distant runs of rows faster than one.
    """
    dots, slopes, gap = np.empty((1, len(block))), weights[0, 1:], (len(block) + 3) // 4
    for first in range(gap):
        for i in range(first, len(block), gap):
            dots[0, i] = dot(block[i], slopes, len(slopes))
    return dots


@compiled
def residuals(
    logits: Floats, weights: Floats, codes: Ints, start: int, out: Floats, pull: Floats
) -> float:
    """Write outcome - chance for the rows from `start`, and return their summed loss.

    `logits` lack the intercepts, whose `pull` is added up here. No chance is subtracted from 1:
    near separation, the remainder is all that counts.
    """
    outputs, rows = logits.shape
    own = codes[start : start + rows]
    # A row's loss is log(1 + rest) + behind, where `behind` is its class's gap to the likeliest.
    rest, behind = np.zeros(rows), 0.0
    if outputs == 1:
        line, miss = logits[0], out[0, start : start + rows]
        for i in range(rows):
            line[i] = (line[i] + weights[0, 0]) * (2.0 * own[i] - 1)
        for i in range(rows):
            rest[i] = np.exp(-abs(line[i]))
        for i in range(rows):
            miss[i] = (2.0 * own[i] - 1) * (rest[i] if line[i] > 0 else 1.0) / (1 + rest[i])
            behind -= min(line[i], 0.0)
    else:
        top, share = np.full(rows, -np.inf), np.empty(rows)
        for k in range(outputs):
            line = logits[k]
            for i in range(rows):
                line[i] += weights[k, 0]
                top[i] = max(top[i], line[i])
        for i in range(rows):
            behind += top[i] - logits[own[i], i]
        for k in range(outputs):
            line = logits[k]
            for i in range(rows):
                line[i] = np.exp(line[i] - top[i])
            for i in range(rows):
                rest[i] += line[i] if own[i] != k else 0.0
        for i in range(rows):
            odds, rivals = logits[own[i], i], rest[i]
            logits[own[i], i], share[i] = -rivals, -1 / (odds + rivals)
            rest[i] = rivals if odds == 1 else odds + rivals - 1
        for k in range(outputs):
            line, miss = logits[k], out[k, start : start + rows]
            for i in range(rows):
                miss[i] = line[i] * share[i]
    for k in range(outputs):
        miss, total = out[k, start : start + rows], 0.0
        for i in range(rows):
            total += miss[i]
        pull[k, 0] += total
    return behind + _sum_log1p(rest)


@compiled
def _sum_log1p(values: Floats) -> float:
    """Many values share one logarithm: 1 + excess is the product of each 1 + value."""
    total, excess = 0.0, 0.0
    for value in values:
        excess += value + excess * value
        if excess > 1e100:
            total, excess = total + np.log1p(excess), 0.0
    return total + np.log1p(excess)


@compiled
def weighted(design: Floats, rows: Ints, positions: Ints, scale: Floats) -> Floats:
    """Each position's column on these rows, times `scale`, which is shaped (outputs, rows)."""
    width = design.shape[1] + 1
    block, columns = np.empty((len(rows), len(positions))), np.empty(len(positions), np.uintp)
    first = 0
    while first < len(positions):  # one output's positions at a time
        output, end = positions[first] // width, first
        while end < len(positions) and positions[end] < (output + 1) * width:
            columns[end] = max(positions[end] - output * width - 1, 0)
            end += 1
        ones = int(positions[first] == output * width)
        own = columns[first + ones : end]
        for i in range(len(rows)):
            row, times, out = np.uintp(rows[i]), scale[output, i], block[i, first + ones : end]
            block[i, first] = times
            for j in range(len(own)):
                out[j] = design[row, own[j]] * times
        first = end
    return block


@compiled
def damped(hessian: Floats, ridge: Floats, damping: float) -> Floats:
    total = hessian.copy()
    for j in range(len(ridge)):
        total[j, j] = max(total[j, j] + ridge[j], 1e-200) * (1 + damping)
    return total


@compiled
def penalty_at(weights: Floats, factor: Floats, l1: float, l2: float) -> float:
    total = 0.0
    for k in range(len(weights)):
        for j in range(len(factor)):
            size = abs(weights[k, j]) * factor[j]
            total += size * (l1 + l2 / 2 * size)
    return total


@compiled
def shrinkage(weights: Floats, factor: Floats, step: Floats) -> float:
    """What the step takes off ‖w‖₁. Summed by term, as the two norms can be all but equal."""
    total = 0.0
    for k in range(len(weights)):
        for j in range(len(factor)):
            total += factor[j] * (abs(weights[k, j]) - abs(weights[k, j] + step[k, j]))
    return total


@compiled
def review(
    pull: Floats,
    weights: Floats,
    factor: Floats,
    l1: float,
    l2: float,
    sizes: Floats,
    misfit: float,
) -> tuple[Floats, Floats, Floats, float]:
    """Minus the smooth part's gradient, the violations, their yardsticks, and the worst ratio.

    A violation is a share of the penalty's strongest pull on a weight. A strong penalty would
    excuse any intercept, so a hundredth of what the rows could pull caps that.
    """
    descent, excess = np.empty(pull.shape), np.empty(pull.shape)
    yardstick, largest, worst = np.empty(len(factor)), 0.0, 0.0
    if l2:
        for k in range(len(weights)):
            for j in range(len(factor)):
                largest = max(largest, abs(weights[k, j]) * factor[j])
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
    return descent, excess, yardstick, worst


@compiled
def working_set(weights: Floats, factor: Floats, excess: Floats, movable: Mask) -> tuple[Ints, int]:
    """The positions that are non-zero, free or not optimal, and how many are only the last."""
    positions, count, waiting = np.empty(weights.size, np.intp), 0, 0
    for k in range(len(weights)):
        for j in range(len(factor)):
            held = weights[k, j] != 0 or factor[j] == 0
            if (held or excess[k, j] > 0) and movable[k, j]:
                positions[count] = k * len(factor) + j
                count, waiting = count + 1, waiting + (not held)
    return positions[:count], waiting
