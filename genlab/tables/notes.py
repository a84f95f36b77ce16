"""What the reader tells its user: an account of each change, and the questions it cannot settle."""

from collections.abc import Iterable
from dataclasses import dataclass, field

LISTED = 12  # a sentence names this many things, and counts the rest


class AmbiguityError(ValueError):
    """The table can be read in two ways; `option` is the keyword of `read` that settles it."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.option = option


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
        return (
            *self.said,
            *(
                f"{change}: {amount(sum(columns.values()), 'cell')} in "
                + listing(
                    quote(name) + f" ({cells:,})" * (len(columns) > 1)
                    for name, cells in columns.items()
                )
                + "."
                for change, columns in self.counted.items()
            ),
        )


def amount(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def quote(text: object) -> str:
    line = " ".join(str(text).splitlines())
    return f"“{line[:59]}…”" if len(line) > 60 else f"“{line}”"


def quoted_row(cells: Iterable[str]) -> str:
    return quote(" ".join(filter(None, cells)))


def listing(things: Iterable[str], most: int = LISTED) -> str:
    items = list(things)
    if len(items) > most:
        items[most:] = [f"{len(items) - most:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
