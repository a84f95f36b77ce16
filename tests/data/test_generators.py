import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from genlab import PolynomialRegression
from genlab.data import CURVES, SHAPES, generate
from genlab.data.generators import generator
from genlab.errors import InputError


@pytest.mark.parametrize(
    ("name", "seed", "truth"), [("line", 42, [0.5, 3]), ("parabola", 666, [0.5, 1, 2])]
)
def test_the_classic_recipes(name, seed, truth):
    rng = np.random.RandomState(seed)
    x = rng.uniform(-3, 3, 100)
    np.testing.assert_array_equal(generate(name).X[:, 0], x)
    np.testing.assert_allclose(generate(name).y, np.polyval(truth, x) + rng.normal(0, 1, 100))


@pytest.mark.parametrize("name", [*CURVES, *SHAPES])
def test_the_seed_alone_decides_the_sample(name):
    first, again, other = (generate(name, rows=31, seed=seed) for seed in (3, 3, 4))
    assert len(first) == 31
    np.testing.assert_array_equal(first.X, again.X)
    np.testing.assert_array_equal(first.y, again.y)
    assert not np.allclose(first.X, other.X)


@pytest.mark.parametrize("name", CURVES)
def test_true_error_and_noise_floor_against_fresh_rows(name):
    curve = generator(name, noise=0.7, outliers=0.1)
    train, fresh = curve.sample(60, 0), curve.sample(200_000, 1)
    fits = PolynomialRegression().solve(train.X, train.y, degree=[0, 1, 5])
    errors = (np.vstack([fits.predict(fresh.X), curve.truth(fresh.X[:, 0])]) - fresh.y) ** 2
    exact = [*curve.true_error(fits.predict), curve.noise_floor]
    assert (abs(errors.mean(axis=1) - exact) < 4 * errors.std(axis=1) / np.sqrt(len(fresh))).all()


def test_true_error_is_exact_at_degree_100():
    step = generator("step", noise=0)
    # The mean of (u**100 - 2·sign(u))² for u uniform on -1 to 1.
    assert step.true_error(lambda X: (X.T / 3) ** 100) == pytest.approx([4 + 1 / 201], rel=1e-12)


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_are_balanced_and_separable_until_labels_flip(name):
    train = generate(name, rows=400, noise=0)
    model = KNeighborsClassifier(1).fit(train.X, train.y)
    assert train.y.sum() == 200
    for outliers in (0, 0.2):
        fresh = generate(name, rows=4000, noise=0, outliers=outliers, seed=1)
        assert model.score(fresh.X, fresh.y) == pytest.approx(1 - outliers, abs=0.02)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("spiral", {}, "no generator 'spiral': choose from line"),
        ("line", {"rows": 0}, "rows must be 1 or more"),
        ("line", {"noise": np.nan}, "noise must be 0 or more"),
        ("moons", {"outliers": 2}, "outliers must be a share"),
    ],
)
def test_bad_settings(name, options, message):
    with pytest.raises(ValueError, match=message):
        generate(name, **options)


@pytest.mark.parametrize("name", ["sine", "moons"])
@pytest.mark.parametrize(
    "bad", [{"seed": -1}, {"seed": 2**32}, {"seed": 0.5}, {"rows": 2.5}, {"noise": "1"}], ids=str
)
def test_a_bad_argument_is_named(name, bad):
    with pytest.raises(InputError, match=f"^{next(iter(bad))} must"):
        generate(name, **bad)
