"""Polynomial terms, centred and scaled on the training rows."""

from dataclasses import dataclass
from functools import reduce
from math import comb

import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from genlab.arrays import EPS, Floats
from genlab.errors import InputError
from genlab.models.blocks import row_blocks

MAX_DEGREE = 500  # the square of 0.5**500 is the smallest that float64 holds in full
MAX_TERMS = 20_000


def term_count(columns: int, degree: int) -> int:
    """How many terms `degree` gives. Lower degrees' terms come first, so this is a prefix."""
    return comb(columns + degree, degree) - 1


def check_size(columns: int, degree: int) -> None:
    """Refuse an expansion that would not fit in memory or in float64."""
    if degree > MAX_DEGREE:
        raise InputError(f"degree must be at most {MAX_DEGREE}, not {degree}.")
    if degree > 1 and (count := term_count(columns, degree)) > MAX_TERMS:
        raise InputError(
            f"Degree {degree} on {columns} columns makes {count:,} terms; "
            f"the limit is {MAX_TERMS:,}."
        )


def expand(X: Floats, degree: int) -> Floats:
    """The terms of `PolynomialFeatures`, in its order, without the column of ones."""
    if degree == 0:
        return X[:, :0]
    if degree == 1:
        return X
    # By hand, since scikit-learn's input checks cost 0.3 ms a call and refuse an overflow.
    if X.shape[1] == 1:
        return np.multiply.accumulate(X.repeat(degree, axis=1), axis=1)
    columns = X.shape[1]
    terms = np.empty((term_count(columns, degree), len(X)))
    terms[:columns] = X.T
    starts, end = list(range(columns)), columns  # where each column leads the last degree's terms
    for _ in range(degree - 1):
        at = end
        for column, start in enumerate(starts):
            np.multiply(terms[start:end], terms[column], out=terms[at : at + end - start])
            starts[column], at = at, at + end - start
        end = at
    return terms.T


def term_names(columns: tuple[str, ...], degree: int) -> list[str]:
    """A name for each term of `expand`."""
    features = PolynomialFeatures(degree, include_bias=False).fit(np.ones((1, len(columns))))
    return list(features.get_feature_names_out(columns))


@dataclass(frozen=True)
class Terms:
    """The map from rows to the centred columns that a penalty acts on."""

    degree: int
    unit: Floats  # for each input column, a power of two that keeps its powers from overflowing
    mean: Floats  # of each term, in those units
    spread: Floats  # its standard deviation; 0 for a constant term
    gain: Floats  # what the centred term is multiplied by; 0 for a constant term

    @classmethod
    def learn(cls, X: Floats, degree: int, *, standardize: bool) -> tuple[Terms, Floats]:
        """The map, and the training rows' columns under it."""
        # Loops are quickest along the longer side.
        unit, columns = units(X), np.empty(X.shape, order="F" if len(X) >= X.shape[1] else "C")
        for rows in row_blocks(*X.shape):
            columns[rows] = X[rows] / unit
        columns = expand(columns, degree)
        # Measuring from the first row leaves a constant column exactly zero.
        first = columns[0].copy()
        columns -= first
        shift = columns.sum(axis=0) / len(X)
        columns -= shift
        spread = np.sqrt(np.einsum("ij,ij->j", columns, columns) / len(X))
        terms = cls.of(degree, unit, first + shift, spread, standardize=standardize)
        columns *= terms.gain
        return terms, columns

    @classmethod
    def of(
        cls, degree: int, unit: Floats, mean: Floats, spread: Floats, *, standardize: bool
    ) -> Terms:
        """The map for terms with these moments."""
        varies = spread > 2 * EPS * np.abs(mean)
        spread = spread * varies
        if standardize:
            gain = np.divide(1.0, spread, out=np.zeros_like(spread), where=varies)
        else:
            gain = np.where(varies, term_units(unit, degree), 0.0)
            if (gain * spread).max(initial=0.0) > 1e140:
                raise InputError(
                    f"The terms of degree {degree} are too large to use unscaled: "
                    "standardise them or lower the degree."
                )
        return cls(degree, unit, mean, spread, gain)

    def __call__(self, X: Floats) -> Floats:
        return (expand(X / self.unit, self.degree) - self.mean) * self.gain

    def standardized(self, weights: Floats) -> Floats:
        """Each weight as the change in prediction for one standard deviation of its term."""
        return weights * (self.gain * self.spread)

    def unscaled(self, weights: Floats) -> tuple[Floats, Floats]:
        """The coefficients of the unscaled terms, and what centring adds to the intercept."""
        scaled = weights * self.gain
        return scaled / term_units(self.unit, self.degree), -scaled @ self.mean


def units(X: Floats) -> Floats:
    """For each column, the power of two just above its largest magnitude."""
    tops = (np.abs(X[rows]).max(axis=0) for rows in row_blocks(*X.shape))
    return np.ldexp(1.0, np.frexp(reduce(np.maximum, tops))[1])


def term_units(unit: Floats, degree: int) -> Floats:
    """The unit of each term, given those of the columns."""
    with np.errstate(over="ignore"):
        return np.maximum(expand(unit[None], degree)[0], np.finfo(np.float64).tiny)
