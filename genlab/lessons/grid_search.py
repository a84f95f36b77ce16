"""Choosing k and p by cross-validation, against choosing them on the test set."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints, Labels
from genlab.evaluation.splits import holdout
from genlab.evaluation.sweep import Sweep, sweep
from genlab.lessons.background import background, report
from genlab.lessons.plane import Plane, plane
from genlab.lessons.samples import SPLIT_SEED, Sample
from genlab.models.neighbors import NeighborFits, NeighborsClassifier

POWERS = (1, 2, 3, 4, 5)
REPEATS = 20


@dataclass(frozen=True)
class Search:
    """A model and a grid of two parameters, as a cache key."""

    top_k: int
    weights: str

    @property
    def grid(self) -> dict[str, list[Any]]:
        return {"n_neighbors": list(range(1, self.top_k + 1)), "p": list(POWERS)}

    def run(self, X: Floats, y: Labels, cv: Any) -> Sweep:
        model = NeighborsClassifier(weights=self.weights)
        return sweep(model, X, y, self.grid, cv=cv, progress=report)


@background
def cross_validated(sample: Sample, search: Search, folds: int) -> Sweep:
    return search.run(sample.train.X, sample.train.y, folds)


@background
def tuned_on_test(sample: Sample, search: Search) -> Sweep:
    return search.run(sample.data.X, sample.data.y, [sample.split])


@dataclass(frozen=True)
class Flattery:
    """For each repeated split, the chosen setting's accuracy where it was chosen and elsewhere."""

    tuned: Floats
    untouched: Floats
    rows: int  # in each of the two sets

    @property
    def mean(self) -> float:
        return float(np.mean(self.tuned - self.untouched))

    @property
    def se(self) -> float:
        return float(np.std(self.tuned - self.untouched, ddof=1) / np.sqrt(len(self.tuned)))


@background
def flattery(sample: Sample, search: Search) -> Flattery:
    """Halve the held-out rows, tune on one half and check on the other.

    The halves then swap, and the two results are averaged. That cancels the luck of one half being
    easier, which is far larger than the effect.
    """
    data, splits, half = sample.data, [], len(sample.test) // 2
    for repeat in range(REPEATS):
        seed = SPLIT_SEED + sample.seed * REPEATS + repeat
        train, held = holdout(len(data), len(sample.test) / len(data), seed)
        splits += [(train, held[:half]), (train, held[half : 2 * half])]
    scores = np.reshape(
        np.asarray(search.run(data.X, data.y, splits).fold_scores), (-1, REPEATS, 2)
    )
    chosen = scores.argmax(axis=0)[None]
    tuned, untouched = (np.take_along_axis(s, chosen, 0)[0] for s in (scores, scores[..., ::-1]))
    return Flattery(tuned.mean(axis=1), untouched.mean(axis=1), half)


@background
def along_k(sample: Sample, search: Search, p: float, folds: int) -> Sweep:
    model, train = NeighborsClassifier(p=p, weights=search.weights), sample.train
    grid = {"n_neighbors": search.grid["n_neighbors"]}
    return sweep(model, train.X, train.y, grid, cv=folds, train_scores=True, progress=report)


def _fits(sample: Sample, search: Search, p: float) -> NeighborFits:
    model, train = NeighborsClassifier(p=p, weights=search.weights), sample.train
    return model.solve(train.X, train.y, n_neighbors=search.grid["n_neighbors"])


@dataclass(frozen=True)
class Readings:
    """How each k reads the test rows, and each row's neighbours among the training rows."""

    predicted: Labels  # (k, test rows)
    neighbors: Ints  # (test rows, k)


@background
def readings(sample: Sample, search: Search, p: float) -> Readings:
    fits = _fits(sample, search, p)
    return Readings(fits.predict(sample.test.X), fits.neighbors(sample.test.X, p)[0])


@lru_cache(32)
def regions(sample: Sample, search: Search, p: float) -> tuple[Plane, Labels]:
    """The class that each k predicts all over the plane."""
    area = plane(sample.data.X)
    return area, _fits(sample, search, p).predict(area.points).astype(np.int8)


def unit_ball(p: float) -> Floats:
    """The points at distance 1 from the origin, in order round it."""
    angle = np.linspace(0, 2 * np.pi, 161)
    directions = np.column_stack([np.cos(angle), np.sin(angle)])
    return directions / np.linalg.norm(directions, ord=p, axis=1, keepdims=True)
