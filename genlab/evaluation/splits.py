"""Which rows train and which validate."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection as sk

from genlab.arrays import Ints, Labels
from genlab.errors import InputError
from genlab.models.family import whole_numbers

Split = tuple[Ints, Ints]
K_FOLDS = Integral, sk.KFold, sk.StratifiedKFold, sk.GroupKFold, sk.StratifiedGroupKFold


@dataclass(frozen=True)
class Partition(Sequence[Split]):
    """Each fold against all other rows. Splits are made on demand: n of them hold n² numbers."""

    fold: Ints  # of each row, from 0

    @cached_property
    def held(self) -> list[Ints]:
        return np.split(np.argsort(self.fold, kind="stable"), np.bincount(self.fold).cumsum()[:-1])

    def __len__(self) -> int:
        return len(self.held)

    def __getitem__(self, i: Any) -> Any:
        held = self.held[i]
        return np.flatnonzero(self.fold != self.fold[held[0]]), held


def held_rows(splits: Sequence[Split]) -> list[Ints]:
    """Each split's validation rows."""
    return splits.held if isinstance(splits, Partition) else [held for _, held in splits]


def holdout(rows: int, share: float, seed: int) -> Split:
    """Training and test rows as `train_test_split` draws them, with at least one of each."""
    order = np.random.RandomState(seed).permutation(rows)
    held = min(max(ceil(round(share * rows, 9)), 1), rows - 1)
    return order[held:], order[:held]


def make_splits(cv: Any, y: Labels, **options: Any) -> list[Split]:
    """`split_rows`, as a list."""
    return list(split_rows(cv, y, **options))


def split_rows(
    cv: Any, y: Labels, *, X: Any = None, groups: Any = None, stratify: bool = False, seed: int = 0
) -> Sequence[Split]:
    """The splits that `cv` stands for: a fold count, "loo", a splitter or index pairs."""
    rows = len(y)
    check_seed(seed)
    codes = None if groups is None else _group_codes(groups, rows)
    if isinstance(cv, Integral):
        return _folds(int(cv), y, codes, stratify, seed)
    if (isinstance(cv, str) and cv == "loo") or (type(cv) is sk.LeaveOneOut and groups is None):
        splits = Partition(np.arange(rows) if codes is None else codes)
        if len(splits) < 2:
            unit = "rows" if groups is None else "groups"
            raise InputError(f"Leaving one out needs at least 2 {unit}.")
        return splits
    if hasattr(cv, "get_n_splits") and not isinstance(cv, type):
        pairs = cv.split(y if X is None else X, y, groups)
    elif is_listed(cv):
        pairs = cv
    else:
        raise InputError(
            "cv must be a fold count, 'loo', a scikit-learn splitter or a list of "
            f"(train, validation) index pairs, not {cv!r}."
        )
    listed = [_checked_split(pair, rows) for pair in pairs]
    if not listed:
        raise InputError("cv holds no splits.")
    if codes is not None and any(
        np.isin(codes[held], codes[train]).any() for train, held in listed
    ):
        raise InputError(
            "cv puts rows of one group on both sides of a split: "
            "give a fold count, 'loo' or a splitter that keeps groups whole."
        )
    return listed


def warn_of_small_classes(cv: Any, y: Labels, folds: int) -> None:
    """Tell the caller of a public function which classes cannot reach every fold."""
    if not isinstance(cv, K_FOLDS):
        return
    labels, counts = np.unique(y, return_counts=True)
    small = counts < (folds if folds < len(y) else 2)  # leaving one out needs only one other row
    named = [
        f"{label!r} ({count} row{'s' * (count > 1)})"
        for label, count in zip(labels[small].tolist(), counts[small].tolist(), strict=True)
    ]
    if named:
        more = f" and {len(named) - 5} more" * (len(named) > 5)
        warnings.warn(
            f"Too few rows for {folds} folds in class {', '.join(named[:5])}{more}. The scores "
            "say little about such a class: use fewer folds, merge it with another, or add rows.",
            stacklevel=3,
        )


