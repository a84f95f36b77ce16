"""The loops inside a Newton step. On small tables NumPy's calls would cost more than the work.

Weights are shaped (outputs, 1 + columns). A position is an index into them when flattened.
"""

import numpy as np

from genlab.arrays import Floats, Ints, Mask
from genlab.models.active_set import compiled, violation


@compiled
def residuals(
    logits: Floats, weights: Floats, codes: Ints, start: int, out: Floats, pull: Floats
) -> float:
    """Write outcome - chance for the rows from `start`, and return their summed loss.

    `logits` lack the intercepts, whose `pull` is added up here. No chance is subtracted from 1:
    near separation, the remainder is all that counts.
    """
    outputs, rows = logits.shape
    loss, excess = 0.0, 0.0
    for i in range(rows):
        row, own = start + i, codes[start + i]
        if outputs == 1:
            sign = 2.0 * own - 1
            margin = sign * (logits[0, i] + weights[0, 0])
            rest = np.exp(-abs(margin))
            out[0, row] = sign * (rest if margin > 0 else 1.0) / (1 + rest)
            loss -= min(margin, 0.0)
        else:
            top, rest, rivals = 0, 0.0, 0.0
            for k in range(outputs):
                logits[k, i] += weights[k, 0]
                top = k if logits[k, i] > logits[top, i] else top
            for k in range(outputs):
                out[k, row] = odds = np.exp(logits[k, i] - logits[top, i])
                rest += odds * (k != top)
                rivals += odds * (k != own)
            out[own, row], share = -rivals, -1 / (1 + rest)
            for k in range(outputs):
                out[k, row] *= share
            loss += logits[top, i] - logits[own, i]
        # 1 + excess is the product of each 1 + rest, so that many rows share one logarithm.
        excess += rest + excess * rest
        if excess > 1e100 or i == rows - 1:
            loss, excess = loss + np.log1p(excess), 0.0
    for k in range(outputs):
        total = 0.0
        for value in out[k, start : start + rows]:
            total += value
        pull[k, 0] += total
    return loss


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
