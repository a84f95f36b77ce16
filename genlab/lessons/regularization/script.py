"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path
from typing import Any

from genlab.export.scripts import Script, solvers
from genlab.lessons.regularization import fragility
from genlab.lessons.regularization.settings import (
    RegularizationSettings,
    penalty,
    sample,
    top_degree,
)

HERE = Path(__file__).parent
KINDS = {"none": "no penalty", "l2": "ridge", "l1": "lasso", "elasticnet": "elastic net"}


def script(s: RegularizationSettings) -> Script:
    if s.view == "twins":
        duplicates = {"lesson": fragility, "stalls": s.unlike < solvers.LEAST_UNLIKE}
        return Script(
            HERE / "duplicates.py.jinja", "Which near-duplicates does lasso keep?", duplicates
        )
    penalties = {kind: penalty(s, kind, s.alpha) for kind in KINDS}
    train, standardize = sample(s).train, penalties["l2"].standardize
    values: dict[str, Any] = {
        "standardize": standardize,
        "fitters": {
            KINDS[kind]: solvers.regressor([train], s.degree, each)
            for kind, each in penalties.items()
        },
    }
    if s.view == "jitter":
        return Script(HERE / "jitter.py.jinja", "Weights amplify noise in the inputs.", values)
    top = top_degree(s)
    plain = s.penalty == "l2" and solvers.well_conditioned(train.X, top, 1e-6, standardize)
    values |= {"top": top, "plain": plain}
    return Script(
        HERE / "penalties.py.jinja", "Regularization: four fits, and the choice of alpha.", values
    )
