"""What one cell holds: nothing, a number, a date or a word."""

import re
from typing import Literal

from genlab.tables import dates, numbers

Kind = Literal["missing", "number", "date", "word"]

# Spelt out in each case, since Na is sodium and Nan and Nat are names.
MARKS = frozenset(
    {"", "?", ".", "-", "--", "---", "–", "—", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a."}
    | {"NaN", "nan", "NAN", "-nan", "NaT", "<NA>", "NULL", "null", "Null", "(null)", "\\N"}
    | {"#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}
    | {"#CALC!", "#ERROR!", "#NV", "#WERT!", "#BEZUG!", "#ZAHL!"}
)
# Among labels these are labels; among numbers or dates they stand for no value.
NO_VALUE = r"(?i)none|nil|na|nan|null|missing|unknown|n\.?/?[ad]\.?|[-+]?(inf|infinity|∞)|[-?.*#]+"

_NUMBER, _DATE, _NO_VALUE = map(re.compile, (numbers.SHAPE, dates.SHAPE, NO_VALUE))


def kind(cell: str) -> Kind:
    cell = cell.strip()
    if cell in MARKS or _NO_VALUE.fullmatch(cell):
        return "missing"
    if _DATE.fullmatch(cell):
        return "date"
    return "number" if _NUMBER.fullmatch(cell.translate(numbers.PLAIN_SIGNS)) else "word"
