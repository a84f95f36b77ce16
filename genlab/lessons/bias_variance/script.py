"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path
from typing import Any

import numpy as np

from genlab.data.generators import SPAN
from genlab.experiments import samples
from genlab.export.scripts import Script, solvers
from genlab.lessons.bias_variance import compute
from genlab.lessons.bias_variance.settings import BiasVarianceSettings

HERE = Path(__file__).parent


def script(s: BiasVarianceSettings) -> Script:
    values: dict[str, Any] = {"lesson": compute, "line": samples.LINE}
    if s.view == "limits":
        return Script(HERE / "limits.py.jinja", "Two cases in which simpler is not better.", values)
    values["safe"] = solvers.safe_degree([np.linspace(*SPAN, s.rows)[:, None]], s.degree)
    return Script(
        HERE / "tradeoff.py.jinja",
        "Bias and variance: one model on many training sets.",
        values,
        {"DARTBOARD_X": s.x},
    )
