"""Read a tall table once for all of its splits.

Rows that play the same part in every split form a block: with k folds, the blocks are the folds.
Each side of each split is then a union of blocks, and its summary is made from theirs.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.evaluation.grid import Batch
from genlab.evaluation.problem import Problem
from genlab.evaluation.splits import Split
from genlab.models.linear.reduction import summaries
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.linear.summary import Summary, pays
from genlab.models.terms import term_count

MAX_BLOCKS = 128  # beyond this, joining the summaries costs more than reading the rows
MAX_DEGREE = 10  # blocks share their units, so beyond this one far row could underflow the rest


def summary_degree(batch: Batch, X: Floats, rows: int, parts: int = 1) -> int | None:
    """The degree at which to summarise so many of X's rows; None where that does not serve."""
    if not (batch.solves and isinstance(batch.model, PolynomialRegression) and pays(rows, 0)):
        return None
    degree = batch.model.summary_degree(X, **batch.axes)
    if degree is None or degree > MAX_DEGREE:
        return None
    return degree if pays(rows, term_count(X.shape[1], degree), parts) else None


class SharedSummaries:
    """The summaries of every split's two sides, for the batches that can be solved from them."""

    def __init__(self, problem: Problem, splits: Sequence[Split]) -> None:
        self.problem, self.y, self.splits = problem, problem.y, splits
        self._by_degree: dict[int, list[Summary]] = {}

    def sides(self, batch: Batch, split: int) -> list[Summary] | None:
        """The training and validation summaries; None where the rows themselves must be used."""
        if not batch.direct:
            return None
        X = self.problem.unchecked
        if summary_degree(batch, X, len(X)) is None or self._layout is None:
            return None
        blocks, members = self._layout
        if (degree := summary_degree(batch, X, sum(map(len, blocks)), len(blocks))) is None:
            return None
        if degree not in self._by_degree:
            self._by_degree[degree] = self._summaries(blocks, degree)
        parts = self._by_degree[degree]
        return [Summary.joined([parts[block] for block in side]) for side in members[split]]

    def _summaries(self, blocks: list[Ints], degree: int) -> list[Summary]:
        """Where they hold every value of the table, a NaN or an infinity shows in them."""
        if degree == 1 and sum(map(len, blocks)) == len(self.y):
            with np.errstate(over="ignore", invalid="ignore"):
                parts = summaries(self.problem.unchecked, self.y, blocks, degree)
            if all(np.isfinite(part.R).all() for part in parts):
                return parts
        return summaries(self.problem.numbers, self.y, blocks, degree)

    @cached_property
    def _layout(self) -> tuple[list[Ints], list[list[Ints]]] | None:
        """Each block's rows, and each side's blocks. None if there are too many, or rows repeat."""
        label, roles = np.zeros(len(self.y), dtype=np.uint16), []
        for train, held in self.splits:
            roles.append(role := np.zeros((2, len(label)), dtype=bool))
            role[0][train] = role[1][held] = True
            if np.count_nonzero(role) < len(train) + len(held):
                return None
            label = label * 4 + role[0] + role[1] * np.uint16(2)
            if label.max() >= 2**14 or len(roles) == len(self.splits):  # no room for two more bits
                present = np.bincount(label) > 0
                if np.count_nonzero(present) > MAX_BLOCKS:
                    return None
                label = (np.cumsum(present) - 1).astype(np.uint16).take(label)
        blocks = [np.flatnonzero(label == block) for block in range(int(label.max()) + 1)]
        parts = np.array([role[:, [rows[0] for rows in blocks]] for role in roles])
        spare = int(not parts[..., 0].any())  # rows that no split names come first, unread
        return blocks[spare:], [[np.flatnonzero(side[spare:]) for side in split] for split in parts]
