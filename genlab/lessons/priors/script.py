"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path

from genlab.export.scripts import Script
from genlab.lessons.priors import compute
from genlab.lessons.priors.settings import PriorsSettings

HERE = Path(__file__).parent


def script(s: PriorsSettings) -> Script:
    return Script(
        HERE / "script.py.jinja",
        "A prior on the weight is a penalty.",
        {"lesson": compute},
        {"PRIOR_WIDTH": s.scale},
    )
