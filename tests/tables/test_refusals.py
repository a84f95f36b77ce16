import gzip

import numpy as np
import pyarrow as pa
import pytest

from genlab.tables import read

GOOD = b"a,b\n1,2\n3,4\n"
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
    "damaged workbook": [b"PK\x03\x04 cut short"],
    "is not .* text": [np.random.default_rng(0).bytes(3000)],
    "Row 4 has more cells": [GOOD + b"5,6,7\n8,9\n"],
    "row 3 is never closed": [b'a,b\n"x, y",1\n"z,2\n', b'a,b\n0,w\n1,"big\n2,x\n3,"y"\n4,z\n'],
    "does not look like a table": [
        b"Hello Ann,\n\nThe figures came today, at last. They look fine.\nCall me, please.\n\nBo",
        b"Minutes\nWe met on 3 May and spoke about the 2 new shops.\nNobody had the numbers.\n",
        "各位同事：\n昨天的会议已经结束，请大家再看一遍数据。\n周五之前请回复。\n".encode(),
    ],
    "Line 3 has 2 of 3 cells": [
        b"a b c\n1.5 22 3\n4 5\n666 7 8\n",
        b"town     a    b\nRome     1    2\nOslo          4\nBern     5    6\n",
        b"town       a    b\nRome       1    2\nNew York        4\nLos Altos  5    6\n",
    ],
    "second table": [GOOD + b"\nc,d\n5,6\n7,8\n9,1\n2,2\n"],
    "Row 2 has more cells": [b"a,b\n1,5,2,5\n3,5,4,5\n"],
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


def test_packed_files_that_hold_no_table(zipped, parquet):
    for source, cause in (
        (zipped({"a.csv": GOOD}), "archive or document of another kind"),
        (zipped({"xl/workbook.bin": b""}), "xlsb"),
        (parquet(a=[1, 2])[:-9], "Parquet file is damaged"),
        (parquet(a=pa.array([b"\xff"]).view(pa.string())), "Parquet file is damaged"),
    ):
        with pytest.raises(ValueError, match=cause):
            read(source)


def test_the_content_counts_and_not_the_name(tmp_path):
    (path := tmp_path / "table.csv").write_bytes(BAD["PDF"][0])
    with pytest.raises(ValueError, match="is a PDF document"):
        read(path)
