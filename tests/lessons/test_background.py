import threading
import time

import pytest

from genlab.lessons import background
from genlab.lessons.background import Pending, report


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(background, "PATIENCE", 0.001)


def result_of(ask):
    for _ in range(2000):
        try:
            return ask()
        except Pending:
            time.sleep(0.005)
    pytest.fail("the job never finished")


def test_a_slow_job_reports_progress_and_runs_once():
    halfway, go, calls = threading.Event(), threading.Event(), []

    @background.background
    def double(x):
        calls.append(x)
        report(0.5)
        halfway.set()
        go.wait(10)
        return 2 * x

    with pytest.raises(Pending):
        double(4)
    halfway.wait(10)
    with pytest.raises(Pending) as pending:
        double(4)
    go.set()
    assert (pending.value.progress, result_of(lambda: double(4)), calls) == (0.5, 8, [4])


def test_a_job_that_nobody_asks_about_stops_and_can_start_again(monkeypatch):
    started, stopped, starts = threading.Event(), threading.Event(), []

    @background.background
    def work():
        starts.append(1)
        started.set()
        try:
            while len(starts) == 1:
                report(0.1)
                time.sleep(0.001)
        finally:
            stopped.set()
        return "done"

    with pytest.raises(Pending):
        work()
    started.wait(10)
    with monkeypatch.context() as patch:
        patch.setattr(background, "ABANDONED", 0)
        assert stopped.wait(10)
    assert result_of(work) == "done"


def test_an_error_reaches_the_caller():
    job = background.background(int)
    with pytest.raises(ValueError, match="invalid literal"):
        result_of(lambda: job("x"))
