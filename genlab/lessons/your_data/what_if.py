"""What the recommended model says when inputs change: in one row, or in many."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis.explain import Change, Column, RowPrediction, Shift, Value, sentences
from genlab.analysis.planning.columns import MISSING, to_array
from genlab.analysis.text.wording import paragraph, quoted
from genlab.charts import explain as charts
from genlab.charts.panels import Chart, Content, Field, InputField, Inputs, Note, Notes, Table
from genlab.language import _, translate
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import PAGE, explanation, plan, source, study_cache
from genlab.lessons.your_data.conditions import MAX_OPTIONS
from genlab.lessons.your_data.preview import as_typed
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.settings import once
from genlab.tables import ColumnFormat
from genlab.teaching.lesson import Changes, Click

# In `cells`, this starts a slider's place. Other text is read as the table's cells were.
SLID = "="
MATCH_COLUMNS = 3


def _edited(s: YourDataSettings, cells: dict[int, str]) -> list[tuple[Column, str]]:
    """Each edited column that the model reads, with its text."""
    names, columns = source(s).columns, {each.name: each for each in explanation(s).columns}
    named = ((names[at], text) for at, text in cells.items() if at < len(names))
    return [(columns[name], text) for name, text in named if name in columns]


def _is_slid(column: Column, text: str) -> bool:
    return text.startswith(SLID) and not column.levels


def _value(s: YourDataSettings, column: Column, text: str) -> Value:
    if _is_slid(column, text):
        number = pd.to_numeric(text.removeprefix(SLID), errors="coerce")
        if not np.isnan(number):
            return column.to_number(float(number))
    if text in column.levels:
        return text
    frame = stages.read_cell(study_cache(s), column.name, text).frame
    number = float(to_array(frame, [column.as_input], np.arange(1))[0, 0])
    if column.levels:
        return text if number < 0 else column.to_value(number)
    return None if math.isnan(number) else column.to_number(number)


@once
def _edits(s: YourDataSettings) -> dict[str, Value]:
    return {column.name: _value(s, column, text) for column, text in _edited(s, s.cells)}


@once
def _case(s: YourDataSettings) -> RowPrediction:
    return choices.what_if(s).predict(s.row - 1, _edits(s), along=choices.column(s).name)


def _as_written(column: Column, value: Value, written: ColumnFormat) -> str:
    """A value as the table writes it, so that typing it again changes nothing."""
    if column.kind == "date":
        value = column.to_value(column.to_number(value))
    if value is None or value == MISSING:
        return ""
    if isinstance(value, str):
        return value.removeprefix("1900-01-01 ")  # a time alone
    text = f"{100 * value:.13g}%" if written.percent else as_typed(value)
    return text.replace(".", ",") if written.decimal == "," else text


def inputs(s: YourDataSettings) -> Inputs:
    places = {name: at for at, name in enumerate(source(s).columns)}
    columns, current = explanation(s).columns, choices.column(s)
    original, edits, items = choices.what_if(s).values(s.row - 1), _edits(s), []
    for column in columns[min(s.first, len(columns)) - 1 :][:PAGE]:
        value = edits.get(column.name, original[column.name])
        was, now = (
            _as_written(column, each, plan(s).formats[column.name])
            for each in (original[column.name], value)
        )
        number, (low, high) = column.to_number(value), column.limits
        usual = column.gaps if math.isnan(number) else low <= number <= high
        item = InputField(
            places[column.name],
            column.name,
            now,
            was=_("was {value}", value=was or _("(missing)")) * (now != was),
            tone="plain" if usual else "bad",
            current=column == current,
        )
        if 0 < len(column.levels) <= MAX_OPTIONS:
            levels = {now, was, *(level * (level != MISSING) for level in column.levels)}
            item = replace(item, options=sorted(levels))
        elif not column.levels and low < high:
            place = column.typical if math.isnan(number) else number
            item = replace(item, slider=(low, high, column.step), place=place)
        items.append(item)
    return Inputs(items, _("The inputs of row {row}, most important first", row=s.row))


def set_cell_text(s: YourDataSettings, key: str, text: str) -> Changes:
    for column, _text in _edited(s, {int(key): text}):
        _value(s, column, text)  # refuses text that is no value
    return {YourDataSettings.cells: s.cells | {int(key): text}, YourDataSettings.column: key}


def slide(s: YourDataSettings, click: Click) -> Changes:
    """A slider's move, as `InputField` describes it."""
    if click.to_y is None:
        return {}
    return set_cell_text(s, str(round(click.x)), f"{SLID}{click.to_y:.13g}")


