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
    Study,
)
from genlab.analysis.explain import Change, Effect, Explanation, Shift, WhatIf, errors, explain
from genlab.analysis.explain.importance import Importance
from genlab.analysis.new_rows import read_rows
from genlab.analysis.planning import structure
from genlab.analysis.planning.missing_codes import find_codes, without_codes
from genlab.analysis.planning.options import MIN_ROWS, Task
from genlab.analysis.planning.target import CLASS_NAME, infer_task
from genlab.analysis.search.estimators.log_target import is_skewed
from genlab.analysis.search.sweeps import parameter_sweep, parameters_of
from genlab.analysis.text.wording import quoted
from genlab.analysis.thresholds import rarest_class
from genlab.arrays import Ints
from genlab.data import Dataset, load
from genlab.errors import InputError
from genlab.evaluation.grid import as_typed
from genlab.evaluation.sweep import Sweep
from genlab.language import _, translate
from genlab.lessons.your_data import uploads
from genlab.lessons.your_data.uploads import StudyFile
from genlab.runtime.cache import Store, cached
from genlab.runtime.jobs import background, report, report_partial
from genlab.runtime.session import File
from genlab.tables import AmbiguityError, Reading, read, tidy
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
    saved: Study | None = None  # whose results need not be worked out again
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
    if isinstance(file, StudyFile) and not file.is_original:
        plan = file.saved.study.plan
        return Source(file.name, tidy(plan.frame, plan.roles | dict(roles)), file.saved.reading)
    try:
        return Source(file.name, read(file.content, roles=dict(roles), **options), options)
    except AmbiguityError as doubt:
        text = _(
            "{question} Say which in the view “The table”, under Reading.", question=doubt.question
        )
        raise InputError(text) from None


def usual_target(reading: Reading) -> int:
    """The position of the column to predict, unless someone chooses another."""
    names, roles = list(reading.roles), reading.roles.values()
    usable = [at for at, role in enumerate(roles) if role in ("numeric", "category")]
    named = [at for at in usable if CLASS_NAME.fullmatch(names[at])] if len(usable) < 200 else []
    return (named or usable or [0])[-1]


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


@cached
def sheets(file: File) -> tuple[str, ...]:
    """Known even when the sheet first tried cannot be read, so that another can be chosen."""
    return uploads.sheets(file)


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


@cached
def reopened(file: StudyFile) -> StudyCache:
    return StudyCache(file.saved.study.plan, file.saved.study)


@background
def compare(cache: StudyCache) -> Comparison:
    if cache.saved:
        return cache.saved.comparison
    return analysis.compare(cache.plan, progress=report, partial=report_partial)


@cached
def chosen(cache: StudyCache, comparison: Comparison) -> ModelTrial:
    """Choosing takes milliseconds, which a slider's step cannot spare."""
    return comparison.chosen


@background
def skill(cache: StudyCache, comparison: Comparison) -> Skill:
    if cache.saved:
        return cache.saved.skill
    return analysis.skill(cache.plan, comparison, progress=report)


@background
def advice(cache: StudyCache, comparison: Comparison, found: Skill) -> Advice:
    if cache.saved:
        return cache.saved.advice
    return analysis.remedies(cache.plan, comparison, found, progress=report)


@background
def open_test(cache: StudyCache, setting: ModelSetting) -> HoldoutResult:
    if cache.saved and cache.saved.test:
        return cache.saved.test
    return analysis.open_test(cache.plan, setting, progress=report)


@background
def model_of_all_rows(cache: StudyCache, setting: ModelSetting) -> FinalModel:
    """For new rows only. It scores nothing, so it is no opening of the test set."""
    return analysis.final_model(cache.plan, setting, with_test=True)


@background
def what_if(cache: StudyCache, trial: ModelTrial, baseline: ModelTrial) -> WhatIf:
    model = analysis.final_model(cache.plan, trial.setting)
    if cache.saved and trial is cache.saved.comparison.chosen:
        return WhatIf(cache.plan, model, cache.saved.explained)
    found = explain(cache.plan, trial, baseline, model=model, progress=report)
    return WhatIf(cache.plan, model, found)


