import io
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from genlab.tables import read, tidy


@pytest.fixture
def frame():
    return pd.DataFrame(
        {
            " a ": [1.5, np.inf, 2.5],
            "single": np.float32([0.5, 1.5, 2.5]),
            "count": pd.array([1, None, 3], dtype="Int64"),
            "money": [Decimal("1.234"), None, Decimal("2")],
            "text": ["1,5", "?", "2,5"],
            "day": ["31/01/2024", "", "01/02/2024"],
            "zoned": pd.date_range("2024-01-01", periods=3, tz="Europe/Paris"),
            "wait": pd.to_timedelta([1, 2, 3], unit="min"),
            "label": ["Yes", "yes ", "Yes"],
            "flag": [True, False, True],
            "level": pd.Categorical([1, 2, None]),
            "key": [2**60, 2**60 + 1, 2**60 + 2],
        },
        index=[7, 3, 9],
    )


def test_a_frame_is_treated_as_a_file_and_left_unchanged(frame):
    before = frame.copy()
    expected = pd.DataFrame(
        {
            "a": [1.5, np.nan, 2.5],
            "single": [0.5, 1.5, 2.5],
            "count": [1, np.nan, 3],
            "money": [1.234, np.nan, 2],
            "text": [1.5, np.nan, 2.5],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
            "zoned": pd.date_range("2023-12-31 23:00", periods=3),
            "wait": [60.0, 120, 180],
            "label": ["Yes"] * 3,
            "flag": ["True", "False", "True"],
            "level": ["1", "2", None],
            "key": [str(2**60 + i) for i in range(3)],
        }
    )
    pd.testing.assert_frame_equal(tidy(frame).frame, expected)
    pd.testing.assert_frame_equal(frame, before)


def test_parquet_reads_as_its_frame(frame):
    frame["level"] = pd.Categorical(["1", "2", None])
    frame["lists"] = [[1], [2, 3], None]
    expected = tidy(frame).frame.assign(lists=["[1]", "[2 3]", None])
    reading = read(io.BytesIO(frame.to_parquet()))
    assert reading.format == "parquet"
    pd.testing.assert_frame_equal(reading.frame, expected)


def test_single_precision_and_infinities_in_parquet(parquet):
    frame = read(parquet(x=np.float32([0.1, np.inf, 16_777_216]))).frame
    np.testing.assert_array_equal(frame["x"], [13_421_773 / 2**27, np.nan, 2**24], strict=True)


@pytest.mark.parametrize("kind", [int, Decimal])
def test_long_keys_beside_a_gap_keep_their_digits(parquet, kind):
    frame = read(parquet(key=[kind(2**60 + 1), None, kind(2**60)])).frame
    assert frame["key"].dropna().tolist() == [str(2**60 + 1), str(2**60)]


@pytest.mark.parametrize("kind", [pa.date32(), pa.timestamp("ms")])
def test_dates_past_any_calendar(parquet, kind):
    with pytest.raises(ValueError, match="“day” holds dates outside"):
        read(parquet(day=pa.array([2 ** (kind.bit_width - 20) * 999, 1], kind)))


def test_names_stay_as_written_in_every_format(parquet, workbook):
    names = ["<b>x</b>", "**y** [a](b)", "$z$", 'say "hi"', "it's", "two\nlines", "=1+1"]
    frame = pd.DataFrame([np.arange(7) % 3 + 0.5], columns=names)
    book = workbook(Data=[[f" {name}" for name in names], list(frame.iloc[0])])  # no formula
    for source in (frame.to_csv(index=False).encode(), parquet(**frame), book):
        pd.testing.assert_frame_equal(read(source).frame, frame)


def test_clean_floats_are_shared_until_written_to():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 3)))
    tidied = tidy(frame).frame
    assert list(tidied) == ["0", "1", "2"]
    assert np.shares_memory(tidied["1"].to_numpy(), frame[1].to_numpy())
    tidied.loc[0, "1"] = 99.0
    assert frame.loc[0, 1] != 99


def test_a_meaningful_index_becomes_a_column():
    frame = pd.DataFrame({"x": [1.5, 2.5]}, index=pd.date_range("2024-01-01", periods=2, name="t"))
    assert tidy(frame).roles == {"t": "date", "x": "numeric"}


def test_names_of_any_kind_become_unique_text():
    assert list(tidy(pd.DataFrame([[1, 2, 3]], columns=[1, "1", ""])).frame) == [
        "1",
        "1 (2)",
        "column 3",
    ]
    levels = pd.MultiIndex.from_tuples([("a", "lo"), ("a", "hi")])
    assert list(tidy(pd.DataFrame([[1, 2]], columns=levels)).frame) == ["a lo", "a hi"]
