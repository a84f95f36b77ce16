import queue
import threading
import time
import weakref
from concurrent.futures import CancelledError
from functools import partial

import numpy as np
import pytest

from genlab.runtime.cache import Store, keeping_in
from genlab.runtime.jobs import (
    PAUSE,
    Pending,
    RequestScope,
    background,
    report,
    report_partial,
    unawaited,
)


def test_a_slow_job_reports_progress_and_runs_once():
    halfway, go, calls = threading.Event(), threading.Event(), []

    @background
    def double(x):
        calls.append(x)
        report(0.5)
        report_partial("half")
        halfway.set()
        go.wait(10)
        return 2 * x

    with RequestScope(), pytest.raises(Pending):
        double(4)
    halfway.wait(10)
    with RequestScope(), pytest.raises(Pending) as pending:
        double(4)
    go.set()
    assert (pending.value.progress, pending.value.partial, double(4), calls) == (
        0.5,
        "half",
        8,
        [4],
    )


def test_a_request_that_went_without_is_woken_by_the_first_part_and_by_the_end():
    go, woken = threading.Event(), queue.Queue()

    @background
    def work():
        go.wait(10)
        report_partial(1)
        report_partial(2)
        return 3

    waiting, gone = (RequestScope(0, partial(woken.put, name)) for name in ("waiting", "gone"))
    for scope in (waiting, gone):
        with scope, pytest.raises(Pending):
            work()
    gone.release()
    go.set()
    assert [woken.get(timeout=10) for _ in range(2)] == ["waiting"] * 2
    with RequestScope(0):
        assert work() == 3
    assert woken.empty()


def test_a_job_stops_when_its_last_viewer_moves_on_and_can_start_again():
    turns, outcomes = queue.Queue(), queue.Queue()

    @background
    def work():
        while turns.get(timeout=10) == "report":
            try:
                report(0.1)
            except CancelledError:
                outcomes.put("stopped")
                raise
            outcomes.put("went on")
        return "done"

    viewers = [RequestScope(), RequestScope()]
    for viewer in viewers:
        with viewer, pytest.raises(Pending):
            work()
    for viewer, expected in zip(viewers, ("went on", "stopped"), strict=True):
        viewer.release()
        turns.put("report")
        assert outcomes.get(timeout=10) == expected
    turns.put("finish")
    assert work() == "done"


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        background(int)("x")


def test_a_wanted_job_outlasts_any_number_of_others():
    """Otherwise a full class would evict each other's jobs, and none would ever be finished."""
    zeros = background(lambda n: np.zeros(n))
    with keeping_in(Store(1000)):
        with (viewer := RequestScope(patience=10)):
            first = zeros(5000)
        others = [weakref.ref(zeros(n)) for n in range(5001, 5010)]
        assert zeros(5000) is first
        assert others[0]() is None
        viewer.release()
        zeros(6000)
        assert zeros(5000) is not first


def test_a_job_gives_way_while_another_viewer_is_answered_but_not_for_ever():
    answering, paused = threading.Event(), queue.Queue()

    @background
    def work():
        answering.wait(10)
        start = time.monotonic()
        report(0.5)
        paused.put(time.monotonic() - start)

    with (analyst := RequestScope()), pytest.raises(Pending):
        work()
    with RequestScope():
        answering.set()
        assert paused.get(timeout=10) >= PAUSE  # a lower bound, which no busy machine can break
    analyst.release()


def test_no_request_spends_its_patience_on_an_unawaited_job():
    go = threading.Event()

    @unawaited
    def work():
        return go.wait(10)

    with RequestScope(patience=5) as scope, pytest.raises(Pending):
        work()
    go.set()
    assert (scope.patience, work()) == (5, True)
