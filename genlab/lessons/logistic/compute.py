"""Logistic fits in the plane and on tables, their cross-validation, and endless training."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.data import Dataset, generate
from genlab.data.gaussians import correlated_gaussians
from genlab.evaluation import verdicts
from genlab.evaluation.grid import log_steps
from genlab.evaluation.scores import accuracy
from genlab.evaluation.splits import make_splits
from genlab.evaluation.sweep import Sweep, sweep
from genlab.experiments.fitting import LogisticOptions
from genlab.experiments.plane import Plane, plane
from genlab.models.logistic.estimator import LogisticFits
from genlab.models.polynomial import l1_share
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

DEGREES = range(1, 11)
CS = log_steps(-3, 4, 15)
PENALTIES = ["l2", "elasticnet", "l1"]
FRESH_ROWS, MESH = 5000, (84, 64)
SLACK = 0.01  # a difference in the error rate that is too small to matter
POOR = 0.3  # an error rate that is no good fit, even if nothing does better
STEPS = 10_000
PLOTTED_STEPS: Ints = np.unique(np.geomspace(1, STEPS, 120).round().astype(np.intp))


@cached
def shapes(name: str, rows: int, noise: float, seed: int) -> tuple[Dataset, Dataset]:
    """Training rows, and many fresh ones from the same generator."""
    data = generate(name, rows=rows, noise=noise, seed=seed)
    return data, generate(name, rows=FRESH_ROWS, noise=noise, seed=seed + 100_000)


gaussians = cached(correlated_gaussians)


@background
def fit(data: Dataset, degree: int, options: LogisticOptions) -> LogisticFits:
    return options.model(degree).solve(data.X, data.y)


@cached
def log_odds(data: Dataset, degree: int, options: LogisticOptions) -> tuple[Plane, Floats]:
    area = plane(data.X, *MESH)
    return area, fit(data, degree, options).decision(area.points)[0]


@background
def by_degree(train: Dataset, fresh: Dataset, options: LogisticOptions) -> Floats:
    """The share misread, shaped (training or fresh rows, `DEGREES`)."""
    fits = options.model().solve(train.X, train.y, degree=DEGREES)
    return 1 - np.array([accuracy(side.y, fits.predict(side.X)) for side in (train, fresh)])


@background
def _by_c(train: Dataset, fresh: Dataset, options: LogisticOptions) -> dict[float, Floats]:
    """For each of `CS`, the share of fresh rows misread at each degree, if the fit is verified."""
    fits = options.model().solve(train.X, train.y, degree=DEGREES, C=CS)
    errors = np.where(fits.converged, 1 - accuracy(fresh.y, fits.predict(fresh.X)), np.inf)
    return dict(zip(CS, errors.reshape(len(DEGREES), -1).T, strict=True))


def judge(
    train: Dataset, fresh: Dataset, degree: int, options: LogisticOptions
) -> verdicts.Judgement:
    """The verdict on one model, among those that the degree and C sliders reach."""
    on_train, new = by_degree(train, fresh, options)
    errors = {options.C: new}
    if options.C is not None:
        tried = _by_c(train, fresh, replace(options, C=None)) | {options.C: new}
        errors = {C: tried[C] for C in sorted(tried)}
    own = on_train[DEGREES.index(degree)]
    return verdicts.judge_sliders(errors, DEGREES, degree, options.C, own, SLACK)


def surface(data: Dataset, degree: int, options: LogisticOptions, folds: int) -> Sweep:
    """Cross-validated log loss for each penalty and C."""
    return _surface(data, degree, replace(options, penalty="l2", C=None), folds)


@background
def _surface(data: Dataset, degree: int, options: LogisticOptions, folds: int) -> Sweep:
    grid: dict[str, list[Any]] = {"penalty": PENALTIES, "C": CS}
    model = options.model(degree)
    splits = make_splits(folds, data.y, stratify=True)
    return sweep(model, data.X, data.y, grid, cv=splits, scoring="log_loss", progress=report)


@cached
def separable(rows: int, seed: int) -> Dataset:
    """Two blobs, pushed apart if need be until a line runs between them."""
    data = generate("blobs", rows=rows, noise=0.6, seed=seed)
    side = 2 * data.y - 1
    overlap = max(0.1 - (side * data.X.sum(axis=1)).min(), 0.0)
    X = data.X + side[:, None] * overlap / 2
    return replace(data, X=(X - X.mean(axis=0)) / X.std(axis=0))


def optimum(data: Dataset, options: LogisticOptions) -> float:
    """The length of the solver's weights on separable rows. There is none without a penalty."""
    if options.penalty is None:
        return np.nan
    return float(np.linalg.norm(fit(data, 1, options).standardized()))


@dataclass(frozen=True)
class Training:
    """Gradient descent on standardised rows, step by step."""

    weights: Floats  # the intercept, then the two weights
    loss: Floats  # the mean log loss at each of `PLOTTED_STEPS`

    @cached_property
    def size(self) -> Floats:
        return np.linalg.norm(self.weights[:, 1:], axis=1)


@background
def training(data: Dataset, options: LogisticOptions) -> Training:
    from genlab.models.descent import descend  # Numba loads only once it is needed

    A, y = np.array([np.ones(len(data)), *data.X.T]), data.y.astype(float)
    share = l1_share(options.penalty, options.l1_ratio)
    strength = np.array([options.penalize_intercept, 1, 1]) / (len(y) * (options.C or np.inf))
    rate = 4 * len(y) / np.linalg.norm(A, 2) ** 2  # one over the loss's greatest curvature
    l1, l2 = share * strength, (1 - share) * strength
    weights = descend(A, y, True, np.zeros(3), rate, STEPS, l1, l2, True)
    return Training(weights, np.logaddexp(0, weights[PLOTTED_STEPS] @ A * (1 - 2 * y)).mean(axis=1))


def log_odds_after(data: Dataset, options: LogisticOptions, step: int) -> tuple[Plane, Floats]:
    w, area = training(data, options).weights[step], plane(data.X, *MESH)
    return area, w[0] + area.points @ w[1:]
