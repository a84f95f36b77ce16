"""The study before and after a change, and one row to edit."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis import Plan
from genlab.analysis.new_rows import read_rows
from genlab.analysis.planning.columns import MISSING
from genlab.analysis.text.wording import SCORE_NAMES, format_score, quoted
from genlab.charts.panels import Field, Note, Notes, Table
from genlab.errors import InputError
from genlab.evaluation.scores import SCORES
from genlab.language import _, translate
from genlab.lessons.your_data import choices, preview, stages
from genlab.lessons.your_data.choices import listed_columns, plan, study_cache
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.numerals import amount, percent
from genlab.tables import AmbiguityError, ColumnFormat, Reading
from genlab.teaching.lesson import Changes

MAX_OPTIONS = 50  # a category with more levels is typed rather than picked


def before_and_after(s: YourDataSettings) -> Table:
    caches = choices.before(s), study_cache(s)
    metrics = list(dict.fromkeys(each.plan.metric for each in caches))

    def cells(label: str, each: stages.StudyCache) -> list[str]:
        found, compared = each.plan, stages.compare(each)
        scores = [
            format_score(name, t.scores[name])
            for name in metrics
            for t in (compared.chosen, compared.baseline)
        ]
        return [
            label,
            found.split.question,
            translate(compared.chosen.name),
            f"{len(found.rows):,}",
            f"{len(found.features):,}",
            *scores,
        ]

    arrows = {name: "↑" if SCORES[name].higher_is_better else "↓" for name in metrics}
    titles = [
        title
        for name in metrics
        for title in (f"{translate(SCORE_NAMES[name])} {arrows[name]}", _("Baseline"))
    ]
    rows = [
        cells(label, each) for label, each in zip((_("Before"), _("After")), caches, strict=True)
    ]
    return Table(
        [_("Study"), _("Question"), _("Recommended"), _("Rows"), _("Columns"), *titles],
        rows,
        _("Your changes, beside the study without them"),
        words=3,
    )


def _row(plan: Plan, number: int) -> pd.DataFrame:
    """`number` counts the rows outside the test set from 1."""
    return plan.frame.iloc[[plan.rows[number - 1]]].reset_index(drop=True)


def _typed(plan: Plan, cells: dict[int, str]) -> Iterator[tuple[str, Reading]]:
    """Each edited column that the study uses, with its text read as the table's cells were."""
    names = list(plan.roles)
    for at, text in cells.items():
        if at < len(names) and names[at] in plan.features:
            try:
                yield names[at], read_rows(plan, {names[at]: text})
            except AmbiguityError as doubt:
                raise stages.rewrite_request(doubt) from None
            except InputError:  # whose message speaks of a second table
                fields = {"text": quoted(text), "column": quoted(names[at])}
                raise InputError(
                    _("{text} cannot be read like the other values of {column}.", **fields)
                ) from None


def _edited(plan: Plan, number: int, cells: dict[int, str]) -> pd.DataFrame:
    row = _row(plan, number)
    for name, reading in _typed(plan, cells):
        row[name] = reading.frame[name]
    return row


def _as_written(value: Any, written: ColumnFormat) -> str:
    """A cell as the table writes it, so that typing it again changes nothing."""
    if written.percent and isinstance(value, float) and not np.isnan(value):
        text = f"{100 * value:.13g}%"
    else:
        text = preview.as_typed(value)
    return text.replace(".", ",") if written.kind == "number" and written.decimal == "," else text


def inputs(s: YourDataSettings) -> Table:
    # A date is typed, although its weekday has levels.
    row, levels = (
        _row(plan(s), s.row),
        {i.column: () if i.part else i.levels for i in plan(s).inputs},
    )
    rows: list[list[str | Field]] = []
    for at, name in listed_columns(s):
        if name in levels:
            was = _as_written(row[name].iloc[0], plan(s).formats[name])
            now = s.cells.get(at, was)
            options = list(dict.fromkeys([now, was, *(v * (v != MISSING) for v in levels[name])]))
            kind: Any = "menu" if 0 < len(levels[name]) <= MAX_OPTIONS else "text"
            rows.append(
                [
                    name,
                    Field(
                        kind,
                        str(at),
                        _("Value of {column}", column=name),
                        now,
                        sorted(options) if kind == "menu" else (),
                    ),
                    was * (now != was),
                ]
            )
    return Table(
        [_("Column"), _("Value"), _("Was")],
        rows,
        _("Edit row {number:,} of the table", number=plan(s).rows[s.row - 1] + 1),
        words=3,
    )


def set_cell_text(s: YourDataSettings, key: str, text: str) -> Changes:
    cells = s.cells | {int(key): text}
    _edited(plan(s), s.row, cells)  # refuses text that is no value
    return {YourDataSettings.cells: cells}


def prediction(s: YourDataSettings) -> Notes:
    chosen = choices.comparison(s).chosen
    model, row = stages.final_model(study_cache(s), chosen.setting), _row(plan(s), s.row)

    def describe(frame: pd.DataFrame) -> str:
        value, *proba = model.predict(frame).iloc[0]
        if not proba:
            return amount(value)
        if not (rule := choices.threshold(s)):
            return _("{label} ({chance} likely)", label=quoted(value), chance=percent(max(proba)))
        fields = {"label": quoted(rule.label), "chance": percent(proba[rule.code])}
        if rule.flags(np.array(proba)):
            return _("flagged as {label} ({chance} likely)", **fields)
        return _("not flagged as {label} ({chance} likely)", **fields)

    target = plan(s).target
    fields = {
        "plain": describe(row),
        "target": quoted(target),
        "actual": preview.as_typed(row[target].iloc[0]),
    }
    text = _("As it stands, {plain}. Its actual {target} is {actual}.", **fields)
    if s.cells:
        text = _(
            "With your edits, {edited}; without, {plain}. Its actual {target} is {actual}.",
            edited=describe(_edited(plan(s), s.row, s.cells)),
            **fields,
        )
    caveat = _(
        "This is what {model} answers, having trained on the row. "
        "An edit shows what the model would say, not what would happen.",
        model=chosen.name,
    )
    notes = [Note(note) for _name, reading in _typed(plan(s), s.cells) for note in reading.notes]
    return Notes([Note(text, _("Prediction.")), *notes, Note(caveat)])
