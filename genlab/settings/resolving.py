"""From the text of a link or a request to checked, typed values."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import wraps
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn

from genlab.errors import InputError
from genlab.language import _
from genlab.settings.kinds import OWN, Setting, Slider, Unresolved, shortened


class NotReady(Exception):
    """Something that a setting depends on is still being worked out."""


class Settings:
    """A page's settings. A subclass declares each as an attribute, in the order of the controls.

    `resolve` makes an instance, on which those attributes are the values. It cannot be changed.
    """

    declared: ClassVar[dict[str, Setting[Any]]] = {}
    obstacles: Mapping[str, Exception]  # why a setting could not be checked; reading it raises this

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, Setting)}
        cls.declared = cls.declared | own
        for name, setting in own.items():
            if setting.name != name or not cls.declared.keys() >= set(setting.cleared_by):
                raise TypeError(f"{name} is declared twice, or cleared by an unknown setting.")

    if not TYPE_CHECKING:  # which would take this to allow any name

        def __setattr__(self, name: str, value: object) -> NoReturn:
            raise AttributeError("Settings cannot be changed.")


def once[S: Settings, T](function: Callable[[S], T]) -> Callable[[S], T]:
    """Keep a function's result on the settings that it was given, which last for one request."""

    @wraps(function)
    def recall(s: S) -> T:
        results = vars(s).setdefault("_results", {})
        if function not in results:
            results[function] = function(s)
        return results[function]

    return recall


@dataclass(frozen=True)
class Resolved[S: Settings]:
    """A page's settings as they stand."""

    values: S
    settings: dict[str, Setting[Any]]  # as adapted to one another, in the order declared
    notices: list[str]
    held: dict[str, str | None]  # those that cannot be checked yet, with their text as asked for
    stuck: frozenset[str] = frozenset()  # the sticky ones that were asked for

    @property
    def waiting(self) -> bool:
        """Whether a setting that is held only needs more time."""
        return any(isinstance(obstacle, NotReady) for obstacle in self.values.obstacles.values())

    def texts(self) -> dict[str, str]:
        """Every checked value, as a link spells it."""
        checked = {name: each for name, each in self.settings.items() if name not in self.held}
        return {name: each.text(getattr(self.values, name)) for name, each in checked.items()}

    def query(self) -> dict[str, str]:
        """The settings that are not at their defaults. A link always says if it needs a file."""
        defaults = {name: each.text(each.default) for name, each in self.settings.items()}
        changed = {
            name: text
            for name, text in self.texts().items()
            if text != defaults[name] or text == OWN or name in self.stuck
        }
        return changed | {name: text for name, text in self.held.items() if text is not None}


def resolve[S: Settings](
    kind: type[S],
    asked: Mapping[str, Any],
    previous: Mapping[str, Any] | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Resolved[S]:
    """Check what a link or the board asks for. Nothing raises: a bad value gets a notice.

    Parameters
    ----------
    kind : the page's `Settings` class.
    asked : text for some of the settings, by name in any letter case.
    previous : text to fall back on where that in `asked` cannot be read.
    defaults : values that replace the declared defaults.
    """
    names = {name.casefold(): name for name in kind.declared}
    raw = {names.get(key.casefold(), key): str(value).strip() for key, value in asked.items()}
    notices = [
        _("There is no setting “{name}” here, so it was ignored.", name=shortened(key))
        for key in raw
        if key not in kind.declared
    ][:3]
    settings = kind.declared | {
        name: replace(kind.declared[name], default=value)
        for name, value in (defaults or {}).items()
    }
    values, obstacles = kind(), dict[str, Exception]()
    found = vars(values)
    found["obstacles"] = obstacles

    def check(name: str) -> None:
        while name not in found and name not in obstacles:
            try:
                settings[name] = _adapted(settings[name], values)
            except Unresolved as needed:  # check that one first, and then try again
                check(str(needed))
            except Exception as obstacle:  # each panel that needs the setting will tell of it
                obstacles[name] = obstacle
            else:
                found[name], notice = _read(settings[name], raw.get(name), previous or {})
                notices.extend([shortened(notice, 200)] * bool(notice))

    for name in settings:
        check(name)
    stuck = frozenset(name for name in raw if name in settings and settings[name].sticky)
    return Resolved(values, settings, notices, {name: raw.get(name) for name in obstacles}, stuck)


def _adapted(setting: Setting[Any], values: Any) -> Setting[Any]:
    adapt: Any = setting.adapt
    if not (changes := adapt and adapt(values)):
        return setting
    setting = replace(setting, **changes)
    if isinstance(setting, Slider):
        return replace(setting, default=min(max(setting.default, setting.min), setting.max))
    return setting


def _read[T](setting: Setting[T], raw: str | None, previous: Mapping[str, Any]) -> tuple[T, str]:
    if raw is None:
        return setting.default, ""
    try:
        return setting.parse(raw)
    except InputError as expected:
        notice = _(
            "{name} must be {expected}, so “{asked}” was ignored.",
            name=setting.name,
            expected=expected,
            asked=shortened(raw),
        )
    with suppress(InputError):
        if setting.name in previous:
            return setting.parse(str(previous[setting.name]))[0], notice
    return setting.default, notice
