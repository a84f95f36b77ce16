"""A parameter grid, cut into batches that a model can solve in one go."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from math import prod
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags

from genlab.arrays import Floats, Ints, Labels
from genlab.errors import InputError
from genlab.models.family import Family
from genlab.models.shared_work.routes import shared_parameters

GridSpec = Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Iterable[Any]]]


@dataclass(frozen=True, eq=False)
class Batch:
    """Settings that differ only in the parameters that their model shares work across."""

    transformers: Pipeline | None  # batches with equal settings for them hold the same object
    model: Any
    axes: dict[str, list[Any]]
    positions: Ints  # where the model's fits belong in the grid
    solves: bool  # the model is one of genlab's, and is fitted by its `solve`

    @property
    def direct(self) -> bool:
        """Whether one of genlab's models gets the rows as they are, the same in every split."""
        return self.transformers is None and self.solves

    @cached_property
    def pairwise(self) -> bool:
        """Whether X holds a kernel or distances, with a column for each training row."""
        steps = [] if self.transformers is None else [step for _, step in self.transformers.steps]
        first = next(each for each in [*steps, self.model] if each not in (None, "passthrough"))
        return bool(get_tags(first).input_tags.pairwise)

    @cached_property
    def halves(self) -> list[Batch]:
        """The same settings in two batches."""
        name, values = next(axis for axis in self.axes.items() if len(axis[1]) > 1)
        rows, middle = self.positions.reshape(len(values), -1), len(values) // 2
        return [
            replace(self, axes=self.axes | {name: values[half]}, positions=rows[half].ravel())
            for half in (slice(middle), slice(middle, None))
        ]


