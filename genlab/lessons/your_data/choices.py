"""The table and the study that the page's settings stand for.

Only this file reads the viewer's session.
"""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from genlab import analysis
from genlab.analysis import Comparison, ModelSetting, ModelTrial, Plan, Study, Threshold
from genlab.analysis.thresholds import rarest_class
from genlab.language import language, lazy_gettext
from genlab.lessons.your_data import stages
from genlab.lessons.your_data.stages import Source, StudyCache
from genlab.runtime.session import File, current_session
from genlab.settings import OWN
from genlab.tables import ENCODINGS, ROLES, Reading

if TYPE_CHECKING:  # which imports this module
    from genlab.lessons.your_data.settings import YourDataSettings


AUTO = "auto"
PAGE = 40  # columns listed at a time
BUILT_IN: dict[str, str] = {
    "mpg": lazy_gettext("Auto MPG"),
    "diabetes": lazy_gettext("Diabetes"),
    "penguins": lazy_gettext("Penguins"),
    "iris": lazy_gettext("Iris"),
    "cancer": lazy_gettext("Breast cancer"),
    "digits": lazy_gettext("Digits"),
}
# For each keyword of `read`: its label, and each value in the URL with its label and its meaning.
READING: dict[str, tuple[str, dict[str, tuple[str, Any]]]] = {
    "header": (
        lazy_gettext("Header"),
        {"none": (lazy_gettext("None"), None)}
        | {str(n): (lazy_gettext("Row {number}", number=n), n) for n in range(1, 51)},
    ),
    "separator": (
        lazy_gettext("Separator"),
        {
            "comma": (lazy_gettext("Comma"), ","),
            "semicolon": (lazy_gettext("Semicolon"), ";"),
            "tab": (lazy_gettext("Tab"), "\t"),
            "spaces": (lazy_gettext("Spaces"), " "),
            "bar": (lazy_gettext("Bar"), "|"),
        },
    ),
    "decimal": (lazy_gettext("Decimals"), {"point": ("1.5", "."), "comma": ("1,5", ",")}),
    "day_first": (
        lazy_gettext("Dates"),
        {"1": (lazy_gettext("Day first"), True), "0": (lazy_gettext("Month first"), False)},
    ),
    "year_first": (
        lazy_gettext("Short years"),
        {"1": (lazy_gettext("Year first"), True), "0": (lazy_gettext("Year last"), False)},
    ),
    "encoding": (
        lazy_gettext("Encoding"),
        # Links know Windows' Japanese code page by its usual name.
        {
            "shift_jis" if codec == "cp932" else codec: (name, codec)
            for codec, name in ENCODINGS.items()
        },
    ),
}
SECOND_READING = ("encoding", "decimal", "day_first", "year_first")  # and the sheet


def upload(control: str) -> File | None:
    """The file that the viewer has opened with that control."""
    return current_session().files.get(control)


def _own_file(s: YourDataSettings) -> File | None:
    return upload("file") if s.table == OWN else None


def detected_source(s: YourDataSettings, **more: Any) -> Source:
    """Before any role is corrected."""
    if not (file := _own_file(s)):
        return stages.built_in(s.table, language())
    return stages.read_upload(file, language(), **_answers(s, file, READING), **more)


def _answers(
    s: YourDataSettings, file: File, keywords: Iterable[str], prefix: str = ""
) -> dict[str, Any]:
    """The keywords of `read` that the menus with this prefix stand for."""
    chosen = {name: getattr(s, prefix + name) for name in keywords}
    given = {name: READING[name][1][key][1] for name, key in chosen.items() if key != AUTO}
    if (sheet := getattr(s, prefix + "sheet")) != AUTO:
        given["sheet"] = stages.sheets(file)[int(sheet)]
    return given


def new_rows(s: YourDataSettings, file: File) -> Reading:
    """The second file, read as the study's table was."""
    given = _answers(s, file, SECOND_READING, "second_")
    return stages.read_new_rows(file, source(s), study_cache(s), **given)


def sheets(s: YourDataSettings) -> tuple[str, ...]:
    return stages.sheets(file) if (file := _own_file(s)) else ()


def source(s: YourDataSettings) -> Source:
    guessed = detected_source(s)
    names = guessed.columns
    roles = tuple(
        (names[at], role)
        for at, role in sorted(s.roles.items())
        if at < len(names) and role in ROLES
    )
    if not roles:
        return guessed
    return detected_source(s, roles=roles) if s.table == OWN else stages.with_roles(guessed, roles)


