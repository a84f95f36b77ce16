"""One polynomial fitted to a sample, with everything that the pages show about it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from genlab.arrays import Floats
from genlab.errors import InputError
from genlab.evaluation import scores
from genlab.evaluation.grid import log_steps
from genlab.experiments.samples import Sample
from genlab.language import _
from genlab.models.linear.regression import PolynomialRegression
from genlab.models.logistic.estimator import PolynomialLogistic
from genlab.models.polynomial import LinearFits
from genlab.models.terms import term_count
from genlab.runtime.cache import cached

ALPHAS = {alpha: step for step, alpha in enumerate(log_steps(-6, 6, 121))}  # the slider's
NEARBY = 5  # steps of a slider
LARGEST = 1e100  # so that squares, and their ratios to a small variance, stay in range


@dataclass(frozen=True)
class Penalty:
    """A penalty as a cache key."""

    kind: str | None = None
    alpha: float | None = None
    l1_ratio: float = 0.5
    standardize: bool = True

    @classmethod
    def of(
        cls, kind: str, alpha: float | None, l1_ratio: float, standardize: bool = True
    ) -> Penalty:
        """From the controls, dropping those that have no effect so that they spoil no cache."""
        if kind == "none":
            return cls()
        return cls(kind, alpha, l1_ratio if kind == "elasticnet" else 0.5, standardize)

    def model(self, degree: int = 1) -> PolynomialRegression:
        return PolynomialRegression(
            degree,
            penalty=self.kind,
            alpha=self.alpha,
            l1_ratio=self.l1_ratio,
            standardize=self.standardize,
        )


@dataclass(frozen=True)
class LogisticOptions:
    """A logistic model but for its degree, as a cache key."""

    penalty: str | None = None
    C: float | None = None
    l1_ratio: float = 0.5
    standardize: bool = True
    penalize_intercept: bool = False

    def model(self, degree: int = 1) -> PolynomialLogistic:
        return PolynomialLogistic(degree, **vars(self))


@dataclass(frozen=True)
class NearbySettings:
    """Neighbouring settings. They cost little more to solve than one, and sliders go there next."""

    degrees: range
    alphas: tuple[float | None, ...]
    penalty: Penalty  # without its alpha

    @classmethod
    def around(cls, degree: int, penalty: Penalty, columns: int = 1) -> tuple[NearbySettings, int]:
        """Those around this setting, and the setting's position among its fits."""
        degrees = degrees_near(degree, columns)
        alphas: tuple[float | None, ...] = (penalty.alpha,)
        if penalty.alpha in ALPHAS:
            first = ALPHAS[penalty.alpha] // NEARBY * NEARBY
            alphas = tuple(ALPHAS)[first : first + NEARBY]
        position = degrees.index(degree) * len(alphas) + alphas.index(penalty.alpha)
        return cls(degrees, alphas, replace(penalty, alpha=None)), position

    def solve(self, X: Floats, y: Floats) -> LinearFits:
        return self.penalty.model().solve(X, y, degree=self.degrees, alpha=self.alphas)


def degrees_near(degree: int, columns: int) -> range:
    """With several columns, one degree more is many times the terms."""
    size = NEARBY if columns == 1 else 1
    return range(degree // size * size, (degree // size + 1) * size)


@dataclass(frozen=True)
class Predicted:
    """The fit on the training rows or on the test rows."""

    y: Floats
    predicted: Floats

    @property
    def residuals(self) -> Floats:
        return self.y - self.predicted

    @cached_property
    def mse(self) -> float:
        return float(scores.mse(self.y, self.predicted))

    @cached_property
    def r2(self) -> float:
        return float(scores.r2(self.y, self.predicted))


@dataclass(frozen=True)
class WorstPoint:
    """A test point that supplies most of the test error."""

    x: float
    y: float
    share: float
    extrapolated: bool


@dataclass(frozen=True)
class Fit:
    train: Predicted
    test: Predicted
    weights: Floats  # of the standardised terms
    curve: Floats | None  # over `sample.line`, where there is one column
    converged: bool
    unique: bool
    worst_point: WorstPoint | None


@cached
def fit(sample: Sample, degree: int, penalty: Penalty) -> Fit:
    train, test, columns = sample.train, sample.test, sample.data.X.shape[1]
    nearby, at = NearbySettings.around(degree, penalty, columns)
    fits, predictions, weights = _solved(sample, nearby)
    predicted, seen, rows = predictions[at].copy(), len(train), len(train) + len(test)
    on_test, terms = Predicted(test.y, predicted[seen:rows]), term_count(columns, degree)
    if not (np.abs(np.append(predicted, weights[at, :terms])) < LARGEST).all():
        raise InputError(
            _(
                "At this degree the fit passes 10¹⁰⁰, because some values of x lie far from the "
                "rest or almost coincide. Lower the degree."
            )
        )
    if penalty.kind:
        unique = True
    elif columns == 1:
        unique = degree < sample.distinct
    else:
        unique = bool(np.linalg.matrix_rank(fits.basis(train.X)) == terms)
    return Fit(
        train=Predicted(train.y, predicted[:seen]),
        test=on_test,
        weights=weights[at, :terms].copy(),
        curve=predicted[rows:] if columns == 1 else None,
        converged=bool(fits.converged[at]),
        unique=unique,
        worst_point=_worst_point(sample, on_test) if columns == 1 else None,
    )


@cached
def _solved(sample: Sample, nearby: NearbySettings) -> tuple[LinearFits, Floats, Floats]:
    fits = nearby.solve(sample.train.X, sample.train.y)
    with np.errstate(over="ignore", invalid="ignore"):
        return fits, fits.predict(sample.places), fits.standardized()


def _worst_point(sample: Sample, test: Predicted) -> WorstPoint | None:
    # Among a handful of rows one always dominates, and rounding error is nobody's fault.
    if len(test.y) < 8 or test.mse < 1e-12 * sample.variance:
        return None
    squares = test.residuals**2
    if (share := squares[worst := squares.argmax()] / squares.sum()) <= 0.5:
        return None
    x, seen = sample.test.X[worst, 0], sample.train.X
    outside = not seen.min() <= x <= seen.max()
    return WorstPoint(x, sample.test.y[worst], share, outside)
