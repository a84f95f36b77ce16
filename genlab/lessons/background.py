"""Slow computations run beside the board, which asks again until they are done."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

PATIENCE: float | None = 0.03  # seconds that a new job gets before the board goes on without it
ABANDONED = 1.0  # seconds after which a job that nobody asks about is stopped
KEPT = 32  # results of each function

# More threads than cores, so that a long job shares the machine rather than heads a queue.
_workers = ThreadPoolExecutor(16, thread_name_prefix="genlab")
_running: ContextVar["_Job"] = ContextVar("job")


class Pending(Exception):
    """The result is not ready yet."""

    def __init__(self, progress: float) -> None:
        self.progress = progress


@dataclass
class _Job:
    future: Future[Any] = field(init=False)
    progress: float = 0.0
    asked: float = field(default_factory=time.monotonic)

    def run(self, work: Callable[[], T]) -> T:
        _running.set(self)
        report(0.0)
        return work()

    @property
    def stopped(self) -> bool:
        return self.future.done() and isinstance(self.future.exception(), CancelledError)


def report(progress: float) -> None:
    """Note the share done of the running job, and stop it if nobody wants it any more."""
    if job := _running.get(None):
        job.progress = progress
        if PATIENCE is not None and time.monotonic() - job.asked > ABANDONED:
            raise CancelledError


def background(function: Callable[P, T]) -> Callable[P, T]:
    """Cache `function`, and raise `Pending` rather than keep the caller waiting for it."""
    jobs: OrderedDict[Any, _Job] = OrderedDict()
    lock = threading.Lock()

    @wraps(function)
    def ask(*args: P.args, **kwargs: P.kwargs) -> T:
        key, patience = (args, tuple(kwargs.items())), PATIENCE and 0.0
        with lock:
            if (job := jobs.get(key)) is None or job.stopped:
                job = jobs[key] = _Job()
                job.future = _workers.submit(job.run, lambda: function(*args, **kwargs))
                patience = PATIENCE
            job.asked = time.monotonic()
            jobs.move_to_end(key)
            for old in [old for old in list(jobs)[:-KEPT] if jobs[old].future.done()]:
                del jobs[old]
        if wait([job.future], patience).not_done or job.stopped:
            raise Pending(job.progress)
        return job.future.result()

    return ask
