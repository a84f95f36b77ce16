"""What a lecture is made of."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module


@dataclass(frozen=True)
class Step:
    """One stop of the tour. With a `question`, the board first shows `before` and waits."""

    page: str
    settings: Mapping[str, str]
    minutes: int
    text: str  # what to say
    question: str = ""
    before: Mapping[str, str] | None = None  # by default, the step's own settings
    hidden: tuple[str, ...] = ()  # panels that would give the answer away


@dataclass(frozen=True)
class Section:
    title: str
    steps: tuple[Step, ...]


def settings_of(page: str, name: str) -> Mapping[str, str]:
    """The settings of one of a lesson's scenarios."""
    scenarios = import_module(f"genlab.lessons.{page}.scenarios").SCENARIOS
    return next(scenario.settings for scenario in scenarios if scenario.name == name)
