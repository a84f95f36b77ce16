"""Where scikit-learn would split the rows otherwise than genlab, which a script must allow for."""

from math import ceil

import numpy as np

from genlab.arrays import Labels
from genlab.experiments import samples


def overshoots(sample: samples.Sample, share: float) -> bool:
    """Whether scikit-learn would hold out a row too many, as it does for 0.55 of 100."""
    return ceil(share * len(sample.data)) != len(sample.test)


def plentiful(y: Labels, count: int) -> bool:
    """Whether every class has a row for each of so many folds."""
    return bool(np.unique(y, return_counts=True)[1].min() >= count)
