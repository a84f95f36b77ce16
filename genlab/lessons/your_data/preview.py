"""How the table was read, and which of its columns the study uses."""

from typing import Any

import pandas as pd

from genlab.analysis.text.wording import ROLE_NAMES, clauses
from genlab.charts.panels import Field, Note, Notes, Table
from genlab.language import _, lazy_gettext, ngettext, translate
from genlab.lessons.your_data.choices import BUILT_IN, READING, listed_columns, source, target
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, ROLES, Reading
from genlab.teaching.lesson import Changes

LIMITS = lazy_gettext(
    "Up to {size} MB, {rows:,} rows and {columns:,} columns.",
    size=MAX_BYTES // 2**20,
    rows=MAX_ROWS,
    columns=MAX_COLUMNS,
)


def as_typed(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00").removeprefix("1900-01-01 ")  # a time alone
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def how_read(reading: Reading) -> str:
    """The table's size, and the options with which it was read, in words."""
    rows, columns = (reading.frame if reading.cells is None else reading.cells).shape
    how = [_("sheet “{name}”", name=reading.sheet)] if reading.sheet else []
    for name, (label, values) in READING.items():
        used = getattr(reading, name)
        if name == "encoding" and reading.encoding_name:
            how.append(
                _("{label}: {value}", label=translate(label).lower(), value=reading.encoding_name)
            )
        elif used is not None:
            shown = next((text for text, meaning in values.values() if meaning == used), str(used))
            how.append(_("{label}: {value}", label=label, value=shown).lower())
    size = _(
        "{rows} and {columns}",
        rows=ngettext("{count:,} row", "{count:,} rows", rows),
        columns=ngettext("{count:,} column", "{count:,} columns", columns),
    )
    return _("{text}.", text=clauses([size, *how]))


def summary(s: YourDataSettings) -> Notes:
    go = Field("button", "study", _("Study this target"))
    ask = _(
        "Check the roles, and choose what to predict. The target is now “{target}”.",
        target=target(s),
    )
    name = _("{label}:", label=BUILT_IN.get(s.table, source(s).name))
    return Notes([Note(how_read(source(s).reading), name), Note(ask, action=go)])


def roles(s: YourDataSettings) -> Table:
    reading, rows = source(s).reading, list[list[str | Field]]()
    options = [translate(ROLE_NAMES[role]) for role in ROLES]
    for at, name in listed_columns(s):
        column = reading.frame[name]
        label = _("Role of {column}", column=name)
        menu = Field("menu", str(at), label, translate(ROLE_NAMES[reading.roles[name]]), options)
        first = [as_typed(value)[:24] or "–" for value in column.iloc[:3]]
        rows.append(
            [name, menu, *first, *[""] * (3 - len(first)), f"{len(column) - column.count():,}"]
        )
    header = [
        _("Column"),
        _("Role"),
        *(_("Row {number}", number=n) for n in (1, 2, 3)),
        _("Missing"),
    ]
    return Table(header, rows, _("Columns, as read"), words=5)


def changes(s: YourDataSettings) -> Notes:
    notes = source(s).reading.notes or [_("Nothing was skipped or changed.")]
    return Notes([*map(Note, notes), Note(translate(LIMITS), _("Limits."))], _("What reading did"))


def set_role(s: YourDataSettings, key: str, text: str) -> Changes:
    """The menu sends back a role's name as it was shown."""
    codes = {translate(name): role for role, name in ROLE_NAMES.items()}
    return {YourDataSettings.roles: s.roles | {int(key): codes.get(text, text)}}
