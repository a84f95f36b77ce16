"""The study's stages as background jobs, each kept for as long as what it was made from.

All of them take plain arguments: `choices` turns the page's settings into those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from genlab import analysis
from genlab.analysis import (
    Advice,
    Comparison,
    CurvePoint,
    FinalModel,
    Grouping,
    HoldoutResult,
    ModelSetting,
    ModelTrial,
    Options,
    Plan,
    Skill,
)
from genlab.analysis.new_rows import read_rows
from genlab.analysis.planning import structure
from genlab.analysis.planning.missing_codes import find_codes, without_codes
from genlab.analysis.planning.options import MIN_ROWS, Task
from genlab.analysis.planning.target import infer_task
from genlab.analysis.text.wording import quoted
from genlab.data import Dataset, load
from genlab.errors import InputError
from genlab.evaluation.grid import as_typed
from genlab.evaluation.sweep import Sweep
from genlab.language import _, translate
from genlab.runtime.cache import Store, cached
from genlab.runtime.jobs import background, report, report_partial
from genlab.runtime.session import File
from genlab.tables import AmbiguityError, Reading, read, sheet_names, tidy
from genlab.teaching.controls import ALPHA

LESSON_ROWS = 500  # as many as the lessons' own Rows sliders reach


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    reading: Reading
    answers: dict[str, Any] = field(default_factory=dict)  # what the viewer said about reading it

    @property
    def columns(self) -> list[str]:
        return list(self.reading.roles)


@dataclass(eq=False)
class StudyCache:
    """A plan, and all that has been worked out on it."""

    plan: Plan
    store: Store = field(default_factory=Store)
    has_trial: bool = False  # the Sliders view has had its first trial


# A reading's notes are sentences, and so is much of what is worked out from it. Every later stage
# is keyed by its source, so `lang`, the request's language, keeps all of them apart.
@cached
def built_in(name: str, lang: str) -> Source:
    data = load(name)
    frame, target = pd.DataFrame(data.X, columns=list(map(str, data.columns))), str(data.target)
    frame[target] = np.array(data.classes)[data.y] if data.classes else data.y
    return Source(
        translate(data.credit), tidy(frame, {target: "category"} if data.classes else None)
    )


@background
def read_upload(
    file: File, lang: str, roles: tuple[tuple[str, Any], ...] = (), **options: Any
) -> Source:
    try:
        return Source(file.name, read(file.content, roles=dict(roles), **options), options)
    except AmbiguityError as doubt:
        text = _(
            "{question} Say which in the view “The table”, under Reading.", question=doubt.question
        )
        raise InputError(text) from None


def rewrite_request(doubt: AmbiguityError) -> InputError:
    """For a doubt that no control settles."""
    return InputError(
        _("{question} Write it in a way that leaves no doubt.", question=doubt.question)
    )


@background
def read_new_rows(file: File, first: Source, cache: StudyCache, **options: Any) -> Reading:
    try:
        return read_rows(cache.plan, file.content, first.answers, **options)
    except AmbiguityError as doubt:
        text = _("{question} Say which under Second file.", question=doubt.question)
        raise InputError(text) from None


def check_opens(file: File) -> None:
    """Raise the reader's refusal, unless an answer, a sheet or an encoding may overcome it."""
    try:
        read(file.content)
    except AmbiguityError:
        return
    except InputError as refusal:
        if isinstance(refusal.__context__, UnicodeError) or len(_sheets(file)) > 1:
            return
        raise


@cached
def sheets(file: File) -> tuple[str, ...]:
    """Known even when the sheet first tried cannot be read, so that another can be chosen."""
    return _sheets(file)


def _sheets(file: File) -> tuple[str, ...]:
    try:
        return sheet_names(file.content)
    except InputError:  # reading it says why
        return ()


@cached
def task_of(source: Source, target: str, literal: bool) -> Task:
    frame, role = source.reading.frame[[target]], source.reading.roles[target]
    if role == "numeric" and not literal:
        frame = without_codes(frame, find_codes(frame, [target]))
    return infer_task(frame[target], role)


@background
def groupings(source: Source, target: str) -> list[Grouping]:
    roles = {name: role for name, role in source.reading.roles.items() if name != target}
    return structure.groupings(source.reading.frame, roles)[0]


