"""The settings that say which table is studied, how it is read, and what is predicted."""

from collections.abc import Callable
from typing import Any

from genlab.analysis.planning.target import CLASS_NAME
from genlab.language import lazy_gettext
from genlab.settings import Choice, Entries, Upload, Values
from genlab.tables import MAX_BYTES
from genlab.ui.common import OWN, viewing
from genlab.ui.your_data.choices import (
    AUTO,
    BUILT_IN,
    READING,
    detected_source,
    sheets,
    upload,
)

NEW_TABLE = ("file", "table", "sheet", "header", "separator")  # these change what the columns are
NEW_TARGET = (*NEW_TABLE, "target", "task")


def _tables(s: Values) -> dict[str, Any]:
    return (
        {"options": {OWN: lazy_gettext("Your table"), **BUILT_IN}, "default": OWN}
        if upload(s, "file")
        else {}
    )


def _targets(s: Values) -> dict[str, Any]:
    roles = detected_source(s).reading.roles
    usable = [at for at, role in enumerate(roles.values()) if role in ("numeric", "category")]
    named = (
        [at for at in usable if CLASS_NAME.fullmatch(list(roles)[at])] if len(usable) < 200 else []
    )
    default = (named or usable or [0])[-1]
    return {"options": {str(at): name for at, name in enumerate(roles)}, "default": str(default)}


def named(slot: str) -> Callable[[Values], dict[str, Any]]:
    return lambda s: {"current": file.name} if (file := upload(s, slot)) else {}


def _reading(s: Values) -> bool:
    return s.view == "table" and s.table == OWN


def menu(name: str, label: str, options: dict[str, str], group: str, **more: Any) -> Choice:
    more.setdefault("cleared_by", NEW_TABLE)
    return Choice(name, label, next(iter(options), ""), options, "menu", group=group, **more)


SETTINGS = [
    Upload(
        "file",
        lazy_gettext("Open your own file"),
        "",
        lazy_gettext("or drop it, or paste cells"),
        MAX_BYTES,
        anywhere=True,
        then=(("view", "table"), ("pin", "")),
        group=lazy_gettext("Table"),
        adapt=named("file"),
        shown=viewing("answer", "table"),
        help=lazy_gettext(
            "CSV or other text, Excel or Parquet. It stays in the server's memory, "
            "for this tab alone."
        ),
    ),
    menu(
        "table",
        lazy_gettext("Table"),
        BUILT_IN,
        lazy_gettext("Table"),
        adapt=_tables,
        cleared_by=("file",),
    ),
    menu(
        "target",
        lazy_gettext("Target"),
        {},
        lazy_gettext("Table"),
        adapt=_targets,
        help=lazy_gettext("The column to predict."),
    ),
    menu(
        "task",
        lazy_gettext("Task"),
        {
            AUTO: lazy_gettext("As it looks"),
            "regression": lazy_gettext("Regression"),
            "classification": lazy_gettext("Classification"),
        },
        lazy_gettext("Table"),
        cleared_by=(*NEW_TABLE, "target"),
        shown=viewing("answer", "table"),
    ),
    menu(
        "sheet",
        lazy_gettext("Sheet"),
        {AUTO: lazy_gettext("Detect")},
        lazy_gettext("Reading"),
        cleared_by=("file", "table"),
        shown=lambda s: _reading(s) and len(sheets(s)) > 1,
        adapt=lambda s: {
            "options": {AUTO: lazy_gettext("Detect")}
            | {str(at): name for at, name in enumerate(sheets(s))}
        },
    ),
    *(
        menu(
            name,
            label,
            {AUTO: lazy_gettext("Detect")} | {key: shown for key, (shown, _) in values.items()},
            lazy_gettext("Reading"),
            cleared_by=("file", "table"),
            shown=_reading,
        )
        for name, (label, values) in READING.items()
    ),
    Entries(
        "roles",
        lazy_gettext("Undo role changes"),
        {},
        group=lazy_gettext("Reading"),
        cleared_by=NEW_TABLE,
        shown=lambda s: s.view == "table" and bool(s.roles),
    ),
]
