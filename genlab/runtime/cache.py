"""Caches bounded in bytes. Viewers share results, unless those come from a viewer's own table."""

import gc
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

ABSENT: Any = object()
SHARED_BYTES, OWN_BYTES = 32 << 20, 16 << 20
BLOCK = 4096  # bytes from which an object that several results hold is counted only once
PANDAS = (pd.DataFrame, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
Key = tuple[Callable[..., Any], Hashable]

# Results that are used go on this list, and no store forgets them while they are on it.
in_use: ContextVar[list[Any] | None] = ContextVar("holder", default=None)


@dataclass(frozen=True)
class _Size:
    small: int  # bytes in all the small objects
    blocks: dict[int, int]  # bytes in each large one, by its id
    stores: list[Store]  # which go on filling


@dataclass
class _Entry:
    value: Any
    weight: _Size


class Store:
    """The most recently used results, up to about `budget` bytes.

    Beyond that it keeps each function's latest result and those that are held, whatever their
    size. Otherwise a page about a large table, or one for a full class, might never be finished.
    """

    def __init__(self, budget: int = OWN_BYTES) -> None:
        self.budget, self.lock = budget, threading.RLock()
        self._recent: OrderedDict[Key, _Entry] = OrderedDict()
        self._alive: WeakValueDictionary[Key, _Entry] = WeakValueDictionary()
        self._added = 0

    def get(self, key: Key) -> Any:
        with self.lock:
            return ABSENT if (entry := self._alive.get(key)) is None else self._use(key, entry)

    def put(self, key: Key, value: Any, *, empty: bool = False) -> None:
        """Pass `empty=True` to reserve the key while a job runs. Call `reweigh` with its result."""
        entry = _Entry(value, _weigh((key[1], None if empty else value)))
        with self.lock:
            self._alive[key] = entry
            self._use(key, entry)
            self._grow(entry.weight)

    def reweigh(self, key: Key, result: Any) -> None:
        weight = _weigh((key[1], result))
        with self.lock:
            if entry := self._alive.get(key):
                entry.weight = weight
                self._grow(weight)

    def _use(self, key: Key, entry: _Entry) -> Any:
        self._recent[key] = entry
        self._recent.move_to_end(key)
        if (held := in_use.get()) is not None:
            held.append(entry)
        return entry.value

    def _grow(self, weight: _Size) -> None:
        self._added += weight.small + sum(weight.blocks.values())
        if self._added < self.budget // 8 and not weight.stores:  # trimming reads every entry
            return
        entries, room, self._added = list(self._recent.items()), self.budget, 0
        latest = {function: entry for (function, _), entry in entries}
        counted = {block for entry in latest.values() for block in entry.weight.blocks}
        for key, entry in reversed(entries):
            if latest[key[0]] is entry:
                continue
            weights = list(self._within(entry.weight))
            new = {at: n for each in weights for at, n in each.blocks.items() if at not in counted}
            if (size := sum(each.small for each in weights) + sum(new.values())) > room:
                del self._recent[key]
            else:
                room -= size
                counted.update(new)

    def _within(self, weight: _Size) -> Iterator[_Size]:
        yield weight
        for store in weight.stores:
            for entry in list(store._recent.values()):
                yield from store._within(entry.weight)


def _weigh(value: Any) -> _Size:
    """The bytes that `value` keeps alive. Code weighs nothing."""
    sizes: dict[int, int] = {}
    waiting, stores = [value], []
    while waiting:
        if id(each := waiting.pop()) in sizes or isinstance(each, (type, ModuleType)):
            continue
        sizes[id(each)] = 0
        if isinstance(each, np.ndarray):
            view = isinstance(each.base, np.ndarray)
            sizes[id(each)] = each.nbytes * (not view) + np.ndarray.__basicsize__
            waiting += [each.base] * view
        elif isinstance(each, Store):
            stores.append(each)
        elif isinstance(each, FunctionType):
            waiting += each.__closure__ or ()
        else:  # pandas would measure the arrays that the walk comes to next, cell by cell
            sizes[id(each)] = 0 if isinstance(each, PANDAS) else sys.getsizeof(each)
            waiting += gc.get_referents(each)
    blocks = {at: size for at, size in sizes.items() if size >= BLOCK}
    return _Size(sum(sizes.values()) - sum(blocks.values()), blocks, stores)


_shared = Store(SHARED_BYTES)
_private: ContextVar[Store | None] = ContextVar("private", default=None)


def clear() -> None:
    """Forget every result that viewers share."""
    global _shared
    _shared = Store(SHARED_BYTES)


@contextmanager
def keeping_in(store: Store | None) -> Iterator[None]:
    """Keep every result of this block in `store`, and none in the shared one."""
    with _private.set(store):
        yield


def locate(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Store, Key]:
    """Where a call's result is kept, and under which key.

    A first argument with a `store` keeps the results about it, so that they go when it does.
    """
    if args and isinstance(own := getattr(args[0], "store", None), Store):
        return own, (function, (args[1:], tuple(kwargs.items())))
    return _private.get() or _shared, (function, (args, tuple(kwargs.items())))


def cached[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        store, key = locate(function, args, kwargs)
        if (result := store.get(key)) is ABSENT:
            result = function(*args, **kwargs)
            store.put(key, result)
        return result

    return recall
