"""Choosing features before the split finds skill in pure noise. Inside the folds it does not."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from sklearn.feature_selection import f_classif

from genlab.arrays import Floats, Ints
from genlab.data import Dataset
from genlab.evaluation.scores import accuracy
from genlab.evaluation.splits import Split, make_splits
from genlab.language import lazy_gettext
from genlab.models.neighbors.estimators import NeighborsClassifier
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

FEATURES, SAMPLES, FOLDS, K = 2000, 20, 5, 3
KEPT = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100)


@dataclass(frozen=True)
class Noise:
    """Coin-flip labels, and the features that look best: on all rows, and on each fold's."""

    y: Ints
    splits: list[Split]
    before: Floats  # columns best first
    inside: list[Floats]


@background
def noise(rows: int, seed: int) -> list[Noise]:
    drawn = []
    for done, sample in zip(range(SAMPLES), _draws(rows, seed), strict=False):
        report(done / SAMPLES)
        drawn.append(sample)
    return drawn


@cached
def _first(rows: int, seed: int) -> Noise:
    return next(_draws(rows, seed))


def _draws(rows: int, seed: int) -> Iterator[Noise]:
    rng = np.random.default_rng(seed)
    while True:
        yield _noise(rng.normal(size=(rows, FEATURES)), rng.permutation(rows) % 2)


def _noise(X: Floats, y: Ints) -> Noise:
    def best(rows: Ints) -> Floats:
        return X[:, np.argsort(-f_classif(X[rows], y[rows])[0])[: KEPT[-1]]]

    splits = make_splits(FOLDS, y, stratify=True)
    return Noise(y, splits, best(np.arange(len(y))), [best(train) for train, _ in splits])


@cached
def _scores(rows: int, seed: int, kept: int) -> Floats:
    def score(X: Floats, y: Ints, split: Split) -> Floats:
        train, held = split
        fits = NeighborsClassifier(K).solve(X[train, :kept], y[train])
        return accuracy(y[held], fits.predict(X[held, :kept])[0])

    by_fold = [
        [
            [score(X, sample.y, split) for X in (sample.before, inside)]
            for split, inside in zip(sample.splits, sample.inside, strict=True)
        ]
        for sample in noise(rows, seed)
    ]
    return np.mean(by_fold, axis=1)


def scores(rows: int, seed: int, kept: int) -> Floats:
    """Cross-validated accuracy, shaped (samples, chosen before or inside)."""
    return by_kept(rows, seed, (kept,))[0]


def by_kept(rows: int, seed: int, counts: tuple[int, ...] = KEPT) -> Floats:
    """`scores` for each count of features."""
    noise(rows, seed)  # asked for from inside a job, it could not be stopped
    return _by_kept(rows, seed, counts)


@background
def _by_kept(rows: int, seed: int, counts: tuple[int, ...]) -> Floats:
    found = []
    for done, kept in enumerate(counts):
        report(done / len(counts))
        found.append(_scores(rows, seed, kept))
    return np.array(found)


def selected_features(rows: int, seed: int, kept: int) -> Dataset:
    """The first sample on two sums of its chosen features, each turned to favour class 1."""
    sample = _first(rows, seed)
    X = sample.before[:, : max(kept, 2)]
    X = X * np.sign((sample.y - sample.y.mean()) @ X)
    sums = np.column_stack(
        [half.sum(axis=1) / half.shape[1] ** 0.5 for half in (X[:, ::2], X[:, 1::2])]
    )
    columns = (
        lazy_gettext("sum of half the chosen features"),
        lazy_gettext("sum of the other half"),
    )
    return Dataset(
        sums,
        sample.y,
        columns,
        lazy_gettext("coin"),
        (lazy_gettext("heads"), lazy_gettext("tails")),
    )


def mean_and_se(accuracies: Floats) -> tuple[float, float]:
    return float(accuracies.mean()), float(accuracies.std(ddof=1) / np.sqrt(len(accuracies)))
