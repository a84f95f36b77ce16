"""The log loss's inner loops. On small tables, NumPy's calls would cost more than the work.

The busiest fill arrays that they are given, as handing a new one back to Python takes longer.
"""

from math import factorial

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.models.compiler import compiled, compiled_in_order
from genlab.models.linear.active_set import dot

TILE = 1024  # rows whose residuals are worked out together
TAYLOR = tuple(1 / factorial(power) for power in range(13, -1, -1))
LN2_HIGH, LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10  # multiples of the first are exact


@compiled
def two_class_pass(
    columns: Floats, weights: Floats, codes: Ints, out: Floats, neg_gradient: Floats
) -> float:
    """`residuals` and both products around it, while a tile of rows is in the processor's cache.

    `columns` holds the design's columns as rows. Four of them share each trip along the tile.
    """
    (count, rows), loss = columns.shape, 0.0
    used, slopes, nonzero = np.zeros(count + 3, np.uintp), np.zeros(count + 3), 0
    for j in range(count):
        if weights[0, 1 + j]:
            used[nonzero], slopes[nonzero] = j, weights[0, 1 + j]
            nonzero += 1
    whole = count - count % 4
    for start in range(0, rows, TILE):
        first, size = np.uintp(start), np.uintp(min(TILE, rows - start))  # unsigned is quicker
        logits = np.zeros((1, size))
        for j in range(0, nonzero, 4):
            a, b, c, d = slopes[j], slopes[j + 1], slopes[j + 2], slopes[j + 3]
            p, q, r, s = used[j], used[j + 1], used[j + 2], used[j + 3]
            for i in range(size):
                logits[0, i] += (
                    a * columns[p, first + i]
                    + b * columns[q, first + i]
                    + c * columns[r, first + i]
                    + d * columns[s, first + i]
                )
        loss += residuals(logits, weights, codes, start, out, neg_gradient)
        for j in range(0, whole, 4):
            a = b = c = d = 0.0
            for row in range(first, first + size):
                a += out[0, row] * columns[j, row]
                b += out[0, row] * columns[j + 1, row]
                c += out[0, row] * columns[j + 2, row]
                d += out[0, row] * columns[j + 3, row]
            for k, total in enumerate((a, b, c, d)):
                neg_gradient[0, 1 + j + k] += total
        for j in range(whole, count):
            neg_gradient[0, 1 + j] += dot(out[0, start:], columns[j, start:], np.intp(size))
    return loss


@compiled
def residuals(
    logits: Floats, weights: Floats, codes: Ints, start: int, out: Floats, neg_gradient: Floats
) -> float:
    """Write outcome - probability for the rows from `start`, and return their summed loss.

    `logits` lack the intercepts, whose `neg_gradient` is added up here. No probability is
    subtracted from 1: near separation, the remainder is all that counts.
    """
    outputs, rows = logits.shape
    own = codes[start : start + rows]
    # A row's loss is log(1 + rest) + behind, where `behind` is its class's gap to the likeliest.
    rest, behind = np.zeros(rows), 0.0
    if outputs == 1:
        line, residual = logits[0], out[0, start : start + rows]
        for i in range(rows):
            line[i] = (line[i] + weights[0, 0]) * (2.0 * own[i] - 1)
            rest[i] = -abs(line[i])
        exponentiate(rest)
        for i in range(rows):
            residual[i] = (2.0 * own[i] - 1) * (rest[i] if line[i] > 0 else 1.0) / (1 + rest[i])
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
                line[i] -= top[i]
            exponentiate(line)
            for i in range(rows):
                rest[i] += line[i] if own[i] != k else 0.0
        for i in range(rows):
            odds, rivals = logits[own[i], i], rest[i]
            logits[own[i], i], share[i] = -rivals, -1 / (odds + rivals)
            rest[i] = rivals if odds == 1 else odds + rivals - 1
        for k in range(outputs):
            line, residual = logits[k], out[k, start : start + rows]
            for i in range(rows):
                residual[i] = line[i] * share[i]
    for k in range(outputs):
        residual, total = out[k, start : start + rows], 0.0
        for i in range(rows):
            total += residual[i]
        neg_gradient[k, 0] += total
    return behind + _sum_log1p(rest)


@compiled
def _sum_log1p(values: Floats) -> float:
    """Many values share one logarithm: 1 + excess is the product of each 1 + value.

    It overwrites them. Joining them in pairs first lets the processor take several at a time.
    """
    total, excess, count = 0.0, 0.0, len(values)
    for _ in range(4):
        kept, joined = values[: count // 2], values[count - count // 2 : count]
        for i in range(len(kept)):
            kept[i] += joined[i] + kept[i] * joined[i]
        count -= len(kept)
    for value in values[:count]:
        excess += value + excess * value
        if excess > 1e100:
            total, excess = total + np.log1p(excess), 0.0
    return total + np.log1p(excess)


@compiled_in_order
def exponentiate(values: Floats) -> None:
    """Replace each x ≤ 0 by exp(x), to the last bit or so; below -708, by 0.

    Numba's `exp` takes one number at a time, and would be a third of a fit with many classes.
    """
    bits = np.empty(len(values), np.int64)
    for i in range(len(values)):
        x = values[i]
        twos = np.floor((x if x > -708.0 else -708.0) * (1 / np.log(2.0)) + 0.5)
        rest, series = x - twos * LN2_HIGH - twos * LN2_LOW, 0.0
        for coefficient in TAYLOR:
            series = series * rest + coefficient
        values[i], bits[i] = 0.0 if x < -708.0 else series, np.int64(np.int32(twos) + 1023) << 52
    powers = bits.view(np.float64)
    for i in range(len(values)):
        values[i] *= powers[i]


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
