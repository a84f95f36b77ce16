"""What a lecture is made of. docs/lectures.md describes the file that these are read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Move:
    """What one press of Page Down does to a setting."""

    name: str
    value: str
    play: bool  # the slider runs there, instead of jumping
    line: int


@dataclass(frozen=True)
class Scene:
    """What a step shows, either before Reveal or after it."""

    page: str
    settings: Mapping[str, str]  # as its link spells them
    words: str = ""  # for the hall
    notes: str = ""  # for the lecturer alone
    panels: tuple[str, ...] = ()  # the only ones to show; by default, all
    controls: tuple[str, ...] = ()  # likewise
    hidden: tuple[str, ...] = ()  # panels that would give the answer away
    moves: tuple[Move, ...] = ()
    lines: Mapping[str, int] = field(default_factory=dict)  # of its "link", "panels" and so on

    @property
    def layout(self) -> dict[str, str]:
        """The link parameters that choose its panels and controls."""
        lists = {"panels": self.panels, "controls": self.controls, "conceal": self.hidden}
        return {name: ",".join(names) for name, names in lists.items() if names}


@dataclass(frozen=True)
class Step:
    """One `##` of the file. With a `reveal`, it is a question."""

    title: str
    scene: Scene
    reveal: Scene | None = None
    choices: tuple[str, ...] = ()
    correct: tuple[int, ...] = ()  # indices into `choices`; a poll has none
    part: str = ""
    minutes: float = 0


@dataclass(frozen=True)
class Lecture:
    title: str
    steps: tuple[Step, ...]
