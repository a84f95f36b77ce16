"""A column of text by its spellings, so that each is parsed once."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Ints, Mask
from genlab.language import lazy_gettext
from genlab.tables import labels
from genlab.tables.notes import Notes, listing, quote
from genlab.tables.plain import marked
from genlab.tables.threads import by_parts

MISSING = lazy_gettext("Read as missing (empty, or a mark such as NA or ?)")


@dataclass(frozen=True)
class Conventions:
    """How numbers and dates are written. None is not known."""

    decimal: str | None = None
    day_first: bool | None = None
    year_first: bool | None = None  # of dates whose year has two digits


@dataclass(frozen=True)
class Distinct:
    name: str
    column: pd.Series
    written: pd.Series
    cells: pd.Series  # without outer spaces and invisible characters

    @cached_property
    def codes(self) -> Ints:
        """Each row's spelling. Clean labels never need it."""
        if self.written is self.column:
            return np.arange(len(self.column))
        return np.asarray(
            by_parts(partial(pc.index_in, value_set=pa.array(self.written)), self.column)
        )

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes)

    def count(self, among: Mask) -> int:
        return int(self.counts[among].sum()) if among.any() else 0

    def examples(self, among: Mask) -> str:
        return listing(map(quote, self.cells[among].unique()), most=3) if among.any() else ""


def distinct(name: str, column: pd.Series) -> Distinct:
    start = column.iloc[:10_000]
    # Among keys or free text, looking for repeats would take long and save nothing.
    keys = len(start) < len(column) and start.is_unique
    written = column if keys else pd.Series(by_parts(pc.unique, column).unique(), dtype="str")
    return Distinct(name, column, written, labels.visible(written))


def stray_cells(text: Distinct, found: Mask, blank: Mask, notes: Notes) -> Mask:
    """The cells that are neither values nor marks of a gap. Notes the marks."""
    marks = blank & np.asarray(marked(pa.array(text.cells)))
    notes.count(MISSING, text.name, text.count(marks))
    return ~found & ~marks
