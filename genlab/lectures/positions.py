"""The tour's positions: one for each step, and one before it where the step asks first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from genlab.lectures.tour import TOUR


@dataclass(frozen=True)
class Position:
    page: str
    settings: Mapping[str, str]
    section: str
    minute: int  # at which its step should start
    text: str
    asking: bool = False
    hidden: tuple[str, ...] = ()


def _positions() -> Iterator[Position]:
    minute = 0
    for section in TOUR:
        for step in section.steps:
            if step.question:
                before = step.settings if step.before is None else step.before
                yield Position(
                    step.page, before, section.title, minute, step.question, True, step.hidden
                )
            yield Position(step.page, step.settings, section.title, minute, step.text)
            minute += step.minutes


POSITIONS = list(_positions())
MINUTES = sum(step.minutes for section in TOUR for step in section.steps)


def position_on(page: str, number: int) -> Position | None:
    """The position with this number, counted from 1, if it belongs on this page."""
    return POSITIONS[number - 1] if number and POSITIONS[number - 1].page == page else None


def destination(number: int) -> dict[str, object] | None:
    """The page and the settings to which the board goes for a position, if there is one."""
    if not 1 <= number <= len(POSITIONS):
        return None
    position = POSITIONS[number - 1]
    return {"page": position.page, "values": {**position.settings, "tour": str(number)}}
