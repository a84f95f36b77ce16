"""Names for the kinds of array that pass between the layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Labels = NDArray[Any]  # a target of either kind: numbers or class labels

EPS = float(np.finfo(np.float64).eps)
