"""The table and the study that the page's settings stand for.

Only this file reads the viewer's session.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from genlab import analysis
from genlab.analysis import Comparison, ModelSetting, ModelTrial, Plan, Study, Threshold
from genlab.analysis.explain import Column, Explanation, WhatIf
from genlab.analysis.explain.columns import column_named
from genlab.analysis.thresholds import rarest_class
from genlab.data import course
from genlab.errors import InputError
from genlab.language import _, language, lazy_gettext
from genlab.lessons.your_data import stages
from genlab.lessons.your_data.course import file_of
from genlab.lessons.your_data.stages import Source, StudyCache
from genlab.lessons.your_data.uploads import READING_SETTINGS, STUDY_SETTINGS, StudyFile
from genlab.runtime.session import File, current_session
from genlab.settings import OWN, once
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


def own_file(s: YourDataSettings) -> File | None:
    return upload("file") if s.table == OWN else None


def saved_file(s: YourDataSettings) -> StudyFile | None:
    return file if isinstance(file := own_file(s), StudyFile) else None


def study_settings(s: YourDataSettings) -> dict[str, str]:
    """Those that decide the study, as a link spells them."""
    return {name: s.declared[name].text(getattr(s, name)) for name in STUDY_SETTINGS}


def detected_source(s: YourDataSettings, **more: Any) -> Source:
    """Before any role is corrected."""
    if s.table in course.TABLES:
        return stages.read_upload(file_of(course.TABLES[s.table]), language(), **more)
    if not (file := own_file(s)):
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
    return stages.sheets(file) if (file := own_file(s)) else ()


@once
def source(s: YourDataSettings) -> Source:
    return _corrected(s, s.roles)


def _corrected(s: YourDataSettings, corrections: dict[int, str]) -> Source:
    guessed = detected_source(s)
    names = guessed.columns
    roles = tuple(
        (names[at], role)
        for at, role in sorted(corrections.items())
        if at < len(names) and role in ROLES
    )
    if not roles:
        return guessed
    if s.table in BUILT_IN:
        return stages.with_roles(guessed, roles)
    return detected_source(s, roles=roles)


def target(s: YourDataSettings) -> str:
    return source(s).columns[int(s.target)]


def listed_columns(s: YourDataSettings) -> list[tuple[int, str]]:
    """The columns on the current page of a list, with their positions."""
    return list(enumerate(source(s).columns))[s.first - 1 :][:PAGE]


def has_classes(s: YourDataSettings) -> bool:
    if s.task != AUTO:
        return s.task == "classification"
    return detected_task(s) == "classification"


def detected_task(s: YourDataSettings) -> str:
    return stages.task_of(source(s), target(s), int(s.target) in s.literal)


def _planned(s: YourDataSettings, *, what_if: bool) -> StudyCache:
    """Before the rows are split into folds."""
    # With the target in another role, the two studies' scores could not be compared.
    of_target = {at: role for at, role in s.roles.items() if at == int(s.target)}
    table = source(s) if what_if else _corrected(s, of_target)
    names = table.columns
    predicted = names[int(s.target)]

    def marked(use: str) -> tuple[str, ...]:
        chosen = (names[at] for at in sorted(s.use) if s.use[at] == use and at < len(names))
        return tuple(name for name in chosen if name != predicted)

    fields = {"keep": marked("yes"), "standardize": s.standardize}
    fields["literal"] = tuple(names[at] for at in sorted(s.literal) if at < len(names))
    if file := saved_file(s):  # the test set stays the same
        options = file.saved.study.plan.options
        fields |= {"seed": options.seed, "test_share": options.test_share}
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
    """The study of all rows and columns, read, split and scored as the table suggests."""
    return stages.with_folds(_planned(s, what_if=False), s.folds)


@once
def study_cache(s: YourDataSettings) -> StudyCache:
    """The study that is shown. The viewer's own table is then on offer in the lessons too."""
    file = saved_file(s)
    unchanged = file and study_settings(s) == file.settings
    found = stages.reopened(file) if file and unchanged else _planned(s, what_if=True)
    if s.table == OWN:
        session = current_session()
        session.for_lessons = stages.lesson_data(found)
        session.why_not = partial(_why_not, bool(session.for_lessons))
    return found if unchanged else stages.with_folds(found, s.folds)


