"""The kinds of setting. One declaration gives a setting its control, its link and its check."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Never, Self, overload
from urllib.parse import parse_qsl, urlencode

from genlab.errors import InputError
from genlab.language import _, lazy_gettext, translate

OWN = "yours"  # the choice that stands for the viewer's own table
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")

# A function of a page's settings. `Never` accepts one that is annotated for any page. Do not use a
# bare lambda, in which the type check cannot see a misspelt name; a test looks for those.
type Condition = Callable[[Never], bool]
type Adaptation = Callable[[Never], dict[str, Any]]
type Numbers = tuple[tuple[float, ...], ...]


class Unresolved(Exception):
    """The setting with this name was read before its turn to be checked."""


def always(settings: object) -> bool:
    return True


@dataclass(frozen=True, eq=False)
class Setting[T]:
    """An attribute of a `Settings` class. Read from an instance, it gives its value."""

    label: str
    default: T
    _keywords: KW_ONLY
    name: str = ""  # the attribute's, which is also the parameter's in a link
    help: str = ""
    note: str = ""  # shown below a slider or a menu, such as why it offers less than usual
    group: str = lazy_gettext("Model")
    enabled: Condition = always  # otherwise it has no effect, and looks disabled
    shown: Condition = always
    adapt: Adaptation | None = None  # gives the fields, such as a range, that depend on others
    cleared_by: tuple[str, ...] = ()  # changing one of these puts this back to its default
    sticky: bool = False  # once asked for, it stays in a link, since viewers' defaults differ
    private: bool = False  # it holds a viewer's own data, so it stays out of the URL

    def __set_name__(self, owner: type, name: str) -> None:
        object.__setattr__(self, "name", name)

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...
    @overload
    def __get__(self, settings: object, owner: type) -> T: ...
    def __get__(self, settings: Any, owner: type) -> Self | T:
        """An instance holds its values itself, so it only comes here for one that it lacks."""
        if settings is None:
            return self
        raise settings.obstacles.get(self.name) or Unresolved(self.name)

    def among(self, *values: T) -> Callable[[object], bool]:
        """The condition that this setting has one of these values."""
        return lambda settings: getattr(settings, self.name) in values

    def other_than(self, *values: T) -> Callable[[object], bool]:
        """The condition that this setting has none of these values."""
        return lambda settings: getattr(settings, self.name) not in values

    def parse(self, raw: str) -> tuple[T, str]:
        """The value that `raw` spells, and a notice if it had to be changed to fit.

        Raises `InputError` with what was expected, such as "a number".
        """
        raise NotImplementedError

    def text(self, value: Any) -> str:
        """The value as a person would type it in a URL."""
        return str(value)

    def control(self) -> dict[str, Any]:
        """What the board needs, beyond the label, to draw the control."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Slider[T: float](Setting[T]):
    """A number. A typed value may lie between steps, unless `step` is an int."""

    min: float
    max: float
    step: float = 1  # in powers of ten when `log` is set
    log: bool = False
    play: bool = False  # its Play button is spelt out, because the lesson asks for it

    def parse(self, raw: str) -> tuple[T, str]:
        asked = self._number_in(unicodedata.normalize("NFKC", raw))
        value: Any = min(max(asked, self.min), self.max)
        value = round(value) if isinstance(self.step, int) else float(value)
        if value == asked:
            return value, ""
        fields = {"label": self.label, "asked": shortened(raw), "value": self.text(value)}
        if self.min <= asked <= self.max:
            return value, _("{label} is a whole number, so {asked} became {value}.", **fields)
        ends = {"min": self.text(self.min), "max": self.text(self.max)}
        return value, _(
            "{label} runs from {min} to {max} here, so {asked} became {value}.", **fields, **ends
        )

    def _number_in(self, raw: str) -> float:
        """A comma is a decimal mark, unless it may separate thousands."""
        decimal, thousands = raw.replace(",", "."), raw.replace(",", "")
        if not THOUSANDS.fullmatch(raw):
            return _number(decimal)
        if isinstance(self.step, int) or decimal.count(".") > 1:
            return _number(thousands)
        if _number(thousands) <= self.max:
            raise InputError(_("written as {one} or {other}", one=thousands, other=decimal))
        return _number(decimal)

    def text(self, value: float) -> str:
        return _typed(value)

    def control(self) -> dict[str, Any]:
        return {
            "kind": "slider",
            "min": self.min,
            "max": self.max,
            "step": self.step,
            "log": self.log,
            "play": self.play,
            "default": self.default,
            "note": translate(self.note),
        }


