from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from genlab import NeighborsClassifier, NeighborsRegressor, PolynomialRegression, bias_variance
from genlab.data import CURVES


@pytest.mark.parametrize(
    ("model", "grid", "exact"),
    [
        (PolynomialRegression(), {"degree": range(16)}, True),
        (PolynomialRegression(12, penalty="l2"), {"alpha": [1e-4, 1, 100]}, True),
        (NeighborsRegressor(weights="distance"), {"n_neighbors": [1, 4, 20]}, True),
        (PolynomialRegression(12, penalty="l1"), {"alpha": [1e-3, 0.1]}, False),
    ],
)
def test_the_three_parts_add_up_to_the_measured_error(model, grid, exact):
    curve = replace(CURVES["sine"], noise=0.8, outliers=0.05)
    result = bias_variance(model, curve, grid, rows=40, draws=300)
    table = result.table
    gap = table["bias2"] + table["variance"] + table["noise"] - table["error"]
    assert result.exact == exact
    assert (gap.abs() < 3 * table["se"]).all()
    assert (table["se"] < 0.03 * table["error"]).all()


@pytest.mark.parametrize(("name", "degree"), [("line", 1), ("parabola", 2), ("cubic", 3)])
def test_bias_is_zero_from_the_true_degree_on_while_variance_grows(name, degree):
    table = bias_variance(PolynomialRegression(), name, {"degree": range(26)}, draws=2).table
    assert (table["bias2"][:degree] > 0.5).all()
    assert (table["bias2"][degree:] < 1e-20).all()
    assert table["variance"].is_monotonic_increasing


def test_textbook_variances():
    neighbors = bias_variance(NeighborsRegressor(), "sine", {"n_neighbors": [1, 5, 20]}, draws=2)
    assert neighbors.table["variance"].tolist() == pytest.approx([1, 1 / 5, 1 / 20])
    line = bias_variance(PolynomialRegression(), "line", {}, rows=50, draws=2)
    assert line.table["variance"][0] == pytest.approx(1 / 50 + 3 / (line.x**2).sum())


@pytest.mark.parametrize(
    "model",
    [
        PolynomialRegression(25),
        PolynomialRegression(40),
        PolynomialRegression(9, penalty="l2", standardize=False),
        NeighborsRegressor(4, weights="distance"),
    ],
)
def test_the_exact_route_predicts_what_a_fit_does(model):
    at = np.linspace(-3, 3, 14)
    result = bias_variance(model, "step", {}, rows=32, draws=2, at=at)
    for y, found in zip(result.targets, result.predictions[0], strict=True):
        expected = clone(model).fit(result.x[:, None], y).predict(at[:, None])
        np.testing.assert_allclose(found, expected, rtol=1e-8)


def test_any_estimator_gives_the_same_fits_by_sampling_with_its_bias_corrected():
    options = {"rows": 25, "draws": 30, "at": [-1.0, 2.5]}
    peer = make_pipeline(PolynomialFeatures(10), StandardScaler(), Ridge())
    sampled = bias_variance(peer, "line", {"ridge__alpha": [1e-6]}, **options)
    exact = bias_variance(
        PolynomialRegression(10, penalty="l2"), "line", {"alpha": [1e-6]}, **options
    )
    assert sampled.predictions == pytest.approx(exact.predictions, rel=1e-6)
    assert sampled.table["variance"][0] == pytest.approx(exact.table["variance"][0], rel=0.25)
    # Uncorrected, the sampled bias² would be variance/draws, where the truth is zero.
    tables = [
        bias_variance(
            peer, "line", {"ridge__alpha": [1e-6]}, rows=25, draws=4, random_state=seed
        ).table
        for seed in range(12)
    ]
    assert np.mean([table["bias2"] for table in tables]) < 0.4 * exact.table["variance"][0] / 4


@pytest.mark.parametrize(
    ("model", "generator", "options", "message"),
    [
        (PolynomialRegression(), "moons", {}, "generator must be one of 'line'"),
        (NeighborsClassifier(), "line", {}, "needs a regressor"),
        (PolynomialRegression(), "line", {"draws": 1}, "draws must be"),
        (PolynomialRegression(), "line", {"at": [np.nan]}, "at must hold finite"),
    ],
)
def test_bad_input_is_named(model, generator, options, message):
    with pytest.raises(ValueError, match=message):
        bias_variance(model, generator, {}, **options)
