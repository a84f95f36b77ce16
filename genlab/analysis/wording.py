"""Names and figures inside the study's sentences, as plain text that any terminal shows."""

import math
from collections.abc import Sequence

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


def listed(names: Sequence[str], joiner: str = "and", *, most: int = 6) -> str:
    """Quoted names. `repr` keeps a line break or a terminal's escape code from acting."""
    shown = [repr(name) for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f" {joiner} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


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
    return f"{count:,} row{'s' * (count != 1)}"
