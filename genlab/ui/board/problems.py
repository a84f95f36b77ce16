"""What a viewer is told when something goes wrong."""

import logging

from genlab.errors import InputError
from genlab.language import _
from genlab.settings import NotReady

log = logging.getLogger("genlab")


def sentence(problem: Exception) -> str:
    """An `InputError` speaks for itself. Anything else is a bug, whose details go to the log."""
    if isinstance(problem, NotReady):
        return _("That is still being worked out. Try again in a moment.")
    if isinstance(problem, InputError):
        return str(problem)
    log.error("A computation failed", exc_info=problem)
    return _(
        "This could not be computed ({cause}). Try other settings.", cause=type(problem).__name__
    )
