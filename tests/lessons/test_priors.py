import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from genlab.lessons.priors import compute as priors
from genlab.lessons.priors.compute import Prior


@given(
    st.booleans(), st.floats(0.03, 10), st.floats(0.05, 4), st.integers(2, 300), st.integers(0, 99)
)
def test_the_map_is_the_posteriors_peak_and_the_solvers_answer(laplace, scale, noise, rows, seed):
    prior, rows = Prior(laplace, scale), priors.evidence(1.5, noise, seed, rows)
    belief = (stats.laplace if laplace else stats.norm)(0, scale)

    def cost(w):
        residuals = rows.y - w * rows.x
        return -belief.logpdf(w) - stats.norm.logpdf(residuals - residuals.mean(), 0, noise).sum()

    peak = optimize.minimize_scalar(cost, (-1, 1), tol=1e-10).x
    assert rows.mode(prior) == pytest.approx(peak, abs=1e-5)
    assert rows.solved(prior) == pytest.approx(rows.mode(prior), abs=1e-10)


def test_only_the_laplace_prior_gives_zero_and_both_yield_to_the_rows():
    few = priors.evidence(1.5, 2.0, 0, 10)
    assert few.mode(Prior(True, 0.1)) == 0 != few.mode(Prior(False, 0.1))
    for laplace in (False, True):
        gap = np.abs(np.diff(priors.estimates(1.5, 2.0, 0, Prior(laplace, 1.0)))).ravel()
        assert gap[-1] < 0.03 < 0.3 < gap[priors.SIZES == 10]
