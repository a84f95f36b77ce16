"""Cross-validate a penalty's path with genlab and with the peers, on the same folds and grid."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np
from sklearn.base import is_classifier
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import scale

from benchmarks.timing import Result, best_time, speedup
from genlab import sweep
from genlab.arrays import Floats, Labels
from genlab.models.logistic import newton
from genlab.models.polynomial import l1_share

ROOT = Path(__file__).parent.parent
PYTHON = ROOT / ".venv-peers" / "bin" / "python"
PATIENCE = 2  # a peer is stopped once it is this many times further behind than the target
LEAST_WAIT = 0.5  # seconds for a fold, before which no peer is stopped unless another has won


def table(rows: int, columns: int, classes: int = 0, seed: int = 0) -> tuple[Floats, Labels]:
    """Correlated columns in uneven units, of which twenty matter. 0 classes gives numbers."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns))
    X += rng.normal(size=(rows, 5)) @ rng.normal(scale=0.4, size=(5, columns))
    signal = X[:, :20] @ (
        rng.normal(size=(20, max(classes, 1))) / np.sqrt(np.arange(1, 21))[:, None]
    )
    X *= rng.lognormal(size=columns)
    X += rng.normal(size=columns)
    if classes:
        return X, (signal / 2 + rng.gumbel(size=signal.shape)).argmax(axis=1)
    return X, signal[:, 0] + rng.normal(size=rows)


def strengths(X: Floats, y: Labels, ratio: float, classes: int, count: int) -> Floats:
    """For the mean loss: down to 1e-3 (if wide, 1e-2) of the least L1 that keeps no weight."""
    targets = np.eye(classes)[y] if classes else y[:, None]
    top = np.abs(scale(X).T @ (targets - targets.mean(axis=0))).max() / len(X)
    return np.geomspace(
        top / max(ratio, 0.01), top * (1e-3 if len(X) > X.shape[1] else 1e-2), count
    )


def contest(
    what: str, model: Any, X: Floats, y: Labels, count: int, target: float | None, accuracy: float
) -> Result:
    """genlab's sweep over `count` strengths, against the fastest peer that is accurate enough.

    Both sides' MSE or log loss must be within `accuracy` of the optimum's, as a share of it, at
    each strength and on each fold.
    """
    if not PYTHON.exists():
        raise SystemExit("The peers are not installed: run `make bench`.")
    classes = len(np.unique(y)) if is_classifier(model) else 0
    ratio = l1_share(model.penalty, model.l1_ratio)
    folds = list(
        (StratifiedKFold if classes else KFold)(5, shuffle=True, random_state=0).split(X, y)
    )
    # C and ridge's alpha weigh the summed loss, so their strength depends on a fold's size.
    summed = classes or model.penalty == "l2"
    rows = np.array([len(train) if summed else 1 for train, _ in folds])
    path = strengths(X, y, ratio, classes, count) * rows[0]
    grid, scoring = ({"C": 1 / path}, "log_loss") if classes else ({"alpha": path}, "mse")

    def work() -> Any:
        return sweep(model, X, y, grid, cv=folds, scoring=scoring)

    ours, result = best_time(work, 1)
    if ours < 1:
        ours = min(ours, best_time(work, 4)[0])
    assert result.converged.all()
    expected = result.fold_scores  # the regression solvers are exact
    if classes:  # a peer that matches these scores confirms them
        with patch.multiple(newton, TOLERANCE=accuracy / 1000, LOOSE_TOLERANCE=accuracy / 1000):
            expected = work().fold_scores
        np.testing.assert_allclose(result.fold_scores, expected, rtol=accuracy)
    outcomes = _race(
        X=X,
        y=y,
        held=[np.isin(np.arange(len(y)), held) for _, held in folds],
        strengths=path / rows[:, None],
        ratio=ratio,
        classes=classes,
        expected=expected.T,
        accuracy=accuracy,
        limit=max(LEAST_WAIT, PATIENCE * (target or 1) * ours / len(folds)),
    )
    best = min(outcomes, key=lambda outcome: outcome["seconds"])
    assert np.isfinite(best["seconds"]), "No peer gives genlab's answers at any tolerance."
    against = best["name"] if best["finished"] else "any peer (all were stopped, so at least)"
    what = f"{what}, {len(X):,} x {X.shape[1]:,}, {count} {'C' if classes else 'alphas'} x 5 folds"
    return speedup(what, against, ours, best["seconds"], target)


def _race(**problem: Any) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        np.savez(path := Path(folder) / "problem.npz", **problem)
        command = [PYTHON, "-m", "benchmarks.peers", path]
        printed = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    return json.loads(printed.splitlines()[-1])
