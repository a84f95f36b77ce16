"""Compare the candidates on the same folds, and choose the simplest that is as good as any."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from genlab.analysis.planning.checks import Finding
from genlab.analysis.planning.plan import Plan, no_progress
from genlab.analysis.search.candidates import Candidate, baselines, candidates, parameter_of
from genlab.analysis.search.sweeps import sweep_setting
from genlab.analysis.search.trials import SHORT_NAMES, SLOW, ModelTrial, subprogress, try_setting
from genlab.evaluation.resample import Progress
from genlab.evaluation.sweep import Sweep
from genlab.language import _
from genlab.numerals import amount

STILL_IMPROVING = 0.005  # of the score, over the grid's last step
ROUNDING = 1e-12  # of the baseline's score: between exact fits, differences are rounding error


@dataclass(frozen=True, eq=False)
class Comparison:
    """The trials so far, from simplest up. The first is the baseline."""

    trials: tuple[ModelTrial, ...]
    notes: tuple[str, ...] = ()  # models that were not tried, sampled or ruled out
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
        return trial.verified and gap <= np.nan_to_num(se) + ROUNDING * abs(self.baseline.loss)

    @property
    def chosen(self) -> ModelTrial:
        """The simplest within one paired standard error of the best."""
        return next(filter(self.near_best, self.trials), self.baseline)


def compare(
    plan: Plan,
    *,
    progress: Progress = no_progress,
    partial: Callable[[Comparison], None] = lambda comparison: None,
) -> Comparison:
    """`partial` is given the comparison so far each time that a candidate finishes."""
    offered = list(candidates(plan))
    notes = [each for each in offered if isinstance(each, str)]
    todo = [each for each in offered if isinstance(each, Candidate)]
    structured = len(np.unique(plan.units)) < 0.98 * len(plan.units) or plan.folds.forward
    steps = len(todo) + structured
    trials: list[ModelTrial] = []
    edges = {}
    for at, candidate in enumerate(todo):
        trial, edge = _tune(plan, candidate, subprogress(progress, at / steps, (at + 1) / steps))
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

    result = Comparison(tuple(trials), tuple(notes))
    pairs = (
        tuple(_shuffled(plan, result, subprogress(progress, len(todo) / steps, 1)))
        if structured
        else ()
    )
    progress(1.0)
    return replace(result, findings=edges[result.chosen], shuffled=pairs, done=True)


def _shuffled(
    plan: Plan, result: Comparison, progress: Progress
) -> Iterator[tuple[ModelTrial, ModelTrial]]:
    """Trials, each with its like on shuffled folds."""
    # A flexible model gains most from seeing a row's relatives, so it shows the gap best.
    flexible = sorted((trial for trial in result.trials if trial.setting.kind in SLOW), key=_loss)
    shown = [t for t in dict.fromkeys([result.chosen, *flexible[:1]]) if t is not result.baseline]
    loose = plan.shuffled()
    for at, trial in enumerate(shown):
        if trial.setting.kind != "neighbors" or trial.setting.k <= min(loose.folds.sizes):
            share = subprogress(progress, at / len(shown), (at + 1) / len(shown))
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
    else:
        if grid and np.ptp(plan.y[plan.folds.scored]):
            result = sweep_setting(plan, setting, grid, progress=subprogress(progress, 0, 0.7))
            verified = result.among(result.converged) if result.converged.any() else result
            setting = replace(setting, **{n: verified.best[parameter_of(plan, n)] for n in grid})
            edge = _grid_edge_findings(result, int(verified.positions[verified.best_index]))
        elif grid:
            setting = replace(setting, **{name: values[0] for name, values in grid.items()})
        trial = try_setting(plan, setting, progress=subprogress(progress, 0.7 * bool(grid), 1))
    return replace(trial, seconds=time.perf_counter() - start), edge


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
