"""The lines below the charts: what to notice in a scenario, and what is pinned."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from genlab.language import _, translate
from genlab.settings import resolve
from genlab.ui.board import pin
from genlab.ui.board.state import PageState


def banners(
    state: PageState[Any], attempt: Callable[[Callable[[], str]], str]
) -> Iterator[dict[str, Any]]:
    """`attempt` turns a computation that is slow or that fails into text."""
    display = state.display.values

    def about(settings: Mapping[str, str], text: str | Callable[[Any], str]) -> dict[str, Any]:
        """A sentence speaks of its own settings, and fades once the sliders leave them."""
        own = resolve(state.lesson.settings, settings)
        said = translate(text) if isinstance(text, str) else attempt(lambda: text(own.values))
        return {"text": said, "faded": own.query() != state.own.query()}

    for scenario in state.lesson.scenarios:
        if scenario.name == display.scenario and not display.conceal:  # it would tell the answer
            yield about(scenario.settings, scenario.notice) | {
                "setting": "scenario",
                "label": translate(scenario.title),
            }
    if display.pin:
        yield {"setting": "pin", "label": _("Pinned"), "text": attempt(lambda: pin.summary(state))}
