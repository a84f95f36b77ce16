import numpy as np
import pandas as pd
import pytest

from genlab.tables import infer_roles

ROWS = np.arange(120)
CASES = [
    ("n", ROWS + 1, "id"),
    ("n", ROWS[::-1], "id"),
    ("PID", 526301100 + ROWS**2 * 37, "id"),
    ("parcel", 5263011001 + ROWS**2 * 37, "id"),
    ("timestamp", 1706659201 + ROWS**2 * 37, "numeric"),
    ("revenue", 5263011001 + ROWS**2 * 37, "numeric"),
    ("year", ROWS + 1900, "numeric"),
    ("subject#", ROWS // 30, "id"),
    ("PatientID", ROWS // 10, "id"),
    ("subject", ROWS // 10, "id"),
    ("shop_id", ROWS // 10, "id"),
    ("colour_id", ROWS % 3, "numeric"),
    ("member", ROWS % 2, "numeric"),
    ("number of patients", ROWS % 17, "numeric"),
    ("paid", ROWS * 7 % 50, "numeric"),
    ("NO", ROWS % 40, "numeric"),
    ("price", ROWS * 1013 + 100_000, "numeric"),
    ("x", 4e9 + ROWS / 1000, "numeric"),
    ("x", np.full(120, 14.62), "constant"),
    ("x", np.full(120, np.nan), "constant"),
    ("x", ["a"] * 120, "constant"),
    ("ticked", ["x", None] * 60, "category"),
    ("subject", ["Maths", "Art", "Latin"] * 40, "category"),
    ("who", [f"S{i // 4:02}" for i in ROWS], "id"),
    ("ref", [f"{i * 37}-QX" for i in ROWS], "id"),
    ("grade", ["A1", "A2", "B1"] * 40, "category"),
    ("remark", [f"seen on visit {i} here" for i in ROWS], "text"),
    ("flag", ROWS % 2 == 0, "category"),
    ("when", pd.date_range("2024-01-01", periods=120), "date"),
]


@pytest.mark.parametrize(("name", "values", "role"), CASES)
def test_role(name, values, role):
    assert infer_roles(pd.DataFrame({name: values, "a": 0.5, "b": 1.5}))[name] == role


def test_the_only_input_is_no_row_counter():
    assert infer_roles(pd.DataFrame({"x": ROWS, "y": ROWS**2}))["x"] == "numeric"
