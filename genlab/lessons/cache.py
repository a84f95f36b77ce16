"""Bounded caches. Viewers share results, unless those come from a viewer's own table."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

ABSENT: Any = object()


class Store:
    """For each function, its most recently used results."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._results: dict[Any, OrderedDict[Hashable, Any]] = defaultdict(OrderedDict)

    def get(self, function: Any, key: Hashable) -> Any:
        with self.lock:
            if key not in (results := self._results[function]):
                return ABSENT
            results.move_to_end(key)
            return results[key]

    def put(self, function: Any, key: Hashable, value: Any, size: int) -> None:
        with self.lock:
            (results := self._results[function])[key] = value
            while len(results) > size:
                results.popitem(last=False)


_SHARED = Store()
_private: ContextVar[Store | None] = ContextVar("private", default=None)


@contextmanager
def keeping_in(store: Store | None) -> Iterator[None]:
    """Keep every result of this block in `store`, and none in the shared one."""
    token = _private.set(store)
    try:
        yield
    finally:
        _private.reset(token)


def place(args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Store, Hashable]:
    """Where a call's result is kept, and under which key.

    A first argument with a `store` keeps the results about it, so that they go when it does.
    """
    if args and isinstance(own := getattr(args[0], "store", None), Store):
        return own, (args[1:], tuple(kwargs.items()))
    return _private.get() or _SHARED, (args, tuple(kwargs.items()))


def cached(size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        @wraps(function)
        def recall(*args: P.args, **kwargs: P.kwargs) -> T:
            store, key = place(args, kwargs)
            if (result := store.get(function, key)) is ABSENT:
                store.put(function, key, result := function(*args, **kwargs), size)
            return result

        return recall

    return decorate
