"""The lines below the charts: what to say in the tour, what to notice, and what is pinned."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from genlab.language import _, translate
from genlab.settings import State, Values
from genlab.teaching.scenarios import SCENARIOS
from genlab.ui import lecture, pin, shell
from genlab.ui.lesson import Lesson


def banners(
    lesson: Lesson, state: State, attempt: Callable[[Callable[[], str]], str]
) -> Iterator[dict[str, Any]]:
    """`attempt` turns a computation that is slow or that fails into text."""
    s = state.values

    def about(settings: Mapping[str, str], text: str | Callable[[Values], str]) -> dict[str, Any]:
        """A sentence speaks of its own settings, and fades once the sliders leave them."""
        own = shell.state_of(lesson, settings, s.session)
        said = translate(text) if isinstance(text, str) else attempt(lambda: text(own.values))
        return {"text": said, "faded": shell.own_query(own) != shell.own_query(state)}

    if beat := lecture.beat_of(lesson.name, s.tour):
        place = _(
            "{section} · minute {minute} of {minutes}",
            section=beat.section,
            minute=beat.minute,
            minutes=lecture.MINUTES,
        )
        yield about(beat.settings, beat.text) | {
            "setting": "tour",
            "label": place,
            "asking": beat.asking,
            "start": lecture.destination(1),
            "here": lecture.destination(s.tour),
            "back": lecture.destination(s.tour - 1),
            "next": lecture.destination(s.tour + 1),
        }
    for scenario in SCENARIOS.get(lesson.name, ()):
        if scenario.name == s.scenario:
            yield about(scenario.settings, scenario.notice) | {
                "setting": "scenario",
                "label": translate(scenario.title),
            }
    if s.pin:
        yield {
            "setting": "pin",
            "label": _("Pinned"),
            "text": attempt(lambda: pin.summary(lesson, s, beat.veiled if beat else ())),
        }
