"""Pin: another view of the same page, drawn faintly behind the current one."""

from collections.abc import Collection
from dataclasses import replace
from urllib.parse import parse_qsl

import numpy as np

from genlab.charts import figure as draw
from genlab.charts.figure import Figure, Trace
from genlab.charts.panels import Chart, Content, Notes, Table, Verdict
from genlab.errors import InputError
from genlab.language import _
from genlab.settings import Values, resolve
from genlab.ui.lesson import Lesson, Panel

SUBJECT = ("data", "table", "target")  # a ghost of other data would be in other units
BACKDROP = (draw.colour("faint"), draw.colour("fit-faint"))


def pinned(lesson: Lesson, s: Values) -> Values:
    return resolve(lesson.settings, dict(parse_qsl(s.pin)), session=s.session).values


def summary(lesson: Lesson, s: Values, hidden: Collection[str]) -> str:
    """The pinned view's verdict and scores, without the panels that a question has `hidden`."""
    then, parts = pinned(lesson, s), []
    for panel in lesson.layout(then)[0].panels:
        match None if panel.__name__ in hidden else panel(then):
            case Verdict(label, sentence, detail):
                parts.append(f"{label} {sentence if any(map(str.isdigit, sentence)) else detail}")
            case Table(header, rows, ""):
                parts += [f"{row[0]}: {header[1]} {row[1]}" for row in rows]
            case Notes(items):
                parts += [f"{note.label} {note.text}" for note in items if note.label]
    return " · ".join(parts) or _("Hidden until the answer is revealed.")


def with_ghost(lesson: Lesson, panel: Panel, s: Values) -> Content:
    now, then = panel(s), pinned(lesson, s)
    if not isinstance(now, Chart) or not any(panel in row.panels for row in lesson.layout(then)):
        return now
    if any(getattr(s, name, None) != getattr(then, name, None) for name in SUBJECT):
        return now
    try:
        old = panel(then)
    except InputError:  # the banner says why
        return now
    if not isinstance(old, Chart) or not _same_units(old.figure, now.figure):
        return now
    ghosts = [ghost for trace in old.figure["data"] if (ghost := _ghost(trace))]
    note = now.note
    if old.note not in ("", now.note):
        note += "\n" + _("Pinned: {note}", note=old.note.replace("\n", " "))
    return replace(now, figure=now.figure | {"data": ghosts + now.figure["data"]}, note=note)


def _same_units(old: Figure, new: Figure) -> bool:
    """Whether a place means the same on both. Axes with their own tick labels may be warped."""
    for name in ("xaxis", "yaxis"):
        first, second = old["layout"][name], new["layout"][name]
        warped = first["type"] == "linear" and first.get("ticktext") != second.get("ticktext")
        if warped or any(first[key] != second[key] for key in ("title", "type")):
            return False
    return True


def _ghost(trace: Trace) -> Trace | None:
    if trace["type"] == "bar":
        symbol = "line-ns-open" if trace.get("orientation") == "h" else "line-ew-open"
        return draw.points(trace["x"], trace["y"], "ink", size=10, symbol=symbol, opacity=0.6)
    if (
        trace.get("mode") != "lines"
        or trace["line"]["color"] in BACKDROP
        or not np.size(trace["x"])
    ):
        return None
    width = trace["line"]["width"] + 1
    return draw.line(
        trace["x"], trace["y"], "muted", width=width, dash=trace["line"]["dash"], opacity=0.4
    )
