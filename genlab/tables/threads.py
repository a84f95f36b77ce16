"""Share an Arrow function's work on a long column among as many threads as Arrow uses."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pyarrow as pa

SHARE = 100_000  # the fewest cells that repay starting a thread


def by_parts(function: Callable[[pa.ChunkedArray], pa.Array], cells: pd.Series) -> pa.ChunkedArray:
    """An Arrow function's results on consecutive parts of a column, end to end."""
    whole = pa.chunked_array(pa.array(cells))
    step = max(len(whole) // pa.cpu_count() + 1, SHARE)
    if len(whole) <= step:
        return pa.chunked_array(function(whole))
    with ThreadPoolExecutor() as pool:
        results = list(
            pool.map(function, [whole[i : i + step] for i in range(0, len(whole), step)])
        )
    chunks = [chunk for result in results for chunk in pa.chunked_array(result).chunks]
    return pa.chunked_array(chunks, results[0].type)
