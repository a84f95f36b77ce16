"""The lessons' sliders, on the table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from genlab import analysis
from genlab.analysis import Setting, Trial, sentences
from genlab.analysis.wording import SCORE_NAMES, capital, quoted, scored
from genlab.charts import errors, heatmaps
from genlab.charts import figure as draw
from genlab.charts import study as charts
from genlab.charts.panels import UNVERIFIED, Chart, Content, Note, Notes
from genlab.errors import InputError
from genlab.evaluation.grid import as_typed
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.settings import Values
from genlab.ui import common
from genlab.ui.lesson import Click
from genlab.ui.your_data import choices, results, stages
from genlab.ui.your_data.choices import bench, plan


def _bench(s: Values) -> stages.Bench:
    if not plan(s).inputs:
        raise InputError(
            _("No column is left to predict from: put one back in the view “What if”.")
        )
    return bench(s)


def _setting(s: Values) -> Setting:
    if s.model == "neighbors":
        return Setting("neighbors", k=s.k, p=s.p)
    if s.penalty == "none":
        return Setting("linear", s.degree)
    return Setting("linear", s.degree, s.penalty, s.C if plan(s).classes else s.alpha)


def _together(s: Values) -> tuple[Setting, ...]:
    """The setting, and those that the next steps of its slider will ask for."""
    values: Sequence[float] = ()
    if s.model == "neighbors":
        values = range(1, analysis.neighbor_counts(plan(s))[-1] + 1)
    elif s.penalty != "none":
        grid = analysis.strengths(plan(s), s.penalty)
        steps = np.arange(np.log10(grid[0]), np.log10(grid[-1]), common.ALPHA.step)
        values = sorted({*grid, *as_typed(10**steps)})
    return analysis.companions(plan(s), _setting(s), values)


def _trials(s: Values) -> dict[Setting, Trial]:
    return stages.tried(_bench(s), _together(s))


def trial(s: Values) -> Trial:
    return _trials(s)[_setting(s)]


def swept(s: Values) -> Sweep:
    if not np.ptp(plan(s).y[plan(s).folds.scored]):
        raise InputError(
            _(
                "{column} is the same in all validation rows, so settings cannot be compared.",
                column=quoted(plan(s).target),
            )
        )
    if not bench(s).drawn:  # on new folds, the sweep would hold up the trial's quicker charts
        trial(s)
        bench(s).drawn = True
    return stages.swept(
        _bench(s), s.model, None if s.model == "neighbors" or s.penalty == "none" else s.penalty
    )


def _dial(parameter: str) -> str:
    return {"n_neighbors": "k", "degree": lazy_gettext("degree")}.get(parameter, parameter)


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
        _("Cross-validation"), figure, flag="" if result.converged.all() else translate(UNVERIFIED)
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
    points = stages.learned(bench(s), tuple(_trials(s).values()))[_setting(s)]
    return replace(charts.learning_chart(plan(s), points), note="")


def weights(s: Values) -> Content:
    if found := analysis.coefficients(plan(s), trial(s)):
        return charts.coefficient_chart(plan(s), found)
    if s.model == "linear":
        return Notes([Note(_("There are no coefficients: a fold has nothing to learn from."))])
    return Notes([Note(_("Nearest neighbours has no coefficients: it keeps the rows themselves."))])


def mistakes(s: Values) -> Chart:
    return charts.error_chart(plan(s), found := trial(s), choices.flagging(s, found))