def _why_not(usable: bool, classes: Sequence[int]) -> str:
    """Why a lesson that takes these numbers of classes (0 for a number) lacks "Your table"."""
    if not classes:
        return _("Your table is not offered: this lesson needs data of its own.")
    if not usable:
        return _("Your table is not offered: it has under 20 complete rows of numeric columns.")
    if 0 in classes:
        return _("Your table is not offered: this lesson needs a number as the target.")
    return _(
        "Your table is not offered: this lesson needs a target with at most {count} classes.",
        count=max(classes),
    )


def plan(s: YourDataSettings) -> Plan:
    return study_cache(s).plan


def comparison(s: YourDataSettings) -> Comparison:
    return stages.compare(study_cache(s))


def chosen(s: YourDataSettings) -> ModelTrial:
    return stages.chosen(study_cache(s), comparison(s))


@once
def what_if(s: YourDataSettings) -> WhatIf:
    """The recommended model, with its explanation."""
    return stages.what_if(study_cache(s), chosen(s), comparison(s).baseline)


def explanation(s: YourDataSettings) -> Explanation:
    return what_if(s).explanation


def column(s: YourDataSettings) -> Column:
    """The column whose effect is shown."""
    if not (columns := explanation(s).columns):
        raise InputError(_("The model uses no column, so there is nothing to change."))
    return columns[0] if s.column == AUTO else column_at(s, s.column)


def column_at(s: YourDataSettings, position: str) -> Column:
    return column_named(explanation(s).columns, source(s).columns[int(position)])


def slider_setting(s: YourDataSettings) -> ModelSetting:
    logged = s.log_target and stages.can_log(study_cache(s))
    match s.model:
        case "neighbors":
            return ModelSetting("neighbors", k=s.k, p=s.p)
        case "kernel":
            kernel = ModelSetting("kernel", gamma=s.gamma, alpha=float(s.kernel_alpha))
            return replace(kernel, weighted=s.weighted, log_target=logged)
        case "forest":
            return ModelSetting("forest", leaf_rows=s.leaf_rows)
        case "boosting":
            return ModelSetting("boosting", leaves=s.leaves)
        case "blend" | "baseline":  # which the comparison has put together
            for trial in comparison(s).trials:
                if trial.setting.kind == s.model:
                    return trial.setting
            raise InputError(_("There is no blend: on this table, one model takes all the weight."))
    if s.penalty == "none":
        return ModelSetting("linear", s.degree, log_target=logged)
    strength = s.C if has_classes(s) else s.alpha
    return ModelSetting("linear", s.degree, s.penalty, strength, log_target=logged)


def openings(s: YourDataSettings) -> list[Any]:
    """The different studies with which this table's test set has been opened for this target."""
    table = hash(file.content) if (file := own_file(s)) else s.table
    found = current_session().openings.setdefault((table, plan(s).target), [])
    if (file := saved_file(s)) and (kept := file.saved.study).plan.target == plan(s).target:
        last = _opening(kept.plan, file.settings, kept.flag_from)
        found += [last] * (kept.test is not None and last not in found)
        found += [None] * (kept.openings - len(found))  # with settings that the file does not hold
    return found


def opening(s: YourDataSettings) -> Any:
    return _opening(plan(s), study_settings(s), flag_from(s))


def _opening(plan: Plan, settings: dict[str, str], flag: float | None) -> int:
    """What makes one opening differ from another."""
    reading = (settings[name] for name in READING_SETTINGS)
    return hash((plan.options, *plan.roles.items(), *reading, flag))


def test(s: YourDataSettings) -> analysis.HoldoutResult | None:
    if opening(s) not in openings(s):
        return None
    return stages.open_test(study_cache(s), chosen(s).setting)


def study(s: YourDataSettings) -> Study:
    compared = stages.compare(cache := study_cache(s))
    skill = stages.skill(cache, compared)
    advice = stages.advice(cache, compared, skill)
    opened = test(s), len(openings(s))
    return Study(cache.plan, compared, skill, advice, *opened, flag_from(s), explanation(s))


def flag_from(s: YourDataSettings) -> float | None:
    """The Threshold slider's value; None where it is hidden, or rests at the rounded base rate."""
    if not (found := plan(s)).imbalanced:
        return None
    return None if math.isclose(s.threshold, rarest_class(found)[1], rel_tol=1e-3) else s.threshold


def threshold(s: YourDataSettings, trial: ModelTrial | None = None) -> Threshold | None:
    """The rule in force for a trial; by default, for the recommended model."""
    return analysis.active_threshold(plan(s), trial or chosen(s), flag_from(s))
