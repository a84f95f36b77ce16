"""Generated tables whose cells or rows could be dropped or changed without a word."""

import numpy as np
import pandas as pd
import pytest

from genlab.tables import read, tidy

SCALES = {
    "K and M": ("{:g}{}", {1e3: "K", 1e6: "M"}),
    "money": ("${:g}{}", {1: "", 1e3: "k", 1e6: "m", 1e9: "bn"}),
    "words": ("{:g} {}", {1e3: "thousand", 1e6: "million"}),
    "lakh and crore": ("₹{:g} {}", {1e5: "Lac", 1e7: "Cr"}),
    "Chinese": ("{:g}{}元", {1: "", 1e4: "万", 1e8: "亿"}),
}


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.mark.parametrize("style", SCALES)
def test_scales_are_multiplied_out(column, rng, style):
    form, suffixes = SCALES[style]
    factors, digits = rng.choice(list(suffixes), 80), rng.integers(10, 999, 80) / 10
    cells = [form.format(x, suffixes[factor]) for x, factor in zip(digits, factors, strict=True)]
    np.testing.assert_allclose(column(cells)[0], digits * factors, rtol=1e-14)


@pytest.mark.parametrize("mark", [".a", ".z", "n/a", "Not recorded", "Don't know", "***", "缺失"])
def test_marks_of_a_gap_are_missing_however_many(column, rng, mark):
    values = rng.normal(size=100).round(2)
    gaps = rng.random(100) < rng.choice([0.05, 0.3, 0.8])
    assert column(np.where(gaps, mark, values))[0] == np.where(gaps, None, values).tolist()


@pytest.mark.parametrize(
    ("sign", "clip"), [("<", np.maximum), ("> ", np.minimum), ("≤", np.maximum)]
)
def test_a_censored_tail_is_read_as_its_limit(column, rng, sign, clip):
    values = clip(rng.lognormal(size=100).round(2), 0.9)
    read_back, reading = column([f"{sign}0.9" if x == 0.9 else x for x in values])
    assert read_back == values.tolist()
    assert f"{sign}0.9" in reading.notes[0]


@pytest.mark.parametrize("cell", ["trace", "ND", "about 3", "2-3", "300 g", "0x1F"])
def test_other_cells_keep_the_column_as_text_and_are_named(column, rng, cell):
    cells = [f"{x:.2f} kg" for x in rng.lognormal(size=100)]
    for row in rng.choice(100, rng.choice([1, 5, 30]), replace=False):
        cells[row] = cell
    values, reading = column(cells)
    assert (values, reading.formats["x"].unparsed) == (cells, (cell,))
    assert reading.roles["x"] != "id"
    numeric = reading.with_roles({"x": "numeric"})
    assert numeric.frame["x"].isna().tolist() == [each == cell for each in cells]
    assert cell in numeric.notes[-1]


@pytest.mark.parametrize(
    "form",
    [
        "{}h {}m",
        "{}h{:02}",
        "{} ft {} in",
        "{}′{}″",
        "{} yr, {} mo",
        "{}小时{}分",
        "{}-{} kg",
    ],
)
def test_a_size_in_several_numbers_is_named(column, rng, form):
    cells = [form.format(*pair) for pair in rng.integers(1, 12, (80, 2))]
    values, reading = column(cells)
    assert values == cells
    assert reading.formats["x"].unparsed == tuple(dict.fromkeys(cells))[:3]
    assert reading.roles["x"] != "id"


def test_codes_and_a_few_levels_are_no_sizes(column, rng):
    keys = [f"{key:06x}" for key in rng.integers(16**6, size=80)]
    phones = [f"{a}-{b}" for a, b in rng.integers(100, 999, (80, 2))]
    for cells in (keys, phones, ["1h 30m", "2h 30m"] * 9):
        assert not column(cells)[1].formats["x"].unparsed


def test_a_padded_quantity_is_no_identifier_and_a_padded_code_no_quantity(column, rng):
    amounts = column([f"{x:05}" for x in rng.integers(2000, size=200)])[1]
    assert (amounts.roles["x"], bool(amounts.formats["x"].unparsed)) == ("text", True)
    codes = column([f"{x:03}" for x in rng.integers(20, size=200)])[1]
    assert (codes.formats["x"].padding, codes.formats["x"].unparsed) == (3, ())


def test_durations_are_quantities(column, rng):
    seconds = rng.integers(19 * 60, 70 * 60, 50).tolist()
    short = [f"{s // 60}:{s % 60:02}" for s in seconds]
    long = [f"{s // 3600}:{s // 60 % 60:02}:{s % 60:02}" for s in seconds]
    assert column(short)[0] == column(long, name="duration")[0] == seconds
    assert column(long, roles={"x": "numeric"})[0] == seconds


def counts(rng):
    rows = int(rng.choice([12, 40, 300]))
    frame = pd.DataFrame(rng.lognormal(6, 1, (rows, rng.integers(1, 4))).round()).add_prefix("n")
    frame.insert(0, "land", [f"Land {chr(65 + i % 26)}{chr(97 + i // 26)}" for i in range(rows)])
    return frame.assign(rate=rng.random(rows).round(2))


@pytest.mark.parametrize("seed", range(20))
def test_the_sum_of_the_other_rows_is_a_total_wherever_it_stands(seed):
    rng = np.random.default_rng(seed)
    frame = counts(rng)
    total = (
        frame.iloc[:, 1:-1].sum().to_frame().T.assign(land=rng.choice(["World", "EU"]), rate=0.5)
    )
    place = rng.choice([0, 5, len(frame)])
    joined = pd.concat([frame[:place], total, frame[place:]], ignore_index=True)[frame.columns]
    pd.testing.assert_frame_equal(read(joined.to_csv(index=False).encode()).frame, frame)
    assert tidy(joined).totals == (place,)


def test_no_ordinary_row_is_taken_for_a_total():
    rng = np.random.default_rng(0)
    draws = [
        lambda shape: rng.normal(size=shape).round(1),
        lambda shape: rng.lognormal(3, 2, shape).round(),
        lambda shape: rng.poisson(0.3, shape),
        lambda shape: rng.integers(-3, 4, shape),
    ]
    assert not tidy(pd.DataFrame(np.outer(2 ** np.arange(20), [1, 0.37]))).totals
    shapes = [(rng.choice([6, 10, 30, 200]), rng.integers(1, 12)) for _table in range(60)]
    assert not any(tidy(pd.DataFrame(draw(shape))).totals for draw in draws for shape in shapes)


@pytest.mark.parametrize(
    "levels", ["AA Aa aa", "RR Rr rr", "AaBb AABB aabb", "mW MW", "A a B b C c"]
)
def test_case_is_kept_where_it_tells_the_levels_apart(column, rng, levels):
    cells = rng.choice(levels.split(), 100).tolist()
    assert column(cells)[0] == cells


def test_case_is_merged_elsewhere(column, rng):
    cells = rng.choice(["Male", "male", "Female", "FEMALE"], 100)
    values = column(cells)[0]
    assert len(set(values)) == 2
    assert [value.lower() for value in values] == np.char.lower(cells).tolist()
