"""Warnings for rows unlike any that the model learned from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from genlab.analysis.explain.columns import Column
from genlab.analysis.planning.columns import to_array
from genlab.analysis.text.wording import paragraph, quoted
from genlab.arrays import Floats, Mask
from genlab.language import _, ngettext

MAX_NAMED = 3  # columns in one row's warning
BLOCK_SIZE = 4_000_000  # cells that are checked at a time


def row_warnings(columns: Sequence[Column], frame: pd.DataFrame) -> list[str]:
    """A warning for each row of a table, in the viewer's language.

    Parameters
    ----------
    columns : sequence of Column
        `Explanation.columns`. With the most important first, those are the ones named.
    frame : DataFrame
        Typed as the studied table was: the one that the model predicts from.

    Returns
    -------
    list of str
        Empty text for a row whose values all lie within the data.
    """
    inputs, size = [each.as_input for each in columns], BLOCK_SIZE // max(len(columns), 1) + 1
    blocks = (frame.iloc[start : start + size] for start in range(0, len(frame), size))
    arrays = (to_array(block, inputs, np.arange(len(block))) for block in blocks)
    return [text for numbers in arrays for text in warnings_of(columns, numbers)]


def outside(columns: Sequence[Column], numbers: Floats) -> Mask:
    """Which cells lie beyond a column's limits, hold a new level, or are its first gap."""
    low, high = np.reshape([each.limits for each in columns], (-1, 2)).T
    gaps = np.array([each.gaps for each in columns], dtype=bool)
    return (numbers < low) | (numbers > high) | (np.isnan(numbers) & ~gaps)


def warnings_of(columns: Sequence[Column], numbers: Floats) -> list[str]:
    """`row_warnings` of rows that are numbers already. Each distinct warning is worded once."""
    rows, places = np.nonzero(outside(columns, numbers))
    counts = np.bincount(rows, minlength=len(numbers))
    order = np.arange(len(rows)) - (counts.cumsum() - counts)[rows]
    rows, places, order = (each[order < MAX_NAMED] for each in (rows, places, order))
    faults = np.full((len(numbers), MAX_NAMED), -1)
    faults[rows, order] = 2 * places + np.isnan(numbers[rows, places])
    words = {code: _warning(columns[code // 2], code % 2) for code in set(faults[rows, order])}
    kinds, kind = np.unique(
        np.column_stack([faults, counts])[counts > 0], axis=0, return_inverse=True
    )
    texts = [
        paragraph(*(words.get(code, "") for code in named), _more(count - MAX_NAMED))
        for *named, count in kinds.tolist()
    ]
    found = np.full(len(numbers), "", dtype=object)
    found[counts > 0] = np.array(texts, dtype=object)[kind]
    return found.tolist()


def _warning(column: Column, missing: bool) -> str:
    name = quoted(column.name)
    if column.kind == "category":
        return _("{column} has a value that the model never saw.", column=name)
    if missing:
        return _("{column} is empty, which it never was in the data.", column=name)
    return _(
        "{column} is outside the data, which runs from {low} to {high}.",
        column=name,
        low=column.label(column.low),
        high=column.label(column.high),
    )


def _more(count: int) -> str:
    if count <= 0:
        return ""
    return ngettext(
        "{count:,} more column is unusual.", "{count:,} more columns are unusual.", count
    )
