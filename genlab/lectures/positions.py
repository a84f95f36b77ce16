"""A lecture's positions, as `tour=` counts them: one for a step, and one more for its Reveal."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from genlab.lectures.parsing import parse
from genlab.lectures.steps import Lecture, Scene, Step


@dataclass(frozen=True)
class Position:
    step: Step
    scene: Scene
    step_number: int  # from 1
    minute: float  # at which its step should start
    asking: bool  # it waits for Reveal


def positions(lecture: Lecture) -> Iterator[Position]:
    minute = 0.0
    for number, step in enumerate(lecture.steps, 1):
        yield Position(step, step.scene, number, minute, asking=step.reveal is not None)
        if step.reveal:
            yield Position(step, step.reveal, number, minute, asking=False)
        minute += step.minutes


def tour_file(lang: str) -> Path:
    """The built-in lecture's file in one of genlab's languages."""
    return Path(__file__).with_name(f"tour.{lang}.md")


@cache
def tour(lang: str = "en") -> Lecture:
    """The built-in lecture. Only its words differ between languages."""
    return parse(tour_file(lang).read_text("utf-8"))


POSITIONS = list(positions(tour()))
