"""The tour as a list of beats: one for each step, and one before it where the step asks first."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from genlab.settings import Values
from genlab.teaching.tour import TOUR


@dataclass(frozen=True)
class Beat:
    page: str
    settings: Mapping[str, str]
    section: str
    minute: int  # at which its step should start
    text: str | Callable[[Values], str]
    asking: bool = False
    veiled: tuple[str, ...] = ()


def _beats() -> Iterator[Beat]:
    minute = 0
    for section in TOUR:
        for step in section.steps:
            if step.question:
                before = step.settings if step.before is None else step.before
                yield Beat(
                    step.page, before, section.title, minute, step.question, True, step.veiled
                )
            yield Beat(step.page, step.settings, section.title, minute, step.say)
            minute += step.minutes


BEATS = list(_beats())
MINUTES = sum(step.minutes for section in TOUR for step in section.steps)


def beat_of(page: str, position: int) -> Beat | None:
    """The beat at a position counted from 1, if it belongs on this page."""
    return BEATS[position - 1] if position and BEATS[position - 1].page == page else None


def destination(position: int) -> dict[str, object] | None:
    if not 1 <= position <= len(BEATS):
        return None
    beat = BEATS[position - 1]
    return {"page": beat.page, "values": {**beat.settings, "tour": str(position)}}
