"""The study of a table: false claims of skill, and how its cost grows with its size and shape."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.timing import Result
from genlab.analysis import Options, analyze, compare, make_plan, skill
from genlab.tables import read_table

SONAR = Path(__file__).parents[2] / "shared" / "tables" / "sonar.csv"
SHUFFLES = 200
MB = 1e6


def run() -> Iterator[Result]:
    yield from growth(2000, 20)
    yield from growth(20_000, 100, peak=True)
    yield from shapes()
    if SONAR.exists():
        yield false_claims()
    else:
        print(f"The shuffles are left out, for want of {SONAR}.", file=sys.stderr)


def false_claims() -> Result:
    with _fresh_processes(2) as pool:
        real, *shuffled = pool.map(_claims, [None, *range(SHUFFLES)], chunksize=5)
    assert real[0], "the real target must show skill"
    claimed, by_rule = np.sum(shuffled, axis=0).tolist()
    figures = f"{claimed} of {SHUFFLES} claimed; the rule alone would claim {by_rule}"
    what, against = "Skill claimed on shuffles of sonar's target", "the one-standard-error rule"
    return Result(what, against, figures, 100 * claimed / SHUFFLES, 5, at_most=True, unit="%")


def growth(rows: int, columns: int, *, peak: bool = False) -> Iterator[Result]:
    measured = []
    for count in (rows, 10 * rows):
        with _fresh_processes(1) as pool:  # a process's peak memory never comes down
            measured.append(pool.submit(_cost, count, columns).result())
    (short, small), (long, large) = measured
    what, against = f"study of {10 * rows:,} x {columns}", f"{rows:,} rows"
    figures = f"{long:.1f} s against {short:.1f} s"
    yield Result(f"Time of a {what}", against, figures, long / short, 12, at_most=True)
    figures = f"{large / MB:,.0f} MB against {small / MB:,.0f} MB"
    yield Result(f"Peak memory of a {what}", against, figures, large / small, 12, at_most=True)
    if peak:
        size = 8 * 10 * rows * columns
        figures = f"{large / MB:,.0f} MB, table included, against {size / MB:,.0f} MB"
        against = "the table in float64"
        yield Result(f"Peak memory of a {what}", against, figures, large / size, 5, at_most=True)


def shapes() -> Iterator[Result]:
    """Awkward shapes against a plain table, none of which has more cells."""
    rng = np.random.default_rng(0)
    labels = np.array([f"{first}{second}" for first in "bcdfghjk" for second in ascii_lowercase])
    many = {f"c{i}": rng.choice(labels[: 25 if i < 20 else 200], 3000) for i in range(30)}
    codes = rng.integers(40, size=2000)
    centres = rng.normal(size=(40, 10))[codes] + rng.normal(size=(2000, 10))
    tables = {
        "100 x 5,000": _table(100, 5000).assign(y=lambda t: t.y + 3 * t.x0),
        "3,000 x 30 categories": pd.DataFrame(many).assign(
            y=lambda t: (t.c0 < "bm") + rng.normal(size=3000)
        ),
        "2,000 x 11 with 40 classes": pd.DataFrame(centres)
        .add_prefix("x")
        .assign(town=rng.choice(labels[:60], 2000), y=labels[codes]),
    }
    _seconds(_table(100, 5))
    plain = _seconds(_table(5000, 100))
    for shape, frame in tables.items():
        seconds = _seconds(frame)
        figures = f"{seconds:.1f} s against {plain:.1f} s"
        what = f"Time of a study of {shape}"
        yield Result(what, "5,000 x 100", figures, seconds / plain, 3, at_most=True)


def _seconds(frame: pd.DataFrame) -> float:
    start = time.perf_counter()
    assert analyze(frame, "y").skill.claimed
    return time.perf_counter() - start


def _fresh_processes(count: int) -> ProcessPoolExecutor:
    # Forks of a small server process, so that none starts with this one's peak memory.
    context = multiprocessing.get_context("forkserver")
    return ProcessPoolExecutor(count, context, initializer=_one_thread)


def _one_thread() -> None:
    threadpool_limits(1)


def _claims(seed: int | None) -> tuple[bool, bool]:
    """Whether the study claims skill, and whether the one-standard-error rule alone would."""
    frame = read_table(SONAR)
    target = frame.columns[-1]
    if seed is not None:
        frame[target] = np.random.default_rng(seed).permutation(frame[target].to_numpy())
    plan = make_plan(frame, Options(target))
    comparison = compare(plan)
    return bool(skill(plan, comparison).claimed), comparison.chosen is not comparison.baseline


def _table(rows: int, columns: int) -> pd.DataFrame:
    """Five columns matter, and the best possible R² is 5/6."""
    values = np.random.default_rng(0).normal(size=(columns + 1, rows))
    values[-1] += values[:5].sum(axis=0)
    return pd.DataFrame(values.T, columns=[*(f"x{i}" for i in range(columns)), "y"], copy=False)


def _cost(rows: int, columns: int) -> tuple[float, int]:
    """Seconds, and the bytes that the table and its study add to a warmed-up interpreter."""
    analyze(_table(100, 5), "y")
    before = _peak()
    frame = _table(rows, columns)
    start = time.perf_counter()
    study = analyze(frame, "y")
    seconds = time.perf_counter() - start
    assert study.skill.claimed
    assert abs(study.comparison.chosen.scores["r2"] - 5 / 6) < 0.03
    return seconds, _peak() - before


def _peak() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
