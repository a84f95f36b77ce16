"""A table's columns as one array of numbers: values, parts of dates, and codes of categories."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis.text.wording import quoted, quoted_list
from genlab.arrays import Floats, Ints
from genlab.errors import InputError
from genlab.language import _, lazy_gettext, translate
from genlab.tables import Role

MISSING = "(missing)"  # in a category, being missing is one more level
LARGEST = 1e30  # boosting works in float32, which ends not far beyond
BLOCK_SIZE = 1_000_000  # of the table, converted at a time


def _cyclic(wave: Callable[[Any], Any], share: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda dates: wave(2 * np.pi * share(dates.dt))


def _of_year(date: Any) -> Any:
    return date.day_of_year / 365.25


def _of_day(date: Any) -> Any:
    return (date.hour + date.minute / 60) / 24


DATE_PARTS: dict[str, Callable[[Any], Any]] = {
    "trend": lambda dates: (dates - pd.Timestamp(0, unit="s")) / pd.Timedelta(days=1),
    "season sine": _cyclic(np.sin, _of_year),
    "season cosine": _cyclic(np.cos, _of_year),
    "hour sine": _cyclic(np.sin, _of_day),
    "hour cosine": _cyclic(np.cos, _of_day),
    "weekday": lambda dates: dates.dt.day_name(),
}
# For each part: the aspect of a date that it stands for, and its own name.
PART_NAMES = {
    "trend": (lazy_gettext("trend"), lazy_gettext("trend")),
    "season sine": (lazy_gettext("season"), lazy_gettext("season sine")),
    "season cosine": (lazy_gettext("season"), lazy_gettext("season cosine")),
    "hour sine": (lazy_gettext("hour"), lazy_gettext("hour sine")),
    "hour cosine": (lazy_gettext("hour"), lazy_gettext("hour cosine")),
    "weekday": (lazy_gettext("weekday"), lazy_gettext("weekday")),
}
WEEKDAYS = (
    lazy_gettext("Monday"),
    lazy_gettext("Tuesday"),
    lazy_gettext("Wednesday"),
    lazy_gettext("Thursday"),
    lazy_gettext("Friday"),
    lazy_gettext("Saturday"),
    lazy_gettext("Sunday"),
)


@dataclass(frozen=True)
class Input:
    """One column of the array. A category holds positions in `levels`, or -1 for a new level."""

    column: str
    part: str = ""  # of a date
    levels: tuple[str, ...] = ()  # commonest first; empty for a number
    gaps: bool = False  # a number that is sometimes missing
    missing_codes: tuple[float, ...] = ()  # numbers that stand for a gap

    @property
    def name(self) -> str:
        return f"{self.column} ({self.part})" if self.part else self.column

    @property
    def title(self) -> str:
        """The name in the viewer's language."""
        if not self.part:
            return self.column
        return _("{name} ({detail})", name=self.column, detail=PART_NAMES[self.part][1])

    def level_title(self, level: str) -> str:
        """Only levels that genlab made up are translated."""
        if level == MISSING:
            return _("(missing)")
        return translate(WEEKDAYS[WEEKDAYS.index(level)]) if self.part == "weekday" else level


def learn_inputs(frame: pd.DataFrame, roles: Mapping[str, Role], rows: Ints) -> tuple[Input, ...]:
    """The inputs that the columns in `roles` give, going by `rows` alone."""
    numbers = _plain(frame, [name for name in roles if roles[name] == "numeric"])
    gaps: dict[str, bool] = {}
    for part, values in _blocks(frame, numbers, rows):
        gaps |= dict(zip(numbers[part], map(bool, np.isnan(values).sum(axis=0)), strict=True))
    inputs: list[Input] = []
    for name, role in roles.items():
        if name in gaps:
            inputs.append(Input(name, gaps=gaps[name]))
        else:
            inputs += _inputs_of(name, frame[name].iloc[rows], role)
    return tuple(inputs)


def _inputs_of(name: str, column: pd.Series, role: Role) -> Iterator[Input]:
    for part in _date_parts(as_dates(column)) if role == "date" else [""]:
        values = _part(column, part)
        if role == "category" or part == "weekday":
            codes, names = as_labels(values)
            counts = np.bincount(codes, minlength=len(names))
            order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
            yield Input(name, part, tuple(names[i] for i in order))
        else:
            yield Input(name, part, gaps=bool(np.isnan(as_numbers(values)).any()))


