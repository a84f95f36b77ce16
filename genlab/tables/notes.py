"""What the reader tells its user: an account of each change, and the questions it cannot settle."""

from collections.abc import Iterable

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
    """

    def __init__(
        self, question: str, option: str, choices: tuple[str | bool, ...] = (True, False)
    ) -> None:
        super().__init__(question, option, choices)
        self.question, self.option, self.choices = question, option, choices
        message, either = _("{question} Say which ({option}={choices})."), _(" or ")
        values = either.join(map(repr, choices))
        self.message = message.format(question=question, option=option, choices=values)

    def __str__(self) -> str:
        return self.message


class ChangeLog:
    """Collects the notes of a reading. One change made in many columns takes one sentence."""

    def __init__(self) -> None:
        self.said: list[str] = []
        self.counted: dict[str, dict[str, int]] = {}

    def say(self, sentence: str) -> None:
        self.said.append(sentence)

    def things(self, change: str, count: int, examples: Iterable[str] = ()) -> None:
        """Note a change to `count` rows, columns or names, if there are any."""
        shown = listing(map(quote, filter(None, examples)), most=3)
        if count and shown:
            self.say(_("{change} ({n:,}): {shown}.", change=change, n=count, shown=shown))
        elif count:
            self.say(_("{change} ({n:,}).", change=change, n=count))

    def cells(self, change: str, column: str, count: int) -> None:
        """Note a change to `count` cells of a column, if there are any."""
        if count:
            self.counted.setdefault(change, {})[column] = int(count)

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


def listing(things: Iterable[str], most: int = LISTED) -> str:
    items = list(things)
    comma = "、" if language() == "zh" else ", "
    if len(items) > most:
        shown = comma.join(items[:most])
        return _("{things} and {count:,} more", things=shown, count=len(items) - most)
    if len(items) < 2:
        return "".join(items)
    return _("{things} and {last}", things=comma.join(items[:-1]), last=items[-1])