def target(s: YourDataSettings) -> str:
    return source(s).columns[int(s.target)]


def listed_columns(s: YourDataSettings) -> list[tuple[int, str]]:
    """The columns on the current page of a list, with their positions."""
    return list(enumerate(source(s).columns))[s.first - 1 :][:PAGE]


def has_classes(s: YourDataSettings) -> bool:
    if s.task != AUTO:
        return s.task == "classification"
    return stages.task_of(source(s), target(s), int(s.target) in s.literal) == "classification"


def _planned(s: YourDataSettings, *, what_if: bool) -> StudyCache:
    """Before the rows are split into folds."""
    table = source(s)
    names = table.columns
    predicted = names[int(s.target)]

    def marked(use: str) -> tuple[str, ...]:
        chosen = (names[at] for at in sorted(s.use) if s.use[at] == use and at < len(names))
        return tuple(name for name in chosen if name != predicted)

    fields = {"keep": marked("yes"), "standardize": s.standardize}
    fields["literal"] = tuple(names[at] for at in sorted(s.literal) if at < len(names))
    if s.task != AUTO:
        fields["task"] = s.task
    if what_if:
        fields["drop"] = marked("no")
        if s.split != AUTO:
            kind, _, at = s.split.partition("-")
            fields |= {"split": kind, **({kind: names[int(at)]} if at else {})}
        if s.score != AUTO:
            fields["score"] = s.score
    found = stages.make_plan(table, stages.study_options(predicted, **fields))
    if what_if and s.share < 1:
        return stages.make_plan(table, stages.with_share(found, s.share))
    return found


def before(s: YourDataSettings) -> StudyCache:
    """The study of all rows and columns, split and scored as the table suggests."""
    return stages.with_folds(_planned(s, what_if=False), s.folds)


def study_cache(s: YourDataSettings) -> StudyCache:
    """The study that is shown. The viewer's own table is then on offer in the lessons too."""
    found = _planned(s, what_if=True)
    if s.table == OWN:
        current_session().for_lessons = stages.lesson_data(found)
    return stages.with_folds(found, s.folds)


def plan(s: YourDataSettings) -> Plan:
    return study_cache(s).plan


def comparison(s: YourDataSettings) -> Comparison:
    return stages.compare(study_cache(s))


def slider_setting(s: YourDataSettings) -> ModelSetting:
    if s.model == "neighbors":
        return ModelSetting("neighbors", k=s.k, p=s.p)
    if s.penalty == "none":
        return ModelSetting("linear", s.degree)
    return ModelSetting("linear", s.degree, s.penalty, s.C if has_classes(s) else s.alpha)


def openings(s: YourDataSettings) -> list[Any]:
    """The different studies with which this table's test set has been opened for this target."""
    table = hash(file.content) if (file := _own_file(s)) else s.table
    return current_session().openings.setdefault((table, plan(s).target), [])


def opening(s: YourDataSettings) -> Any:
    """What makes one opening differ from another."""
    reading = s.sheet, *(getattr(s, name) for name in READING)
    return hash((plan(s).options, *plan(s).roles.items(), *reading, flag_from(s)))


def test(s: YourDataSettings) -> analysis.HoldoutResult | None:
    if opening(s) not in openings(s):
        return None
    return stages.open_test(study_cache(s), comparison(s).chosen.setting)


def study(s: YourDataSettings) -> Study:
    compared = stages.compare(cache := study_cache(s))
    skill = stages.skill(cache, compared)
    advice = stages.advice(cache, compared, skill)
    return Study(cache.plan, compared, skill, advice, test(s), len(openings(s)), flag_from(s))


def flag_from(s: YourDataSettings) -> float | None:
    """The Threshold slider's value; None where it is hidden, or rests at the rounded base rate."""
    if not (found := plan(s)).imbalanced:
        return None
    return None if math.isclose(s.threshold, rarest_class(found)[1], rel_tol=1e-3) else s.threshold


def threshold(s: YourDataSettings, trial: ModelTrial | None = None) -> Threshold | None:
    """The rule in force for a trial; by default, for the recommended model."""
    return analysis.active_threshold(plan(s), trial or comparison(s).chosen, flag_from(s))
