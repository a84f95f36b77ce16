"""Read a lecture from its Markdown file. docs/lectures.md describes the format."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from genlab.errors import InputError
from genlab.language import _
from genlab.lectures.steps import Lecture, Move, Scene, Step

VERSION = "1"
MAX_BYTES, MAX_STEPS, MAX_CHOICES, MAX_MOVES, MAX_WORDS = 500_000, 200, 10, 20, 4000
HOME = "overfitting"  # the page that a link to `/` opens
# What a pasted link may say about its viewer, and not about the view.
VIEWERS = ("lang", "present", "tour", "lecture", "move", "room", "embed", "embed_options")

HEADING = re.compile(r"(#{1,3})(?:\s+(.*?))?(?:\s#+)?")
OPTION = re.compile(r"(?i)(version|part|minutes|show|controls|hide|play|values)[:：]\s*(.*)")
CHOICE = re.compile(r"[-*+]\s+\[([ xX]?)\](?:\s+(.*))?")
LINK = re.compile(r"<?((?:https?://|/)[^\s<>]*)>?")
PLAY = re.compile(r"(\w+)\s+to\s+(\S+)")
LISTS = {"show": "panels", "controls": "controls", "hide": "hidden"}


class LectureError(InputError):
    """A mistake in a lecture's file, on a `line` counted from 1."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(_("Line {line}: {problem}", line=line, problem=problem))
        self.line = line


