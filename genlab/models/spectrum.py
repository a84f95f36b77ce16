"""A matrix's thin SVD, from its smaller Gram matrix wherever that loses nothing that matters."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import EPS, Floats

WORST_GRAM = 1e7  # the condition number up to which a Gram matrix leaves nine digits
SMALL = 32  # up to this side, an SVD costs no more than the calls that would replace it


def noise_level(rows: int) -> float:
    """The share of the largest singular value that rounding can fake, after so many rows."""
    return 4 * EPS * rows**0.5


@dataclass(frozen=True)
class Spectrum:
    """A = U·diag(s)·Vᵀ with descending s. Vᵀ may be left as `mix @ frame`, if it is large."""

    U: Floats
    s: Floats
    frame: Floats
    mix: Floats | None = None

    @classmethod
    def of(cls, A: Floats) -> Spectrum:
        if A.shape[1] <= SMALL:  # here NumPy's wrapper costs as much as the work
            U, s, Vt, failed = lapack.dgesdd(A, full_matrices=False)
            if not failed:
                return cls(U, s, Vt)
        if len(A) > SMALL and (found := cls.by_gram(A)):
            return found
        V, s, Ut = np.linalg.svd(A.T, full_matrices=False)  # LAPACK is faster on tall than on wide
        return cls(Ut.T, s, V.T)

    @classmethod
    def by_gram(cls, A: Floats) -> Spectrum | None:
        """None unless each direction is either well resolved or, measured on A itself, null."""
        if len(A) > A.shape[1]:
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            gram = A @ A.T
        if not 1e-200 < gram.trace() < 1e200:
            return None
        squares, U = np.linalg.eigh(gram)
        faint = np.count_nonzero(squares * WORST_GRAM < squares[-1])
        s = np.sqrt(squares[faint:])[::-1]
        if (np.linalg.norm(U[:, :faint].T @ A, axis=1) > noise_level(A.shape[1]) * s[0]).any():
            return None
        U = U[:, faint:][:, ::-1].copy()
        return cls(U, s, A, (U / s).T)

    def weights(self, mixes: Floats) -> Floats:
        """`mixes @ Vᵀ`."""
        return (mixes if self.mix is None else mixes @ self.mix) @ self.frame
