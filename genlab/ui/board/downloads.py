"""What a page makes on request: its script, a chart's numbers, or one of its own files."""

from collections.abc import Mapping
from typing import Any

from genlab.charts.panels import Chart
from genlab.errors import InputError
from genlab.export import to_csv
from genlab.export.scripts import assemble
from genlab.language import _
from genlab.settings import OWN
from genlab.teaching.lesson import Lesson
from genlab.ui.board import pin
from genlab.ui.board.frame import holds
from genlab.ui.board.state import PageState, state_of


def download(lesson: Lesson[Any], request: Mapping[str, Any]) -> bytes:
    """Beside its `values`, the request has `script`, or the name of a `chart` or of a `file`."""
    state = state_of(lesson, request["values"])
    if state.display.values.conceal and request.get("chart") in (None, *state.hidden_panels):
        raise InputError(_("Hidden until the answer is revealed."))
    if "script" in request:
        return _script(state).encode()
    if "file" in request:
        return lesson.downloads[request["file"]](state.own.values)
    chart = pin.content_of(state, state.view.panels[request["chart"]])
    if not isinstance(chart, Chart):
        raise InputError(_("Only a chart has numbers to download."))
    return to_csv(chart.table())


def _script(state: PageState[Any]) -> str:
    own, script = state.own, state.lesson.script
    menus = (own.settings[name] for name, text in own.texts().items() if text == OWN)
    if script is None or any(holds(menu.shown, own.values) for menu in menus):
        raise InputError(
            _("This view uses your own table, so take the script on the Your data page instead.")
        )
    return assemble(script(own.values), own.values)
