from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def brief_boosting():
    """Boosting's rounds are most of a small study's time, and no test here depends on them."""
    with patch("genlab.analysis.search.candidates.ROUNDS", 10):
        yield


@pytest.fixture
def table():
    """Make a table in which y = a + noise, so that the best possible R² is 2/3."""

    def make(rows=120, seed=0, **more):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("abc"))
        return frame.assign(y=frame["a"] + rng.normal(size=rows) / np.sqrt(2)).assign(**more)

    return make
