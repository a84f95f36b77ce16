"""The lessons' sliders on the table, and the what-ifs."""

from typing import Any

import numpy as np
import pandas as pd

from genlab import analysis
from genlab.analysis import Trial, sentences
from genlab.analysis.columns import MISSING
from genlab.analysis.wording import SCORE_NAMES, amount, capital, scored
from genlab.charts import errors, heatmaps
from genlab.charts import figure as draw
from genlab.charts import study as charts
from genlab.charts.panels import UNVERIFIED, Chart, Content, Field, Note, Notes, Table
from genlab.charts.words import percent
from genlab.evaluation.scores import SCORES
from genlab.evaluation.sweep import Sweep
from genlab.language import _, later, say
from genlab.settings import Values
from genlab.tables import tidy
from genlab.ui.lesson import Click
from genlab.ui.your_data import choices, preview, results, stages
from genlab.ui.your_data.choices import bench, plan, source

MOST_OPTIONS = 50  # a category with more levels is typed rather than picked


def trial(s: Values) -> Trial:
    return stages.tried(bench(s), choices.slider_setting(s))


def swept(s: Values) -> Sweep:
    return stages.swept(
        bench(s), s.model, None if s.model == "neighbors" or s.penalty == "none" else s.penalty
    )


def _dial(parameter: str) -> str:
    return {"n_neighbors": "k", "degree": later("degree")}.get(parameter, parameter)


def sides(s: Values) -> list[heatmaps.Side]:
    """The sweep's parameters, the one with the longest range first."""
    found = []
    for name, values in swept(s).grid.maps[0].items():
        log = name in ("alpha", "C", "n_neighbors")
        found.append(heatmaps.Side(name, _dial(name), values, values[:: 1 + len(values) // 6], log))
    return sorted(found, key=lambda side: not side.log)


def reading(s: Values) -> Notes:
    found, score = trial(s), plan(s).score.name
    text = _(
        "{figures} {question}. Its {score} is {train} on the training rows and {held} on "
        "held-out ones.",
        figures=sentences.figures(plan(s), found.figures),
        question=plan(s).split.question,
        score=SCORE_NAMES[score],
        train=scored(score, found.train),
        held=scored(score, found.validation),
    )
    doubts = [] if found.sound else [Note(_("No finite optimum was verified at this setting."))]
    doubts += (
        [Note(_("Each fold learns from a sample of {count:,} rows.", count=found.sample))]
        if found.sample
        else []
    )
    return Notes(
        [
            Note(text, _("{label}:", label=capital(found.label))),
            *results.threshold_notes(s, found),
            *doubts,
        ]
    )


def curve(s: Values) -> Chart:
    result, (side, *others) = swept(s), sides(s)
    for other in others:
        result = result.among(result.table[other.parameter].to_numpy() == getattr(s, other.title))
    ends = side.values[0], side.values[-1]
    x = (
        draw.log_axis(side.title, (ends[0] / 1.3, ends[1] * 1.3), most=5)
        if side.log
        else draw.axis(side.title, (0.5, ends[1] + 0.5), dtick=1)
    )
    figure = errors.sweep_figure(
        result, side.parameter, getattr(s, side.title), x, sentences.score_title(plan(s))
    )
    return Chart(
        _("Cross-validation"), figure, flag="" if result.converged.all() else say(UNVERIFIED)
    )


def heat_map(s: Values) -> Content:
    if len(found := sides(s)) < 2:
        return Notes([Note(_("With no penalty, the degree is the only setting to search."))])
    across, up = found
    figure = heatmaps.heat_figure(
        swept(s), across, up, (getattr(s, across.title), getattr(s, up.title))
    )
    return Chart(_("CV {score}", score=SCORE_NAMES[plan(s).score.name]), figure)


def set_cell(s: Values, click: Click) -> dict[str, Any]:
    return {
        side.title: side.value_at(at)
        for side, at in zip(sides(s), (click.x, click.y), strict=False)
    }


def learning(s: Values) -> Chart:
    return Chart(
        _("Learning curve"),
        charts.learning_chart(plan(s), stages.learned(bench(s), trial(s))).figure,
    )


def weights(s: Values) -> Content:
    if found := analysis.coefficients(plan(s), trial(s)):
        return charts.coefficient_chart(plan(s), found)
    return Notes([Note(_("Nearest neighbours has no coefficients: it keeps the rows themselves."))])


def mistakes(s: Values) -> Chart:
    if (found := results.flagging(s, trial(s))) is None:
        return charts.error_chart(plan(s), trial(s))
    rest = [name for name in plan(s).classes if name != found.label]
    return charts.confusion_chart(found.counts, [" / ".join(rest), found.label])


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
            say(compared.chosen.name),
            f"{len(found.rows):,}",
            f"{len(found.features):,}",
            *scores,
        ]

    arrows = {name: "↑" if SCORES[name].higher_is_better else "↓" for name in metrics}
    titles = [
        title
        for name in metrics
        for title in (f"{say(SCORE_NAMES[name])} {arrows[name]}", _("Baseline"))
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
                    raise ValueError(_("“{text}” is not a date.", text=text))
                raise ValueError(_("“{text}” is not a number.", text=text))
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
        return _("{label} ({chance} likely)", label=value, chance=percent(np.max(chances)))

    target = plan(s).target
    fields = {"plain": said(row), "target": target, "actual": preview.as_typed(row[target].iloc[0])}
    text = _("As it stands, {plain}. Its actual {target} is {actual}.", **fields)
    if s.cells:
        text = _(
            "With your edits, {edited}; without, {plain}. Its actual {target} is {actual}.",
            edited=said(_edited(s, s.cells)),
            **fields,
        )
    caveat = _(
        "This is what {model} answers, having seen the row. It is not what would happen.",
        model=chosen.name,
    )
    return Notes([Note(text, _("Prediction.")), Note(caveat)])
