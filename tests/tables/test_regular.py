"""The route for large files, against Python's own `float` and the route for small ones."""

import numpy as np
import pytest

from genlab.tables import read_table


def test_numbers_of_every_length_are_correctly_rounded(route):
    rng = np.random.default_rng(0)
    values = rng.normal(size=2000) * 10.0 ** rng.integers(-8, 14, 2000)
    cells = [f"{x:.{rng.integers(1, 20)}{'ffge'[i % 4]}}" for i, x in enumerate(values)]
    text = "n,x\n" + "".join(f"a,{cell}\n" for cell in cells)
    assert read_table(text.encode())["x"].tolist() == list(map(float, cells))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_padded_key_in_the_very_first_cell_stays_text(route, encoding):
    frame = read_table("007,1\n12,2\n13,3\n".encode(encoding), header=None)
    assert frame.iloc[:, 0].tolist() == ["007", "12", "13"]


@pytest.mark.parametrize("block", [1, 2, 3, 2**18])
@pytest.mark.parametrize(
    ("cell", "meant"),
    [('"Big" Ben', '"Big" Ben'), (' "tall"', "tall"), ('"a ""b"" c"', 'a "b" c'), ('""', "")],
)
def test_a_late_cell_with_quotes_keeps_its_text_in_a_file_of_any_size(
    route, monkeypatch, block, cell, meant
):
    monkeypatch.setattr("genlab.tables.text.HEAD_ROWS", 10)
    monkeypatch.setattr("genlab.tables.regular.BLOCK", block)
    text = "n,name\n" + "1,u\n2,v\n" * 10 + f"3,{cell}\n4,w"
    assert read_table(text.encode())["name"].fillna("").tolist()[-2:] == [meant, "w"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_with_every_cell_in_quotes_keeps_to_the_quick_route(monkeypatch, encoding):
    monkeypatch.setattr("genlab.tables.text.LARGE", 0)
    monkeypatch.delattr("genlab.tables.text._by_rows")
    text = '"name","n"\r\n' + '"a ""b""","1"\r\n"c,d","2"\r\n' * 3
    assert read_table(text.encode(encoding))["name"].tolist() == ['a "b"', "c,d"] * 3


def test_odd_quotes_and_line_ends_are_read_alike_by_both_routes(monkeypatch):
    rng, tables = np.random.default_rng(0), 0
    parts = ["a", "é", "long word", "", " ", '"', '""', '"a,b"', '"\n"', '"x""y"', "\r", "\n", ","]
    parts += ['"a"b', ' "a"', '"a" ', 'a"b"']
    monkeypatch.setattr("genlab.tables.text.HEAD_ROWS", 10)
    for _ in range(30):
        text = "p,q\n" + "u,v\nw,x\n" * 10 + "{},{}\n{},{}".format(*rng.choice(parts, 4))
        outcomes = []
        for large in (0, 2**30):
            monkeypatch.setattr("genlab.tables.text.LARGE", large)
            try:
                outcomes.append(read_table(text.encode()).to_csv())
            except ValueError as problem:
                outcomes.append(str(problem))
        assert outcomes[0] == outcomes[1], text[84:]
        tables += outcomes[0].startswith(",p,q")
    assert tables > 10
