"""A column of text by its spellings, so that each is parsed once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from genlab.arrays import Ints, Mask
from genlab.tables import labels
from genlab.tables.notes import listing, quote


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
