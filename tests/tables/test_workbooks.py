import datetime as dt
from pathlib import Path

import pandas as pd
import pytest

from genlab.tables import read, sheet_names

NAMES = ["town", "size", "price", "sold"]
ROWS = [
    ["Köln", 1.234, 1200, dt.datetime(2024, 1, 31)],
    ["Köln", 2.25, 950, dt.datetime(2024, 2, 1)],
    ["Paris", 3.5, 3100, dt.datetime(2024, 2, 2)],
    ["Rome", 4.75, 2500, dt.datetime(2024, 2, 3, 10, 30)],
]
TABLE = pd.DataFrame(ROWS, columns=NAMES).astype({"price": float})
NOTES = [["Read me"], ["Prices are before tax."]]
WAYS = {
    "clean": {"Data": [NAMES, *ROWS]},
    "offset": {"Data": [[], [None, "Sales"], [], *([None, *row] for row in [NAMES, *ROWS])]},
    "merged title": {"Data": [["Sales"], NAMES, *ROWS], "merge": ["A1:D1"]},
    "merged labels": {"Data": [NAMES, *ROWS], "merge": ["A2:A3"]},
    "notes first": {"Notes": NOTES, "Data": [NAMES, *ROWS]},
    "hidden first": {"Old": [NAMES, *ROWS, *ROWS], "Data": [NAMES, *ROWS], "hide": ["Old"]},
    "total": {"Data": [NAMES, *ROWS, ["Total", 11.734, 7750]]},
    "total never calculated": {"Data": [NAMES, *ROWS, ["Total", "=SUM(B2:B5)"]]},
    "repeated header": {"Data": [NAMES, *ROWS[:2], [], NAMES, *ROWS[2:]]},
    "all as text": {"Data": [NAMES, *([str(cell) for cell in row] for row in ROWS)]},
    "some as text": {"Data": [NAMES, ROWS[0], ["Köln", "2,25", "€950", "1 Feb 2024"], *ROWS[2:]]},
}


@pytest.mark.parametrize("way", WAYS)
def test_reads_as_the_clean_sheet(workbook, way):
    reading = read(workbook(**WAYS[way]))
    pd.testing.assert_frame_equal(reading.frame, TABLE)
    assert (reading.format, reading.sheet) == ("workbook", "Data")


def test_the_old_excel_format():
    """The file holds ROWS, with the first two towns merged."""
    pd.testing.assert_frame_equal(read(Path(__file__).with_name("towns.xls")).frame, TABLE)


def test_the_open_document_format(ods):
    def cell(value):
        if isinstance(value, str):
            inside = f'"string"><text:p>{value}</text:p>'
        elif isinstance(value, dt.datetime):
            inside = f'"date" office:date-value="{value.isoformat()}">'
        else:
            inside = f'"float" office:value="{value}">'
        return f"<table:table-cell office:value-type={inside}</table:table-cell>"

    # LibreOffice pads a formatted sheet to its full size.
    pad = '<table:table-cell table:number-columns-repeated="16380"/></table:table-row>'
    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}{pad}" for row in [NAMES, *ROWS])
    rows += f'<table:table-row table:number-rows-repeated="1048571">{pad}'
    pd.testing.assert_frame_equal(read(ods(rows)).frame, TABLE)


def test_a_sheet_can_be_chosen(workbook):
    book = workbook(Data=[NAMES, *ROWS], Other=[["x"], [1], [3]])
    assert read(book).sheets == sheet_names(book) == ("Data", "Other")
    assert sheet_names(b"a,b\n1,2\n") == ()
    assert read(book, sheet="Other").frame["x"].tolist() == [1, 3]
    with pytest.raises(ValueError, match=r"no sheet “Dta”.*“Data” and “Other”"):
        read(book, sheet="Dta")


def test_errors_flags_times_and_codes(workbook):
    rows = [
        ["x", "ok", "at", "zip"],
        [1.5, True, dt.time(9, 30), "02134"],
        ["#DIV/0!", False, dt.time(14), 10001],
    ]
    reading = read(workbook(Data=rows))
    assert reading.frame["x"].isna().tolist() == [False, True]
    assert reading.frame["ok"].tolist() == ["True", "False"]
    assert reading.frame["at"].dt.hour.tolist() == [9, 14]
    assert reading.frame["zip"].tolist() == ["02134", "10001"]
    assert "1 cell in “x”" in reading.notes[0]


def test_a_duration_too_long_for_python(workbook):
    with pytest.raises(ValueError, match="too large for its format"):
        read(workbook(Data=[["wait"], [dt.timedelta.max]]))


def test_merged_names_span_their_columns(workbook):
    rows = [
        ["k", "A", None, "B"],
        [None, "lo", "hi", "lo", "hi"],
        ["a", 1, 2, 3, 4],
        ["b", 5, 6, 7, 8],
    ]
    frame = read(workbook(Data=rows, merge=["A1:A2", "B1:C1", "D1:E1"])).frame
    assert list(frame) == ["k", "A lo", "A hi", "B lo", "B hi"]
