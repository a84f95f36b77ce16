"""Two-digit years: their century, and whether 24-01-31 lies in 2024 or in 2031.

Taking days for years scatters dates over three decades and breaks their order. Evidence is
weighed as log odds for the year coming first.
"""

import math
import re

import numpy as np
import pandas as pd

from genlab.arrays import Labels, Mask
from genlab.tables.dates import Dates

LAST = -3  # below these odds
FIRST_WITH_DASHES, FIRST_OTHERWISE = 5, 7  # above these
IMPOSSIBLE = 6  # for each date that only one reading allows, which may be a typing error
ORDERED = 8  # at most, since dates sorted as text are in order under the wrong reading
DAY_LIKE = 4  # 30, 31 and an unchanging 01 are more often days than years
SLACK = 0.3  # spans that differ by a third tell nothing
_BIRTH = re.compile(r"(?i)birth|born|geburt|生日|出生|(?<![a-z])dob(?![a-z])")


def a_century_late(name: str, cells: pd.Series, moments: Labels) -> Mask:
    """Dates taken for 2030-2068 that are births, or that lead up to the column's 1969 or later."""
    years = pd.DatetimeIndex(moments).year.to_numpy()
    late = (years >= 2030) & (years <= 2068)
    if late.any():
        late[late] = ~cells[late].str.contains(r"20[3-6]\d").to_numpy()
    if not late.any() or _BIRTH.search(name):
        return late
    # On a dial of a hundred years, the column ends where the widest gap begins.
    seen = np.unique(years[(years >= 1969) & (years <= 2068)])
    gaps = np.diff(seen, append=seen[0] + 100)
    return late & (years > seen[gaps.argmax()]) & (seen[0] < 2000)


def year_comes_first(cells: pd.Series, dates: Dates, year_first: bool | None) -> bool | None:
    """None if in doubt. `cells` are distinct, and in the order of the file."""
    first = dates.year_first
    count = _count(first)
    most = max(map(_count, dates.by_order.values()))
    lasts = [last for last in dates.by_order.values() if _count(last) == most]
    if abs(count - most) > max(1, max(count, most) / 10) or not most:
        return count > most
    if year_first is not None:
        return year_first

    odds = IMPOSSIBLE * (count - most) + min(
        _odds(first[both], last[both])
        for last in lasts
        for both in [dates.short_year & ~np.isnat(last)]
    )
    dashes = cells[dates.short_year].str.match(r"\d\d-\d\d-").all()
    if odds < LAST:
        return False
    clear = odds > (FIRST_WITH_DASHES if dashes else FIRST_OTHERWISE)
    return True if clear and _like_days(_days(first[dates.short_year])) else None


def _count(moments: Labels) -> int:
    return int(np.count_nonzero(~np.isnat(moments)))


def _days(moments: Labels) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(moments).normalize().unique()


def _odds(first: Labels, last: Labels) -> float:
    if not len(first):
        return 0.0
    (span, oddity), (other_span, other_oddity) = _measured(_days(first)), _measured(_days(last))
    tighter = math.log(other_span / span)
    beyond_slack = math.copysign(max(abs(tighter) - SLACK, 0), tighter)
    return (len(_days(first)) - 1) * beyond_slack + other_oddity - oddity


def _measured(days: pd.DatetimeIndex) -> tuple[int, float]:
    """How many days, months or years the dates range over, and what else counts against them."""
    oddity = float(DAY_LIKE * (days.max().year >= 2030 or (days.year == 2001).all()))
    if _ordered(days):
        oddity -= min(math.lgamma(len(days) + 1) - math.log(2), ORDERED) * (len(days) > 2)
    if len(days) > 2 and (_month_edges(days) or (_ordered(days) and days.day.nunique() == 1)):
        yearly = days.month.nunique() == 1
        if not _month_edges(days):
            oddity += math.log(365 if yearly else 30)
        return int(np.ptp(days.year if yearly else 12 * days.year + days.month)) + 1, oddity
    return (days.max() - days.min()).days + 1, oddity


def _ordered(days: pd.DatetimeIndex) -> bool:
    return bool(days.is_monotonic_increasing or days.is_monotonic_decreasing)


def _month_edges(days: pd.DatetimeIndex) -> bool:
    return bool(days.is_month_start.all() or days.is_month_end.all())


def _like_days(days: pd.DatetimeIndex) -> bool:
    """Days of the month that keep to a narrow band, in no order, may well be years."""
    return _ordered(days) or _month_edges(days) or bool(np.ptp(days.day) >= 20)
