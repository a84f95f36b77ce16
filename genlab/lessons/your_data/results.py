"""The answer and the advice."""

from genlab.analysis.search.remedies import FIT_NAMES
from genlab.analysis.text import sentences
from genlab.analysis.text.wording import capitalized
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
        skill = stages.skill(study_cache(s), comparison(s))
    except Pending as pending:
        working = Note(_("Comparing the models, then testing the search against chance…"))
        raise Pending(pending.progress, Notes([*leaks, working])) from None
    tone: Tone = "good" if skill.claimed else "bad"
    answer = [sentences.headline(found, comparison(s)), skill.sentence]
    first, second = answer if skill.claimed else answer[::-1]
    items = [
        *leaks,
        Note(first, _("Answer.") if skill.claimed else _("Careful."), tone),
        Note(second),
    ]
    if skill.claimed and (rule := threshold(s)):
        items.append(Note(rule.sentence))
    gap = sentences.shuffled(found, comparison(s))
    return Notes([*items, *([Note(gap)] if gap else [])])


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
                _("The test set is sealed."),
                action=Field("button", "open", _("Open the test set")),
            )
        ]
    )


def open_test(s: YourDataSettings, key: str, text: str) -> Changes:
    if choices.opening(s) not in choices.openings(s):
        choices.openings(s).append(choices.opening(s))
    return {}


def put_back(s: YourDataSettings, key: str, text: str) -> Changes:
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
            f"{each.code}:",
            "bad",
            each.rule,
            Field("button", str(at), _("Take literally")) if each.code == "missing_code" else None,
        )
        for at, each in enumerate(found.findings + compared.findings)
        if each.code != "leak"
    ]
    choice = Note(sentences.choice(found, compared, stages.skill(study_cache(s), compared)))
    texts = [sentences.design(found), *sentences.notes(found, compared)]
    credit = [] if s.table == choices.OWN else [_("{text}.", text=source(s).name)]
    return Notes([choice, *items, *map(Note, texts + credit)], _("Checks and notes"))


def diagnosis(s: YourDataSettings) -> Verdict:
    advice = study(s).advice
    tone: Tone = "good" if advice.verdict == "fits well" else "bad"
    label = _("{text}.", text=capitalized(FIT_NAMES[advice.verdict]))
    return Verdict(label, advice.sentence, _("Tried on {model}.", model=advice.trial.label), tone)


def remedies(s: YourDataSettings) -> Content:
    if not (advice := study(s).advice).remedies:
        return Notes([Note(_("With so little to learn from, no remedy could be tried."))])
    return charts.remedy_chart(plan(s), advice)


def remedy_table(s: YourDataSettings) -> Table:
    return Table(*sentences.remedy_table(plan(s), study(s).advice), _("What was tried"), words=2)


def more_rows(s: YourDataSettings) -> Chart:
    return charts.learning_chart(plan(s), study(s).advice.curve)
