"""The study's stages as background jobs, each kept for as long as what it was made from."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from genlab import analysis
from genlab.analysis import (
    Advice,
    Comparison,
    FinalModel,
    Grouping,
    Opened,
    Options,
    Plan,
    Setting,
    Skill,
    Trial,
    structure,
)
from genlab.analysis.new_rows import new_levels, read_like
from genlab.analysis.options import Task
from genlab.analysis.target import infer_task
from genlab.data import Dataset, load
from genlab.errors import InputError
from genlab.evaluation.learning_curve import LearningCurve
from genlab.evaluation.sweep import Sweep
from genlab.language import _, translate
from genlab.runtime.cache import Store, cached
from genlab.runtime.jobs import background, report, report_partial
from genlab.runtime.session import File
from genlab.tables import AmbiguityError, Reading, read, sheet_names, tidy

LESSON_ROWS = 500  # as many as the lessons' own Rows sliders reach


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    reading: Reading

    @property
    def columns(self) -> list[str]:
        return list(self.reading.roles)


@dataclass(eq=False)
class Bench:
    """A plan, and all that has been worked out on it."""

    plan: Plan
    store: Store = field(default_factory=Store)
    drawn: bool = False  # the Sliders view has had its first charts


# A reading's notes are sentences, and so is much of what is worked out from it. Every later stage
# is keyed by its source, so `spoken`, the request's language, keeps all of them apart.
@cached
def built_in(name: str, spoken: str) -> Source:
    data = load(name)
    frame, target = pd.DataFrame(data.X, columns=list(map(str, data.columns))), str(data.target)
    frame[target] = np.array(data.classes)[data.y] if data.classes else data.y
    return Source(
        translate(data.credit), tidy(frame, {target: "category"} if data.classes else None)
    )


@background
def uploaded(
    file: File, spoken: str, roles: tuple[tuple[str, Any], ...] = (), **options: Any
) -> Source:
    try:
        return Source(file.name, read(file.content, roles=dict(roles), **options))
    except AmbiguityError as doubt:  # it names a keyword, and the page has a menu instead
        menu = _("in the view “The table”, under Reading")
        raise InputError(re.sub(rf"{doubt.option}=[^)）]*", menu, str(doubt))) from None


@background
def like(file: File, first: Source) -> Source:
    return Source(file.name, read_like(file.content, first.reading))


@cached
def about_rows(bench: Bench, new: Source) -> list[str]:
    return [*new.reading.notes, *new_levels(bench.plan, new.reading.frame)]


@cached
def sheets(file: File) -> tuple[str, ...]:
    """Known even when the sheet first tried cannot be read, so that another can be chosen."""
    try:
        return sheet_names(file.content)
    except ValueError:  # reading it says why
        return ()


@cached
def task_of(source: Source, target: str) -> Task:
    return infer_task(source.reading.frame[target], source.reading.roles[target])


@background
def groupings(source: Source, target: str) -> list[Grouping]:
    roles = {name: role for name, role in source.reading.roles.items() if name != target}
    return structure.groupings(source.reading.frame, roles)[0]


@cached
def recast(source: Source, roles: tuple[tuple[str, Any], ...]) -> Source:
    return Source(source.name, tidy(source.reading.frame, source.reading.roles | dict(roles)))


@background
def planned(source: Source, options: Options) -> Bench:
    return Bench(analysis.make_plan(source.reading, options, progress=report))


@cached
def dealt(bench: Bench, folds: int) -> Bench:
    return Bench(bench.plan.dealt(folds))


@background
def compared(bench: Bench) -> Comparison:
    return analysis.compare(bench.plan, progress=report, partial=report_partial)


@background
def skill(bench: Bench, comparison: Comparison) -> Skill:
    return analysis.skill(bench.plan, comparison, progress=report)


@background
def advice(bench: Bench, comparison: Comparison, found: Skill) -> Advice:
    return analysis.remedies(bench.plan, comparison, found, progress=report)


@background
def opened(bench: Bench, setting: Setting) -> Opened:
    return analysis.open_test(bench.plan, setting, progress=report)


@background
def final(bench: Bench, setting: Setting) -> FinalModel:
    return analysis.final_model(bench.plan, setting)


@background
def swept(bench: Bench, kind: str, penalty: str | None) -> Sweep:
    if kind == "neighbors":
        return analysis.neighbor_sweep(bench.plan, progress=report)
    return analysis.linear_sweep(bench.plan, penalty, progress=report)


@background
def tried(bench: Bench, settings: tuple[Setting, ...]) -> dict[Setting, Trial]:
    trials = analysis.try_settings(bench.plan, settings, progress=report)
    return {trial.setting: trial for trial in trials}


@background
def learned(bench: Bench, trials: tuple[Trial, ...]) -> dict[Setting, LearningCurve]:
    return analysis.learning(bench.plan, trials, progress=report)


@cached
def for_lessons(bench: Bench) -> Dataset | None:
    """None where the table has too little for a lesson."""
    try:
        data = analysis.numeric_view(bench.plan, rows=LESSON_ROWS)[0]
    except ValueError:
        return None
    return data if len(data) >= 20 else None
