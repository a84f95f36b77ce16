"""The lessons' sliders, on the table."""

from dataclasses import replace

from genlab import analysis
from genlab.analysis.search.candidates import params_of
from genlab.analysis.text import sentences
from genlab.analysis.text.wording import SCORE_NAMES, capitalized, format_score
from genlab.charts import axes, errors, heatmaps
from genlab.charts import study as charts
from genlab.charts.heatmaps import Parameter
from genlab.charts.panels import UNVERIFIED, Chart, Content, Note, Notes
from genlab.evaluation.sweep import Sweep
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.your_data import stages
from genlab.lessons.your_data.choices import slider_setting, study_cache, threshold
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.teaching.lesson import Changes, Click

CONTROLS = {"n_neighbors": "k"}  # where a control's name is not its parameter's


def _parameters(result: Sweep) -> list[Parameter]:
    """The sweep's parameters, the one with the longest range first."""
    found, titles = [], CONTROLS | {"degree": lazy_gettext("degree")}
    for name, values in result.grid.maps[0].items():
        log, ticks = name in ("alpha", "C", "n_neighbors"), values[:: 1 + len(values) // 6]
        found.append(Parameter(name, titles.get(name, name), values, ticks, log))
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
    notes = [Note(text, _("{label}:", label=capitalized(found.label)))]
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
    return {
        YourDataSettings.declared[CONTROLS.get(each.parameter, each.parameter)]: each.value_at(at)
        for each, at in zip(parameters, (click.x, click.y), strict=False)
    }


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
