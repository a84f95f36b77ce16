"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path

from genlab.evaluation import verdicts
from genlab.evaluation.splits import make_splits
from genlab.experiments.fitting import Penalty
from genlab.export.scripts import Script, solvers
from genlab.export.scripts.splitting import overshoots
from genlab.lessons.overfitting import compute
from genlab.lessons.overfitting.settings import OverfittingSettings, drawn, sample

HERE = Path(__file__).parent
SEARCHED = 15  # degrees that are enough to show where the error turns up


def script(s: OverfittingSettings) -> Script:
    rows = sample(s)
    sets, count = [rows.train], min(compute.FOLDS, len(rows.train))
    if not rows.curve:
        sets += [rows.train.take(train) for train, _ in make_splits(count, rows.train.y)]
    found = compute.judge(rows, s.degree, Penalty.of(s.penalty, s.alpha, s.l1_ratio))
    penalty = Penalty.of(s.penalty if s.degree else "none", s.alpha, s.l1_ratio)
    advised = Penalty.of(s.penalty if found.degree else "none", found.strength, s.l1_ratio)
    best = verdicts.best_degree(compute.by_degree(rows, Penalty()).new)
    needed = max(best, 0 if penalty.kind else s.degree, 0 if advised.kind else found.degree)
    safe = solvers.safe_degree((data.X for data in sets), max(needed, SEARCHED))
    fitter = solvers.regressor(sets, s.degree, penalty)
    values = {
        "folds": count,
        "safe": safe,
        "top": safe if needed <= safe else compute.DEGREES[-1],
        "most": compute.DEGREES[-1],
        # Otherwise the model is one of those that the search over degrees tries.
        "own": fitter if penalty.kind or fitter.reason == solvers.PERFECT else None,
        "overshoots": overshoots(drawn(s), s.test),
        "spared": list(rows.spared),
        "found": found,
        "advised": advised.kind and solvers.regressor(sets, found.degree, advised),
    }
    removed = [int(row) for (row,) in s.removed if row == int(row)]
    constants = {"TEST_SHARE": s.test, "ADDED": list(s.added), "REMOVED": removed}
    return Script(
        HERE / "script.py.jinja",
        "Overfitting: one polynomial's errors, old rows and new.",
        values,
        constants,
    )
