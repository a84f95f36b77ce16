"""The answer and the advice."""

from genlab.analysis import Comparison
from genlab.analysis.explain import sentences as explained
from genlab.analysis.search.remedies import FIT_NAMES
from genlab.analysis.text import answer, sentences
from genlab.analysis.text.wording import capitalized, paragraph
from genlab.charts import study as charts
from genlab.charts.panels import Chart, Content, Field, Note, Notes, Table, Tone, Verdict
from genlab.language import _
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import comparison, plan, source, study, study_cache, threshold
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.runtime.jobs import Pending, so_far
from genlab.teaching.lesson import Changes


def headline(s: YourDataSettings) -> Notes:
    found = plan(s)
    leaks = [
        Note(
            each.message,
            _("Leak."),
            "bad",
            each.rule,
            Field("button", str(at), _("Put back"))
            if set(each.columns) & set(found.left_out)
            else None,
        )
        for at, each in enumerate(found.findings)
        if each.code == "leak"
    ]
    try:
        return Notes([*leaks, *_answer(s)])
    except Pending as pending:
        raise Pending(pending.progress, Notes([*leaks, *_answer_so_far(s)])) from None


def _answer(s: YourDataSettings) -> list[Note]:
    whole = study(s)
    found, advice, explanation = whole.plan, whole.advice, choices.explanation(s)
    errors = paragraph(explained.typical_error(explanation), answer.scope(found))
    luck, models = answer.luck(found, whole.skill), Field("button", "models", _("See the models"))
    technical = sentences.headline(found, whole.comparison)
    step = Note(answer.next_step(found, advice), action=Field("button", "advice", _("See why")))
    if not whole.skill.claimed:
        return [Note(luck, _("Careful."), "bad", action=models), Note(errors, help=technical), step]
    rule = threshold(s)
    return [
        Note(paragraph(errors, luck), _("Answer."), "good", technical, models),
        Note(paragraph(answer.overfitting(found, advice), explained.drivers(explanation))),
        *([Note(rule.sentence)] if rule else []),
        step,
    ]


def _answer_so_far(s: YourDataSettings) -> list[Note]:
    try:
        compared = comparison(s)
    except Pending as pending:
        compared = pending.partial
    if not isinstance(compared, Comparison) or len(compared.trials) < 2:
        return [Note(_("Comparing the models, then testing the search against chance…"))]
    found = stages.first_look(study_cache(s), compared.chosen, compared.baseline)
    rest = (
        _("Checking that this is not luck, and what would help…")
        if compared.done
        else _("That is {model}. Slower models may still do better…", model=compared.chosen.name)
    )
    return [Note(explained.typical_error(found), _("So far.")), Note(rest)]


def standings(s: YourDataSettings) -> Notes:
    """The answer in a statistician's terms."""
    found, compared = plan(s), comparison(s)
    skill = stages.skill(study_cache(s), compared)
    texts = [sentences.choice(found, compared, skill), sentences.shuffled(found, compared)]
    return Notes(
        [
            Note(sentences.headline(found, compared)),
            Note(skill.sentence, _("Permutation test."), "good" if skill.claimed else "bad"),
            Note(paragraph(*texts)),
        ]
    )


def sealed(s: YourDataSettings) -> Notes:
    count = len(choices.openings(s))
    if opened := choices.test(s):
        return Notes(
            [
                Note(
                    sentences.opened(plan(s), comparison(s).chosen, opened, count, threshold(s)),
                    _("Test set."),
                    "bad" if count > 1 else "plain",
                )
            ]
        )
    text = _(
        "Its {count:,} rows have had no part in any of this. Open it once, "
        "when you have finished choosing.",
        count=len(plan(s).test),
    )
    if count:
        text = _("You have opened it with other settings, so a new score would flatter.")
    return Notes(
        [
            Note(
                text,
                _("The test set is no longer fresh.") if count else _("The test set is sealed."),
                action=Field("button", "open", _("Open the test set")),
            )
        ]
    )


def open_test(s: YourDataSettings, key: str, text: str) -> Changes:
    if choices.opening(s) not in choices.openings(s):
        choices.openings(s).append(choices.opening(s))
    return {}


def follow(s: YourDataSettings, key: str, text: str) -> Changes:
    """A button of the headline names a view, or else a leak to put back."""
    if not key.isdecimal():
        return {YourDataSettings.view: key}
    names, leak = source(s).columns, plan(s).findings[int(key)]
    return {YourDataSettings.use: s.use | {names.index(name): "yes" for name in leak.columns}}


def take_literally(s: YourDataSettings, key: str, text: str) -> Changes:
    places = map(source(s).columns.index, plan(s).findings[int(key)].columns)
    return {YourDataSettings.literal: s.literal | dict.fromkeys(places, "yes")}


def models(s: YourDataSettings) -> Content:
    return so_far(lambda: comparison(s), lambda found: charts.comparison_chart(plan(s), found))


def model_table(s: YourDataSettings) -> Content:
    return so_far(
        lambda: comparison(s),
        lambda found: Table(*sentences.comparison_table(plan(s), found), _("On the same folds")),
    )


def checks(s: YourDataSettings) -> Notes:
    found, compared = plan(s), comparison(s)
    items = [
        Note(
            each.message,
            _("{text}.", text=each.title),
            "bad",
            each.rule,
            Field("button", str(at), _("Take literally")) if each.code == "missing_code" else None,
        )
        for at, each in enumerate(found.findings + compared.findings)
        if each.code != "leak"
    ]
    clean = "" if found.findings or items else _("The checks found nothing wrong with the table.")
    design = [sentences.design(found), sentences.shuffled(found, compared)]
    texts = [clean, *design, *sentences.notes(found, compared)]
    credit = [] if s.table == choices.OWN else [_("{text}.", text=source(s).name)]
    return Notes([*items, *map(Note, filter(None, texts + credit))], _("Checks and notes"))


def diagnosis(s: YourDataSettings) -> Verdict:
    advice = study(s).advice
    tone: Tone = "good" if advice.verdict == "fits well" else "bad"
    label = _("{text}.", text=capitalized(FIT_NAMES[advice.verdict]))
    plain = paragraph(answer.overfitting(plan(s), advice), answer.next_step(plan(s), advice))
    detail = paragraph(
        _("Tried on {model}.", model=advice.trial.label), answer.remedy_rule(plan(s))
    )
    return Verdict(label, plain, detail, tone)


def remedies(s: YourDataSettings) -> Content:
    if not (advice := study(s).advice).remedies:
        return Notes([Note(_("With so little to learn from, no remedy could be tried."))])
    return charts.remedy_chart(plan(s), advice)


def remedy_table(s: YourDataSettings) -> Table:
    return Table(*answer.remedy_table(plan(s), study(s).advice), _("What was tried"), words=2)


def more_rows(s: YourDataSettings) -> Chart:
    return charts.learning_chart(plan(s), study(s).advice.curve)