@dataclass
class _Section:
    """A heading and the lines under it, sorted by kind."""

    level: int
    title: str
    line: int
    link: tuple[int, str] | None = None
    options: dict[str, tuple[int, str]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    choices: list[tuple[int, bool, str]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def parse(text: str) -> Lecture:
    """Read a lecture. Its links are not yet checked against the pages.

    Parameters
    ----------
    text : the whole file, with any kind of line ending.

    Raises
    ------
    LectureError
        At the first mistake.
    """
    head, *sections = _sections(text)
    line, version = head.options.pop("version", (0, VERSION))
    if version != VERSION:
        problem = _("This genlab reads version {known} of the format only.", known=VERSION)
        raise LectureError(line, problem)
    _refuse(head, *head.options, problem=_("This belongs in a step, below a “##” heading."))
    steps: list[Step] = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        if section.level == 2:
            reveal = following if following and following.level == 3 else None
            steps.append(_step(section, reveal, steps[-1].part if steps else ""))
        if len(steps) > MAX_STEPS:
            raise LectureError(section.line, _("A lecture has at most {n} steps.", n=MAX_STEPS))
    if not steps:
        raise LectureError(head.line, _("There is no step. Start one with “## Its title”."))
    return Lecture(head.title, tuple(steps))


def _sections(text: str) -> list[_Section]:
    sections: list[_Section] = []
    quoting, no_title = False, _("A lecture starts with its title, as in “# Week 5”.")
    for number, raw in enumerate(re.split(r"\r\n?|\n", _uncommented(text)), 1):
        line = raw.removeprefix("\ufeff").strip()
        if len(line) > MAX_WORDS:
            raise LectureError(number, _("This is longer than {n} characters.", n=MAX_WORDS))
        heading = HEADING.fullmatch(" ".join(line.split()))
        if not sections and line and not (heading and heading[1] == "#"):
            raise LectureError(number, no_title)
        if heading:
            sections.append(_section(len(heading[1]), heading[2] or "", number, sections))
            quoting = False
        elif sections:
            quoting = _add(sections[-1], number, line, quoting)
    if not sections:
        raise LectureError(1, no_title)
    return sections


def _uncommented(text: str) -> str:
    """Markdown's previews hide a comment, so its author does not expect it on the projector."""
    return re.sub(r"(?s)<!--.*?(?:-->|\Z)", lambda found: re.sub(r"[^\r\n]", "", found[0]), text)


def _section(level: int, title: str, line: int, earlier: list[_Section]) -> _Section:
    if not title:
        raise LectureError(line, _("This heading needs a title."))
    if level == 1 and earlier:
        raise LectureError(line, _("A lecture has one “#” title. Start a step with “##”."))
    # A misspelt Reveal would otherwise put the answer under its question.
    if level == 3 and (title.casefold() != "reveal" or earlier[-1].level != 2):
        raise LectureError(line, _("The only “###” heading is “### Reveal”, once in a step."))
    return _Section(level, title, line)


def _add(section: _Section, number: int, line: str, quoting: bool) -> bool:
    """File a line under its kind, and say whether it is a note."""
    if line.startswith(">"):
        section.notes.append(line[1:].strip())
        return True
    if choice := CHOICE.fullmatch(line):
        section.choices.append((number, choice[1] in ("x", "X"), choice[2] or ""))
    elif quoting and line:  # as in Markdown, a quotation runs on to the next blank line
        section.notes.append(line)
        return True
    elif option := OPTION.fullmatch(line):
        _add_option(section, number, option[1].casefold(), option[2])
    elif not section.link and (link := LINK.fullmatch(line)):
        section.link = number, link[1]
    elif re.fullmatch(r"(?i)#+\s*reveal:?", line):
        raise LectureError(number, _("The only “###” heading is “### Reveal”, once in a step."))
    else:
        section.words.append(line.removeprefix("\\"))
    section.notes.append("")
    return False


def _add_option(section: _Section, line: int, name: str, value: str) -> None:
    if name == "play":
        if not (play := PLAY.fullmatch(value)):
            raise LectureError(line, _("Write this like “{example}”.", example="Play: rows to 40"))
        section.moves.append(Move(play[1], play[2], True, line))
    elif name == "values":
        if len(items := _items(value)) < 2:
            example = "Values: alpha 100, 1"
            raise LectureError(line, _("Write this like “{example}”.", example=example))
        section.moves += [Move(items[0], item, False, line) for item in items[1:]]
    elif name in section.options:
        raise LectureError(line, _("“{name}” is given twice.", name=name.capitalize()))
    if len(section.moves) > MAX_MOVES:
        raise LectureError(line, _("A step has at most {n} moves.", n=MAX_MOVES))
    section.options[name] = line, value


def _items(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\s,，、]+", text))


def _refuse(section: _Section, *options: str, problem: str) -> None:
    """Raise if the section has one of these options, or has choices but is not a step."""
    lines = [section.options[name][0] for name in options if name in section.options]
    lines += [line for line, _right, _text in section.choices if section.level != 2]
    if lines:
        raise LectureError(min(lines), problem)


def _step(section: _Section, reveal: _Section | None, part: str) -> Step:
    _refuse(section, "version", problem=_("This belongs below the lecture’s title."))
    for count, (line, _right, text) in enumerate(section.choices, 1):
        if not text or count > MAX_CHOICES:
            problem = _("A question has up to {n} choices, each with some words.", n=MAX_CHOICES)
            raise LectureError(line, problem)
    scene = _scene(section)
    if reveal:
        before = "version", "part", "minutes", "hide"
        _refuse(reveal, *before, problem=_("This belongs above “### Reveal”."))
    elif section.choices or scene.hidden:
        reveal = _Section(3, "Reveal", section.line)
    line, minutes = section.options.get("minutes", (0, "0"))
    if not re.fullmatch(r"\d{1,3}(\.\d+)?", minutes):
        raise LectureError(line, _("Write this like “{example}”.", example="Minutes: 3"))
    return Step(
        section.title,
        scene,
        _scene(reveal, scene) if reveal else None,
        choices=tuple(text for _line, _right, text in section.choices),
        correct=tuple(at for at, (_line, right, _text) in enumerate(section.choices) if right),
        part=section.options.get("part", (0, part))[1],
        minutes=float(minutes),
    )


def _scene(section: _Section, question: Scene | None = None) -> Scene:
    """What a Reveal does not say stays as its `question` left it."""
    if section.link:
        lines, (page, settings) = {"link": section.link[0]}, _view(*section.link)
    elif question:
        lines, page = {"link": section.line}, question.page
        settings = {**question.settings, **{move.name: move.value for move in question.moves}}
    else:
        problem = _("This step needs a link on a line of its own, such as /?degree=3.")
        raise LectureError(section.line, problem)
    lists: dict[str, tuple[str, ...]] = {}
    if question and (page, settings.get("view")) == (question.page, question.settings.get("view")):
        lists = {"panels": question.panels, "controls": question.controls}
    for option in LISTS.keys() & section.options.keys():
        lines[LISTS[option]], names = section.options[option]
        lists[LISTS[option]] = _items(names)
    words, notes = _paragraphs(section.words), _paragraphs(section.notes)
    if len(words) + sum(len(text) for _line, _right, text in section.choices) > MAX_WORDS:
        raise LectureError(section.line, _("This is longer than {n} characters.", n=MAX_WORDS))
    if question:
        words, notes = words or question.words, notes or question.notes
    return Scene(page, settings, words, notes, moves=tuple(section.moves), lines=lines, **lists)


def _view(line: int, link: str) -> tuple[str, dict[str, str]]:
    """Only the page's name and the settings are kept, so a step cannot lead to another site."""
    try:
        parts = urlsplit(link)
    except ValueError:
        raise LectureError(line, _("This link cannot be read.")) from None
    page = parts.path.rpartition("/")[2].replace("-", "_") or HOME
    pairs = parse_qsl(parts.query)
    return page, {name: value for name, value in pairs if name.casefold() not in VIEWERS}


def _paragraphs(lines: list[str]) -> str:
    """One paragraph or list item a line."""
    paragraphs = re.split(r"\n{2,}|\n(?=[-*+] |\d+\. )", "\n".join(lines).strip())
    return "\n".join(paragraph.replace("\n", " ") for paragraph in paragraphs)
