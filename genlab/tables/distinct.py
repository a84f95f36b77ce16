"""A column of text by its spellings, so that each is parsed once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.arrays import Ints, Mask
from genlab.language import later
from genlab.tables import labels
from genlab.tables.cells import MARKS
from genlab.tables.notes import Notes, listing, quote

MISSING = later("Read as missing (empty, or a mark such as NA or ?)")


@dataclass(frozen=True)
class Conventions:
    """How numbers and dates are written. None is not known."""

    decimal: str | None = None
    day_first: bool | None = None
    year_first: bool | None = None  # of dates whose year has two digits
    presumed: bool = False  # the year was taken to be last only because it usually is


@dataclass(frozen=True)
class Distinct:
    name: str
    column: pd.Series
    written: pd.Series
    cells: pd.Series  # without outer spaces and invisible characters
    counts: Ints
    codes: Ints

    def examples(self, among: Mask) -> str:
        return listing(map(quote, self.cells[among].drop_duplicates()), most=3)


def distinct(name: str, column: pd.Series) -> Distinct:
    start = column.iloc[:20_000]
    if len(start) < len(column) and start.is_unique:
        # Keys or free text, where looking for repeats would take long and save nothing.
        each = np.arange(len(column))
        return Distinct(name, column, column, labels.visible(column), np.ones_like(each), each)
    codes, spellings = column.factorize()
    written = pd.Series(spellings)
    return Distinct(name, column, written, labels.visible(written), np.bincount(codes), codes)


def stray_cells(text: Distinct, found: Mask, blank: Mask, notes: Notes) -> Mask:
    """The cells that are neither values nor marks of a gap. Notes the marks."""
    marks = blank & text.cells.isin(MARKS).to_numpy()
    notes.count(MISSING, text.name, text.counts[marks].sum())
    return ~found & ~marks