class Grid:
    """Every combination of each map's values, first key outermost.

    With `share=False`, each setting is a batch that holds the whole estimator, for its own `fit`.
    """

    def __init__(self, model: Any, spec: GridSpec, *, share: bool = True) -> None:
        if isinstance(model, type) or not hasattr(model, "get_params"):
            raise InputError(
                f"model must be an estimator such as PolynomialRegression(), not {model!r}."
            )
        self.model, self.share = model, share
        several = isinstance(spec, Iterable) and not isinstance(spec, Mapping)
        self.maps = [_listed(each) for each in (spec if several else [spec])]
        if not self.maps:
            raise InputError("grid holds no settings.")
        self.prefix = f"{model.steps[-1][0]}__" if isinstance(model, Pipeline) else ""
        # A subclass may treat its steps differently, as those that resample the rows do.
        self._in_steps = share and type(model) is Pipeline
        self.defaults = model.get_params()
        self.batches: list[Batch] = []
        self.size = 0
        self._transformers: dict[tuple[tuple[str, int], ...], Pipeline] = {}
        for values in self.maps:
            self._add(values)

    def setting(self, position: int) -> dict[str, Any]:
        """The parameters at a position, ready for `set_params`."""
        values, block = self.block_of(position)
        picks = np.unravel_index(position - block.flat[0], block.shape) if values else ()
        return {name: values[name][i] for name, i in zip(values, picks, strict=True)}

    @cached_property
    def blocks(self) -> list[Ints]:
        """For each map, the positions of its settings, with an axis for each parameter."""
        shapes = [_shape(values) for values in self.maps]
        parts = np.split(np.arange(self.size), np.cumsum([prod(shape) for shape in shapes])[:-1])
        return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

    def block_of(self, position: int) -> tuple[dict[str, list[Any]], Ints]:
        """The map that holds a position, and its entry in `blocks`."""
        for values, block in zip(self.maps, self.blocks, strict=True):
            if position <= block.flat[-1]:
                return values, block
        raise IndexError(position)

    def distances(self, setting: Mapping[str, Any]) -> Floats:
        """How far each setting is from this one, in steps along the lists of values.

        A map that lacks one of its parameters is further than all those that have them.
        """
        distances = []
        for values in self.maps:
            squares = np.zeros(_shape(values))
            for steps, name in zip(np.indices(squares.shape), values, strict=True):
                if name in setting:
                    squares += (steps - _nearest(values[name], setting[name])) ** 2
            distances.append(np.sqrt(squares).ravel() + self.size * len(setting.keys() - values))
        return np.concatenate(distances)

    def table(self, results: Mapping[str, Any], repeats: int = 1) -> pd.DataFrame:
        """A row for each setting: the swept parameters, `repeats` times over, then `results`.

        Where a map omits a parameter, the model's own value stands.
        """
        names = dict.fromkeys(name for values in self.maps for name in values)
        columns = {name: np.tile(self._column(name), repeats) for name in names}
        # Stating the type stops pandas from turning penalty=None into a missing string.
        typed = {name: pd.Series(column, dtype=column.dtype) for name, column in columns.items()}
        return pd.DataFrame({**typed, **results})

    def _column(self, name: str) -> Labels:
        options, picks = list[Any](), []
        for values in self.maps:
            shape = _shape(values)
            if name in values:
                pick = np.indices(shape)[list(values).index(name)].ravel()
            else:
                pick = np.zeros(prod(shape), dtype=np.intp)
            picks.append(len(options) + pick)
            options += values.get(name, [self.defaults.get(name)])
        numeric = all(isinstance(option, int | float) for option in options)
        column = np.array(options) if numeric else pd.Series(options, dtype=object).to_numpy()
        return column[np.concatenate(picks)]

    def _add(self, values: dict[str, list[Any]]) -> None:
        for name in values:
            self._check_name(name, values)
        finals = [self.model]
        if self._in_steps:
            finals = values.get(self.prefix[:-2], [self.model[-1]])
        first, *others = (
            each.shared if isinstance(each, Family) else shared_parameters(each) for each in finals
        )
        shared = [name for name in first if self.share and all(name in each for each in others)]
        inner = [self.prefix + name for name in shared if self.prefix + name in values]
        outer = [name for name in values if name not in inner]
        axes = {name.removeprefix(self.prefix): values[name] for name in inner}
        positions = self.size + np.arange(prod(_shape(values))).reshape(_shape(values))
        positions = positions.transpose([list(values).index(name) for name in outer + inner])
        idle = []
        for picks in np.ndindex(positions.shape[: len(outer)]):
            chosen = {name: values[name][i] for name, i in zip(outer, picks, strict=True)}
            transformers, model = self._configured(chosen, axes)
            if not hasattr(model, "predict"):
                raise InputError(f"{model!r} makes no predictions, so it cannot be scored.")
            solves = self.share and isinstance(model, Family)
            self.batches.append(
                Batch(transformers, model, axes, np.ravel(positions[picks]), solves)
            )
            idle.append(model.idle_parameters() if isinstance(model, Family) else {})
        for name, reason in idle[0].items():
            if len(values.get(self.prefix + name, [])) > 1 and all(name in each for each in idle):
                raise InputError(f"Sweeping {name} has no effect: {reason}.")
        self.size += positions.size

    def _configured(
        self, chosen: dict[str, Any], axes: dict[str, list[Any]]
    ) -> tuple[Pipeline | None, Any]:
        model = clone(self.model).set_params(**clone(chosen, safe=False))
        if not self._in_steps:
            return None, model
        # Scaling twice changes nothing, but would make each fold copy and read its own rows.
        scales = isinstance(model[-1], Family) and model[-1].ignores_scaling(**axes)
        if all(scales and type(step) is StandardScaler for _, step in model.steps[:-1]):
            return None, model[-1]
        key = tuple(
            (name, id(value))
            for name, value in chosen.items()
            if not f"{name}__".startswith(self.prefix)
        )
        return self._transformers.setdefault(key, model[:-1]), model[-1]

    def _check_name(self, name: str, values: dict[str, list[Any]]) -> None:
        if name in self.defaults or ("__" in name and name.rsplit("__", 1)[0] in values):
            return
        near = [self.prefix + name] if self.prefix + name in self.defaults else []
        options = near or get_close_matches(name, self.defaults) or list(self.defaults)
        raise InputError(
            f"{type(self.model).__name__} has no parameter {name!r}. "
            f"Did you mean {' or '.join(map(repr, options))}?"
        )


def _shape(values: dict[str, list[Any]]) -> tuple[int, ...]:
    return tuple(map(len, values.values()))


def _nearest(options: list[Any], value: Any) -> int:
    """The place of `value`, or else of the number nearest to it, or else -1."""
    gaps = [
        abs(float(option) - float(value))
        if isinstance(option, Real) and isinstance(value, Real)
        else (0 if repr(option) == repr(value) else np.inf)
        for option in options
    ]
    return int(np.argmin(gaps)) if min(gaps) < np.inf else -1


def _listed(values: Any) -> dict[str, list[Any]]:
    if not isinstance(values, Mapping) or not all(isinstance(name, str) for name in values):
        raise InputError("grid must map parameter names to lists, or be a list of such maps.")
    listed = {}
    for name, options in values.items():
        if isinstance(options, str) or not np.iterable(options):
            raise InputError(f"grid[{name!r}] must be a list of values, not {options!r}.")
        listed[name] = [v.item() if isinstance(v, np.generic) else v for v in options]
        if not listed[name]:
            raise InputError(f"grid[{name!r}] is empty.")
    return listed


def log_steps(low: int, high: int, count: int) -> list[float]:
    """From 10**low to 10**high, as typed."""
    return as_typed(np.logspace(low, high, count))


def as_typed(values: Iterable[float]) -> list[float]:
    """Rounded to the two digits that a person would type, and that a log slider gives."""
    return [float(f"{value:.2g}") for value in values]
