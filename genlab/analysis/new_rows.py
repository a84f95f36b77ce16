"""Read the rows to predict as the studied table was read, and predict them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis.final import FinalModel
from genlab.analysis.planning.columns import to_array
from genlab.analysis.planning.missing_codes import is_customary
from genlab.analysis.planning.plan import Plan
from genlab.analysis.text import wording
from genlab.analysis.text.wording import paragraph, quoted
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
    notes += [
        _(
            "{column} has a level that the model never saw in {rows}, where it counts as average.",
            column=quoted(name),
            rows=wording.rows(int(unseen.sum())),
        )
        for name, unseen in _new_levels(plan, frame)
    ]
    return replace(reading, frame=frame, notes=tuple(notes))


def predict(
    plan: Plan, model: FinalModel, frame: pd.DataFrame, threshold: Threshold | None = None
) -> pd.DataFrame:
    """Predict the `frame` that `read_rows` gave.

    Returns
    -------
    DataFrame
        The model's table, with "prediction" in the target's own type, and a "warning" that is
        empty for most rows.
    """
    table = model.predict(frame, threshold)
    if plan.classes:
        table["prediction"] = table["prediction"].map(_class_values(plan))
    warnings = np.full(len(frame), "", dtype=object)
    for name, unseen in _new_levels(plan, frame):
        sentence = _("The study never saw this level of {column}.", column=quoted(name))
        warnings[unseen] = [paragraph(earlier, sentence) for earlier in warnings[unseen]]
    return table.assign(warning=pd.array(warnings, dtype="str"))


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


def _new_levels(plan: Plan, frame: pd.DataFrame) -> Iterator[tuple[str, Mask]]:
    """The categories in which some rows hold a level that the study never saw, with those rows."""
    categories = [i for i in plan.inputs if i.levels and not i.part and i.column in frame]
    unseen = to_array(frame, categories, np.arange(len(frame))) < 0
    for each, rows in zip(categories, unseen.T, strict=True):
        if rows.any():
            yield each.column, rows
