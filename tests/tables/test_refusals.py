import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from genlab.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, limits, read, tidy

GOOD = b"a,b\n1,2\n3,4\n"


def zipped(name, content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, store_schema=False)
    return file.getvalue()


BAD = {
    "empty": [b"", b" \n\n"],
    "no table": [b",,\n,,\n"],
    "header but no rows": [b"a,b\n", b"a,b\n,\n"],
    "PDF": [b"%PDF-1.7\n1 0 obj"],
    "compressed": [gzip.compress(GOOD)],
    "HTML": [b"<!DOCTYPE html><table>"],
    "ARFF": [b"% about\n\n@RELATION r\n@attribute c {x,y}\n@data\n1,x\n"],
    "another order": [GOOD + b"b,a\n6,5\n"],
    "JSON": [b'[{"a": 1}]'],
    "damaged workbook": [b"PK\x03\x04 cut short", zipped("a.csv", GOOD)],
    "Parquet file is damaged": [parquet(a=[1, 2])[:-9]],
    "is not .* text": [np.random.default_rng(0).bytes(3000)],
    "Row 4 has 3 cells": [GOOD + b"5,6,7\n8,9\n"],
    "line 3 is not closed": [b'a,b\n"x, y",1\n"z,2\n'],
    "Line 3 has 2 of 3 cells": [b"a b c\n1.5 22 3\n4 5\n666 7 8\n"],
    "second table": [GOOD + b"\nc,d\n5,6\n7,8\n9,1\n2,2\n"],
    "2 names but": [b"a,b\n1,5,2,5\n3,5,4,5\n"],
    "not fetched": ["http://127.0.0.1/table.csv"],
    "Cannot open": ["no such file.csv"],
    "path, bytes or a file": [5],
}


@pytest.mark.parametrize(
    ("cause", "source"), [(c, s) for c in BAD for s in BAD[c]], ids=lambda x: str(x)[:20]
)
def test_bad_input_names_its_cause(cause, source):
    with pytest.raises(ValueError, match=cause):
        read(source)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"encoding": "klingon"}, "no text encoding"),
        ({"separator": ";;"}, "one character"),
        ({"decimal": ";"}, "decimal mark"),
        ({"header": 0}, "counted from 1"),
        ({"header": 9}, "Row 9"),
        ({"roles": {"a": "number"}}, "must be one of"),
    ],
)
def test_bad_options(option, cause):
    with pytest.raises(ValueError, match=cause):
        read(GOOD, **option)


def test_too_many_bytes(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match="500 MB"):
        read(path)


def test_too_many_rows():
    for source in (b"x\n" + b"1\n" * (MAX_ROWS + 2000), parquet(x=np.zeros(MAX_ROWS + 1, bool))):
        with pytest.raises(ValueError, match="5,000,000 rows"):
            read(source)


def test_the_row_limit_is_exact_and_ignores_breaks_within_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    rows = b'"x' + b"\n" * 500 + b'y",1\n'
    assert len(read(b"a,b\n" + rows * 3).frame) == 3
    with pytest.raises(ValueError, match="3 rows"):
        read(b"a,b\n" + rows * 4)


def test_too_many_columns():
    with pytest.raises(ValueError, match="10,000 columns"):
        read((b"1," * (MAX_COLUMNS + 5) + b"1\n") * 3)
    with pytest.raises(ValueError, match="10,000 columns"):
        tidy(pd.DataFrame(np.zeros((1, MAX_COLUMNS + 1))))


def test_short_rows_under_a_long_header():
    names = ",".join(f"x{j}" for j in range(1000))
    with pytest.raises(ValueError, match=r"limit of .* cells"):
        read((names + "\n" + "1,2\n" * 300_000).encode())


def test_small_files_that_unpack_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    for source in (
        zipped("xl/worksheets/sheet1.xml", b" " * 2**21),
        parquet(x=np.zeros(200_000)),
        parquet(x=["long " * 1000] * 1000),
    ):
        with pytest.raises(ValueError, match=r"unpacked .* 1 MB"):
            read(source)


def test_a_stray_cell_far_from_the_table(workbook):
    with pytest.raises(ValueError, match="stray cells"):
        read(workbook(Data=[["a"], [1], *[[]] * 9000, {"MZZ": 1}]))
