"""Lasso, ridge and elastic-net sweeps on tables, against scikit-learn, adelie and glum."""

import tracemalloc
from collections.abc import Iterator

import numpy as np

from benchmarks.contest import contest, strengths, table
from benchmarks.timing import Result
from genlab import PolynomialRegression, sweep
from genlab.arrays import Floats
from genlab.data import load

ALPHAS, ACCURACY = 100, 1e-3
LASSO, RIDGE = PolynomialRegression(penalty="l1"), PolynomialRegression(penalty="l2")


def run() -> Iterator[Result]:
    diabetes, tall, wide = load("diabetes"), table(200_000, 100), table(100, 5000)
    for name, (X, y), target in [
        ("diabetes", (diabetes.X, diabetes.y), 2),
        ("tall", tall, 10),
        ("wide", wide, 2),
        ("many categories", categories(20_000, [4, 12, 50, 200]), 2),
    ]:
        yield contest(f"Lasso, {name}", LASSO, X, y, ALPHAS, target, ACCURACY)
        yield contest(f"Ridge, {name}", RIDGE, X, y, ALPHAS, target, ACCURACY)
    for name, (X, y), ratio in [("tall", tall, 0.5), ("wide", wide, 0.5), ("wide", wide, 0.05)]:
        net = PolynomialRegression(penalty="elasticnet", l1_ratio=ratio)
        yield contest(f"Elastic net at L1 ratio {ratio}, {name}", net, X, y, ALPHAS, None, ACCURACY)
    yield _memory(*tall)


def categories(rows: int, levels: list[int], seed: int = 0) -> tuple[Floats, Floats]:
    """Full sets of one-hot columns, which sum to 1 and so are dependent, beside 20 of numbers."""
    rng, (X, y) = np.random.default_rng(seed), table(rows, 20, seed=seed)
    shares = [1 / np.arange(5, 5 + count) for count in levels]
    hot = np.hstack([rng.multinomial(1, each / each.sum(), rows) for each in shares])
    return np.hstack([X, hot]), y + hot @ rng.laplace(scale=0.3, size=hot.shape[1])


def _memory(X: Floats, y: Floats) -> Result:
    grid = {"alpha": strengths(X, y, 1.0, 0, ALPHAS)}
    tracemalloc.start()
    sweep(LASSO, X, y, grid)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    figures = f"{peak / 1e6:.0f} MB against {X.nbytes / 1e6:.0f} MB"
    what = f"Peak memory of the lasso sweep on {len(X):,} x {X.shape[1]}"
    return Result(what, "the table's size", figures, peak / X.nbytes, 1, at_most=True)
