"""The compiled scanner, against Python's own `csv` and `float`."""

import csv
import io

import numpy as np
import pytest

from genlab.tables import regular
from genlab.tables.source import Text


def scanned(text, types):
    found = regular.read_regular(Text(text.encode(), "utf-8", ","), 0, types)
    return found and [column.tolist() for column in found[0]]


def test_numbers_of_every_length_are_correctly_rounded(monkeypatch):
    monkeypatch.setattr(regular, "PIECE", 10_000)
    rng = np.random.default_rng(0)
    values = rng.normal(size=5000) * 10.0 ** rng.integers(-8, 18, 5000)
    cells = [f"{x:.{rng.integers(20)}{'ffge'[i % 4]}}" for i, x in enumerate(values)]
    cells += [f"{2**53 + i}" for i in range(9)] + [f"{2**52 + i}.5" for i in range(9)]  # ties
    assert scanned("\n".join(cells), ["decimal"]) == [list(map(float, cells))]


@pytest.mark.parametrize("cell", ["007", "1.5", "1e3", "+1", "0x1F", "1" * 16, "lost"])
def test_a_cell_that_is_no_plain_whole_number_makes_its_column_text(cell):
    assert scanned(f'1,"2"\r\n{cell}, -4\r\n', ["whole"] * 2) == [["1", cell], [2, -4]]


def test_cells_are_split_as_the_csv_module_splits_them_or_not_at_all(monkeypatch):
    rng, taken = np.random.default_rng(0), 0
    parts = ["a", "é", "long word", "", " ", '"', '""', '"a,b"', '"\n"', '"x""y"', "\r", "\n", ","]
    for _ in range(500):
        monkeypatch.setattr(regular, "PIECE", rng.choice([1, 99]))
        text = "{}{},{}\n{},{}".format(*rng.choice(parts, 5))
        if columns := scanned(text, ["text"] * 2):
            rows = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=True)
            assert list(map(list, zip(*columns, strict=True))) == [row or ["", ""] for row in rows]
            taken += 1
    assert taken > 40
