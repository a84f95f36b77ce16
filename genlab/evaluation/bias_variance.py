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
from genlab.evaluation.display import as_html
from genlab.evaluation.fitting import fit_model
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

    Attributes
    ----------
    table : DataFrame
        A row for each setting: the grid's columns; "bias2", "variance" and "noise"; and "error",
        the MSE measured on fresh noisy rows, with its standard error "se". The three parts add up
        to "error" within that.
    exact : bool
        Whether bias² and variance come from formulas rather than from the draws.
    x : array of shape (rows,)
        Where every training set has its rows.
    targets : array of shape (draws, rows)
        Each training set's y.
    predictions : array of shape (settings, draws, points)
        Each fit's predictions at the points in `at`.
    mean : array of shape (settings, points)
        The mean prediction there.
    converged : bool
        Whether every fit met its optimality conditions.

    Examples
    --------
    >>> import genlab
    >>> model = genlab.PolynomialRegression()
    >>> parts = genlab.bias_variance(model, "sine", {"degree": [1, 5]}, draws=20, at=[0.0])
    >>> parts.exact, parts.predictions.shape
    (True, (2, 20, 1))
    """

    table: pd.DataFrame
    exact: bool
    x: Floats
    targets: Floats
    predictions: Floats
    mean: Floats
    converged: bool

    def _repr_html_(self) -> str:
        how = "exact" if self.exact else f"from {len(self.targets)} training sets"
        return as_html(f"Bias², variance and noise ({how})", self.table)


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

    All training sets share evenly spaced x, and differ in their noise. Where predictions are linear
    in y (least squares, ridge, neighbours) both terms are exact. Elsewhere they are sampled, and
    bias² is corrected for the variance of the mean.

    Parameters
    ----------
    model : regressor
        One of genlab's, any other scikit-learn regressor, or a `Pipeline`.
    generator : Curve or str
        The truth and its noise, or a name in `genlab.data.CURVES`.
    grid : dict or list of dicts
        As in `sweep`.
    rows : int, default 100
        Rows in each training set.
    draws : int, default 200
        Training sets.
    random_state : int, default 0
        Seeds the noise.
    at : array of floats, optional
        Values of x at which to keep each fit's predictions.

    Returns
    -------
    BiasVariance
        Its `table` holds each setting's bias², variance, noise and measured error.

    Examples
    --------
    >>> import genlab
    >>> parts = genlab.bias_variance(genlab.PolynomialRegression(), "cubic", {"degree": [1, 3, 9]})
    >>> (parts.table["bias2"] < 1e-20).tolist()
    [False, True, True]
    >>> parts.table["variance"].is_monotonic_increasing
    True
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
            ys, (outputs, converged[batch.positions]) = _responses(batch, x, ys, places)
        else:
            outputs, converged[batch.positions] = _predict_each(batch, x, targets, places)
        for position, output in zip(batch.positions, outputs, strict=True):
            if linear:
                fits, centre = ys[1:] @ output, ys[0] @ output
                spread, excess = curve.noise_floor * (output**2).sum(axis=0), 0.0
            else:
                fits, centre, spread = output, output.mean(axis=0), output.var(axis=0, ddof=1)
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
    """`ys` in an orthonormal basis, and a linear model's predictions for that basis."""
    model, X = batch.model, x[:, None]
    if isinstance(model, NeighborsRegressor):
        fits = model.solve(X, x, **batch.axes)
        return ys, (fits.shares(places[:, None]), fits.converged)
    # A polynomial fit sees only the part of y that the polynomials of its degree span.
    degree = model.solve(X, x, **batch.axes).degree
    basis = np.linalg.qr(NewtonBasis.learn(x, degree)(X)).Q
    return ys @ basis, _predict_each(batch, x, basis.T, places)


def _predict_each(batch: Batch, x: Floats, targets: Floats, places: Floats) -> tuple[Floats, Mask]:
    """Predictions at `places` for each row of `targets`, shaped (settings, targets, places)."""
    outputs = np.empty((len(batch.positions), len(targets), len(places)))
    converged = np.ones(len(outputs), dtype=bool)
    for i, y in enumerate(targets):
        X, new = x[:, None], places[:, None]
        if batch.transformers is not None:
            transformers = clone(batch.transformers)
            X, new = transformers.fit_transform(X, y), transformers.transform(new)
        if isinstance(batch.model, Family):
            X, new = np.asarray(X), np.asarray(new)
        fits = fit_model(batch.model, X, y, batch.axes)
        outputs[:, i] = fits.predict(new)
        converged &= fits.converged
    return outputs, converged
