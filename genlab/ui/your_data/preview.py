"""How the table was read, and which of its columns the study uses."""

from typing import Any

import pandas as pd

from genlab.charts.panels import Field, Note, Notes, Table
from genlab.charts.words import counted
from genlab.settings import Values
from genlab.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ROLES
from genlab.ui.your_data.choices import BUILT_IN, PAGE, READING, bench, plan, source

LIMITS = f"Up to {MAX_BYTES // 2**20} MB, {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."


def as_typed(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def listed(s: Values) -> list[tuple[int, str]]:
    return list(enumerate(source(s).columns))[s.first - 1 :][:PAGE]


def summary(s: Values) -> Notes:
    reading = source(s).reading
    rows, columns = reading.frame.shape
    how = [f"sheet “{reading.sheet}”"] if reading.sheet else []
    for name, (label, values) in READING.items():
        used = getattr(reading, name)
        if used is not None:
            shown = next((text for text, meaning in values.values() if meaning == used), str(used))
            how.append(f"{label}: {shown}".lower())
    text = (
        f"{counted(rows, 'row')} and "
        f"{counted(columns, 'column')}{'; ' * bool(how)}{'; '.join(how)}."
    )
    go = Field("button", "study", "Study this target")
    ask = (
        "Check the roles, and choose what to predict. "
        f"The target is now “{source(s).columns[int(s.target)]}”."
    )
    return Notes([Note(text, f"{BUILT_IN.get(s.table, source(s).name)}:"), Note(ask, action=go)])


def roles(s: Values) -> Table:
    reading, rows = source(s).reading, list[list[str | Field]]()
    for at, name in listed(s):
        column = reading.frame[name]
        menu = Field("menu", str(at), f"Role of {name}", reading.roles[name], ROLES)
        first = [as_typed(value)[:24] or "–" for value in column.iloc[:3]]
        rows.append(
            [name, menu, *first, *[""] * (3 - len(first)), f"{len(column) - column.count():,}"]
        )
    header = ["Column", "Role", "Row 1", "Row 2", "Row 3", "Missing"]
    return Table(header, rows, "Columns, as read", words=5)


def changes(s: Values) -> Notes:
    notes = source(s).reading.notes or ["Nothing was skipped or changed."]
    return Notes([*map(Note, notes), Note(LIMITS, "Limits.")], "What reading did")


def set_role(s: Values, key: str, text: str) -> dict[str, Any]:
    return {"roles": s.roles | {int(key): text}}


def uses(s: Values) -> Table:
    try:
        found = bench(s).plan
        left_out, target = found.left_out, found.target
    except ValueError:  # too much was left out, and this is where to put it back
        names = source(s).columns
        left_out = {names[at]: "dropped as asked" for at, use in s.use.items() if use == "no"}
        target = names[int(s.target)]
    rows: list[list[str | Field]] = [
        [
            name,
            Field("check", str(at), f"Use {name}", "" if name in left_out else "1"),
            left_out.get(name, ""),
        ]
        for at, name in listed(s)
        if name != target
    ]
    return Table(["Column", "Use", "Why not"], rows, "Leave columns out", words=3)


def set_use(s: Values, key: str, text: str) -> dict[str, Any]:
    """Undo an earlier choice, or else overrule the study. Only the latter puts a leak back."""
    at = int(key)
    if at in s.use:
        return {"use": {other: use for other, use in s.use.items() if other != at}}
    return {"use": s.use | {at: "yes" if text else "no"}}


def put_back(s: Values, finding: int) -> dict[str, Any]:
    names = source(s).columns
    return {"use": s.use | {names.index(name): "yes" for name in plan(s).findings[finding].columns}}
