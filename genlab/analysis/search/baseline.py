"""The guess to beat: the level of all rows or of the latest, for each series of a panel.

`series` numbers each row's series from 0, and the rows are in order of time. A table that is no
panel is one series.
"""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from genlab.analysis.planning.level_means import sums_by
from genlab.arrays import Floats, Ints, Labels, Mask

RECENT = (300, 100, 30, 10, 3, 1)


class Baseline(BaseEstimator):
    """Predicts the mean, or the share of each class, in the `recent` latest rows of a series.

    X's last column is each row's place in time, which only `fit` reads. With `per_series`, its
    first is each row's series.
    """

    def __init__(self, classes: int, recent: int | None, per_series: bool) -> None:
        self.classes = classes
        self.recent = recent
        self.per_series = per_series

    def fit(self, X: Floats, y: Labels) -> Baseline:
        order = np.argsort(X[:, -1], kind="stable")
        series, y = self._series(X)[order], y[order]
        if self.classes:
            self.classes_ = np.arange(self.classes)
            self.levels_ = shares(y, self.classes, series, self.recent)
        else:
            self.levels_ = means(y[:, None], series, self.recent)[:, 0]
        return self

    def predict(self, X: Floats) -> Labels:
        levels = of_series(self.levels_, self._series(X))
        return levels.argmax(axis=1) if self.classes else levels

    def predict_proba(self, X: Floats) -> Floats:
        return of_series(self.levels_, self._series(X))

    def _series(self, X: Floats) -> Ints:
        return X[:, 0].astype(np.intp) if self.per_series else np.zeros(len(X), np.intp)


def windows(series: Ints) -> list[int]:
    """The counts of latest rows that differ from taking all."""
    return [count for count in RECENT if count < np.bincount(series).max()]


def means(values: Floats, series: Ints, recent: int | None = None) -> Floats:
    """A row of means for each series, and a last one for any other: read them with `of_series`."""
    rows = _latest(series, recent)
    counts = np.bincount(series[rows], minlength=series.max() + 2)[:, None]
    sums = sums_by(series[rows], values[rows], len(counts))
    return np.where(counts, sums / np.maximum(counts, 1), values.mean(axis=0))


def shares(y: Labels, classes: int, series: Ints, recent: int | None = None) -> Floats:
    """Like `means`, for the probability of each class."""
    cells = (series * classes + y)[_latest(series, recent)]
    counts = np.bincount(cells, minlength=(series.max() + 2) * classes).reshape(-1, classes)
    # One more row, spread as all rows are, keeps a short run from ruling a class out.
    overall = np.bincount(y, minlength=classes) / len(y)
    return (counts + overall) / (counts.sum(axis=1, keepdims=True) + 1)


def of_series(levels: Floats, series: Ints) -> Floats:
    """Each row's level. A series that is new, or -1, gets that of all rows."""
    return levels[np.minimum(series, len(levels) - 1)]


def _latest(series: Ints, recent: int | None) -> Mask | slice:
    if recent is None:
        return slice(None)
    return pd.Series(series).groupby(series).cumcount(ascending=False).to_numpy() < recent
