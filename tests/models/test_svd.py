"""SVDs from Gram matrices, against matrices that are built from their singular values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from genlab.models.svd import ThinSVD


@pytest.mark.parametrize("columns", [40, 300])
@pytest.mark.parametrize("scale", [1e-160, 1, 1e160])
@pytest.mark.parametrize(
    ("least", "by_gram"), [(0.01, True), (0, True), (1e-5, False), (1e-10, False)]
)
def test_small_singular_values_are_never_lost(columns, scale, least, by_gram):
    rng = np.random.default_rng(0)
    U, V = (np.linalg.qr(rng.normal(size=(side, 40)))[0] for side in (40, columns))
    values = np.append(np.linspace(1, 0.05, 39), least)
    A = scale * (U * values) @ V.T
    found = ThinSVD.of(A)
    assert (found.rotation is not None) == (by_gram and scale == 1)
    assert_allclose(np.append(found.s / scale, 0)[:40], values, rtol=1e-9, atol=1e-14)
    assert_allclose(found.weights(found.U * found.s) / scale, A / scale, atol=1e-13)
