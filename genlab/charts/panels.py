"""What a panel of the board can hold. All of its words are shown as plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from genlab.charts.figure import Figure
from genlab.language import _, lazy_gettext, translate

Tone = Literal["good", "bad", "plain"]

UNVERIFIED = lazy_gettext("Not verified as optimal")


@dataclass(frozen=True)
class Chart:
    title: str
    figure: Figure
    note: str = ""  # a caption below
    flag: str = ""  # a warning over the chart
    # Charts side by side can share one legend. These are this one's entries, unless it is alone.
    legend: Sequence[str] | None = None

    def table(self) -> pd.DataFrame:
        """Its true numbers. Each row also has the title and any warning, so that they travel."""
        words = {_("chart"): self.title} | ({_("warning"): self.flag} if self.flag else {})
        table = self.figure.table()
        return pd.concat([table, pd.DataFrame(words, table.index)], axis=1)


@dataclass(frozen=True)
class Verdict:
    label: str
    sentence: str
    detail: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Field:
    """Something to press or change inside a panel. A download's key is its file's name."""

    kind: Literal["button", "download", "check", "menu", "text"]
    key: str
    label: str
    value: str = ""
    options: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str | Field]]
    title: str = ""  # with one, a long table scrolls
    words: int = 1  # leading columns that are set to the left


@dataclass(frozen=True)
class Note:
    text: str
    label: str = ""
    tone: Tone = "plain"
    help: str = ""
    action: Field | None = None


@dataclass(frozen=True)
class Notes:
    items: Sequence[Note]
    title: str = ""


@dataclass(frozen=True)
class InputField:
    """A value to change: by a slider with a box to type in, by a menu, or by the box alone.

    The box and the menu send their text as a `Field` does. A slider's move is sent as a drag from
    (`key`, its old place) to (`key`, its new place).
    """

    key: int
    label: str
    text: str
    options: Sequence[str] = ()  # of a menu
    slider: tuple[float, float, float] | None = None  # its ends and its step
    place: float | None = None  # of the slider's thumb
    was: str = ""  # says what an edit has replaced
    tone: Tone = "plain"
    current: bool = False


@dataclass(frozen=True)
class Inputs:
    items: Sequence[InputField]
    title: str = ""


Content = Chart | Verdict | Table | Notes | Inputs


def unverified(converged: ArrayLike) -> str:
    """A chart's flag for fits that could not be shown to be optimal."""
    failed, count = np.size(converged) - np.count_nonzero(converged), np.size(converged)
    if not failed or count == 1:
        return translate(UNVERIFIED) if failed else ""
    return _("{unverified}: {failed} of {count}", unverified=UNVERIFIED, failed=failed, count=count)
