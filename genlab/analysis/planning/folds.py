"""Set the test rows aside, and split the rest into folds. A unit's rows stay together."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genlab.arrays import Ints, Labels, Mask
from genlab.evaluation.splits import Split, holdout, make_splits, shuffle_rows

WARM_UP = 1 / 3  # the earliest share of the time steps, which only ever trains


@dataclass(frozen=True, eq=False)
class Folds:
    fold: Ints  # the fold that each row validates in; -1 for the earliest rows in time
    rank: Ints  # a random rank: a sample of rows is those with the lowest
    forward: bool  # each fold trains on earlier folds only
    max_scored: int  # validation rows beyond this many are left out

    @property
    def count(self) -> int:
        return int(self.fold.max()) + 1

    @cached_property
    def held(self) -> list[Ints]:
        """Each fold's validation rows."""
        most = max(self.max_scored // self.count, 1)
        return [self.sample(np.flatnonzero(self.fold == k), most) for k in range(self.count)]

    @cached_property
    def scored(self) -> Ints:
        """All validation rows, fold after fold. Out-of-fold predictions come in this order."""
        return np.concatenate(self.held)

    def train(self, k: int) -> Ints:
        return np.flatnonzero(self.fold < k if self.forward else self.fold != k)

    def splits(self, most: int) -> list[Split]:
        """Training and validation rows, with at most `most` of the first."""
        return [(self.sample(self.train(k), most), held) for k, held in enumerate(self.held)]

    def sample(self, rows: Ints, most: int) -> Ints:
        if len(rows) <= most:
            return rows
        return np.sort(rows[np.argpartition(self.rank[rows], most - 1)[:most]])

    @cached_property
    def sizes(self) -> list[int]:
        """How many rows each fold can train on."""
        return [len(self.train(k)) for k in range(self.count)]


def holdout_mask(units: Ints, y: Labels | None, share: float, seed: int, *, forward: bool) -> Mask:
    """Which rows are for the test. `y` holds classes, which are kept in proportion."""
    count = int(units.max()) + 1
    rest, test = holdout(count, share, seed)
    if forward:
        first = np.clip(np.sort(units)[int((1 - share) * len(units))], min(3, count - 1), count - 1)
        return units >= first
    if y is not None:
        # Every class has a unit at the front, so that none is found in the test rows alone.
        test = shuffle_rows(np.arange(count), _strata(units, y), np.random.default_rng(seed))[
            len(rest) :
        ]
    return np.isin(units, test)


def assign_folds(units: Ints, y: Labels | None, count: int, seed: int, *, forward: bool) -> Ints:
    """Each row's fold. There are fewer than `count` when the units run out."""
    units = np.unique(units, return_inverse=True)[1]
    total = units.max() + 1
    fold = np.full(total, -1)
    if forward:
        later = np.arange(max(round(WARM_UP * total), 1), total)
        parts = np.array_split(later, min(count, len(later)))
    else:
        # Stratified folds go by a row's place within its class. In a table whose neighbouring rows
        # are alike, that would tie the folds to the target, and bias the test against chance.
        order = (
            np.arange(total) if y is None else np.random.default_rng([seed, 4]).permutation(total)
        )
        strata = np.zeros(total) if y is None else _strata(units, y)[order]
        splits = make_splits(min(count, total), strata, stratify=y is not None, seed=seed)
        parts = [order[held] for _, held in splits]
    for k, part in enumerate(parts):
        fold[part] = k
    return fold[units]


def ranks(count: int, y: Labels | None, seed: int) -> Ints:
    """A random rank for each row. The lowest ranks hold the classes in proportion."""
    return np.argsort(shuffle_rows(np.arange(count), y, np.random.default_rng([seed, 1])))


def _strata(units: Ints, y: Labels) -> Ints:
    """The rarest class in each unit."""
    rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))
    strata = np.full(units.max() + 1, len(rarity))
    np.minimum.at(strata, units, rarity[y])
    return strata
