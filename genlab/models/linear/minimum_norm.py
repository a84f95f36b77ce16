"""Minimise ‖y - f(X)‖² over polynomials f in several variables.

Far from zero, x, x² and x·z are almost the same column, and rounding hides what tells them apart.
Powers of x - origin span the same polynomials without that fault, so the fit is made on those.
Where many fits are equally good, the one taken has minimum norm on the standardised plain terms,
unless even those weights are so large that they cancel: then, on the shifted terms.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np
from scipy.sparse import csr_array

from genlab.arrays import Floats, Ints
from genlab.models.linear.reduction import Reduced
from genlab.models.linear.ridge import by_svd
from genlab.models.terms import Terms, term_units

CANCELLING = 1e6  # weights this many times y's range leave a prediction only ten digits


@dataclass(frozen=True)
class ShiftedTerms:
    """The terms of X - origin, whose weights are reported as those of the plain terms."""

    origin: Floats
    shifted: Terms
    plain: Terms

    def __call__(self, X: Floats) -> Floats:
        return self.shifted(X - self.origin)

    def standardized(self, weights: Floats) -> Floats:
        return self._to_plain(weights)[:, 1:] * self.plain.spread

    def unscaled(self, weights: Floats) -> tuple[Floats, Floats]:
        plain, constant = self._to_plain(weights), -weights * self.shifted.gain @ self.shifted.mean
        return plain[:, 1:] / term_units(self.plain.unit, self.plain.degree), plain[:, 0] + constant

    def from_plain(self, weights: Floats) -> Floats:
        """The same polynomials, but for a constant, as `weights` on the plain terms."""
        plain = self.plain
        moved = _translated(weights * plain.gain, self.origin / plain.unit, plain.degree)[:, 1:]
        return moved * term_units(self.shifted.unit / plain.unit, plain.degree) / self.shifted.gain

    def _to_plain(self, weights: Floats) -> Floats:
        """The coefficients of 1 and of the terms of X / plain.unit."""
        plain = self.plain
        # As in one variable, these can pass 1e308, and predictions never use them.
        with np.errstate(over="ignore", invalid="ignore"):
            gain = self.shifted.gain * term_units(plain.unit / self.shifted.unit, plain.degree)
            return _translated(weights * gain, -self.origin / plain.unit, plain.degree)


def solve(X: Floats, y: Floats, degrees: Ints) -> tuple[ShiftedTerms, Floats, float]:
    """The basis, each degree's weights on it, and the mean of y."""
    origin = np.median(X[:: -(-len(X) // 1000)], axis=0)
    plain, shifted = (
        Reduced.of(Z, y, int(degrees.max()), standardize=True) for Z in (X, X - origin)
    )
    # A shifted term that is constant on these rows may still be needed to express a plain one.
    gain = np.where(shifted.terms.gain == 0, 1.0, shifted.terms.gain)
    basis = ShiftedTerms(origin, replace(shifted.terms, gain=gain), plain.terms)
    # The plain fit settles what the rows leave open. The shifted one corrects all the rest.
    start = min_norm_weights(plain, degrees)
    start[np.abs(start).max(axis=1) > CANCELLING * np.ptp(y)] = 0.0
    weights = basis.from_plain(start)
    for i, fitted in enumerate(weights @ shifted.A.T):
        weights[i] += min_norm_weights(replace(shifted, b=shifted.b - fitted), degrees[i : i + 1])[
            0
        ]
    return basis, weights, shifted.mean


def min_norm_weights(problem: Reduced, degrees: Ints) -> Floats:
    """Each degree's least-squares weights of minimum norm."""
    A, weights = problem.A, np.zeros((len(degrees), 1, problem.A.shape[1]))
    blocks = [A[:, :width] for width in problem.widths(degrees)]
    by_svd(blocks, problem.b, np.zeros(1), rows=problem.rows, out=weights)
    return weights[:, 0] * A.any(axis=0)


def _translated(coefficients: Floats, by: Floats, degree: int) -> Floats:
    """From those of the terms in f(x), the coefficients of 1 and the terms in f(x + by)."""
    lower, term, column = _derivatives(len(by), degree)
    total = step = np.pad(coefficients, [(0, 0), (1, 0)]).T
    along = csr_array((by[column], (lower, term)), shape=(len(total), len(total)))
    for order in range(1, degree + 1):  # Taylor's series, which ends here
        step = along @ step / order
        total = total + step
    return total.T


@lru_cache(8)
def _derivatives(columns: int, degree: int) -> Ints:
    """For each factor of each term: the term without it, the term, and the factor's column."""
    terms = [
        term for d in range(degree + 1) for term in combinations_with_replacement(range(columns), d)
    ]
    place = {term: i for i, term in enumerate(terms)}
    return np.array(
        [(place[t[:i] + t[i + 1 :]], place[t], c) for t in terms for i, c in enumerate(t)]
    ).T
