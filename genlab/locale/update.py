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
    "teaching": ("genlab/teaching", "genlab/export/lessons"),
    "reading": ("genlab/tables",),
    "study": (
        "genlab/analysis",
        "genlab/export",
        "genlab/charts/study",
        "genlab/ui/your_data",
        "pages/your_data",
        "genlab/cli",
    ),
    "lessons": ("genlab/charts", "genlab/data", "genlab/lessons", "genlab/ui/common", "pages"),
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
            found.add(message, context=context, locations=[(path.relative_to(ROOT).as_posix(), 0)])
    return found


def catalogue_path(code: str, domain: str) -> Path:
    return CATALOGUES / code / "LC_MESSAGES" / f"{domain}.po"


def update(code: str, domain: str) -> None:
    path, catalogue = catalogue_path(code, domain), Catalog(code, fuzzy=False)
    if path.exists():
        with path.open("rb") as old:
            catalogue = pofile.read_po(old)
    catalogue.update(messages(domain), no_fuzzy_matching=True, update_creation_date=False)
    catalogue.project, catalogue.version = "genlab", ""
    catalogue.header_comment = HEADER.format(name=LANGUAGES[code])
    catalogue.last_translator = catalogue.language_team = catalogue.msgid_bugs_address = ""
    with path.open("wb") as new:
        pofile.write_po(new, catalogue, width=100, ignore_obsolete=True, include_lineno=False)


if __name__ == "__main__":
    for code in LANGUAGES.keys() - {"en"}:
        for domain in sys.argv[1:] or DOMAINS:
            update(code, domain)
