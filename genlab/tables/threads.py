"""Share work that releases the GIL among as many threads as Arrow is set to use."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import pandas as pd
import pyarrow as pa

T = TypeVar("T")
R = TypeVar("R")

SHARE = 100_000  # the fewest cells that repay starting a thread


def each(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if min(len(items), pa.cpu_count()) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, items))


def by_parts(function: Callable[[pa.ChunkedArray], pa.Array], cells: pd.Series) -> pa.ChunkedArray:
    """An Arrow function's results on consecutive parts of a column, end to end."""
    whole = pa.chunked_array(pa.array(cells))
    step = max(len(whole) // pa.cpu_count() + 1, SHARE)
    results = each(function, [whole[i : i + step] for i in range(0, len(whole) or 1, step)])
    chunks = [chunk for result in results for chunk in pa.chunked_array(result).chunks]
    return pa.chunked_array(chunks, results[0].type)
