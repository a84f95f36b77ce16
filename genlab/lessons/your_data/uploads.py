"""What an upload holds: a table, or a saved study with the settings that show it again."""

from dataclasses import dataclass

from genlab.analysis import Study, saved
from genlab.analysis.saved import SavedStudy
from genlab.errors import InputError
from genlab.runtime.session import File
from genlab.settings import Entries
from genlab.tables import AmbiguityError, read, sheet_names

# The settings that decide a study, each with its default as a link spells it.
READING_SETTINGS = dict.fromkeys(
    ("sheet", "header", "separator", "decimal", "day_first", "year_first", "encoding"), "auto"
)
STUDY_SETTINGS = {
    **READING_SETTINGS,
    **dict.fromkeys(("task", "split", "score"), "auto"),
    **dict.fromkeys(("target", "roles", "use", "literal"), ""),
    **{"folds": "5", "share": "1", "standardize": "1"},
}


@dataclass(frozen=True, eq=False)
class StudyFile(File):
    """A saved study. With `is_original`, the content is the file that its table was read from."""

    saved: SavedStudy
    is_original: bool
    settings: dict[str, str]  # all of `STUDY_SETTINGS`

    def link(self) -> dict[str, str]:
        """The settings that the page is to take."""
        flag = self.saved.study.flag_from
        return (
            self.settings | {"view": "answer"} | ({} if flag is None else {"threshold": f"{flag}"})
        )


def opened(file: File) -> File:
    """The file to keep. Raises the reader's refusal, unless one of the controls may overcome it."""
    if saved.is_saved_study(file.content):
        return _study_file(file)
    try:
        read(file.content)
    except AmbiguityError:
        pass
    except InputError as refusal:
        if not isinstance(refusal.__context__, UnicodeError) and len(sheets(file)) < 2:
            raise
    return file


def sheets(file: File) -> tuple[str, ...]:
    try:
        return sheet_names(file.content) if is_table(file) else ()
    except InputError:  # reading it says why
        return ()


def is_table(file: File) -> bool:
    """Whether the file's content is to be read as a table."""
    return not isinstance(file, StudyFile) or file.is_original


def _study_file(file: File) -> StudyFile:
    found = saved.from_bytes(file.content)
    given = {name: str(text) for name, text in found.settings.items() if name in STUDY_SETTINGS}
    # Without the page's settings, nothing says how the original was read.
    original = found.original if given else None
    if original is None:  # the stored table has its roles already
        given = {name: text for name, text in given.items() if name == "share"}
    settings = STUDY_SETTINGS | _settings_of(found.study) | given
    content = file.content if original is None else original
    return StudyFile(found.name or file.name, content, found, original is not None, settings)


def _settings_of(study: Study) -> dict[str, str]:
    """A study's options, as far as the page has controls for them."""
    options, place = study.plan.options, {name: at for at, name in enumerate(study.plan.roles)}
    use = {place[name]: "yes" for name in options.keep} | {place[n]: "no" for n in options.drop}
    split: str = options.split or "auto"
    if (column := options.group or options.time) is not None:
        split = f"{'group' if options.group else 'time'}-{place[column]}"
    entries = Entries("", {})
    return {
        "target": str(place[options.target]),
        "task": options.task or "auto",
        "split": split,
        "score": options.score or "auto",
        "use": entries.text(use),
        "literal": entries.text({place[name]: "yes" for name in options.literal}),
        "folds": str(options.folds),
        "standardize": str(int(options.standardize)),
    }
