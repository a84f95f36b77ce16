"""Which template the Code button fills in, and the choices that depend on the rows."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from genlab.data import gaussians
from genlab.export.scripts import Script, solvers
from genlab.lessons.logistic import compute
from genlab.lessons.logistic.settings import LogisticSettings, options, separable, shapes, table

HERE = Path(__file__).parent


def script(s: LogisticSettings) -> Script:
    values: dict[str, Any] = {"lesson": compute, "switches": solvers.switches(options(s, "l2"))}
    if s.view == "separable":
        if s.penalty != "none":
            data = separable(s)
            values["fitter"] = solvers.classifier(data, None, options(s))
        return Script(
            HERE / "separable.py.jinja",
            "On separable rows, only a penalty holds the weights.",
            values,
        )
    if s.view == "weights":
        data = table(s)
        fitters = {k.upper(): solvers.classifier(data, None, options(s, k)) for k in ("l1", "l2")}
        values |= {"fitters": fitters, "gaussians": gaussians}
        title = "Logistic regression: L1 selects, L2 spreads."
    else:
        data, fresh = shapes(s)
        found = compute.judge(data, fresh, s.degree, options(s))
        advised = replace(options(s), C=found.strength)
        values |= {"found": found, "advised": solvers.classifier(data, found.degree, advised)}
        values["fitter"] = solvers.classifier(data, s.degree, options(s))
        title = "Logistic regression: a boundary can overfit too."
    return Script(HERE / f"{s.view}.py.jinja", title, values)
