"""What can be taken away."""

from collections.abc import Callable

from genlab import export
from genlab.analysis import saved
from genlab.charts.panels import Field, Note, Notes
from genlab.errors import InputError
from genlab.export.sheets import new_rows_csv
from genlab.language import _, lazy_gettext, translate
from genlab.lessons.your_data import choices, stages
from genlab.lessons.your_data.choices import (
    comparison,
    plan,
    source,
    study,
    study_cache,
    threshold,
    upload,
)
from genlab.lessons.your_data.preview import how_read
from genlab.lessons.your_data.settings import YourDataSettings
from genlab.lessons.your_data.uploads import is_table


def _predictions(s: YourDataSettings) -> bytes:
    if not (file := upload("second")):
        raise InputError(_("Open the rows to predict first, at the left."))
    model = stages.model_of_all_rows(study_cache(s), choices.chosen(s).setting)
    rows = choices.new_rows(s, file)
    return new_rows_csv(plan(s), model, rows, threshold(s), choices.explanation(s))


def _saved(s: YourDataSettings) -> bytes:
    file, table = choices.own_file(s), source(s)
    original = file.content if file and is_table(file) else None
    return saved.to_bytes(study(s), table.name, original, choices.study_settings(s), table.answers)


# For each file: its button, what it holds, and how it is made.
FILES: dict[str, tuple[str, str, Callable[[YourDataSettings], bytes]]] = {
    "genlab-report.html": (
        lazy_gettext("Report"),
        lazy_gettext("The whole study as one page that opens anywhere, with no network."),
        lambda s: export.html_report(study(s), source=source(s).name).encode(),
    ),
    "study.genlab": (
        lazy_gettext("Study"),
        lazy_gettext(
            "Open it here another day, with your corrections, settings and results. "
            "It contains the data: share it only with people who may see the table."
        ),
        _saved,
    ),
    "genlab-scores.csv": (
        lazy_gettext("Scores"),
        lazy_gettext("Every model’s scores on the same folds."),
        lambda s: export.scores_csv(plan(s), comparison(s)),
    ),
    "genlab-remedies.csv": (
        lazy_gettext("Remedies"),
        lazy_gettext("What each remedy did."),
        lambda s: export.remedies_csv(study(s).advice),
    ),
    "genlab-out-of-fold.csv": (
        lazy_gettext("Out-of-fold predictions"),
        lazy_gettext("Each row’s prediction by a fit that never saw it."),
        lambda s: export.out_of_fold_csv(plan(s), choices.chosen(s), threshold(s)),
    ),
    "genlab-predictions.csv": (
        lazy_gettext("Predictions"),
        lazy_gettext("A second file’s rows, each with the recommended model’s prediction."),
        _predictions,
    ),
    "genlab-script.zip": (
        lazy_gettext("Script"),
        lazy_gettext(
            "Plain pandas and scikit-learn that reproduces the score, "
            "with the table as it was read."
        ),
        lambda s: export.script_bundle(plan(s), choices.chosen(s), choices.test(s), threshold(s)),
    ),
}


def _about_second(s: YourDataSettings) -> list[Note]:
    """How the second file was read: there too, nothing is changed silently."""
    if not (file := upload("second")):
        return []
    label = _("{label}:", label=file.name)
    try:
        reading = choices.new_rows(s, file)
    except InputError as problem:
        return [Note(str(problem), label, "bad")]
    return [Note(note, label) for note in (how_read(reading), *reading.notes)]


def files(s: YourDataSettings) -> Notes:
    downloads = [
        Note(
            translate(text),
            _("{text}.", text=label),
            action=Field("download", name, _("Download {file}", file=translate(label).lower())),
        )
        for name, (label, text, _make) in FILES.items()
    ]
    return Notes(downloads + _about_second(s), _("Files"))
