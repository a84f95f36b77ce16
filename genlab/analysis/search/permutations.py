"""Reorder targets so that they lose their link to the columns, but keep their own structure."""

from collections.abc import Callable

import numpy as np

from genlab.arrays import Ints

STRETCHES = 6
PEERS = 10  # a group trades targets with at least about this many of similar size

Shuffler = Callable[[np.random.Generator], Ints]


def shuffler(units: Ints, *, forward: bool, within: Ints | None = None) -> Shuffler:
    """A function that draws, for each row, the row whose target it takes.

    `within` numbers parts of the rows, each made of whole units, that no target may leave.
    """
    return _in_stretches(len(units)) if forward else _by_units(units, within)


def panel_shuffler(times: Ints, series: Ints) -> Shuffler:
    """Each series keeps its own targets, and all follow one reordering of the times.

    So a series keeps its level, and a shock that hits them all still does so at once.
    """
    times = np.unique(times, return_inverse=True)[1]
    steps = int(times.max()) + 1
    reorder, places = _in_stretches(steps), np.argsort(np.lexsort((times, series)))

    def draw(rng: np.random.Generator) -> Ints:
        return np.lexsort((np.argsort(reorder(rng))[times], series))[places]

    return draw


def _in_stretches(count: int) -> Shuffler:
    """Cut the series at random, and put the long pieces in a random order and direction.

    Drift and runs survive. One rotation would keep them too, but would also keep a weekly or
    yearly cycle intact, which the calendar then predicts as well as ever.
    """

    def draw(rng: np.random.Generator) -> Ints:
        pieces = np.split(np.arange(count), np.sort(rng.integers(count, size=STRETCHES - 1)))
        ways = rng.choice([-1, 1], STRETCHES)
        return np.concatenate([pieces[i][:: ways[i]] for i in rng.permutation(STRETCHES)])

    return draw


def _by_units(units: Ints, within: Ints | None) -> Shuffler:
    """Each unit takes the targets of another of like size, from a random place on and round again.

    With a row to a unit, this is a plain permutation.
    """
    _, units, sizes = np.unique(units, return_inverse=True, return_counts=True)
    members, starts = np.argsort(units, kind="stable"), np.cumsum(sizes) - sizes
    place = np.argsort(members) - starts[units]
    # Units of one size always share a band, so that the bands say nothing of the rows' order.
    bands = np.searchsorted(np.sort(sizes)[PEERS - 1 : -PEERS : PEERS], sizes)
    if within is not None:
        bands += (bands.max() + 1) * within[members[starts]]
    takers = np.argsort(bands, kind="stable")

    def draw(rng: np.random.Generator) -> Ints:
        givers = np.empty_like(takers)
        givers[takers] = np.argsort(bands + rng.random(len(sizes)))
        giver, offset = givers[units], rng.integers(sizes[givers])[units]
        return members[starts[giver] + (place + offset) % sizes[giver]]

    return draw