def prediction(s: YourDataSettings) -> Notes:
    case, target = _case(s), plan(s).target
    actual = as_typed(plan(s).frame[target].iloc[case.row])
    flag = ""
    if rule := choices.threshold(s):
        fields = {"label": quoted(rule.label), "chance": rule.percent}
        flag = (
            _("With the threshold at {chance}, it is flagged as {label}.", **fields)
            if rule.flags(case.prediction)
            else _("With the threshold at {chance}, it is not flagged as {label}.", **fields)
        )
    facts = paragraph(
        flag,
        _(
            "Its actual {target} is {actual}, and the model has learned from this row.",
            target=quoted(target),
            actual=actual,
        ),
        translate(sentences.NOT_CAUSAL),
    )
    typed = [(column, text) for column, text in _edited(s, s.cells) if not _is_slid(column, text)]
    readings = [stages.read_cell(study_cache(s), column.name, text) for column, text in typed]
    typical = Field("button", "typical", _("Pick a typical row"))
    return Notes(
        [
            Note(sentences.prediction(explanation(s), case), _("Row {row}.", row=s.row)),
            Note(facts, action=typical),
            *(Note(note) for reading in readings for note in reading.notes),
        ]
    )


def row_curve(s: YourDataSettings) -> Chart:
    return charts.row_chart(explanation(s), _case(s))


def picker(s: YourDataSettings) -> Chart:
    chart = charts.predicted_chart(explanation(s), ringed=s.row - 1)
    return replace(chart, title=_("Click a row to pick it"))


def matches(s: YourDataSettings) -> Content:
    title, frame = _("Rows that match {text}", text=quoted(s.find[:40])), plan(s).frame
    if not (rows := choices.what_if(s).search(s.find)):
        return Notes([Note(_("No row outside the test set matches."))], title)
    # The columns that hold the text come first.
    found, text = frame.iloc[rows, :200].map(as_typed), s.find.casefold()
    names = sorted(found, key=lambda name: not any(text in c.casefold() for c in found[name]))
    cells = found[names[:MATCH_COLUMNS]].to_numpy().tolist()
    return Table(
        [_("Row"), *names[:MATCH_COLUMNS]],
        [[row_button(row), *(c[:24] for c in each)] for row, each in zip(rows, cells, strict=True)],
        title,
        words=1 + MATCH_COLUMNS,
    )


def row_button(row: int) -> Field:
    """`open_row` takes its key."""
    return Field("button", str(row), _("Row {number}", number=row + 1))


def _opened(row: int) -> Changes:
    page = YourDataSettings
    return {page.view: "what-if", page.row: row + 1, page.cells: {}, page.find: ""}


def open_row(s: YourDataSettings, key: str, text: str) -> Changes:
    return _opened(int(key))


def open_typical_row(s: YourDataSettings, key: str, text: str) -> Changes:
    return _opened(choices.what_if(s).typical_row)


def open_clicked_row(s: YourDataSettings, click: Click) -> Changes:
    compared = choices.comparison(s)
    found = stages.first_look(study_cache(s), compared.chosen, compared.baseline)
    return _opened(charts.clicked_row(found, click.x, click.y))


def shift_of(s: YourDataSettings) -> Shift:
    column = choices.column(s)
    if column.levels:
        change = Change(column.name, "set", column.levels[int(s.level)])
    else:
        how: Any = s.how if column.kind == "number" else "add"
        change = Change(column.name, how, s.amount)
    if s.where != "all":
        where, at = choices.column_at(s, s.where), int(s.segment)
        if where.levels:
            change = replace(change, where=where.name, equals=where.levels[at])
        else:
            ends = stages.quarters(study_cache(s), where.name)[at]
            change = replace(change, where=where.name, between=ends)
    return stages.shift(study_cache(s), choices.what_if(s), change)


def shifted(s: YourDataSettings) -> Notes:
    text = sentences.shifted(explanation(s), shift_of(s))
    return Notes([Note(text), Note(translate(sentences.NOT_CAUSAL))])


def shift(s: YourDataSettings) -> Chart:
    return charts.shift_chart(explanation(s), shift_of(s))
