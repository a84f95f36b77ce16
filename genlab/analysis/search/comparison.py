"""Compare the candidates on the same folds, and choose the simplest that is as good as any."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import (
    Candidate,
    ModelSetting,
    baselines,
    candidates,
    parameter_of,
)
from genlab.analysis.search.estimators.own import OwnModelError
from genlab.analysis.search.sweeps import sweep_setting
from genlab.analysis.search.trials import (
    SHORT_NAMES,
    ModelTrial,
    blend_of,
    subprogress,
    try_setting,
)
from genlab.analysis.text.wording import comma_list, quoted
from genlab.errors import InputError
from genlab.evaluation.resample import Progress
from genlab.evaluation.sweep import Sweep
from genlab.language import _
from genlab.numerals import amount, percent

STILL_IMPROVING = 0.005  # of the score, over the grid's last step
FLEXIBLE = ("neighbors", "forest", "boosting")
NEGLIGIBLE = 0.01  # a difference below this share of a model's distance from a perfect score
# Above these shares a difference is no tie, however uncertain. A line earns more by being readable.
WIDEST_TIE, WIDEST_LINE_TIE = 0.02, 0.05
TUNING_ROWS = 500  # on which the kernel model is tuned, whose cost is their number cubed
ROUNDING = 1e-12  # of the baseline's score: between exact fits, differences are rounding error


@dataclass(frozen=True, eq=False)
class Comparison:
    """The trials so far, from simplest up. The first is the baseline."""

    trials: tuple[ModelTrial, ...]
    notes: tuple[str, ...] = ()  # models that failed, or were not tried, sampled or ruled out
    findings: tuple[Finding, ...] = ()
    shuffled: tuple[
        tuple[ModelTrial, ModelTrial], ...
    ] = ()  # on the plan's folds, and on shuffled ones
    done: bool = False

    @property
    def baseline(self) -> ModelTrial:
        return self.trials[0]

    @property
    def best(self) -> ModelTrial:
        return min((trial for trial in self.trials if trial.verified), key=_loss)

    def gap_to_best(self, trial: ModelTrial) -> tuple[float, float]:
        """How much worse than the best a trial scores, and the paired standard error of that."""
        return trial.loss - self.best.loss, trial.paired_se(self.best)

    def near_best(self, trial: ModelTrial) -> bool:
        """A model that a simpler one beats does not count: only being erratic could get it in."""
        gap, se = self.gap_to_best(trial)
        simpler = self.trials[: self.trials.index(trial)]
        if any(each.verified and each.loss < trial.loss for each in simpler):
            return False
        error = self.best.loss - self.best.perfect
        widest = WIDEST_LINE_TIE if _is_line(trial) or trial is self.baseline else WIDEST_TIE
        margin = np.clip(np.nan_to_num(se), NEGLIGIBLE * error, widest * error)
        return trial.verified and bool(gap <= margin + ROUNDING * abs(self.baseline.loss))

    @property
    def chosen(self) -> ModelTrial:
        """The simplest that ties with the best, unless a still simpler one is as good within 1%."""
        tied = next(filter(self.near_best, self.trials), self.baseline)
        limit = tied.loss + NEGLIGIBLE * (tied.loss - tied.perfect)
        return next((t for t in self.trials if t.verified and t.loss <= limit), tied)


def compare(
    plan: Plan,
    *,
    models: Mapping[str, Any] | None = None,
    progress: Progress = no_progress,
    partial: Callable[[Comparison], None] = lambda comparison: None,
) -> Comparison:
    """Cross-validate every candidate on the plan's folds, the quick ones first.

    `models` maps names to the user's own estimators. One that fails is left out, with a note.
    `partial` is given the comparison so far each time that a candidate finishes.
    """
    offered = [*candidates(plan), *_own_candidates(models or {})]
    notes = [each for each in offered if isinstance(each, str)]
    todo = [each for each in offered if isinstance(each, Candidate)]
    structured = len(np.unique(plan.units)) < 0.98 * len(plan.units) or plan.folds.forward
    steps = len(todo) + structured
    trials: list[ModelTrial] = []
    edges: dict[ModelTrial, tuple[Finding, ...]] = {}
    for at, candidate in enumerate(todo):
        share = subprogress(progress, at / steps, (at + 1) / steps)
        try:
            trial, edge = _tune(plan, _on_best_scale(candidate, trials), share)
        except OwnModelError as problem:
            notes.insert(0, str(problem))
            continue
        trials.append(trial)
        edges[trial] = edge
        if trial.sample:
            notes.append(
                _(
                    "In each fold, {model} learns from a sample of {count:,} rows.",
                    model=trial.name,
                    count=trial.sample,
                )
            )
        if not trial.verified:
            notes.append(
                _(
                    "No finite optimum was verified for {model}, so it is ruled out.",
                    model=trial.name,
                )
            )
        partial(Comparison(tuple(trials), tuple(notes)))
    if blend := _blend(plan, trials):
        trials.append(blend)
        shares = [
            _("{share} {model}", share=percent(each["weight"]), model=each["model"])
            for each in blend.params["members"]
        ]
        notes.append(_("The blend is a weighted mean: {shares}.", shares=comma_list(shares)))
        partial(Comparison(tuple(trials), tuple(notes)))

    result = Comparison(tuple(trials), tuple(notes))
    pairs = (
        tuple(_shuffled(plan, result, subprogress(progress, len(todo) / steps, 1)))
        if structured
        else ()
    )
    progress(1.0)
    return replace(result, findings=edges.get(result.chosen, ()), shuffled=pairs, done=True)


def _own_candidates(models: Mapping[str, Any]) -> Iterator[Candidate]:
    if not isinstance(models, Mapping) or not all(isinstance(n, str) and n for n in models):
        raise InputError(_("models must map names to scikit-learn estimators."))
    for name, estimator in models.items():
        if isinstance(estimator, type) or not hasattr(estimator, "fit"):
            raise InputError(
                _("The model {name} is not an estimator, such as Ridge().", name=quoted(name))
            )
        yield Candidate(ModelSetting("own", name=name, estimator=estimator))


def _on_best_scale(candidate: Candidate, trials: Sequence[ModelTrial]) -> Candidate:
    """The smooth models fit the target's logarithm where that made the best straight line."""
    setting = candidate.setting
    if setting.kind != "kernel" and setting.degree == 1:
        return candidate
    logged = min(filter(_is_line, trials), key=_loss).setting.log_target
    return replace(candidate, setting=replace(setting, log_target=logged))