@dataclass(frozen=True, eq=False)
class Counter(Slider[int]):
    """A whole number with a button that moves it on by one."""

    button: str = lazy_gettext("Next")

    def control(self) -> dict[str, Any]:
        return super().control() | {"kind": "counter", "button": translate(self.button)}


@dataclass(frozen=True, eq=False)
class Choice(Setting[str]):
    """One of `options`, which maps each value to its label."""

    options: Mapping[str, str]
    kind: str = "buttons"  # or "menu", or "tabs" above the charts

    def parse(self, raw: str) -> tuple[str, str]:
        spellings = [(value, value) for value in self.options] + list(self.options.items())
        for value, spelling in spellings:
            if raw.casefold() == spelling.casefold():
                return value, ""
        if raw == OWN:
            return self.default, _(
                "This view needs a file that is not part of the link. "
                "Open it on the Your data page."
            )
        raise InputError(_("one of {options}", options=shortened(", ".join(self.options), 90)))

    def control(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "options": [(value, translate(label)) for value, label in self.options.items()],
            "note": translate(self.note),
        }


@dataclass(frozen=True, eq=False)
class Switch(Setting[bool]):
    def parse(self, raw: str) -> tuple[bool, str]:
        if raw.casefold() not in ("1", "true", "on", "0", "false", "off"):
            raise InputError(_("1 or 0"))
        return raw.casefold() in ("1", "true", "on"), ""

    def text(self, value: bool) -> str:
        return str(int(value))

    def control(self) -> dict[str, Any]:
        return {"kind": "switch"}


@dataclass(frozen=True, eq=False)
class Items(Setting[Numbers]):
    """A list that clicks on a chart build, spelt `1:2,3:4`. Its control empties it."""

    size: int  # numbers in each item
    limit: int = 200
    bound: float = 1e15

    def parse(self, raw: str) -> tuple[Numbers, str]:
        items = [tuple(map(_number, item.split(":"))) for item in raw.split(",") if item]
        if any(len(item) != self.size or max(map(abs, item)) > self.bound for item in items):
            example = ",".join([":".join("123"[: self.size])] * 2)
            raise InputError(_("a list like {example}", example=example))
        notice = _(
            "Only the first {limit} entries of {name} are kept.", limit=self.limit, name=self.name
        )
        return tuple(items[: self.limit]), notice if len(items) > self.limit else ""

    def text(self, value: Sequence[Sequence[float]]) -> str:
        return ",".join(":".join(map(_typed, item)) for item in value)

    def control(self) -> dict[str, Any]:
        return {"kind": "clear"}


@dataclass(frozen=True, eq=False)
class FreeText(Setting[str]):
    """Any text. It has no control."""

    def parse(self, raw: str) -> tuple[str, str]:
        return raw, ""


@dataclass(frozen=True, eq=False)
class SearchBox(FreeText):
    """Text that is typed into a search box."""

    def control(self) -> dict[str, Any]:
        return {"kind": "search"}


@dataclass(frozen=True, eq=False)
class Entries(Setting[dict[int, str]]):
    """Text for some of a table's columns, by their positions. Fields in a panel change it."""

    def parse(self, raw: str) -> tuple[dict[int, str], str]:
        pairs = parse_qsl(raw, keep_blank_values=True, separator=",")
        if not all(at.isdecimal() for at, _ in pairs):
            raise InputError(_("a list like {example}", example="1=date,4=text"))
        return {int(at): text for at, text in pairs}, ""

    def text(self, value: Mapping[int, str]) -> str:
        return urlencode({str(at): value[at] for at in sorted(value)}).replace("&", ",")

    def control(self) -> dict[str, Any]:
        return {"kind": "clear"}


@dataclass(frozen=True, eq=False)
class Upload(Setting[str]):
    """A control that sends a file to the server. The file is no part of its value."""

    hint: str
    limit: int  # in bytes
    current: str = ""  # the name of the file that the server has
    anywhere: bool = False  # it also takes a drop on the board, and a paste
    then: tuple[tuple[str, str], ...] = ()  # what a new file does to other settings

    def parse(self, raw: str) -> tuple[str, str]:
        raise InputError(_("chosen on the page"))

    def control(self) -> dict[str, Any]:
        large = _("The file is larger than the limit of {size} MB.", size=self.limit // 2**20)
        fields = {
            name: translate(getattr(self, name))
            for name in ("hint", "limit", "current", "anywhere")
        }
        return {"kind": "upload", "then": dict(self.then), "tooLarge": large, **fields}


def _number(raw: str) -> float:
    try:
        number = float(raw.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise InputError(_("a number"))
    return number


def _typed(number: float) -> str:
    text = repr(float(number) + 0.0)
    return text.removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def shortened(text: str, most: int = 30) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
