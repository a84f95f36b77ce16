"""The study before and after a change, and one row to edit."""

from typing import Any

import numpy as np
import pandas as pd

from genlab.analysis.columns import MISSING
from genlab.analysis.wording import SCORE_NAMES, quoted, scored
from genlab.charts.panels import Field, Note, Notes, Table
from genlab.errors import InputError
from genlab.evaluation.scores import SCORES
from genlab.language import _, translate
from genlab.numerals import amount, percent
from genlab.settings import Values
from genlab.tables import tidy
from genlab.ui.your_data import choices, preview, results, stages
from genlab.ui.your_data.choices import bench, plan, source

MOST_OPTIONS = 50  # a category with more levels is typed rather than picked


def before_and_after(s: Values) -> Table:
    benches = choices.before(s), bench(s)
    metrics = list(dict.fromkeys(each.plan.metric for each in benches))

    def cells(label: str, each: stages.Bench) -> list[str]:
        found, compared = each.plan, stages.compared(each)
        scores = [
            scored(name, t.figures[name])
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
        cells(label, each) for label, each in zip((_("Before"), _("After")), benches, strict=True)
    ]
    return Table(
        [_("Study"), _("Question"), _("Recommended"), _("Rows"), _("Columns"), *titles],
        rows,
        _("Your changes, beside the study without them"),
        words=3,
    )


def _row(s: Values) -> pd.DataFrame:
    return plan(s).frame.iloc[[plan(s).rows[s.row - 1]]].reset_index(drop=True)


def _edited(s: Values, cells: dict[int, str]) -> pd.DataFrame:
    row, names = _row(s), source(s).columns
    for at, text in cells.items():
        if at < len(names):
            name = names[at]
            value = tidy(pd.DataFrame({name: [text]}), {name: plan(s).roles[name]}).frame[name]
            if text.strip() and value.isna().all() and plan(s).roles[name] in ("numeric", "date"):
                if plan(s).roles[name] == "date":
                    raise InputError(_("“{text}” is not a date.", text=text))
                raise InputError(_("“{text}” is not a number.", text=text))
            row[name] = value
    return row


def inputs(s: Values) -> Table:
    # A date is typed, although its weekday has levels.
    row, levels = _row(s), {i.column: () if i.part else i.levels for i in plan(s).inputs}
    rows: list[list[str | Field]] = []
    for at, name in preview.listed(s):
        if name in levels:
            was = preview.as_typed(row[name].iloc[0])
            now = s.cells.get(at, was)
            options = list(dict.fromkeys([now, was, *(v * (v != MISSING) for v in levels[name])]))
            kind: Any = "menu" if 0 < len(levels[name]) <= MOST_OPTIONS else "text"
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


def set_cell_text(s: Values, key: str, text: str) -> dict[str, Any]:
    cells = s.cells | {int(key): text}
    _edited(s, cells)  # refuses text that is no value
    return {"cells": cells}


def prediction(s: Values) -> Notes:
    chosen = results.comparison(s).chosen
    model, row = stages.final(bench(s), chosen.setting), _row(s)

    def said(frame: pd.DataFrame) -> str:
        value, *chances = model.predict(frame).iloc[0]
        if not chances:
            return amount(value)
        if not (rule := results.threshold(s)):
            return _("{label} ({chance} likely)", label=quoted(value), chance=percent(max(chances)))
        fields = {"label": quoted(rule.label), "chance": percent(chances[rule.code])}
        if rule.flags(np.array(chances)):
            return _("flagged as {label} ({chance} likely)", **fields)
        return _("not flagged as {label} ({chance} likely)", **fields)

    target = plan(s).target
    fields = {
        "plain": said(row),
        "target": quoted(target),
        "actual": preview.as_typed(row[target].iloc[0]),
    }
    text = _("As it stands, {plain}. Its actual {target} is {actual}.", **fields)
    if s.cells:
        text = _(
            "With your edits, {edited}; without, {plain}. Its actual {target} is {actual}.",
            edited=said(_edited(s, s.cells)),
            **fields,
        )
    caveat = _(
        "This is what {model} answers, having trained on the row. "
        "An edit shows what the model would say, not what would happen.",
        model=chosen.name,
    )
    return Notes([Note(text, _("Prediction.")), Note(caveat)])
