"""What scenarios and the tour are made of. Their text is `lazy_gettext(...)`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from genlab.settings import Values


@dataclass(frozen=True)
class Scenario:
    """Only a set of settings, spelt as in a link, with a sentence on what to notice."""

    name: str
    title: str
    settings: Mapping[str, str]
    notice: str | Callable[[Values], str]  # a function where it quotes computed numbers


@dataclass(frozen=True)
class Step:
    """One stop of the tour. With a `question`, the board first shows `before` and waits."""

    page: str
    settings: Mapping[str, str]
    minutes: int
    say: str | Callable[[Values], str]
    question: str = ""
    before: Mapping[str, str] | None = None  # by default, the step's own settings
    veiled: tuple[str, ...] = ()  # panels that would give the answer away


@dataclass(frozen=True)
class Section:
    title: str
    steps: tuple[Step, ...]
