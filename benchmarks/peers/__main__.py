"""Time every peer on the problem in an .npz file, and print each one's outcome as JSON.

A peer gets the loosest tolerance, in powers of ten, at which its scores match the expected ones.
Only that run is timed. Each peer runs in a forked process, so that a slow one can be stopped.
"""

import json
import multiprocessing
import sys
import warnings
from dataclasses import replace
from multiprocessing.connection import Connection

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.peers.paths import Fold, Peer, peers
from benchmarks.timing import best_time

TOLERANCES = 10.0 ** -np.arange(1, 21)
BRIEF = 0.1  # seconds; a shorter run is repeated, and the best one counts


def attempts(
    peer: Peer, folds: list[Fold], expected: np.ndarray, accuracy: float, pipe: Connection
) -> None:
    """Send the time of each run that matches, and None for any other sign of life."""
    X, level = np.asarray(folds[0].X, order=peer.order), 0
    pipe.send(None)
    for fold, wanted in zip(folds, expected, strict=True):
        level = max(level - 1, 0)  # this fold may need less than the last
        while level < len(TOLERANCES):
            path = replace(fold, X=X), TOLERANCES[level]
            seconds, scores = best_time(lambda path=path: peer.path(*path), 1)
            if scores.shape == wanted.shape and np.allclose(scores, wanted, accuracy, 0):
                break
            pipe.send(None)
            level += 1
        else:
            return
        if seconds < BRIEF:
            pipe.send(None)
            seconds = min(seconds, best_time(lambda path=path: peer.path(*path), 2)[0])
        pipe.send(seconds)


def race(peer: Peer, folds: list[Fold], limit: float, *check: object) -> dict[str, object]:
    """The peer's time. Once one run passes `limit` it is stopped, and the time is a lower bound."""
    ours, theirs = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(
        target=attempts, args=(peer, folds, *check, theirs)
    )
    child.start()
    theirs.close()
    times = []
    try:
        ours.recv()
        while len(times) < len(folds) and ours.poll(limit):
            times += filter(None, [ours.recv()])
    except EOFError:
        child.join()
        if child.exitcode:
            sys.exit(f"{peer.name} failed.")
        return {"name": peer.name, "seconds": np.inf, "finished": False}  # it never matched
    finally:
        child.kill()
    left = len(folds) - len(times)
    return {"name": peer.name, "seconds": sum(times) + left * limit, "finished": not left}


def main(path: str) -> None:
    given = dict(np.load(path))
    kind = float(given["ratio"]), int(given["classes"])
    folds = [
        Fold(given["X"], given["y"], np.flatnonzero(~held), np.flatnonzero(held), strengths, *kind)
        for held, strengths in zip(given["held"], given["strengths"], strict=True)
    ]
    limit, outcomes = float(given["limit"]), []
    for peer in peers(folds[0]):
        outcomes.append(race(peer, folds, limit, given["expected"], float(given["accuracy"])))
        # The margin is for a fold that is slower than the others, and for a first call's set-up.
        limit = min(limit, 1.3 * outcomes[-1]["seconds"] / len(folds) + BRIEF)
    print(json.dumps(outcomes))


warnings.simplefilter("ignore")  # loose tolerances are tried on purpose
with threadpool_limits(1):
    main(sys.argv[1])