def _is_line(trial: ModelTrial) -> bool:
    return trial.setting.kind == "linear" and trial.setting.degree == 1


def _blend(plan: Plan, trials: Sequence[ModelTrial]) -> ModelTrial | None:
    """Of the best straight line and the flexible models; None where one takes all the weight."""
    usable = [each for each in trials if each.verified and np.isfinite(each.loss)]
    members = sorted(filter(_is_line, usable), key=_loss)[:1]
    flexible = ("kernel", "forest", "boosting")
    members += [each for each in usable if each.setting.kind in flexible or each.setting.degree > 1]
    if len(members) < 2 or plan.folds.count < 2:
        return None
    blend = blend_of(plan, members)
    return blend if np.count_nonzero(blend.setting.weights) > 1 else None


def _shuffled(
    plan: Plan, result: Comparison, progress: Progress
) -> Iterator[tuple[ModelTrial, ModelTrial]]:
    """Trials, each with its like on shuffled folds."""
    # A flexible model gains most from seeing a row's relatives, so it shows the gap best.
    flexible = sorted((t for t in result.trials if t.setting.kind in FLEXIBLE), key=_loss)
    shown = [t for t in dict.fromkeys([result.chosen, *flexible[:1]]) if t is not result.baseline]
    loose = plan.shuffled()
    for at, trial in enumerate(shown):
        if trial.setting.kind != "neighbors" or trial.setting.k <= min(loose.folds.sizes):
            share = subprogress(progress, at / len(shown), (at + 1) / len(shown))
            with suppress(OwnModelError):
                yield trial, try_setting(loose, trial.setting, progress=share)


