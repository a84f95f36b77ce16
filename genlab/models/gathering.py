"""Copy scattered rows of a table in one pass, where NumPy would take two."""

from genlab.arrays import Floats, Ints
from genlab.models.active_set import compiled


@compiled
def gather(X: Floats, rows: Ints, origin: Floats, out: Floats) -> None:
    """Write X[rows] - origin into `out`, from its second column on."""
    for i in range(len(rows)):
        row, target = X[rows[i]], out[i, 1:]
        for j in range(len(origin)):
            target[j] = row[j] - origin[j]
