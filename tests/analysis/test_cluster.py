import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from genlab import analyze
from genlab.errors import InputError

LOCAL = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
WITHOUT_GENLAB = (
    "import sys; sys.modules['genlab'] = None; from dask.__main__ import main; sys.exit(main())"
)


@pytest.fixture
def distributed(missing):
    try:
        import distributed
    except ImportError:
        missing("Dask is not installed")
    return distributed


@contextmanager
def without_genlab(*arguments):
    """A `dask` command in a process that cannot import genlab."""
    flags = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen([sys.executable, "-c", WITHOUT_GENLAB, *arguments, *flags]) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_cluster_gives_equal_results(table, distributed):
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **LOCAL) as cluster:
        remote = analyze(table(), "y", folds=2, scheduler=cluster.scheduler_address)
        assert cluster.scheduler.n_tasks >= 4
    assert remote.to_dict() == analyze(table(), "y", folds=2).to_dict()


def test_a_scheduler_and_a_worker_that_lack_genlab_are_named(table, distributed, tmp_path):
    file = ["--scheduler-file", str(tmp_path / "scheduler.json")]
    with ExitStack() as stack:
        stack.enter_context(without_genlab("scheduler", "--port", "0", *file))
        stack.enter_context(without_genlab("worker", "--no-nanny", *file))
        client = distributed.Client(scheduler_file=file[1], timeout=60, set_as_default=False)
        stack.enter_context(client).wait_for_workers(1, timeout=60)
        (worker,) = client.nthreads()
        with pytest.raises(InputError, match=f"on the scheduler, the worker at {worker}"):
            analyze(table(), "y", scheduler=client.scheduler.address)
