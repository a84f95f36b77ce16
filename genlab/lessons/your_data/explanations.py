"""Which columns the recommended model relies on, and where it fails."""

from dataclasses import replace

from genlab.analysis import Comparison
from genlab.analysis.explain import Effect, Explanation, sentences
from genlab.analysis.text.wording import paragraph
from genlab.charts import explain as charts
from genlab.charts.panels import Chart, Content, Field, Note, Notes, Table
from genlab.charts.study import error_chart
from genlab.language import _
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import comparison, explanation, plan, source, study_cache
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.lessons.your_data.what_if import row_button
from genlab.runtime.jobs import Pending, so_far
from genlab.teaching.lesson import Changes, Click


def predicted(s: YourDataSettings) -> Content:
    def chart(compared: Comparison) -> Chart:
        found = stages.first_look(study_cache(s), compared.chosen, compared.baseline)
        drawn = charts.predicted_chart(found)
        return replace(drawn, note=paragraph(drawn.note, _("Click one to change its inputs.")))

    return so_far(lambda: comparison(s), chart)


def importance(s: YourDataSettings) -> Content:
    """Until the recommended model is explained, that of the best straight line stands in."""
    try:
        return _importance(explanation(s))
    except Pending as pending:
        raise Pending(pending.progress, _quick_importance(s)) from None


def _importance(found: Explanation, flag: str = "") -> Content:
    if not found.importance.columns:
        return Notes([Note(sentences.drivers(found))])
    chart = charts.importance_chart(found)
    return replace(chart, note=paragraph(chart.note, _("Click a bar for its effect.")), flag=flag)


def _quick_importance(s: YourDataSettings) -> Content | None:
    try:
        trials = comparison(s).trials
    except Pending as pending:
        trials = pending.partial.trials if isinstance(pending.partial, Comparison) else ()
    lines = [t for t in trials if t.setting.kind == "linear" and t.setting.degree == 1]
    if len(trials) <= len(lines) + 1:  # the baseline and the lines come first
        return None
    quick = Comparison((trials[0], *lines)).chosen
    try:
        found = stages.what_if(study_cache(s), quick, trials[0]).explanation
    except Pending:
        return None
    return _importance(found, _("So far: {model}", model=quick.name))


def show_effect(s: YourDataSettings, click: Click) -> Changes:
    if (name := charts.clicked_column(explanation(s), click.y)) is None:
        return {}
    page = YourDataSettings
    return {page.view: "matters", page.column: source(s).columns.index(name)}


def _effect(s: YourDataSettings) -> Effect:
    return stages.effect(study_cache(s), choices.what_if(s), choices.column(s).name)


def drivers(s: YourDataSettings) -> Notes:
    found = explanation(s)
    way = sentences.direction(found, _effect(s)) if found.columns else ""
    texts = [sentences.drivers(found), paragraph(*sentences.stand_ins(found)), way]
    return Notes([Note(text) for text in texts if text])


def effect(s: YourDataSettings) -> Chart:
    return charts.effect_chart(explanation(s), _effect(s))


def failures(s: YourDataSettings) -> Notes:
    found, test = explanation(s), choices.test(s)
    tested = found.ranges.coverage_on(test.y, test.predictions) if test and found.ranges else None
    trust = paragraph(sentences.coverage(found, tested), sentences.calibration(found))
    return Notes([Note(text) for text in (sentences.failures(found)[0], trust) if text])


def segments(s: YourDataSettings) -> Content:
    found = explanation(s)
    return charts.segment_chart(found) or Notes([Note(text) for text in sentences.failures(found)])


def worst_rows(s: YourDataSettings) -> Table:
    header, cells = sentences.worst_table(found := explanation(s))
    rows: list[list[str | Field]] = [
        [row_button(row), *each[1:]]
        for row, each in zip(found.worst.rows.tolist(), cells, strict=True)
    ]
    return Table(header, rows, _("The worst rows"))


def calibration(s: YourDataSettings) -> Chart:
    """For a number, the errors against the predictions."""
    return charts.calibration_chart(explanation(s)) or error_chart(plan(s), choices.chosen(s))


def ranking(s: YourDataSettings) -> Chart:
    """For a number, or a model that ranks nothing, predicted against actual."""
    return charts.ranking_chart(found := explanation(s)) or charts.predicted_chart(found)
