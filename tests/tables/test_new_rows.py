"""New rows are read as the first table was, or refused by name."""

import io
import json
from dataclasses import asdict

import numpy as np
import openpyxl
import pandas as pd
import pytest

from genlab.errors import InputError
from genlab.tables import AmbiguityError, ColumnFormat, read, read_new_rows, tidy

SHARES = np.random.default_rng(0).integers(2, 60, 50).tolist()


def as_file(cells, separator=","):
    return "\n".join([f"k{separator}x", *(f'a{separator}"{cell}"' for cell in cells)]).encode()


def as_percent_sheet(fractions):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["k", "x"])
    for row, fraction in enumerate(fractions, 2):
        book.active.append(["a", fraction])
        book.active.cell(row, 2).number_format = "0.0%"
    book.save(file)
    return file.getvalue()


FIRST = {
    "percent": as_file(f"{x}%" for x in SHARES),
    "percent format": as_percent_sheet(x / 100 for x in SHARES),
    "fractions": as_file(x / 100 for x in SHARES),
    "whole": as_file(SHARES),
    "thousands": as_file(f"{15 * x}K" for x in SHARES),
    "kilograms": as_file(f"{x} kg" for x in SHARES),
    "German": as_file((f"{x}.250,5 €" for x in SHARES), ";"),
    "durations": as_file(f"{x}:30" for x in SHARES),
    "British": as_file(pd.date_range("2018-01-01", periods=50).strftime("%d/%m/%y")),
    "codes": as_file(["02139", "10001", "06520"] * 9),
    "labels": as_file(["Yes", "No", "NA", "EU"] * 9),
    "flags": as_file([True, False] * 9),
}


def formats(first):
    """After a trip through JSON, as a saved study has them."""
    written = read(FIRST[first]).formats["x"]
    restored = ColumnFormat(**json.loads(json.dumps(asdict(written), allow_nan=False)))
    assert restored == written
    return {"x": restored}


@pytest.mark.parametrize(
    ("first", "cell", "expected"),
    [
        *(("percent", cell, 10) for cell in ("10%", "10", 10, 0.1)),
        *(("percent format", cell, 0.1) for cell in ("10%", "10", 10, 0.1)),
        ("fractions", "10%", 0.1),
        ("whole", "10%", 10),
        ("whole", "1.2K", 1200),
        *(("thousands", cell, 1100) for cell in ("1.1M", "1100K", 1_100_000, 1100)),
        *(("kilograms", cell, 7) for cell in ("7", "7kg")),
        *(("German", cell, 4000) for cell in ("4.000", "4.000,00 €", 4000)),
        ("German", "4.5", 4.5),
        ("durations", "21:46", 1306),
        *(("British", cell, pd.Timestamp("2018-08-01")) for cell in ("01/08/18", "2018-08-01")),
        *(("codes", cell, "02139") for cell in (2139, 2139.0, "02139")),
        ("codes", 501, "00501"),
        ("labels", "yes ", "Yes"),
        ("labels", "NA", "NA"),
        *(("flags", cell, "True") for cell in (True, "TRUE", 1)),
    ],
)
def test_files_frames_and_typed_values_are_converted_alike(first, cell, expected):
    for rows in ({"x": cell}, pd.DataFrame({"x": [cell]}), as_file([cell])):
        assert read_new_rows(rows, formats(first)).frame["x"].tolist() == [expected]


@pytest.mark.parametrize(
    ("first", "cell"),
    [
        ("kilograms", "7 lb"),
        ("kilograms", "heavy"),
        ("whole", "3 months"),
        ("whole", "5 m"),
        ("German", "$5"),
        ("percent", "0.59"),
        ("British", "soon"),
        ("British", "31/02/18"),
    ],
)
def test_what_cannot_be_reconciled_is_refused_by_name(first, cell):
    written = formats(first)
    if first == "percent":
        written = read(as_file(["0.5%", "70%"])).formats
    with pytest.raises(InputError, match=f"“x”.*“{cell.replace('$', '.')}”"):
        read_new_rows({"x": cell}, written)


def test_a_percent_format_in_the_new_rows():
    new = read_new_rows(as_percent_sheet([0.1, 0.305]), formats("percent"))
    assert new.frame["x"].tolist() == [10, 30.5]
    assert new.cells["x"].tolist() == ["10%", "30.5%"]


def test_another_day_order_is_asked_for():
    rows = as_file(["01/13/2018", "01/02/2018"])
    with pytest.raises(AmbiguityError, match="01/13/2018"):
        read_new_rows(rows, formats("British"))
    assert read_new_rows(rows, formats("British"), day_first=False).frame["x"][1].day == 2


def test_the_cells_come_back_as_written_and_other_columns_raise_nothing():
    text = "at;x;code;day\n13:07:50;1.200,50 €;007;01/02/2024\n09:00:00;NA;010;03/04/2024\n"
    new = read_new_rows(text.encode("cp1252"), formats("German") | {"y": ColumnFormat()})
    assert new.cells.to_csv(sep=";", index=False, lineterminator="\n") == text
    np.testing.assert_array_equal(new.frame, [[1200.5], [np.nan]])


def test_the_new_rows_have_their_own_sheet(workbook):
    book = workbook(Old=[["x"], [1], [2]], New=[["x"], [5], [7]])
    assert read_new_rows(book, formats("whole"), sheet="New").frame["x"].tolist() == [5, 7]


@pytest.mark.parametrize("first", FIRST)
def test_a_table_read_as_its_own_new_rows_is_unchanged(first):
    reading = read(FIRST[first])
    for rows in (FIRST[first], reading.frame):
        pd.testing.assert_frame_equal(read_new_rows(rows, reading.formats).frame, reading.frame)


def test_the_original_types_are_recorded():
    frame = pd.DataFrame({"bool": [True, False], "int": [1, 2], "float": [1.0, 2], "str": [*"ab"]})
    assert [written.dtype for written in tidy(frame).formats.values()] == list(frame)


@pytest.mark.parametrize(
    ("first", "new", "name", "expected"),
    [
        ("percent_train.xlsx", "percent_new.csv", "discount", [0.1, 0.3, 0.5]),
        ("percent_train_text.csv", "percent_new.xlsx", "discount", [10, 30, 50]),
        ("unit_train.csv", "unit_new.csv", "volume", [1100, 1200]),
        ("uk.csv", "uk_new.csv", "day", list(pd.date_range("2018-08-01", periods=3))),
        ("rent.csv", "rent_new_cp1252.csv", "Fläche", [94.1, 153.3, 44.5, 153.1]),
    ],
)
def test_pairs_of_shared_tables(shared, first, new, name, expected):
    written = read(shared / "cases" / first).formats
    assert read_new_rows(shared / "cases" / new, written).frame[name][:4].tolist() == expected
