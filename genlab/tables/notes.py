"""What the reader tells its user: an account of each change, and the questions it cannot settle."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from genlab.errors import InputError
from genlab.language import _, language, ngettext

LISTED = 12  # a sentence names this many things, and counts the rest


class AmbiguityError(InputError):
    """The table can be read in more than one way, and only its owner knows which is right.

    Parameters
    ----------
    question : str
        A sentence that names the column, the value and the doubt, but no remedy.
    option : str
        The keyword of `read` that settles it.
    choices : tuple
        The values of that keyword that would settle it.

    Examples
    --------
    >>> from genlab.tables import read
    >>> try:
    ...     read(b"day,n\\n01/02/2024,5\\n")
    ... except AmbiguityError as doubt:
    ...     print(doubt.option, doubt.choices)
    day_first (True, False)
    """

    def __init__(self, question: str, option: str, choices: tuple[str | bool, ...]) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, choices

        self.message = _(
            "{question} Say which ({option}={choices}).",
            question=question,
            option=option,
            choices=_(" or ").join(map(repr, choices)),
        )

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Notes:
    """Collects sentences. One change made in many columns takes one sentence."""

    said: list[str] = field(default_factory=list)
    counted: dict[str, dict[str, int]] = field(default_factory=dict)

    def say(self, sentence: str) -> None:
        self.said.append(sentence)

    def count(self, change: str, column: str, cells: int) -> None:
        if cells:
            self.counted.setdefault(change, {})[column] = int(cells)

    def sentences(self) -> tuple[str, ...]:
        return (*self.said, *(_counted(*each) for each in self.counted.items()))


def _counted(change: str, columns: dict[str, int]) -> str:
    named = (
        _("{name} ({cells:,})", name=quote(name), cells=cells) if len(columns) > 1 else quote(name)
        for name, cells in columns.items()
    )
    return ngettext(
        "{change}: {count:,} cell in {columns}.",
        "{change}: {count:,} cells in {columns}.",
        sum(columns.values()),
        change=change,
        columns=listing(named),
    )


def quote(text: object) -> str:
    line = " ".join(str(text).splitlines())
    return f"“{line[:59]}…”" if len(line) > 60 else f"“{line}”"


def quoted_row(cells: Iterable[str]) -> str:
    return quote(" ".join(filter(None, cells)))


def listing(things: Iterable[str], most: int = LISTED) -> str:
    items = list(things)
    comma = "、" if language() == "zh" else ", "
    if len(items) > most:
        return _(
            "{things} and {count:,} more", things=comma.join(items[:most]), count=len(items) - most
        )
    if len(items) < 2:
        return "".join(items)
    return _("{things} and {last}", things=comma.join(items[:-1]), last=items[-1])
