"""Names and figures inside the study's sentences, as plain text."""

import math
from collections.abc import Sequence

from genlab.tables import notes

SCORE_NAMES = {
    "mse": "MSE",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "log_loss": "log loss",
    "roc_auc": "AUC",
}


def quoted(name: object) -> str:
    """A name or a value, in which no escape code can act on a terminal."""
    return "".join(c if c.isprintable() else " " for c in notes.quote(name))


def listed(names: Sequence[str], joiner: str = "and", *, most: int = 6) -> str:
    shown = list(map(quoted, names))
    return notes.listing(shown, most) if joiner == "and" else " or ".join(shown[:most])


def amount(value: float, digits: int = 4) -> str:
    if not math.isfinite(value):
        return "n/a"
    return f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"


def scored(score: str, value: float) -> str:
    """A score's value, in the form that suits it."""
    if math.isfinite(value) and score.endswith("accuracy"):
        return f"{value:.1%}"
    if abs(value) < 100 and score in ("r2", "roc_auc"):
        return f"{value:z.3f}"
    return amount(value)


def rows(count: int) -> str:
    return notes.amount(count, "row")
