"""How a setting is declared, parsed and checked.

One declaration gives a setting its control, its URL parameter and its validation.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any
from urllib.parse import parse_qsl, urlencode

from genlab.errors import InputError
from genlab.language import _, lazy_gettext, translate

OWN = "yours"  # the choice that stands for the viewer's own table
THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
Parsed = tuple[Any, str]  # a value, and a notice if it is not the one asked for


class NotReady(Exception):
    """Something that a setting depends on is still being worked out."""


class Values:
    """Every setting of a page as an attribute, checked when it is first read."""

    def __init__(self, find: Callable[[str], Any], **context: Any) -> None:
        vars(self).update(context, _find=find)

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = value = self._find(name)
        return value


def always(values: Values) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: Any
    _keywords: KW_ONLY
    help: str = ""
    group: str = lazy_gettext("Model")
    enabled: Callable[[Values], bool] = always  # otherwise it has no effect, and looks disabled
    shown: Callable[[Values], bool] = always
    # Fields, such as a range, that depend on other settings.
    adapt: Callable[[Values], dict[str, Any]] | None = None
    cleared_by: tuple[str, ...] = ()  # changing one of these puts this back to its default
    private: bool = False  # it holds a viewer's own data, so it stays out of the URL

    def parse(self, raw: str) -> Parsed:
        """Read the value from text. Raises `ValueError`, saying what was expected."""
        raise NotImplementedError

    def text(self, value: Any) -> str:
        """The value as a person would type it in a URL."""
        return str(value)

    def control(self) -> dict[str, Any]:
        """What the board needs, beyond the label, to draw the control."""
        raise NotImplementedError


@dataclass(frozen=True)
class Slider(Setting):
    """A number. A typed value may lie between steps, unless `step` is an int."""

    min: float
    max: float
    step: float = 1  # in powers of ten when `log` is set
    log: bool = False
    play: bool = False  # its Play button is spelt out, because the lesson asks for it

    def parse(self, raw: str) -> Parsed:
        asked = self._number_in(unicodedata.normalize("NFKC", raw))
        value = min(max(asked, self.min), self.max)
        value = round(value) if isinstance(self.step, int) else float(value)
        if value == asked:
            return value, ""
        fields = {"label": self.label, "asked": _short(raw), "value": self.text(value)}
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
        }


@dataclass(frozen=True)
class Counter(Slider):
    """A whole number with a button that moves it on by one."""

    button: str = lazy_gettext("Next")

    def control(self) -> dict[str, Any]:
        return super().control() | {"kind": "counter", "button": translate(self.button)}


@dataclass(frozen=True)
class Choice(Setting):
    """One of `options`, which maps each value to its label."""

    options: Mapping[str, str]
    kind: str = "buttons"  # or "menu", or "tabs" above the charts

    def parse(self, raw: str) -> Parsed:
        spellings = [(value, value) for value in self.options] + list(self.options.items())
        for value, spelling in spellings:
            if raw.casefold() == spelling.casefold():
                return value, ""
        if raw == OWN:
            return self.default, _(
                "This view needs a file that is not part of the link. "
                "Open it on the Your data page."
            )
        raise InputError(_("one of {options}", options=_short(", ".join(self.options), 90)))

    def control(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "options": [(value, translate(label)) for value, label in self.options.items()],
        }


@dataclass(frozen=True)
class Switch(Setting):
    def parse(self, raw: str) -> Parsed:
        if raw.casefold() not in ("1", "true", "on", "0", "false", "off"):
            raise InputError(_("1 or 0"))
        return raw.casefold() in ("1", "true", "on"), ""

    def text(self, value: bool) -> str:
        return str(int(value))

    def control(self) -> dict[str, Any]:
        return {"kind": "switch"}


@dataclass(frozen=True)
class Items(Setting):
    """A list that clicks on a chart build, spelt `1:2,3:4`. Its control empties it."""

    size: int  # numbers in each item
    limit: int = 200
    bound: float = 1e15

    def parse(self, raw: str) -> Parsed:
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


@dataclass(frozen=True)
class Text(Setting):
    """Any text. It has no control."""

    def parse(self, raw: str) -> Parsed:
        return raw, ""


@dataclass(frozen=True)
class Entries(Setting):
    """Text for some of a table's columns, by their positions. Fields in a panel change it."""

    def parse(self, raw: str) -> Parsed:
        pairs = parse_qsl(raw, keep_blank_values=True, separator=",")
        if not all(at.isdecimal() for at, _ in pairs):
            raise InputError(_("a list like {example}", example="1=date,4=text"))
        return {int(at): text for at, text in pairs}, ""

    def text(self, value: Mapping[int, str]) -> str:
        return urlencode({str(at): value[at] for at in sorted(value)}).replace("&", ",")

    def control(self) -> dict[str, Any]:
        return {"kind": "clear"}


