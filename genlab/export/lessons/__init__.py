"""“Show the code”: a short script that prints the numbers on a lesson's page."""

from genlab.errors import InputError
from genlab.export.lessons.assembly import assemble
from genlab.export.lessons.pages import PAGES
from genlab.language import _
from genlab.settings import Values

__all__ = ["lesson_script"]


def lesson_script(page: str, s: Values) -> str:
    """The script for the page with this file stem, at its resolved settings."""
    if page not in PAGES:
        raise InputError(f"There is no script for {page!r}: choose from {', '.join(PAGES)}.")
    if _source(page, s) == "yours":
        raise InputError(
            _("This view uses your own table, so take the script on the Your data page instead.")
        )
    return assemble(PAGES[page](s), s)


def _source(page: str, s: Values) -> str:
    """Where the rows of this view come from. A menu that it does not show has no say."""
    view = getattr(s, "view", "")
    if page == "logistic" and view == "weights":
        return s.table
    return "" if view == "twins" else getattr(s, "data", "")
