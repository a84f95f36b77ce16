"""Guess the next solution on a path of penalties, which saves about half the Newton steps."""

import numpy as np

from genlab.arrays import Floats
from genlab.models.compiler import compiled


@compiled
def extrapolated(Cs: Floats, known: Floats) -> Floats:
    """The weights at the last C, from those at two or more before it, a row for each.

    Rows that come apart make weights grow with log C, while on other rows they settle as 1/C does.
    So the polynomial runs over whichever scale would have foretold the latest weights best.
    """
    count, best, least = len(known), Cs**-0.5, np.inf
    if count == 2:
        return _beyond(best, known)
    for scale in (np.log(Cs), Cs**-0.5, 1 / Cs):
        guess, error = _beyond(scale[:-1], known[:-1]), 0.0
        for j in range(len(guess)):
            error += abs(guess[j] - known[-1, j])
        if error < least:
            best, least = scale, error
    return _beyond(best[1:], known[1:])


@compiled
def _beyond(places: Floats, known: Floats) -> Floats:
    """Lagrange's polynomial through the known rows, at the one place that is left over."""
    guess = np.zeros(known.shape[1])
    for a in range(len(known)):
        share = 1.0
        for b in range(len(known)):
            if b != a:
                share *= (places[-1] - places[b]) / (places[a] - places[b])
        for j in range(len(guess)):
            guess[j] += share * known[a, j]
    return guess
