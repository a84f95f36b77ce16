"""Whether a chart is being drawn for its numbers, and not for the screen."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_exact = ContextVar("exact", default=False)


def exact() -> bool:
    return _exact.get()


@contextmanager
def exactly() -> Iterator[None]:
    """Charts drawn in this block clip, round, warp and shorten nothing."""
    token = _exact.set(True)
    try:
        yield
    finally:
        _exact.reset(token)
