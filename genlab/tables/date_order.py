"""Settle which number is the day, the month and the year in one column of dates."""

import numpy as np
import pandas as pd

from genlab.arrays import Labels, Mask
from genlab.language import _
from genlab.tables import dates, short_years
from genlab.tables.distinct import Conventions, Distinct, stray_cells
from genlab.tables.notes import AmbiguityError, Notes, quote


def settled_dates(
    text: Distinct, days: dates.Dates, blank: Mask, given: Conventions, notes: Notes
) -> tuple[pd.Series, Conventions]:
    year_first = _year_comes_first(text, days, given) if days.short_year.any() else None
    if year_first:
        values, own = days.year_first, Conventions(year_first=True)
        notes.count(_("Read dates with the year first"), text.name, text.count(days.short_year))
    else:
        values = days.by_order[_day_comes_first(text, days, given, notes)]
        values = _unswapped(text, values, notes)
        own = Conventions(None, days.day_first, year_first)
    if (late := short_years.a_century_late(text.name, text.cells, values)).any():
        values[late] = pd.DatetimeIndex(values[late]) - pd.DateOffset(years=100)
        notes.count(_("Read two-digit years as 1930-1968"), text.name, text.count(late))
    notes.count(_("Converted times to UTC"), text.name, text.count(days.zoned))
    strays = stray_cells(text, ~np.isnat(values), blank, notes)
    change = _("Read {cells} among dates as missing", cells=text.examples(strays))
    notes.count(change, text.name, text.count(strays))
    return pd.Series(values[text.codes], copy=False), own


def _year_comes_first(text: Distinct, days: dates.Dates, given: Conventions) -> bool:
    first = short_years.year_comes_first(text.cells, days, given.year_first)
    if first is None:
        raise AmbiguityError(
            _(
                "In {name}, dates such as {cell} could have the year first or last.",
                name=quote(text.name),
                cell=quote(text.cells[days.short_year].iloc[0]),
            ),
            "year_first",
            (True, False),
        )
    return first


def _day_comes_first(text: Distinct, days: dates.Dates, given: Conventions, notes: Notes) -> bool:
    by_day, by_month = (~np.isnat(days.by_order[order]) for order in (True, False))
    only_day, only_month = by_day & ~by_month, by_month & ~by_day
    if min(only_day.sum(), only_month.sum()) > 1:  # one may be a typing error
        if given.day_first is None:
            raise AmbiguityError(
                _(
                    "{name} mixes dates with the day first, such as {day}, "
                    "and with the month first, "
                    "such as {month}.",
                    name=quote(text.name),
                    day=quote(text.cells[only_day].iloc[0]),
                    month=quote(text.cells[only_month].iloc[0]),
                ),
                "day_first",
                (True, False),
            )
        return given.day_first
    order = days.day_first if given.day_first is None else given.day_first
    if order is None and days.unsure.any():
        raise AmbiguityError(
            _(
                "In {name}, dates such as {cell} could have the day or the month first.",
                name=quote(text.name),
                cell=quote(text.cells[days.unsure].iloc[0]),
            ),
            "day_first",
            (True, False),
        )
    if days.day_first is not None and np.isnat(days.by_order[bool(order)][days.year_last]).any():
        order = days.day_first  # the column proves its order, whatever holds for the others
    change = _("Read dates with the day first") if order else _("Read dates with the month first")
    notes.count(change, text.name, text.count(days.unsure))
    return bool(order)


def _unswapped(text: Distinct, values: Labels, notes: Notes) -> Labels:
    """A spreadsheet set to the other order converts 11/01/2024 wrongly, and leaves 13/01/2024."""
    known = ~np.isnat(values)
    converted = known & text.cells.str.match(r"\d{4}-").to_numpy()
    left = known & text.cells.str.match(r"\d\d?[-/.]\d").to_numpy()
    if min(converted.sum(), left.sum()) < 3:
        return values
    moments = pd.DatetimeIndex(values[converted])
    if not moments.day.max() <= 12 < pd.DatetimeIndex(values[left]).day.min():
        return values
    mended = values.copy()
    mended[converted] = pd.to_datetime(moments.strftime("%Y-%d-%m %H:%M:%S.%f"), format="ISO8601")
    # Firsts of the month, say, would crowd into January: mended dates must lie among the others.
    months = [
        set(each.astype("datetime64[M]"))
        for each in (mended[converted], values[converted], values[left])
    ]
    if len(months[0] ^ months[2]) > len(months[1] ^ months[2]):
        return values
    change = _("Swapped back the day and the month that a spreadsheet had mistaken")
    notes.count(change, text.name, text.count(known & (mended != values)))
    return mended
