import pandas as pd
import pytest

from genlab.tables import AmbiguityError

NUMBERS = [
    (["1e3", "+2.", "-.5", "3.38e-005"], [1000, 2, -0.5, 3.38e-5]),
    (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
    (["1.234,5", "12", "2.000"], [1234.5, 12, 2000]),
    (["1\u00a0234,5", "1 000", "1’000"], [1234.5, 1000, 1000]),
    (["12,34,567", "1,00,000"], [1234567, 100000]),
    (["12,500", "950"], [12500, 950]),
    (["1.234", "2.345"], [1.234, 2.345]),
    (["0,123", "1,234"], [0.123, 1.234]),
    (["1.5", "2,5", "3.5"], [1.5, 2.5, 3.5]),
    (["12%", "7.5 %", "0"], [12, 7.5, 0]),
    (["$1,234", "-$5", "$-6", "($7)", "$(8)", "9"], [1234, -5, -6, -7, -8, 9]),
    (["1.200,50 €", "3 €"], [1200.5, 3]),
    (["(1,200.5)", "300", "45-", "−2"], [-1200.5, 300, -45, -2]),
    ([" $   5.00 ", " $ -   ", " $ (3.00)"], [5, 0, -3]),
    (["1 year", "2 Years", "3 years"], [1, 2, 3]),
    (["12.-", "13.50", "1'200.–"], [12, 13.5, 1200]),
    (["12,-", "13,50", "1.200,- €"], [12, 13.5, 1200]),
    (["5 Kg", "6 kg", "7 KGS"], [5, 6, 7]),
    (["80 m²", "95 m²"], [80, 95]),
    (["０．５", "1.5"], [0.5, 1.5]),
    (["1", "?", " ", "NA", "None", "#DIV/0!", "-", "2"], [1, *[None] * 6, 2]),
    (["1.5", "inf", "-Infinity", "1e999", "2"], [1.5, None, None, None, 2]),
    (["12k", "15k"], [12, 15]),
    (["5 m", "7", "6 m"], [5, 7, 6]),
    (["3,5 Mio. €", "950 Tsd. €"], [3.5e6, 950e3]),
    (["1.2万元", "8000元"], [12000, 8000]),
    (["<0.5", "1.5", "≥ 9", "100+"], [0.5, 1.5, 9, 100]),
    (["0.4", "6%", "0.25", "30%"], [0.4, 0.06, 0.25, 0.3]),
    (["40", "6%", "25", "30%"], [40, 6, 25, 30]),
    (["59:10", "1:02:03", "21:46.5"], [3550, 3723, 1306.5]),
    (["12k", "15k", "900", "20k", "31k"], [12e3, 15e3, 900, 20e3, 31e3]),
]
LABELS = [
    ["02134", "10001", "94110"],
    ["12345678901234567890", "12345678901234567891"],
    ["9007199254740993", "9007199254740992"],
    ["9" * 40, "1"],
    ["0x1F", "0x20"],
    ["5 kg", "300 g", "2 kg", "40 g"],
    ["1", "2", "3+", "3+", "1", "2"],
    ["about 3.5", "4.25", "2.75", "3"],
    ["trace", "4.25", "2.75", "3"],
    ["12", "14", "12B", "9"],
    ["<=50K", ">50K"],
    ["0", "1", ">1", "0", ">1", "1"],
    ["1st", "2nd", "3rd"],
    ["1-5", "6-10"],
    ["1.2.3", "1.2.10"],
    ["None", "Mild", "Severe"],
    ["yes", "no"],
    ["NA", "EU", "APAC"],
    ["NA", "DE", "FR", "ZA"],
    ["Na", "K", "Nan"],
    ["+", "-"],
    ["May", "June"],
]
DAY = "2024-01-31"
SPELLINGS = """
2024-01-31|2024/1/31|2024.01.31|31/01/2024|1/31/2024|31.01.2024|31.01.24|31-01-24|1/31/24
31 Jan 2024|31-Jan-24|31JAN2024|January 31, 2024|Jan 31st, 2024|31. Jan. 2024
Wednesday, January 31, 2024|2024-Jan-31|2024年1月31日
"""
DATES = [
    *((spelling, DAY) for spelling in SPELLINGS.strip().replace("\n", "|").split("|")),
    ("01.02.2024", "2024-02-01"),
    ("05-Mar-70", "1970-03-05"),
    ("Mar 5, 99 10:30", "1999-03-05 10:30"),
    ("2024-03", "2024-03-01"),
    ("03/2024", "2024-03-01"),
    ("Mar 2024", "2024-03-01"),
    ("2024Q2", "2024-04-01"),
    ("2024-01-31T10:30:15.5", "2024-01-31 10:30:15.5"),
    ("2024-01-31T10:30:00+02:00", "2024-01-31 08:30"),
    ("2024-01-31 10:30:00 UTC", "2024-01-31 10:30"),
    ("1/31/2024 1:05 PM", "2024-01-31 13:05"),
    ("31/01/2024 9:05", "2024-01-31 09:05"),
    ("1/31/2024 12:05:09 am", "2024-01-31 00:05:09"),
    ("31 Jan 2024 12:05 PM +0100", "2024-01-31 11:05"),
    ("9999-12-31 23:59:59.9999999", "9999-12-31 23:59:59.999999"),
    ("2024-01-31-10:30:00", "2024-01-31 10:30"),
    ("2024_01_31_10-30-15", "2024-01-31 10:30:15"),
    ("20240131T103015", "2024-01-31 10:30:15"),
    ("31/Jan/2024:10:30:15 +0530", "2024-01-31 05:00:15"),
    ("Wed Jan 31 10:30:15 2024", "2024-01-31 10:30:15"),
    ("31.01.2024 10.30", "2024-01-31 10:30"),
    ("Q2 2024", "2024-04-01"),
    ("18.00.00", "1900-01-01 18:00"),
    ("13:08", "1900-01-01 13:08"),
]


@pytest.mark.parametrize(("cells", "expected"), NUMBERS)
def test_numbers(column, cells, expected):
    assert column(cells)[0] == expected


@pytest.mark.parametrize("cells", LABELS)
def test_labels_and_codes_stay_as_written(column, cells):
    assert column(cells)[0] == cells


@pytest.mark.parametrize(("cell", "expected"), DATES)
def test_dates(column, cell, expected):
    assert column([cell, "NA"])[0] == [pd.Timestamp(expected), None]


def test_an_impossible_date_is_missing_and_noted(column):
    values, reading = column(["2024-01-05", "2024-13-01", "2024-01-07", "2024-01-08"])
    assert values[1] is None
    assert "“2024-13-01” among dates" in reading.notes[0]


def test_numbers_become_dates_only_by_name_or_role(column):
    days = [pd.Timestamp(DAY), pd.Timestamp("2024-03-01")]
    assert column([45322, 45352], name="order_date")[0] == days
    assert column([20240131, 20240301], name="Date")[0] == days
    assert column([20240131000000, 20240301000000], name="Date")[0] == days
    assert column([1706659200, 1709251200], roles={"x": "date"})[0] == days
    assert column([45322, 45352], name="sales_per_day")[0] == [45322, 45352]
    assert "may be dates" in column([45322, 45352], name="joined")[1].notes[0]


@pytest.mark.parametrize(
    ("cells", "option", "choices"),
    [
        (["1,234", "5,678"], "decimal", {".": 1234, ",": 1.234}),
        (["1.234", "56"], "decimal", {".": 1.234, ",": 1234}),
        (
            ["01/02/2024", "03/04/2024"],
            "day_first",
            {True: pd.Timestamp("2024-02-01"), False: pd.Timestamp("2024-01-02")},
        ),
    ],
)
def test_an_ambiguity_names_the_choice_that_settles_it(column, cells, option, choices):
    with pytest.raises(AmbiguityError, match=f"“x”.*{cells[0]}.*{option}=") as raised:
        column(cells)
    assert (raised.value.option, raised.value.choices) == (option, tuple(choices))
    assert option + "=" not in raised.value.question
    for choice, first in choices.items():
        assert column(cells, **{option: choice})[0][0] == first


def test_other_columns_settle_an_ambiguity(pasted):
    reading = pasted("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n2.345;1,5;03/04/2024;1/3/2024\n")
    assert reading.frame["a"].tolist() == [1234, 2345]
    assert reading.frame["c"].dt.month.tolist() == [2, 4]
    assert (reading.decimal, reading.day_first) == (",", True)


def test_spellings_of_one_label_are_merged_and_counted(column):
    cells = [
        "Café",
        "Café",
        "CAFÉ",
        "Café ",
        "Cafe\u0301",
        "Café.",
        "\x1b[32mCafé\x1b[0m",
        "Ｃａｆé",
    ]
    values, reading = column([*cells, "Tea\0", "Iced\u00a0tea"])
    assert values == ["Café"] * 8 + ["Tea", "Iced tea"]
    assert any(note.startswith("Merged") and "3 cells" in note for note in reading.notes)


def test_keys_that_differ_in_case_stay_apart(column):
    keys = [f"{stem}{i}" for i in range(40) for stem in ("aB", "Ab")]
    assert column(keys)[0] == keys


def test_none_among_labels_in_another_script_is_missing(column):
    assert column(["月付", "None", "年付"])[0] == ["月付", None, "年付"]


def test_every_lost_value_is_counted(column):
    values, reading = column([*range(20), "pending", "pending", ".a", "", "NA"])
    assert values[20:] == [None] * 5
    marks, strays = reading.notes
    assert "2 cells" in marks
    assert "“pending” and “.a” among numbers as missing: 3 cells" in strays


def test_a_role_decides_the_parsing(column):
    assert column(["007", "010"], roles={"x": "numeric"})[0] == [7, 10]
    assert column(["1", "a", "b"], roles={"x": "numeric"})[0] == [1, None, None]
    assert column(["1.0", "2", ""], roles={"x": "category"})[0] == ["1", "2", None]
    assert column(["a", "A"], roles={"x": "text"})[0] == ["a", "A"]


def test_a_second_file_gets_the_types_of_the_first(pasted):
    first = pasted(
        "zip,doors,n,day,y\n02134,2,1,2024-01-31,1\n10001,5+,2,2024-02-01,5\n02134,5+,4,,2"
    )
    second = pasted("zip,doors,n,day\n10001,2,,\n94110,2,,\n", roles=first.roles)
    assert second.frame.dtypes.equals(first.frame.dtypes.drop("y"))
    assert second.frame.loc[0, ["zip", "doors"]].tolist() == ["10001", "2"]


@pytest.mark.parametrize("keys", [["12E3", "7E2"], ["1.10", "1.1"], ["+44", "+49"], ["007", "8"]])
def test_keys_that_look_like_numbers_match_those_of_the_first_file(column, keys):
    first = column([*keys, "A", "B", "C", "D"], roles={"x": "id"})[0]
    assert column(keys, roles={"x": "id"})[0] == first[:2] == keys
    assert column(["12", "7"], roles={"x": "id"})[0] == [12, 7]
