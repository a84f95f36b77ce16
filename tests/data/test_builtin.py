import numpy as np
import pytest

from genlab.data import DATASETS, load
from genlab.errors import InputError

# Rows, columns and classes, as their sources give them.
SIZES = {
    "digits": (1797, 64, 10),
    "diabetes": (442, 10, 0),
    "cancer": (569, 30, 2),
    "iris": (150, 4, 3),
    "mpg": (392, 6, 0),
    "penguins": (342, 4, 3),
}


@pytest.mark.parametrize("name", DATASETS)
def test_complete_credited_and_read_only(name):
    data = load(name)
    assert (*data.X.shape, len(data.classes)) == SIZES[name]
    assert len(data.columns) == data.X.shape[1]
    assert np.isfinite(data.X).all()
    assert "via" in data.credit
    if data.classes:
        assert set(data.y) == set(range(len(data.classes)))
    with pytest.raises(ValueError, match="read-only"):
        data.X[0, 0] = 0


def test_original_units_and_labels():
    cars, birds = load("mpg"), load("penguins")
    assert [*cars.X[0], cars.y[0]] == [8, 307, 130, 3504, 12, 1970, 18]
    assert load("diabetes").select("bmi", "age").take([0]).X.tolist() == [[32.1, 59]]
    counts = dict(zip(birds.classes, np.bincount(birds.y), strict=True))
    assert counts == {"Adelie": 151, "Chinstrap": 68, "Gentoo": 123}


def test_auto_mpg_matches_the_statlib_file(shared):
    lines = (shared / "tables" / "auto-mpg.data").read_text().splitlines()
    table = np.array([line.split()[:7] for line in lines if "?" not in line], dtype=float)
    cars = load("mpg")
    np.testing.assert_array_equal(cars.y, table[:, 0])
    np.testing.assert_allclose(cars.X, table[:, 1:] + [0, 0, 0, 0, 0, 1900], atol=0.051)


def test_an_unknown_name():
    with pytest.raises(ValueError, match="no data set 'cars': choose from digits"):
        load("cars")


def test_an_unknown_column_is_named_beside_the_known_ones():
    with pytest.raises(InputError, match=r"'power'.*horsepower"):
        load("mpg").select("power")
