"""The lessons' sliders, on the table."""

from dataclasses import replace
from typing import Any

from genlab import analysis
from genlab.analysis.search.candidates import params_of
from genlab.analysis.search.trials import GAMMA
from genlab.analysis.text import sentences
from genlab.analysis.text.wording import SCORE_NAMES, capitalized, format_score
from genlab.charts import axes, errors, heatmaps
from genlab.charts import study as charts
from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import UNVERIFIED, Chart, Content, Field, Note, Notes
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import (
    has_classes,
    slider_setting,
    study_cache,
    threshold,
)
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.teaching.lesson import Changes, Click

# Where a control's name is not its parameter's.
CONTROLS = {"n_neighbors": "k", "min_samples_leaf": "leaf_rows", "max_leaf_nodes": "leaves"}
TITLES = {
    "n_neighbors": "k",
    "degree": lazy_gettext("degree"),
    "gamma": GAMMA,
    "min_samples_leaf": lazy_gettext("fewest rows in a leaf"),
    "max_leaf_nodes": lazy_gettext("leaves in a tree"),
}


def _parameters(result: Sweep) -> list[Parameter]:
    """The sweep's parameters, the one with the longest range first."""
    found = []
    for name, values in result.grid.maps[0].items():
        log, ticks = name not in ("degree", "p"), values[:: 1 + len(values) // 6]
        found.append(Parameter(name, TITLES.get(name, name), values, ticks, log))
    return sorted(found, key=lambda each: not each.log)


def reading(s: YourDataSettings) -> Notes:
    cache = study_cache(s)
    found, score = stages.slider_trial(cache, slider_setting(s)), cache.plan.score.name
    text = _(
        "{figures} {question}. Its {score} is {train} on the training rows and {held} on "
        "held-out ones.",
        figures=sentences.headline_scores(cache.plan, found.scores),
        question=cache.plan.split.question,
        score=SCORE_NAMES[score],
        train=format_score(score, found.train),
        held=format_score(score, found.validation),
    )
    best = Field("button", "recommended", _("Go to the recommended model"))
    notes = [Note(text, _("{label}:", label=capitalized(found.label)), action=best)]
    if rule := threshold(s, found):
        notes.append(Note(rule.sentence))
    if not found.verified:
        notes.append(Note(_("No finite optimum was verified at this setting.")))
    if found.sample:
        notes.append(
            Note(_("Each fold learns from a sample of {count:,} rows.", count=found.sample))
        )
    return Notes(notes)


def curve(s: YourDataSettings) -> Chart:
    cache, setting = study_cache(s), slider_setting(s)
    result, now = stages.slider_sweep(cache, setting), params_of(cache.plan, setting)
    each, *others = _parameters(result)
    for other in others:
        result = result.among(result.table[other.parameter].to_numpy() == now[other.parameter])
    ends = each.values[0], each.values[-1]
    x = (
        axes.log(each.title, (ends[0] / 1.3, ends[1] * 1.3), most=5)
        if each.log
        else axes.linear(each.title, (0.5, ends[1] + 0.5), dtick=1)
    )
    figure = errors.sweep_figure(
        result, each.parameter, now[each.parameter], x, sentences.score_title(cache.plan)
    )
    return Chart(
        _("Cross-validation"), figure, flag="" if result.converged.all() else translate(UNVERIFIED)
    )


def heat_map(s: YourDataSettings) -> Content:
    cache, setting = study_cache(s), slider_setting(s)
    result, now = stages.slider_sweep(cache, setting), params_of(cache.plan, setting)
    if len(parameters := _parameters(result)) < 2:
        return Notes([Note(_("With no penalty, the degree is the only setting to search."))])
    across, up = parameters
    figure = heatmaps.heat_figure(result, across, up, (now[across.parameter], now[up.parameter]))
    return Chart(_("CV {score}", score=SCORE_NAMES[result.scoring]), figure)


def set_cell(s: YourDataSettings, click: Click) -> Changes:
    parameters = _parameters(stages.slider_sweep(study_cache(s), slider_setting(s)))
    names = CONTROLS | ({"alpha": "kernel_alpha"} if s.model == "kernel" else {})
    return _changes(
        {
            names.get(each.parameter, each.parameter): each.value_at(at)
            for each, at in zip(parameters, (click.x, click.y), strict=False)
        }
    )


def _changes(values: dict[str, Any]) -> Changes:
    if "kernel_alpha" in values:  # a choice, which knows its values as text
        values["kernel_alpha"] = f"{values['kernel_alpha']:g}"
    return {YourDataSettings.declared[name]: value for name, value in values.items()}


def recommended(s: YourDataSettings, key: str, text: str) -> Changes:
    """Set the controls to the model that the comparison chose."""
    chosen = choices.chosen(s).setting
    own: dict[str, dict[str, object]] = {
        "linear": {"degree": chosen.degree, "penalty": chosen.penalty or "none"},
        "neighbors": {"k": chosen.k, "p": chosen.p},
        "kernel": {
            "gamma": chosen.gamma,
            "kernel_alpha": chosen.alpha,
            "weighted": chosen.weighted,
        },
        "forest": {"leaf_rows": chosen.leaf_rows},
        "boosting": {"leaves": chosen.leaves},
    }
    values = {"model": chosen.kind, "log_target": chosen.log_target, **own.get(chosen.kind, {})}
    if chosen.strength is not None:
        values["C" if has_classes(s) else "alpha"] = chosen.strength
    return _changes(values)


def learning(s: YourDataSettings) -> Chart:
    points = stages.slider_learning_curve(cache := study_cache(s), slider_setting(s))
    return replace(charts.learning_chart(cache.plan, points), note="")


def weights(s: YourDataSettings) -> Content:
    trial = stages.slider_trial(cache := study_cache(s), slider_setting(s))
    if found := analysis.coefficients_of(cache.plan, trial):
        return charts.coefficient_chart(cache.plan, found)
    if trial.setting.kind == "linear":
        return Notes([Note(_("There are no coefficients: a fold has nothing to learn from."))])
    return Notes([Note(_("Nearest neighbours has no coefficients: it keeps the rows themselves."))])


def mistakes(s: YourDataSettings) -> Chart:
    trial = stages.slider_trial(cache := study_cache(s), slider_setting(s))
    return charts.error_chart(cache.plan, trial, threshold(s, trial))
