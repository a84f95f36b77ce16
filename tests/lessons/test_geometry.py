import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genlab.lessons.geometry import compute as geometry
from genlab.lessons.geometry.compute import QuadraticLoss

weights = st.integers(-280, 280).map(lambda n: n / 100)
quadratics = st.builds(QuadraticLoss, weights, weights, st.floats(-0.95, 0.95))
ratios, alphas = st.sampled_from([0, 0.3, 1]), st.floats(0.01, 3)


@given(quadratics, ratios, alphas)
def test_the_solvers_point_is_the_lowest_on_the_drawn_shape(quadratic, ratio, alpha):
    found, angles = (
        geometry.penalised_fit(quadratic, ratio, alpha),
        np.linspace(0, 2 * np.pi, 40_001),
    )
    edge = geometry.outline(ratio, found.budget, np.column_stack([np.cos(angles), np.sin(angles)]))
    assert np.allclose(geometry.penalty(edge, ratio), found.budget)
    assert edge[quadratic.loss(edge).argmin()] == pytest.approx(found.solution, abs=2e-3)
    level = float(quadratic.loss(found.solution))
    assert np.allclose(quadratic.loss(quadratic.contour(level)), level)


def inside(point, outline):
    (x, y), (x0, y0), (x1, y1) = point, outline.T, np.roll(outline, 1, axis=0).T
    spans = (y0 > y) != (y1 > y)
    return bool((x < (x0 + (y - y0) * (x1 - x0) / np.where(spans, y1 - y0, 1)))[spans].sum() % 2)


def test_the_shading_is_exactly_where_the_solver_gives_a_zero():
    rng, zeros = np.random.default_rng(0), 0
    for _ in range(400):
        quadratic = QuadraticLoss(*rng.uniform(-2.8, 2.8, 2), rng.uniform(-0.95, 0.95))
        ratio, alpha = rng.choice([0.3, 1]), rng.uniform(0.1, 2)
        zero = quadratic.solve(ratio, [alpha])[0, ::-1] == 0
        assert [
            inside(quadratic.optimum, region)
            for region in geometry.zero_regions(quadratic, ratio, alpha)
        ] == zero.tolist()
        zeros += zero.any()
    assert 100 < zeros < 350


def test_the_subgradient_jitters_where_the_proximal_step_lands_on_zero():
    quadratic = QuadraticLoss(2.0, 0.7, 0.2)
    rough, clean = (
        geometry.walk(quadratic, 1.0, 1.0, 0.15, proximal)[-20:] for proximal in (False, True)
    )
    assert (clean[:, 1] == 0).all()
    assert clean[-1] == pytest.approx(
        geometry.penalised_fit(quadratic, 1.0, 1.0).solution, abs=1e-3
    )
    assert rough[:, 1].min() < 0 < rough[:, 1].max()
    assert (rough[:, 1] != 0).all()
    decayed = geometry.walk(quadratic, 0.0, 1.0, 0.15, False)[-1]
    assert decayed == pytest.approx(geometry.penalised_fit(quadratic, 0.0, 1.0).solution, abs=1e-6)
