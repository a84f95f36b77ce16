import numpy as np
import pandas as pd
import pytest

from genlab.tables import AmbiguityError

_draw = np.random.default_rng(0)
SERIES = {
    "a month of days": pd.date_range("2024-01-01", "2024-01-31"),
    "working days, newest first": pd.bdate_range("2023-11-20", "2024-02-14")[::-1],
    "firsts of the month": pd.date_range("2024-01-01", periods=12, freq="MS"),
    "month ends": pd.date_range("2019-01-31", periods=40, freq="ME"),
    "shuffled": pd.Timestamp("2022-01-01") + pd.to_timedelta(_draw.integers(900, size=40), "D"),
    "births": pd.Timestamp("1970-01-01") + pd.to_timedelta(_draw.integers(9999, size=40), "D"),
}
SPELLINGS = ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d", "%y-%b-%d", "%d/%m/%y", "%d-%m-%y", "%d-%b-%y"]


def moments(*texts):
    return list(map(pd.Timestamp, texts))


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("name", SERIES)
def test_a_year_at_the_end_is_seen_and_one_at_the_start_is_asked_for(column, name, spelling):
    days = SERIES[name]
    options = {"day_first": True} if name == "firsts of the month" and spelling[1] == "d" else {}
    if spelling.startswith("%y") and name != "births":
        with pytest.raises(AmbiguityError) as raised:
            column(days.strftime(spelling))
        options = {raised.value.option: True}
    assert column(days.strftime(spelling), **options)[0] == list(days)


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["31/01/24"], "2024-01-31"),
        (["1/31/24", "2/1/24"], "2024-01-31"),
        ([f"31/12/{year}" for year in range(10, 24)], "2010-12-31"),
        (["24/1/5", "24/1/6", "24/1/12"], "2024-01-05"),
        (["99-01-31 10:30"], "1999-01-31 10:30"),
        (["24年1月5日"], "2024-01-05"),
        (["2024/1/5 下午3:05"], "2024-01-05 15:05"),
        (["2024/01/05 3:05:11 PM GMT+8"], "2024-01-05 07:05:11"),
        (["2024-01-05 23:00:01,25"], "2024-01-05 23:00:01.25"),
    ],
)
def test_short_columns(column, cells, first):
    assert column(cells)[0][0] == pd.Timestamp(first)


@pytest.mark.parametrize("cells", [["24-01-15", "22-06-17"], ["24/01/31"], ["24/01/15"]])
def test_a_year_in_doubt_is_asked_for(column, cells):
    with pytest.raises(AmbiguityError, match=f"{cells[0]}.*year first or last") as raised:
        column(cells)
    assert raised.value.option == "year_first"
    values, reading = column(cells, year_first=True)
    assert (values[0].year, reading.year_first) == (2024, True)
    assert column(cells, year_first=False)[0][0].day == 24
    assert column(cells, day_first=True)[0][0].day == 24


def test_a_typing_error_does_not_move_the_year(column):
    days = pd.date_range("2024-02-10", periods=30)
    assert column([*days.strftime("%d/%m/%y"), "31/02/24"])[0] == [*days, None]


def test_another_column_shows_where_the_year_is(pasted):
    reading = pasted("due,paid\n24/02/15,24/1/5\n24/02/15,24/1/6\n")
    assert reading.frame["due"].tolist() == moments("2024-02-15") * 2
    assert not any("day first" in note for note in reading.notes)


def test_no_order_of_dates_is_misread(column):
    draw, right = np.random.default_rng(1), 0
    for _ in range(25):
        offsets = draw.integers(draw.choice([40, 400, 4000]), size=draw.integers(10, 60))
        days = pd.Timestamp("2012-01-01") + pd.to_timedelta(offsets + draw.integers(900), "D")
        for spelling in ("%y/%m/%d", "%y-%m-%d", "%d/%m/%y", "%m/%d/%y"):
            try:
                assert column(days.strftime(spelling))[0] == list(days)
                right += 1
            except AmbiguityError:
                assert spelling.startswith("%y")
    assert right >= 50


def test_the_century_of_a_short_year(column):
    def years(cells, **options):
        return [day.year for day in column(cells, **options)[0]]

    assert years(["15/03/55", "20/07/62"], name="date of birth") == [1955, 1962]
    assert years(["15/03/64", "20/07/71", "20/07/05"]) == [1964, 1971, 2005]
    assert years(["15/03/98", "20/07/15", "20/07/35"]) == [1998, 2015, 2035]
    assert years(["15/03/45", "20/07/52"]) == [2045, 2052]
    assert years(["15/03/2064", "20/07/1971"]) == [2064, 1971]


@pytest.mark.parametrize("spelling", ["%m%d%y", "%d%m%y"])
def test_dates_without_separators_are_no_spreadsheet_days(column, spelling):
    days = pd.DatetimeIndex([f"2024-{m}-{d}" for m in (1, 2, 3) for d in (1, 2, 4)])
    cells = days.strftime(spelling).astype(int)
    kept, reading = column(cells, name="date")
    assert kept == list(cells)
    assert "may be dates" in reading.notes[0]
    with pytest.raises(ValueError, match="“x”, the numbers could be dates without separators"):
        column(cells, roles={"x": "date"})


def test_five_digits_under_the_name_date(column):
    assert column([13124, 21524], name="date")[0] == [13124, 21524]
    for first, roles in ((42005, {"date": "date"}), (45322, None)):
        days = pd.Timestamp("1899-12-30") + pd.to_timedelta(range(first, first + 9), "D")
        assert column(range(first, first + 9), name="date", roles=roles)[0] == list(days)


def test_school_years_are_no_months(column):
    assert column(["2005/06", "2006/07"])[0] == ["2005/06", "2006/07"]
    assert column(["2005-06", "2005-07"])[0] == moments("2005-06-01", "2005-07-01")


def test_both_orders_in_one_column_are_refused(column):
    cells = ["13/01/2024", "14/01/2024", "15/01/2024", "01/16/2024", "01/17/2024", "02/01/2024"]
    with pytest.raises(AmbiguityError, match=r"mixes .*13/01/2024"):
        column(cells)
    assert column(cells, day_first=False)[0][2:4] == [None, pd.Timestamp("2024-01-16")]


def test_dates_that_a_spreadsheet_half_converted(column):
    days = pd.date_range("2024-01-08", "2024-02-20")
    cells = [day.strftime("%Y-%d-%m" if day.day <= 12 else "%d/%m/%Y") for day in days]
    with pytest.raises(ValueError, match=r"swapped .*2024-08-01"):
        column(cells)
    assert column(cells, roles={"x": "text"})[0] == cells
