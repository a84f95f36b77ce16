"""Learning curves on a table, where the rows run out and no noise floor is known."""

from dataclasses import dataclass
from typing import Literal

from genlab.evaluation import verdicts
from genlab.lessons.learning_curves import compute


@dataclass(frozen=True)
class Trend:
    """What was measured on more rows, and what another degree or k would do on these."""

    direction: Literal["falls", "stays", "rises"]
    now: float
    later: float
    more: int  # the rows behind `later`
    advised: int | None


def trend(setup: compute.Experiment, rows: int, complexity: int) -> Trend:
    """The verdict on the model with this degree or k, fitted on `rows`."""
    here, more = compute.medians(setup, rows)[:, 1]
    now, later = here[complexity], more[complexity]
    clear = abs(now - later) > verdicts.MARGIN * now + verdicts.NEGLIGIBLE * setup.variance
    direction: Literal["falls", "stays", "rises"] = "stays"
    if clear:
        direction = "falls" if later < now else "rises"
    advised = compute.better_complexity(setup, here, complexity)
    return Trend(direction, now, later, setup.more_than(rows), advised)
