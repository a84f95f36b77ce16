"""One polynomial fitted to a sample, with everything that the pages show about it."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats
from genlab.evaluation import scores
from genlab.lessons.cache import cached
from genlab.lessons.samples import Sample
from genlab.models.regression import PolynomialRegression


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
    ) -> "Penalty":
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
class Side:
    """The fit on the training rows or on the test rows."""

    predicted: Floats
    residuals: Floats
    mse: float
    r2: float

    @classmethod
    def of(cls, y: Floats, predicted: Floats) -> "Side":
        mse, r2 = (float(score(y, predicted)) for score in (scores.mse, scores.r2))
        return cls(predicted, y - predicted, mse, r2)


@dataclass(frozen=True)
class Culprit:
    """A test point that supplies most of the test error."""

    x: float
    y: float
    share: float
    extrapolated: bool


@dataclass(frozen=True)
class Fit:
    train: Side
    test: Side
    weights: Floats  # of the standardised terms
    curve: Floats | None  # over `sample.line`, where there is one column
    converged: bool
    unique: bool
    culprit: Culprit | None


@cached(512)
def fit(sample: Sample, degree: int, penalty: Penalty) -> Fit:
    train, test = sample.train, sample.test
    fits = penalty.model(degree).solve(train.X, train.y)
    on_train, on_test = (Side.of(side.y, fits.predict(side.X)[0]) for side in (train, test))
    weights, single = fits.standardized()[0], train.X.shape[1] == 1
    if penalty.kind:
        unique = True
    elif single:
        unique = degree < len(np.unique(train.X))
    else:
        unique = np.linalg.matrix_rank(fits.basis(train.X)) == len(weights)
    return Fit(
        train=on_train,
        test=on_test,
        weights=weights,
        curve=fits.predict(sample.line[:, None])[0] if single else None,
        converged=bool(fits.converged[0]),
        unique=bool(unique),
        culprit=_culprit(sample, on_test) if single else None,
    )


def _culprit(sample: Sample, test: Side) -> Culprit | None:
    # Among a handful of rows one always dominates, and rounding error is nobody's fault.
    if len(test.residuals) < 8 or test.mse < 1e-12 * sample.variance:
        return None
    worst = np.abs(test.residuals).argmax()
    share = test.residuals[worst] ** 2 / (test.mse * len(test.residuals))
    x, seen = sample.test.X[worst, 0], sample.train.X
    outside = not seen.min() <= x <= seen.max()
    return Culprit(x, sample.test.y[worst], share, outside) if share > 0.5 else None
