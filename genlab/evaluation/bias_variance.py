"""Split a regressor's error on new rows into bias², variance and noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier

from genlab.arrays import Floats, Mask
from genlab.data.generators import CURVES, SPAN, Curve, quadrature
from genlab.errors import InputError
from genlab.evaluation.grid import Batch, Grid, GridSpec
from genlab.evaluation.splits import check_seed
from genlab.models.family import Family, one_of, whole_numbers
from genlab.models.linear.least_squares import NewtonBasis
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.models.polynomial import warn_unless


@dataclass(frozen=True)
class BiasVariance:
    """The result of `bias_variance`.

    `table` has the grid's columns; "bias2", "variance" and "noise"; and "error", the MSE measured
    on fresh noisy rows, with its standard error "se". The three parts add up to it within that.
    """

    table: pd.DataFrame
    exact: bool  # bias² and variance come from formulas rather than from the draws
    x: Floats  # where every training set has its rows
    targets: Floats  # each training set's y, shaped (draws, rows)
    predictions: Floats  # at the points asked for, shaped (settings, draws, points)
    mean: Floats  # the mean prediction there, shaped (settings, points)
    converged: bool


def bias_variance(
    model: Any,
    generator: str | Curve,
    grid: GridSpec,
    *,
    rows: int = 100,
    draws: int = 200,
    random_state: int = 0,
    at: ArrayLike = (),
) -> BiasVariance:
    """Fit `model` at each setting of `grid` to many training sets, and compare with the truth.

    `generator` is a `Curve` or its name. All training sets share evenly spaced x, and differ in
    their noise. Where predictions are linear in y (least squares, ridge, neighbours) both terms
    are exact. Elsewhere they are sampled, and bias² is corrected for the variance of the mean.
    Predictions are kept for the values of x in `at`.
    """
    if not isinstance(generator, Curve):
        one_of("generator", [generator], CURVES)
    settings = Grid(model, grid)
    if is_classifier(model):
        raise InputError("bias_variance splits squared error, so it needs a regressor.")
    whole_numbers("rows", [rows], 2)
    whole_numbers("draws", [draws], 2)
    check_seed(random_state)
    if not np.isfinite(at := np.asarray(at, dtype=np.float64)).all():
        raise InputError("at must hold finite values of x.")
    curve = generator if isinstance(generator, Curve) else CURVES[generator]
    rng = np.random.RandomState(random_state)
    nodes, weights = quadrature()
    x, places = np.linspace(*SPAN, rows), np.append(nodes, at)
    targets, fresh = (curve.observe(np.tile(where, (draws, 1)), rng) for where in (x, nodes))

    bias2, variance, error, se = np.empty((4, settings.size))
    predictions = np.empty((settings.size, draws, len(places) - len(nodes)))
    mean, converged = np.empty_like(predictions[:, 0]), np.ones(settings.size, dtype=bool)
    for batch in settings.batches:
        ys = np.vstack([curve.truth(x), targets])
        if linear := _is_linear(batch):
            ys, (answers, converged[batch.positions]) = _responses(batch, x, ys, places)
        else:
            answers, converged[batch.positions] = _answers(batch, x, targets, places)
        for position, answer in zip(batch.positions, answers, strict=True):
            if linear:
                fits, centre = ys[1:] @ answer, ys[0] @ answer
                spread, excess = curve.noise_floor * (answer**2).sum(axis=0), 0.0
            else:
                fits, centre, spread = answer, answer.mean(axis=0), answer.var(axis=0, ddof=1)
                excess = 1 / draws
            inner = slice(len(nodes))
            variance[position] = spread[inner] @ weights
            squared = (centre[inner] - curve.truth(nodes)) ** 2 @ weights
            bias2[position] = max(squared - excess * variance[position], 0.0)
            errors = (fits[:, inner] - fresh) ** 2 @ weights
            error[position], se[position] = errors.mean(), errors.std(ddof=1) / np.sqrt(draws)
            predictions[position], mean[position] = fits[:, len(nodes) :], centre[len(nodes) :]
    warn_unless(converged)
    parts = {
        "bias2": bias2,
        "variance": variance,
        "noise": curve.noise_floor,
        "error": error,
        "se": se,
    }
    exact = all(map(_is_linear, settings.batches))
    table = settings.table(parts)
    return BiasVariance(table, exact, x, targets, predictions, mean, bool(converged.all()))


def _is_linear(batch: Batch) -> bool:
    model = batch.model
    ridge = isinstance(model, PolynomialRegression) and model.penalty in (None, "l2")
    return batch.transformers is None and (ridge or isinstance(model, NeighborsRegressor))


def _responses(
    batch: Batch, x: Floats, ys: Floats, places: Floats
) -> tuple[Floats, tuple[Floats, Mask]]:
    """`ys` in an orthonormal basis, and a linear model's answers to that basis, which give all."""
    model, X = batch.model, x[:, None]
    if isinstance(model, NeighborsRegressor):
        fits = model.solve(X, x, **batch.axes)
        return ys, (fits.shares(places[:, None]), fits.converged)
    # A polynomial fit sees only the part of y that the polynomials of its degree span.
    degree = model.solve(X, x, **batch.axes).degree
    basis = np.linalg.qr(NewtonBasis.learn(x, degree)(X)).Q
    return ys @ basis, _answers(batch, x, basis.T, places)


def _answers(batch: Batch, x: Floats, targets: Floats, places: Floats) -> tuple[Floats, Mask]:
    """Predictions at `places` for each row of `targets`, shaped (settings, targets, places)."""
    answers = np.empty((len(batch.positions), len(targets), len(places)))
    converged = np.ones(len(answers), dtype=bool)
    for i, y in enumerate(targets):
        X, new = x[:, None], places[:, None]
        if batch.transformers is not None:
            transformers = clone(batch.transformers)
            X, new = transformers.fit_transform(X, y), transformers.transform(new)
        if isinstance(batch.model, Family):
            fits = batch.model.solve(np.asarray(X), y, **batch.axes)
            answers[:, i] = fits.predict(np.asarray(new))
            converged &= fits.converged
        else:
            answers[:, i] = clone(batch.model).fit(X, y).predict(new)
    return answers, converged
