"""The answer, the advice, and what can be taken away."""

from collections.abc import Callable
from typing import Any

from genlab import analysis, export
from genlab.analysis import Comparison, Trial, sentences
from genlab.analysis.remedy import FIT_NAMES
from genlab.analysis.wording import capital
from genlab.charts import study as charts
from genlab.charts.panels import Chart, Content, Field, Note, Notes, Table, Tone, Verdict
from genlab.language import _, later, say
from genlab.lessons.background import Pending
from genlab.settings import Values
from genlab.ui.your_data import choices, preview, stages
from genlab.ui.your_data.choices import bench, plan, source, study


def comparison(s: Values) -> Comparison:
    return stages.compared(bench(s))


def _so_far(s: Values, show: Callable[[Comparison], Content]) -> Content:
    """Show the models that are done while the rest are still running."""
    try:
        return show(comparison(s))
    except Pending as pending:
        partial = show(pending.partial) if isinstance(pending.partial, Comparison) else None
        raise Pending(pending.progress, partial) from None


def flagging(s: Values, trial: Trial) -> analysis.Threshold | None:
    """What the Threshold slider does, where the classes are lopsided."""
    if not plan(s).lopsided or trial.setting.kind == "baseline":
        return None
    found = analysis.at_threshold(plan(s), trial)
    # The slider starts at the base rate, rounded for showing.
    if abs(s.threshold - found.base_rate) > 1e-3 * found.base_rate:
        return analysis.at_threshold(plan(s), trial, s.threshold)
    return found


def threshold_notes(s: Values, trial: Trial) -> list[Note]:
    return [Note(found.sentence)] if (found := flagging(s, trial)) else []


def headline(s: Values) -> Notes:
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
        skill = stages.skill(bench(s), comparison(s))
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
    items += threshold_notes(s, comparison(s).chosen) if skill.claimed else []
    gap = sentences.shuffled(found, comparison(s))
    return Notes([*items, *([Note(gap)] if gap else [])])


def sealed(s: Values) -> Notes:
    count = len(choices.openings(s))
    if opened := choices.test(s):
        return Notes(
            [
                Note(
                    sentences.opened(plan(s), opened, count),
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


def open_test(s: Values, key: str, text: str) -> dict[str, Any]:
    if choices.opening(s) not in choices.openings(s):
        choices.openings(s).append(choices.opening(s))
    return {}


def put_back(s: Values, key: str, text: str) -> dict[str, Any]:
    return preview.put_back(s, int(key))


def models(s: Values) -> Content:
    return _so_far(s, lambda found: charts.comparison_chart(plan(s), found))


def model_table(s: Values) -> Content:
    return _so_far(
        s, lambda found: Table(*sentences.comparison_cells(plan(s), found), _("On the same folds"))
    )


def checks(s: Values) -> Notes:
    found, compared = plan(s), comparison(s)
    items = [
        Note(each.message, f"{each.code}:", "bad", each.rule)
        for each in found.findings + compared.findings
        if each.code != "leak"
    ]
    texts = [
        sentences.choice(found, compared),
        sentences.design(found),
        *sentences.notes(found, compared),
    ]
    credit = [] if s.table == choices.OWN else [_("{text}.", text=source(s).name)]
    return Notes([*items, *map(Note, texts + credit)], _("Checks and notes"))


def diagnosis(s: Values) -> Verdict:
    advice = study(s).advice
    tone: Tone = "good" if advice.verdict == "fits well" else "bad"
    label = _("{text}.", text=capital(FIT_NAMES[advice.verdict]))
    return Verdict(label, advice.sentence, _("Tried on {model}.", model=advice.trial.label), tone)


def remedies(s: Values) -> Content:
    if not (advice := study(s).advice).remedies:
        return Notes([Note(_("With so little to learn from, no remedy could be tried."))])
    return charts.remedy_chart(plan(s), advice)


def remedy_table(s: Values) -> Table:
    return Table(*sentences.remedy_cells(plan(s), study(s).advice), _("What was tried"), words=2)


def more_rows(s: Values) -> Chart:
    return charts.learning_chart(plan(s), study(s).advice.curve)


def _predictions(s: Values) -> bytes:
    if "second" not in s.desk.files:
        raise ValueError(_("Open the rows to predict first, at the left."))
    model = stages.final(bench(s), comparison(s).chosen.setting)
    frame = stages.like(s.desk.files["second"], source(s)).frame
    return export.predictions_csv(model, frame, flagging(s, comparison(s).chosen))


# For each file: its button, what it holds, and how it is made.
FILES: dict[str, tuple[str, str, Callable[[Values], bytes]]] = {
    "genlab-report.html": (
        later("Report"),
        later("The whole study as one page that opens anywhere, with no network."),
        lambda s: export.html_report(study(s), source=source(s).name).encode(),
    ),
    "genlab-scores.csv": (
        later("Scores"),
        later("Every model’s scores on the same folds."),
        lambda s: export.scores_csv(plan(s), comparison(s)),
    ),
    "genlab-remedies.csv": (
        later("Remedies"),
        later("What each remedy did."),
        lambda s: export.remedies_csv(study(s).advice),
    ),
    "genlab-out-of-fold.csv": (
        later("Out-of-fold predictions"),
        later("Each row’s prediction by a fit that never saw it."),
        lambda s: export.out_of_fold_csv(plan(s), comparison(s).chosen),
    ),
    "genlab-predictions.csv": (
        later("Predictions"),
        later("A second file’s rows, each with the recommended model’s prediction."),
        _predictions,
    ),
    "genlab-script.zip": (
        later("Script"),
        later(
            "Plain pandas and scikit-learn that reproduces the score, "
            "with the table as it was read."
        ),
        lambda s: export.script_bundle(plan(s), comparison(s).chosen, choices.test(s)),
    ),
}


def _about_second(s: Values) -> list[Note]:
    """How the second file was read: there too, nothing is changed silently."""
    if not (file := s.desk.files.get("second")):
        return []
    try:
        return [Note(note, file.name) for note in stages.like(file, source(s)).notes]
    except ValueError as problem:
        return [Note(str(problem), file.name, "bad")]


def files(s: Values) -> Notes:
    downloads = [
        Note(
            say(text),
            _("{text}.", text=label),
            action=Field("download", name, _("Download {file}", file=say(label).lower())),
        )
        for name, (label, text, _make) in FILES.items()
    ]
    return Notes(downloads + _about_second(s), _("Files"))
