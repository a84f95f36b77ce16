"""The decomposition along one parameter, and the two cases in which simpler is not better."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genlab.arrays import Floats
from genlab.data import Curve
from genlab.data.generators import SPAN
from genlab.evaluation import verdicts
from genlab.evaluation.bias_variance import BiasVariance, bias_variance
from genlab.evaluation.grid import log_steps
from genlab.experiments.samples import LINE, signal_variance
from genlab.models.linear import ridge
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.neighbors.estimators import NeighborsRegressor
from genlab.models.terms import Terms
from genlab.runtime.jobs import background, report

DRAWS = 120
TOP_DEGREE, TOP_K, RIDGE_DEGREE = 20, 25, 15
ALPHAS = log_steps(-6, 6, 25)
ROW_COUNTS = (5, 7, 10, 15, 20, 30, 50, 70, 100)
TOP_FEATURES, FEATURE_DRAWS = 200, 15


@dataclass(frozen=True)
class Design:
    curve: Curve
    rows: int
    seed: int


def values_of(parameter: str, rows: int) -> list[Any]:
    values: dict[str, list[Any]] = {
        "degree": list(range(TOP_DEGREE + 1)),
        "alpha": ALPHAS,
        "k": list(range(1, min(TOP_K, rows) + 1)),
    }
    return values[parameter]


@background
def decompose(
    design: Design, parameter: str, values: tuple[Any, ...], *, keep: bool = False
) -> BiasVariance:
    """Along "degree", "alpha" or "k". With `keep`, every fit is kept over `LINE`."""
    model, name = {
        "degree": (PolynomialRegression(), "degree"),
        "alpha": (PolynomialRegression(RIDGE_DEGREE, penalty="l2"), "alpha"),
        "k": (NeighborsRegressor(), "n_neighbors"),
    }[parameter]
    return bias_variance(
        model,
        design.curve,
        {name: values},
        rows=design.rows,
        draws=DRAWS,
        random_state=design.seed,
        at=LINE if keep else (),
    )


def along(design: Design, parameter: str) -> BiasVariance:
    """Over the whole slider. It keeps the fits where it has every value that the slider has."""
    return decompose(
        design, parameter, tuple(values_of(parameter, design.rows)), keep=parameter != "alpha"
    )


@dataclass(frozen=True)
class Decomposition:
    """The decomposition at one setting, with its fits over `LINE`."""

    bias2: float
    variance: float
    noise: float
    error: float  # as measured
    se: float
    fits: Floats
    mean: Floats

    @classmethod
    def of(cls, result: BiasVariance, at: int) -> Decomposition:
        bias2, variance, noise, error, se = result.table.to_numpy(float)[at, 1:].tolist()
        return cls(bias2, variance, noise, error, se, result.predictions[at], result.mean[at])

    @property
    def total(self) -> float:
        return self.bias2 + self.variance + self.noise


def at(design: Design, parameter: str, value: Any) -> Decomposition:
    if parameter == "alpha":
        return Decomposition.of(decompose(design, parameter, (value,), keep=True), 0)
    return Decomposition.of(
        along(design, parameter), values_of(parameter, design.rows).index(value)
    )


def judge(design: Design, parameter: str, value: Any) -> verdicts.Fitness:
    """The verdict on one setting, by the expected errors along its slider."""
    totals = along(design, parameter).table[["bias2", "variance", "noise"]].to_numpy().sum(axis=1)
    errors = dict(zip(values_of(parameter, design.rows), totals, strict=True))
    errors[value] = at(design, parameter, value).total
    values = sorted(errors, reverse=parameter != "degree")  # simplest first
    slack = verdicts.NEGLIGIBLE * (signal_variance(design.curve) + design.curve.noise_floor)
    table = np.array([[errors[each]] for each in values])
    return verdicts.judge(table, (values.index(value), 0), slack)[0]


def line_and_cubic(design: Design) -> tuple[Decomposition, Decomposition]:
    result = decompose(design, "degree", (1, 3), keep=True)
    return Decomposition.of(result, 0), Decomposition.of(result, 1)


def line_against_cubic(curve: Curve) -> Floats:
    """The expected error of degrees 1 and 3, shaped (`ROW_COUNTS`, 2)."""
    bias2, variance = _line_and_cubic_parts(replace(curve, noise=1.0))
    return bias2 + curve.noise_floor * (variance + 1)


@background
def _line_and_cubic_parts(curve: Curve) -> Floats:
    """Bias² and variance. Only the variance depends on the noise, and that in proportion."""
    tables = (
        bias_variance(PolynomialRegression(), curve, {"degree": [1, 3]}, rows=rows, draws=2).table
        for rows in ROW_COUNTS
    )
    return np.transpose([table[["bias2", "variance"]] for table in tables], (2, 0, 1))


@dataclass(frozen=True)
class Descent:
    """Minimum-norm fits on 1 to `TOP_FEATURES` random features; the first axis is their count."""

    train: Floats  # median MSE over the draws
    true: Floats
    x: Floats  # the first draw's rows, and its curves over `LINE`
    y: Floats
    curves: Floats

    @property
    def peak(self) -> int | None:
        """The number of features from which the error comes down again, if it does."""
        before, after = (np.minimum.accumulate(errors) for errors in (self.true, self.true[::-1]))
        heights = self.true / np.maximum(before, after[::-1])  # over the higher of its two valleys
        return int(heights.argmax()) + 1 if heights.max() > 2 else None


@background
def double_descent(design: Design) -> Descent:
    rng, x = np.random.RandomState(design.seed), np.linspace(*SPAN, design.rows)
    draws = []
    for draw in range(FEATURE_DRAWS):
        report(draw / FEATURE_DRAWS)
        draws.append(_random_features(design.curve, x, rng))
    train, true = np.median([(each.train, each.true) for each in draws], axis=0)
    return Descent(train, true, x, draws[0].y, draws[0].curves)


def _random_features(curve: Curve, x: Floats, rng: np.random.RandomState) -> Descent:
    # Each wave is a little faster and fainter than the last. The training rows can tell about as
    # many of them apart as there are rows, so that is where the fit first interpolates.
    gap = np.pi / np.ptp(SPAN) * max(1 - 4 / len(x), 0.6)
    frequency = (np.arange(TOP_FEATURES) + rng.uniform(size=TOP_FEATURES)) * gap
    phase, y = rng.uniform(0, 2 * np.pi, TOP_FEATURES), curve.observe(x, rng)

    def waves(X: Floats) -> Floats:
        return np.cos(X * frequency + phase) / (2 + frequency)

    terms, A = Terms.learn(waves(x[:, None]), 1, standardize=False)
    blocks = [A[:, :count] for count in range(1, TOP_FEATURES + 1)]
    weights = np.zeros((TOP_FEATURES, TOP_FEATURES))
    ridge.by_svd(blocks, y - y.mean(), np.zeros(1), rows=len(x), out=weights[:, None])

    def predict(X: Floats) -> Floats:
        return weights @ terms(waves(X)).T + y.mean()

    train = ((predict(x[:, None]) - y) ** 2).mean(axis=1)
    return Descent(train, curve.true_error(predict), x, y, predict(LINE[:, None]))
