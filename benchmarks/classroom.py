"""A whole class on one server: how long a move waits, and whether memory grows.

Every viewer has a seed of their own, so none gains from another's results.
"""

import asyncio
import itertools
import time
from collections.abc import Iterator
from contextlib import AsyncExitStack
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pandas as pd
import psutil

from benchmarks.serving import serving
from benchmarks.timing import Result
from benchmarks.viewers import viewer

CLASS, SECONDS = 30, 20
LEAVERS, MOVES = 50, 5000
# A page, and a slider of it with values to run through.
WALKS = [
    ("overfitting", "degree", range(1, 61)),
    ("overfitting", "rows", range(40, 500, 7)),
    ("learning_curves", "rows", range(10, 60)),
    ("bias_variance", "degree", range(1, 16)),
    ("cross_validation", "folds", range(2, 11)),
    ("grid_search", "k", range(1, 16)),
    ("regularization", "degree", range(1, 31)),
    ("geometry", "alpha", np.geomspace(0.01, 1, 40).round(3)),
    ("logistic", "C", np.geomspace(0.01, 100, 40).round(3)),
    ("priors", "rows", range(2, 60)),
]
seeds = itertools.count(1)


async def p95(url: str, page: str, size: int) -> float:
    """Of the round trips, while `size` viewers each step Degree once a second."""

    async def student(tab, seed: int, offset: float) -> list[float]:
        start, times = time.perf_counter() + offset, []
        for step in range(SECONDS):
            await asyncio.sleep(start + step - time.perf_counter())
            times.append(await tab.ask(seed=seed, degree=5 + step))
        return times

    async with AsyncExitStack() as stack:
        tabs = [
            (await stack.enter_async_context(viewer(url, page)), next(seeds)) for _ in range(size)
        ]
        for tab, seed in tabs:
            await tab.wait_for(seed=seed)
        offsets = np.random.default_rng(size).random(size)
        times = await asyncio.gather(*map(student, *zip(*tabs, strict=True), offsets, strict=True))
    return float(np.percentile(times, 95))


async def p95_beside_a_study(url: str) -> float:
    """The class goes on while an analyst has one study after another run on a large table."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(50_000, 30)).round(3)).add_prefix("x")
    frame["y"] = frame["x0"] * frame["x1"] + rng.normal(size=len(frame))

    async with viewer(url, "your_data") as analyst:
        body, headers = frame.to_csv(index=False).encode(), {"X-Viewer": analyst.token}
        upload = Request(f"{url}/board/files/file", body, headers, method="PUT")
        build_opener(ProxyHandler({})).open(upload).close()

        async def study() -> None:
            for folds in range(5, 11):
                await analyst.wait_for(table="yours", view="advice", folds=folds)

        studying = asyncio.create_task(study())
        found = await p95(url, "overfitting", CLASS)
        assert not studying.done(), studying.exception() or "The studies ended before the class."
        studying.cancel()
    return found


async def walk(url: str, viewers: int, moves: int) -> None:
    """Viewers come one after another, each to move one slider, and leave."""
    for page, name, values in itertools.islice(itertools.cycle(WALKS), viewers):
        async with viewer(url, page) as tab:
            for step, value in zip(range(moves), itertools.cycle(values)):
                if step % len(values) == 0:
                    seed = {} if page == "geometry" else {"seed": next(seeds)}
                await tab.ask(**seed, **{name: float(value)})


def run() -> Iterator[Result]:
    def waiting(what: str, many: float, one: float, target: float | None) -> Result:
        figures = f"{many * 1e3:.1f} ms against {one * 1e3:.1f} ms"
        return Result(what, "one viewer", figures, many / one, target, at_most=True)

    with serving() as url:
        server = psutil.Process().children()[-1]
        asyncio.run(walk(url, len(WALKS), 3))
        warm = server.memory_info().rss / 1e6
        asyncio.run(walk(url, LEAVERS, MOVES // LEAVERS))
        after = server.memory_info().rss / 1e6
        yield Result(
            f"Server memory after {MOVES:,} moves by {LEAVERS} viewers who left",
            "after three moves on each page",
            f"{after:,.0f} MB against {warm:,.0f} MB",
            after / warm,
            1.3,
            at_most=True,
        )
        alone = {}
        for page, path in (("overfitting", "/"), ("regularization", "/regularization")):
            alone[page], many = (asyncio.run(p95(url, page, size)) for size in (1, CLASS))
            yield waiting(f"p95 of {CLASS} viewers on `{path}`", many, alone[page], 3)
        what = f"p95 of {CLASS} viewers on `/`, beside a study of 50,000 x 30"
        yield waiting(what, asyncio.run(p95_beside_a_study(url)), alone["overfitting"], None)
