"""Two classes drawn from Gaussians that share a covariance, so the best boundary is straight."""

import numpy as np

from genlab.data.dataset import Dataset
from genlab.data.generators import random_state
from genlab.language import lazy_gettext

FIRST_SEED = 12  # what seed 0 stands for
# An SVD leaves each axis's sign to the linear-algebra library. Fixing them fixes the rows.
AXIS_SIGNS = np.array([1.0 if sign == "+" else -1.0 for sign in "-+-+-+++-++++-+-+--+"])


def correlated_gaussians(seed: int = 0) -> Dataset:
    """100 rows a class on 20 strongly correlated features. A seed draws its own covariance too."""
    rng = random_state(seed, FIRST_SEED)
    mixing = rng.rand(20, 20)
    _, variances, axes = np.linalg.svd(mixing.T @ mixing)
    root = (np.sqrt(variances) * AXIS_SIGNS * np.sign(axes[:, 0]))[:, None] * axes
    clouds = [rng.rand(20) + gap + rng.standard_normal((100, 20)) @ root for gap in (0, 5)]
    # The classic experiment that this reproduces held its rows in single precision.
    X = np.vstack(clouds).astype(np.float32).astype(np.float64)
    subscripts = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
    columns = tuple(f"x{j + 1}".translate(subscripts) for j in range(X.shape[1]))
    return Dataset(
        X,
        np.repeat([0, 1], len(clouds[0])),
        columns,
        lazy_gettext("class"),
        (lazy_gettext("class 0"), lazy_gettext("class 1")),
    )
