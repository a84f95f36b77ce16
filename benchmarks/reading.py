"""Reading a clean CSV: time against pandas, and memory against the table itself."""

import io
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from benchmarks.timing import Result, best_time, speedup
from genlab.tables import read_table

# In a process of its own, since a peak never comes down. VmHWM, unlike ru_maxrss, is not inherited.
PEAK = """
import re, sys
from genlab.tables import read_table
def peak():
    with open("/proc/self/status") as status:
        return 1024 * int(re.search(r"VmHWM:\\s*(\\d+)", status.read())[1])
before = peak()
read_table(sys.argv[1])
print(peak() - before)
"""


def decimals(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(107_000, 100)).round(6)).add_prefix("x")


def long_decimals(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.normal(size=(51_000, 100))).add_prefix("x")


def whole_numbers(rng: np.random.Generator) -> pd.DataFrame:
    return pd.DataFrame(rng.integers(1000, size=(520_000, 50))).add_prefix("x")


def mixed(rng: np.random.Generator) -> pd.DataFrame:
    rows = 800_000
    days = pd.date_range("2020-01-01", periods=1500).strftime("%Y-%m-%d")
    return pd.DataFrame(
        {"order": [f"A{i:07}" for i in range(rows)], "day": rng.choice(days, rows)}
        | {f"label{j}": rng.choice(["north", "south", "east", "west"], rows) for j in range(4)}
        | {f"count{j}": rng.integers(1000, size=rows) for j in range(4)}
        | {f"x{j}": rng.normal(size=rows).round(5) for j in range(8)}
    )


def save(frame: pd.DataFrame, path: Path) -> None:
    options = pyarrow.csv.WriteOptions(quoting_style="none")
    pyarrow.csv.write_csv(pa.table(frame), path, options)


def by_pandas(source: Path | io.BytesIO) -> pd.DataFrame:
    if isinstance(source, io.BytesIO):
        source.seek(0)
    return pd.read_csv(source)


def run() -> Iterator[Result]:
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for make in (decimals, long_decimals, whole_numbers, mixed):
            save(make(rng), path)
            what = (
                f"read_table, {path.stat().st_size / 1e6:.0f} MB, {make.__name__.replace('_', ' ')}"
            )
            # pandas can use several threads only on a path, and uses at most six by default.
            for where, source, count in (
                ("file", path, min(joblib.cpu_count(), 6)),
                ("upload", io.BytesIO(path.read_bytes()), 1),
            ):
                with pd.option_context("mode.max_threads", count):
                    theirs, expected = best_time(partial(by_pandas, source))
                    ours, frame = best_time(partial(read_table, source))
                if "day" in expected:
                    expected["day"] = pd.to_datetime(expected["day"])
                pd.testing.assert_frame_equal(frame, expected, check_dtype=False, rtol=1e-12)
                where += f", {count} thread{'s' * (count > 1)}"
                yield speedup(f"{what}, {where}", "pandas.read_csv", ours, theirs, 0.8)

        if sys.platform == "linux":
            table = rng.normal(size=(200_000, 100))
            save(pd.DataFrame(table).add_prefix("x"), path)
            peak = int(subprocess.check_output([sys.executable, "-c", PEAK, path]))
            figures = f"{peak / 1e6:.0f} MB against {table.nbytes / 1e6:.0f} MB"
            what = "Peak memory of read_table, 200,000 x 100"
            yield Result(what, "the float64 table", figures, peak / table.nbytes, 3, at_most=True)
