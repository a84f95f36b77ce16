"""Write a random table in a random dialect, and read it back."""

import csv
import io
import re
import zipfile
from functools import cache

import numpy as np
import pandas as pd
import pytest

from genlab.errors import InputError
from genlab.tables import read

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
def test_a_table_in_any_dialect_is_read_back(seed):
    content, table = random_file(seed)
    pd.testing.assert_frame_equal(read(content).frame, table, check_exact=True)


def outcome(content):
    """The table, or None after one of the reader's own sentences."""
    try:
        reading = read(bytes(content))
    except InputError as error:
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


def test_damaged_text_gives_a_table_or_a_sentence():
    files = (random_file(seed % 8)[0][: 10 * seed + 1] for seed in range(60))
    tables = [outcome(damaged(file, seed, b'",;\t\n \0-e9\xff')) for seed, file in enumerate(files)]
    assert 0 < tables.count(None) < len(tables)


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


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("column", ["whole", "decimal", "label"])
def test_a_last_cell_is_read_alike_in_a_file_of_any_size(tmp_path, column, separator):
    path = tmp_path / "table.csv.gz"  # the name says nothing
    cells = ["0x1F", "007", "12345678901234567", "lost", "NA", "", "True", "1_0", "4.000", "inf"]
    cells += ["1e3", "<5", ' "tall"', '"two\nlines"', '"Big" Ben', f"7{separator}{separator}"]
    usual = {"whole": "10 20 7", "decimal": "0.5 1.25 7", "label": "u v w"}[column].split()
    for cell in cells:
        outcomes = []
        for copies in (20, 400):  # the reader judges a column by its first thousand rows
            rows = [f"a{separator}{value}" for value in [*usual * copies, cell]]
            path.write_text("\n".join(["Title", "", f"k{separator}x", *rows]))
            try:
                outcomes.append(repr(read(path).frame["x"].tolist()[-2:]))
            except InputError as error:
                outcomes.append(str(error))
        assert outcomes[0] == outcomes[1], cell


def test_numbers_of_every_length_are_correctly_rounded():
    rng = np.random.default_rng(0)
    values = rng.normal(size=2000) * 10.0 ** rng.integers(-8, 14, 2000)
    cells = [f"{x:.{rng.integers(1, 20)}{'ffge'[i % 4]}}" for i, x in enumerate(values)]
    text = "n,x\n" + "".join(f"a,{cell}\n" for cell in cells)
    assert read(text.encode()).frame["x"].tolist() == list(map(float, cells))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_padded_key_in_the_very_first_cell_stays_text(encoding):
    frame = read("007,1\n12,2\n13,3\n".encode(encoding), header=None).frame
    assert frame.iloc[:, 0].tolist() == ["007", "12", "13"]
