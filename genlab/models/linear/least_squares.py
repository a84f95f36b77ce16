"""Minimise ‖y - f(x)‖² over polynomials f in one variable, for every degree at once.

Powers of x are useless as a basis beyond degree 20 or so. This uses Newton's basis on Leja
points of the training rows instead: each basis polynomial is the last one times (x - z), where z
is the training point at which the last one is largest. On the training rows the columns are at
most 1 and well conditioned; anywhere else they are plain products, so they keep full relative
precision. The bases are nested, so one QR factorisation serves all degrees.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import norm

from genlab.arrays import EPS, Floats, Ints
from genlab.models.linear.qr import nested_solutions, qr_triangle
from genlab.models.terms import Terms


@dataclass(frozen=True)
class NewtonBasis:
    """Column 0 is 1, and column k+1 is column k times (x - nodes[k]) / scales[k]."""

    degree: int  # as asked for; there are fewer nodes when the distinct values of x run out
    nodes: Floats
    scales: Floats
    x: Floats

    @classmethod
    def learn(cls, x: Floats, degree: int) -> NewtonBasis:
        nodes, scales = [], []
        column, at = np.ones_like(x), x.argmin()
        for _ in range(degree):
            node = x[at]
            column *= x - node
            at = np.abs(column).argmax()
            if (scale := column[at]) == 0:
                break
            column /= scale
            nodes.append(node)
            scales.append(scale)
        return cls(degree, np.array(nodes), np.array(scales), x.copy())

    def __call__(self, X: Floats) -> Floats:
        factors = np.ones((len(X), len(self.nodes) + 1))
        factors[:, 1:] = (X - self.nodes) / self.scales
        return np.multiply.accumulate(factors, axis=1)

    def standardized(self, weights: Floats) -> Floats:
        """The coefficients of the standardised powers of x."""
        terms, _ = Terms.learn(self.x[:, None], self.degree, standardize=True)
        return self._in_powers(weights, terms.unit[0])[:, 1:] * terms.spread

    def unscaled(self, weights: Floats) -> tuple[Floats, Floats]:
        """The coefficients of x, x², …, and the constant term."""
        powers = self._in_powers(weights, 1.0)
        return powers[:, 1:], powers[:, 0]

    def _in_powers(self, weights: Floats, unit: float) -> Floats:
        """Multiply out by Horner's rule, into powers of x / unit."""
        powers = np.zeros((len(weights), self.degree + 1))
        powers[:, 0] = weights[:, -1]
        # Far from zero, a high degree's coefficients can pass 1e308. Predictions never use them.
        with np.errstate(over="ignore", invalid="ignore"):
            for k in reversed(range(len(self.nodes))):
                raised = powers[:, :-1] * (unit / self.scales[k])
                powers *= -self.nodes[k] / self.scales[k]
                powers[:, 1:] += raised
                powers[:, 0] += weights[:, k]
        return powers


def solve(x: Floats, y: Floats, degrees: Ints) -> tuple[NewtonBasis, Floats]:
    """The basis, and each degree's weights on it.

    Where the answer is not unique, this is the lowest-degree curve through the mean of y at each
    distinct x.
    """
    basis = NewtonBasis.learn(x, int(degrees.max()))
    width, mean = len(basis.nodes) + 1, y.mean()
    R = qr_triangle(basis(x[:, None]), y - mean)
    # Once a degree leaves only rounding error, higher ones would fit that and magnify it.
    left = np.hypot.accumulate(np.abs(R[::-1, -1]))[::-1]
    R[left <= 8 * EPS * norm(y), -1] = 0.0
    weights = nested_solutions(R[:width, :width], R[:width, -1], np.minimum(degrees + 1, width))
    weights[:, 0] += mean
    return basis, weights
