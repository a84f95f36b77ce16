"""Coefficient paths, cross-validation over degree and alpha, and other people's lambdas."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats, Mask
from genlab.evaluation.grid import log_steps
from genlab.evaluation.sweep import Sweep, sweep
from genlab.language import say
from genlab.lessons.background import background, report
from genlab.lessons.cache import cached
from genlab.lessons.fitting import Penalty
from genlab.lessons.samples import Sample
from genlab.models.polynomial import l1_share
from genlab.models.terms import term_names

ALPHAS = np.array(log_steps(-6, 6, 49))  # four to a decade


@dataclass(frozen=True)
class Path:
    weights: Floats  # standardised, shaped (alphas, terms)
    converged: Mask


@cached(128)
def path(sample: Sample, degree: int, penalty: Penalty) -> Path:
    fits = penalty.model(degree).solve(sample.train.X, sample.train.y, alpha=ALPHAS.tolist())
    return Path(fits.standardized(), fits.converged)


_term_names = cached(32)(term_names)


def names(sample: Sample, degree: int) -> list[str]:
    return _term_names(tuple(map(say, sample.data.columns)), degree)


@background(32)
def surface(sample: Sample, top_degree: int, penalty: Penalty, folds: int) -> Sweep:
    """Cross-validation on the training rows at every degree from 1 and every alpha."""
    grid = {"degree": range(1, top_degree + 1), "alpha": ALPHAS}
    return sweep(penalty.model(), sample.train.X, sample.train.y, grid, cv=folds, progress=report)


def along_alpha(surface: Sweep, degree: int) -> Sweep:
    """One degree's part of the surface, with its own choices."""
    return surface.among(surface.table["degree"].to_numpy() == degree)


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
