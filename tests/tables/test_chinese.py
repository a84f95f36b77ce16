import re

import pandas as pd
import pytest

from genlab.language import speaking
from genlab.tables import limits, read, tidy
from genlab.tables.notes import listing

# The user's own words, and what must be typed as it is.
KEPT = re.compile(
    r"“.*?”|'.*?'|\w+_first=|decimal=|True|False|None|NA|UTC|MB|CSV|Excel|Parquet|PDF|HTML"
    r"|XML|JSON|SQLite|ARFF|(?i:utf-8)|pandas DataFrame|int"
)
GOOD = "a,b\n1,2\n3,4\n"
MESSY = [
    "Sales\n\ntown ;price;;price\nKöln;1.200,50 €;;(3)\n\nRome;950 €;;4\nrome ;?;;5\nSource: us",
    ",a,b\n0,1,2\n1,3\n,a,b\n2,5,inf\n",
    ",a,b\nx,1,2\ny,3,4\nz,5,6\nTotal,9,12\n",
    "1,2.5\n3,4.5\n7,1.5\n",
    "\nmass,time\nkg,s\n1,2\n3,4\n5,7\n",
    "left,,right,\nx,y,x,y\n1,2,3,4\n5,6,7,9\n3,1,2,2\n",
    'n,size,m\n"1,200.5",1,1\n2,2,2\nabout 3,3+,3\n4,3+,4\n5,1,5\n',
    "a,b,dob\n24/1/5,13/02/2024,15/03/55\n24/1/6,01/02/2024,1/1/60\n24/1/7,soon,\n24/1/8,2/2/2024,",
    "date,joined,at,us\n45322,45322,2024-01-31T10:30Z,1/31/24\n45352,45352,,2/1/24\n",
    "a,b,c\n1.4M,<0.5,21:46\n950K,1.5,24:19\n",
    "date,n\n13124,1\n21524,2\n",
    '"a,b"\n"1,2"\n"3,4"\n',
]
BAD = [
    *["", ",,\n,,\n", "a,b\n", "%PDF-1", "GIF89a", "SQLite format 3", "{\\rtf", "<html>", "[[1]]"],
    *["@relation r\n", "PK\x03\x04 cut", "PAR1\x15 cut", "Rar!\x1a", "\1\2\3" * 9],
    "We met today. It went well.\nPlease write soon.\nThank you.\n",
    GOOD + "5,6,7\n8,9\n",
    GOOD + "b,a\n5,6\n",
    GOOD + "\nc,d\n5,6\n7,8\n9,1\n2,2\n",
    'a,b\n"x, y",1\n"z,2\n',
    "a b c\n1.5 22 3\n4 5\n666 7 8\n",
    "a,b\n1,5,2,5\n3,5,4,5\n",
    "a;b\nx;1,234\n",
    "a,b\nx,01/02/2024\n",
    "a,b\nx,24-01-15\n",
    "a\n13/01/2024\n14/01/2024\n01/15/2024\n01/16/2024\n",
]
BAD_OPTIONS = [
    {"encoding": "klingon"},
    {"separator": ";;"},
    {"decimal": ";"},
    {"header": 0},
    {"header": 9},
    {"roles": {"a": "number"}},
]


def assert_chinese(text):
    assert re.search("[一-鿿]", text)
    assert not re.search(r"[A-Za-z]|[.:](?!\d)", KEPT.sub("", text)), text


def assert_alike(reader, *arguments, **options):
    english = reader(*arguments, **options)
    with speaking("zh"):
        chinese = reader(*arguments, **options)
    pd.testing.assert_frame_equal(chinese.frame, english.frame)
    assert chinese.roles == english.roles
    assert len(chinese.notes) == len(english.notes) > 0
    for note in chinese.notes:
        assert_chinese(note)


def assert_refused(reader, *arguments, **options):
    with speaking("zh"), pytest.raises(ValueError, match=r"。$") as raised:
        reader(*arguments, **options)
    assert_chinese(str(raised.value))


@pytest.mark.parametrize("text", MESSY)
def test_messy_text(text):
    assert_alike(read, text.encode())


def test_workbooks_and_frames(workbook):
    rows = [["k", "v"], ["a", 1], [None, 2], ["b", 3]]
    book = workbook(merge=["A2:A3"], Data=rows, Other=[])
    assert_alike(read, book, roles={"absent": "id", "v": "date"})
    assert_refused(read, book, sheet="Absent")
    assert_refused(read, book, sheet="Other")
    assert_alike(tidy, pd.DataFrame({" t": pd.to_timedelta([1, 2], "s")}, index=["x", "y"]))
    for frame in (5, pd.DataFrame(), pd.DataFrame({"a": []}), pd.DataFrame({"a": [1j]})):
        assert_refused(tidy, frame)


@pytest.mark.parametrize(
    "source", [*map(str.encode, BAD), "absent.csv", ".", "http://127.0.0.1", 5]
)
def test_bad_files(source):
    assert_refused(read, source)


@pytest.mark.parametrize("options", BAD_OPTIONS)
def test_bad_options(options):
    assert_refused(read, GOOD.encode(), **options)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert_refused(read, GOOD.encode())


def test_listing_follows_the_language():
    def lists():
        return [listing(""), listing("a"), listing("abc"), listing("abcd", most=2)]

    assert lists() == ["", "a", "a, b and c", "a, b and 2 more"]
    with speaking("zh"):
        assert lists() == ["", "a", "a、b和c", "a、b及另外 2 项"]
