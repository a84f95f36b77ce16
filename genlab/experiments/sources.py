"""Where a lesson's x and y come from: a curve whose truth is known, or one column of a table."""

import numpy as np

from genlab.arrays import Floats
from genlab.data import Curve
from genlab.experiments.samples import LINE, Sample

type Source = Curve | Sample  # of a sample, all the rows count, whatever its split


def line(source: Source) -> Floats:
    """Where a fit is drawn."""
    return LINE if isinstance(source, Curve) else np.linspace(*source.span, len(LINE))
