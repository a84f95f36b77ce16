"""Slow computations run beside the board, which is woken when one is done.

A job runs for as long as some viewer's latest request asked for it. Outside a request from the
board, a call simply waits for its result. Jobs and requests share one interpreter lock, so jobs
pause while a request is being answered.
"""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Self

from genlab.errors import InputError
from genlab.runtime.cache import ABSENT, Key, Store, in_use, locate
from genlab.settings import NotReady

PATIENCE = 0.03  # seconds that a request's new jobs get before the board goes on without them
PAUSE = 0.03  # seconds that a job gives way at a time, so that a busy server still finishes it


class Pending(NotReady):
    """The result is not ready yet. `partial` is what there is of it so far, if anything."""

    def __init__(self, progress: float, partial: Any = None) -> None:
        self.progress, self.partial = progress, partial


@dataclass(eq=False)
class _Job:
    future: Future[Any] = field(default_factory=Future)
    wanted: set[RequestScope] = field(default_factory=set)
    progress: float = 0.0
    partial: Any = None
    stopped: bool = False
    awaited: bool = False  # a request is waiting for it just now
    lock: threading.Lock = field(default_factory=threading.Lock)

    def run(self, work: Callable[[], Any]) -> None:
        _running.set(self)
        _scope.set(None)
        in_use.set(None)
        try:
            report(0.0)
            self.future.set_result(work())
        except (CancelledError, InputError) as expected:  # its frames would keep their arrays alive
            self.future.set_exception(expected.with_traceback(None))
        except Exception as problem:
            self.future.set_exception(problem)
        self.wake()

    def wake(self) -> None:
        for scope in self.wanted.copy():
            if self in scope.missed:
                scope.wake()

    def give_way(self) -> None:
        with _turn:
            _turn.wait_for(lambda: self.awaited or not active_requests, PAUSE)

    def join(self, scope: RequestScope) -> bool:
        """Keep the job going for `scope`, unless it has been stopped already."""
        with self.lock:
            self.wanted.add(scope)
            scope.jobs.append(self)
            return not self.stopped


class RequestScope:
    """One request's hold on jobs and results. It lasts until the next one takes over.

    A job that the request went without calls `wake`, from its own thread, at its first partial
    result and at its end.
    """

    def __init__(
        self, patience: float | None = PATIENCE, wake: Callable[[], object] = lambda: None
    ) -> None:
        self.patience, self.wake = patience, wake
        self.jobs: list[_Job] = []
        self.missed: set[_Job] = set()
        self._results: list[Any] = []

    def __enter__(self) -> Self:
        self._tokens = _scope.set(self), in_use.set(self._results)
        active_requests.add(self)
        return self

    def __exit__(self, *problem: object) -> None:
        _scope.reset(self._tokens[0])
        in_use.reset(self._tokens[1])
        with _turn:
            active_requests.remove(self)
            _turn.notify_all()

    def wait_for(self, job: _Job) -> None:
        start = time.monotonic()
        with _turn:
            job.awaited = True
            _turn.notify_all()
        wait([job.future], self.patience)
        job.awaited = False
        if self.patience is not None:
            self.patience = max(self.patience - (time.monotonic() - start), 0)

    def release(self) -> None:
        self._results.clear()
        self.missed.clear()
        while self.jobs:
            self.jobs.pop().wanted.discard(self)


active_requests: set[RequestScope] = set()  # the requests that are being answered, over all viewers
_turn = threading.Condition()
_running: ContextVar[_Job] = ContextVar("job")
_scope: ContextVar[RequestScope | None] = ContextVar("watch", default=None)


def report(progress: float) -> None:
    """Note the share done of the running job, and stop it if nobody wants it any more."""
    if job := _running.get(None):
        job.give_way()
        with job.lock:
            job.progress, job.stopped = float(progress), job.stopped or not job.wanted
        if job.stopped:
            raise CancelledError


def report_partial(partial: Any) -> None:
    job = _running.get()
    first, job.partial = job.partial is None, partial
    if first:
        job.wake()


def so_far[T, R](compute: Callable[[], T], show: Callable[[T], R]) -> R:
    """Show a job's result. Until it is done, raise `Pending` with what there is of it shown."""
    try:
        return show(compute())
    except Pending as pending:
        shown = None if pending.partial is None else show(pending.partial)
        raise Pending(pending.progress, shown) from None


def unawaited[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Like `background`, for work that must not hold up the other panels even briefly."""
    return background(function, awaited=False)


def background[**P, T](function: Callable[P, T], *, awaited: bool = True) -> Callable[P, T]:
    """Like `cached`, but raise `Pending` rather than keep the board waiting."""
    slow = False  # its last run outlasted a request's patience, so none waits for the next

    def timed(*args: P.args, **kwargs: P.kwargs) -> T:
        nonlocal slow
        start = time.thread_time()
        result = function(*args, **kwargs)
        slow = time.thread_time() - start > PATIENCE
        return result

    @wraps(function)
    def ask(*args: P.args, **kwargs: P.kwargs) -> T:
        scope, (store, key) = _scope.get() or RequestScope(None), locate(function, args, kwargs)
        with store.lock:
            job = store.get(key)
            if new := job is ABSENT or not job.join(scope):
                job = _start(lambda: timed(*args, **kwargs), store, key, scope)
        if not job.future.done() and (scope.patience is None or (awaited and new and not slow)):
            scope.wait_for(job)
        if scope.patience is None:
            scope.release()
        if not job.future.done():
            scope.missed.add(job)
            raise Pending(job.progress, job.partial)
        if problem := job.future.exception():
            # Raising one exception again and again would pile every caller's frames onto it.
            raise problem.with_traceback(
                None if isinstance(problem, InputError) else problem.__traceback__
            )
        return job.future.result()

    return ask


def _start(work: Callable[[], Any], store: Store, key: Key, scope: RequestScope) -> _Job:
    job = _Job()

    def weighed() -> Any:
        result = work()
        store.reweigh(key, result)
        return result

    job.join(scope)
    store.put(key, job, empty=True)
    # A thread each, so that no job waits in a queue behind a long one.
    threading.Thread(target=copy_context().run, args=(job.run, weighed), daemon=True).start()
    return job
