import threading
import time

import pytest

from genlab.lessons.background import Pending, Watch, background, report, report_partial
from genlab.lessons.cache import Store, cached, keeping_in


def test_a_slow_job_reports_progress_and_runs_once():
    halfway, go, calls = threading.Event(), threading.Event(), []

    @background(2)
    def double(x):
        calls.append(x)
        report(0.5)
        report_partial("half")
        halfway.set()
        go.wait(10)
        return 2 * x

    with Watch(), pytest.raises(Pending):
        double(4)
    halfway.wait(10)
    with Watch(), pytest.raises(Pending) as pending:
        double(4)
    go.set()
    assert (pending.value.progress, pending.value.partial, double(4), calls) == (
        0.5,
        "half",
        8,
        [4],
    )


def test_a_job_stops_when_its_last_viewer_moves_on_and_can_start_again():
    stopped, starts = threading.Event(), []

    @background(2)
    def work():
        starts.append(1)
        try:
            while len(starts) == 1:
                report(0.1)
                time.sleep(0.001)
        finally:
            stopped.set()
        return "done"

    viewers = [Watch(), Watch()]
    for viewer in viewers:
        with viewer, pytest.raises(Pending):
            work()
    viewers[0].release()
    assert not stopped.wait(0.05)
    viewers[1].release()
    assert stopped.wait(10)
    assert work() == "done"


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="invalid literal"):
        background(1)(int)("x")


def test_caches_are_bounded_and_private_results_stay_out_of_the_shared_one():
    made = cached(2)(lambda x: [x])
    first = made(1)
    assert made(1) is first
    with keeping_in(Store()):
        secret = made(2)
        assert made(2) is secret
    assert made(2) is not secret
    made(3)
    assert made(1) is not first
