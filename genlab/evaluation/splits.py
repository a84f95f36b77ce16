"""Which rows train and which validate."""

from collections.abc import Collection, Iterable
from math import ceil
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn import model_selection as sk

from genlab.arrays import Ints, Labels

Split = tuple[Ints, Ints]


def holdout(rows: int, share: float, seed: int) -> Split:
    """Training and test rows as `train_test_split` draws them, with at least one of each."""
    order = np.random.RandomState(seed).permutation(rows)
    held = min(max(ceil(round(share * rows, 9)), 1), rows - 1)
    return order[held:], order[:held]


def make_splits(
    cv: Any, y: Labels, *, X: Any = None, groups: Any = None, stratify: bool = False, seed: int = 0
) -> list[Split]:
    """The splits that `cv` stands for: a fold count, "loo", a splitter or index pairs."""
    rows = len(y)
    if groups is not None:
        groups = _checked_groups(groups, rows)
    pairs: Iterable[Any]
    if isinstance(cv, Integral):
        pairs = _folds(int(cv), y, groups, stratify, seed)
    elif isinstance(cv, str) and cv == "loo":
        units = np.arange(rows) if groups is None else groups
        if len(np.unique(units)) < 2:
            unit = "rows" if groups is None else "groups"
            raise ValueError(f"Leaving one out needs at least 2 {unit}.")
        pairs = sk.LeaveOneGroupOut().split(y, groups=units)
    elif hasattr(cv, "get_n_splits"):
        pairs = cv.split(y if X is None else X, y, groups)
    elif isinstance(cv, Iterable) and not isinstance(cv, str):
        pairs = cv
    else:
        raise ValueError(
            "cv must be a fold count, 'loo', a scikit-learn splitter or a list of "
            f"(train, validation) index pairs, not {cv!r}."
        )
    splits = [_checked_split(pair, rows) for pair in pairs]
    if not splits:
        raise ValueError("cv holds no splits.")
    return splits


def is_listed(cv: Any) -> bool:
    """Whether `cv` spells out its own rows, so that their order is the caller's."""
    return isinstance(cv, Iterable) and not isinstance(cv, str)


def is_sorted(y: Labels, *, classes: bool) -> bool:
    """Whether y comes one class after another or, for numbers, only rises or only falls."""
    if classes:
        return int(np.count_nonzero(y[1:] != y[:-1])) < len(np.unique(y))
    return bool((y[1:] >= y[:-1]).all() or (y[1:] <= y[:-1]).all())


def mixed(rows: Ints, strata: Labels | None, rng: np.random.Generator) -> Ints:
    """`rows` in random order. With `strata`, each leading part has every class in proportion."""
    rows = rng.permutation(rows)
    if strata is None:
        return rows
    codes = np.unique(strata[rows], return_inverse=True)[1]
    place = np.empty(len(rows))
    for code, count in enumerate(np.bincount(codes)):
        place[codes == code] = np.arange(count) / count
    return rows[np.argsort(place, kind="stable")]


def _folds(count: int, y: Labels, groups: Any, stratify: bool, seed: int) -> Iterable[Split]:
    unit, most = ("rows", len(y)) if groups is None else ("groups", len(np.unique(groups)))
    if most < 2:
        raise ValueError(f"Cross-validation needs at least 2 {unit}.")
    if not 2 <= count <= most:
        raise ValueError(f"{most} {unit} cannot make {count} folds: cv must be from 2 to {most}.")
    options = {"n_splits": count, "shuffle": True, "random_state": seed}
    plentiful = stratify and np.unique(y, return_counts=True)[1].min() >= count
    if groups is not None:
        return (sk.StratifiedGroupKFold if plentiful else sk.GroupKFold)(**options).split(
            y, y, groups
        )
    if plentiful:
        return sk.StratifiedKFold(**options).split(y, y)
    order = np.random.RandomState(seed).permutation(len(y))
    fold = np.empty(len(y), dtype=np.int32)
    if stratify:  # scikit-learn warns or refuses when a class cannot reach every fold
        fold[order[np.argsort(y[order], kind="stable")]] = np.arange(len(y)) % count
    else:  # the folds of a shuffled KFold, in half its time
        fold[order] = np.sort(np.arange(len(y), dtype=np.int32) % count)
    return [(np.flatnonzero(fold != i), np.flatnonzero(fold == i)) for i in range(count)]


def _checked_groups(groups: Any, rows: int) -> Labels:
    if len(groups) != rows:
        raise ValueError(f"groups has {len(groups)} entries for {rows} rows.")
    if missing := np.count_nonzero(pd.isna(groups)):
        raise ValueError(f"groups is missing in {missing} of {rows} rows.")
    return np.asarray(groups)


def _checked_split(pair: Any, rows: int) -> Split:
    if not isinstance(pair, Collection) or len(pair) != 2:
        raise ValueError("Each split must be a pair: its training rows and its validation rows.")
    train, held = (_positions(side, rows) for side in pair)
    return train, held


def _positions(index: Any, rows: int) -> Ints:
    index = np.asarray(index)
    if index.dtype == bool and index.shape == (rows,):
        index = np.flatnonzero(index)
    if index.ndim != 1 or index.size == 0 or index.dtype.kind not in "iu":
        raise ValueError("Each side of a split must be a non-empty list of row numbers.")
    if index.min() < 0 or index.max() >= rows:
        raise ValueError(f"A split names a row outside 0 to {rows - 1}.")
    return index
