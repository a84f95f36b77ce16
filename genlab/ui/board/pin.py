"""Pin: another view of the same page, drawn faintly behind the current one."""

from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

import numpy as np

from genlab.charts import draw
from genlab.charts.draw import Series
from genlab.charts.figure import Figure
from genlab.charts.panels import Chart, Content, Notes, Table, Verdict
from genlab.errors import InputError
from genlab.language import _
from genlab.settings import Settings, resolve
from genlab.teaching.lesson import Panel
from genlab.ui.board.state import PageState

SUBJECT = ("data", "table", "target")  # a pin of other data would be in other units
BACKDROP = ("faint", "fit-faint")  # lines too faint already to be worth a fainter copy


def _pinned[S: Settings](state: PageState[S]) -> S:
    return resolve(state.lesson.settings, dict(parse_qsl(state.display.values.pin))).values


def summary(state: PageState[Any]) -> str:
    """The pinned view's verdict and scores, but for any that a lecture's question has hidden."""
    then, parts = _pinned(state), []
    for panel in state.lesson.view(then).rows[0].panels:
        match None if panel.__name__ in state.hidden_panels else panel(then):
            case Verdict(label, sentence, detail):
                parts.append(f"{label} {sentence if any(map(str.isdigit, sentence)) else detail}")
            case Table(header, rows, ""):
                parts += [f"{row[0]}: {header[1]} {row[1]}" for row in rows]
            case Notes(items):
                parts += [f"{note.label} {note.text}" for note in items if note.label]
    return " · ".join(parts) or _("Hidden until the answer is revealed.")


def content_of[S: Settings](state: PageState[S], panel: Panel[S]) -> Content:
    """What a panel shows. A chart also gets the curves and bars of the pinned view, if any."""
    s = state.own.values
    now = panel(s)
    if not (state.display.values.pin and isinstance(now, Chart)):
        return now
    then = _pinned(state)
    if any(vars(s).get(name) != vars(then).get(name) for name in SUBJECT):
        return now
    try:
        old = panel(then) if panel in state.lesson.view(then).panels.values() else None
    except InputError:  # the banner says why
        return now
    if not isinstance(old, Chart) or not _same_units(old.figure, now.figure):
        return now
    copies = [copy for series in old.figure.series if (copy := _faint_copy(series))]
    if copies:
        entry = draw.line([np.nan], [np.nan], "muted", _("Pinned"), width=3, opacity=0.4)
        copies.append(entry.hovering(""))
    note = now.note
    if old.note not in ("", now.note):
        note += "\n" + _("Pinned: {note}", note=old.note.replace("\n", " "))
    return replace(now, figure=replace(now.figure, series=[*copies, *now.figure.series]), note=note)


def _same_units(old: Figure, new: Figure) -> bool:
    pairs = (old.x, new.x), (old.y, new.y)
    return all((one.title, one.names) == (other.title, other.names) for one, other in pairs)


def _faint_copy(series: Series) -> Series | None:
    style = series.style
    if style.get("type") == "bar":
        symbol = "line-ns-open" if style.get("orientation") == "h" else "line-ew-open"
        look = draw.points((), (), "ink", size=10, symbol=symbol, opacity=0.6)
    elif style.get("mode") == "lines" and series.role not in BACKDROP:
        width, dash = style["line"]["width"] + 1, style["line"]["dash"]
        look = draw.line((), (), "muted", width=width, dash=dash, opacity=0.4)
    else:
        return None
    columns = {key: values for key, values in series.columns.items() if key not in ("low", "high")}
    name = series.name and _("Pinned: {note}", note=series.name)
    return replace(series, name=name, columns=columns, style=look.style, legend=False, hover="")
