"""Choosing two settings by cross-validation, against choosing them on the test set."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from genlab.arrays import Floats, Ints, Labels
from genlab.data import Dataset
from genlab.errors import InputError
from genlab.evaluation.splits import Split, holdout, make_splits
from genlab.evaluation.sweep import Sweep, sweep
from genlab.experiments.plane import Plane, plane
from genlab.experiments.samples import SPLIT_SEED, Sample
from genlab.language import _
from genlab.lessons.grid_search.forest import CutForest
from genlab.models.neighbors.estimators import NeighborsClassifier
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report, report_partial

REPEATS, TREES, TEST_SHARE = 20, 30, 0.4
# Each model's two sliders, in the order of its grid.
SLIDERS = {"knn": ("k", "p"), "svm": ("C", "gamma"), "forest": ("depth", "leaf")}


@dataclass(frozen=True)
class Search:
    """A model and a grid of two of its parameters, as a cache key."""

    kind: str  # "knn", "svm" or "forest"
    top_k: int = 1
    weights: str = "uniform"
    first_k: int = 1
    scaled: bool = False  # standardise inside each fold, for columns in different units
    # The sliders' values. Their cells come first, which changes no result, so they are no key.
    near: tuple[float, ...] = field(default=(), compare=False)

    @property
    def grid(self) -> dict[str, list[Any]]:
        grids: dict[str, dict[str, list[Any]]] = {
            "knn": {"n_neighbors": list(range(self.first_k, self.top_k + 1)), "p": [1, 2, 3, 4, 5]},
            "svm": {
                "C": [0.01, 0.1, 1, 10, 100, 1000],
                "gamma": [1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 100],
            },
            "forest": {"max_depth": [1, 2, 3, 5, 8, 12], "min_samples_leaf": [1, 2, 5, 10, 20]},
        }
        return {"model__" * self.scaled + name: values for name, values in grids[self.kind].items()}

    def model(self, *values: Any) -> Any:
        """The model with its two parameters at `values`, where given."""
        model = {
            "knn": NeighborsClassifier(weights=self.weights),
            "svm": SVC(),
            "forest": CutForest(TREES),
        }[self.kind]
        if self.scaled:
            model = Pipeline([("scaler", StandardScaler()), ("model", model)])
        return model.set_params(**dict(zip(self.grid, values, strict=False)))

    def run(self, data: Dataset, cv: Any) -> Sweep:
        splits = self.splits(data, cv)
        if self.kind == "knn":  # one pass gives all of its cells
            return sweep(self.model(), data.X, data.y, self.grid, cv=splits, progress=report)
        return sweep(
            self.model(),
            data.X,
            data.y,
            self.grid,
            cv=splits,
            progress=report,
            partial=report_partial,
            near=dict(zip(self.grid, self.near, strict=False)),
        )

    def splits(self, data: Dataset, cv: Any) -> list[Split]:
        splits = list(make_splits(cv, data.y, X=data.X, stratify=True, seed=0))
        if self.kind == "svm" and not all(np.ptp(data.y[train]) for train, _held in splits):
            raise InputError(
                _("An SVM needs two classes to train on, and a class here has too few rows.")
            )
        return splits


def _folds(sample: Sample, count: int, shuffle: bool) -> Any:
    """Unshuffled, as `GridSearchCV` cuts them. The training rows are in random order already."""
    if shuffle:
        return count
    return (StratifiedKFold if np.bincount(sample.train.y).min() >= count else KFold)(count)


@background
def cross_validated(sample: Sample, search: Search, folds: int, shuffle: bool = True) -> Sweep:
    return search.run(sample.train, _folds(sample, folds, shuffle))


@background
def tuned_on_test(sample: Sample, search: Search) -> Sweep:
    return search.run(sample.data, [sample.split])


@dataclass(frozen=True)
class Optimism:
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
def optimism(sample: Sample, search: Search) -> Optimism:
    """Halve the held-out rows, tune on one half and check on the other.

    The halves then swap, and the two results are averaged. That cancels the luck of one half being
    easier, which is far larger than the effect.
    """
    data, splits, half = sample.data, [], len(sample.test) // 2
    for repeat in range(REPEATS):
        seed = SPLIT_SEED + sample.seed * REPEATS + repeat
        train, held = holdout(len(data), len(sample.test) / len(data), seed)
        splits += [(train, held[:half]), (train, held[half : 2 * half])]
    scores = np.reshape(np.asarray(search.run(data, splits).fold_scores), (-1, REPEATS, 2))
    chosen = scores.argmax(axis=0)[None]
    tuned, untouched = (np.take_along_axis(s, chosen, 0)[0] for s in (scores, scores[..., ::-1]))
    return Optimism(tuned.mean(axis=1), untouched.mean(axis=1), half)


@background
def along_first(sample: Sample, search: Search, second: float, folds: int, shuffle: bool) -> Sweep:
    """Training and validation scores over the first parameter, with the second held."""
    (name, values), train = next(iter(search.grid.items())), sample.train
    model = search.model(values[0], second)
    return sweep(
        model,
        train.X,
        train.y,
        {name: values},
        cv=search.splits(train, _folds(sample, folds, shuffle)),
        train_scores=True,
        progress=report,
    )


def predictions(
    sample: Sample, search: Search, first: Any, second: Any, *, mesh: bool = False
) -> Labels:
    """The classes predicted for the test rows, or all over the plane."""
    if search.kind == "knn" and not search.scaled:
        return _for_every_k(sample, search, second, mesh)[first - search.first_k]
    return _for_one(sample, search, first, second, mesh)


@cached
def mesh_of(sample: Sample) -> Plane:
    return plane(sample.data.X)


@background
def _for_every_k(sample: Sample, search: Search, p: float, mesh: bool) -> Labels:
    train, ks = sample.train, search.grid["n_neighbors"]
    fits = search.model(1, p).solve(train.X, train.y, n_neighbors=ks)
    blocks, predicted = np.array_split(mesh_of(sample).points, 8) if mesh else [sample.test.X], []
    for done, block in enumerate(blocks):
        report(done / len(blocks))
        predicted.append(fits.predict(block).astype(np.int8))
    return np.hstack(predicted)


@background
def _for_one(sample: Sample, search: Search, first: Any, second: Any, mesh: bool) -> Labels:
    search.splits(sample.data, [sample.split])  # checks the training rows
    model = search.model(first, second).fit(sample.train.X, sample.train.y)
    return model.predict(mesh_of(sample).points if mesh else sample.test.X)


def neighbors_of(sample: Sample, row: int, k: int, p: float) -> Ints:
    """The training rows nearest to a test row, nearest first."""
    fits = NeighborsClassifier(k).solve(sample.train.X, sample.train.y)
    return fits.neighbors(sample.test.X[[row]], p)[0][0]


@dataclass(frozen=True)
class Misread:
    """One of the test rows that the neighbours get wrong."""

    place: int  # among `count` such rows, from 1
    count: int
    row: int
    predicted: int
    voters: Dataset  # nearest first


def misread(sample: Sample, search: Search, k: int, p: float, number: int) -> Misread:
    """The `number`th, going round and round."""
    rows, predicted = mistakes(sample, search, k, p)
    at = (number - 1) % len(rows)
    voters = sample.train.take(neighbors_of(sample, rows[at], k, p))
    return Misread(at + 1, len(rows), rows[at], predicted[at], voters)


def mistakes(sample: Sample, search: Search, first: Any, second: Any) -> tuple[Ints, Labels]:
    """The test images that are misread, and what they are taken for."""
    predicted = predictions(sample, search, first, second)
    if not len(rows := np.flatnonzero(predicted != sample.test.y)):
        raise InputError(_("No test image is misread at these settings."))
    return rows, predicted[rows]


def unit_ball(p: float) -> Floats:
    """The points at distance 1 from the origin, in order round it."""
    angle = np.linspace(0, 2 * np.pi, 161)
    directions = np.column_stack([np.cos(angle), np.sin(angle)])
    return directions / np.linalg.norm(directions, ord=p, axis=1, keepdims=True)
