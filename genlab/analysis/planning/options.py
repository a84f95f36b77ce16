"""Everything that a user can choose about a study."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from numbers import Integral
from typing import Any, Literal, get_args

import pandas as pd

from genlab.analysis.text.wording import quoted, quoted_list
from genlab.errors import InputError
from genlab.language import _
from genlab.models.family import numbers, one_of, whole_numbers
from genlab.tables import ROLES, Role
from genlab.tables.labels import visible

Task = Literal["regression", "classification"]
SplitKind = Literal["shuffled", "group", "time"]
# The last two follow the order of the rows: forward in it, and in stretches that stay whole.
SplitChoice = Literal["shuffled", "group", "time", "order", "blocks"]

MAX_FOLDS = 50
MIN_ROWS = 5


@dataclass(frozen=True)
class Options:
    """None leaves a choice to the table's structure. Lists and maps are accepted, and frozen."""

    target: str
    task: Task | None = None
    roles: tuple[tuple[str, Role], ...] = ()
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # used even if they leak, or are ids or text
    group: str | None = None
    time: str | None = None
    split: SplitChoice | None = None
    folds: int = 5
    score: str | None = None  # chooses the model and heads the result
    max_rows: int | None = None  # outside the test set, which stays the same
    seed: int = 0
    test_share: float = 0.2
    standardize: bool = True  # for the linear models
    literal: tuple[str, ...] = ()  # columns in which a value such as -999 is a real number

    def __post_init__(self) -> None:
        roles = self.roles.items() if isinstance(self.roles, Mapping) else self.roles
        frozen: dict[str, Any] = {
            "roles": tuple(sorted((_name(name), role) for name, role in roles)),
            "drop": _names(self.drop),
            "keep": _names(self.keep),
            "literal": _names(self.literal),
        }
        for field in ("target", "group", "time"):
            frozen[field] = None if (name := getattr(self, field)) is None else _name(name)
        for field, value in frozen.items():
            object.__setattr__(self, field, value)
        self._check_values()
        self._check_together()

    def _check_values(self) -> None:
        one_of("task", [self.task], (None, *get_args(Task)))
        one_of("split", [self.split], (None, *get_args(SplitChoice)))
        one_of("A role", [role for _, role in self.roles], ROLES)
        one_of("standardize", [self.standardize], (True, False))
        wanted = f"a whole number from 2 to {MAX_FOLDS}"
        numbers("folds", [self.folds], wanted, lambda n: _whole(n, 2, MAX_FOLDS))
        wanted = "a whole number from 0 to 4294967295"
        numbers("seed", [self.seed], wanted, lambda n: _whole(n, 0, 2**32 - 1))
        numbers("test_share", [self.test_share], "above 0 and at most 0.5", lambda s: 0 < s <= 0.5)
        if self.max_rows is not None:
            whole_numbers("max_rows", [self.max_rows], MIN_ROWS)

    def _check_together(self) -> None:
        if self.target in (*self.drop, *self.keep, self.group, self.time):
            raise InputError(
                _(
                    "{column} is the target, so it cannot be dropped, kept or split on.",
                    column=quoted(self.target),
                )
            )
        if both := [name for name in self.drop if name in self.keep]:
            raise InputError(
                _("{columns} cannot be both dropped and kept.", columns=quoted_list(both))
            )
        if self.group is not None and self.time is not None and self.split is None:
            raise InputError(_("Folds follow either groups or time: give group or time, not both."))

    def check_columns(self, columns: Collection[str]) -> None:
        """Raise, with the nearest names, for a column that the table lacks."""
        named = [self.target, *self.drop, *self.keep, self.group, self.time, *dict(self.roles)]
        for name in (*named, *self.literal):
            if name is not None and name not in columns:
                raise InputError(_unknown(name, columns))


def _whole(value: Any, least: int, most: int) -> bool:
    return isinstance(value, Integral) and least <= int(value) <= most


def _name(name: Any) -> str:
    """As the table reader cleans it."""
    return visible(pd.Series([str(name)], dtype="str")).item()


def _names(names: str | Iterable[Any]) -> tuple[str, ...]:
    return tuple(sorted(set(map(_name, [names] if isinstance(names, str) else names))))


def _unknown(name: str, columns: Collection[str]) -> str:
    folded = {column.casefold(): column for column in columns}
    near = get_close_matches(name.casefold(), folded) or [c for c in folded if name.casefold() in c]
    if near:
        names = quoted_list([folded[each] for each in near[:3]], "or")
        return _("There is no column {name}; did you mean {names}?", name=quoted(name), names=names)
    names = quoted_list(list(columns), most=12)
    return _("There is no column {name}; the table has {names}.", name=quoted(name), names=names)
