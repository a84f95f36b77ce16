"""What one viewer has put on the server. It lives in memory only, and goes soon after they do."""

import asyncio
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from genlab.data import Dataset
from genlab.errors import InputError
from genlab.runtime.cache import Store, keeping_in
from genlab.tables import MAX_BYTES

LINGER = 600  # seconds that a session outlasts its tab's connection, to survive a reload or a nap
ROOM = 4 * MAX_BYTES  # for all viewers' files together


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes


@dataclass(eq=False)
class Session:
    files: dict[str, File] = field(default_factory=dict)  # by the name of their control
    results: Store = field(default_factory=Store)
    for_lessons: Dataset | None = None  # the table as last studied, without its test rows
    # Why it is not on offer in a lesson that takes these numbers of classes.
    why_not: Callable[[Sequence[int]], str] | None = None
    openings: dict[Hashable, list[Hashable]] = field(default_factory=dict)  # of each test set
    tabs: int = 0
    leaving: asyncio.TimerHandle | None = None

    def put(self, slot: str, file: File | None) -> None:
        """Replace or forget a file. All that was worked out from the main one goes with it."""
        if slot == "file":
            self.files, self.results, self.for_lessons, self.why_not = {}, Store(), None, None
        self.files.pop(slot, None)
        if file:
            self.files[slot] = file

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Make this the `current_session`. If it has a file, no result is shared with others."""
        with _current.set(self), keeping_in(self.results if self.files else None):
            yield


_current: ContextVar[Session] = ContextVar("session")


def current_session() -> Session:
    """The session whose request is being answered. Outside a request, an empty one."""
    return _current.get(None) or Session()


_sessions: dict[str, Session] = {}


@contextmanager
def session_of(token: str, *, copy_of: str = "") -> Iterator[Session]:
    """The session of the tab that made up `token`. Call this on the server's event loop.

    A duplicated tab names its original's token as `copy_of`. It starts with the same files, and
    what either opens afterwards is its own.
    """
    if len(token) < 32:
        raise InputError("The request names no viewer.")
    if token not in _sessions:
        original = _sessions.get(copy_of, Session())
        _sessions[token] = replace(original, files=dict(original.files), tabs=0, leaving=None)
    session = _sessions[token]
    session.tabs += 1
    if session.leaving:
        session.leaving.cancel()
    try:
        yield session
    finally:
        session.tabs -= 1
        if not session.tabs:
            session.leaving = asyncio.get_running_loop().call_later(LINGER, _sessions.pop, token)


def room_left() -> int:
    files = {file for session in _sessions.values() for file in session.files.values()}
    return ROOM - sum(len(file.content) for file in files)
