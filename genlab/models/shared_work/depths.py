"""A tree at every depth from one fit: it is grown deep, then cut short.

A node's question does not depend on what lies below it, so each cut is a tree of that depth. With
several columns it need not be the one that scikit-learn grows from the same seed, so `sweep` does
not take this route.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from genlab.arrays import Floats, Ints


def cut_values(trees: Iterable[Any], X: Floats, depths: Ints) -> Iterator[Floats]:
    """What fitted trees answer if each row stops after so many questions.

    Parameters
    ----------
    trees : scikit-learn's decision trees, each fitted to one target.
    X : finite rows, which are not checked.
    depths : where to cut. The root is at depth 0.

    Yields
    ------
    Each tree's class shares, shaped (depths, rows, classes). A regressor has one column, of means.
    """
    rows = np.asarray(X, dtype=np.float32)
    for tree in trees:
        paths = tree.decision_path(rows, check_input=False)  # each from its root to its leaf
        stops = np.minimum(paths.indptr[:-1] + depths[:, None], paths.indptr[1:] - 1)
        yield tree.tree_.value[paths.indices[stops], 0]
