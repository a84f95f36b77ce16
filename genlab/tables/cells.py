"""A column on its way to a type: its distinct cells, and the record of how it was written."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from genlab.arrays import Floats, Ints, Mask
from genlab.errors import InputError
from genlab.language import lazy_gettext, translate
from genlab.tables.labels import MARKS, NO_VALUE, visible
from genlab.tables.notes import AmbiguityError, ChangeLog, listing, quote
from genlab.tables.roles import Role

MISSING = lazy_gettext("Read as missing (empty, or a mark such as NA or ?)")
UNLIKE = lazy_gettext("In {name}, {cells} cannot be read like the values of the first table.")


@dataclass(frozen=True)
class ColumnFormat:
    """How a column was written, as plain data: `dataclasses.asdict` makes it ready for JSON.

    Attributes
    ----------
    kind : {"number", "date", "label"}
        What the column became: float64, datetime64 or text.
    dtype : {"float", "int", "bool", "str", "datetime", "time"}
        What its values were, such as "bool" for the labels True and False.
    decimal : {".", ",", None}
        The decimal mark. The other one sets off thousands.
    unit : str
        The unit or currency, without its scale.
    scale : float
        What 1 in the column stands for: 0.01 where `12%` became 12, and 1000 for `12K`.
    percent : bool
        Whether the column holds fractions that are shown as percentages.
    sizes : tuple of float or None
        About the least and the greatest size of a number other than zero.
    day_first, year_first : bool or None
        The order of a date's fields, where it is known.
    padding : int
        The length to which zeros pad a code, or 0.
    levels : tuple of str
        The labels of a category.
    unparsed : tuple of str
        Up to three cells that kept a column of numbers as text. Empty for any other column.
    """

    kind: Literal["number", "date", "label"] = "number"
    dtype: Literal["float", "int", "bool", "str", "datetime", "time"] = "float"
    decimal: str | None = None
    unit: str = ""
    scale: float = 1.0
    percent: bool = False
    sizes: tuple[float, float] | None = None
    day_first: bool | None = None
    year_first: bool | None = None
    padding: int = 0
    levels: tuple[str, ...] = ()
    unparsed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, list):  # as JSON gives tuples back
                object.__setattr__(self, name, tuple(value))


@dataclass
class RawColumn:
    """Floats, dates or text. Each distinct text is parsed once, and masks refer to `cells`."""

    name: str
    values: pd.Series
    role: Role | None
    given: ColumnFormat  # the conventions that the user chose, and what the source tells
    notes: ChangeLog
    like: ColumnFormat | None = None  # for new rows, how the first table wrote the column
    assumed: ColumnFormat | None = None  # the other columns' conventions, once they are known

    @cached_property
    def written(self) -> pd.Series:
        start = self.values.iloc[:5_000]
        # Among keys or free text, looking for repeats would take long and save nothing.
        keys = len(start) < len(self.values) and start.is_unique
        return self.values if keys else pd.Series(self.values.unique())

    @cached_property
    def cells(self) -> pd.Series:
        return visible(self.written)

    @cached_property
    def codes(self) -> Ints:
        """Each row's place among `cells`. Clean labels never need it."""
        keys = self.written is self.values
        return np.arange(len(self.values)) if keys else self.values.factorize()[0]

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes)

    @cached_property
    def marks(self) -> Mask:
        return self.cells.isin(MARKS).to_numpy()

    @cached_property
    def filled(self) -> Mask:
        return ~self.marks & ~matches(self.cells, NO_VALUE)

    def count(self, among: Mask) -> int:
        return int(self.counts[among].sum()) if among.any() else 0

    def sentence(self, template: str, among: Mask, most: int = 3) -> str:
        """Fill in the column's `{name}` and some of the `{cells}`."""
        cells = listing(map(quote, self.cells[among].unique()[: 1 if most == 1 else None]), most)
        return translate(template).replace("{name}", quote(self.name)).replace("{cells}", cells)

    def note(self, change: str, among: Mask) -> None:
        if among.any():
            self.notes.cells(self.sentence(change, among), self.name, self.count(among))

    def refusal(self, message: str, among: Mask) -> InputError:
        return InputError(self.sentence(message, among))

    def question(self, message: str, among: Mask, option: str) -> AmbiguityError:
        choices = (".", ",") if option == "decimal" else (True, False)
        return AmbiguityError(self.sentence(message, among, most=1), option, choices)


def matches(cells: pd.Series, pattern: str) -> Mask:
    """As `str.fullmatch`, where pandas would take longer to inspect the pattern than to use it."""
    return np.array(pc.match_substring_regex(pa.array(cells), f"^(?:{pattern})$"), bool)


def extract(cells: pd.Series, pattern: str) -> dict[str, pd.Series]:
    """The named groups of each cell that matches in full, and empty text for the others."""
    groups = pc.extract_regex(pa.array(cells), f"^(?:{pattern})$")
    fields = zip(groups.type, groups.flatten(), strict=True)
    return {group.name: pd.Series(field.fill_null(""), dtype="str") for group, field in fields}


def floats(cells: pd.Series, among: Mask | None = None, other: float = np.nan) -> Floats:
    """Bare numbers with either decimal mark; `other` for empty cells and those not `among`."""
    text = pc.replace_substring(pa.array(cells), ",", ".")
    valid = (cells != "").to_numpy() if among is None else among
    return np.array(pc.cast(pc.if_else(valid, text, None), pa.float64()).fill_null(other))