@cached
def with_roles(source: Source, roles: tuple[tuple[str, Any], ...]) -> Source:
    return Source(source.name, source.reading.with_roles(dict(roles)))


@cached
def study_options(target: str, **fields: Any) -> Options:
    """A request asks for these dozens of times, and checking them is slow."""
    return Options(target, **fields)


@cached
def with_share(cache: StudyCache, share: float) -> Options:
    """The plan's options, for only a share of its rows."""
    return replace(cache.plan.options, max_rows=max(round(share * len(cache.plan.rows)), MIN_ROWS))


@background
def make_plan(source: Source, options: Options) -> StudyCache:
    return StudyCache(analysis.make_plan(source.reading, options, progress=report))


@cached
def with_folds(cache: StudyCache, folds: int) -> StudyCache:
    return StudyCache(cache.plan.with_folds(folds))


@background
def compare(cache: StudyCache) -> Comparison:
    return analysis.compare(cache.plan, progress=report, partial=report_partial)


@background
def skill(cache: StudyCache, comparison: Comparison) -> Skill:
    return analysis.skill(cache.plan, comparison, progress=report)


@background
def advice(cache: StudyCache, comparison: Comparison, found: Skill) -> Advice:
    return analysis.remedies(cache.plan, comparison, found, progress=report)


@background
def open_test(cache: StudyCache, setting: ModelSetting) -> HoldoutResult:
    return analysis.open_test(cache.plan, setting, progress=report)


@background
def final_model(cache: StudyCache, setting: ModelSetting) -> FinalModel:
    return analysis.final_model(cache.plan, setting)


def slider_sweep(cache: StudyCache, setting: ModelSetting) -> Sweep:
    """All values of the sliders of the setting's kind and penalty."""
    plan = cache.plan
    if not np.ptp(plan.y[plan.folds.scored]):
        raise InputError(
            _(
                "{column} is the same in all validation rows, so settings cannot be compared.",
                column=quoted(plan.target),
            )
        )
    if not cache.has_trial:  # on new folds, the sweep would hold up the trial's quicker charts
        slider_trial(cache, setting)
        cache.has_trial = True
    return _sweep(cache, setting.kind, setting.penalty)


def slider_trial(cache: StudyCache, setting: ModelSetting) -> ModelTrial:
    return _trials(cache, _slider_path(cache, setting))[setting]


def slider_learning_curve(cache: StudyCache, setting: ModelSetting) -> list[CurvePoint]:
    trials = _trials(cache, _slider_path(cache, setting))
    return _learning_curves(cache, tuple(trials.values()))[setting]


@cached
def _slider_path(cache: StudyCache, setting: ModelSetting) -> tuple[ModelSetting, ...]:
    """The setting, and those that the next steps of its slider will ask for."""
    if not (plan := cache.plan).inputs:
        raise InputError(
            _("No column is left to predict from: put one back in the view “What if”.")
        )
    values: Sequence[float] = ()
    if setting.kind == "neighbors":
        values = range(1, analysis.neighbor_counts(plan)[-1] + 1)
    elif setting.penalty:
        grid = analysis.strengths(plan, setting.penalty)
        steps = np.arange(np.log10(grid[0]), np.log10(grid[-1]), ALPHA.step)
        values = sorted({*grid, *as_typed(10**steps)})
    return analysis.path_settings(plan, setting, values)


@background
def _sweep(cache: StudyCache, kind: str, penalty: str | None) -> Sweep:
    if kind == "neighbors":
        return analysis.neighbor_sweep(cache.plan, progress=report)
    return analysis.linear_sweep(cache.plan, penalty, progress=report)


@background
def _trials(
    cache: StudyCache, settings: tuple[ModelSetting, ...]
) -> dict[ModelSetting, ModelTrial]:
    trials = analysis.try_settings(cache.plan, settings, progress=report)
    return {trial.setting: trial for trial in trials}


@background
def _learning_curves(
    cache: StudyCache, trials: tuple[ModelTrial, ...]
) -> dict[ModelSetting, list[CurvePoint]]:
    return analysis.learning_curves(cache.plan, trials, progress=report)


@cached
def lesson_data(cache: StudyCache) -> Dataset | None:
    """None where the table has too little for a lesson."""
    try:
        data = analysis.numeric_view(cache.plan, rows=LESSON_ROWS)
    except InputError:
        return None
    return data if len(data) >= 20 else None
