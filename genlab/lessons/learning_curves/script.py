"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path
from typing import Any

from genlab.export.scripts import Script, solvers
from genlab.lessons.learning_curves import compute, tables
from genlab.lessons.learning_curves.settings import (
    COLUMNS,
    LearningCurvesSettings,
    complexity,
    neighbors,
    setup,
)
from genlab.teaching.sources import on_table

HERE = Path(__file__).parent


def script(s: LearningCurvesSettings) -> Script:
    levels = [complexity(s, column) for column in COLUMNS]
    judge = tables.trend if on_table(s) else compute.forecast
    advised = {
        name: better
        for name, level in zip(COLUMNS, levels, strict=True)
        if (better := judge(setup(s), s.rows, level).advised) is not None
    }
    values: dict[str, Any] = {"lesson": compute, "advised": advised, "setup": setup(s)}
    if not neighbors(s):
        top = max(*levels, *advised.values())
        safe = solvers.safe_degree(
            (setup(s).data.X[train[: s.rows]] for train, _test in setup(s).splits), top
        )
        values |= {"safe": safe, "top": top}
    return Script(HERE / "script.py.jinja", "Learning curves: would more rows help?", values)