@dataclass(frozen=True)
class Upload(Setting):
    """A control that sends a file to the server. The file is no part of its value."""

    hint: str
    limit: int  # in bytes
    current: str = ""  # the name of the file that the server has
    anywhere: bool = False  # it also takes a drop on the board, and a paste
    then: tuple[tuple[str, str], ...] = ()  # what a new file does to other settings

    def parse(self, raw: str) -> Parsed:
        raise InputError(_("chosen on the page"))

    def control(self) -> dict[str, Any]:
        large = _("The file is larger than the limit of {size} MB.", size=self.limit // 2**20)
        fields = {
            name: translate(getattr(self, name))
            for name in ("hint", "limit", "current", "anywhere")
        }
        return {"kind": "upload", "then": dict(self.then), "tooLarge": large, **fields}


@dataclass(frozen=True)
class State:
    """A page's settings as they stand."""

    settings: dict[str, Setting]  # as adapted, in the order declared
    values: Values
    notices: list[str]
    # Settings that cannot be checked yet, with their text as asked for. Reading one raises.
    held: dict[str, str | None]
    waiting: bool  # one of them only needs more time

    def texts(self) -> dict[str, str]:
        checked = {name: each for name, each in self.settings.items() if name not in self.held}
        return {name: each.text(getattr(self.values, name)) for name, each in checked.items()}

    def query(self) -> dict[str, str]:
        """The settings that are not at their defaults. A link always says if it needs a file."""
        defaults = {name: each.text(each.default) for name, each in self.settings.items()}
        changed = {
            name: text
            for name, text in self.texts().items()
            if text != defaults[name] or text == OWN
        }
        return changed | {name: text for name, text in self.held.items() if text is not None}


def resolve(
    declared: Sequence[Setting],
    asked: Mapping[str, Any],
    previous: Mapping[str, Any] | None = None,
    **context: Any,
) -> State:
    """Check what a URL or the board asks for. Nothing raises: a bad value gets a notice.

    A setting whose text cannot be read keeps its `previous` value.
    """
    names = {setting.name.casefold(): setting.name for setting in declared}
    raw = {names.get(key.casefold(), key): str(value).strip() for key, value in asked.items()}
    notices = [
        _("There is no setting “{name}” here, so it was ignored.", name=_short(key))
        for key in raw
        if key.casefold() not in names
    ][:3]
    settings, obstacles = {setting.name: setting for setting in declared}, dict[str, Exception]()

    def find(name: str) -> Any:
        if name in obstacles:
            raise obstacles[name]
        if name not in settings:
            raise AttributeError(name)
        if adapt := (setting := settings[name]).adapt:
            setting = settings[name] = _adapted(setting, adapt(values))
        if name not in raw:
            return setting.default
        try:
            value, notice = setting.parse(raw[name])
        except InputError as expected:
            value = setting.default
            with suppress(InputError):
                if previous and name in previous:
                    value = setting.parse(str(previous[name]))[0]
            notice = _(
                "{name} must be {expected}, so “{asked}” was ignored.",
                name=name,
                expected=expected,
                asked=_short(raw[name]),
            )
        if notice:
            notices.append(_short(notice, 200))
        return value

    values = Values(find, **context)
    for name in settings:
        try:
            getattr(values, name)
        except Exception as obstacle:  # each panel that needs the setting will tell of it
            obstacles[name] = obstacle
    waiting = any(isinstance(obstacle, NotReady) for obstacle in obstacles.values())
    return State(settings, values, notices, {name: raw.get(name) for name in obstacles}, waiting)


def _adapted(setting: Setting, changes: dict[str, Any]) -> Setting:
    setting = replace(setting, **changes)
    if isinstance(setting, Slider):
        return replace(setting, default=min(max(setting.default, setting.min), setting.max))
    return setting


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


def _short(text: str, most: int = 30) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
