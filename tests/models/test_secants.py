"""The two loops, against the BFGS formula written out as matrices."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from genlab.models.logistic.kernels import correct
from genlab.models.logistic.secants import MEMORY, Secants


@pytest.mark.parametrize("steps", [0, 1, 5, MEMORY + 7])
def test_the_latest_steps_correct_the_inverse_as_bfgs_does(steps):
    rng = np.random.default_rng(steps)
    root, ridge, b = rng.normal(size=(30, 12)), rng.random(4), rng.normal(size=(3, 4))
    truth, moves, secants = root.T @ root, rng.normal(size=(steps, 12)), Secants(12)
    for moved in moves:
        secants.learn(moved, truth @ moved)
        secants.learn(moved, -moved)  # no convex loss turns this way
    secants.add_ridge(ridge)
    hessian = np.eye(12)
    for moved in moves[-MEMORY:]:
        correct(hessian, moved, truth @ moved + np.tile(ridge, 3) * moved, hessian @ moved)
    step = secants.solve(np.copy, b)
    assert_allclose(hessian @ step.ravel(), b.ravel(), rtol=1e-9)
    if steps:
        moved, turned = secants.latest()
        assert_allclose(turned, (truth + np.diag(np.tile(ridge, 3))) @ moves[-1])
        assert_allclose(secants.solve(np.copy, turned), moved)


def test_a_step_that_only_the_ridge_bent_is_dropped_with_it():
    secants = Secants(2)
    secants.learn(np.array([1.0, 0]), np.array([1.0, 0]))
    secants.learn(np.array([0, 1.0]), np.array([0, 3.0]))
    secants.add_ridge(-np.ones(2))
    assert secants.count == 1
    assert_allclose(secants.latest(), [[0, 1], [0, 2]])
