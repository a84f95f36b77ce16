import tracemalloc
import weakref
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from genlab.runtime.cache import Store, cached, keeping_in

MB = 1 << 20


def closure(values):
    return lambda: values


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.ones(MB // 8),
        lambda: np.ones(MB // 8)[:1],
        lambda: pd.DataFrame(np.ones((MB // 80, 10))),
        lambda: closure(np.ones(MB // 8)),
        lambda: {"text": [str(n) * 2000 for n in range(100, 270)]},
    ],
    ids=["array", "view", "frame", "closure", "small objects"],
)
def test_memory_stays_near_the_budget(make):
    result = cached(lambda n: make())
    tracemalloc.start()
    with keeping_in(Store(8 * MB)):
        for n in range(40):
            result(n)
        held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert 6 * MB < held < 11 * MB


def test_the_least_recently_used_result_goes_first():
    made = cached(lambda n: np.zeros(MB // 8))
    with keeping_in(Store(3 * MB)):
        first, second = made(1), made(2)
        for n in range(3, 9):
            made(n)
            assert made(1) is first
        assert made(2) is not second


def test_a_table_beyond_the_budget_stays_and_so_do_small_results_that_share_it():
    table = cached(lambda: np.zeros((MB, 2)))
    row = cached(lambda n: table()[n])
    with keeping_in(Store(MB)):
        whole, rows = table(), [row(n) for n in range(50)]
        assert table() is whole
        assert row(0) is rows[0]


def test_private_results_stay_out_of_the_shared_cache():
    made = cached(lambda x: [x])
    with keeping_in(Store()):
        secret = made(2)
        assert made(2) is secret
    assert made(2) is not secret


def test_results_about_a_subject_count_towards_it_and_go_with_it():
    subject = cached(lambda n: SimpleNamespace(store=Store()))
    about = cached(lambda subject: np.zeros(MB // 8))
    with keeping_in(Store(3 * MB)):
        results = [weakref.ref(about(subject(n))) for n in range(10)]
        assert [n for n, result in enumerate(results) if result() is not None] == [7, 8, 9]
