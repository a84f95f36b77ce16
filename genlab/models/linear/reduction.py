"""From rows to the small centred problem that the solvers take. Only this depends on the shape."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats, Ints
from genlab.models.linear.qr import qr_triangle
from genlab.models.linear.summary import Summary, pays
from genlab.models.terms import Terms, term_count, units


@dataclass(frozen=True)
class Reduced:
    """‖b - Aw‖² is, but for a constant, the RSS of `mean + w · terms(X)`. A is never tall."""

    terms: Terms
    A: Floats
    b: Floats
    mean: float
    rows: int

    @classmethod
    def of(cls, X: Floats, y: Floats, degree: int, *, standardize: bool) -> Reduced:
        rows, width = len(X), term_count(X.shape[1], degree)
        if pays(rows, width):
            (summary,) = summaries(X, y, [np.arange(rows)], degree)
            return cls.of_summary(summary, standardize=standardize)
        terms, A = Terms.learn(X, degree, standardize=standardize)
        mean = y[0] + (y - y[0]).sum() / rows
        if rows <= width:
            return cls(terms, A, y - mean, mean, rows)
        R = qr_triangle(A, y - mean)
        return cls(terms, R[:-1, :-1], R[:-1, -1], mean, rows)

    @classmethod
    def of_summary(cls, summary: Summary, *, standardize: bool) -> Reduced:
        return cls(*summary.centred(standardize), summary.rows)

    def widths(self, degrees: Ints) -> Ints:
        """How many of A's leading columns each degree uses."""
        return np.array([term_count(len(self.terms.unit), degree) for degree in degrees.tolist()])


def summaries(X: Floats, y: Floats, parts: list[Ints], degree: int) -> list[Summary]:
    """A summary of each part's rows, in the same units so that they can be joined."""
    unit = units(X) if degree > 1 else np.ones(X.shape[1])
    return [Summary.of(X, y, rows, degree, unit) for rows in parts]
