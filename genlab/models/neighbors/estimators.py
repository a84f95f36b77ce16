"""k nearest neighbours, for classes and for numbers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin, RegressorMixin

from genlab.arrays import Floats, Ints, Labels, Mask
from genlab.errors import InputError
from genlab.models.family import Family, numbers, one_of, whole_numbers

WEIGHTS = ("uniform", "distance")
CELLS = 4_000_000  # votes held in memory at a time
MAX_ADDED_ROWS = 16  # rows between the first and last of the sizes that share a search


@dataclass(frozen=True)
class NeighborFits:
    """The training rows and the settings to predict with. One search for each p serves them all."""

    X: Floats
    y: Labels  # numbers, or positions in `classes`
    ps: Floats
    weightings: Sequence[str]
    ks: Ints
    classes: Labels | None = None

    @property
    def converged(self) -> Mask:
        return np.ones(len(self.ps) * len(self.weightings) * len(self.ks), dtype=bool)

    def predict(self, X: Floats) -> Labels:
        if self.classes is None:
            return np.concatenate([means[..., 0] for means in self._means(X)], axis=1)
        # The margin keeps a tie a tie, although the votes and their sums are rounded.
        tops = (means >= means.max(axis=-1, keepdims=True) - 1e-12 for means in self._means(X))
        return self.classes[np.concatenate([top.argmax(axis=-1) for top in tops], axis=1)]

    def predict_proba(self, X: Floats) -> Floats:
        return np.concatenate(list(self._means(X)), axis=1)

    def shares(self, X: Floats) -> Floats:
        """Each training row's share of the vote, shaped (settings, training rows, rows of X)."""
        own = np.arange(len(self.X))
        return replace(self, y=own, classes=own).predict_proba(X).transpose(0, 2, 1)

    def neighbors(self, X: Floats, p: float, extra: int = 0) -> tuple[Ints, Floats]:
        """The rows and distances of the largest k's neighbours, and of `extra` more."""
        from genlab.models.neighbors.search import nearest  # Numba loads only once it is needed

        return nearest(self.X, X, int(self.ks.max()) + extra, p)

    def _voting_neighbors(self, X: Floats, p: float, start: int) -> tuple[Ints, Floats]:
        return self.neighbors(X, p)

    def _means(self, X: Floats) -> Iterator[Floats]:
        """Weighted means of the neighbours' targets (settings, rows, targets), block by block."""
        width = 1 if self.classes is None else len(self.classes)
        size = max(1, CELLS // (width * self._cells_per_row))
        for start in range(0, len(X), size):
            means, block = [], X[start : start + size]
            for p in self.ps:
                rows, distances = self._voting_neighbors(block, p, start)
                targets = self.y[rows.T][..., None]
                if self.classes is not None:
                    targets = targets == np.arange(width)
                for weighting in self.weightings:
                    votes = _votes(distances.T, weighting)[..., None]
                    totals = np.cumsum(votes * targets, axis=0)[self.ks - 1]
                    means.append(totals / np.cumsum(votes, axis=0)[self.ks - 1])
            yield np.concatenate(means).reshape(-1, len(block), width)

    @property
    def _cells_per_row(self) -> int:
        """How many numbers a row to predict needs for each target."""
        return max(int(self.ks.max()), len(self.converged))


@dataclass(frozen=True, kw_only=True)
class SubsetFits(NeighborFits):
    """Fits on subsets of the training rows. One search, a little wider, serves them all."""

    subsets: int
    extra: int  # the most rows that a subset lacks
    excludes: Callable[
        [Ints, Ints], Mask
    ]  # from neighbours and the rows predicted, for each subset

    @property
    def converged(self) -> Mask:
        return super().converged.repeat(self.subsets)

    @property
    def sure(self) -> Mask:
        return np.ones(len(self.X), dtype=bool)

    def _voting_neighbors(self, X: Floats, p: float, start: int) -> tuple[Ints, Floats]:
        """Each subset's neighbours in turn, for a block that begins at row `start`."""
        (rows, distances), k = self.neighbors(X, p, self.extra), int(self.ks.max())
        present = ~self.excludes(rows, start + np.arange(len(X))[:, None])
        found = np.flatnonzero(present & (present.cumsum(axis=-1, dtype=np.int32) <= k))
        first = (found - found // rows.size * rows.size).reshape(-1, k)  # % is slower
        return rows.take(first), distances.take(first)

    @property
    def _cells_per_row(self) -> int:
        return (super()._cells_per_row + self.extra) * self.subsets


def _votes(distances: Floats, weighting: str) -> Floats:
    """1/distance, relative to the nearest. Rows at distance 0 share the whole vote."""
    votes = np.ones(distances.shape)
    if weighting == "distance":
        np.divide(distances[0], distances, out=votes, where=distances > 0)
    return votes


class _Neighbors(Family):
    shared = ("p", "weights", "n_neighbors")
    fits_: NeighborFits

    def __init__(self, n_neighbors: int = 5, *, p: float = 2, weights: str = "uniform") -> None:
        self.n_neighbors = n_neighbors
        self.p = p
        self.weights = weights

    def predict(self, X: Any) -> Labels:
        """Predict from each row's neighbours: their vote, or the mean of their targets.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        ndarray of shape (rows,)
        """
        X = self._checked(X)
        return self.fits_.predict(X)[0]

    def kneighbors(self, X: Any) -> tuple[Floats, Ints]:
        """Find each row's neighbours, nearest first.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        distances : ndarray of shape (rows, n_neighbors)
        indices : ndarray of shape (rows, n_neighbors)
            Positions in the training rows.

        Examples
        --------
        >>> from genlab import NeighborsRegressor
        >>> model = NeighborsRegressor(2).fit([[0], [1], [5]], [0, 0, 0])
        >>> model.kneighbors([[4]])
        (array([[1., 3.]]), array([[2, 1]]))
        """
        X = self._checked(X)
        rows, distances = self.fits_.neighbors(X, self.p)
        return distances, rows

    def solve_growing(self, X: Floats, y: Labels, sizes: Ints) -> Iterator[NeighborFits]:
        self._settings(X[: sizes[0]], {})
        while len(sizes):
            run, sizes = np.split(
                sizes, [np.searchsorted(sizes, sizes[0] + MAX_ADDED_ROWS, "right")]
            )
            yield self._on_first(X, y, run)

    def _on_first(self, X: Floats, y: Labels, sizes: Ints) -> SubsetFits:
        return SubsetFits(
            **vars(self.solve(X[: sizes[-1]], y[: sizes[-1]])),
            subsets=len(sizes),
            extra=int(sizes[-1] - sizes[0]),
            excludes=lambda rows, _: rows >= sizes[:, None, None],
        )

    def solve_leaving_out(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> SubsetFits:
        self._settings(X[1:], axes)
        return SubsetFits(**vars(self.solve(X, y, **axes)), subsets=1, extra=1, excludes=np.equal)

    def _settings(
        self, X: Floats, axes: dict[str, Sequence[Any]]
    ) -> tuple[Floats, Sequence[str], Ints]:
        ps = numbers("p", self._axis("p", axes), "a number from 1 up", lambda p: p >= 1)
        one_of("weights", weightings := self._axis("weights", axes), WEIGHTS)
        ks = whole_numbers("n_neighbors", self._axis("n_neighbors", axes), 1)
        if ks.max() > len(X):
            raise InputError(
                f"n_neighbors is {ks.max()}, more than the rows to fit on (n_samples = {len(X)})."
            )
        return ps, weightings, ks


class NeighborsClassifier(ClassifierMixin, _Neighbors):
    """Predict the class with the most votes among the nearest training rows.

    Distance is (Σ|a - b|^p)^(1/p) on the features as given, so scale them first if their units
    differ. Of equally distant rows, the earlier one is nearer. Equal votes go to the first class.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many training rows take part, from 1 to their number.
    p : float, default=2
        The power of the distance, from 1 up: 1 is Manhattan, 2 Euclidean and `inf` Chebyshev.
    weights : {"uniform", "distance"}, default="uniform"
        Whether each neighbour counts 1, or 1/distance. In the second case, any rows at distance 0
        share all the weight.

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
        The labels, sorted.
    n_features_in_ : int
        The number of columns seen by `fit`.

    Examples
    --------
    >>> from genlab import NeighborsClassifier
    >>> model = NeighborsClassifier(3).fit([[0], [1], [2], [3]], ["a", "a", "b", "b"])
    >>> model.predict([[1.1]]).tolist()
    ['a']
    >>> model.predict_proba([[1.1]]).round(2)
    array([[0.67, 0.33]])
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Keep a copy of the training rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Dense, finite numbers. Encode text and fill gaps in a `Pipeline`.
        y : array-like of shape (rows,)
            Labels: all numbers or all text.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the data or a parameter is not valid. The message names the cause.
        """
        X, y = self._training_data(X, y, copy=True)
        self.fits_ = self.solve(X, y)
        self.classes_ = self.fits_.classes
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Give each class's share of the vote.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Finite numbers, with the columns seen by `fit`.

        Returns
        -------
        ndarray of shape (rows, classes)
            In the order of `classes_`.
        """
        X = self._checked(X)
        return self.fits_.predict_proba(X)[0]

    def solve(self, X: Floats, y: Labels, **axes: Sequence[Any]) -> NeighborFits:
        classes, codes = np.unique(y, return_inverse=True)
        return NeighborFits(X, codes, *self._settings(X, axes), classes)


class NeighborsRegressor(RegressorMixin, _Neighbors):
    """Predict the mean target of the nearest training rows.

    Distance is (Σ|a - b|^p)^(1/p) on the features as given, so scale them first if their units
    differ. Of equally distant rows, the earlier one is nearer.

    Parameters
    ----------
    n_neighbors : int, default=5
        How many training rows take part, from 1 to their number.
    p : float, default=2
        The power of the distance, from 1 up: 1 is Manhattan, 2 Euclidean and `inf` Chebyshev.
    weights : {"uniform", "distance"}, default="uniform"
        Whether each neighbour counts 1, or 1/distance. In the second case, any rows at distance 0
        share all the weight.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns seen by `fit`.

    Examples
    --------
    >>> from genlab import NeighborsRegressor
    >>> NeighborsRegressor(2).fit([[0], [1], [2], [3]], [0, 10, 20, 30]).predict([[1.4]])
    array([15.])
    """

    def fit(self, X: Any, y: Any) -> Self:
        """Keep a copy of the training rows.

        Parameters
        ----------
        X : array-like of shape (rows, columns)
            Dense, finite numbers. Encode text and fill gaps in a `Pipeline`.
        y : array-like of shape (rows,)
            Finite numbers.

        Returns
        -------
        self

        Raises
        ------
        ValueError
            If the data or a parameter is not valid. The message names the cause.
        """
        X, y = self._training_data(X, y, copy=True)
        self.fits_ = self.solve(X, y)
        return self

    def solve(self, X: Floats, y: Floats, **axes: Sequence[Any]) -> NeighborFits:
        return NeighborFits(X, y, *self._settings(X, axes))
