"""A category with many levels as numbers: how far each level's mean target is from that of all.

scikit-learn's TargetEncoder goes wrong at about one row a level. It judges a level by its own
variance, so a single row is not shrunk at all. And it gives a level that an inner fold has not seen
that fold's mean, so the training column is little but those means, which run against the targets.
A model then puts a large weight on that tiny spread, and new rows lie far outside it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from genlab.arrays import Floats, Ints

INNER_FOLDS = 5
MIN_REPEATS = 10  # rows beyond the first of their level
MIN_PRIOR = 0.1  # rows, even where the level settles the target


@dataclass(frozen=True)
class LevelMeans:
    levels: Floats  # the codes among the training rows, ascending
    effects: Floats  # (levels, outputs)

    @classmethod
    def learn(cls, codes: Floats, targets: Floats, fold: Ints) -> tuple[LevelMeans, Floats]:
        """Also the training rows' columns, each from the targets of the other `inner_folds`."""
        levels, level = np.unique(codes, return_inverse=True)
        shape = INNER_FOLDS, len(levels)
        values = np.column_stack([np.ones(len(codes)), targets])
        parts = sums_by(np.ravel_multi_index((fold, level), shape), values, shape[0] * shape[1])
        # Each fold's others, and then all folds.
        totals = np.tensordot(
            1 - np.eye(INNER_FOLDS + 1, INNER_FOLDS), parts.reshape(*shape, -1), 1
        )
        counts, mean = totals[..., :1], targets.mean(axis=0)
        sums = totals[..., 1:] - counts * mean
        effects = sums / (counts + _prior_rows(targets - mean, sums[-1], counts[-1]))
        known = effects[fold, level]
        # The model has no evidence on values beyond those that it was trained on.
        return cls(levels, effects[-1].clip(known.min(axis=0), known.max(axis=0))), known

    def __call__(self, codes: Floats) -> Floats:
        """A level that the training rows lack is average."""
        at = np.searchsorted(self.levels, codes).clip(max=len(self.levels) - 1)
        return self.effects[at] * (self.levels[at] == codes)[:, None]


def inner_folds(units: Floats) -> Ints:
    """Neither a row's own target may enter its encoding, nor that of its copies, group or date."""
    unit = np.unique(units, return_inverse=True)[1]
    return np.random.default_rng(0).permutation(unit.max() + 1)[unit] % INNER_FOLDS


def sums_by(codes: Ints, values: Floats, size: int) -> Floats:
    """The sum of the rows of `values` for each code below `size`."""
    members = csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)), (size, len(codes)))
    return members @ values


def _prior_rows(centred: Floats, sums: Floats, counts: Floats) -> float:
    """How many average rows to add to each level: the variance within levels over that between.

    Both come from a one-way analysis of variance. Where levels differ no more than rows do, or
    too few rows share a level to tell, the answer is infinite and every effect is 0.
    """
    rows, levels = len(centred), len(counts)
    if levels < 2 or rows - levels < MIN_REPEATS:
        return np.inf
    explained = np.sum(sums**2 / counts)
    within = (np.sum(centred**2) - explained) / (rows - levels)
    between = (explained - (levels - 1) * within) / (rows - np.sum(counts**2) / rows)
    return float(max(within / between, MIN_PRIOR)) if between > 0 else np.inf
