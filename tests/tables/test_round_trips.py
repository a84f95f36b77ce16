"""Write a random table in a random dialect, and read it back."""

import csv
import io
import re
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest

from genlab.tables import read, text, threads

WORDS = ["red", "New York", "a,b", "x;y", 'say "hi"', "two\nlines", "Köln", "None", "=A1", "<b>"]
DATE_FORMS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d"]


@cache
def random_file(seed):
    """The bytes of a file, and the table that it holds."""
    rng = np.random.default_rng(seed)

    def pick(choices):
        return choices[rng.integers(len(choices))]

    rows = int(rng.integers(8, 150))
    separator, comma, form = pick(",;\t|"), pick([False, True]), pick(DATE_FORMS)
    marks = str.maketrans(",.", ".,") if comma else {}
    table, cells = {}, {}
    kinds = ["decimal", *rng.choice(["decimal", "whole", "money", "label", "date", "code"], 3)]
    for j, kind in enumerate(rng.permutation(kinds[: rng.integers(2, 5)])):
        if kind in ("decimal", "money"):
            values = (rng.normal(size=rows) * 10 ** rng.integers(6)).round(2)
            spelling = "{:.2f}" if kind == "decimal" else pick(["${:,.2f}", "{:,.2f} kg"])
            written = [spelling.format(value).translate(marks) for value in values]
        elif kind == "whole":
            values = rng.integers(-5000, 5000, rows).astype(float)
            written = [f"{value:.0f}" for value in values]
        elif kind == "date":
            values = pd.Timestamp("2020-01-13") + pd.to_timedelta(np.arange(rows) * 17, unit="D")
            written = values.strftime(form)
        else:
            codes = [f"{code:05}" for code in rng.integers(9999, size=rows)]
            values = written = codes if kind == "code" else rng.choice(WORDS, rows)
        gaps = (rng.random(rows) < pick([0, 0.15])) & (np.arange(rows) > 0) & (j > 0)
        name = f"{pick(['size', 'net pay', 'größe', 'a, b'])} {'wxyz'[j]}"
        table[name] = pd.Series(values).mask(gaps)
        cells[name] = np.where(gaps, pick(["", "NA", "?", " ", "#N/A"]), written)

    lines = [list(cells), *map(list, zip(*cells.values(), strict=True))]
    if rng.random() < 0.2:
        lines.insert(rng.integers(2, rows), pick([[], [""] * len(cells), lines[0]]))
    lines = pick([[], [], [["Report"], []], [["# made today"]]]) + lines
    lines += pick([[], [], [[]], [[], ["Source: survey"]]])
    file = io.StringIO()
    quoting, end = pick([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), pick(["\n", "\r\n"])
    csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=end).writerows(lines)
    encoding = pick(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
    return file.getvalue().encode(encoding), pd.DataFrame(table)


@pytest.mark.parametrize("seed", range(30))
def test_both_routes_give_back_the_table(seed, monkeypatch):
    content, table = random_file(seed)
    monkeypatch.setattr("pyarrow.cpu_count", lambda: 1 + (seed % 10 == 0))
    monkeypatch.setattr(threads, "SHARE", 1)
    for large in (text.LARGE, 0):
        monkeypatch.setattr(text, "LARGE", large)
        pd.testing.assert_frame_equal(read(content).frame, table, check_exact=True)


def outcome(content):
    """The table, or None after one of the reader's own sentences."""
    try:
        reading = read(bytes(content))
    except ValueError as error:
        sentence = str(error)
    else:
        assert list(reading.roles) == list(reading.frame)
        assert set(map(str, reading.frame.dtypes)) <= {"float64", "datetime64[us]", "str"}
        return reading.frame.to_csv()
    assert re.fullmatch(r"[A-Z“].*\.", sentence)
    return None


def damaged(content, seed, codes):
    rng, content = np.random.default_rng(seed), bytearray(content)
    for place in rng.integers(len(content), size=rng.integers(1, 5)):
        content[place] = rng.choice(list(codes))
    return content


@pytest.mark.parametrize("seed", range(40))
def test_damaged_text_gives_one_table_by_both_routes_or_a_sentence(seed, monkeypatch):
    content = damaged(random_file(seed % 8)[0][: 10 * seed + 1], seed, b'",;\t\n \0-e9\xff')
    small = outcome(content)
    monkeypatch.setattr(text, "LARGE", 0)
    assert outcome(content) == small


def test_damaged_workbooks_and_parquet_give_a_table_or_a_sentence(workbook, parquet, zipped):
    book, packed = workbook(Data=[["a", "b"], [1.5, "x"], [2, "y"]]), parquet(a=[1.5], b=["x"])
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet, refused = "xl/worksheets/sheet1.xml", []
    for seed in range(15):
        inner = zipped(parts | {sheet: damaged(parts[sheet], seed, b'<>/"09AZ')})
        for content in (inner, *(damaged(file, seed, range(256)) for file in (book, packed))):
            refused.append(outcome(content) is None)
    assert 0 < sum(refused) < len(refused)


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("z,2.5,007,w", ["z", 2.5, "007", "w"]),
        ("z,2.5,12345678901234567,w", ["z", 2.5, "12345678901234567", "w"]),
        ("z,lost,2.5,w", ["z", None, 2.5, "w"]),
        ("z,2.5", ["z", 2.5, None, None]),
        ('z,2.5,3,"big\nz,3.5,4,w', ["z", 3.5, 4, "w"]),
        ('z,2.5,3,"two\nlines"', ["z", 2.5, 3, "two\nlines"]),
    ],
)
def test_a_surprise_at_the_end_of_a_large_file(tmp_path, monkeypatch, last, expected):
    monkeypatch.setattr(text, "LARGE", 0)
    path = tmp_path / "large.csv.gz"  # the name says nothing
    path.write_bytes(("Title\n\na,b,c,d\n" + "x,0.5,10,u\ny,1.5,20,v\n" * 600 + last).encode())
    frame = read(path).frame
    assert len(frame) == 1200 + last.count("z")
    assert [None if pd.isna(cell) else cell for cell in frame.iloc[-1]] == expected
