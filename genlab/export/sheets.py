"""Results as CSV files in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis import Advice, Comparison, FinalModel, Plan, Threshold, Trial
from genlab.analysis.final import prediction_table

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")


def inert(value: Any) -> Any:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else value


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken: dict[str, None] = {}
    for name in names:
        free, count = name, 1
        while free in taken:
            free = f"{name} ({(count := count + 1)})"
        taken[free] = None
    return list(taken)


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. All text is quoted, so no separator can split it."""
    columns = (
        c if c.dtype.kind in "biufM" else c.astype(object).map(inert) for _, c in frame.items()
    )
    safe = pd.DataFrame(dict(zip(distinct(inert(str(n)) for n in frame), columns, strict=True)))
    text = safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")


def scores_csv(plan: Plan, comparison: Comparison) -> bytes:
    """A row for each model, with its pooled out-of-fold scores."""
    score, rows = plan.score.name, []
    for trial in comparison.trials:
        gap, se = comparison.behind(trial)
        rows.append(
            {"model": trial.name, "setting": trial.tuning, **trial.figures}
            | {f"train {score}": trial.train, f"{score} behind the best": gap, "paired se": se}
            | {"recommended": trial is comparison.chosen, "verified": trial.sound}
            | {"sampled training rows": trial.sample, "seconds": round(trial.seconds, 3)}
        )
    return to_csv(pd.DataFrame(rows))


def remedies_csv(advice: Advice) -> bytes:
    return to_csv(pd.DataFrame(map(asdict, advice.remedies)))


def out_of_fold_csv(plan: Plan, trial: Trial, threshold: Threshold | None = None) -> bytes:
    """Each validation row's prediction. "row" counts the table's rows from 1."""
    scored = plan.folds.scored
    actual = np.array(plan.classes)[plan.y[scored]] if plan.classes else plan.y[scored]
    known = {"row": plan.rows[scored] + 1, "fold": plan.folds.fold[scored] + 1, "actual": actual}
    table = pd.DataFrame(known).join(prediction_table(trial.predictions, plan.classes, threshold))
    return to_csv(table.sort_values("row"))


def predictions_csv(
    model: FinalModel, frame: pd.DataFrame, threshold: Threshold | None = None
) -> bytes:
    """A second table, with the predictions after its own columns, and any threshold's flags."""
    predicted = model.predict(frame, threshold)
    # Whole numbers go back as they came, so that an id still joins.
    whole = [name for name, c in frame.items() if c.dtype.kind == "f" and _is_whole(c.dropna())]
    return to_csv(pd.concat([frame.astype(dict.fromkeys(whole, "Int64")), predicted], axis=1))


def _is_whole(numbers: pd.Series) -> bool:
    return bool(((numbers == numbers.round()) & (numbers.abs() < 2**53)).all())