def to_array(frame: pd.DataFrame, inputs: Sequence[Input], rows: Ints) -> Floats:
    present = set(frame.columns.tolist())
    if absent := list(dict.fromkeys(i.column for i in inputs if i.column not in present)):
        raise InputError(
            _("The model needs {columns}, which this table lacks.", columns=quoted_list(absent))
        )
    X, places = np.empty((len(rows), len(inputs))), {each: at for at, each in enumerate(inputs)}
    bare = {each.column: each for each in inputs if not each.part and not each.levels}
    numbers = _plain(frame, list(bare))
    for part, block in _blocks(frame, numbers, rows):
        X[:, [places.pop(bare[name]) for name in numbers[part]]] = block
    for each, values in parts_of(frame, list(places), rows):
        X[:, places[each]] = _codes(values, each.levels) if each.levels else as_numbers(values)
    for at, each in enumerate(inputs):
        if each.missing_codes:
            X[np.isin(X[:, at], each.missing_codes), at] = np.nan
    return X


def _plain(frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Those that hold numbers already."""
    types = frame.dtypes.to_dict()
    return [name for name in names if types[name].kind in "biuf"]


def _blocks(frame: pd.DataFrame, names: list[str], rows: Ints) -> Iterator[tuple[slice, Floats]]:
    """`as_numbers`, for many columns at a time: one by one, pandas' overhead is most of a study."""
    size = max(BLOCK_SIZE // max(len(frame), 1), 1)
    for part in (slice(start, start + size) for start in range(0, len(names), size)):
        values = frame[names[part]].to_numpy(np.float64, na_value=np.nan)[rows]
        yield part, _finite(values, names[part])


def parts_of(
    frame: pd.DataFrame, inputs: Sequence[Input], rows: Ints
) -> Iterator[tuple[Input, pd.Series]]:
    for name, parts in groupby(inputs, lambda each: each.column):
        column = frame[name].iloc[rows]
        for each in parts:
            yield each, _part(column, each.part)


def as_numbers(column: pd.Series) -> Floats:
    """Float64 values, in which an infinity counts as missing."""
    if column.dtype.kind == "M":
        column = DATE_PARTS["trend"](as_dates(column))
    elif column.dtype.kind not in "biuf":
        column = _converted(column, pd.to_numeric(column.astype(object), errors="coerce"), "number")
    return _finite(column.to_numpy(np.float64, na_value=np.nan)[:, None], [column.name])[:, 0]


def _finite(values: Floats, names: Sequence[object]) -> Floats:
    values = np.where(np.isinf(values), np.nan, values)
    if (huge := (np.abs(values) > LARGEST).any(axis=0)).any():
        raise InputError(
            _(
                "{column} holds numbers beyond {limit:g}, too large to model.",
                column=quoted(names[int(huge.argmax())]),
                limit=LARGEST,
            )
        )
    return values


def as_dates(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "M":
        dates = pd.to_datetime(column.astype("str"), format="ISO8601", errors="coerce")
        column = _converted(column, dates, "date")
    return column.dt.tz_localize(None)


def as_labels(column: pd.Series) -> tuple[Ints, list[str]]:
    """Each row's position among the distinct labels, and those labels."""
    codes, values = pd.factorize(column)
    # A column of whole numbers turns to floats as soon as one of them is missing.
    names = [str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values.tolist()]
    merged, distinct = pd.factorize(np.array([*names, MISSING], dtype=object))
    return merged[codes], distinct.tolist()


def _converted(column: pd.Series, converted: pd.Series, kind: str) -> pd.Series:
    if len(failed := column[converted.isna() & column.notna()]):
        fields = {"column": quoted(column.name), "value": quoted(str(failed.iloc[0]))}
        raise InputError(
            _("{column} holds {value}, which is not a date.", **fields)
            if kind == "date"
            else _("{column} holds {value}, which is not a number.", **fields)
        )
    return converted


def _part(column: pd.Series, part: str) -> pd.Series:
    return DATE_PARTS[part](as_dates(column)) if part else column


def _date_parts(dates: pd.Series) -> list[str]:
    """A cycle counts only once the dates have gone round it."""
    days = (dates.max() - dates.min()) / pd.Timedelta(days=1) if dates.notna().any() else 0
    parts = ["trend"]
    if days >= 360 and dates.dt.month.nunique() > 1:
        parts += ["season sine", "season cosine"]
    if dates.dt.hour.nunique() > 2:  # a change of clocks alone makes two
        parts += ["hour sine", "hour cosine"]
    # Monthly or yearly dates fall on weekdays by accident.
    if days >= 14 and dates.dt.day.nunique() > 7 and dates.dt.day_of_week.nunique() > 1:
        parts.append("weekday")
    return parts


def _codes(column: pd.Series, levels: tuple[str, ...]) -> Ints:
    """A frame that skipped the reader may spell a level in another case."""
    codes, names = as_labels(column)
    folded = Counter(level.strip().casefold() for level in levels)
    places = {key: at for at, v in enumerate(levels) if folded[key := v.strip().casefold()] == 1}
    exact = {level: at for at, level in enumerate(levels)}
    return np.array([exact.get(n, places.get(n.strip().casefold(), -1)) for n in names])[codes]