def check_seed(seed: Any) -> None:
    """None asks for fresh randomness, as in scikit-learn."""
    if seed is not None:
        whole_numbers("random_state", [seed], 0)


def is_listed(cv: Any) -> bool:
    """Whether `cv` spells out its own rows, so that their order is the caller's."""
    return isinstance(cv, Iterable) and not isinstance(cv, str)


def is_sorted(y: Labels, *, classes: bool) -> bool:
    """Whether y comes one class after another or, for numbers, only rises or only falls."""
    if classes:
        return int(np.count_nonzero(y[1:] != y[:-1])) < len(np.unique(y))
    return bool((y[1:] >= y[:-1]).all() or (y[1:] <= y[:-1]).all())


def shuffle_rows(rows: Ints, strata: Labels | None, rng: np.random.Generator) -> Ints:
    """`rows` in random order. With `strata`, each leading part has every class in proportion."""
    rows = rng.permutation(rows)
    if strata is None:
        return rows
    codes = np.unique(strata[rows], return_inverse=True)[1]
    place = np.empty(len(rows))
    for code, count in enumerate(np.bincount(codes)):
        place[codes == code] = np.arange(count) / count
    return rows[np.argsort(place, kind="stable")]


def _folds(count: int, y: Labels, groups: Any, stratify: bool, seed: int) -> Sequence[Split]:
    unit, most = ("rows", len(y)) if groups is None else ("groups", len(np.unique(groups)))
    if most < 2:
        raise InputError(f"Cross-validation needs at least 2 {unit}.")
    if not 2 <= count <= most:
        raise InputError(f"{most} {unit} cannot make {count} folds: cv must be from 2 to {most}.")
    options = {"n_splits": count, "shuffle": True, "random_state": seed}
    plentiful = stratify and np.unique(y, return_counts=True)[1].min() >= count
    if groups is not None:
        splitter = sk.StratifiedGroupKFold if plentiful else sk.GroupKFold
        splits = list(splitter(**options).split(y, y, groups))
        if all(len(held) for _, held in splits):
            return splits
        return _folds(count, y, groups, False, seed)  # balancing the classes left a fold empty
    if plentiful:
        return list(sk.StratifiedKFold(**options).split(y, y))
    order = np.random.RandomState(seed).permutation(len(y))
    fold: Labels = np.empty(len(y), dtype=np.int32)
    if stratify:  # scikit-learn warns or refuses when a class cannot reach every fold
        fold[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % count
    else:  # the folds of a shuffled KFold, in half its time
        fold[order] = np.sort(np.arange(len(y), dtype=np.int32) % count)
    if count == len(y):
        return Partition(fold)
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(count)]


def _group_codes(groups: Any, rows: int) -> Ints:
    if np.ndim(groups) != 1:
        raise InputError("groups must be one list, with each row's group.")
    if len(groups) != rows:
        raise InputError(f"groups has {len(groups)} entries for {rows} rows.")
    if missing := np.count_nonzero(pd.isna(groups)):
        raise InputError(f"groups is missing in {missing} of {rows} rows.")
    return pd.factorize(np.asarray(groups), sort=True)[0]


def _checked_split(pair: Any, rows: int) -> Split:
    if not isinstance(pair, Collection) or len(pair) != 2:
        raise InputError("Each split must be a pair: its training rows and its validation rows.")
    train, held = (_positions(side, rows) for side in pair)
    return train, held


def _positions(index: Any, rows: int) -> Ints:
    index = np.asarray(index)
    if index.dtype == bool and index.shape == (rows,):
        index = np.flatnonzero(index)
    if index.ndim != 1 or index.size == 0 or index.dtype.kind not in "iu":
        raise InputError("Each side of a split must be a non-empty list of row numbers.")
    if index.min() < 0 or index.max() >= rows:
        raise InputError(f"A split names a row outside 0 to {rows - 1}.")
    return index
