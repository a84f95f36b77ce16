"""Columns of any type, from a sheet or a DataFrame, as one of three: floats, dates or text."""

import datetime as dt
import re
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from genlab.errors import InputError
from genlab.language import _
from genlab.tables.dates import UNIT
from genlab.tables.notes import Notes, quote
from genlab.tables.numbers import EITHER_MARK, EXACT_DIGITS

_EITHER_MARK = re.compile(f"-?{EITHER_MARK}")


def simplified(name: str, column: pd.Series, notes: Notes) -> pd.Series:
    """Columns that are already float64 or text are returned as they are."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        spelt = pd.array([spell(label) for label in column.cat.categories], dtype="str")
        return pd.Series(spelt.take(codes, allow_fill=True))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype == object:
        column = column.infer_objects()
    kind = column.dtype.kind
    if kind == "c":
        raise InputError(
            _("The column {name} holds complex numbers, which no model takes.", name=quote(name))
        )
    if kind == "f" or (kind in "iu" and not (column.astype(float).abs() >= 10**EXACT_DIGITS).any()):
        return column.astype(np.float64)
    if kind == "m":
        notes.count(_("Read durations as seconds"), name, column.count())
        return column.dt.total_seconds().astype(np.float64)
    if kind == "M":
        if getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None):
            notes.count(_("Converted times to UTC"), name, column.count())
            column = column.dt.tz_convert("UTC").dt.tz_localize(None)
        if column.dt.year.between(1, 9999).sum() < column.count():
            raise InputError(
                _("The column {name} holds dates outside the years 1 to 9999.", name=quote(name))
            )
        return column.astype(UNIT)
    if isinstance(column.dtype, pd.StringDtype):
        return column.astype("str")
    return column.astype(object).map(spell, na_action="ignore").astype("str")


def spell(value: object) -> str:
    """A cell as text that reads back as the same value, whatever the decimal mark."""
    if isinstance(value, str | int | np.bool_ | np.integer):
        return str(value)
    if isinstance(value, Decimal) and value == value.to_integral_value():
        return f"{value:.0f}"  # as databases export long keys
    if isinstance(value, float | np.floating | Decimal | Real):
        text = repr(float(value)).removesuffix(".0")
        return text + "0" if _EITHER_MARK.fullmatch(text) else text
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta):
        return f"{spell(value.total_seconds())} s"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)
