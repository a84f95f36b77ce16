"""The loops that take rows to their log loss, residuals and gradient."""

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
    columns: Floats, weights: Floats, codes: Ints, out: Floats, pull: Floats
) -> float:
    """`residuals` and both products around it, while a tile of rows is in the processor's cache.

    `columns` holds the design's columns as rows. Four of them share each trip along the tile.
    """
    (count, rows), slopes, loss = columns.shape, weights[0, 1:], 0.0
    whole = count - count % 4
    for start in range(0, rows, TILE):
        first, size = np.uintp(start), np.uintp(min(TILE, rows - start))  # unsigned is quicker
        logits = np.zeros((1, size))
        for j in range(0, whole, 4):
            a, b, c, d = slopes[j], slopes[j + 1], slopes[j + 2], slopes[j + 3]
            for i in range(size):
                logits[0, i] += (
                    a * columns[j, first + i]
                    + b * columns[j + 1, first + i]
                    + c * columns[j + 2, first + i]
                    + d * columns[j + 3, first + i]
                )
        for j in range(whole, count):
            a = slopes[j]
            for i in range(size):
                logits[0, i] += a * columns[j, first + i]
        loss += residuals(logits, weights, codes, start, out, pull)
        for j in range(0, whole, 4):
            a = b = c = d = 0.0
            for row in range(first, first + size):
                a += out[0, row] * columns[j, row]
                b += out[0, row] * columns[j + 1, row]
                c += out[0, row] * columns[j + 2, row]
                d += out[0, row] * columns[j + 3, row]
            for k, total in enumerate((a, b, c, d)):
                pull[0, 1 + j + k] += total
        for j in range(whole, count):
            pull[0, 1 + j] += dot(out[0, start:], columns[j, start:], np.intp(size))
    return loss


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
            rest[i] = -abs(line[i])
        exponentiate(rest)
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
                line[i] -= top[i]
            exponentiate(line)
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
