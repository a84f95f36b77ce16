"""Which template the Code button fills in, and the choices that depend on the rows."""

from pathlib import Path

from genlab.errors import InputError
from genlab.export.scripts import Script, solvers
from genlab.export.scripts.splitting import plentiful
from genlab.language import translate
from genlab.lessons.cross_validation import folds, leakage, protocols
from genlab.lessons.cross_validation.settings import CrossValidationSettings, cross_validation
from genlab.teaching.sources import on_table

HERE = Path(__file__).parent


def script(s: CrossValidationSettings) -> Script:
    if s.view == "protocols":
        if on_table(s):
            raise InputError(translate(protocols.NEEDS_TRUTH))
        title = "Five ways to choose a model and report its error."
        return Script(HERE / "protocols.py.jinja", title, {"lesson": protocols})
    if s.view == "leakage":
        return Script(
            HERE / "leakage.py.jinja", "Leakage: skill out of pure noise.", {"lesson": leakage}
        )
    found = cross_validation(s)
    values = {
        "lesson": folds,
        "safe": solvers.safe_degree((found.data.X[r] for r, _ in found.splits), folds.DEGREES[-1]),
        "plentiful": found.kinds is not None and plentiful(found.kinds, s.folds),
    }
    error = "held-out" if found.held_out else "true"
    title = f"Cross-validation: its estimate against the {error} error."
    return Script(HERE / "folds.py.jinja", title, values)