@cached
def first_look(cache: StudyCache, trial: ModelTrial, baseline: ModelTrial) -> Explanation:
    """The part of an explanation that needs no further fit: the errors of the held-out rows."""
    plan, cases = cache.plan, errors.sampled_cases(cache.plan, trial.predictions)
    return Explanation(
        target=plan.target,
        classes=plan.classes,
        rarest=plan.classes[rarest_class(plan)[0]] if plan.classes else None,
        columns=(),
        error=errors.typical_error(plan, trial, baseline),
        cases=cases,
        worst=errors.worst_cases(plan, trial.predictions),
        segments=(),
        importance=Importance(plan.score.name, (), (), rows=0, repeats=0),
        effects=(),
        ranges=None,
        calibration=None,
        ranking=None,
    )


@background
def effect(cache: StudyCache, model: WhatIf, column: str) -> Effect:
    return model.effect(column)


@background
def shift(cache: StudyCache, model: WhatIf, change: Change) -> Shift:
    return model.shift(change)


@cached
def quarters(cache: StudyCache, column: str) -> list[tuple[float, float]]:
    """The ends of up to four ranges of a column's numbers, each with about as many rows."""
    numbers = cache.plan.X[:, [each.column for each in cache.plan.inputs].index(column)]
    numbers = numbers[~np.isnan(numbers)]
    if len(distinct := np.unique(numbers)) <= 4:
        return [(value, value) for value in distinct.tolist()]
    part = np.searchsorted(np.quantile(numbers, [0.25, 0.5, 0.75]), numbers)
    parts = (numbers[part == each] for each in np.unique(part))
    return [(float(each.min()), float(each.max())) for each in parts]


@cached
def read_cell(cache: StudyCache, column: str, text: str) -> Reading:
    """Typed text, read as the column's cells were."""
    try:
        return read_rows(cache.plan, {column: text})
    except AmbiguityError as doubt:
        raise rewrite_request(doubt) from None
    except InputError:  # whose message speaks of a second table
        fields = {"text": quoted(text), "column": quoted(column)}
        raise InputError(
            _("{text} cannot be read like the other values of {column}.", **fields)
        ) from None


@cached
def row_numbers(cache: StudyCache) -> Ints:
    """Of the rows that the study learns from, ascending and counted from 1."""
    return np.sort(cache.plan.rows) + 1


@cached
def can_log(cache: StudyCache) -> bool:
    """Whether the comparison tries the target's logarithm."""
    return not cache.plan.classes and is_skewed(cache.plan.y)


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
    usual = ModelSetting(setting.kind)
    swept = {each.field: getattr(usual, each.field) for each in parameters_of(plan, setting)}
    return _sweep(cache, replace(setting, **swept))


def slider_trial(cache: StudyCache, setting: ModelSetting) -> ModelTrial:
    return _trials(cache, _slider_path(cache, setting))[setting]


def slider_learning_curve(cache: StudyCache, setting: ModelSetting) -> list[CurvePoint]:
    trials = _trials(cache, _slider_path(cache, setting))
    return _learning_curves(cache, tuple(trials.values()))[trials[setting].setting]


@cached
def _slider_path(cache: StudyCache, setting: ModelSetting) -> tuple[ModelSetting, ...]:
    """The setting, and those that the next steps of its slider will ask for."""
    if not (plan := cache.plan).inputs:
        raise InputError(
            _("No column is left to predict from: put one back in the view “Before and after”.")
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
def _sweep(cache: StudyCache, setting: ModelSetting) -> Sweep:
    return parameter_sweep(cache.plan, setting, progress=report)


@background
def _trials(
    cache: StudyCache, settings: tuple[ModelSetting, ...]
) -> dict[ModelSetting, ModelTrial]:
    trials = analysis.try_settings(cache.plan, settings, progress=report)
    return dict(zip(settings, trials, strict=True))  # a blend's trial finds its weights afresh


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
