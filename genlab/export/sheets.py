"""Results as CSV files in which a spreadsheet finds no formula."""

import csv
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis import Advice, Comparison, FinalModel, ModelTrial, Plan, Threshold, new_rows
from genlab.analysis.explain import Explanation
from genlab.analysis.final import prediction_table
from genlab.tables import Reading

FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
NEGATIVE = re.compile(r"-[.,]?\d[\d.,]*([eE][-+]?\d+)?%?")


def escape_formula(value: Any) -> Any:
    """Text that a spreadsheet would run gets a leading apostrophe. Numbers stay numbers."""
    runs = isinstance(value, str) and FORMULA.match(value) and not NEGATIVE.fullmatch(value)
    return f"'{value}" if runs else value


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken: dict[str, None] = {}
    for name in names:
        free, count = name, 1
        while free in taken:
            free = f"{name} ({(count := count + 1)})"
        taken[free] = None
    return list(taken)


def to_csv(frame: pd.DataFrame) -> bytes:
    """A table as a CSV file in which a spreadsheet finds no formula.

    Parameters
    ----------
    frame : DataFrame
        Its index is not written.

    Returns
    -------
    bytes
        UTF-8 with the mark that Excel needs. All text is quoted, so no separator can split it,
        and text that would run as a formula gets a leading apostrophe.

    Examples
    --------
    >>> import pandas as pd
    >>> print(to_csv(pd.DataFrame({"a": ["=1+1"], "b": [-2]})).decode("utf-8-sig"), end="")
    "a","b"
    "'=1+1",-2
    """
    columns = (
        c if c.dtype.kind in "biufM" else c.astype(object).map(escape_formula)
        for _, c in frame.items()
    )
    safe = pd.DataFrame(
        dict(zip(unique_names(escape_formula(str(n)) for n in frame), columns, strict=True))
    )
    text = safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    return text.encode("utf-8-sig")


def scores_csv(plan: Plan, comparison: Comparison) -> bytes:
    """A row for each model, with its pooled out-of-fold scores.

    Parameters
    ----------
    plan, comparison
        A study's `plan` and `comparison`.

    Returns
    -------
    bytes
        A CSV file, as `to_csv` writes it.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> export.scores_csv(study.plan, study.comparison).decode("utf-8-sig").split(",")[:3]
    ['"model"', '"setting"', '"mse"']
    """
    score, rows = plan.score.name, []
    for trial in comparison.trials:
        gap, se = comparison.gap_to_best(trial)
        rows.append(
            {"model": trial.name, "setting": trial.tuning, **trial.scores}
            | {f"train {score}": trial.train, f"{score} behind the best": gap, "paired se": se}
            | {"recommended": trial is comparison.chosen, "verified": trial.verified}
            | {"sampled training rows": trial.sample, "seconds": round(trial.seconds, 3)}
        )
    return to_csv(pd.DataFrame(rows))


def remedies_csv(advice: Advice) -> bytes:
    """A row for each remedy, with its measured gain and that gain's standard error.

    Parameters
    ----------
    advice : Advice
        A study's `advice`.

    Returns
    -------
    bytes
        A CSV file, as `to_csv` writes it.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> b'"more rows"' in export.remedies_csv(study.advice)
    True
    """
    return to_csv(pd.DataFrame(map(asdict, advice.remedies)))


def out_of_fold_csv(plan: Plan, trial: ModelTrial, threshold: Threshold | None = None) -> bytes:
    """Each validation row's prediction by a fit that never saw it.

    Parameters
    ----------
    plan : Plan
        A study's `plan`.
    trial : ModelTrial
        One of its `comparison.trials`, such as `comparison.chosen`.
    threshold : Threshold, optional
        A study's `threshold`, whose flags are then added.

    Returns
    -------
    bytes
        A CSV file, as `to_csv` writes it. "row" counts the table's rows from 1.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> export.out_of_fold_csv(study.plan, study.comparison.chosen).decode("utf-8-sig").split()[0]
    '"row","fold","actual","prediction"'
    """
    scored = plan.folds.scored
    actual = np.array(plan.classes)[plan.y[scored]] if plan.classes else plan.y[scored]
    known = {"row": plan.rows[scored] + 1, "fold": plan.folds.fold[scored] + 1, "actual": actual}
    table = pd.DataFrame(known).join(prediction_table(trial.predictions, plan.classes, threshold))
    return to_csv(table.sort_values("row"))


def predictions_csv(
    model: FinalModel, frame: pd.DataFrame, threshold: Threshold | None = None
) -> bytes:
    """A second table, with the predictions and their warnings after its own columns.

    Parameters
    ----------
    model : FinalModel
        A study's `test.model`.
    frame : DataFrame
        The rows to predict.
    threshold : Threshold, optional
        A study's `threshold`, whose flags are then added.

    Returns
    -------
    bytes
        A CSV file, as `to_csv` writes it.

    Examples
    --------
    >>> import genlab
    >>> import pandas as pd
    >>> from genlab import export
    >>> frame = pd.DataFrame({"area": [20 + 1.5 * n for n in range(40)]})
    >>> frame["rent"] = 10 * frame["area"] + [0, 90, -60, 30, -70] * 8
    >>> study = genlab.analyze(frame, "rent", folds=2)
    >>> export.predictions_csv(study.test.model, frame.head()).decode("utf-8-sig").split()[0]
    '"area","rent","prediction","warning"'
    """
    predicted = new_rows.predict(model.plan, model, frame, threshold)
    # Whole numbers go back as they came, so that an id still joins.
    whole = [name for name, c in frame.items() if c.dtype.kind == "f" and _is_whole(c.dropna())]
    return to_csv(pd.concat([frame.astype(dict.fromkeys(whole, "Int64")), predicted], axis=1))


def new_rows_csv(
    plan: Plan,
    model: FinalModel,
    rows: Reading,
    threshold: Threshold | None = None,
    explanation: Explanation | None = None,
) -> bytes:
    """A second file's cells as they were written, and then what `Study.predict` gives.

    `rows` comes from `genlab.analysis.new_rows.read_rows`.
    """
    return beside_cells_csv(rows, new_rows.predict(plan, model, rows.frame, threshold, explanation))


def beside_cells_csv(rows: Reading, predicted: pd.DataFrame) -> bytes:
    """A second file's cells as they were written, and then its predictions."""
    return to_csv(pd.concat([rows.cells, predicted], axis=1))


def _is_whole(numbers: pd.Series) -> bool:
    return bool(((numbers == numbers.round()) & (numbers.abs() < 2**53)).all())
