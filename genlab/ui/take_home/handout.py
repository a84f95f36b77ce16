"""What goes into a lecture's file. `static/take_home/types.d.ts` describes it."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from genlab.data import course
from genlab.language import _, speaking
from genlab.lectures.positions import positions
from genlab.lectures.steps import Lecture, Scene
from genlab.settings import Slider
from genlab.ui.board.deck import deck
from genlab.ui.board.state import state_of
from genlab.ui.pages import load_lesson
from genlab.ui.take_home.document import document, packed
from genlab.ui.take_home.sweeps import SliderSweep, main_slider, parts_of

# What the sliders share, in CPU seconds and in characters of the file. The scripts add 2 MB.
SECONDS, SIZE = 45, 20_000_000
SECONDS_EACH = 5
BASE64 = 4 / 3  # characters for a byte
OF_THE_VIEWER = ("lang", "present", "room", "lecture", "tour", "move")  # not taken from a link


class Handout:
    """A lecture without its notes, in the language `lang`. Run `compute` to its end first."""

    def __init__(self, lecture: Lecture, lang: str) -> None:
        self.lecture, self.lang = lecture, lang
        self._sweeps: dict[object, SliderSweep] = {}
        self._chunks: list[str] = []  # one for each sweep, with the parts that it was first to need
        self._chunk_of: dict[str, int] = {}  # by a part's stamp
        self._problems: dict[int, str] = {}  # by step, why it is not shown as it was written

    def compute(self) -> Iterator[float]:
        """Work out the answers, and yield the share done. It may be resumed in any thread."""
        yield 0
        end, size = time.process_time() + SECONDS, SIZE
        with speaking(self.lang):
            self._deck = deck(self.lecture)
            scenes = [position.scene for position in positions(self.lecture)]
            for slide in self._deck["slides"]:
                self._plan(slide, scenes[slide["position"] - 1])
        for done, sweep in enumerate(self._sweeps.values()):
            yield done / len(self._sweeps)
            left = len(self._sweeps) - done
            seconds = min((end - time.process_time()) / left, SECONDS_EACH)
            parts = sweep.compute(self._chunk_of, seconds, size / left / BASE64)
            for part in sweep.answers[0]["panels"].values():
                if "error" in part:
                    self._problems |= dict.fromkeys(sweep.steps, part["error"])
            self._chunk_of |= dict.fromkeys(parts, done)
            self._chunks.append(packed(orjson.dumps(parts)))
            size -= len(self._chunks[-1])

    def _plan(self, slide: dict[str, Any], scene: Scene) -> None:
        state = state_of(load_lesson(slide["page"]), slide["values"])
        if notices := state.own.notices + state.display.notices:
            self._problems[slide["step"]] = notices[0]
        values = {name: text for name, text in state.query().items() if name not in OF_THE_VIEWER}
        name = main_slider(state, scene, next(iter(slide["frames"][0])) if slide["frames"] else "")
        slider = state.own.settings.get(name)
        assert slider is None or isinstance(slider, Slider)
        fixed = {other: values[other] for other in values if other not in (name, "controls")}
        key = slide["page"], name, frozenset(fixed.items())
        sweep = SliderSweep(slide["page"], fixed | {"lang": self.lang}, slider)
        sweep = self._sweeps.setdefault(key, sweep)
        sweep.named.append(state.own.texts().get(name, ""))
        sweep.steps.append(slide["step"])
        slide |= {"values": values, "sweep": list(self._sweeps).index(key)}

    def html(self) -> str:
        """The whole file."""
        sweeps = [
            {
                "slider": sweep.slider and {"name": sweep.slider.name, **sweep.slider.control()},
                "answers": sweep.answers,
                "defaultValue": sweep.slider and sweep.slider.text(sweep.slider.default),
                "chunks": sorted(
                    {self._chunk_of[p["stamp"]] for a in sweep.answers for _n, p in parts_of(a)}
                ),
            }
            for sweep in self._sweeps.values()
        ]
        contents = {"deck": self._deck, "sweeps": sweeps}
        with speaking(self.lang):
            return document(self.lecture.title, packed(orjson.dumps(contents)), self._chunks)

    def remarks(self) -> list[str]:
        """What whoever exports it should know, the most important first."""
        sweeps, said = self._sweeps.values(), []
        with speaking(self.lang):
            for name, table in course.TABLES.items():
                if showing := [sweep for sweep in sweeps if name in sweep.tables]:
                    said.append(
                        _(
                            "This file holds data from {file}, which anyone who gets it can read. "
                            "It is in these steps: {steps}.",
                            file=table.file_name,
                            steps=_steps(showing),
                        )
                    )
            for step, problem in sorted(self._problems.items()):
                said.append(_("Step {step}: {problem}", step=step, problem=problem))
            if coarse := [sweep for sweep in sweeps if sweep.coarse]:
                said.append(
                    _(
                        "To save time and space, the slider skips some values in these steps: "
                        "{steps}.",
                        steps=_steps(coarse),
                    )
                )
        return said


def _steps(sweeps: Iterable[SliderSweep]) -> str:
    return ", ".join(map(str, sorted({step for sweep in sweeps for step in sweep.steps})))
