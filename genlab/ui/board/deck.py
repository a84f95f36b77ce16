"""A lecture as the board is sent it: checked against the pages, with a slide for each Page Down.

This needs no server. `static/lecture/types.d.ts` describes the result, and the board's answer for
a slide is `answer(load_lesson(slide["page"]), {"values": slide["values"]})`.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import chardet
import numpy as np

from genlab.errors import InputError
from genlab.language import _
from genlab.lectures.parsing import MAX_BYTES, LectureError, parse
from genlab.lectures.positions import Position, positions
from genlab.lectures.steps import Lecture, Move, Scene
from genlab.settings import OWN, Slider
from genlab.tables.source import DETECTED
from genlab.ui.board.state import Display, PageState, state_of
from genlab.ui.pages import lesson_names, load_lesson, url_path

FRAMES = 40  # the most values that a playing slider passes through


def read_lecture(path: Path) -> Lecture:
    """Read and check a lecture's file.

    Raises `InputError` with the file's name and the line of the first mistake, or `OSError`.
    """
    try:
        return checked(text_of(path.read_bytes()))
    except InputError as problem:
        raise InputError(f"{path.name}: {problem}") from None


def text_of(content: bytes) -> str:
    """A lecture's file as text, in whichever encoding its editor saved it."""
    if len(content) > MAX_BYTES:
        raise InputError(_("A lecture’s file has at most {size} kB.", size=MAX_BYTES // 1000))
    found = chardet.detect(content, include_encodings=DETECTED, prefer_superset=True)
    return content.decode(found["encoding"] or "utf-8", "replace")


def checked(text: str) -> Lecture:
    """Parse a lecture, and raise `LectureError` where it names what its pages do not have."""
    lecture = parse(text)
    for position in positions(lecture):
        _check(position.scene)
    return lecture


def deck(lecture: Lecture, *, notes: bool = False) -> dict[str, Any]:
    """The lecture's `title`, `minutes` and `slides`. They hold its notes only if asked to."""
    slides = [
        slide | {"position": number, "notes": position.scene.notes if notes else ""}
        for number, position in enumerate(positions(lecture), 1)
        for slide in _slides(position, _question_id(lecture, position))
    ]
    minutes = sum(step.minutes for step in lecture.steps)
    return {"title": lecture.title, "minutes": minutes, "slides": slides}


def _question_id(lecture: Lecture, position: Position) -> str:
    """Votes are kept under this, so they stay with their question when other steps are edited."""
    so_far = lecture.steps[: position.step_number]
    asked = [(step.title, step.choices) for step in so_far]
    identity = repr((lecture.title, asked[-1], asked.count(asked[-1])))
    return hashlib.blake2b(identity.encode(), digest_size=6).hexdigest()


def _slides(position: Position, question: str) -> Iterator[dict[str, Any]]:
    step, scene = position.step, position.scene
    slide = {
        "step": position.step_number,
        "title": step.title,
        "part": step.part,
        "minute": position.minute,
        "page": scene.page,
        "words": scene.words,
        "asking": position.asking,
        "question": question if step.choices else "",
        "choices": step.choices,
        "correct": () if position.asking else step.correct,
    }
    values = {**scene.settings, **scene.layout}
    yield slide | {"move": 0, "values": values, "frames": []}
    for count, move in enumerate(scene.moves, 1):
        frames = _frames(scene.page, values, move) if move.play else []
        values = values | {move.name: move.value}
        yield slide | {"move": count, "values": values, "frames": frames}


def _state(page: str, values: Mapping[str, str]) -> PageState[Any] | None:
    """None where the view rests on a table that may not be there yet, or may need a long study."""
    lesson = load_lesson(page)
    return state_of(lesson, values) if lesson.repeatable and OWN not in values.values() else None


def _frames(page: str, values: Mapping[str, str], move: Move) -> list[dict[str, str]]:
    """The settings on the way from a slider's present value to the move's."""
    state = _state(page, values)
    slider = (state.own.settings if state else load_lesson(page).settings.declared)[move.name]
    assert isinstance(slider, Slider)
    start = slider.parse(values[move.name])[0] if move.name in values else slider.default
    end = slider.parse(move.value)[0]
    if slider.log:
        way = [float(f"{value:.2g}") for value in np.geomspace(start, end, FRAMES)]
    else:
        steps = np.round(np.linspace(start, end, FRAMES) / slider.step)
        way = [round(count * slider.step, 10) for count in steps]
    between = [value for value in dict.fromkeys(way) if min(start, end) < value < max(start, end)]
    return [{move.name: slider.text(value)} for value in between]


def _check(scene: Scene) -> None:
    def known(line: int, names: Iterable[str], valid: Collection[str]) -> None:
        if stray := next((name for name in names if name not in valid), None):
            fields = {"name": stray[:40], "valid": ", ".join(valid)}
            raise LectureError(line, _("There is no “{name}” here. There are: {valid}.", **fields))

    def accepted(line: int, values: Mapping[str, str]) -> PageState[Any] | None:
        state = _state(scene.page, values)
        if state and (notices := state.own.notices + state.display.notices):
            raise LectureError(line, notices[0])
        return state

    link = scene.lines["link"]
    known(link, [url_path(scene.page)], list(map(url_path, lesson_names())))
    declared = load_lesson(scene.page).settings.declared
    spelling = {name.casefold(): name for name in declared}
    own = [name for name in scene.settings if name.casefold() not in Display.declared]
    known(link, [spelling.get(name.casefold(), name) for name in own], declared)
    known(scene.lines.get("controls", link), scene.controls, [*declared, "none", "all"])
    if state := accepted(link, scene.settings):
        known(scene.lines.get("panels", link), scene.panels, [*state.view.panels, "none", "all"])
        known(scene.lines.get("hidden", link), scene.hidden, state.view.panels)
    values = dict(scene.settings)
    for move in scene.moves:
        known(move.line, [move.name], declared)
        if move.play and not isinstance(declared[move.name], Slider):
            raise LectureError(move.line, _("Only a slider can play. Use “Values” for this."))
        before, values = values, values | {move.name: move.value}
        accepted(move.line, values)
        try:
            if move.play:
                _frames(scene.page, before, move)
        except InputError:
            raise LectureError(move.line, _("A slider plays from one number to another.")) from None
