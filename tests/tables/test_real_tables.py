import json
from functools import cache

import numpy as np
import pandas as pd
import pytest

from genlab.tables import infer_roles, read, tidy

FILES = [
    "AM_strains_utf16.csv",
    "Telco-Customer-Churn.csv",
    "auto-mpg.data",
    "bike_day.csv",
    "gasoline.csv",
    "parkinsons_updrs.csv",
    "penguins.csv",
    "sonar.csv",
    "supermarkt_sales.xlsx",
    "tianjin_rent_gbk.csv",
    "tianjin_rent_raw_gbk.csv",
    "winequality-red-decimal-comma.csv",
    "winequality-red.csv",
]
AUTO = "mpg cylinders displacement horsepower weight acceleration year origin name"
UNWRITTEN_NAMES = {"auto-mpg.data": AUTO.split(), "sonar.csv": [*map(str, range(60)), "label"]}


@pytest.fixture(scope="module")
def table(shared):
    return cache(lambda file: read(shared / "tables" / file))


@pytest.fixture(scope="module")
def described(shared):
    text = (shared / "tables" / "tables.json").read_text(encoding="utf-8")
    return {entry["file"]: entry for entry in json.loads(text)}


@pytest.mark.parametrize("file", FILES)
def test_rows_numbers_gaps_and_roles_are_as_described(table, described, file):
    reading, facts = table(file), described[file]
    frame = reading.frame.set_axis(UNWRITTEN_NAMES.get(file, reading.frame.columns), axis=1)
    roles = dict(zip(frame, reading.roles.values(), strict=True))
    assert frame.shape == (facts["rows"], facts["columns"])
    gaps = {name: count for name, count in frame.isna().sum().items() if count}
    assert gaps == {name.strip(): count for name, count in facts["missing"].items()}
    assert frame.duplicated().sum() == facts["duplicate_rows"]
    if facts["classes"]:
        assert frame[facts["target"]].value_counts().to_dict() == facts["classes"]

    numeric = facts["numeric"]
    if isinstance(numeric, int):
        numeric = frame.columns.drop(facts["target"])
    for name in [*numeric, *facts.get("numbers_with_units", [])]:
        assert frame[name].dtype == np.float64
        assert roles[name] == ("constant" if name in facts["constant"] else "numeric")
    for name in set(facts["categorical"]) - set(facts["constant"]):
        assert roles[name] == ("numeric" if frame[name].dtype.kind == "f" else "category")
    if facts["target"]:  # the one table without is all free text, where the roles are moot
        for role in ("id", "date", "text", "constant"):
            assert [name for name in frame if roles[name] == role] == facts[role]


@pytest.mark.parametrize("file", ["bike_day.csv", "parkinsons_updrs.csv", "gasoline.csv"])
def test_numbers_equal_those_of_pandas(shared, table, file):
    expected = pd.read_csv(shared / "tables" / file).select_dtypes("number")
    np.testing.assert_allclose(table(file).frame[expected.columns], expected, rtol=1e-15)


def test_both_wine_files_give_the_same_values(table):
    commas = table("winequality-red-decimal-comma.csv").frame.drop(columns="Id")
    pd.testing.assert_frame_equal(commas, table("winequality-red.csv").frame, check_exact=True)


def test_rents_with_units_equal_the_cleaned_ones(table):
    names = ["月租", "面积", "室", "厅", "卫", "总楼层"]
    raw, cleaned = table("tianjin_rent_raw_gbk.csv"), table("tianjin_rent_gbk.csv")
    pd.testing.assert_frame_equal(raw.frame[names], cleaned.frame[names])


@pytest.mark.parametrize("file", ["penguins.csv", "supermarkt_sales.xlsx", "auto-mpg.data"])
def test_a_reading_is_tidy_and_its_options_reproduce_it(shared, table, file):
    first = table(file)
    names = ("sheet", "encoding", "separator", "decimal", "header", "day_first", "roles")
    again = read(shared / "tables" / file, **{name: getattr(first, name) for name in names})
    pd.testing.assert_frame_equal(again.frame, first.frame)
    pd.testing.assert_frame_equal(tidy(first.frame).frame, first.frame)
    assert infer_roles(first.frame) == first.roles
