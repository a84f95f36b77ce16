"""Coefficient paths, cross-validation over degree and alpha, and other people's lambdas."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genlab.arrays import Floats, Ints, Mask
from genlab.evaluation.grid import log_steps
from genlab.evaluation.sweep import Sweep, sweep
from genlab.experiments import fitting
from genlab.experiments.fitting import Penalty
from genlab.experiments.samples import Sample
from genlab.language import translate
from genlab.models.polynomial import l1_share
from genlab.models.terms import term_count, term_names
from genlab.runtime.cache import cached
from genlab.runtime.jobs import background, report

ALPHAS = np.array(log_steps(-6, 6, 49))  # four to a decade
TOP_DEGREE, MOST_TERMS = 30, 100  # on a curve; on a table


@dataclass(frozen=True)
class Path:
    weights: Floats  # standardised, shaped (alphas, terms)
    converged: Mask

    @cached_property
    def kept(self) -> Ints:
        return np.count_nonzero(self.weights, axis=1)


def path(sample: Sample, degree: int, penalty: Penalty) -> Path:
    degrees = fitting.degrees_near(degree, sample.data.X.shape[1])
    return _paths(sample, degrees, penalty)[degrees.index(degree)]


@cached
def _paths(sample: Sample, degrees: range, penalty: Penalty) -> list[Path]:
    X, y = sample.train.X, sample.train.y
    fits = penalty.model().solve(X, y, degree=degrees, alpha=ALPHAS.tolist())
    parts = (np.split(whole, len(degrees)) for whole in (fits.standardized(), fits.converged))
    return [
        Path(weights[:, : term_count(X.shape[1], degree)], converged)
        for degree, weights, converged in zip(degrees, *parts, strict=True)
    ]


_term_names = cached(term_names)


def names(sample: Sample, degree: int) -> list[str]:
    return _term_names(tuple(map(translate, sample.data.columns)), degree)


@background
def surface(sample: Sample, top_degree: int, penalty: Penalty, folds: int) -> Sweep:
    """Cross-validation on the training rows at every degree from 1 and every alpha."""
    grid = {"degree": range(1, top_degree + 1), "alpha": ALPHAS}
    return sweep(penalty.model(), sample.train.X, sample.train.y, grid, cv=folds, progress=report)


@dataclass(frozen=True)
class Tuning:
    """One degree's cross-validation over `ALPHAS`, and the positions of its two choices."""

    mean: Floats
    se: Floats
    best: int
    simplest: int
    converged: Mask


@cached
def along_alpha(surface: Sweep, degree: int) -> Tuning:
    part = surface.among(surface.positions // len(ALPHAS) == degree - 1)
    simplest = int(np.flatnonzero(part.near_best)[-1])  # the strongest penalty
    return Tuning(part.validation, part.se, part.best_index, simplest, part.converged)


@dataclass(frozen=True)
class Lambdas:
    """One penalty in other conventions."""

    l1: float  # the textbook's RSS + l1·Σ|w| + l2·Σw²
    l2: float
    glmnet: float  # glmnet's lambda
    glmnet_mix: float  # and what it calls alpha


def lambdas(kind: str, alpha: float, l1_ratio: float, y: Floats) -> Lambdas:
    rows = len(y)
    share = l1_share(kind, l1_ratio)
    l1, l2 = (
        (0.0, alpha) if kind == "l2" else (2 * rows * alpha * share, rows * alpha * (1 - share))
    )
    # glmnet scales y to unit variance, which divides its ridge term by y's standard deviation.
    sparse, smooth = l1 / (2 * rows), l2 / rows * (float(y.std()) or 1.0)
    return Lambdas(l1, l2, sparse + smooth, sparse / (sparse + smooth))
