"""Read the rows to predict as the studied table was read, and predict them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from genlab.analysis.explain import Explanation, row_warnings
from genlab.analysis.explain.columns import columns_of
from genlab.analysis.final import FinalModel
from genlab.analysis.planning.missing_codes import is_customary
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text import wording
from genlab.analysis.text.wording import quoted
from genlab.analysis.thresholds import Threshold
from genlab.arrays import Mask
from genlab.language import _
from genlab.tables import AmbiguityError, Reading, read_new_rows
from genlab.tables.source import TableSource


def read_rows(
    plan: Plan,
    rows: TableSource | pd.DataFrame | Mapping[str, object],
    answers: Mapping[str, Any] | None = None,
    **options: Any,
) -> Reading:
    """Read new rows in the study's units, date order and levels.

    Parameters
    ----------
    plan : Plan
    rows : path, bytes, DataFrame or mapping
        A mapping is one row of typed values.
    answers : mapping, optional
        The keywords of `read` that were given for the first table. They settle a doubt here too.
    **options
        The keywords of `read_new_rows`, for these rows alone.

    Returns
    -------
    Reading
        Its `frame` has the columns that a model may need, and its `cells` all that was written.
    """
    needed = [*plan.features, *([plan.panel.column] if plan.panel else [])]
    try:
        reading = read_new_rows(rows, {name: plan.formats[name] for name in needed}, **options)
    except AmbiguityError as doubt:
        if doubt.option in options or doubt.option not in (answers := answers or {}):
            raise
        return read_rows(plan, rows, answers, **options, **{doubt.option: answers[doubt.option]})
    frame, notes = reading.frame.copy(deep=False), list(reading.notes)
    for name, coded in _missing_codes(plan, frame):
        codes = wording.comma_list(f"{code:.15g}" for code in frame[name][coded].unique())
        notes.append(
            _(
                "In {column}, {value} is taken as missing in {rows}.",
                column=quoted(name),
                value=codes,
                rows=wording.rows(int(coded.sum())),
            )
        )
        frame[name] = frame[name].mask(coded)
    return replace(reading, frame=frame, notes=tuple(notes))


def predict(
    plan: Plan,
    model: FinalModel,
    frame: pd.DataFrame,
    threshold: Threshold | None = None,
    explanation: Explanation | None = None,
) -> pd.DataFrame:
    """Predict the `frame` that `read_rows` gave.

    Returns
    -------
    DataFrame
        The model's table, with "prediction" in the target's own type, and a "warning" that is
        empty for most rows. With the model's `explanation`, a number also has "low" and "high".
    """
    table = model.predict(frame, threshold)
    if plan.classes:
        table["prediction"] = table["prediction"].map(_class_values(plan))
    if explanation and explanation.ranges:
        table["low"], table["high"] = explanation.ranges.around(table["prediction"].to_numpy())
    columns = explanation.columns if explanation else columns_of(model)
    return table.assign(warning=pd.array(row_warnings(columns, frame), dtype="str"))


def _class_values(plan: Plan) -> dict[str, Any]:
    """Each class as the table held it."""
    written, names = plan.formats[plan.target], plan.classes
    if written.dtype == "bool":
        return {name: name == "True" for name in names}
    if written.dtype == "int" and all(name.removeprefix("-").isdecimal() for name in names):
        return {name: int(name) for name in names}
    return {name: float(name) if written.kind == "number" else name for name in names}


def _missing_codes(plan: Plan, frame: pd.DataFrame) -> Iterator[tuple[str, Mask]]:
    """The study's codes for "no value", and such codes far outside all that a column has held."""
    known = {code for codes in plan.missing_codes.values() for code in codes}
    for name in frame.select_dtypes("floating").columns.difference(plan.options.literal):
        values, held = frame[name], plan.frame[name]
        low, high = held.min(), held.max()
        far = values[(values < 2 * low - high) | (values > 2 * high - low)].unique()
        codes = [value for value in far if value in known or is_customary(value)]
        if (coded := values.isin([*codes, *plan.missing_codes.get(name, ())]).to_numpy()).any():
            yield name, coded
