"""Copy scattered rows of a table in one pass, where NumPy would take two."""

from genlab.arrays import Floats, Ints
from genlab.models.compiler import compiled


@compiled
def gather(X: Floats, y: Floats, rows: Ints, origin: Floats, out: Floats) -> None:
    """Write [X, y][rows] - origin into `out`, from its second column on.

    Memory sets the pace, and it serves four rows at once faster than one after another.
    """
    last, columns = len(rows) - 1, X.shape[1]
    for i in range(0, len(rows), 4):
        four = (i, min(i + 1, last), min(i + 2, last), min(i + 3, last))
        a, b, c, d = X[rows[four[0]]], X[rows[four[1]]], X[rows[four[2]]], X[rows[four[3]]]
        p, q, r, s = out[four[0], 1:], out[four[1], 1:], out[four[2], 1:], out[four[3], 1:]
        for j in range(columns):
            at = origin[j]
            p[j], q[j], r[j], s[j] = a[j] - at, b[j] - at, c[j] - at, d[j] - at
        for k in four:
            out[k, 1 + columns] = y[rows[k]] - origin[columns]
