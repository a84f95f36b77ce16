"""How a setting is declared, parsed and checked.

One declaration gives a setting its control, its URL parameter and its validation.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from types import SimpleNamespace
from typing import Any

Values = SimpleNamespace  # every setting of a page, checked, as attributes
Parsed = tuple[Any, str]  # a value, and a notice if it is not the one asked for


def always(values: Values) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    default: Any
    _: KW_ONLY
    help: str = ""
    group: str = "Model"
    enabled: Callable[[Values], bool] = always  # otherwise it has no effect, and looks disabled
    shown: Callable[[Values], bool] = always
    # Fields, such as a range, that depend on other settings. It sees those that do not adapt,
    # and those that do and are declared earlier.
    adapt: Callable[[Values], dict[str, Any]] | None = None
    cleared_by: tuple[str, ...] = ()  # changing one of these puts this back to its default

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
    play: bool = False  # a button runs it from end to end

    def parse(self, raw: str) -> Parsed:
        asked = _number(raw)
        value = min(max(asked, self.min), self.max)
        value = round(value) if isinstance(self.step, int) else float(value)
        if value == asked:
            return value, ""
        if self.min <= asked <= self.max:
            return value, f"{self.label} is a whole number, so {raw} became {value}."
        span = f"{self.text(self.min)} to {self.text(self.max)}"
        return value, f"{self.label} runs from {span} here, so {raw} became {self.text(value)}."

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

    button: str = "Next"

    def control(self) -> dict[str, Any]:
        return super().control() | {"kind": "counter", "button": self.button}


@dataclass(frozen=True)
class Choice(Setting):
    """One of `options`, which maps each value to its label."""

    options: Mapping[str, str]
    kind: str = "buttons"  # or "menu", or "tabs" above the charts

    def parse(self, raw: str) -> Parsed:
        for value, label in self.options.items():
            if raw.casefold() in (value.casefold(), label.casefold()):
                return value, ""
        raise ValueError(f"one of {', '.join(self.options)}")

    def control(self) -> dict[str, Any]:
        return {"kind": self.kind, "options": list(self.options.items())}


@dataclass(frozen=True)
class Switch(Setting):
    def parse(self, raw: str) -> Parsed:
        if raw.casefold() not in ("1", "true", "on", "0", "false", "off"):
            raise ValueError("1 or 0")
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
    bound: float = 1e6

    def parse(self, raw: str) -> Parsed:
        items = [tuple(map(_number, item.split(":"))) for item in raw.split(",") if item]
        if any(len(item) != self.size or max(map(abs, item)) > self.bound for item in items):
            example = ":".join("123"[: self.size])
            raise ValueError(f"a list like {example},{example} of numbers up to {self.bound:,.0f}")
        notice = f"Only the first {self.limit} entries of {self.name} are kept."
        return tuple(items[: self.limit]), notice if len(items) > self.limit else ""

    def text(self, value: Sequence[Sequence[float]]) -> str:
        return ",".join(":".join(map(_typed, item)) for item in value)

    def control(self) -> dict[str, Any]:
        return {"kind": "clear"}


@dataclass(frozen=True)
class State:
    """A page's settings as they stand."""

    settings: dict[str, Setting]  # as adapted, in the order declared
    values: Values
    notices: list[str]

    def texts(self) -> dict[str, str]:
        return {name: each.text(getattr(self.values, name)) for name, each in self.settings.items()}

    def query(self) -> dict[str, str]:
        """The URL's parameters: the settings that are not at their defaults."""
        defaults = {name: each.text(each.default) for name, each in self.settings.items()}
        return {name: text for name, text in self.texts().items() if text != defaults[name]}


def resolve(declared: Sequence[Setting], asked: Mapping[str, Any]) -> State:
    """Check what a URL or the board asks for. Nothing raises: a bad value gets a notice."""
    names = {setting.name.casefold(): setting.name for setting in declared}
    raw = {names.get(key.casefold(), key): str(value).strip() for key, value in asked.items()}
    notices = [
        f"There is no setting “{_short(key)}” here, so it was ignored."
        for key in raw
        if key.casefold() not in names
    ][:3]
    settings, values = {setting.name: setting for setting in declared}, Values()
    for setting in sorted(declared, key=lambda each: each.adapt is not None):
        if setting.adapt:
            setting = settings[setting.name] = _adapted(setting, setting.adapt(values))
        value, notice = setting.default, ""
        if setting.name in raw:
            try:
                value, notice = setting.parse(raw[setting.name])
            except ValueError as expected:
                notice = (
                    f"{setting.name} must be {expected}, so “{_short(raw[setting.name])}” was "
                    "ignored."
                )
        setattr(values, setting.name, value)
        if notice:
            notices.append(_short(notice, 200))
    return State(settings, values, notices)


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
        raise ValueError("a number")
    return number


def _typed(number: float) -> str:
    text = repr(float(number) + 0.0)
    return text.removesuffix(".0").replace("e-0", "e-").replace("e+", "e")


def _short(text: str, most: int = 30) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
