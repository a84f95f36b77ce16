"""From a DataFrame, Parquet or a sheet's values to columns of floats, dates or text."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from genlab.errors import InputError
from genlab.language import _, lazy_gettext
from genlab.tables import limits
from genlab.tables.dates import UNIT
from genlab.tables.labels import visible
from genlab.tables.notes import ChangeLog, quote
from genlab.tables.numbers import EITHER_MARK, INEXACT
from genlab.tables.roles import ROW_NAME
from genlab.tables.source import Content, open_bytes

UNPACKED = lazy_gettext("The unpacked table")
# Beside a gap these would become floats, and long keys would lose digits.
_LONG = {pa.int64(): pd.Int64Dtype(), pa.uint64(): pd.UInt64Dtype()}


def read_parquet(content: Content) -> pd.DataFrame:
    try:
        with open_bytes(content) as file:
            # Not the metadata of single columns: where that is damaged, Arrow ends the process.
            about = pq.read_metadata(file)
            limits.check_shape(about.num_rows, about.num_columns)
            stored = sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            limits.check_bytes(max(stored, 8 * about.num_rows * about.num_columns), UNPACKED)
            # A long text repeated in every row is stored once, so measure it while packed.
            schema = about.schema.to_arrow_schema()
            flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
            batches, size = [], 0
            for batch in pq.ParquetFile(file, read_dictionary=flat).iter_batches(8192):
                size += sum(map(_unpacked_bytes, batch.columns))
                limits.check_bytes(size, UNPACKED)
                batches.append(batch.cast(schema))
        table = pa.Table.from_batches(batches, schema)
        table.validate(full=True)
        return table.to_pandas(split_blocks=True, date_as_object=False, types_mapper=_LONG.get)
    except InputError:
        raise
    except Exception:  # pandas trusts the file's description of its columns, and fails in any way
        raise InputError(_("The Parquet file is damaged or cut short.")) from None


def _unpacked_bytes(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes
    return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0


def named_columns(frame: pd.DataFrame, notes: ChangeLog) -> pd.DataFrame:
    """The frame with unique names of text, and with a meaningful index as a column."""
    if not isinstance(frame, pd.DataFrame):
        kind = type(frame).__name__
        raise InputError(_("The table must be a pandas DataFrame, not {kind}.", kind=kind))
    if frame.empty:
        message = _("The table has no rows.") if frame.shape[1] else _("The table has no columns.")
        raise InputError(message)
    limits.check_shape(*frame.shape)
    names = [" ".join(filter(None, map(str, n))) if isinstance(n, tuple) else str(n) for n in frame]
    table = frame.reset_index(drop=True)
    for index in map(frame.index.get_level_values, reversed(range(frame.index.nlevels))):
        # Unnamed numbers are only what is left of the row numbers after a selection.
        if (index.name is not None or index.dtype.kind not in "iu") and index.name not in names:
            names.insert(0, ROW_NAME if index.name is None else str(index.name))
            table = pd.concat([pd.Series(index), table], axis=1, ignore_index=True)
            notes.say(_("Made the index a column, {name}.", name=quote(names[0])))
    return table.set_axis(unique_names(names, notes), axis=1)


def unique_names(written: Iterable[str], notes: ChangeLog) -> list[str]:
    given = pd.Series(list(written), dtype="str")
    cleaned = visible(given).tolist()
    change = _("Stripped outer spaces or invisible characters from names")
    notes.things(change, int((given != cleaned).sum()))
    taken, copies, names = set(cleaned), Counter[str](), []
    for place, own in enumerate(cleaned, 1):
        name = base = own or f"column {place}"
        copies[base] += 1
        copy = max(copies[base], 2)
        while name in taken and (not own or copies[base] > 1):
            name, copy = f"{base} ({copy})", copy + 1
        taken.add(name)
        names.append(name)
    renamed = [name for name, own in zip(names, cleaned, strict=True) if name != own]
    if any(cleaned):
        notes.things(_("Named columns whose name was empty or repeated"), len(renamed), renamed)
    return names


def simplified(name: str, column: pd.Series, notes: ChangeLog) -> pd.Series:
    """The column as float64, datetime64 or text. One that already is so is not copied."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        spelt = pd.array([spell(label) for label in column.cat.categories], dtype="str")
        return pd.Series(spelt.take(column.cat.codes.to_numpy(), allow_fill=True))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    column = column.infer_objects()
    kind = column.dtype.kind
    if kind == "c":
        message = _("The column {name} holds complex numbers, which no model takes.")
        raise InputError(message.format(name=quote(name)))
    if kind == "f" or (kind in "iu" and not (column.astype(float).abs() >= INEXACT).any()):
        return column.astype(np.float64)
    if kind == "m":
        notes.cells(_("Read durations as seconds"), name, column.count())
        return column.dt.total_seconds().astype(np.float64)
    if kind == "M":
        if getattr(getattr(column.dtype, "pyarrow_dtype", column.dtype), "tz", None):
            notes.cells(_("Converted times to UTC"), name, column.count())
            column = column.dt.tz_convert("UTC").dt.tz_localize(None)
        if column.dt.year.between(1, 9999).sum() < column.count():
            message = _("The column {name} holds dates outside the years 1 to 9999.")
            raise InputError(message.format(name=quote(name)))
        return column.astype(UNIT)
    return as_text(column)


def as_text(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.StringDtype):
        column = column.astype(object).map(spell, na_action="ignore")
    return column.astype("str")


def spell(value: object) -> str:
    """A cell as text that reads back as the same value, whatever the decimal mark."""
    if isinstance(value, str | int | np.bool_ | np.integer):
        return str(value)
    if isinstance(value, Decimal) and value == value.to_integral_value():
        return f"{value:.0f}"  # as databases export long keys
    if isinstance(value, float | np.floating | Decimal | Real):
        text = repr(float(value)).removesuffix(".0")
        return text + "0" if re.fullmatch(f"-?{EITHER_MARK}", text) else text
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, dt.timedelta):
        return f"{spell(value.total_seconds())} s"
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)
