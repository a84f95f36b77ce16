"""What a panel of the board can hold. All of its words are shown as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from genlab.charts.figure import Figure

UNVERIFIED = "Not verified as optimal: beyond float64 precision"


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    note: str = ""  # a caption below
    flag: str = ""  # a warning over the chart


@dataclass(frozen=True)
class Verdict:
    label: str
    sentence: str
    detail: str = ""
    tone: Literal["good", "bad", "plain"] = "plain"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


Content = Chart | Verdict | Table
