"""Bring catalogues up to date with the source: `python -m genlab.locale.update [DOMAIN ...]`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog, extract, pofile

from genlab.language import CATALOGUES, LANGUAGES

ROOT = CATALOGUES.parents[1]
KEYWORDS: dict[str, Any] = {
    "_": None,
    "lazy_gettext": None,
    "ngettext": (1, 2),
    "pgettext": ((1, "c"), 2),
    "lazy_pgettext": ((1, "c"), 2),
}
# A file belongs to the first domain with a path that starts its own.
DOMAINS = {
    "tour": ("genlab/lectures",),
    "explorer": ("genlab/explorer", "genlab/plotting", "genlab/charts/results"),
    "reading": ("genlab/tables",),
    "your_data": ("genlab/lessons/your_data", "pages/your_data", "genlab/charts/study"),
    "search": ("genlab/analysis/search", "genlab/analysis/final", "genlab/export/script."),
    "explain": ("genlab/analysis/explain", "genlab/charts/explain"),
    "study": ("genlab/analysis", "genlab/export", "genlab/cli"),
    "lessons": (
        "genlab/charts",
        "genlab/data",
        "genlab/experiments",
        "genlab/lessons",
        "genlab/teaching",
        "pages",
    ),
    "board": ("genlab", "app.py"),
}
HEADER = "# genlab in {name}. Model-translated."


def sources(domain: str) -> Iterator[Path]:
    for path in sorted([ROOT / "app.py", *ROOT.glob("genlab/**/*.py"), *ROOT.glob("pages/*.py")]):
        name = path.relative_to(ROOT).as_posix()
        if domain == next(each for each, starts in DOMAINS.items() if name.startswith(starts)):
            yield path


def messages(domain: str) -> Catalog:
    """What the domain's source asks to have translated."""
    found = Catalog()
    for path in sources(domain):
        for _, message, _, context in extract.extract_from_file("python", path, KEYWORDS):
            found.add(message, context=context)
    return found


def catalogue_path(code: str, domain: str) -> Path:
    return CATALOGUES / code / "LC_MESSAGES" / f"{domain}.po"


def translations(code: str) -> Catalog:
    """All that a language's catalogues hold, so that a message that moves stays translated."""
    known = Catalog(code, fuzzy=False)
    for path in sorted(catalogue_path(code, "").parent.glob("*.po")):
        with path.open("rb") as source:
            catalogue = pofile.read_po(source)
        known.creation_date = min(known.creation_date, catalogue.creation_date)
        for message in catalogue:
            if message.id and any(message.string or ()):
                known.add(message.id, message.string, context=message.context)
    return known


def update(code: str, domain: str, known: Catalog) -> None:
    """Write a domain's catalogue: its messages, with the translations that are `known`."""
    path, catalogue = catalogue_path(code, domain), Catalog(code, fuzzy=False)
    for message in messages(domain):
        if message.id:
            if old := known.get(message.id, message.context):
                message.string = old.string
            catalogue[message.id] = message
    catalogue.project, catalogue.version, catalogue.creation_date = (
        "genlab",
        "",
        known.creation_date,
    )
    catalogue.header_comment = HEADER.format(name=LANGUAGES[code])
    catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = ""
    with path.open("wb") as new:
        pofile.write_po(new, catalogue, width=100, no_location=True)


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        known = translations(code)
        for domain in sys.argv[1:] or DOMAINS:
            update(code, domain, known)
