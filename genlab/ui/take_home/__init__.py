"""A lecture as one HTML file, which holds the board and answers that were computed beforehand."""

from collections.abc import Callable
from pathlib import Path

from genlab.errors import InputError
from genlab.files import write_file
from genlab.language import _, language
from genlab.lectures.positions import tour
from genlab.ui.board.deck import read_lecture
from genlab.ui.take_home.handout import Handout


def export_lecture(
    lecture: Path | None,
    output: Path,
    progress: Callable[[str, float], object] = lambda stage, share: None,
) -> list[str]:
    """Write a lecture as one HTML file that needs no server and no network.

    Parameters
    ----------
    lecture : its Markdown file, or None for the built-in tour.
    output : the file to write. An earlier one is replaced only when the new one is whole.
    progress : called with the name of the work and the share of it that is done, ending with 1.

    Returns
    -------
    Sentences for whoever exports it, such as that the file holds the course's data.

    Raises `InputError` for a mistake in the lecture or in the output's name, or `OSError`.
    """
    # `genlab export week5.md` must not write the tour over the lecture.
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(_("The file to write must end in .html, unlike {name}.", name=output.name))
    output.parent.stat()  # a missing folder is better found before the work than after it
    handout = Handout(read_lecture(lecture) if lecture else tour(language()), language())
    for share in handout.compute():
        progress(_("Computing"), share)
    write_file(output, handout.html().encode())
    progress(_("Computing"), 1)
    return handout.remarks()
