"""Keep the rows and columns that are data: not empty ones, repeated headers, footers or totals."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Ints, Mask
from genlab.errors import InputError
from genlab.language import _, ngettext
from genlab.tables.cells import kind
from genlab.tables.extras import TAIL, footer, refuse_second_table, texts, totals
from genlab.tables.header import BOM, Row, unique_names
from genlab.tables.notes import Notes, listing, quote, quoted_row
from genlab.tables.plain import plain_numbers
from genlab.tables.roles import ROW_NAME


def table_body(columns: list[pd.Series], names: Row, notes: Notes) -> dict[str, pd.Series]:
    """Named columns of data, from all that lies below the header."""
    frame = pd.DataFrame(dict(enumerate(columns)), copy=False)
    names = names + [""] * (len(columns) - len(names))
    empty = empty_rows(frame)
    if (spaces := int(empty.sum())) and spaces < len(frame):
        notes.say(ngettext("Skipped {count:,} empty row.", "Skipped {count:,} empty rows.", spaces))
        frame = frame[~empty]
    if any(name and not name.isdecimal() for name in names):  # 0, 1, 2 may also be data
        repeats = _rows_where(frame, lambda j, column: _spelt(column, names[j]))
        if repeats.any():
            notes.say(
                ngettext(
                    "Skipped {count:,} repeat of the header.",
                    "Skipped {count:,} repeats of the header.",
                    int(repeats.sum()),
                )
            )
            frame = frame[~repeats]
        _refuse_reordered_header(frame, names)
    if frame.empty or empty.all():
        raise InputError(_("The table has a header but no rows."))
    if len(rows := footer(frame)):
        notes.say(
            ngettext(
                "Skipped {count:,} row below the table: {rows}.",
                "Skipped {count:,} rows below the table: {rows}.",
                len(rows),
                rows=_shown(frame, rows),
            )
        )
        frame = frame.drop(frame.index[rows])
    refuse_second_table(frame)
    if len(rows := totals(frame)):
        notes.say(
            ngettext(
                "Skipped {count:,} row of totals: {rows}.",
                "Skipped {count:,} rows of totals: {rows}.",
                len(rows),
                rows=_shown(frame, rows),
            )
        )
        frame = frame.drop(frame.index[rows])
    frame = frame.reset_index(drop=True)

    kept = [j for j in frame if names[j] or not _blank(frame[j]).all()]
    if len(kept) < len(names):
        notes.say(
            ngettext(
                "Skipped {count:,} empty column without a name.",
                "Skipped {count:,} empty columns without a name.",
                len(names) - len(kept),
            )
        )
    corner = kept[0]
    if len(kept) > 1 and not names[corner] and names[kept[1]]:
        if _numbers_rows(frame[corner]):
            notes.say(_("Skipped the first column, which has no name and only numbers the rows."))
            kept.remove(corner)
        elif frame[corner].is_unique:
            notes.say(_("Named the first column {name}.", name=quote(ROW_NAME)))
            names[corner] = ROW_NAME
    unique = unique_names((names[j] for j in kept), notes)
    return {name: frame[j] for name, j in zip(unique, kept, strict=True)}


def _refuse_reordered_header(frame: pd.DataFrame, names: Row) -> None:
    """Files joined end to end may have their columns in different orders."""
    if (frame.dtypes != "str").any():
        return
    named = np.flatnonzero(_rows_where(frame, lambda j, column: column.isin(names).to_numpy()))
    for at in named[named > 0][:TAIL]:
        above, row = texts(frame.iloc[at - 1 : at + 1])
        if sorted(frame.iloc[at]) == sorted(names) and "number" in map(kind, above):
            raise InputError(
                _(
                    "The header comes again with its columns in another order, as {row}: "
                    "give all rows the same order.",
                    row=quoted_row(row),
                )
            )


def empty_rows(frame: pd.DataFrame) -> Mask:
    return _rows_where(frame, lambda j, column: _blank(column))


def _blank(column: pd.Series) -> Mask:
    return column.isna().to_numpy() | _spelt(column, "")


def _spelt(column: pd.Series, text: str) -> Mask:
    if column.dtype != "str":
        if not text:
            return column.isna().to_numpy()
        year = pd.to_numeric(text, errors="coerce")  # or any other name that is a number
        return (column == year).to_numpy()
    bare = pc.utf8_trim_whitespace(pc.utf8_ltrim(pa.array(column), BOM))
    return np.asarray(pc.equal(bare, text).fill_null(not text))


def _rows_where(frame: pd.DataFrame, test: Callable[[int, pd.Series], Mask]) -> Mask:
    """The rows whose every cell passes. Few survive one column, and numbers are the quickest."""
    first, *others = np.argsort((frame.dtypes == "str").to_numpy(), kind="stable")
    rows = np.flatnonzero(test(first, frame[first]))
    for j in others:
        if not len(rows):
            break
        rows = rows[test(j, frame[j].iloc[rows])]
    passed = np.zeros(len(frame), bool)
    passed[rows] = True
    return passed


def _shown(frame: pd.DataFrame, rows: Ints) -> str:
    return listing(map(quoted_row, texts(frame.iloc[rows])), most=3)


def _numbers_rows(column: pd.Series) -> bool:
    plain = plain_numbers(column.str.strip()) if column.dtype == "str" else None
    values = plain.values if plain else column.to_numpy()
    return any(np.array_equal(values, first + np.arange(len(column))) for first in (0, 1))
