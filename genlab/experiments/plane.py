"""A mesh over two features, on which a classifier's answers are drawn."""

from dataclasses import dataclass

import numpy as np

from genlab.arrays import Floats


@dataclass(frozen=True)
class Plane:
    x: Floats
    y: Floats

    @property
    def points(self) -> Floats:
        """Row by row, so that answers reshape to (y, x)."""
        return np.stack(np.meshgrid(self.x, self.y), axis=-1).reshape(-1, 2)


def plane(X: Floats, columns: int = 110, rows: int = 80) -> Plane:
    """A mesh over the rows of X, with a margin."""
    margin = 0.06 * np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1.0)
    low, high = X.min(axis=0) - margin, X.max(axis=0) + margin
    return Plane(np.linspace(low[0], high[0], columns), np.linspace(low[1], high[1], rows))
