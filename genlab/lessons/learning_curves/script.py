"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path
from typing import Any

from genlab.export.scripts import Script, solvers
from genlab.lessons.learning_curves import compute
from genlab.lessons.learning_curves.settings import (
    COLUMNS,
    LearningCurvesSettings,
    complexity,
    neighbors,
    setup,
)

HERE = Path(__file__).parent


def script(s: LearningCurvesSettings) -> Script:
    levels = [complexity(s, column) for column in COLUMNS]
    advised = {
        name: better
        for name, level in zip(COLUMNS, levels, strict=True)
        if (better := compute.forecast(setup(s), s.rows, level).advised) is not None
    }
    values: dict[str, Any] = {"lesson": compute, "advised": advised}
    if not neighbors(s):
        top = max(*levels, *advised.values())
        safe = solvers.safe_degree(
            (setup(s).data.X[train[: s.rows]] for train, _test in setup(s).splits), top
        )
        values |= {"safe": safe, "top": top}
    return Script(HERE / "script.py.jinja", "Learning curves: would more rows help?", values)
