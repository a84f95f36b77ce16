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
from typing import Any, ParamSpec, TypeVar

import numpy as np
from pandas.core.base import PandasObject

P = ParamSpec("P")
T = TypeVar("T")

ABSENT: Any = object()
SHARED_BYTES, OWN_BYTES = 32 << 20, 8 << 20
BLOCK = 4096  # bytes from which an object that several results hold is counted only once
Key = tuple[Callable[..., Any], Hashable]


@dataclass(frozen=True, slots=True)
class _Entry:
    value: Any
    needed: Callable[[], bool]
    small: int  # bytes in all its small objects
    blocks: dict[int, int]  # bytes in each large one, by its id


class Store:
    """The most recently used results, up to about `budget` bytes.

    Beyond that it keeps each function's latest result and those that are `needed`, whatever their
    size: without them, a page about a large table would never be finished.
    """

    def __init__(self, budget: int = OWN_BYTES) -> None:
        self.budget, self.lock = budget, threading.RLock()
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()
        self._added = 0

    def get(self, key: Key) -> Any:
        with self.lock:
            if (entry := self._entries.get(key)) is None:
                return ABSENT
            self._entries.move_to_end(key)
            return entry.value

    def put(self, key: Key, value: Any, result: Any, needed: Callable[[], bool] = bool) -> None:
        """Keep `value`, which weighs as much as `result`."""
        entry = _Entry(value, needed, *_weigh((key[1], result)))
        with self.lock:
            self._entries[key] = entry
            self._entries.move_to_end(key)
            self._added += entry.small + sum(entry.blocks.values())
            if self._added > self.budget // 8:  # trimming reads every entry, so it is rare
                self._trim()

    def _trim(self) -> None:
        entries = list(self._entries.items())
        latest = {function: entry for (function, _), entry in entries}
        staying = {id(e): e for key, e in entries if latest[key[0]] is e or e.needed()}
        counted = {block for entry in staying.values() for block in entry.blocks}
        room, self._added = self.budget, 0
        for key, entry in reversed(entries):
            if id(entry) in staying:
                continue
            size = entry.small + sum(n for at, n in entry.blocks.items() if at not in counted)
            if size > room:
                del self._entries[key]
            else:
                room -= size
                counted.update(entry.blocks)


def _weigh(value: Any) -> tuple[int, dict[int, int]]:
    """The bytes that `value` keeps alive, as an `_Entry` holds them. Code weighs nothing."""
    sizes: dict[int, int] = {}
    waiting = [value]
    while waiting:
        if id(each := waiting.pop()) in sizes or isinstance(each, (type, ModuleType)):
            continue
        if isinstance(each, np.ndarray):
            view = isinstance(each.base, np.ndarray)
            sizes[id(each)] = each.nbytes * (not view) + np.ndarray.__basicsize__
            waiting += [each.base] * view
        elif isinstance(each, Store):  # it will fill later
            sizes[id(each)] = each.budget
        elif isinstance(each, FunctionType):
            sizes[id(each)] = 0
            waiting += each.__closure__ or ()
        else:  # pandas would measure the arrays that the walk comes to next, cell by cell
            sizes[id(each)] = 0 if isinstance(each, PandasObject) else sys.getsizeof(each)
            waiting += gc.get_referents(each)
    blocks = {at: size for at, size in sizes.items() if size >= BLOCK}
    return sum(sizes.values()) - sum(blocks.values()), blocks


_SHARED = Store(SHARED_BYTES)
_private: ContextVar[Store | None] = ContextVar("private", default=None)


@contextmanager
def keeping_in(store: Store | None) -> Iterator[None]:
    """Keep every result of this block in `store`, and none in the shared one."""
    token = _private.set(store)
    try:
        yield
    finally:
        _private.reset(token)


def place(function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Store, Key]:
    """Where a call's result is kept, and under which key.

    A first argument with a `store` keeps the results about it, so that they go when it does.
    """
    if args and isinstance(own := getattr(args[0], "store", None), Store):
        return own, (function, (args[1:], tuple(kwargs.items())))
    return _private.get() or _SHARED, (function, (args, tuple(kwargs.items())))


def cached(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        store, key = place(function, args, kwargs)
        if (result := store.get(key)) is ABSENT:
            result = function(*args, **kwargs)
            store.put(key, result, result)
        return result

    return recall
