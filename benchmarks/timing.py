"""What every benchmark reports, and how it takes a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Result:
    what: str
    against: str
    figures: str  # the measurements behind `value`
    value: float  # a ratio, unless `unit` says otherwise
    target: float | None = None
    at_most: bool = False  # the target is a ceiling
    unit: str = "x"

    @property
    def met(self) -> bool:
        if self.target is None:
            return True
        return self.value <= self.target if self.at_most else self.value >= self.target


def speedup(what: str, against: str, ours: float, theirs: float, target: float | None) -> Result:
    """From two times in seconds."""
    figures = f"{ours * 1e3:,.1f} ms against {theirs * 1e3:,.0f} ms"
    return Result(what, against, figures, theirs / ours, target)


def best_time[T](work: Callable[[], T], repeats: int = 5) -> tuple[float, T]:
    """The shortest of several runs in seconds, and the last run's result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result
