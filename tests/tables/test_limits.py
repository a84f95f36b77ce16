import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from genlab.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, limits, read, tidy

# Reading any of the files in full would pass a cap, and that ends the process.
CAPPED = """
import resource, sys
import psutil
from genlab.tables import read
room = psutil.Process().memory_info().data + 2**29
resource.setrlimit(resource.RLIMIT_DATA, (room, room))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in sys.argv[1:]:
    try:
        print(read(path).frame.shape)
    except ValueError as error:
        print(error)
"""
SHEET = "xl/worksheets/sheet1.xml"
REPEATED = """<table:table-row table:number-rows-repeated="{}"><table:table-cell
 table:number-columns-repeated="{}" office:value-type="string"><text:p>{}</text:p>
</table:table-cell></table:table-row>"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_files_past_each_limit_are_refused_under_a_cap(tmp_path, workbook, zipped, parquet, ods):
    shared = {
        "xl/sharedStrings.xml": "<sst><si><t>" + "long " * 6000 + "</t></si></sst>",
        SHEET: '<row><c t="s"><v>0</v></c></row>' * 40_000,
    }
    names = ",".join(f"x{j}" for j in range(1000))
    files = {
        "bytes": (b"", "file is larger than the limit of 500 MB"),
        "bomb": (b"", "unpacked workbook is larger"),
        "rows": (b"x\n" + b"1\n" * (MAX_ROWS + 2000), "5,000,000 rows"),
        "ragged rows": (b"x,y\r1,2\r" + b"1\r" * (MAX_ROWS + 2000), "5,000,000 rows"),
        "packed rows": (parquet(x=pa.nulls(MAX_ROWS + 1, pa.bool_())), "5,000,000 rows"),
        "columns": ((b"1," * (MAX_COLUMNS + 5) + b"1\n") * 3, "10,000 columns"),
        "cells": ((names + "\n" + "1,2\n" * 300_000).encode(), "262,144,000 cells"),
        "far cell": (workbook(Data=[["a"], [1], *[[]] * 9000, {"MZZ": 1}]), "stray cells"),
        "shared text": (zipped(shared), "unpacked workbook is larger"),
        "repeated cells": (ods(REPEATED.format(10**6, 90, "x")), "stray cells"),
        "repeated text": (ods(REPEATED.format(10**6, 9, "x" * 999)), "unpacked workbook is larger"),
    }
    for name, (content, _cause) in files.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "bytes").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with zipfile.ZipFile(tmp_path / "bomb", "w") as archive:
        archive.writestr(SHEET, " ")
        archive.getinfo(SHEET).file_size = 2**30  # as it declares; to pack that much takes seconds
    said = subprocess.check_output([sys.executable, "-c", CAPPED, *files], cwd=tmp_path, text=True)
    for sentence, (_content, cause) in zip(said.splitlines(), files.values(), strict=True):
        assert cause in sentence


def test_the_row_limit_is_exact_and_ignores_breaks_within_cells(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    rows = b'"x' + b"\n" * 500 + b'y",1\n'
    assert len(read(b"a,b\n" + rows * 3).frame) == 3
    with pytest.raises(ValueError, match="3 rows"):
        read(b"a,b\n" + rows * 4)


def test_a_frame_with_too_many_columns():
    with pytest.raises(ValueError, match="10,000 columns"):
        tidy(pd.DataFrame(np.zeros((1, MAX_COLUMNS + 1))))


def test_small_files_that_unpack_past_the_limit(monkeypatch, zipped, parquet):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    for source in (
        zipped({SHEET: b" " * 2**21}),
        parquet(x=np.zeros(200_000)),
        parquet(x=["long " * 1000] * 1000),
    ):
        with pytest.raises(ValueError, match=r"unpacked .* 1 MB"):
            read(source)