def _loss(trial: ModelTrial) -> float:
    return float(np.nan_to_num(trial.loss, nan=np.inf))


def _tune(
    plan: Plan, candidate: Candidate, progress: Progress
) -> tuple[ModelTrial, tuple[Finding, ...]]:
    """The trial of the candidate's best setting, and whether that is at the edge of its grid."""
    start, setting, grid = time.perf_counter(), candidate.setting, candidate.grid
    edge: tuple[Finding, ...] = ()
    if setting.kind == "baseline":
        trial = min((try_setting(plan, each) for each in baselines(plan)), key=_loss)
    elif setting.kind == "own":
        trial = _try_own(plan, setting, progress)
    else:
        tuning = _thinned(plan) if setting.kind == "kernel" else plan
        if grid and np.ptp(tuning.y[tuning.folds.scored]):
            result = sweep_setting(tuning, setting, grid, progress=subprogress(progress, 0, 0.7))
            verified = result.among(result.converged) if result.converged.any() else result
            setting = replace(setting, **{n: verified.best[parameter_of(plan, n)] for n in grid})
            if setting.kind != "kernel":  # whose grid is so coarse that most values are at an end
                edge = _grid_edge_findings(result, int(verified.positions[verified.best_index]))
        elif grid:
            setting = replace(setting, **{name: values[0] for name, values in grid.items()})
        trial = try_setting(plan, setting, progress=subprogress(progress, 0.7 * bool(grid), 1))
    return replace(trial, seconds=time.perf_counter() - start), edge


def _try_own(plan: Plan, setting: ModelSetting, progress: Progress) -> ModelTrial:
    """On the table's columns, or else on the encoded numbers. If both fail, the first says why."""
    try:
        return try_setting(plan, setting, progress=subprogress(progress, 0, 0.5))
    except OwnModelError:
        with suppress(OwnModelError):
            encoded = replace(setting, encoded=True)
            return try_setting(plan, encoded, progress=subprogress(progress, 0.5, 1))
        raise


def _thinned(plan: Plan) -> Plan:
    """The plan's folds, with each cut to its share of the rows that tune the kernel model."""
    folds, most = plan.folds, max(TUNING_ROWS // plan.folds.count, 2)
    parts = [folds.sample(np.flatnonzero(folds.fold == k), most) for k in np.unique(folds.fold)]
    rows = np.sort(np.concatenate(parts))
    folds = replace(folds, fold=folds.fold[rows], rank=folds.rank[rows])
    kept = {name: getattr(plan, name)[rows] for name in ("rows", "X", "y", "units", "series")}
    return replace(plan, folds=folds, **kept)


def _grid_edge_findings(result: Sweep, best: int) -> tuple[Finding, ...]:
    """The grid's last parameter is the one with a range: alpha, C or k."""
    name, values = list(result.grid.maps[0].items())[-1]
    at = best % len(values)
    if 0 < at < len(values) - 1 or len(values) < 2 or (name, at) == ("n_neighbors", 0):
        return ()
    score, inner = result.validation[[best, best - 1 if at else best + 1]]
    if abs(inner - score) <= STILL_IMPROVING * abs(score):
        return ()
    fields = {"name": SHORT_NAMES[name], "value": amount(values[at])}
    if at:
        message = _(
            "The best {name}, {value}, is the largest that was tried, "
            "so a value beyond it may do a little better.",
            **fields,
        )
    else:
        message = _(
            "The best {name}, {value}, is the smallest that was tried, "
            "so a value beyond it may do a little better.",
            **fields,
        )
    return (Finding("grid_edge", (), message),)
