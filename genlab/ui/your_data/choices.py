"""The table and the study that the page's settings stand for."""

import math
from dataclasses import replace
from typing import Any

from genlab import analysis
from genlab.analysis import Options, Plan, Study, Threshold, Trial
from genlab.analysis.options import MIN_ROWS
from genlab.analysis.thresholds import rarest
from genlab.language import language, lazy_gettext
from genlab.settings import Values
from genlab.tables import ROLES
from genlab.ui.common import OWN
from genlab.ui.your_data import stages
from genlab.ui.your_data.stages import Bench, Source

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
        {
            name.lower(): (name, name)
            for name in [
                "UTF-8",
                "UTF-16",
                "cp1252",
                "cp1250",
                "cp1251",
                "GB18030",
                "Big5",
                "Shift_JIS",
            ]
        },
    ),
}


def as_guessed(s: Values, **more: Any) -> Source:
    """Before any role is corrected."""
    if s.table != OWN:
        return stages.built_in(s.table, language())
    given = {
        name: READING[name][1][getattr(s, name)][1] for name in READING if getattr(s, name) != AUTO
    }
    if s.sheet != AUTO:
        given["sheet"] = sheets(s)[int(s.sheet)]
    return stages.uploaded(s.session.files["file"], language(), **given, **more)


def sheets(s: Values) -> tuple[str, ...]:
    return stages.sheets(s.session.files["file"]) if s.table == OWN else ()


def source(s: Values) -> Source:
    guessed = as_guessed(s)
    names = guessed.columns
    roles = tuple(
        (names[at], role)
        for at, role in sorted(s.roles.items())
        if at < len(names) and role in ROLES
    )
    if not roles:
        return guessed
    return as_guessed(s, roles=roles) if s.table == OWN else stages.recast(guessed, roles)


def has_classes(s: Values) -> bool:
    task = stages.task_of(source(s), source(s).columns[int(s.target)]) if s.task == AUTO else s.task
    return task == "classification"


def _options(s: Values) -> Options:
    """Before any what-if, and before the rows are dealt into folds."""
    names = source(s).columns
    target = names[int(s.target)]
    keep = [names[at] for at, use in s.use.items() if use == "yes" and at < len(names)]
    task = None if s.task == AUTO else s.task
    return Options(target, task, keep=tuple(set(keep) - {target}), standardize=s.standardize)


def before(s: Values) -> Bench:
    """The study of all rows and columns, split and scored as the table suggests."""
    return stages.dealt(stages.planned(source(s), _options(s)), s.folds)


def bench(s: Values) -> Bench:
    """The study that is shown. A request asks for it dozens of times, so its values keep it."""
    if "bench" not in vars(s):
        vars(s)["bench"] = _bench(s)
    return s.bench


def _bench(s: Values) -> Bench:
    names, options = source(s).columns, _options(s)
    changes: dict[str, Any] = {}
    if dropped := {names[at] for at, use in s.use.items() if use == "no" and at < len(names)}:
        changes["drop"] = tuple(dropped - {options.target})
    if s.split != AUTO:
        kind, _, at = s.split.partition("-")
        changes |= {"split": kind, **({kind: names[int(at)]} if at else {})}
    if s.score != AUTO:
        changes["score"] = s.score
    options = replace(options, **changes)
    found = stages.planned(source(s), options)
    if s.share < 1:
        rows = max(round(s.share * len(found.plan.rows)), MIN_ROWS)
        found = stages.planned(source(s), replace(options, max_rows=rows))
    if s.table == OWN:
        s.session.for_lessons = stages.for_lessons(found)
    return stages.dealt(found, s.folds)


def plan(s: Values) -> Plan:
    return bench(s).plan


def openings(s: Values) -> list[Any]:
    """The different studies with which this table's test set has been opened for this target."""
    table = hash(s.session.files["file"].content) if s.table == OWN else s.table
    return s.session.openings.setdefault((table, plan(s).target), [])


def opening(s: Values) -> Any:
    """What makes one opening differ from another."""
    reading = s.sheet, *(getattr(s, name) for name in READING)
    return hash((plan(s).options, *plan(s).roles.items(), *reading, flag_from(s)))


def test(s: Values) -> analysis.Opened | None:
    if opening(s) not in openings(s):
        return None
    return stages.opened(bench(s), stages.compared(bench(s)).chosen.setting)


def study(s: Values) -> Study:
    comparison = stages.compared(found := bench(s))
    skill = stages.skill(found, comparison)
    advice = stages.advice(found, comparison, skill)
    return Study(found.plan, comparison, skill, advice, test(s), len(openings(s)), flag_from(s))


def flag_from(s: Values) -> float | None:
    """The Threshold slider's value; None where it is hidden, or rests at the rounded base rate."""
    if not plan(s).lopsided:
        return None
    return None if math.isclose(s.threshold, rarest(plan(s))[1], rel_tol=1e-3) else s.threshold


def flagging(s: Values, trial: Trial) -> Threshold | None:
    return analysis.flagging(plan(s), trial, flag_from(s))
