"""A matrix's thin SVD, from its smaller Gram matrix wherever that loses nothing that matters."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from genlab.arrays import EPS, Floats

MAX_GRAM_CONDITION = 1e7  # the condition number up to which a Gram matrix leaves nine digits
SMALL = 32  # up to this side, an SVD costs no more than the calls that would replace it


def noise_level(rows: int) -> float:
    """The share of the largest singular value that rounding can fake, after so many rows."""
    return 4 * EPS * rows**0.5


@dataclass(frozen=True)
class ThinSVD:
    """A = U·diag(s)·Vᵀ with descending s. Vᵀ may be left as `rotation @ basis`, if it is large."""

    U: Floats
    s: Floats
    basis: Floats
    rotation: Floats | None = None

    @classmethod
    def of(cls, A: Floats) -> ThinSVD:
        if A.shape[1] <= SMALL:  # here NumPy's wrapper costs as much as the work
            U, s, Vt, failed = lapack.dgesdd(A, full_matrices=False)
            if not failed:
                return cls(U, s, Vt)
        if len(A) > SMALL and (found := cls.by_gram(A)):
            return found
        V, s, Ut = np.linalg.svd(A.T, full_matrices=False)  # LAPACK is faster on tall than on wide
        return cls(Ut.T, s, V.T)

    @classmethod
    def by_gram(cls, A: Floats) -> ThinSVD | None:
        """None unless each direction is either well resolved or, measured on A itself, null."""
        if len(A) > A.shape[1]:
            return None
        with np.errstate(over="ignore", invalid="ignore"):
            gram = A @ A.T
        if not 1e-200 < gram.trace() < 1e200:
            return None
        squares, U = np.linalg.eigh(gram)
        small = np.count_nonzero(squares * MAX_GRAM_CONDITION < squares[-1])
        s = np.sqrt(squares[small:])[::-1]
        if (np.linalg.norm(U[:, :small].T @ A, axis=1) > noise_level(A.shape[1]) * s[0]).any():
            return None
        U = U[:, small:][:, ::-1].copy()
        return cls(U, s, A, (U / s).T)

    def weights(self, coordinates: Floats) -> Floats:
        """`coordinates @ Vᵀ`."""
        return (coordinates if self.rotation is None else coordinates @ self.rotation) @ self.basis
