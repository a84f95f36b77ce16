import http.client
import signal
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from sklearn.svm import SVC

import genlab

IRIS = genlab.data.load("iris")
SCRIPT = """
import gc, sys, warnings
import genlab
from sklearn.svm import SVC
from threadpoolctl import threadpool_info

class Own(SVC):
    pass

def state():
    return gc.isenabled(), gc.get_freeze_count(), list(warnings.filters), threadpool_info()

iris, explore = genlab.data.load("iris"), genlab.explore
before = state()
explore(Own(), iris.X, iris.y, {"C": [1, 2]}, browser=False)
assert state() == before and not {"streamlit", "plotly"} & set(sys.modules)
"""


@contextmanager
def script():
    """A script that has run to its end, its server, and the port of that."""
    with subprocess.Popen([sys.executable, "-c", SCRIPT], stdout=subprocess.PIPE, text=True) as run:
        try:
            port = urlsplit(run.stdout.readline().split()[-1]).port
            assert "Ctrl+C" in run.stdout.readline()
            (server,) = psutil.Process(run.pid).children()
            yield run, server, port
        finally:
            run.kill()


def status(port, method, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        connection.request(method, path, headers=headers)
        return connection.getresponse().status


def has_ended(process):
    for _ in range(100):
        try:
            if process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        threading.Event().wait(0.2)
    return False


def test_a_script_waits_at_its_end_and_its_server_ends_when_it_is_killed():
    with script() as (run, server, port):
        listening = [c.laddr for c in server.net_connections() if c.status == psutil.CONN_LISTEN]
        assert listening == [("127.0.0.1", port)]
        assert status(port, "GET", "/") == 200
        assert status(port, "GET", "/", Host="elsewhere.example") == 403
        assert status(port, "GET", "/", Origin="http://elsewhere.example") == 403
        assert status(port, "PUT", "/board/files/file") in (404, 405)
        assert status(port, "POST", "/board/rooms") in (404, 405)
        run.kill()
        assert has_ended(server)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signal")
def test_ctrl_c_ends_both():
    with script() as (run, server, _port):
        run.send_signal(signal.SIGINT)
        assert run.wait(30) == 0
        assert has_ended(server)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": SVC}, "must be an estimator"),
        ({"grid": {"c": [1]}}, "no parameter 'c'"),
        ({"grid": {"C": 1}}, "must be a list"),
        ({"y": IRIS.y[:5]}, "150 rows but y has 5"),
        ({"cv": 1}, "cv must be from 2"),
        ({"scoring": "f2"}, "scoring for a classifier"),
        ({"grid": {"kernel": [threading.Lock]}, "X": [[threading.Lock()]] * 150}, "be pickled"),
    ],
)
def test_bad_arguments_raise_in_the_caller(changes, message):
    arguments = {"model": SVC(), "X": IRIS.X, "y": IRIS.y, "grid": {"C": [1]}} | changes
    with pytest.raises(ValueError, match=message):
        genlab.explore(**arguments, browser=False)
