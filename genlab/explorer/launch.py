"""Start the dashboard on a user's model, in a process of its own."""

import atexit
import html
import json
import os
import subprocess
import sys
import webbrowser
from contextlib import suppress
from typing import Any, Self

import cloudpickle
import psutil

from genlab.errors import InputError
from genlab.evaluation.grid import GridSpec
from genlab.evaluation.scores import Scoring
from genlab.explorer.search import Exploration
from genlab.language import _

# The caller's import path lets the server find the modules that the model's classes come from.
START = """
import gc, sys
gc.disable()  # until the imports are done
caller, sys.path[:], sys.argv[1:] = int(sys.argv[1]), sys.argv[2:], []
from genlab.explorer import server
sys.argv[0] = server.__file__
server.serve(caller)
"""


class Dashboard:
    """A running dashboard, as `explore` returns it. A `with` block closes it at its end.

    Attributes
    ----------
    url : str
        Its address, which only this machine can reach.
    """

    def __init__(self, process: subprocess.Popen[bytes], url: str) -> None:
        self._process, self.url = process, url
        atexit.register(self._outlast_script)

    def close(self) -> None:
        """Stop the dashboard, and any fits that it is running."""
        atexit.unregister(self._outlast_script)
        _end(self._process)

    def _outlast_script(self) -> None:
        """A script that ran to its end waits, but not one that failed, nor a prompt."""
        waits = not (hasattr(sys, "ps1") or hasattr(sys, "last_exc"))
        with suppress(KeyboardInterrupt):
            if waits and self._process.poll() is None:
                print(_("Press Ctrl+C to close the dashboard."), flush=True)
                self._process.wait()
        _end(self._process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Dashboard({self.url!r})"

    def _repr_html_(self) -> str:
        title = html.escape(_("Open the dashboard"))
        return f'<a href="{html.escape(self.url)}" target="_blank">{title}</a>'


def explore(
    model: Any,
    X: Any,
    y: Any,
    grid: GridSpec,
    *,
    cv: Any = 5,
    groups: Any = None,
    scoring: Scoring = None,
    browser: bool = True,
) -> Dashboard:
    """Open the dashboard on your own model, with a control for each parameter of `grid`.

    It returns once the dashboard is listening. That runs in another process, on copies of the
    arguments, until it is closed or this process ends. A script that reaches its last line with
    the dashboard open waits there for Ctrl+C.

    Parameters
    ----------
    model : estimator
        Any scikit-learn classifier, regressor or `Pipeline`. Its classes may be defined in a
        notebook or in the script itself.
    X : array or DataFrame of shape (rows, columns)
        The features, as the model takes them.
    y : array of shape (rows,)
        The target.
    grid : dict or list of dicts
        Maps parameter names to lists of values, as in `sweep`.
    cv : int, "loo", splitter or list of index pairs, default 5
        As in `sweep`. A fold count, or a splitter's `n_splits`, gets a slider.
    groups : array of shape (rows,), optional
        Rows of one group stay on one side of every split.
    scoring : str or callable, optional
        As in `sweep`. By default, accuracy or MSE.
    browser : bool, default True
        Open a browser tab on it.

    Returns
    -------
    Dashboard
        Its `url` is the address, and `close()` stops it.

    Examples
    --------
    >>> import genlab
    >>> from sklearn.svm import SVC
    >>> iris, grid = genlab.data.load("iris"), {"C": [0.1, 1, 10], "kernel": ["linear", "rbf"]}
    >>> dashboard = genlab.explore(SVC(), iris.X, iris.y, grid, browser=False)  # doctest: +ELLIPSIS
    Your model is at http://127.0.0.1:...
    >>> dashboard.close()
    """
    search = Exploration.of(model, X, y, grid, cv, groups, scoring)
    try:
        packed = cloudpickle.dumps(search)
    except Exception as problem:  # pickling runs the user's own code
        raise InputError(
            f"The dashboard needs a copy of the arguments, but they cannot be pickled: {problem}"
        ) from problem
    process = subprocess.Popen(
        [sys.executable, "-c", START, str(os.getpid()), *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,  # so that interrupting a notebook's cell does not end it
    )
    try:
        dashboard = Dashboard(process, _hand_over(process, packed))
    except BaseException:
        _end(process)
        raise
    print(_("Your model is at {url}", url=dashboard.url), flush=True)
    if browser:
        webbrowser.open(dashboard.url)
    return dashboard


def _hand_over(process: subprocess.Popen[bytes], packed: bytes) -> str:
    """Send the server its model, and wait for its address."""
    assert process.stdin
    assert process.stdout
    with suppress(BrokenPipeError), process.stdin:  # its reply says why it stopped reading
        process.stdin.write(packed)
    with process.stdout:
        # Whatever its imports printed comes first.
        line = next((line for line in process.stdout if line.startswith(b'{"')), None)
    if line is None:
        raise RuntimeError("The dashboard did not start. Its standard error says why.")
    if "error" in (reply := json.loads(line)):
        raise InputError(f"The dashboard could not load a copy of the arguments: {reply['error']}")
    return str(reply["url"])


def _end(process: subprocess.Popen[bytes]) -> None:
    if process.poll() is None:
        end_children(process.pid)
        process.kill()
    process.wait()


def end_children(pid: int) -> None:
    """End the workers that a model with `n_jobs` has started in the server."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
